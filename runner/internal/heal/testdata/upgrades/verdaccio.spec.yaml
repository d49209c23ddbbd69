before:
  - goto: /
  - expect: {text: Boils water, toBeVisible: true, timeout: 30s}
tests:
  - name: searches
    steps:
      - fill: {placeholder: "Type to search...", value: teapot} # now: #search-header-suggest
      - expect: {text: Brews tea, nth: 0, toBeVisible: true}
  - name: describes a package in the list
    steps:
      - expect: {css: ".package-list-items li:last-child p[class*=description]", toHaveText: Brews tea} # now: //ul[.//a[contains(@href,'teapot')]]/li[1]//p/span
  - name: opens a package
    steps:
      - click: {css: ".package-list-items li a", hasText: teapot} # now: a[href$='detail/teapot']
      - expect: {css: .markdown-body h1, toHaveText: Using teapot}
  - name: shows a readme
    steps:
      - click: kettle
      - expect: {css: "[class*=packageDetail__readme] p", toHaveText: Boils water in three minutes.} # now: .markdown-body p
  - name: names a package's author
    steps:
      - click: kettle
      - expect: {css: ".maintainer-author .maintainer-name", toHaveText: Ann Baker} # now: [data-testid=sidebar] a[href^=mailto] + h6
  - name: goes home by the logo
    steps:
      - click: kettle
      - expect: {text: Using kettle, toBeVisible: true}
      - click: {css: "header a img"} # now: header [data-testid=default-logo]
      - expect: {text: Brews tea, toBeVisible: true}
  - name: asks who is there
    steps:
      - click: {css: ".header-button-login"} # now: [data-testid=header--button-login]
      - expect: {css: "input[name=username]", toBeVisible: true}
  - name: closes the login
    steps:
      - click: {role: button, name: Login}
      - click: {css: ".login-dialog .el-dialog__headerbtn"} # now: [data-testid=close-login-dialog-button]
      - expect: {css: "input[name=username]", toBeHidden: true}
  - name: logs in with the keyboard
    steps:
      - click: {role: button, name: Login}
      - fill: {placeholder: "Type your username", value: ann} # now: #login--dialog-username
      - fill: {placeholder: "Type your password", value: oolong} # now: #login--dialog-password
      - expect: {css: "button[type=submit]", toBeEnabled: true}
      - press: Enter
      - expect: {css: "input[name=username]", toBeHidden: true}
  - name: refuses a wrong password
    steps:
      - click: {role: button, name: Login}
      - fill: {css: "input[name=username]", value: ann}
      - fill: {css: "input[name=password]", value: assam}
      - click: {css: "button.login-button"} # now: #login--dialog-button-submit
      - expect: {text: {regex: "Unable to (login|sign in)"}, toBeVisible: true}
