before:
  - goto: /
tests:
  - name: adds a date field
    steps:
      - click: {css: "li.icon-calendar"} # now: .frmb-control [data-type=date]
      - expect: {css: li.date-field, toBeVisible: true}
  - name: adds a text area
    steps:
      - click: {xpath: "//li[@label='Text Area']"} # now: .frmb-control [data-type=textarea]
      - expect: {css: li.textarea-field, toBeVisible: true}
  - name: removes a field
    steps:
      - hover: {css: li.text-field}
      - click: {text: "×", within: {css: "li.text-field .field-actions"}} # now: li.text-field .del-button
      - expect: {css: li.form-field, toHaveCount: 1}
  - name: copies a field
    steps:
      - hover: {css: li.select-field}
      - click: {css: ".select-field .icon-copy"} # now: li.select-field .copy-button
      - expect: {css: li.select-field, toHaveCount: 2}
  - name: makes a field required
    steps:
      - hover: {css: li.text-field}
      - click: {title: Edit, within: {css: li.text-field}}
      - check: {css: "#required-frmb-0-fld-1"} # now: li.text-field .fld-required
      - expect: {css: li.text-field > .required-asterisk, toBeVisible: true}
  - name: gives a field a placeholder
    steps:
      - hover: {css: li.text-field}
      - click: {css: "#frmb-0-fld-1-edit"} # now: li.text-field .toggle-form
      - fill: {label: Placeholder, within: {css: li.text-field}, value: Your full name}
  - name: renames an option
    steps:
      - hover: {css: li.select-field}
      - click: {title: Edit, within: {css: li.select-field}}
      - fill: {placeholder: "Label", within: {css: ".sortable-options li:nth-child(2)"}, value: Darjeeling} # now: .sortable-options li:nth-child(2) .option-label
  - name: labels the list in the preview
    steps:
      - expect: {css: ".fb-select-label", toHaveText: Tea} # now: .formbuilder-select-label
  - name: shows the form's data
    steps:
      - click: {role: button, name: "{ }"} # now: .get-data
      - expect: {css: .form-builder-dialog, toContainText: ceylon}
  - name: clears the form
    steps:
      - click: {css: "#frmb-0-clear-all"} # now: .clear-all
      - click: {role: button, name: "Yes"}
      - expect: {css: li.form-field, toHaveCount: 0}
