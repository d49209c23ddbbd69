before:
  - goto: /index.html
tests:
  - name: leads to the downloads
    steps:
      - click: {role: link, name: "Download"} # now: nav [href='#download']
      - expect: {css: "#download h2", toBeInViewport: true}
  - name: leads to the features
    steps:
      - click: {css: "a.nav-link.js-scroll-trigger[href='#features']"} # now: nav [href='#features']
      - expect: {role: heading, name: Device Mockups, toBeInViewport: true}
  - name: leads back to the top
    steps:
      - scroll: {css: footer}
      - click: {xpath: "//a[@class='navbar-brand js-scroll-trigger']"} # now: .navbar-brand
      - expect: {css: h1, toBeInViewport: true}
  - name: offers the Android app
    steps:
      - click: {css: "#download .badges a:first-child"} # now: #download a:first-child
  - name: offers the iPhone app
    steps:
      - click: {css: "img[src$='app-store-badge.svg']"} # now: #download a:last-child img
  - name: links to the privacy policy
    steps:
      - click: {css: "footer .list-inline-item:first-child a"} # now: footer a:first-of-type
  - name: links to the questions
    steps:
      - hover: {xpath: "//footer//li/a[text()='FAQ']"} # now: footer a:last-of-type
  - name: names the camera feature
    steps:
      - expect: {css: ".feature-item:has(.icon-camera) h3", toHaveText: Flexible Use} # now: .bi-camera + h3
  - name: reserves the rights
    steps:
      - expect: {css: "footer p", toContainText: All Rights Reserved} # now: footer .mb-2
