# The rest of the live app. The newer of its two runs was made without ffmpeg, and FALLBACK is its static report.
tests:
  - name: goes through the history, and no page is wider than a phone
    tags: [phone]
    steps:
      - goto: /?${ENTER}
      - expect: {role: figure, toHaveCount: 2}
      - use: {flow: section, with: {link: Tests, shows: opens the shop}}
      - use: {flow: section, with: {link: Failures, shows: "<img src=x"}}
      - use: {flow: section, with: {link: Trends, shows: Still broken}}
      - use: {flow: section, with: {link: Risk, shows: moving average}}
      - click: {role: link, name: greets}
      - expect: {role: region, name: Timeline, toContainText: 2 runs}
      - click: {css: "[data-row]", nth: 0}
      - expect: {role: article, toBeVisible: true}
      - evaluate: {script: document.documentElement.scrollWidth <= screen.width, equals: true}

  - name: lets the keys pass through a dropdown, and follows Back
    tags: [firefox]
    steps:
      - goto: /tests?${ENTER}
      - expect: {toHaveURL: /tests}
      - press: {role: combobox, name: Last verdict, key: ArrowDown}
      - press: {role: combobox, name: Last verdict, key: ArrowDown}
      - expect: {role: combobox, name: Last verdict, toBeFocused: true}
      - expect: {toHaveURL: /tests}
      - press: Tab
      - expect: {toHaveURL: {regex: verdict=}}
      - back: true
      - expect: {role: combobox, name: Last verdict, toHaveValue: ""}
      - expect: {css: tbody tr, toHaveCount: 3}

  - name: keeps the theme
    steps:
      - goto: /?${ENTER}
      - click: {role: button, name: Dark mode}
      - reload: true
      - expect: {role: button, name: Dark mode, toHaveAttribute: {aria-pressed: "true"}}
      - evaluate: {script: getComputedStyle(document.body).backgroundColor, equals: "rgb(17, 19, 23)"}

  - name: plays the fallback video in a sandbox, and hands files over as downloads
    steps:
      - goto: /tests?q=greets&${ENTER}
      - click: {css: a.mark, nth: 1}
      - use: {flow: player}
      - download: {role: link, name: Export zip, filename: {regex: 'BREACHED\.zip$'}}
      # Without the attribute, only the server keeps the browser from showing the file.
      - evaluate: document.querySelector('a[href$="invoice.html"]').removeAttribute("download")
      - download: {role: link, name: invoice.html, contains: document.title}
      - expect: {toHaveTitle: greets <b>nobody</b> · retrial}

  - name: plays the fallback video from a static report
    steps:
      - goto: ${FALLBACK}
      - click: {role: link, name: greets}
      - use: {flow: player}

flows:
  player:
    steps:
      - click: {role: button, name: Video}
      # Only the player's script fills in the time.
      - expect: {css: output, frame: {title: Video of attempt 0}, toContainText: {regex: '\d'}}
      - click: {role: button, name: Open /}
      - expect: {css: main img, frame: {title: Video of attempt 0}, nth: -1, toBeHidden: true}
      - evaluate: {script: 'document.querySelector("iframe").contentDocument === null', equals: true}

  section:
    params: [link, shows]
    steps:
      - click: {role: link, name: "${link}", within: {role: navigation, name: Sections}}
      - expect: {role: region, name: "${link}", exact: true, toContainText: "${shows}"}
      - evaluate: {script: document.documentElement.scrollWidth <= screen.width, equals: true}
