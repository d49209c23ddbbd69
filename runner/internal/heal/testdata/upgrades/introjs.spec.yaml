before:
  - goto: /
  - click: Show me around
  - expect: {css: .introjs-tooltiptext, toHaveText: New orders arrive here.}
tests:
  - name: goes on
    steps:
      - click: {role: button, name: "Next →"} # now: .introjs-nextbutton
      - expect: {css: .introjs-tooltiptext, toHaveText: Pack the oldest order first.}
  - name: goes back
    steps:
      - click: {css: .introjs-nextbutton}
      - expect: {css: .introjs-tooltiptext, toHaveText: Pack the oldest order first.}
      - click: {text: "← Back"} # now: .introjs-prevbutton
      - expect: {css: .introjs-tooltiptext, toHaveText: New orders arrive here.}
  - name: skips the tour
    steps:
      - click: {role: button, name: "Skip"} # now: .introjs-skipbutton
      - expect: {css: output, toContainText: Closed.}
  - name: leaves halfway
    steps:
      - click: {css: .introjs-nextbutton}
      - expect: {css: .introjs-tooltiptext, toHaveText: Pack the oldest order first.}
      - click: {css: ".introjs-tooltipbuttons .introjs-skipbutton"} # now: .introjs-skipbutton
      - expect: {css: output, toContainText: Closed.}
  - name: jumps to the last step
    steps:
      - click: {css: ".introjs-bullets a[data-stepnumber='3']"} # now: [data-step-number='3']
      - expect: {css: .introjs-tooltiptext, toHaveText: Parcels leave at noon.}
  - name: finishes the tour
    steps:
      - click: {css: ".introjs-bullets li:last-child a"}
      - expect: {css: .introjs-tooltiptext, toHaveText: Parcels leave at noon.}
      - click: {css: ".introjs-skipbutton.introjs-donebutton"} # now: .introjs-donebutton
      - expect: {css: output, toContainText: Finished.}
  - name: walks through with the third button
    steps:
      - click: {xpath: "//div[@class='introjs-tooltipbuttons']/a[3]"} # now: .introjs-nextbutton
      - expect: {css: "section:nth-of-type(2)", toContainClass: introjs-showElement}
  - name: numbers the step
    steps:
      - expect: {css: "span.introjs-helperNumberLayer", toContainText: "1"} # now: .introjs-helperNumberLayer
  - name: keeps the heading of the page
    steps:
      - expect: {css: "h1", toHaveText: Tea orders} # now: body > h1
