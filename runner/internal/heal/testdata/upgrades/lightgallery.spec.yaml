before:
  - goto: /
  - click: {alt: Ceylon, within: {css: "#gardens"}}
  - expect: {css: .lg-current.lg-complete.lg-zoomable, toBeVisible: true, timeout: 30s}
tests:
  - name: goes to the next picture
    steps:
      - click: {css: ".lg-actions .lg-next"} # now: .lg-next
      - expect: {css: .lg-sub-html, toHaveText: Darjeeling in spring}
  - name: goes to a thumbnail's picture
    steps:
      - click: {css: ".lg > .lg-thumb-outer .lg-thumb-item:nth-child(4)"} # now: .lg-thumb-item:nth-child(4)
      - expect: {css: .lg-sub-html, toHaveText: Uji in spring}
  - name: zooms in
    steps:
      - click: {css: "#lg-zoom-in"} # now: #lg-zoom-in-1
      - expect: {css: .lg-outer, toContainClass: lg-zoomed}
  - name: shows the actual size
    steps:
      - click: {role: button, name: "Actual size", exact: true} # now: #lg-actual-size-1
      - expect: {css: .lg-outer, toContainClass: lg-zoomed}
  - name: starts the slide show
    steps:
      - click: {css: "button[aria-label='Toggle autoplay']"} # now: .lg-autoplay-button
      - expect: {css: .lg-outer, toContainClass: lg-show-autoplay}
  - name: offers to share
    steps:
      - click: {css: "#lg-share"} # now: button.lg-share
      - expect: {text: Pinterest, toBeVisible: true}
  - name: links to a network
    steps:
      - click: {role: button, name: Share}
      - hover: {css: "a#lg-share-twitter"} # now: .lg-share-twitter
  - name: closes
    steps:
      - click: {xpath: "//div[@class='lg']/div[contains(@class, 'lg-toolbar')]/button[1]"} # now: .lg-close
      - expect: {role: dialog, toBeHidden: true}
  - name: numbers the picture
    steps:
      - expect: {css: "#lg-counter-current", toHaveText: "2"} # now: .lg-counter-current
  - name: offers the picture's file
    steps:
      - expect: {css: "#lg-download", toHaveAttribute: {href: "garden.svg?Ceylon"}} # now: .lg-download
