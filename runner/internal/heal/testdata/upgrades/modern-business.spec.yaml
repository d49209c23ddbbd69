tests:
  - name: leads to the page about us
    steps:
      - goto: /index.html
      - click: {css: "#navbarResponsive a[href='about.html']"} # now: nav a[href='about.html']
      - expect: {toHaveURL: /about.html}
  - name: leads to the blog
    steps:
      - goto: /index.html
      - click: {css: "nav .dropdown-toggle", hasText: Blog}
      - click: {role: link, name: "Blog Home 1"} # now: a[href='blog-home.html']
      - expect: {toHaveURL: {regex: blog-home}}
  - name: leads to a project
    steps:
      - goto: /index.html
      - click: {css: "#navbarDropdownPortfolio"}
      - click: {text: "Single Portfolio Item"} # now: a[href='portfolio-item.html']
      - expect: {toHaveURL: /portfolio-item.html}
  - name: opens the portfolio menu
    steps:
      - goto: /about.html
      - click: {css: "a[data-toggle=dropdown]", hasText: Portfolio} # now: #navbarDropdownPortfolio
      - expect: {css: "a[href='portfolio-item.html']", toBeVisible: true}
  - name: leads to a post
    steps:
      - goto: /index.html
      - click: {css: "nav .dropdown-toggle", hasText: Blog}
      - click: {css: ".dropdown-menu > a[href='blog-post.html']"} # now: a[href='blog-post.html']
      - expect: {toHaveURL: /blog-post.html}
  - name: takes a name
    steps:
      - goto: /contact.html
      - fill: {xpath: "//label[text()='Full Name:']/following-sibling::input", value: Ann Lee} # now: #name
      - expect: {css: "#name", toHaveValue: Ann Lee}
  - name: takes a phone number
    steps:
      - goto: /contact.html
      - fill: {css: ".control-group input[type=tel]", value: "5550100"} # now: #phone
      - expect: {css: "#phone", toHaveValue: "5550100"}
  - name: has a button that submits the message
    steps:
      - goto: /contact.html
      - expect: {css: "#sendMessageButton", toHaveAttribute: {type: submit}} # now: #submitButton
  - name: opens the second answer
    steps:
      - goto: /faq.html
      - click: {text: "Collapsible Group Item #2"} # now: [aria-controls=collapseTwo]
      - expect: {css: "#collapseTwo", toBeVisible: true}
  - name: takes a comment
    steps:
      - goto: /blog-post.html
      - fill: {css: ".card .form-group textarea", value: Well put} # now: textarea
      - expect: {css: textarea, toHaveValue: Well put}
  - name: picks the middle plan
    steps:
      - goto: /pricing.html
      - click: {css: ".card-outline-primary a.btn"} # now: .card a.btn-primary
  - name: claims the copyright
    steps:
      - goto: /index.html
      - expect: {css: "footer p.text-white", toContainText: Your Website} # now: footer div.small
