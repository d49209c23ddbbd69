before:
  - goto: /#/brewing
  - expect: {role: heading, name: Timing, toBeVisible: true}
  # The search index is built in the background, and a search before that finds nothing.
  - evaluate:
      script: |
        (async () => {
          const box = document.querySelector("input[type=search]");
          const search = async value => {
            box.value = value;
            box.dispatchEvent(new Event("input", {bubbles: true}));
            await new Promise(done => setTimeout(done, 300));
            return document.querySelector(".matching-post");
          };
          while (!await search("airtight"));
          while (await search(""));
        })()
      timeout: 20s
tests:
  - name: searches the handbook
    steps:
      - fill: {label: "Search text", value: oolong} # now: .search input
      - expect: {css: .matching-post, toContainText: airtight tin}
  - name: opens a search result
    steps:
      - fill: {placeholder: Type to search, value: oolong}
      - click: {css: ".matching-post h2"} # now: .matching-post a
      - expect: {toHaveURL: {regex: 'storage\?id=tins'}}
  - name: highlights the word that was found
    steps:
      - fill: {placeholder: Type to search, value: oolong}
      - expect: {css: ".results-panel .search-keyword", toHaveText: oolong} # now: .results-panel mark
  - name: quotes the passage that was found
    steps:
      - fill: {placeholder: Type to search, value: opened}
      - expect: {xpath: "//div[@class='search']//div[@class='matching-post'][1]//p", toContainText: within a year} # now: .matching-post .content
  - name: clears the search
    steps:
      - fill: {placeholder: Type to search, value: oolong}
      - click: {css: "div.clear-button"} # now: .clear-button
      - expect: {placeholder: Type to search, toHaveValue: ""}
  - name: hides the sidebar
    steps:
      - click: {role: button, name: "Menu"} # now: .sidebar-toggle
      - expect: {css: .sidebar-nav, toBeInViewport: false}
  - name: opens a page from the sidebar
    steps:
      - click: {xpath: "//aside[@class='sidebar']//a[text()='Storage']"} # now: .sidebar-nav a[title=Storage]
      - expect: {css: "#main h1", toHaveText: Storage}
  - name: warns of boiling water
    steps:
      - expect: {xpath: "//article/p[@class='tip']", toContainText: Never pour boiling water} # now: .callout.important
  - name: gives a hint
    steps:
      - expect: {css: "#main .warn", toHaveText: Warm the pot first.} # now: .callout.tip
  - name: shows a code sample
    steps:
      - expect: {xpath: "//pre/code[@class='lang-js']", toHaveText: "timer.start(180);"} # now: pre code
