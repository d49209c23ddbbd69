before:
  - goto: /
  - expect: {css: "#orders", toContainText: Assam}
tests:
  - name: filters by tea
    steps:
      - type: {placeholder: "filter column...", within: {css: "[tabulator-field=tea]"}, value: Oolong} # now: [tabulator-field=tea] input
      - expect: {css: .tabulator-table, toContainText: Oolong}
  - name: filters by buyer
    steps:
      - type: {css: ".tabulator-col:nth-child(2) input", value: Cleo} # now: [tabulator-field=buyer] input
      - expect: {css: .tabulator-table, not: {toContainText: Bob}}
  - name: sorts by tins
    steps:
      - click: {css: ".tabulator-header > .tabulator-headers > [tabulator-field=tins]"} # now: .tabulator-col[tabulator-field=tins]
      - expect: {css: ".tabulator-col[tabulator-field=tins]", toHaveAttribute: {aria-sort: {regex: "^asc"}}}
  - name: sorts by the arrow
    steps:
      - click: {css: "[tabulator-field=paid] .tabulator-col-content > .tabulator-arrow"} # now: [tabulator-field=paid] .tabulator-arrow
      - expect: {css: ".tabulator-col[tabulator-field=paid]", toHaveAttribute: {aria-sort: {regex: "^asc"}}}
  - name: folds a group
    steps:
      - click: {css: ".tabulator-group:first-child > .tabulator-arrow"} # now: .tabulator-group:first-child .tabulator-arrow
      - expect: {css: ".tabulator-group:first-child", not: {toContainClass: tabulator-group-visible}}
  - name: goes to the last page
    steps:
      - click: {css: ".tabulator-footer > .tabulator-paginator > button:last-child"} # now: [data-page=last]
      - expect: {css: .tabulator-table, toContainText: Oolong}
  - name: changes a buyer
    steps:
      - click: {css: ".tabulator-tableHolder .tabulator-row:nth-child(3) [tabulator-field=buyer]"} # now: .tabulator-row:nth-child(3) [tabulator-field=buyer]
      - fill: {css: .tabulator-cell input, value: Eve}
      - press: Enter
      - expect: {css: .tabulator-table, toContainText: Eve}
  - name: changes an amount
    steps:
      - click: {css: ".tabulator-row:nth-child(2) [tabulator-field=tins]"}
      - fill: {css: ".tabulator-cell:nth-child(3) input", value: "77"} # now: .tabulator-cell input
      - press: Enter
      - expect: {css: ".tabulator-row:nth-child(2) [tabulator-field=tins]", toHaveText: "77"}
  - name: shows the buyer of an order
    steps:
      - expect: {xpath: "//div[@class='tabulator-tableHolder']/div/div[4]/div[2]", toHaveText: Cleo} # now: .tabulator-row:nth-child(4) [tabulator-field=buyer]
  - name: names the last column
    steps:
      - expect: {css: ".tabulator-col:last-child .tabulator-col-title", toHaveText: Paid} # now: [tabulator-field=paid] .tabulator-col-title
