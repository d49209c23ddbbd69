before:
  - goto: /
  - expect: {css: ".openseadragon-canvas", toBeVisible: true}
tests:
  - name: names the book
    steps:
      - expect: {css: "h3.window-manifest-title", toHaveText: The Classic of Tea} # now: .mirador-window .mirador-window-top-bar h2
  - name: turns to the next page
    steps:
      - click: {css: ".mirador-osd-next"} # now: .mirador-next-canvas-button
      - expect: {css: "#page", toHaveText: Boiling}
  - name: turns back a page
    steps:
      - click: {xpath: "//a[contains(@class,'mirador-osd-previous')]"} # now: .mirador-previous-canvas-button
      - expect: {css: "#page", toHaveText: Origin}
  - name: jumps to a page by its thumbnail
    steps:
      - click: {css: ".panel-listing-thumbs img[title=Drinking]"} # now: .mirador-thumbnail-nav-canvas-3 img
      - expect: {css: "#page", toHaveText: Drinking}
  - name: labels the thumbnails
    steps:
      - expect: {css: ".panel-listing-thumbs li:first-child .thumb-label", toHaveText: Origin} # now: .mirador-thumbnail-nav-canvas-0 span
  - name: zooms in
    steps:
      - click: {css: ".mirador-osd-zoom-in"} # now: button[aria-label='Zoom in']
  - name: resets the zoom
    steps:
      - click: {role: button, name: Zoom out}
      - click: {role: button, name: "Reset image bounds"} # now: button[aria-label='Reset zoom']
  - name: offers other views
    steps:
      - click: {title: "Change view type"} # now: button[aria-label='Window views & thumbnail display']
      - expect: {text: Gallery, visible: true, toBeVisible: true}
  - name: opens the side panel
    steps:
      - click: {label: "Toggle the side panel"} # now: .mirador-window button[aria-label='Toggle sidebar']
  - name: fills the screen with the workspace
    steps:
      - click: {css: ".mirador-main-menu .fullscreen-viewer"} # now: .mirador-workspace-control-panel button[aria-label='Full screen']
