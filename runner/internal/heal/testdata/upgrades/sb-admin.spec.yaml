tests:
  - name: logs in
    steps:
      - goto: /login.html
      - fill: {placeholder: "Email address", value: ann@example.com} # now: #inputEmail
      - fill: {css: "#inputPassword", value: s3cret-word}
      - click: {css: "a.btn-block"} # now: a.btn-primary
      - expect: {toHaveURL: /index.html}
  - name: remembers the password
    steps:
      - goto: /login.html
      - check: {css: ".checkbox input"} # now: #inputRememberPassword
      - expect: {label: Remember Password, toBeChecked: true}
  - name: titles the login page
    steps:
      - goto: /login.html
      - expect: {css: ".card-login .card-header", toHaveText: Login} # now: .card-header
  - name: leads from the login to the registration
    steps:
      - goto: /login.html
      - click: {role: link, name: "Register an Account"} # now: a[href='register.html']
      - expect: {toHaveURL: /register.html}
  - name: leads to the forgotten password
    steps:
      - goto: /login.html
      - click: {css: ".text-center a.d-block:last-child"} # now: a[href='password.html']
      - expect: {role: link, name: Reset Password, toBeVisible: true}
  - name: takes a name to register
    steps:
      - goto: /register.html
      - fill: {css: "#firstName", value: Annabel} # now: #inputFirstName
      - fill: {css: "#lastName", value: Leeson} # now: #inputLastName
      - expect: {css: "#firstName", toHaveValue: Annabel} # now: #inputFirstName
      - expect: {label: Last name, toHaveValue: Leeson}
  - name: takes a password twice
    steps:
      - goto: /register.html
      - fill: {css: "#inputPassword", value: s3cret-word}
      - fill: {css: "#confirmPassword", value: s3cret-word} # now: #inputPasswordConfirm
      - expect: {label: Confirm password, toHaveValue: s3cret-word}
  - name: registers
    steps:
      - goto: /register.html
      - fill: {label: Email address, value: ann@example.com}
      - click: {role: link, name: "Register"} # now: a.btn-primary
      - expect: {toHaveURL: /login.html}
  - name: searches
    steps:
      - goto: /index.html
      - fill: {css: "form.ml-auto input", value: salary} # now: .sb-topnav input
      - click: {css: ".input-group-append button"} # now: #btnNavbarSearch
      - expect: {placeholder: Search for..., toHaveValue: salary}
  - name: opens the user's menu
    steps:
      - goto: /index.html
      - click: {css: "#userDropdown"} # now: #navbarDropdown
      - expect: {text: Activity Log, toBeVisible: true}
  - name: opens the charts
    steps:
      - goto: /index.html
      - click: {css: "ul.sidebar > li:nth-child(3) > a"} # now: a[href='charts.html']
      - expect: {toHaveURL: /charts.html}
  - name: opens the tables
    steps:
      - goto: /charts.html
      - click: {css: ".sidebar a[href='tables.html']"} # now: a[href='tables.html']
      - expect: {toHaveURL: /tables.html}
  - name: unfolds the pages
    steps:
      - goto: /index.html
      - click: {css: "#pagesDropdown"} # now: [data-bs-target='#collapsePages']
  - name: shows more rows
    steps:
      - goto: /tables.html
      - select: {css: "select[name=dataTable_length]", option: "25"} # now: .datatable-selector
      - expect: {css: "tbody tr", toHaveCount: 25}
  - name: turns the table's page
    steps:
      - goto: /tables.html
      - click: {css: "#dataTable_paginate li:nth-child(3) a"} # now: //*[@class='datatable-pagination-list-item-link'][.='2']
      - expect: {text: Showing 11 to 20, toBeVisible: true}
  - name: counts the table's rows
    steps:
      - goto: /tables.html
      - expect: {css: "#dataTable_info", toHaveText: Showing 1 to 10 of 57 entries} # now: .datatable-info
