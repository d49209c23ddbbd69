before:
  - goto: /
  - click: {css: .se-wrapper-wysiwyg p, timeout: 30s}
tests:
  - name: takes a text
    steps:
      - fill: {css: "#suneditor_letter .se-wrapper-wysiwyg", value: Sold out} # now: .se-wrapper-wysiwyg
      - expect: {css: .se-wrapper-wysiwyg, toHaveText: Sold out}
  - name: makes a heading
    steps:
      - click: {css: "button[data-command=formatBlock]"} # now: [data-command=blockStyle]
      - click: {title: Header2}
      - expect: {css: .se-wrapper-wysiwyg h2, toHaveText: Fresh tea is in}
  - name: centres a line
    steps:
      - click: {role: button, name: Align, exact: true}
      - click: {css: ".se-list-align [data-value=center]"} # now: .se-list-align [data-command=center]
      - expect: {css: .se-wrapper-wysiwyg p, toHaveCSS: {text-align: center}}
  - name: offers colours to highlight with
    steps:
      - click: {role: button, name: "Highlight Color"} # now: [data-command=backgroundColor]
      - expect: {css: .se-color-pallet, visible: true, toHaveCount: {min: 1}}
  - name: inserts a link
    steps:
      - click: {css: "[data-command=link]"}
      - fill: {css: .se-input-url, visible: true, value: "https://example.com/"}
      - fill: {css: "input._se_anchor_text", visible: true, value: Our shop} # now: input._se_display_text
      - click: {role: button, name: Submit}
      - expect: {css: .se-wrapper-wysiwyg a, toHaveText: Our shop}
  - name: gives up on a link
    steps:
      - click: {css: "[data-command=link]"}
      - click: {css: "button.se-dialog-close", visible: true} # now: .se-modal-show .se-close-btn
      - expect: {role: button, name: Submit, toBeHidden: true}
  - name: puts an image on the right
    steps:
      - click: {css: "[data-command=image]"}
      - check: {css: ".se-dialog-image input[value=right]"} # now: [name=suneditor_image_radio][value=right]
      - expect: {role: radio, name: Right, toBeChecked: true}
  - name: takes an image's width
    steps:
      - click: {css: "[data-command=image]"}
      - fill: {css: "._se_image_size_x", value: "320"} # now: ._se_size_x
      - expect: {placeholder: auto, nth: 0, toHaveValue: "320"}
  - name: shows the source
    steps:
      - click: {role: button, name: Code view}
      - expect: {css: "textarea.se-wrapper-code", toHaveValue: {regex: '<p>Fresh tea is in</p>'}} # now: .se-code-viewer
  - name: counts the characters
    steps:
      - expect: {css: ".se-resizing-bar .se-char-counter", toHaveText: "15"} # now: .se-char-counter
