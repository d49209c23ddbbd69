tests:
  - name: logs in
    steps:
      - goto: /login.html
      - fill: {css: "input[name=email]", value: ann@example.com} # now: #exampleInputEmail
      - fill: {css: "input[name=password]", value: s3cret-word} # now: #exampleInputPassword
      - click: {css: "a.btn-success"} # now: a.btn-primary
      - expect: {toHaveURL: /index.html}
  - name: takes an address by its placeholder
    steps:
      - goto: /login.html
      - fill: {placeholder: "E-mail", value: ann@example.com} # now: #exampleInputEmail
      - expect: {css: "input[type=email]", toHaveValue: ann@example.com}
  - name: picks the login link from its new neighbours
    steps:
      - goto: /login.html
      - click: {role: link, name: "Login"} # now: a.btn-primary
      - expect: {toHaveURL: /index.html}
  - name: titles the dashboard
    steps:
      - goto: /index.html
      - expect: {css: "h1.page-header", toHaveText: Dashboard} # now: h1
  - name: searches
    steps:
      - goto: /index.html
      - fill: {placeholder: "Search...", value: salary} # now: nav > .navbar-search input
      - click: {css: ".sidebar-search button"} # now: nav > .navbar-search button
  - name: opens the tables
    steps:
      - goto: /index.html
      - click: {css: "#side-menu a[href='tables.html']"} # now: a[href='tables.html']
      - expect: {toHaveURL: /tables.html}
  - name: returns to the dashboard
    steps:
      - goto: /tables.html
      - click: {css: "#side-menu > li:nth-child(2) > a"} # now: a.nav-link[href='index.html']
      - expect: {toHaveURL: /index.html}
  - name: opens the alerts
    steps:
      - goto: /index.html
      - click: {css: ".navbar-top-links a.dropdown-toggle:has(.fa-bell)"} # now: #alertsDropdown
      - expect: {role: link, name: {regex: "(See|Show) All Alerts"}, toBeVisible: true}
  - name: opens the messages
    steps:
      - goto: /index.html
      - click: {css: ".navbar-top-links > li:first-child > a"} # now: #messagesDropdown
      - expect: {role: link, name: {regex: "Read (All|More) Messages"}, toBeVisible: true}
  - name: filters the table
    steps:
      - goto: /tables.html
      - fill: {css: "#dataTables-example_filter input", value: no such row} # now: #dataTable_filter input
      - expect: {text: No matching records found, toBeVisible: true}
  - name: shows more rows
    steps:
      - goto: /tables.html
      - select: {css: "select[name=dataTables-example_length]", option: "25"} # now: select[name=dataTable_length]
      - expect: {css: ".dataTable tbody tr", toHaveCount: 25}
  - name: turns the table's page
    steps:
      - goto: /tables.html
      - click: {css: "#dataTables-example_next a"} # now: #dataTable_next a
      - expect: {css: "#dataTables-example_info", toContainText: Showing 11 to 20} # now: #dataTable_info
