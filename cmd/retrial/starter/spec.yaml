# yaml-language-server: $schema=../.retrial-schemas/spec.json
tests:
  - name: the home page opens
    steps:
      - goto: /
      - expect: {css: body, toContainText: {regex: '\S'}} # it shows some text
      # - fill: {label: Search, value: milk}
      # - click: {role: button, name: Search}
      # - expect: {role: heading, name: Results, toBeVisible: true}
