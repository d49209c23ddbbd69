before:
  - goto: /
flows:
  select-line:
    - click: {text: Closed on Monday}
    - press: End
    - press: Shift+Home
    # The old version notes a selection 300 ms after the last key, and shows no sign of it.
    - evaluate: {script: "new Promise((done) => setTimeout(done, 400))"}
tests:
  - name: takes text
    steps:
      - fill: {css: ".wangEditor-txt", value: Open all week} # now: .w-e-text
      - expect: {css: "[contenteditable=true]", toHaveText: Open all week}
  - name: shows the draft
    steps:
      - expect: {xpath: "//div[@id='notice']/p[1]", toHaveText: Closed on Monday} # now: .w-e-text > p:first-child
  - name: makes text bold
    steps:
      - use: select-line
      - click: {css: "a:not(.selected) > .wangeditor-menu-img-bold"} # now: .w-e-icon-bold
      - expect: {css: "#notice b", toHaveText: Closed on Monday}
  - name: makes text italic
    steps:
      - use: select-line
      - click: {css: ".menu-group .menu-item:nth-child(3)"} # now: .w-e-menu:has(> .w-e-icon-italic)
      - expect: {css: "[contenteditable=true] i", toHaveText: Closed on Monday}
  - name: quotes a line
    steps:
      - use: select-line
      - click: {css: ".menu-item", hasText: Quote} # now: .w-e-menu:has(> .w-e-icon-quotes-left)
      - expect: {css: "#notice blockquote", toHaveText: Closed on Monday}
  - name: makes a heading
    steps:
      - use: select-line
      - click: {css: "i[class$=-header]:visible"}
      - click: {css: ".wangEditor-drop-list h2"} # now: .w-e-droplist h2
      - expect: {css: "[contenteditable=true] h2", toHaveText: Closed on Monday}
  - name: takes the address of a link
    steps:
      - use: select-line
      - click: {css: "i[class$=-link]:visible"}
      - fill: {placeholder: "Insert link", value: "https://example.com/hours"} # now: input[id^=input-link]
  - name: inserts a link
    steps:
      - use: select-line
      - click: {css: "i[class$=-link]:visible"}
      - fill: {css: input.block, nth: 1, value: "https://example.com/hours"}
      - click: {role: button, name: "Submit"} # now: button[id^=btn-ok]
      - expect: {css: "[contenteditable=true] a", toHaveAttribute: {href: "https://example.com/hours"}}
  - name: asks for the address of a picture
    steps:
      - click: {text: Closed on Monday}
      - click: {xpath: "//a[not(contains(@class,'selected'))]/i[@class='wangeditor-menu-img-picture']"} # now: .w-e-icon-image
      - fill: {placeholder: "http://", value: /shop.png} # now: input[placeholder='image link']
  - name: fills the screen
    steps:
      - click: {css: ".wangeditor-menu-img-enlarge2"} # now: .w-e-icon-fullscreen
      - expect: {css: ".wangEditor-fullscreen, .w-e-full-screen-editor", toBeVisible: true}
