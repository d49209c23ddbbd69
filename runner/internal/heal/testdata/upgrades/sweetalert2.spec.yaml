before:
  - goto: /
tests:
  - name: discards the order
    steps:
      - click: Discard
      - click: {css: "button.swal2-confirm.styled"} # now: .swal2-confirm
      - expect: {css: body > output, toHaveText: "true"}
  - name: keeps the order
    steps:
      - click: Discard
      - click: {xpath: "//div[contains(@class, 'swal2-modal')]/button[text()='Keep']"} # now: .swal2-cancel
      - expect: {css: body > output, toHaveText: cancel}
  - name: closes the question
    steps:
      - click: Discard
      - click: {css: "span.swal2-close"} # now: .swal2-close
      - expect: {css: body > output, toHaveText: close}
  - name: says what discarding does
    steps:
      - click: Discard
      - expect: {css: ".swal2-content", toContainText: back on the shelf} # now: .swal2-html-container
  - name: refuses a bad address
    steps:
      - click: Receipt
      - fill: {placeholder: Your address, value: ann}
      - click: {role: button, name: OK}
      - expect: {css: ".swal2-validationerror", toContainText: Invalid email} # now: .swal2-validation-message
  - name: takes a pack
    steps:
      - click: Pack
      - select: {css: ".show-swal2 select", value: Tin} # now: .swal2-select
      - click: {role: button, name: OK}
      - expect: {css: body > output, toHaveText: tin}
  - name: takes a way of delivery
    steps:
      - click: Delivery
      - check: {css: "#swal2-radio-1[value=courier]"} # now: [value=courier]
      - click: {role: button, name: OK}
      - expect: {css: body > output, toHaveText: courier}
  - name: takes a note
    steps:
      - click: Note
      - fill: {xpath: "//div[@class='swal2-container']//textarea", value: Ring twice} # now: .swal2-textarea
      - click: {role: button, name: OK}
      - expect: {css: body > output, toHaveText: Ring twice}
  - name: links to the guide
    steps:
      - click: Help
      - click: {css: ".swal2-content a"} # now: .swal2-html-container a
      - expect: {toHaveURL: {regex: '#guide$'}}
