before:
  - goto: /user.html
tests:
  - name: describes the user
    steps:
      - fill: {placeholder: "Here can be your description", value: I make tea} # now: form textarea
      - expect: {css: textarea, toHaveValue: I make tea}
  - name: changes the email address
    steps:
      - fill: {css: "input.border-input[type=email]", value: chet@example.com} # now: input[type=email]
      - expect: {placeholder: Email, toHaveValue: chet@example.com}
  - name: shows the first name
    steps:
      - expect: {xpath: "//div[@class='col-md-6'][1]//input", toHaveValue: Chet} # now: //label[.='First Name']/../input
  - name: saves the profile
    steps:
      - fill: {placeholder: City, value: Perth}
      - click: {css: "form .btn-info.btn-fill"} # now: form button[type=submit]
      - expect: {toHaveURL: {regex: 'user\.html\?'}}
  - name: names the user on the card
    steps:
      - expect: {css: ".card-user h4.title", toContainText: Chet Faker} # now: .author h5.title
  - name: writes to a team member
    steps:
      - click: {css: ".team-members li:nth-child(3) .btn-success"} # now: .team-members li:nth-child(3) .btn
  - name: opens the menu under the bell
    steps:
      - click: {css: ".navbar-right .dropdown > a"} # now: #navbarDropdownMenuLink
      - expect: {css: .dropdown-menu, toBeVisible: true}
  - name: leads to the notifications
    steps:
      - click: {css: ".sidebar .ti-bell"} # now: .sidebar .nc-bell-55
      - expect: {toHaveURL: /notifications.html}
  - name: counts the errors
    steps:
      - goto: /dashboard.html
      - expect: {xpath: "//i[@class='ti-pulse']/ancestor::div[@class='row'][1]//div[@class='numbers']", toContainText: "23"} # now: //div[@class='numbers'][p='Errors']
  - name: shows a notification at the top right
    steps:
      - goto: /notifications.html
      - click: {css: ".places-buttons .row:nth-child(2) .col-md-3:nth-child(3) button"} # now: //button[.='Top Right']
      - expect: {css: "[data-notify-position=top-right]", toBeVisible: true}
