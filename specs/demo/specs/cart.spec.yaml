# The shop serves the same cart under several paths, each with its own scripted fault.
flows:
  redeem:
    params: [code]
    steps:
      - fill: {label: Coupon, value: "${code}"}
      - click: {role: button, name: Apply}

tests:
  - name: applies a coupon
    steps:
      - goto: /cart/
      - use: {flow: redeem, with: {code: SAVE10}}
      - expect: {testId: total, toHaveText: "$90.00"}

  - name: places an order
    steps:
      - goto: /cart/
      - click: Place order
      - expect: {toHaveURL: /cart/thanks}
      - expect: {testId: order, toHaveText: {regex: '^SP-\d+$'}}

  # The first price never comes. That is latency, not a bug.
  - name: adds express delivery
    steps:
      - goto: /express/
      - check: {label: Express delivery}
      - expect: {testId: total, toHaveText: "$109.00"}

  # The first time, the cart's script comes too late for the change. The demo goes on to diagnose that.
  - name: updates the total for a second bag
    steps:
      - goto: /quantity/
      - expect: {role: status, toHaveText: "Welcome back, Ada"}
      - select: {label: Quantity of House blend, value: 2}
      - expect: {testId: total, toHaveText: "$118.00"}

  # The API answers 500 each time.
  - name: gives members 20% off
    steps:
      - goto: /members/
      - use: {flow: redeem, with: {code: MEMBER20}}
      - expect: {testId: total, toHaveText: "$80.00"}

  # First the total is wrong, and then the button is missing.
  - name: removes the mug
    steps:
      - goto: /remove/
      - click: {role: button, name: Remove Stoneware mug}
      - expect: {testId: total, toHaveText: "$82.00"}

  - name: takes a coupon in lower case
    knownIssue: coupons are case-sensitive
    steps:
      - goto: /cart/
      - use: {flow: redeem, with: {code: save10}}
      - expect: {testId: total, toHaveText: "$90.00"}

  - name: pays with a gift card
    skip: gift cards are not on sale yet
    steps:
      - goto: /cart/
      - fill: {label: Gift card, value: 0042 1100}
      - expect: {testId: total, toHaveText: "$50.00"}
