before:
  - goto: /
tests:
  - name: filters
    steps:
      - fill: {css: "#stock_filter input", value: Oolong} # now: input[type=search]
      - expect: {css: tbody tr, toHaveCount: 5}
  - name: shows more rows
    steps:
      - select: {css: "#stock_length select", option: "25"} # now: select
      - expect: {css: tbody tr, toHaveCount: 25}
  - name: goes to the next page
    steps:
      - click: {css: "#stock_next"} # now: button.next
      - expect: {role: status, toContainText: 11 to 20}
  - name: goes to a page and back
    steps:
      - click: {css: "a.paginate_button[data-dt-idx='3']"} # now: button[data-dt-idx='2']
      - click: {css: "#stock_previous"} # now: button.previous
      - expect: {role: status, toContainText: 11 to 20}
  - name: counts the rows
    steps:
      - expect: {css: ".dataTables_info", toContainText: of 35 entries} # now: #stock_info
  - name: sorts by what is left
    steps:
      - click: {css: "th.sorting:nth-child(2)"} # now: th:nth-child(2)
      - expect: {css: "th:nth-child(2)", toHaveAttribute: {aria-sort: ascending}}
  - name: shows what is left of the first tea
    steps:
      - expect: {css: "tr.odd:first-child td:last-child", toHaveText: "3"} # now: tbody tr:first-child td:last-child
