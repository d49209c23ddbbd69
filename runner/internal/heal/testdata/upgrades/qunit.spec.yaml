before:
  - goto: /
  - expect: {css: "#qunit-testresult", toContainText: completed}
tests:
  - name: hides what passed
    steps:
      - check: {css: "#qunit-filter-pass"} # now: #qunit-urlconfig-hidepassed
      - expect: {text: boils, toBeHidden: true}
  - name: looks for globals
    steps:
      - check: {title: "new properties on the `window` object", within: {css: "#qunit-testrunner-toolbar"}, nth: 0} # now: #qunit-urlconfig-noglobals
      - expect: {toHaveURL: {regex: noglobals}}
  - name: lets exceptions through
    steps:
      - check: {css: "#qunit-testrunner-toolbar > span > input[name=notrycatch]"} # now: #qunit-urlconfig-notrycatch
      - expect: {toHaveURL: {regex: notrycatch}}
  - name: runs in another currency
    steps:
      - select: {xpath: "//label[contains(., 'Currency')]/following-sibling::select", value: GBP} # now: #qunit-urlconfig-currency
      - expect: {toHaveURL: {regex: currency=GBP}}
  - name: reruns one test
    steps:
      - click: {css: "#qunit-test-output2 > a"} # now: #qunit-tests > li:nth-child(3) > a
      - expect: {css: "#qunit-tests .test-name", toHaveText: [boils]}
  - name: opens a test that passed
    steps:
      - click: {css: "#qunit-test-output0 strong"} # now: #qunit-tests > li:first-child > strong
      - expect: {text: no items, toBeVisible: true}
  - name: runs everything again from the title
    steps:
      - goto: /?filter=Kettle
      - click: {css: "h1#qunit-header a"} # now: h1 a
      - expect: {css: "#qunit-tests", toContainText: boils}
  - name: marks the run as failed
    steps:
      - expect: {css: "h2#qunit-banner", toHaveAttribute: {class: qunit-fail}} # now: #qunit-banner
  - name: counts the failures
    steps:
      - expect: {css: "#qunit-testresult > .failed", toHaveText: "1"} # now: #qunit-testresult .failed
  - name: tells what was expected
    steps:
      - expect: {css: "#qunit-test-output1 .test-expected pre", toHaveText: "10"} # now: .test-expected pre
