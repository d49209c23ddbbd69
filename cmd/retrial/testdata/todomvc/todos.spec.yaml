# For the builds in the npm package todomvc. Serve its examples folder at the base URL, and name a build in BUILD.
flows:
  complete:
    params: [title]
    steps:
      - check: {role: checkbox, within: {css: "#todo-list li", hasText: "${title}"}}
  shows:
    params: [first, second]
    steps:
      - expect: {css: "#todo-list label", toHaveText: ["${first}", "${second}"]}

before:
  - goto: /${BUILD:-vanillajs}/
  - use: {flow: add.flow.yaml, with: {title: Buy milk}}
  - use: {flow: add.flow.yaml, with: {title: Feed the cat}}

tests:
  - name: adds items
    steps:
      - use: {flow: add.flow.yaml, with: {title: "  Café 結帳  "}}
      - expect: {css: "#todo-list label", toHaveText: [Buy milk, Feed the cat, Café 結帳]}
      - expect: {placeholder: "What needs to be done?", toHaveValue: ""}
      - expect: {css: "#todo-count", toHaveText: 3 items left}

  - name: edits an item
    steps:
      - dblclick: Buy milk
      - expect: {css: .editing .edit, toHaveValue: Buy milk, toBeFocused: true}
      - fill: {css: .editing .edit, value: Buy oat milk}
      - press: Enter
      - use: {flow: shows, with: {first: Buy oat milk, second: Feed the cat}}

  - name: completes an item
    steps:
      - use: {flow: complete, with: {title: Buy milk}}
      - expect: {css: "#todo-list li", hasText: Buy milk, toContainClass: completed}
      - expect: {css: "#todo-list li", hasText: Feed the cat, not: {toContainClass: completed}}
      - reload: true
      - expect: {css: "#todo-count", toHaveText: 1 item left}
      - uncheck: {role: checkbox, within: {css: "#todo-list li", hasText: Buy milk}}
      - expect: {css: "#todo-count", toHaveText: 2 items left}

  - name: filters the ${filter} items
    examples:
      - {filter: Active, shown: Feed the cat, hidden: Buy milk}
      - {filter: Completed, shown: Buy milk, hidden: Feed the cat}
    steps:
      - use: {flow: complete, with: {title: Buy milk}}
      - click: {role: link, name: "${filter}"}
      - expect: {role: link, name: "${filter}", toContainClass: selected}
      - expect: {text: "${hidden}", toBeHidden: true}
      - expect: {text: "${shown}", toBeVisible: true}

  - name: deletes an item
    steps:
      - hover: Buy milk
      - click: {css: .destroy, within: {css: "#todo-list li", hasText: Buy milk}}
      - expect: {css: "#todo-list label", toHaveText: [Feed the cat]}

  - name: clears the completed items
    steps:
      - use: {flow: add.flow.yaml, with: {title: Call Ada}}
      - use: {flow: complete, with: {title: Feed the cat}}
      - click: {role: button, name: Clear completed}
      - use: {flow: shows, with: {first: Buy milk, second: Call Ada}}
      - expect: {role: button, name: Clear completed, toBeHidden: true}
