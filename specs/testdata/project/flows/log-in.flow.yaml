params:
  - user
  - password: "${SHOP_PASSWORD}"
steps:
  - goto: /login
  - fill: {label: Email, value: "${user}@example.com"}
  - fill: {label: Password, value: "${password}"}
  - press: Enter
