before:
  - goto: /
tests:
  - name: fills a form
    steps:
      - fill: {label: Name, value: 0123 Zoë}
      - expect: {placeholder: Your name, toHaveValue: 0123 Zoë}
      - check: {label: Gift}
      - expect: {role: checkbox, toBeChecked: true}
      - uncheck: {label: Gift}
      - expect: {role: checkbox, toBeChecked: false}
      - select: {label: Size, value: Large}
      - expect: {label: Size, toHaveValue: l}
      - upload: {label: Receipt, files: receipt.txt}
      - expect: {testId: said, toHaveText: a receipt}
      - type: {label: Search, value: Tea!}
      - press: Enter
      - expect: {testId: said, toHaveText: sent Tea!}
      - expect: {role: button, name: Locked, toBeDisabled: true, toHaveAttribute: {name: data-state, value: locked}}

  - name: points
    steps:
      - hover: Touchy
      - expect: {testId: said, toHaveText: hovered}
      - dblclick: Touchy
      - expect: {testId: said, toHaveText: twice}
      - tap: Pad
      - expect: {testId: said, toHaveText: tapped}
      - click: {role: button, within: {css: li, hasText: Milk}}
      - expect: {role: listitem, toHaveCount: 1}
      - expect: {css: ul, not: {toContainText: Milk}}
      - drag: {from: Card, to: Bin}
      - expect: {testId: said, toHaveText: dropped card}

  - name: answers dialogs
    steps:
      - click: Delete
      - expect: {testId: said, toHaveText: "false"}
      - dialog: {action: accept, message: Delete it}
      - click: Delete
      - expect: {testId: said, toHaveText: "true"}
      - dialog: {action: accept, answer: Ada}
      - click: Ask
      - expect: {testId: said, toHaveText: Ada}

  - name: moves between pages and tabs
    steps:
      - click: Other
      - expect: {toHaveURL: /other.html, toHaveTitle: Other}
      - reload: true
      - back: true
      - expect: {toHaveTitle: {regex: ^Work}}
      - click: Help
      - tab: new
      - expect: {role: heading, toHaveText: Other page}
      - click: Done
      - tab: 0
      - tab: {open: /other.html}
      - expect: {toHaveTitle: Other}
      - tab: close
      - expect: {toHaveTitle: Workbench}
      - goto: {url: /gone, status: 404}

  - name: reaches into another site's frame
    steps:
      - goto: /?frame
      - click: {role: button, name: Pay, frame: {title: Payment}}
      - expect: {text: Paid, frame: iframe, toBeVisible: true}

  - name: downloads
    steps:
      - download: {role: link, name: Invoice, filename: invoice.csv, contains: "total,90"}
      - screenshot: after the download

  - name: mocks
    steps:
      - click: Price
      - expect: {testId: said, toHaveText: real}
      - mock: {url: /api/price, body: mocked}
      - click: Price
      - expect: {testId: said, toHaveText: mocked}
      - mock: {url: "**/price", abort: true}
      - click: Price
      - expect: {testId: said, toHaveText: offline}

  - name: carries values
    steps:
      - request: {method: POST, url: /api/orders, json: {item: tea}, status: 201, save: {ORDER: orders.0.id}}
      - evaluate: {script: document.cookie, equals: order=41}
      - save: {css: li, nth: 1, as: ITEM}
      - evaluate: {script: "return await Promise.resolve(6 * 7)", as: ANSWER}
      - fill: {label: Name, value: "${ORDER} ${ITEM} ${ANSWER}"}
      - expect: {label: Name, toHaveValue: 41 Tea Remove 42}
      - evaluate: {script: "[navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone]", equals: '["fr-FR", "Asia/Tokyo"]'}
