before:
  - goto: /
  - expect: {css: body, toContainText: 1 failure}
tests:
  - name: sums up the run
    steps:
      - expect: {css: ".alert .bar.failed", toHaveText: "5 specs, 1 failure, 1 pending spec"} # now: .jasmine-overall-result
  - name: says why a spec failed
    steps:
      - expect: {css: ".result-message", toHaveText: Expected 9 to be 10.} # now: .jasmine-result-message
  - name: tells how long the run took
    steps:
      - expect: {xpath: "//div[@class='banner']/span[last()]", toContainText: finished in} # now: .jasmine-duration
  - name: lists the specs
    steps:
      - click: {css: "a.spec-list-menu"} # now: .jasmine-spec-list-menu
      - expect: {role: link, name: boils, toBeVisible: true}
  - name: goes back to the failures
    steps:
      - click: {role: link, name: Spec List}
      - click: {xpath: "//span[@class='menu bar spec-list']/a"} # now: .jasmine-failures-menu
      - expect: {role: link, name: boils, toBeHidden: true}
  - name: runs the failed spec again
    steps:
      - click: {role: link, name: "Basket adds up the prices"} # now: .jasmine-description a:last-child
      - expect: {css: body, toContainText: Ran 1 of 5 specs}
  - name: runs one suite
    steps:
      - click: {role: link, name: Spec List}
      - click: {css: "#suite-suite2 > .suite-detail a"} # now: #suite-suite2 > li a
      - expect: {css: body, toContainText: Ran 2 of 5 specs}
  - name: runs one spec
    steps:
      - click: {role: link, name: Spec List}
      - click: {css: "a[href='?spec=Kettle%20boils']"} # now: #spec-spec3 a
      - expect: {css: body, toContainText: Ran 1 of 5 specs}
  - name: runs everything again
    steps:
      - goto: /?spec=Kettle
      - click: {css: ".bar.skipped a"} # now: .jasmine-skipped a
      - expect: {css: body, toContainText: "5 specs, 1 failure"}
  - name: names the pending spec on its dot
    steps:
      - hover: {css: ".symbol-summary li.pending"} # now: #spec_spec2
      - expect: {css: "#spec_spec2", toHaveAttribute: {title: Basket takes a coupon}}
