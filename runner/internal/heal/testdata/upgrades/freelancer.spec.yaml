before:
  - goto: /index.html
tests:
  - name: leads to the contact form
    steps:
      - click: {css: "#navbarResponsive .ml-auto li:nth-child(3) a"} # now: nav [href='#contact']
      - expect: {css: "#contactForm", toBeInViewport: true}
  - name: leads back to the top
    steps:
      - scroll: {css: footer}
      - click: {css: "a.navbar-brand.js-scroll-trigger"} # now: .navbar-brand
      - expect: {css: h1, toBeInViewport: true}
  - name: opens the second project
    steps:
      - click: {css: ".portfolio-item[href='#portfolio-modal-2']"} # now: [data-bs-target='#portfolioModal2']
      - expect: {css: ".portfolio-modal img[src$='cake.png']", toBeVisible: true}
  - name: closes a project
    steps:
      - click: {css: ".portfolio-item", nth: 0}
      # The new dialog ignores clicks until it has slid in and taken the focus.
      - expect: {css: ".mfp-content, .modal:focus", toBeVisible: true}
      - click: {css: "#portfolio-modal-1 .close-button"} # now: #portfolioModal1 .btn-close
      - expect: {css: ".portfolio-modal img[src$='cabin.png']", toBeHidden: true}
  - name: offers the download
    steps:
      - hover: {role: link, name: "Download Now!"} # now: #about a.btn
  - name: takes an address
    steps:
      - fill: {placeholder: "Email Address", value: ann@example.com} # now: #email
      - expect: {css: "#email", toHaveValue: ann@example.com}
  - name: takes a phone number
    steps:
      - fill: {css: ".control-group:nth-child(3) input", value: "5550100"} # now: #phone
      - expect: {css: "#phone", toHaveValue: "5550100"}
  - name: takes a message
    steps:
      - fill: {xpath: "//label[text()='Message']/following-sibling::textarea", value: Hello} # now: #message
      - expect: {css: "#message", toHaveValue: Hello}
  - name: words the form's button
    steps:
      - expect: {css: "#sendMessageButton", toHaveText: Send} # now: #submitButton
  - name: gives the office's address
    steps:
      - expect: {css: "footer .col-md-4:first-child p", toContainText: "65243"} # now: footer .col-lg-4:first-child p
  - name: links to a network
    steps:
      - click: {css: "a.btn-social .fa-linkedin"} # now: .btn-social .fa-linkedin-in
