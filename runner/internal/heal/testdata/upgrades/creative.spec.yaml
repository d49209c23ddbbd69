before:
  - goto: /index.html
tests:
  - name: says what it offers
    steps:
      - expect: {css: "header h1 strong", toContainText: Your Favorite} # now: header h1
  - name: leads to the services
    steps:
      - click: {css: "#about a.js-scroll-trigger"} # now: #about a
      - expect: {role: heading, name: At Your Service, toBeInViewport: true}
  - name: leads to the contact section
    steps:
      - click: {css: "ul.ml-auto li:last-child a"} # now: nav [href='#contact']
      - expect: {css: "#contact h2", toBeInViewport: true}
  - name: heads the contact section
    steps:
      - expect: {css: "#contact .section-heading", toContainText: Get In Touch} # now: #contact h2
  - name: names the last service
    steps:
      - expect: {xpath: "(//div[contains(@class, 'service-box')])[4]/h3", toHaveText: Made with Love} # now: #services .col-lg-3:nth-child(4) h3
  - name: points at the first service
    steps:
      - hover: {role: heading, name: "Sturdy Templates"} # now: #services .col-lg-3:first-child h3
  - name: offers a download
    steps:
      - hover: {css: "a.sr-button"} # now: .bg-dark a.btn
  - name: enlarges the third project
    steps:
      - click: {css: "a[href='img/portfolio/fullsize/3.jpg']"} # now: a[href$='fullsize/3.jpg']
      - expect: {css: "img[src$='fullsize/3.jpg']", toBeVisible: true}
  - name: goes on to the next picture
    steps:
      - click: {css: ".portfolio-box", nth: 0}
      - click: {title: "Next (Right arrow key)"} # now: .slbArrow.next
      - expect: {css: "img[src$='fullsize/2.jpg']", toBeVisible: true}
  - name: closes a picture
    steps:
      - click: {css: ".portfolio-box", nth: 1}
      - expect: {css: "img[src$='fullsize/2.jpg']", toBeVisible: true}
      - click: {css: "button.mfp-close"} # now: .slbCloseBtn
      - expect: {css: "img[src$='fullsize/2.jpg']", toBeHidden: true}
