tests:
  - name: logs in
    steps:
      - goto: /production/login.html
      - fill: {css: ".login_form input[type=password]", value: s3cret-word} # now: #password
      - expect: {css: ".login_form input[type=password]", toHaveValue: s3cret-word} # now: #password
      - click: {text: "Log in", nth: 0} # now: form button[type=submit]
  - name: offers help with a lost password
    steps:
      - goto: /production/login.html
      - click: {role: link, name: "Lost your password?"} # now: a[href='forgot_password.html']
  - name: collapses the sidebar
    steps:
      - goto: /production/plain_page.html
      - click: {css: "#menu_toggle"} # now: .sidebar-toggle
      - expect: {css: body, toHaveAttribute: {class: {regex: "nav-sm|sidebar-rail"}}}
  - name: opens the wizard from the menu
    steps:
      - goto: /production/plain_page.html
      - click: {xpath: "//div[@id='sidebar-menu']//a[contains(., 'Forms')]"} # now: //aside//button[span='Forms']
      - click: {css: "#sidebar-menu a[href='form_wizards.html']"} # now: .sidebar a[href='form_wizards.html']
      - expect: {toHaveURL: {regex: form_wizards}}
  - name: opens the user's menu
    steps:
      - goto: /production/plain_page.html
      - click: {css: ".top_nav .user-profile"} # now: .tb-avatar
      - expect: {css: ".dropdown-usermenu, [role=menu]", visible: true, toContainText: Profile}
  - name: searches a table
    steps:
      - goto: /production/tables_dynamic.html
      - fill: {css: "#datatable_filter input", value: no such person} # now: .dt-search input
      - expect: {css: table.dataTable, nth: 0, toContainText: {regex: "No match"}}
  - name: turns the page of a table
    steps:
      - goto: /production/tables_dynamic.html
      - click: {css: "#datatable_next a"} # now: .dt-paging .next
      - expect: {css: "#datatable_info", toContainText: {regex: 'Showing [1-9]\d'}} # now: .dt-info
  - name: goes to the next month
    steps:
      - clock: 2026-04-15 09:30
      - goto: /production/calendar.html
      - click: {css: ".fc-next-button"} # now: [aria-label='Next month']
      - expect: {text: May 2026, exact: true, toBeVisible: true}
  - name: starts a mail
    steps:
      - goto: /production/inbox.html
      - click: {css: "#compose"} # now: .page-actions .btn-primary
      - expect: {text: New message, visible: true, nth: 0, toBeVisible: true}
  - name: offers an invoice as a PDF
    steps:
      - goto: /production/invoice.html
      - click: {role: button, name: "Generate PDF"} # now: .page-actions .btn-primary
