# None of these failures says anything about the shop, so none is filed as a bug.
tests:
  - name: opens behind the bot filter
    steps:
      - goto: /filtered/
      - expect: {role: heading, name: Your cart, toBeVisible: true}

  - name: opens during a deployment
    steps:
      - goto: /deploying/
      - expect: {role: heading, name: Your cart, toBeVisible: true}

  - name: opens while the database is locked
    steps:
      - goto: {url: /locked/, timeout: 2s}
      - expect: {role: heading, name: Your cart, toBeVisible: true}
