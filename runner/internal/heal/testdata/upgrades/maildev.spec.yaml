before:
  - goto: /
  - expect: {text: Your invoice, nth: 0, toBeVisible: true, timeout: 30s}
tests:
  - name: searches
    steps:
      - fill: {css: ".search-input", value: Welcome} # now: [data-testid=search-input]
      - expect: {text: Your invoice, toBeHidden: true}
  - name: refreshes
    steps:
      - click: {title: "Refresh emails"} # now: [data-testid=refresh-button]
      - expect: {text: Your invoice, nth: 0, toBeVisible: true}
  - name: marks all as read
    steps:
      - click: {title: "Mark all emails as read"} # now: [data-testid=mark-all-read-button]
  - name: offers to delete all
    steps:
      - hover: {title: "Delete all emails"} # now: [data-testid=delete-all-button]
  - name: switches the theme
    steps:
      - click: {title: "Toggle between light and dark"} # now: [data-testid=theme-toggle]
  - name: shows a mail's subject
    steps:
      - click: {text: Your invoice, nth: 0}
      - expect: {css: "div.subject", toHaveText: Your invoice} # now: [data-testid=email-subject]
  - name: offers to delete a mail
    steps:
      - click: {text: Your invoice, nth: 0}
      - hover: {css: "a[ng-click^=delete]:not([title])"} # now: [data-testid=delete-email-button]
  - name: offers other sizes
    steps:
      - click: {text: Your invoice, nth: 0}
      - click: {css: "a.dropdown-trigger", hasText: 100%} # now: //button[contains(., '100%')]
