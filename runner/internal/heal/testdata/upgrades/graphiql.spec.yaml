before:
  - goto: /
  - expect: {role: region, name: Query Editor, toContainText: Stock, timeout: 30s}
tests:
  - name: runs the query
    steps:
      - click: {css: "button.execute-button"} # now: .graphiql-execute-button
      - expect: {css: .result-window, toContainText: Sencha}
  - name: tidies the query
    steps:
      - click: {title: "Prettify Query (Shift-Ctrl-P)"} # now: [aria-label^=Prettify]
      - expect: {css: .CodeMirror-line, within: {role: region, name: Query Editor}, toHaveCount: {min: 8}}
  - name: merges the fragments
    steps:
      - click: {text: "Merge"} # now: [aria-label^=Merge]
      - expect: {role: region, name: Query Editor, not: {toContainText: fragment}}
  - name: opens the documentation
    steps:
      - click: {role: button, name: "Open Documentation Explorer"} # now: [aria-label='Show Documentation Explorer']
      - expect: {role: link, name: Query, toBeVisible: true}
  - name: searches the schema
    steps:
      - click: {role: button, name: Documentation Explorer}
      - fill: {placeholder: "Search Schema...", value: grams} # now: .graphiql-doc-explorer-search input
      - expect: {role: region, name: Documentation Explorer, toContainText: grams}
  - name: describes a field
    steps:
      - click: {role: button, name: Documentation Explorer}
      - click: {role: link, name: Query}
      - click: {css: "a.field-name", hasText: open} # now: //a[text()='open']
      - expect: {role: region, name: Documentation Explorer, toContainText: takes orders, not: {toContainText: of the range}}
  - name: goes back from a type
    steps:
      - click: {role: button, name: Documentation Explorer}
      - click: {role: link, name: Query}
      - click: {label: "Go back to Schema"} # now: .graphiql-doc-explorer-back
      - expect: {role: region, name: Documentation Explorer, not: {toContainText: takes orders}}
  - name: heads a type with its name
    steps:
      - click: {role: button, name: Documentation Explorer}
      - click: {role: link, name: Query}
      - expect: {css: ".doc-explorer-title", toHaveText: Query} # now: .graphiql-doc-explorer-title
  - name: names a field's argument
    steps:
      - click: {role: button, name: Documentation Explorer}
      - click: {role: link, name: Query}
      - expect: {css: ".doc-category-item .arg-name", toHaveText: code} # now: .graphiql-doc-explorer-argument-name
  - name: opens the history
    steps:
      - click: {css: ".toolbar-button[title='Show History']"} # now: [aria-label='Show History']
      - expect: {role: region, name: History, toBeVisible: true}
  - name: remembers the query
    steps:
      - click: {role: button, name: Execute query}
      - click: {role: button, name: History}
      - expect: {css: ".history-contents .history-label", toHaveText: Stock} # now: .graphiql-history-item-label
  - name: renames a past query
    steps:
      - click: {role: button, name: Execute query}
      - click: {role: button, name: History}
      - hover: {role: listitem, within: {role: region, name: History}}
      - click: {role: button, name: Edit label}
      - fill: {css: ".history-contents li.editable input", value: Shelf} # now: .graphiql-history-item input
      - press: Enter
      - expect: {role: region, name: History, toContainText: Shelf}
  - name: opens the headers
    steps:
      - click: {text: "Request Headers"} # now: [data-name=headers]
      - expect: {role: region, name: Headers, toBeVisible: true}
  - name: takes variables
    steps:
      - click: {xpath: "//*[@id='secondary-editor-title']/div[1]"} # now: [data-name=variables]
      - click: {css: .CodeMirror, visible: true, within: {role: region, name: Variables}}
      - press: "7"
      - expect: {css: .CodeMirror-line, visible: true, within: {role: region, name: Variables}, toHaveText: "7"}
