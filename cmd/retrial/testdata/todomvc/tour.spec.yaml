# All that todos.spec.yaml does, in one test for each build.
tests:
  - name: adds, edits, completes, filters, clears and deletes in ${build}
    examples:
      - build: vanillajs
      - build: backbone
    steps:
      - goto: /${build}/
      - use: {flow: add.flow.yaml, with: {title: Buy milk}}
      - use: {flow: add.flow.yaml, with: {title: Feed the cat}}
      - dblclick: Buy milk
      - fill: {css: .editing .edit, value: Café 結帳}
      - press: Enter
      - expect: {css: "#todo-list label", toHaveText: [Café 結帳, Feed the cat]}
      - check: {role: checkbox, within: {css: "#todo-list li", hasText: Feed the cat}}
      - click: {role: link, name: Active}
      - expect: {text: Feed the cat, toBeHidden: true}
      - click: {role: button, name: Clear completed}
      - expect: {role: button, name: Clear completed, toBeHidden: true}
      - expect: {css: "#todo-count", toHaveText: 1 item left}
      - hover: Café 結帳
      - click: {css: .destroy}
      - expect: {css: "#todo-list li", toHaveCount: 0}
