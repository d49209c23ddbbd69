flows:
  look-up:
    params: [adminPassword]
    steps:
      - request: {url: "/login?as=${adminPassword}", method: POST, body: own}
tests:
  - name: early
    steps:
      - goto: /early
      - expect: {role: heading, toHaveText: Hello, timeout: 200ms}
  - name: orders
    steps:
      - goto: /
      - click: Show
      - fill: {label: Clave, value: typed-4711x}
      - fill: {label: Payment, value: card-4711x}
      - click: Sign in
      - expect: {role: heading, toHaveText: Failed}
      - use: {flow: look-up, with: {adminPassword: named-4711x}}
      - expect: {role: heading, toHaveText: Ordered, timeout: 200ms}
