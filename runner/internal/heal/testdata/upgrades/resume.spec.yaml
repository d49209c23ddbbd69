before:
  - goto: /index.html
tests:
  - name: leads to the education
    steps:
      - click: {css: "#navbarSupportedContent a[href='#education']"} # now: nav a[href='#education']
      - expect: {css: "#education h2", toBeInViewport: true}
  - name: leads to the last section
    steps:
      - click: {xpath: "//div[@id='navbarSupportedContent']/ul/li[6]/a"} # now: nav a[href='#awards']
      - expect: {css: "#awards h2", toBeInViewport: true}
  - name: leads back to the top from the portrait
    steps:
      - scroll: {css: "#awards h2"}
      - click: {css: "img[src='img/profile.jpg']"} # now: .img-profile
      - expect: {css: h1, toBeInViewport: true}
  - name: links to the code
    steps:
      - click: {css: ".list-social-icons a:has(.fa-github)"} # now: .social-icons a:nth-child(2)
  - name: links to the professional network
    steps:
      - click: {css: "#about a:has(i.fa-linkedin)"} # now: .social-icons a:nth-child(1)
  - name: offers a mail address
    steps:
      - hover: {css: "#about .my-auto .subheading a"} # now: #about .subheading a
  - name: names the present job
    steps:
      - expect: {css: "#experience .resume-item:nth-of-type(1) h3", toHaveText: Senior Web Developer} # now: #experience h2 + div h3
  - name: dates the degree
    steps:
      - expect: {css: "#education h2 + div .resume-date span", toHaveText: August 2006 - May 2010} # now: #education h2 + div .text-primary
  - name: shows a skill
    steps:
      - click: {role: link, name: Skills}
      - hover: {css: ".devicons-sass"} # now: .dev-icons .fa-sass
  - name: lists a certificate
    steps:
      - expect: {xpath: "//section[@id='awards']/div[@class='my-auto']/ul/li[1]", toContainText: Certified Developer} # now: #awards li:first-child
