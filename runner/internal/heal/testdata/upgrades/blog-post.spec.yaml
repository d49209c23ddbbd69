before:
  - goto: /index.html
tests:
  - name: searches the blog
    steps:
      - fill: {placeholder: "Search for...", value: comets} # now: .input-group input
      - expect: {css: .input-group input, toHaveValue: comets}
  - name: sends a search
    steps:
      - fill: {css: .input-group input, value: comets}
      - click: {css: ".input-group-btn button"} # now: #button-search
  - name: writes a comment
    steps:
      - fill: {css: ".form-group textarea", value: Well put} # now: form textarea
      - expect: {role: textbox, within: {css: form}, toHaveValue: Well put}
  - name: leads to the contact page
    steps:
      - click: {xpath: "//div[@id='navbarResponsive']/ul/li[4]/a"} # now: //nav//a[.='Contact']
  - name: leads home
    steps:
      - click: {role: link, name: "Home (current)"} # now: .navbar-nav li:first-child a
  - name: opens a category
    steps:
      - click: {role: link, name: "Freebies", within: {css: ".col-md-4"}} # now: //div[@class='col-lg-4']//a[.='Freebies']
  - name: lists a category in the second column
    steps:
      - expect: {css: ".card-body .col-lg-6:nth-child(2) li:first-child a", toHaveText: JavaScript} # now: .col-sm-6:nth-child(2) li:first-child a
  - name: dates the post
    steps:
      - expect: {xpath: "//div[@class='col-lg-8']/p[2]", toContainText: Posted on January 1} # now: article header .text-muted
  - name: names the first commenter
    steps:
      - expect: {css: ".card + .media h5", toHaveText: Commenter Name} # now: form + .d-flex > .ms-3 > .fw-bold
  - name: describes the side widget
    steps:
      - expect: {css: ".col-md-4 .card:last-child .card-body", toContainText: You can put anything you want} # now: .col-lg-4 .card:last-child .card-body
