# A test's name begins with the verdict that it must get.
flows:
  log in:
    - goto: /shop.html
    - click: Log in
    - save: {from: localStorage, key: auth, path: tokens.access, as: token}
before:
  - goto: /shop.html
tests:
  - name: SECURE with a login in the browser's stores, ${n}
    examples: [{n: first}, {n: second}]
    login: log in
    steps:
      - save: {from: sessionStorage, key: user, as: user}
      - request: {url: /echo, headers: {X-Who: "${user} ${token}"}, expect: {headers.X-Who: ada abc-123}}

  - name: SECURE with the page's requests
    steps:
      - click: {text: Save, exact: true}
      - expectRequest:
          {url: /echo, method: POST, query: {draft: 1}, headers: {Authorization: Bearer demo}, json: {item: {count: 2}}, body: Milk,
           status: 200, expect: {method: POST}, save: {verb: method}, count: 1}
      - expect: {css: "#out", toContainText: "${verb}"}
      - click: Send form
      - expectRequest: {url: /echo, form: {note: ring twice}}
      - expectRequest: {url: /echo, json: {item.count: 2}, count: 0}

  - name: SECURE with a slow mock of another origin
    steps:
      - mock: {url: {regex: '/api/(?!cart)'}, method: POST, status: 201, headers: {X-Total: 7}, json: {method: mocked}}
      - mock: {url: "**/api/**", delay: 500ms}
      - evaluate: window.began = performance.now()
      - click: Ask elsewhere
      - expect: {css: "#out", toHaveText: 201 7 mocked}
      - evaluate: {script: performance.now() - began >= 500, equals: true}

  - name: SECURE with a request like the browser's
    browsers: [chromium]
    steps:
      - evaluate: {script: "document.cookie = 'cart={\"a\":\"é\"}; Secure'; navigator.userAgent", as: agent}
      - request:
          url: /echo
          headers: {Host: shop.example}
          expect: {host: shop.example, headers: {User-Agent: "${agent}", X-Suite: steps, Cookie: 'cart={"a":"é"}'}, list.length: 2, list: [1, 2]}
      - evaluate: {script: document.cookie, equals: 'cart={"a":"é"}; seen="a\b"'}
      - request: {url: /elsewhere, headers: {X-Key: k}, expect: {own: false}}

  - name: SECURE with a clock, a place and a banner
    steps:
      - clock: 2030-01-31 09:30
      - reload: true
      - evaluate: {script: "new Date().toISOString().slice(0, 15)", equals: "2030-01-31T00:3"}
      - clock: {time: 2031-02-03T04:05:06Z, frozen: true}
      - evaluate: {script: "[Date.now(), new Intl.DateTimeFormat('en').format(), new Date(5) instanceof Date]", equals: [1927857906000, 2/3/2031, true]}
      - evaluate: {script: "new Promise(r => navigator.geolocation.getCurrentPosition(p => r(p.coords.latitude)))", equals: 48.5}
      - click: Show banner
      - check: {role: checkbox, checked: false}
      - expect: {role: listitem, has: {role: checkbox, checked: true}, toHaveCount: {min: 2}}
      - scroll: Reviews
      - expect: {role: heading, level: 2, toBeInViewport: true, toHaveCSS: {color: red}}

  - name: SECURE on a phone of its own
    browsers: [chromium]
    devices: [Pixel 7]
    steps:
      - evaluate: {script: innerWidth, equals: 412}

  - name: BREACHED with a new name in each attempt
    browsers: [chromium]
    retries: 1
    steps:
      - request: {url: "/names/${unique}", expect: {".": free}}

  - name: BREACHED by a request that is made twice
    browsers: [chromium]
    steps:
      - click: Save twice
      - expectRequest: {url: /echo, count: 1}

  - name: BREACHED by a request of an earlier action
    browsers: [chromium]
    steps:
      - click: {text: Save, exact: true}
      - expectRequest: POST /echo
      - click: Log in
      - expectRequest: {url: /echo, timeout: 200ms}

  - name: HARNESS_ERROR with too large a reply
    browsers: [chromium]
    steps:
      - request: /endless
