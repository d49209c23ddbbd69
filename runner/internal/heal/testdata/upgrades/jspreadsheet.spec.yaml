before:
  - goto: /
  - expect: {css: "#stock", toContainText: Keemun}
tests:
  - name: searches the sheet
    steps:
      - type: {css: "input.jexcel_search", value: Sencha} # now: .jss_search
      - expect: {css: "#stock tbody tr", toHaveCount: 1}
  - name: shows more rows
    steps:
      - select: {css: ".jexcel_pagination_dropdown", value: "10"} # now: .jss_pagination_dropdown
      - expect: {css: "#stock tbody tr", toHaveCount: 10}
  - name: turns the page
    steps:
      - click: {css: ".jexcel_page", hasText: "2"} # now: .jss_page:nth-child(2)
      - expect: {css: "#stock tbody", toContainText: Darjeeling}
  - name: counts the pages
    steps:
      - expect: {css: ".jexcel_pagination > div:first-child", toContainText: page 1 of 3} # now: .jss_pagination > div:first-child
  - name: renames a tea
    steps:
      - dblclick: {css: "table.jexcel td[data-x='0'][data-y='1']"} # now: td[data-x='0'][data-y='1']
      - fill: {css: td.editor input, value: Earl Grey}
      - press: Enter
      - expect: {css: "#stock tbody", toContainText: Earl Grey}
  - name: works out the worth again
    steps:
      - dblclick: {css: "td[data-x='1'][data-y='2']"}
      - fill: {css: td.editor input, value: "20"}
      - press: Enter
      - expect: {xpath: "//div[@id='stock']/div[3]/table/tbody/tr[3]/td[5]", toHaveText: "120"} # now: td[data-x='3'][data-y='2']
  - name: marks a tea as organic
    steps:
      - check: {css: ".jexcel_content tr[data-y='3'] input[type=checkbox]"} # now: tr[data-y='3'] input[type=checkbox]
      - expect: {role: checkbox, within: {role: row, hasText: Bancha}, toBeChecked: true}
  - name: sorts by tea
    steps:
      - click: {title: "Tea", within: {css: ".jexcel thead"}, button: right} # now: thead td[title=Tea]
      - click: Order ascending
      - expect: {css: "#stock tbody tr:first-child", toContainText: Assam}
  - name: inserts a row
    steps:
      - click: {text: Assam, button: right}
      - click: {text: "Insert a new row before", within: {css: ".jexcel_contextmenu"}} # now: //a[.='Insert a new row before']
      - expect: {css: "#stock tbody tr:nth-child(3)", toContainText: Assam}
  - name: selects a row by its number
    steps:
      - click: {css: "td.jexcel_row[data-y='4']"} # now: td.jss_row[data-y='4']
      - expect: {css: "#stock td.highlight", toHaveCount: 5}
