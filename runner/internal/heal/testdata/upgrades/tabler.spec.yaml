flows:
  open-login:
    - goto: /forgot-password.html
    - click: {role: link, name: send me back}
    - expect: {text: Login to your account, toBeVisible: true}
tests:
  - name: takes an email address to log in
    steps:
      - use: open-login
      - fill: {placeholder: "Enter email", value: jane@example.com} # now: input[type=email]
      - expect: {css: "input[type=email]", toHaveValue: jane@example.com}
  - name: takes a password
    steps:
      - use: open-login
      - fill: {css: "#exampleInputPassword1", value: teapot} # now: input[type=password]
      - expect: {css: "input[type=password]", toHaveValue: teapot}
  - name: agrees to the terms of a new account
    steps:
      - use: open-login
      - click: {role: link, name: Sign up}
      - click: {css: ".custom-checkbox .custom-control-label"} # now: form.card .form-check-label
      - expect: {css: "form.card input[type=checkbox]", toBeChecked: true}
  - name: explains how a password is reset
    steps:
      - goto: /forgot-password.html
      - expect: {css: ".card-body p.text-muted", toContainText: your password will be reset} # now: form.card p
  - name: opens the user's menu
    steps:
      - goto: /index.html
      - click: {css: ".header a.nav-link.leading-none"} # now: a[aria-label='Open user menu']
      - expect: {css: .dropdown-menu.show, toContainText: Profile}
  - name: opens the notifications
    steps:
      - goto: /index.html
      - click: {xpath: "//a[i[contains(@class,'fe-bell')]]"} # now: a[aria-label='Show notifications']
      - expect: {css: .dropdown-menu.show, toBeVisible: true}
  - name: numbers the second invoice
    steps:
      - goto: /index.html
      - expect: {css: ".card-table.text-nowrap tr:has-text('UX Wireframes') .text-muted", toHaveText: "001402"} # now: .datatable tbody tr:nth-child(2) td:nth-child(2) span
  - name: fills in a text field
    steps:
      - goto: /form-elements.html
      - fill: {css: "input[name=example-text-input][placeholder='Text..']", value: Hello} # now: //label[.='Text']/../input[@name='example-text-input']
  - name: picks the month of birth
    steps:
      - goto: /form-elements.html
      - select: {css: "select.custom-select[name='user[month]']", value: March} # now: select[name='user[month]']
      - expect: {css: "select[name='user[month]']", toHaveValue: "3"}
  - name: turns a switch on
    steps:
      - goto: /form-elements.html
      - click: {css: ".custom-switch", hasText: I agree with terms} # now: //label[span='I agree with terms and conditions']
      - expect: {label: I agree with terms and conditions, toBeChecked: true}
