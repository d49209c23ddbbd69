before:
  - goto: /
  - expect: {css: "#saved", toContainText: Hill Estate}
tests:
  - name: titles the form
    steps:
      - expect: {css: "[data-schemapath=root] > h3 > span", toHaveText: Supplier} # now: .je-object__title > span
  - name: collapses the form
    steps:
      - click: {css: "[data-schemapath=root] > h3 .json-editor-btn-collapse"} # now: .je-object__title > .json-editor-btn-collapse
      - expect: {text: As on the invoice, toBeHidden: true}
  - name: collapses the teas
    steps:
      - click: {role: button, name: "Collapse", within: {css: "[data-schemapath='root.teas'] h3"}} # now: [data-schemapath='root.teas'] .json-editor-btn-collapse
      - expect: {role: table, toBeHidden: true}
  - name: edits the JSON
    steps:
      - click: {role: button, name: Edit JSON}
      - fill: {css: "h3 textarea", value: '{"name": "Lake Farm", "country": "Kenya", "organic": true, "teas": []}'} # now: #root-edit-json-textarea
      - click: {role: button, name: Save}
      - expect: {css: "[name='root[name]']", toHaveValue: Lake Farm}
  - name: cancels an edit of the JSON
    steps:
      - click: {role: button, name: Edit JSON}
      - click: {xpath: "//button[text()='Cancel']"} # now: .json-editor-btn-cancel
      - expect: {role: button, name: Save, toBeHidden: true}
  - name: drops the notes
    steps:
      - click: {css: "button.json-editor-btn-edit", hasText: Properties} # now: .json-editor-btn-edit_properties
      - uncheck: {role: checkbox, name: Notes}
      - expect: {css: "#saved", not: {toContainText: Ships in May}}
  - name: adds a property
    steps:
      - click: {role: button, name: Object Properties}
      - fill: {placeholder: Property name..., value: phone}
      - click: {css: "h3 .json-editor-btn-add"} # now: .je-modal .json-editor-btn-add
      - expect: {css: "[data-schemapath='root.phone']", nth: 0, toBeVisible: true}
  - name: adds a tea
    steps:
      - click: {css: "table + div > .json-editor-btn-add"} # now: [data-schemapath='root.teas'] .json-editor-btn-add
      - expect: {css: tbody tr, toHaveCount: 3}
  - name: moves a tea down
    steps:
      - click: {xpath: "//tbody/tr[1]//button[text()='Move down']"} # now: tbody tr:first-child .movedown
      - expect: {css: "[name='root[teas][0][sort]']", toHaveValue: Nilgiri}
  - name: deletes the last tea
    steps:
      - click: {css: ".json-editor-btn-delete", hasText: Last Tea} # now: .json-editor-btntype-deletelast
      - expect: {css: tbody tr, toHaveCount: 1}
