before:
  - goto: /
  - expect: {text: Lends books to members., toBeVisible: true, timeout: 30s}
tests:
  - name: searches
    steps:
      - fill: {css: "redoc-search input", value: Borrow} # now: input.search-input
      - expect: {placeholder: Search, toHaveValue: Borrow}
  - name: goes to the loans
    steps:
      - click: {css: ".menu-item-depth-1 > .menu-item-header", hasText: Loans} # now: [data-item-id='tag/Loans'] > label
      - expect: {toHaveURL: {regex: tag/Loans}}
  - name: tells the version
    steps:
      - expect: {css: ".api-info-version", toContainText: "1.4"} # now: h1 span
  - name: offers the description as a file
    steps:
      - download: {css: "a.openapi-button", contains: Library API} # now: a[download]
  - name: links to the licence
    steps:
      - expect: {xpath: "//api-info//span[contains(., 'License')]/a", toHaveAttribute: {href: /licence}} # now: //span[contains(., 'License')]/a
  - name: tells the default of a parameter
    steps:
      - expect: {css: ".param-default-value", toHaveText: "7"} # now: //span[contains(., 'Default:')]/following-sibling::span
  - name: opens the schema of an error
    steps:
      - click: {css: ".zippy-error .zippy-title"} # now: //button[contains(., 'Nothing matches')]
      - expect: {text: What to try next, toBeVisible: true}
  - name: shows the address of an operation
    steps:
      - click: {css: "[operation-id=borrow] .operation-endpoint"} # now: button:has(.http-verb.post)
      - expect: {text: "https://library.example.com/v1", nth: 1, toBeVisible: true}
  - name: shows the sample of an error
    steps:
      - click: {css: "responses-samples li.tab-error"} # now: li.tab-error
      - expect: {text: Ask at the desk, toBeVisible: true}
  - name: shows the request in Python
    steps:
      - click: {css: "request-samples tabs > ul > li:nth-child(2)"} # now: //li[.='Python']
      - expect: {text: library.lend(12), toBeVisible: true}
  - name: expands a sample
    steps:
      - hover: {text: '"Tides"'}
      - click: {css: "responses-samples tab:first-of-type .action-buttons span", hasText: Expand all} # now: //button[contains(., 'Expand all')]
      - expect: {text: Marsh, toBeVisible: true}
  - name: gives the title in the sample
    steps:
      - expect: {css: "responses-samples tab:first-of-type .redoc-json > ul > li:first-child .type-string", toContainText: Tides} # now: .redoc-json code > ul > li:first-child .string:not(.property)
  - name: links to an operation
    steps:
      - hover: {role: heading, name: Borrow a copy}
      - click: {css: "a.share-link[href='#operation/borrow']"} # now: h2 a[href$='operation/borrow']
      - expect: {toHaveURL: {regex: operation/borrow}}
