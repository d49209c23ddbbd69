before:
  - goto: /
tests:
  - name: goes on
    steps:
      - click: Take the tour
      - click: {css: ".driver-next-btn"} # now: .driver-popover-next-btn
      - expect: {css: .driver-popover-title, toHaveText: Writing}
  - name: goes back
    steps:
      - click: Take the tour
      - click: {role: button, name: Next}
      - expect: {css: .driver-popover-title, toHaveText: Writing}
      - click: {css: "button.driver-prev-btn"} # now: .driver-popover-prev-btn
      - expect: {css: .driver-popover-title, toHaveText: Searching}
  - name: finishes the tour
    steps:
      - click: Take the tour
      - click: {role: button, name: Next}
      - expect: {css: .driver-popover-title, toHaveText: Writing}
      - click: {role: button, name: Next}
      - expect: {css: .driver-popover-title, toHaveText: Sharing}
      - click: {xpath: "//div[@id='driver-popover-item']//button[text()='Done']"} # now: .driver-popover-next-btn
      - expect: {css: .driver-popover-title, toBeHidden: true}
  - name: leaves the tour
    steps:
      - click: Take the tour
      - click: {text: "Close"} # now: .driver-popover-close-btn
      - expect: {css: .driver-popover-title, toBeHidden: true}
  - name: closes the news
    steps:
      - click: What is new
      - click: {css: ".driver-popover-footer > button"} # now: .driver-popover-close-btn
      - expect: {css: .driver-popover-title, toBeHidden: true}
  - name: follows a link in the news
    steps:
      - click: What is new
      - click: {css: "#driver-popover-item a"} # now: .driver-popover a
      - expect: {toHaveURL: {regex: "#folders"}}
  - name: names the first stop
    steps:
      - click: Take the tour
      - expect: {css: "div.driver-popover-title", toHaveText: Searching} # now: .driver-popover-title
  - name: explains the first stop
    steps:
      - click: Take the tour
      - expect: {css: "#driver-popover-item .driver-popover-description", toHaveText: Type any word of a note.} # now: .driver-popover-description
  - name: goes on by the keyboard
    steps:
      - click: Take the tour
      - press: {css: ".driver-navigation-btns button:last-child", key: Enter} # now: .driver-popover-next-btn
      - expect: {css: .driver-popover-title, toHaveText: Writing}
