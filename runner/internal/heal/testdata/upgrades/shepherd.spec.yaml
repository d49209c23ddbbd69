before:
  - goto: /
  - click: Show me around
  - expect: {css: output, toHaveText: at shelf}
flows:
  next:
    - click: {text: Next, visible: true}
    - expect: {text: Pick a tea, toBeHidden: true}
tests:
  - name: goes on
    steps:
      - click: {css: "a.shepherd-button", hasText: Next} # now: .shepherd-button:last-child
      - expect: {css: output, toHaveText: at basket}
  - name: is skipped
    steps:
      - click: {css: ".shepherd-buttons .shepherd-button-secondary"} # now: .shepherd-button-secondary
      - expect: {css: output, toHaveText: cancel}
  - name: is closed
    steps:
      - click: {css: ".shepherd-cancel-link"} # now: .shepherd-cancel-icon
      - expect: {css: output, toHaveText: cancel}
  - name: goes back
    steps:
      - use: next
      - click: {css: ".shepherd-button-secondary"} # now: [data-shepherd-step-id=basket] .shepherd-button-secondary
      - expect: {css: output, toHaveText: at shelf}
  - name: is finished
    steps:
      - use: next
      - click: {text: Next, visible: true}
      - expect: {text: Check your basket, toBeHidden: true}
      - click: {xpath: "//footer/ul/li[2]/*"} # now: [data-shepherd-step-id=till] .shepherd-button:last-child
      - expect: {css: output, toHaveText: complete}
  - name: links to the guide
    steps:
      - click: {css: ".tippy-content .shepherd-text a"} # now: .shepherd-text a
      - expect: {toHaveURL: {regex: "#guide$"}}
  - name: offers gift wrap
    steps:
      - use: next
      - check: {css: ".shepherd-popper input[type=checkbox]"} # now: input[type=checkbox]
      - expect: {label: Wrap as a gift, toBeChecked: true}
  - name: takes a coupon
    steps:
      - use: next
      - click: {text: Next, visible: true}
      - expect: {text: Check your basket, toBeHidden: true}
      - fill: {css: ".shepherd-text p > input", value: TEA10} # now: [name=coupon]
      - expect: {placeholder: Coupon, toHaveValue: TEA10}
  - name: explains the first stop
    steps:
      - expect: {css: ".shepherd-text p", toContainText: Every tin} # now: .shepherd-text
  - name: names the second stop
    steps:
      - use: next
      - expect: {css: ".shepherd-title", toHaveText: Check your basket} # now: #basket-label
