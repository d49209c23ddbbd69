before:
  - goto: /
  - expect: {css: "svg g.node", toHaveCount: 4, timeout: 30s}
tests:
  - name: zooms in
    steps:
      - save: {css: .svg-pan-zoom_viewport, from: attribute, attribute: style, as: view}
      - click: {css: "#svg-pan-zoom-zoom-in"} # now: button[aria-label='Zoom in']
      - expect: {css: .svg-pan-zoom_viewport, not: {toHaveAttribute: {style: "${view}"}}}
  - name: zooms out
    steps:
      - click: {xpath: "//*[@id='svg-pan-zoom-zoom-out']"} # now: button[aria-label='Zoom out']
  - name: resets the view
    steps:
      - click: {css: "#svg-pan-zoom-reset-pan-zoom"} # now: button[aria-label='Reset zoom']
  - name: opens a type from the list
    steps:
      - click: {text: "Estate", within: {css: ".scroll-area.doc-explorer-type-list"}} # now: //div[@class='typelist-item']/a[.='Estate']
      - expect: {css: .doc-navigation .active, toHaveText: Estate}
  - name: opens a type from the graph
    steps:
      - click: {css: ".viewport .node .type-title", hasText: Order} # now: [id='TYPE::Order'] .type-title
      - expect: {css: .doc-navigation .active, toHaveText: Order}
  - name: describes the root type
    steps:
      - expect: {xpath: "//div[@class='type-doc']/div[2]/div[1]//p", toHaveText: Where each request begins.} # now: .typelist-item.-root p
  - name: finds a type in the graph
    steps:
      - click: {css: "button[data-react-toolbox]", within: {css: .typelist-item, hasText: A kind of leaf}} # now: //div[@class='typelist-item'][a='Tea']/button
  - name: gives the type of a field
    steps:
      - click: {css: .typelist-item a, hasText: Tea}
      - expect: {css: ".doc-category span.type-name", toHaveText: String} # now: .doc-category .type-name.-built-in
  - name: explains a scalar
    steps:
      - click: {css: .typelist-item a, hasText: Estate}
      - click: {xpath: "//span[contains(@class, 'type-name')][text()='Boolean']"} # now: //div[@class='doc-category']//a[.='Boolean']
      - expect: {css: .type-info-popover, toContainText: true or false}
  - name: closes the explanation of a scalar
    steps:
      - click: {css: .typelist-item a, hasText: Tea}
      - click: {css: .doc-category .-built-in}
      - click: {css: ".type-info-popover [data-react-toolbox=button]"} # now: .type-info-popover .closeButton
