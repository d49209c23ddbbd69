before:
  - goto: /dashboard.html
tests:
  - name: opens the tables
    steps:
      - click: {role: link, name: "Table List"} # now: #sidenav-main a[href$='tables.html']
      - expect: {toHaveURL: {regex: tables\.html}}
  - name: opens the profile
    steps:
      - click: {text: "User Profile"} # now: #sidenav-main a[href$='profile.html'] .nav-link-text
      - expect: {toHaveURL: {regex: '(user|profile)\.html'}}
  - name: opens the notifications
    steps:
      - click: {css: ".sidebar .nav-link", hasText: Notifications} # now: #sidenav-main a[href$='notifications.html']
      - expect: {toHaveURL: {regex: notifications\.html}}
  - name: goes back to the dashboard
    steps:
      - goto: /tables.html
      - click: {xpath: "//div[@class='sidebar-wrapper']/ul/li[1]/a"} # now: #sidenav-collapse-main a[href$='dashboard.html']
      - expect: {toHaveURL: {regex: dashboard\.html}}
  - name: takes a search
    steps:
      - fill: {css: ".navbar-form input", value: invoices} # now: #navbar input
      - expect: {css: "nav input", toHaveValue: invoices}
  - name: names the page
    steps:
      - expect: {css: ".navbar-wrapper .navbar-brand", toHaveText: Dashboard} # now: #navbarBlur nav > h6
  - name: titles the sales chart
    steps:
      - expect: {xpath: "//div[@id='dailySalesChart']/../following-sibling::div/h4", toHaveText: Daily Sales} # now: .card:has(#chart-line) h6
  - name: describes the chart of tasks
    steps:
      - expect: {css: ".card-chart:has(#completedTasksChart) .card-category", toHaveText: Last Campaign Performance} # now: .card:has(#chart-line-tasks) h6 + p
  - name: dismisses a warning
    steps:
      - goto: /notifications.html
      - click: {css: ".alert-warning button.close"} # now: .alert-warning .btn-close
      - expect: {css: .alert-warning, toHaveCount: 0}
  - name: links to the licence
    steps:
      - expect: {css: "footer nav li:last-child a", toHaveAttribute: {name: href, value: {regex: /license$}}} # now: .nav-footer li:last-child a
