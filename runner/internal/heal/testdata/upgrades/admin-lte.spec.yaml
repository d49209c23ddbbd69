tests:
  - name: signs in
    steps:
      - goto: /pages/examples/login.html
      - fill: {css: ".has-feedback input[type=email]", value: ann@example.com} # now: input[type=email]
      - fill: {css: ".has-feedback input[type=password]", value: s3cret-word} # now: input[type=password]
      - expect: {css: ".has-feedback input[type=email]", toHaveValue: ann@example.com} # now: input[type=email]
      - hover: {css: "button.btn-flat"} # now: button[type=submit]
  - name: offers to sign in elsewhere
    steps:
      - goto: /pages/examples/login.html
      - click: {css: ".btn-facebook"} # now: .social-auth-links .btn-primary
      - click: {css: ".btn-google"} # now: .social-auth-links .btn-danger
  - name: registers
    steps:
      - goto: /pages/examples/register.html
      - fill: {xpath: "//div[contains(@class,'form-group')][1]/input", value: Ann Lee} # now: [placeholder='Full name']
      - fill: {xpath: "//div[contains(@class,'form-group')][4]/input", value: s3cret-word} # now: [placeholder='Retype password']
      - expect: {placeholder: Full name, toHaveValue: Ann Lee}
  - name: collapses the sidebar
    steps:
      - goto: /index2.html
      - click: {css: ".sidebar-toggle"} # now: [data-widget=pushmenu]
      - expect: {css: body, toContainClass: sidebar-collapse}
  - name: searches from the sidebar
    steps:
      - goto: /pages/tables/simple.html
      - fill: {css: "input[name=q]", value: forms} # now: .form-control-sidebar
      - hover: {css: "#search-btn"} # now: .btn-sidebar
  - name: opens the widgets from the menu
    steps:
      - goto: /pages/tables/simple.html
      - click: {css: ".sidebar-menu a[href$='widgets.html']"} # now: .nav-sidebar a[href$='widgets.html']
      - expect: {toHaveURL: /pages/widgets.html}
  - name: collapses the folders
    steps:
      - goto: /pages/mailbox/read-mail.html
      - click: {css: ".col-md-3 > .box:nth-of-type(1) [data-widget=collapse]"} # now: .col-md-3 > .card:nth-of-type(1) [data-card-widget=collapse]
      - expect: {text: Drafts, toBeHidden: true}
  - name: searches the mail
    steps:
      - goto: /pages/mailbox/mailbox.html
      - fill: {css: ".box-tools input", value: invoice} # now: .card-tools input
      - expect: {placeholder: Search Mail, toHaveValue: invoice}
  - name: refreshes the mail
    steps:
      - goto: /pages/mailbox/mailbox.html
      - click: {css: ".box-body .mailbox-controls button:has(.fa-refresh)"} # now: .card-body .mailbox-controls button:has(.fa-sync-alt)
  - name: writes a mail
    steps:
      - goto: /pages/mailbox/compose.html
      - fill: {css: ".box-body input[placeholder='To:']", value: bob@example.com} # now: [placeholder='To:']
      - click: {css: ".box-footer button[type=submit]"} # now: .card-footer button[type=submit]
      - expect: {placeholder: "To:", toHaveValue: bob@example.com}
  - name: fills the quick example
    steps:
      - goto: /pages/forms/general.html
      - check: {css: ".box-primary .checkbox input"} # now: #exampleCheck1
      - expect: {label: Check me out, toBeChecked: true}
      - hover: {css: ".box-primary .box-footer button"} # now: .card-primary .card-footer button
  - name: closes the monthly report
    steps:
      - goto: /index2.html
      - click: {css: ".col-md-12 > .box [data-widget=remove]"} # now: .col-md-12 > .card [data-card-widget=remove]
      - expect: {text: Goal Completion, exact: true, toBeHidden: true}
  - name: shows the revenue
    steps:
      - goto: /index2.html
      - expect: {css: ".box-footer .col-xs-6:first-child .description-header", toHaveText: "$35,210.43"} # now: .card-footer .col-6:first-child .description-header
  - name: counts the new orders
    steps:
      - goto: /index.html
      - expect: {css: ".small-box.bg-aqua h3", toHaveText: "150"} # now: .small-box.bg-info h3
  - name: totals the invoice
    steps:
      - goto: /pages/examples/invoice.html
      - expect: {css: ".col-xs-6 table tr:last-child td", toHaveText: "$265.24"} # now: .col-6 table tr:last-child td
      - click: {css: ".btn-success.pull-right"} # now: .no-print .btn-success
  - name: shows the progress of a task
    steps:
      - goto: /pages/tables/simple.html
      - expect: {css: ".table-bordered .bg-light-blue", toHaveText: 30%} # now: .table-bordered .badge.bg-primary
  - name: opens the settings of the profile
    steps:
      - goto: /pages/examples/profile.html
      - click: {css: ".nav-tabs-custom .nav-tabs li:nth-child(3) a"} # now: a[href='#settings']
      - expect: {css: "#inputExperience", toBeVisible: true}
  - name: closes a dialog
    steps:
      - goto: /pages/UI/modals.html
      - click: {role: button, name: Launch Default Modal}
      - evaluate: "new Promise(r => setTimeout(r, 1000))" # Bootstrap ignores a click while the dialog slides in
      - click: {css: "#modal-default .pull-left"} # now: #modal-default .modal-footer .btn-default
      - expect: {css: "#modal-default", toBeHidden: true}
