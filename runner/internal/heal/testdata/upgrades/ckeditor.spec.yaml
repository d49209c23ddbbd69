before:
  - goto: /
  - expect: {css: body, toContainClass: ready}
flows:
  select-all:
    - click: {role: paragraph, hasText: Spring teas}
    - press: Control+A
tests:
  - name: takes text
    steps:
      - click: {css: ".cke_editable"} # now: .ck-editor__editable
      - press: Control+End
      - press: "!"
      - evaluate: {script: "editor.getData().includes('here!')", equals: true}
  - name: makes text bold
    steps:
      - use: select-all
      - click: {css: ".cke_button__bold"} # now: //button[span='Bold']
      - expect: {css: "[contenteditable] strong", toHaveText: Spring teas are here}
  - name: makes text italic
    steps:
      - use: select-all
      - click: {title: "Italic (Ctrl+I)"} # now: //button[span='Italic']
      - expect: {css: "[contenteditable] :is(em, i)", toHaveText: Spring teas are here}
  - name: starts a bulleted list
    steps:
      - click: {role: paragraph, hasText: Spring teas}
      - click: {role: button, name: "Insert/Remove Bulleted List"} # now: //button[span='Bulleted List']
      - expect: {css: "[contenteditable] ul li", toHaveText: Spring teas are here}
  - name: quotes a paragraph
    steps:
      - click: {role: paragraph, hasText: Spring teas}
      - click: {xpath: "//a[@title='Block Quote']"} # now: //button[span='Block quote']
      - expect: {css: "[contenteditable] blockquote", toHaveText: Spring teas are here}
  - name: undoes a change
    steps:
      - use: select-all
      - press: Delete
      - click: {css: "a.cke_button__undo"} # now: //button[span='Undo']
      - expect: {css: "[contenteditable=true]", toHaveText: Spring teas are here}
  - name: offers the paragraph formats
    steps:
      - click: {role: paragraph, hasText: Spring teas}
      - click: {css: ".cke_combo__format .cke_combo_button"} # now: .ck-heading-dropdown > button
      - expect: {role: button, expanded: true, toBeVisible: true}
  - name: adds a link
    steps:
      - use: select-all
      - click: {role: button, name: Link, exact: true}
      - fill: {role: textbox, name: URL, value: "https://example.com/teas"}
      - click: {role: button, name: "OK", within: {css: ".cke_dialog"}} # now: .ck-link-form .ck-button-save
      - expect: {css: "[contenteditable] a", toHaveAttribute: {href: "https://example.com/teas"}}
  - name: draws a line
    steps:
      - click: {role: paragraph, hasText: Spring teas}
      - click: {role: button, name: "Insert Horizontal Line"} # now: //button[span='Horizontal line']
      - expect: {css: "[contenteditable] hr", toHaveCount: 1}
  - name: shows the source
    steps:
      - click: {role: button, name: Source}
      - expect: {css: "textarea.cke_source", toHaveValue: {regex: '<p>\s*Spring teas'}} # now: .ck-source-editing-area textarea
