before:
  - goto: /index.html
tests:
  - name: leads home
    steps:
      - click: {role: link, name: "Home (current)"} # now: .navbar-nav a[href='index.html']
      - expect: {role: heading, name: Fresh Coffee, toBeVisible: true}
  - name: opens the products
    steps:
      - click: {css: "#navbarResponsive a[href='products.html']"} # now: .navbar-nav a[href='products.html']
      - expect: {toHaveURL: /products.html}
  - name: opens the store's page
    steps:
      - click: {xpath: "//div[@id='navbarResponsive']/ul/li[4]/a"} # now: .navbar-nav a[href='store.html']
      - expect: {text: Come On In, toBeVisible: true}
  - name: tells the cafe's story
    steps:
      - click: {css: "a.nav-link.text-expanded", hasText: About} # now: .navbar-nav a[href='about.html']
      - expect: {text: Founded in 1987, toBeVisible: true}
  - name: names the business
    steps:
      - expect: {css: "h1.text-white .site-heading-lower", toHaveText: Business Casual} # now: .site-heading-lower
  - name: has a tagline
    steps:
      - expect: {xpath: "/html/body/h1/span[1]", toContainText: Business Theme} # now: .site-heading-upper
  - name: is closed on Sundays
    steps:
      - goto: /store.html
      - expect: {css: ".list-hours li:first-child .ml-auto", toHaveText: Closed} # now: .list-hours li:first-child span
  - name: has shorter hours on Saturdays
    steps:
      - goto: /store.html
      - expect: {xpath: "//li[contains(., 'Saturday')]/span[@class='ml-auto']", toHaveText: "9:00 AM to 5:00 PM"} # now: .list-hours li:last-child span
  - name: offers a bakery
    steps:
      - goto: /products.html
      - expect: {css: ".product-item-title .mr-auto .section-heading-lower", toHaveText: "Bakery & Kitchen"} # now: .product-item-title .me-auto .section-heading-lower
  - name: describes the seasonal menu
    steps:
      - goto: /products.html
      - expect: {css: ".product-item-description.ml-auto p", toContainText: Our seasonal menu} # now: .product-item-description.ms-auto p
