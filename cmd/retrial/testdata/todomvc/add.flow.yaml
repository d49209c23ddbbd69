params: [title]
steps:
  - fill: {placeholder: "What needs to be done?", value: "${title}"}
  - press: Enter
