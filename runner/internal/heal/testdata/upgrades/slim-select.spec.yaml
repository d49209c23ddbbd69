before:
  - goto: /
tests:
  - name: opens the list of teas
    steps:
      - click: {css: "#tea-field .ss-single-selected"} # now: #tea-field .ss-main
      - click: {role: option, name: Ceylon}
      - expect: {css: "#order", toContainText: Ceylon}
  - name: asks for a tea
    steps:
      - expect: {css: "#tea-field .placeholder .ss-disabled", toHaveText: Choose a tea} # now: #tea-field .ss-placeholder
  - name: shows the size
    steps:
      - expect: {xpath: "//div[@id='size-field']//span[@class='placeholder']", toHaveText: Medium} # now: #size-field .ss-single
  - name: searches the teas
    steps:
      - click: {css: "#tea-field .ss-main"}
      - expect: {placeholder: Find a tea, toBeFocused: true}
      - type: {css: "#tea-field .ss-search input", value: sen} # now: input[placeholder='Find a tea']
      - expect: {role: option, name: Assam, toHaveCount: 0}
  - name: picks a size
    steps:
      - click: {css: "#size-field .ss-main"}
      - click: {text: "Large", within: {css: "#size-field .ss-list"}} # now: .ss-open-below .ss-list > .ss-option:last-child
      - expect: {css: "#order", toHaveText: "Large, Milk, Honey"}
  - name: clears the size
    steps:
      - click: {css: "#size-field span.ss-deselect"} # now: #size-field .ss-deselect
      - expect: {css: "#order", toHaveText: "Milk, Honey"}
  - name: removes an extra
    steps:
      - click: {text: "x", within: {css: ".ss-value", hasText: Honey}} # now: #extras-field .ss-value:nth-child(2) .ss-value-delete
      - expect: {css: "#order", toHaveText: "Medium, Milk"}
  - name: adds an extra
    steps:
      - click: {css: "#extras-field .ss-main"}
      - click: {css: ".ss-content.ss-open .ss-option", hasText: Lemon} # now: .ss-open-below .ss-list > .ss-option:nth-child(3)
      - expect: {css: "#order", toHaveText: "Medium, Milk, Honey, Lemon"}
  - name: adds an extra that is not listed
    steps:
      - click: {css: "#extras-field .ss-main"}
      - expect: {placeholder: Find an extra, toBeFocused: true}
      - type: {placeholder: Find an extra, value: Mint}
      - click: {css: "#extras-field .ss-addable"} # now: .ss-addable
      - expect: {css: "#order", toContainText: Mint}
  - name: says when no tea matches
    steps:
      - click: {css: "#tea-field .ss-main"}
      - expect: {placeholder: Find a tea, toBeFocused: true}
      - type: {placeholder: Find a tea, value: coffee}
      - expect: {role: option, name: Sencha, toHaveCount: 0}
      - expect: {css: ".ss-open .ss-list .ss-option", toHaveText: No Results} # now: .ss-list .ss-search
