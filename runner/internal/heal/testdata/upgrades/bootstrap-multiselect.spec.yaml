before:
  - goto: /
flows:
  open-teas:
    - click: {css: "#teas-field button.multiselect"}
tests:
  - name: opens the list
    steps:
      - click: {css: "#teas-field [data-toggle=dropdown]"} # now: #teas-field button.multiselect
      - expect: {placeholder: Search, toBeVisible: true}
  - name: adds a tea
    steps:
      - use: open-teas
      - check: {css: "#teas-field li input[value=assam]"} # now: input[value=assam]
      - expect: {css: "#order", toHaveText: "small: sencha assam"}
  - name: takes a tea out
    steps:
      - use: open-teas
      - click: {css: "label[title=Sencha]"} # now: .multiselect-option[title=Sencha] label
      - expect: {css: "#order", toHaveText: "small: empty"}
  - name: takes every tea
    steps:
      - use: open-teas
      - click: {css: "a.multiselect-all"} # now: button.multiselect-all
      - expect: {css: "#teas-field .multiselect-selected-text", toHaveText: All selected (5)}
  - name: takes a whole group
    steps:
      - use: open-teas
      - check: {xpath: "//li[contains(@class, 'multiselect-group')][contains(., 'Black')]//input"} # now: .multiselect-group[title=Black] input
      - expect: {css: "#order", toHaveText: "small: sencha assam ceylon keemun"}
  - name: filters the teas
    steps:
      - use: open-teas
      - type: {css: ".multiselect-filter input[type=text]", value: cey} # now: .multiselect-search
      - expect: {role: checkbox, name: Assam, toBeHidden: true}
      - expect: {role: checkbox, name: Ceylon, toBeVisible: true}
  - name: resets the choice
    steps:
      - use: open-teas
      - click: {xpath: "//a[text()='Reset']"} # now: .multiselect-reset button
      - expect: {css: "#order", toHaveText: "small: empty"}
  - name: heads the first group
    steps:
      - use: open-teas
      - expect: {xpath: "(//li[contains(@class, 'multiselect-group')])[1]//label", toHaveText: Green} # now: .multiselect-group[title=Green] label
  - name: picks a size
    steps:
      - click: {role: button, name: Small}
      - click: {text: "Large", within: {css: "#size-field ul.dropdown-menu"}} # now: .multiselect-option[title=Large] label
      - expect: {css: "#order", toHaveText: "large: sencha"}
  - name: sums up the choice on the button
    steps:
      - use: open-teas
      - check: {role: checkbox, name: Matcha}
      - expect: {css: "#teas-field .btn-default > .multiselect-selected-text", toHaveText: "Sencha, Matcha"} # now: #teas-field .multiselect-selected-text
