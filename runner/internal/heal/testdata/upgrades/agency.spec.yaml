before:
  - goto: /index.html
tests:
  - name: greets
    steps:
      - expect: {css: ".intro-heading", toContainText: Nice To Meet You} # now: .masthead-heading
  - name: tells more
    steps:
      - click: {css: ".intro-text a.btn"} # now: .masthead a
  - name: leads to the team
    steps:
      - click: {css: "nav .js-scroll-trigger[href='#team']"} # now: nav [href='#team']
  - name: leads back to the top
    steps:
      - click: {role: link, name: "Start Bootstrap"} # now: .navbar-brand
  - name: names the second service
    steps:
      - expect: {css: ".col-md-4:nth-child(2) .service-heading", toHaveText: Responsive Design} # now: #services .col-md-4:nth-child(2) h4
  - name: names the first project
    steps:
      - expect: {css: ".portfolio-item:first-child h4", toHaveText: Threads} # now: .row > :first-child .portfolio-caption-heading
  - name: opens the second project
    steps:
      - click: {css: "a[data-toggle=modal][href='#portfolioModal2']"} # now: a[href='#portfolioModal2']
      - expect: {css: "#portfolioModal2", toBeVisible: true}
  - name: offers to close a project
    steps:
      - click: {css: "a[href='#portfolioModal1']"}
      - hover: {css: "#portfolioModal1 button[data-dismiss=modal]"} # now: #portfolioModal1 button
  - name: takes a message
    steps:
      - fill: {css: "form[name=sentMessage] textarea", value: Hello} # now: #message
      - fill: {css: "input[type=email][required]", value: ann@example.com} # now: #email
  - name: links to a network
    steps:
      - hover: {css: "footer .social-buttons a:has(.fa-facebook)"} # now: footer [aria-label=Facebook]
  - name: links to the terms
    steps:
      - hover: {css: ".quicklinks li:last-child a"} # now: footer .text-lg-end a:last-child
  - name: claims the copyright
    steps:
      - expect: {css: "footer .copyright", toContainText: Your Website} # now: footer .text-lg-start
