before:
  - goto: /index.html
tests:
  - name: leads to the projects
    steps:
      - click: {css: "#navbarResponsive .ml-auto li:nth-child(2) a"} # now: nav [href='#projects']
      - expect: {role: heading, name: Shoreline, toBeInViewport: true}
  - name: gets started
    steps:
      - click: {css: "header a.js-scroll-trigger"} # now: header a
      - expect: {css: "#about h2", toBeInViewport: true}
  - name: takes an address for the newsletter
    steps:
      - fill: {css: "#inputEmail", value: ann@example.com} # now: #emailAddress
      - expect: {css: "input[type=email]", toHaveValue: ann@example.com}
  - name: marks an address without a domain
    steps:
      - fill: {css: "form.form-inline input", value: ann} # now: #emailAddress
      - expect: {css: "input:invalid", toHaveCount: 1}
  - name: links to the preview
    steps:
      - hover: {css: "#about a[href*='template-overviews']"} # now: #about a
  - name: offers to write a mail
    steps:
      - click: {css: ".contact-section .card a[href='#']"} # now: .contact-section .card a
  - name: links to the source
    steps:
      - click: {xpath: "//div[contains(@class, 'social')]/a[i[contains(@class, 'fa-github')]]"} # now: .social a:nth-child(3)
  - name: names the theme
    steps:
      - expect: {xpath: "//header/div/div/h1", toHaveText: Grayscale} # now: h1
  - name: describes the last project
    steps:
      - expect: {css: "#projects .no-gutters:last-child .project-text h4", toHaveText: Mountains} # now: #projects .row:last-child h4
