flows:
  to-the-order:
    - fill: {css: "input[type=text]", value: Ann}
    - press: Tab
    - click: {role: button, name: Next}
    - expect: {text: Your last order, toBeVisible: true}
before:
  - goto: /
tests:
  - name: takes a name
    steps:
      - fill: {css: "input[aria-label*='Your name']", value: Ann} # now: [data-name=name] input
      - press: Tab
      - expect: {css: "#answers", toContainText: '"name":"Ann"'}
  - name: takes one of several answers
    steps:
      - check: {css: "#sq_101i"} # now: input[value=Weekly]
      - expect: {css: "#answers", toContainText: '"often":"Weekly"'}
  - name: takes several answers
    steps:
      - check: {css: "input[aria-label*='Which teas'][value=Bancha]"} # now: input[value=Bancha]
      - expect: {css: "#answers", toContainText: '"teas":["Bancha"]'}
  - name: names the page
    steps:
      - expect: {css: ".sv_p_title", toHaveText: About you} # now: .sv_page_title
  - name: counts the pages
    steps:
      - use: to-the-order
      - expect: {css: ".sv_body .sv_progress span", toHaveText: Page 2 of 2} # now: .sv_progress > span
  - name: insists on a name
    steps:
      - click: {css: ".sv_nav > .sv_next_btn"} # now: .sv_next_btn
      - expect: {role: alert, toBeVisible: true}
  - name: takes a rating
    steps:
      - use: to-the-order
      - click: {css: ".sv_q_rating > label:nth-child(4)"} # now: .sv_q_rating label:nth-of-type(4)
      - expect: {css: "#answers", toContainText: {regex: '"stars":"?4'}}
  - name: marks a part
    steps:
      - use: to-the-order
      - check: {css: "input[name=marks_Packing][value=Good]"} # now: #sq_104i_Packing_2
      - expect: {css: "#answers", toContainText: '"Packing":"Good"'}
  - name: takes remarks
    steps:
      - use: to-the-order
      - fill: {xpath: "//textarea[contains(@aria-label,'Anything else')]", value: More oolong} # now: textarea
      - press: Tab
      - expect: {css: "#answers", toContainText: More oolong}
  - name: completes
    steps:
      - use: to-the-order
      - click: {xpath: "//div[@class='sv_nav']/input[@value='Complete']"} # now: .sv_complete_btn
      - expect: {text: Thank you for your answers, toBeVisible: true}
