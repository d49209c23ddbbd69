# Both tests passed before the redesign, which killed a locator in each.
tags: [redesign]
before:
  - goto: /cart/
tests:
  # The same button has a new id, so the locator is healed.
  - name: finds Apply after its id has changed
    steps:
      - fill: {label: Coupon, value: SAVE10}
      - click: {css: "#apply"}
      - expect: {testId: total, toHaveText: "$90.00"}

  # This button is gone, and Empty cart has moved into its place. A click on that would hide the bug.
  - name: saves the cart for later
    steps:
      - click: {css: "#save"}
      - expect: {role: status, toHaveText: Saved for later}
