before:
  - goto: /
flows:
  open:
    - click: {alt: Harvest}
    - expect: {css: ".fancybox-slide--complete, .fancybox__slide.is-selected.is-done", toBeVisible: true}
tests:
  - name: goes to the next photo
    steps:
      - use: open
      - click: {css: ".fancybox-button--arrow_right"} # now: .fancybox__nav .is-next
      - expect: {role: dialog, toContainText: {regex: '3\s*/\s*3'}}
  - name: goes to the previous photo
    steps:
      - use: open
      - click: {css: "[data-fancybox-prev]"} # now: .fancybox__nav .is-prev
      - expect: {role: dialog, toContainText: {regex: '1\s*/\s*3'}}
  - name: closes the gallery
    steps:
      - use: open
      - click: {xpath: "//div[@class='fancybox-toolbar']/button[@title='Close']"} # now: .fancybox__toolbar [data-fancybox-close]
      - expect: {role: dialog, toBeHidden: true}
  - name: captions the photo
    steps:
      - use: open
      - expect: {css: ".fancybox-caption__body", toHaveText: The spring harvest} # now: .fancybox__slide.is-selected .fancybox__caption
  - name: numbers the photo
    steps:
      - use: open
      - expect: {css: "[data-fancybox-index]", toHaveText: "2"} # now: [data-fancybox-current-index]
  - name: starts a slideshow
    steps:
      - use: open
      - click: {title: "Start slideshow"} # now: [data-fancybox-toggle-slideshow]
      - expect: {role: dialog, toContainText: {regex: '3\s*/\s*3'}, timeout: 15s}
  - name: zooms in
    steps:
      - use: open
      - click: {css: "button[title=Zoom]"} # now: [data-panzoom-action=iterateZoom]
      - expect: {css: ".fancybox-can-pan, .fancybox__slide.is-selected.is-draggable, .fancybox__slide.is-selected.can-zoom_out", toBeVisible: true}
  - name: picks a photo by its thumbnail
    steps:
      - use: open
      - click: {title: Thumbnails}
      - click: {css: ".fancybox-thumbs__list a:nth-child(3)"} # now: .f-thumbs__slide[data-index='2'] button
      - expect: {role: dialog, toContainText: {regex: '3\s*/\s*3'}}
  - name: shows the visiting times
    steps:
      - click: Plan a visit
      - expect: {css: ".fancybox-content p", toHaveText: Tours leave every hour.} # now: #visits p
  - name: closes the visiting times
    steps:
      - click: Plan a visit
      - click: {css: ".fancybox-close-small"} # now: #visits .is-close-btn
      - expect: {role: dialog, toBeHidden: true}
