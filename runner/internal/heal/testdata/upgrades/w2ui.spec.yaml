before:
  - goto: /
tests:
  - name: adds a record
    steps:
      - click: {title: "Add new record"} # now: #tb_staff_toolbar_item_w2ui-add
      - expect: {css: "#action", toHaveText: add}
  - name: edits a record
    steps:
      - click: Tove Lund
      - expect: {css: .w2ui-footer-left, toContainText: "Record ID: 3"}
      - click: {css: ".w2ui-tb-caption", hasText: Edit} # now: #tb_staff_toolbar_item_w2ui-edit .w2ui-tb-text
      - expect: {css: "#action", toHaveText: edit}
  - name: reloads the list
    steps:
      - click: {css: "#tb_staff_toolbar_item_w2ui-reload table.w2ui-button"} # now: #tb_staff_toolbar_item_w2ui-reload
      - expect: {css: "#action", toHaveText: reload}
  - name: searches all fields
    steps:
      - fill: {css: ".w2ui-toolbar-search input", value: Abel} # now: #grid_staff_search_all
      - press: Enter
      - expect: {text: Mira Holt, toHaveCount: 0}
  - name: keeps a record after all
    steps:
      - click: Tove Lund
      - expect: {css: .w2ui-footer-left, toContainText: "Record ID: 3"}
      - click: Delete
      - click: {css: "#No"} # now: .w2ui-message button[name=no]
      - expect: {text: Are you sure, toBeHidden: true}
      - expect: {text: Tove Lund, toBeVisible: true}
  - name: selects a record by its city
    steps:
      - click: {title: "Lyon"} # now: #grid_staff_data_1_2 > div
      - expect: {css: .w2ui-footer-left, toContainText: "Record ID: 2"}
  - name: selects a record
    steps:
      - click: {css: "#grid_staff_rec_1 .w2ui-col-select"} # now: #grid_staff_cell_0_select
      - expect: {css: "#grid_staff_rec_1", toContainClass: w2ui-selected}
  - name: deletes a record
    steps:
      - click: Abel Roy
      - expect: {css: .w2ui-footer-left, toContainText: "Record ID: 2"}
      - click: Delete
      - click: {role: button, name: "Yes"} # now: .w2ui-message button[name=yes]
      - expect: {text: Abel Roy, toHaveCount: 0}
  - name: asks before it deletes
    steps:
      - click: Mira Holt
      - expect: {css: .w2ui-footer-left, toContainText: "Record ID: 1"}
      - click: Delete
      - expect: {css: "#w2ui-popup .w2ui-centered", toContainText: Are you sure you want to delete} # now: .w2ui-message .w2ui-msg-text
  - name: opens another tab
    steps:
      - click: {css: "#tabs_tabs_tab_former .w2ui-tab"} # now: #tabs_tabs_tab_former
      - expect: {css: "#action", toHaveText: opened former}
