# The run page and the test page, both in the live app (LIVE) and in a static report that was moved (STATIC).
flows:
  row:
    params: [name]
    steps:
      - click: {role: link, name: "${name}", within: {css: "#results"}}
      - expect: {role: heading, name: "${name}", toBeVisible: true}

  attempts:
    params: [run]
    steps:
      - goto: ${run}
      - use: {flow: row, with: {name: "shows #1"}}
      - expect: {role: region, name: First difference, toContainText: /price}
      - expect: {css: dd, within: {role: region, name: First difference}, toHaveText: [answered 500, answered 200]}
      - expect: {role: article, name: Attempt 0, toContainText: "failed: finding"}
      - expect: {role: article, name: Attempt 1, toContainText: Every step passed}
      - evaluate:
          script: new Set([...document.querySelectorAll("article")].filter(a => a.offsetParent).map(a => a.offsetTop)).size
          equals: 1
      - click: {role: link, name: Screenshot at the end of attempt 0}
      - expect: {role: dialog, name: Screenshot at the end of attempt 0, toBeVisible: true}
      - evaluate: {script: 'document.querySelector("#zoom img").decode().then(() => "loaded")', equals: loaded}
      - press: Escape
      - save: {from: url, as: link}
      - goto: about:blank
      - goto: ${link}
      - expect: {role: heading, name: "shows #1 [of 2] 100% 価格", toBeVisible: true}
      - expect: {css: "#results", toBeHidden: true}

  hostile:
    params: [run]
    steps:
      - goto: ${run}
      - use: {flow: row, with: {name: greets <b>nobody</b>}}
      - expect: {role: article, toContainText: <img src=x onerror=}
      - expect: {role: list, name: Console, toContainText: "</script><script>document.title='ran'</script>"}
      - expect: {css: "main script, img[onerror], h1 b", toHaveCount: 0}
      - expect: {toHaveTitle: greets <b>nobody</b> · retrial}
      - click: {role: button, name: Download through}
      - expect: {css: figcaption, within: {role: article}, toContainText: This is the video}
      - evaluate: {script: '[...document.querySelectorAll("video")].find(video => video.offsetParent).currentTime > 0', equals: true}
      - evaluate: {script: 'document.querySelector("video").play().then(() => "plays")', equals: plays}
      - click: {role: button, name: Copy report.md}
      - expect: {css: "#toast", toHaveText: Copied}

  keyboard:
    params: [run]
    steps:
      - goto: ${run}
      - press: j
      - press: j
      - expect: {role: link, name: "shows #1", toBeFocused: true}
      - press: k
      - press: Enter
      - expect: {role: heading, name: greets, toBeVisible: true}
      - press: u
      - expect: {role: heading, name: "1 broken, 1 flaky, 1 passed", toBeVisible: true}
      - press: "?"
      - expect: {role: dialog, name: Keyboard shortcuts, toBeVisible: true}
      - press: Escape
      - press: /
      - expect: {role: searchbox, toBeFocused: true, toHaveValue: ""}
      - fill: {role: searchbox, value: OPENS shop}
      - press: Enter
      - expect: {toHaveURL: {regex: '\?q=OPENS\+shop'}}
      - reload: true
      - expect: {role: link, within: {css: "#results .main"}, toHaveText: [opens the shop]}
      - click: {role: link, name: FLAKY, within: {role: navigation, name: Filter by verdict}}
      - expect: {role: heading, name: No test matches, toBeVisible: true}
      - click: Clear filters
      - click: opens the shop
      - expect: {role: heading, name: A clean pass keeps no files, toBeVisible: true}

  stepping:
    params: [run]
    steps:
      - goto: ${run}
      - fill: {role: searchbox, value: /price}
      - press: Enter
      - expect: {css: .chip b, toHaveText: ["0", "1", "0"]}
      - click: {role: link, name: FLAKY, within: {role: navigation, name: Filter by verdict}}
      - expect: {toHaveURL: {regex: verdict=FLAKY}}
      - use: {flow: row, with: {name: "shows #1"}}
      - click: {role: button, name: Get the price, within: {role: article, name: Attempt 0}}
      - expect: {css: "[aria-current=step] button", toHaveText: [Click “Get the price”, Click “Get the price”]}
      - expect: {css: "[data-retrial-target]", frame: {title: Page of step 2 in attempt 1}, toHaveText: Get the price}
      - expect: {css: "#price", frame: {title: Page of step 2 in attempt 1}, toHaveText: ""}
      - expect: {css: figcaption, within: {role: article, name: Attempt 0}, toContainText: No snapshot was kept}
      - expect: {role: listitem, within: {role: list, name: Console}, toHaveCount: 0, hasText: script}
      - press: ArrowRight
      - press: ArrowRight
      - expect: {css: "#price", frame: {title: Page of step 4 in attempt 0}, toHaveText: no price}
      - expect: {css: "#price", frame: {title: Page of step 4 in attempt 1}, toHaveText: "90"}
      - press: u
      - expect: {role: searchbox, toHaveValue: /price}
      - back: true
      - expect: {role: toolbar, toContainText: Step 4 of 4}
      - back: true
      - expect: {css: ".chip[aria-current]", toContainText: FLAKY}
      - back: true
      - expect: {css: ".chip[aria-current]", toHaveCount: 0}
      - expect: {role: searchbox, toHaveValue: /price}
      - expect: {role: link, within: {css: "#results .main"}, toHaveCount: 1}

tests:
  - name: live steps and Back
    tags: [firefox]
    steps: [use: {flow: stepping, with: {run: "${LIVE}"}}]
  - name: static steps and Back
    tags: [firefox]
    steps: [use: {flow: stepping, with: {run: "${STATIC}"}}]
  - name: live attempts side by side
    steps: [use: {flow: attempts, with: {run: "${LIVE}"}}]
  - name: static attempts side by side
    steps: [use: {flow: attempts, with: {run: "${STATIC}"}}]
  - name: live text from the page stays text
    steps: [use: {flow: hostile, with: {run: "${LIVE}"}}]
  - name: static text from the page stays text
    steps: [use: {flow: hostile, with: {run: "${STATIC}"}}]
  - name: live keyboard and filters
    steps: [use: {flow: keyboard, with: {run: "${LIVE}"}}]
  - name: static keyboard and filters
    steps: [use: {flow: keyboard, with: {run: "${STATIC}"}}]
