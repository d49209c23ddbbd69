tests:
  - name: recorded test
    steps:
      - goto: /vanillajs/
      - fill: {role: textbox, name: "What needs to be done?", value: Milk}
      - press: {role: textbox, name: "What needs to be done?", key: Enter}
      - fill: {role: textbox, name: "What needs to be done?", value: Tea}
      - press: {role: textbox, name: "What needs to be done?", key: Enter}
      - fill: {role: textbox, name: "What needs to be done?", value: Bread}
      - press: {role: textbox, name: "What needs to be done?", key: Enter}
      - check: {role: checkbox, within: {role: listitem, hasText: Tea}}
      - dblclick: Milk
      - fill: {role: textbox, within: {role: listitem, hasText: Milk}, value: Oat milk}
      - press: {role: textbox, within: {role: listitem, hasText: Milk}, key: Enter}
      - hover: Bread
      - click: {role: button, name: "✖", within: {role: listitem, hasText: Bread}}
      - click: {role: link, name: Active}
      - expect: {toHaveURL: "/vanillajs/#/active"}
      - expect: {role: strong, within: {css: "#todo-count"}, toHaveText: "1"}
      - expect:
          css: "#todo-list"
          toMatchAriaSnapshot: |
            - list:
              - listitem:
                - checkbox: ✔
                - text: Oat milk
