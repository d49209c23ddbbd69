before:
  - goto: /
  - expect: {text: We use cookies, toBeVisible: true}
tests:
  - name: explains the cookies
    steps:
      - expect: {css: "#c-txt", toContainText: They keep your basket} # now: #cm__desc
  - name: accepts all
    steps:
      - click: {css: "#c-p-bn"} # now: .cm__btn[data-role=all]
      - expect: {css: "#allowed", toHaveText: "analytics, marketing, necessary"}
  - name: rejects all
    steps:
      - click: {role: button, name: "Reject all", within: {css: "#cm"}} # now: .cm__btn[data-role=necessary]
      - expect: {css: "#allowed", toHaveText: necessary}
  - name: opens the preferences
    steps:
      - click: {css: "[data-cc=c-settings]"} # now: .cm__btn[data-role=show]
      - expect: {text: Cookie preferences, toBeVisible: true}
  - name: closes the preferences
    steps:
      - click: Let me choose
      - click: {css: "#s-c-bn"} # now: .pm__close-btn
      - expect: {text: Cookie preferences, toBeHidden: true}
  - name: allows analytics
    steps:
      - click: Let me choose
      - check: {css: "input.c-tgl[value=analytics]"} # now: input[value=analytics]
      - click: Save my choice
      - expect: {css: "#allowed", toHaveText: "analytics, necessary"}
  - name: saves the defaults
    steps:
      - click: Let me choose
      - click: {xpath: "//button[@id='s-sv-bn']"} # now: .pm__btn[data-role=save]
      - expect: {css: "#allowed", toHaveText: necessary}
  - name: accepts all from the preferences
    steps:
      - click: Let me choose
      - click: {text: "Accept all", within: {css: "#s-bns"}} # now: .pm__btn[data-role=all]
      - expect: {css: "#allowed", toHaveText: "analytics, marketing, necessary"}
  - name: unfolds a kind of cookie
    steps:
      - click: Let me choose
      - click: {css: "#s-bl .c-bl:nth-child(3) button.b-tl"} # now: [aria-controls=marketing-desc]
      - expect: {text: These choose offers, toBeVisible: true}
  - name: lists the necessary cookie
    steps:
      - click: Let me choose
      - click: {role: button, name: Necessary cookies}
      - expect: {css: "#c-ac-0 td[data-column=Name]", toHaveText: basket} # now: #necessary-desc td[data-column=Name]
