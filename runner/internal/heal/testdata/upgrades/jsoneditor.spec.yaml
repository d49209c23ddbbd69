before:
  - goto: /
tests:
  - name: searches
    steps:
      - fill: {css: "table.jsoneditor-search input", value: Sencha} # now: .jsoneditor-search input
      - click: {css: "table.jsoneditor-search .jsoneditor-next"} # now: .jsoneditor-next
      - expect: {text: 1 result, toBeVisible: true}
  - name: goes to the previous result
    steps:
      - click: {title: "Previous result (Shift+Enter)"} # now: .jsoneditor-previous
  - name: offers other modes
    steps:
      - click: {css: "[title='Switch editor mode']"} # now: button.jsoneditor-modes
      - expect: {role: button, name: View, toBeVisible: true}
  - name: offers a field's actions
    steps:
      - click: {css: "tr:nth-child(2) > td > button.jsoneditor-contextmenu"} # now: tr:nth-child(2) > td > .jsoneditor-contextmenu-button
      - expect: {role: button, name: Duplicate, toBeVisible: true}
