# Each verb, matcher and key of a spec.
version: 1
name: the shop
description: For whoever reads the file.
tags: [smoke]
retries: 1
timeout: 30s
login: {flow: flows/log-in.flow.yaml, with: {user: ada}}
flows:
  add:
    params: {item: null, count: 1}
    steps:
      - fill: {label: Count, value: "${count}"}
      - click: {role: button, name: "Add ${item}"}
  leave:
    - click: Sign out
before:
  - goto: /cart
after:
  - use: leave
tests:
  - name: acts
    id: acts-1
    tags: [slow]
    retries: 0
    timeout: 1m30s
    steps:
      - goto: {url: /missing?from=cart, status: 404}
      - reload: true
      - reload: {status: 404}
      - back: true
      - click: Café 結帳 # a comment
      - click: {css: "#apply", button: right, modifiers: [Shift], timeout: 2s}
      - dblclick: {text: {regex: '^Milk \d+$', flags: i}, nth: -1}
        heal: off
        knownIssue: opens twice
      - hover: {alt: Logo, exact: true}
      - tap: {title: Menu}
      - fill: {label: Postcode, value: 01234}
      - fill: {placeholder: Search, value: ""}
      - type: {testId: version, value: 1.10}
      - press: Control+A
      - press: {xpath: //input, key: Enter}
      - check: {role: checkbox, within: {css: "#list li", hasText: Milk}}
      - uncheck: {label: Gift, frame: iframe.payment}
      - select: {label: Size, value: Large}
      - select: {label: Sizes, value: [S, M]}
      - drag: {from: Milk, to: {testId: basket}}
      - upload: {label: Receipt, files: data/receipt.txt}
      - download: {text: Export, filename: cart.csv, contains: Milk}
      - dialog: dismiss
      - dialog: {action: accept, answer: Ada, message: Your name}
      - tab: new
      - tab: 0
      - tab: {open: /help}
      - tab: close
      - use: {flow: add, with: {item: Tea}, timeout: 9s}
      - screenshot: cart
      - screenshot: {name: whole cart, fullPage: true}

  - name: talks to the server
    login: false
    knownIssue: the order is lost
    before:
      - request: DELETE /api/cart
    steps:
      - request:
          method: PUT
          url: /api/cart
          headers: {Authorization: "Bearer ${SHOP_PASSWORD}"}
          json: {item: Milk, count: 2, gift: false, zip: 01234}
          status: 201
          save: {order: items.0.id}
      - request: {url: /login, form: {user: ada, note: "a&b ${order}"}}
      - request: {url: /notes, body: plain}
      - mock: {url: "**/api/cart", method: GET, file: data/cart.json}
      - mock: {url: {regex: /api/stock}, status: 500, headers: {Retry-After: 1}, body: down, contentType: text/plain}
      - mock: {url: "**/api/price", json: {price: 1.10}}
      - mock: {url: "**/ads/**", abort: true}
      - save: {testId: total, as: total}
      - save: {role: link, attribute: href, as: link}
      - save: {from: url, as: address}
      - evaluate: "document.title = `${location.host} $${x} ${total}`"
      - evaluate: {script: localStorage.length, equals: 2, as: stored}

  - name: checks ${code}
    examples:
      - {code: SAVE10, total: $90.00, rows: 1}
      - {code: SAVE20, total: $80.00, rows: 2}
    steps:
      - expect: {testId: total, toHaveText: "${total}", toBeVisible: true}
      - expect: {text: Sold out, toBeHidden: true}
      - expect: {label: Gift, toBeChecked: false, toBeEnabled: true, toBeEditable: true, toBeFocused: true}
      - expect: {role: button, toBeDisabled: true, not: true}
      - expect: {css: li, toHaveText: [Milk, {regex: Tea}], toHaveCount: "${rows}"}
      - expect: {css: li, not: {toContainText: Sold out, toContainClass: gone}}
      - expect: {label: Coupon, toHaveValue: "${code}"}
      - expect: {role: link, toHaveAttribute: {name: href, value: /cart}}
      - expect: {toHaveURL: /checkout, toHaveTitle: {regex: Cart}}
      - expect: {role: main, toMatchAriaSnapshot: '- heading "Cart" [level=1]'}
      - expect:
          toHaveScreenshot: {name: cart, fullPage: true, mask: [{testId: clock}], threshold: 0.2, maxDiffPixels: 9, maxDiffPixelRatio: 0.01}

  - name: uses a wide page
    browsers: [chromium]
    devices: [kiosk, Pixel 7]
    steps:
      - clock: 2030-01-31 09:30
      - clock: {time: "2030-01-31T09:30:00+01:00", frozen: true}
      - scroll: Reviews
      - scroll: {to: bottom}
      - scroll: {css: "#list", until: Row 80, to: top}
      - click: {css: canvas, position: {x: 30, y: 40.5}}
      - drag: {from: {css: canvas}, to: {css: canvas}, sourcePosition: {x: 1, y: 2}, targetPosition: {x: 3, y: 4}}
      - click: {role: row, selected: true, expanded: false, disabled: false, level: 2, has: {role: checkbox, checked: true}}
      - click: {role: button, pressed: false, hasNot: {css: img}, hasNotText: Sold out, visible: true}
      - expect: {css: li, toHaveCount: {min: 1, max: 3}, not: {toHaveCount: {min: 9}}}
      - expect: {role: heading, toHaveCSS: {color: red, fontSize: 12px}, toBeInViewport: {ratio: 0.5}}
      - save: {from: localStorage, key: session, path: tokens.access, as: token}
      - request: {url: /api/stock, expect: {items.0.count: 3, owner: {login: "ada-${unique}", tags: [a]}, id: {regex: '^\d+$'}}}
      - mock: {url: {regex: "/api/(?!cart)"}, delay: 2s}
      - expectRequest: POST /api/cart
      - expectRequest:
          url: "**/api/orders"
          query: {draft: "1"}
          headers: {X-Token: "${token}"}
          json: {item: Milk}
          form: {note: a}
          body: Milk
          status: 201
          expect: {paid: true}
          save: {order: id}
          count: 1

  - name: waits for a fix
    skip: the page is being rebuilt
    steps:
      - goto: /${NEVER_SET}
