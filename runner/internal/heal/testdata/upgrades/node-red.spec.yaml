before:
  - goto: /
  - expect: {text: New order, nth: 0, toBeVisible: true, timeout: 40s}
tests:
  - name: opens the main menu
    steps:
      - click: {css: "#btn-sidemenu"} # now: #red-ui-header-button-sidemenu
      - expect: {role: link, name: Search flows, toBeVisible: true}
  - name: offers ways to deploy
    steps:
      - click: {css: "#btn-deploy-options"} # now: #red-ui-header-button-deploy-options
      - expect: {text: Modified Flows, toBeVisible: true}
  - name: names the product
    steps:
      - expect: {css: "#header .logo", toHaveText: Node-RED} # now: .red-ui-header-logo
  - name: filters the palette
    steps:
      - type: {css: "#palette-search input", value: mqtt} # now: #red-ui-palette-search input
      - expect: {text: inject, exact: true, visible: true, toHaveCount: 0}
  - name: folds a category of the palette
    steps:
      - click: {css: "#palette-header-function"} # now: #red-ui-palette-header-function
      - expect: {text: template, exact: true, visible: true, toHaveCount: 0}
  - name: describes a node of the palette
    steps:
      - hover: {css: "#palette_node_catch"} # now: [data-palette-type=catch]
      - expect: {css: .red-ui-popover, toBeVisible: true}
  - name: switches to the other flow
    steps:
      - click: {title: "Stock"} # now: #red-ui-tab-stock a
      - expect: {css: "g#note", toContainText: Count on Mondays}
  - name: zooms in
    steps:
      - click: {css: "#btn-zoom-in"} # now: #red-ui-view-zoom-in
      - expect: {css: "g[transform^='scale(1.']", toHaveCount: 1}
  - name: labels a node
    steps:
      - expect: {css: "g#log text.node_label", toHaveText: Order log} # now: g#log .red-ui-flow-node-label
  - name: heads the editor of a node
    steps:
      - dblclick: {css: "g#log"}
      - expect: {css: ".editor-tray-breadcrumbs li", toHaveText: Edit debug node} # now: .red-ui-tray-breadcrumbs li
  - name: renames a node
    steps:
      - dblclick: {css: "g#log"}
      - fill: {css: "#node-input-name", value: Audit}
      - click: {css: ".editor-tray-toolbar button.primary"} # now: #node-dialog-ok
      - expect: {css: "g#log", toContainText: Audit}
  - name: changes a topic
    steps:
      - dblclick: {css: "g#start"}
      - fill: {css: "#node-input-topic", value: coffee} # now: #node-input-property-container li:nth-child(2) .red-ui-typedInput-container:last-of-type .red-ui-typedInput-input
      - click: {role: button, name: Done}
      - expect: {role: button, name: Done, toBeHidden: true}
      - evaluate: {script: "RED.nodes.node('start').topic", equals: coffee}
  - name: stops snapping to the grid
    steps:
      - click: {css: "a:has(> .fa-bars)"}
      - click: {role: link, name: Settings}
      - uncheck: {css: "#user-settings-tab-view #user-settings-view-snap-grid"} # now: #user-settings-view-snap-grid
      - expect: {css: "#user-settings-view-snap-grid", toBeChecked: false}
