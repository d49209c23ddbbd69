before:
  - goto: /
  - expect: {css: body, toContainClass: started, timeout: 30s}
tests:
  - name: turns bold on
    steps:
      - click: {css: "#mceu_2"} # now: [aria-label=Bold]
      - expect: {role: button, name: Bold, toHaveAttribute: {aria-pressed: "true"}}
  - name: centres the text
    steps:
      - click: {css: ".mce-i-aligncenter"} # now: [aria-label='Align center']
      - evaluate: {script: "tinymce.activeEditor.getContent().includes('center')", equals: true}
  - name: makes a list, and undoes it
    steps:
      - click: {css: "#mceu_5-button"} # now: [aria-label='Bullet list']
      - click: {css: "div[aria-label=Undo]"} # now: [aria-label=Undo]
      - evaluate: {script: "tinymce.activeEditor.getContent()", equals: <p>Green tea</p>}
  - name: opens the file menu
    steps:
      - click: {css: "#mceu_12"} # now: .tox-mbtn:first-child
      - expect: {role: menu, toBeVisible: true}
  - name: inserts a link
    steps:
      - click: {role: button, name: Insert/edit link}
      - fill: {css: ".mce-combobox input", value: /teas} # now: input[type=url]
      - click: {css: ".mce-foot .mce-primary"} # now: button[title=Save]
      - expect: {role: dialog, toBeHidden: true}
  - name: cancels the source view
    steps:
      - click: {role: button, name: Source code}
      - click: {css: ".mce-foot .mce-last button"} # now: button[title=Cancel]
      - expect: {role: dialog, toBeHidden: true}
  - name: finds a word
    steps:
      - click: {role: button, name: Find and replace}
      - fill: {css: ".mce-formitem.mce-first input", value: Green} # now: [placeholder=Find]
      - click: {css: ".mce-foot .mce-primary"} # now: button[title=Find]
      - expect: {role: button, name: Replace all, nth: 0, toBeEnabled: true}
