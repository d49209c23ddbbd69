before:
  - goto: /index.html
tests:
  - name: takes an address at the top
    steps:
      - fill: {placeholder: "Enter your email...", within: {css: header}, value: ann@example.com} # now: #emailAddress
      - expect: {css: header input, toHaveValue: ann@example.com}
  - name: takes an address at the bottom
    steps:
      - fill: {css: ".call-to-action .form-row input[type=email]", value: bob@example.com} # now: #emailAddressBelow
      - expect: {css: .call-to-action input, toHaveValue: bob@example.com}
  - name: links to the contact page
    steps:
      - click: {role: link, name: "Contact", within: {css: "footer .text-lg-left"}} # now: footer .text-lg-start li:nth-child(3) a
  - name: links to the privacy policy
    steps:
      - click: {xpath: "//footer//div[contains(@class,'text-lg-left')]//li[last()]/a"} # now: footer .text-lg-start li:last-child a
  - name: links to the photos
    steps:
      - click: {css: "footer a:has(.fa-instagram)"} # now: footer a:has(.bi-instagram)
  - name: links to the first network
    steps:
      - click: {css: "footer li.mr-3:first-child a"} # now: footer a:has(.bi-facebook)
  - name: shows the icon of a feature
    steps:
      - hover: {css: "i.icon-layers"} # now: .bi-layers
  - name: names the first showcase
    steps:
      - expect: {css: ".showcase .no-gutters:first-child h2", toHaveText: Fully Responsive Design} # now: .showcase .row:first-child h2
  - name: calls to action
    steps:
      - expect: {css: ".call-to-action .col-xl-9 h2", toContainText: Ready to get started} # now: .call-to-action h2
  - name: shows a customer
    steps:
      - hover: {css: "img[src='img/testimonials-2.jpg']"} # now: .testimonials .col-lg-4:nth-child(2) img
