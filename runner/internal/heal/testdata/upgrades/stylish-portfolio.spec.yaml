before:
  - goto: /index.html
tests:
  - name: opens the menu
    steps:
      - click: {css: ".menu-toggle i.fa-bars"} # now: .menu-toggle svg
      - expect: {css: "#sidebar-wrapper", toContainClass: active}
  - name: goes to the portfolio from the menu
    steps:
      - click: {css: .menu-toggle}
      - click: {css: "#sidebar-wrapper a.js-scroll-trigger", hasText: Portfolio} # now: #sidebar-wrapper a[href='#portfolio']
      - expect: {text: Recent Projects, toBeInViewport: true}
  - name: names the site
    steps:
      - expect: {css: ".masthead .my-auto h1", toHaveText: Stylish Portfolio} # now: .masthead h1
  - name: tells more
    steps:
      - click: {css: "header a.btn.js-scroll-trigger"} # now: header a.btn
      - expect: {css: "#about h2", toBeInViewport: true}
  - name: goes on to the services
    steps:
      - click: {xpath: "//section[@id='about']//div[@class='row']//a[contains(@class,'btn')]"} # now: #about a.btn
      - expect: {css: "#services h2", toBeInViewport: true}
  - name: describes a service
    steps:
      - expect: {xpath: "//section[@id='services']//div[@class='row']/div[4]/p", toHaveText: I mustache you a question...} # now: #services .row > div:nth-child(4) p
  - name: names a project
    steps:
      - expect: {css: "#portfolio .col-lg-6:nth-child(2) .caption h2", toHaveText: Ice Cream} # now: #portfolio .col-lg-6:nth-child(2) .h2
  - name: opens a project
    steps:
      - click: {css: "#portfolio .no-gutters > div:nth-child(3) > a"} # now: #portfolio .col-lg-6:nth-child(3) > a
  - name: calls to action
    steps:
      - click: {css: "a.btn-light.mr-4"} # now: a.btn-light
  - name: goes back to the top
    steps:
      - scroll: {to: bottom}
      - click: {css: "a.scroll-to-top.js-scroll-trigger"} # now: a.scroll-to-top
      - expect: {css: h1, toBeInViewport: true}
