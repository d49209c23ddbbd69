before:
  - goto: /index.html
tests:
  - name: leads to the page about the author
    steps:
      - click: {css: ".navbar-nav.ml-auto li:nth-child(2) a"} # now: nav [href='about.html']
      - expect: {toHaveURL: /about.html}
  - name: opens the third post
    steps:
      - click: {css: ".col-md-10.mx-auto > .post-preview:nth-of-type(3) > a"} # now: .post-preview:nth-of-type(3) > a
      - expect: {toHaveURL: /post.html}
  - name: offers older posts
    steps:
      - click: {css: ".clearfix a.btn-primary"} # now: a.btn-primary
  - name: names the author of the first post
    steps:
      - expect: {css: ".post-preview:first-child .post-meta a[href='#']", toHaveText: Start Bootstrap} # now: .post-preview:first-child .post-meta a
  - name: links to a network
    steps:
      - hover: {css: "footer a:has(i.fa.fa-github)"} # now: footer li:last-child a
  - name: claims the copyright
    steps:
      - expect: {css: "p.copyright", toContainText: Your Website} # now: footer .small
  - name: takes an email address
    steps:
      - click: {role: link, name: Contact}
      - fill: {placeholder: "Email Address", value: ann@example.com} # now: #email
      - expect: {css: "#email", toHaveValue: ann@example.com}
  - name: takes a phone number
    steps:
      - goto: /contact.html
      - fill: {xpath: "//label[text()='Phone Number']/following-sibling::input", value: "5550100"} # now: #phone
      - expect: {css: "#phone", toHaveValue: "5550100"}
  - name: takes a message
    steps:
      - goto: /contact.html
      - fill: {css: ".control-group textarea", value: Hello} # now: #message
      - expect: {css: "#message", toHaveValue: Hello}
  - name: labels the form's button
    steps:
      - goto: /contact.html
      - expect: {css: "#sendMessageButton", toHaveText: Send} # now: #submitButton
