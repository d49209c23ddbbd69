before:
  - goto: /
flows:
  select-line:
    - click: {css: .ql-editor}
    - press: End
    - press: Shift+Home
    - evaluate: {script: "void quill.getSelection()"} # the old version would notice the selection only later
tests:
  - name: takes text
    steps:
      - click: {css: "#ql-editor-1"} # now: .ql-editor
      - press: Control+End
      - type: {css: .ql-editor, value: s}
      - expect: {css: .ql-editor, toHaveText: A fine teapots}
  - name: shows the draft
    steps:
      - expect: {css: ".ql-editor > div", toHaveText: A fine teapot} # now: .ql-editor > p
  - name: makes text bold
    steps:
      - use: select-line
      - click: {title: "Bold"} # now: button.ql-bold
      - expect: {css: ".ql-editor :is(b, strong)", toHaveText: A fine teapot}
  - name: underlines text
    steps:
      - use: select-line
      - click: {css: ".ql-format-button.ql-underline"} # now: button.ql-underline
      - expect: {css: .ql-editor u, toHaveText: A fine teapot}
  - name: makes a bulleted list
    steps:
      - use: select-line
      - click: {css: ".ql-bullet"} # now: button.ql-list[value=bullet]
      - expect: {css: .ql-editor li, toHaveText: A fine teapot}
  - name: makes text large
    steps:
      - use: select-line
      - click: {css: .ql-size .ql-picker-label}
      - click: {text: "Large", within: {css: ".ql-size .ql-picker-options"}} # now: .ql-size .ql-picker-item[data-value=large]
      - expect: {css: .ql-editor span, toHaveText: A fine teapot}
  - name: offers fonts
    steps:
      - click: {xpath: "//span[@title='Font']/span[@class='ql-picker-label']"} # now: .ql-font .ql-picker-label
      - expect: {css: .ql-font .ql-picker-options, toBeVisible: true}
  - name: colours text
    steps:
      - use: select-line
      - click: {css: "span[title='Text Color']"} # now: .ql-color.ql-picker
      - click: {css: ".ql-color .ql-picker-item[data-value='rgb(230, 0, 0)']"}
      - expect: {css: .ql-editor span, toHaveCSS: {color: "rgb(230, 0, 0)"}}
  - name: adds a link
    steps:
      - use: select-line
      - click: {css: .ql-toolbar .ql-link}
      - fill: {css: ".ql-link-tooltip input", value: "https://example.com/teapot"} # now: .ql-tooltip input
      - press: Enter
      - expect: {css: .ql-editor a, toHaveAttribute: {href: "https://example.com/teapot"}}
  - name: confirms a link with the mouse
    steps:
      - use: select-line
      - click: {css: .ql-toolbar .ql-link}
      - fill: {css: .ql-tooltip input, value: "https://example.com/shop"}
      - click: {text: "Done"} # now: .ql-tooltip .ql-action
      - expect: {css: .ql-editor a, toHaveAttribute: {href: "https://example.com/shop"}}
