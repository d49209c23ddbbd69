# Ours.
tests:
- name: opens # first
  steps: [goto: /]

- name: does it all
  steps:
    - goto: /
    - fill: {role: textbox, name: Email, value: "ada@example.com"}
    - fill: {role: textbox, name: Password, value: "${PASSWORD}"}
    - select: {role: combobox, name: Size, value: Large}
    - check: Send news
    - check: {role: radio, name: Yearly}
    - click: {role: button, name: Join}
    - type: {role: textbox, name: Filter, value: ab}
    - upload: {role: button, name: Add a photo, files: "files/photo.txt"}
    - download: {role: link, name: Get the terms, filename: terms.txt}
    - dialog: {action: accept, answer: Bo, message: "New name?"}
    - click: {role: button, name: Rename}
    - hover: More
    - click: {role: button, name: Archive}
    - click: {role: button, name: Count}
    - fill: {role: textbox, name: Notes, value: Older}
    - drag: {from: Parcel, to: Van}
    - click: {css: canvas, position: {x: 20, y: 55}}
    - check: {role: checkbox, name: I agree, frame: {title: Payment}}
    - check: {role: checkbox, name: I agree, frame: {css: "#elsewhere"}}
    - scroll: {css: "#list", until: {role: button, name: Row 8}}
    - click: {role: button, name: Row 8}
    - expect: {testId: log, toHaveText: "ada@example.com,13,l,true,true; filtered; a cat; Bo; archived; counted; Older; parcel; left; Row 8;"}
    - expect: {role: textbox, name: Password, toHaveValue: "${PASSWORD}"}
    - click: {role: link, name: Read the terms}
    - tab: new
    - check: {role: checkbox, name: I agree}
    - expect: {text: I agree, toBeVisible: true}
    - tab: close
    - click: {role: button, name: Sign in elsewhere}
    - tab: new
    - click: {role: button, name: Go back}
    - tab: 0
    - click: {role: link, name: Leave}
    - expect: {toHaveURL: "/terms.html"}
    - click: {role: button, name: Go back}
    - expect: {toHaveURL: "/"}
    - click: {role: link, name: Leave}
    - expect: {toHaveURL: "/terms.html"}
    - back: true
    - reload: true
    - goto: /terms.html?typed
