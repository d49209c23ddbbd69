before:
  - goto: /profile.html
tests:
  - name: searches from the top bar
    steps:
      - fill: {placeholder: "Search", value: invoices} # now: #navbar input
      - expect: {css: ".main-content nav input, .navbar-main input", toHaveValue: invoices}
  - name: opens the tables from the sidebar
    steps:
      - click: {xpath: "//nav[@id='sidenav-main']//a[contains(., 'Tables')]"} # now: #sidenav-main a[href$='tables.html']
      - expect: {toHaveURL: {regex: tables}}
  - name: shows the notifications
    steps:
      - click: {css: ".navbar-top a:has(.ni-bell-55)"} # now: #dropdownMenuButton
      - expect: {css: .dropdown-menu.show, toContainText: ago}
  - name: changes the username
    steps:
      - fill: {css: "#input-username", value: ann.lee} # now: //label[.='Username']/following-sibling::input
      - expect: {css: "#input-username", toHaveValue: ann.lee} # now: //label[.='Username']/following-sibling::input
  - name: changes the postal code
    steps:
      - fill: {placeholder: "Postal code", value: "10001"} # now: //label[.='Postal code']/following-sibling::input
  - name: shows the city
    steps:
      - expect: {css: "#input-city", toHaveValue: New York} # now: //label[.='City']/following-sibling::input
  - name: counts the friends
    steps:
      - expect: {css: ".card-profile-stats > div:first-child .heading", toHaveText: "22"} # now: //span[.='Friends']/preceding-sibling::span
  - name: offers to send a message
    steps:
      - click: {css: ".card-profile .btn-default"} # now: //a[.='Message']
  - name: logs in and is remembered
    steps:
      - click: {role: link, name: "Login"} # now: #sidenav-main a[href$='sign-in.html']
      - fill: {placeholder: Email, value: ann@example.com}
      - fill: {placeholder: Password, value: s3cret-word}
      - click: {text: Remember me}
      - expect: {role: checkbox, toBeChecked: true}
      - click: {role: button, name: Sign in}
  - name: registers
    steps:
      - click: {css: "#sidenav-main a[href$='register.html'], #sidenav-main a[href$='sign-up.html']"}
      - fill: {placeholder: Name, value: Ann Lee}
      - fill: {placeholder: Email, value: ann@example.com}
      - fill: {placeholder: Password, value: s3cret-word}
      - click: {role: button, name: "Create account"} # now: form button
