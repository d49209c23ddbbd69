before:
  - goto: /
tests:
  - name: filters by tea
    steps:
      - fill: {css: ".ag-header-cell:first-child input.ag-floating-filter-input", value: Oolong} # now: [aria-label='Tea Filter Input']
      - expect: {css: ".ag-center-cols-container .ag-row", toHaveCount: 5}
  - name: filters by amount
    steps:
      - fill: {xpath: "(//div[@ref='eFloatingFilterBody'])[3]//input", value: "14"} # now: [type=number][aria-label='Amount Filter Input']
      - expect: {css: ".ag-center-cols-container [row-index='0'] [col-id=amount]", toHaveText: "14"}
  - name: filters by pack in the menu
    steps:
      - click: {css: ".ag-floating-filter-button button", nth: 1}
      - fill: {css: ".ag-menu input[ref=eValue1]", value: tin} # now: .ag-filter-body:nth-child(2) .ag-filter-from input
      - expect: {css: ".ag-center-cols-container .ag-row", toHaveCount: 7}
  - name: clears a filter
    steps:
      - click: {css: ".ag-floating-filter-button button", nth: 0}
      - fill: {placeholder: Filter..., nth: 0, value: Keemun}
      - expect: {css: ".ag-center-cols-container .ag-row", toHaveCount: 5}
      - click: {role: button, name: "Clear Filter"} # now: .ag-filter-apply-panel button
      - expect: {css: ".ag-center-cols-container .ag-row", toHaveCount: 10}
  - name: opens the filter of the notes
    steps:
      - click: {css: ".ag-header-cell:nth-child(4) [ref=eButtonShowMainFilter]"} # now: .ag-floating-filter[aria-colindex='4'] button
      - expect: {css: .ag-filter, toBeVisible: true}
  - name: sorts by amount
    steps:
      - click: {css: "[col-id=amount] span[role=columnheader]"} # now: [col-id=amount] .ag-header-cell-text
      - expect: {css: ".ag-center-cols-container [row-index='1'] [col-id=amount]", toHaveText: {regex: '^[345]$'}}
  - name: selects an order
    steps:
      - click: {css: "[row-index='2'] .ag-icon-checkbox-unchecked"} # now: [row-index='2'] input[type=checkbox]
      - evaluate: {script: "grid.getSelectedRows().map(row => row.pack).join()", equals: pouch}
  - name: selects all orders
    steps:
      - click: {css: "[col-id=tea] .ag-header-select-all .ag-icon-checkbox-unchecked"} # now: [col-id=tea] .ag-header-select-all input
      - evaluate: {script: grid.getSelectedRows().length, equals: 35}
  - name: edits a note
    steps:
      - dblclick: {css: "[row-index='1'] [col-id=note]"}
      - fill: {css: "input.ag-cell-edit-input", value: urgent} # now: .ag-cell-editor input
      - press: Enter
      - expect: {css: "[row-index='1'] [col-id=note]", toHaveText: urgent}
  - name: goes to the next page
    steps:
      - click: {css: "[ref=btNext]"} # now: [aria-label='Next Page']
      - expect: {css: .ag-paging-row-summary-panel, toContainText: 11 to 20}
  - name: goes to the last page
    steps:
      - click: {text: "Last"} # now: [aria-label='Last Page']
      - expect: {css: .ag-paging-row-summary-panel, toContainText: 31 to 35}
  - name: counts the orders
    steps:
      - expect: {css: "[ref=lbRecordCount]", toHaveText: "35"} # now: [data-ref=lbRecordCount]
