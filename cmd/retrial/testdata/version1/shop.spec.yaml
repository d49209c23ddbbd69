tests:
  - name: applies a coupon
    steps:
      - goto: /
      - click: {css: "#apply", timeout: 2s}
      - expect: {testId: status, toHaveText: Applied}
  - name: shows the total
    steps:
      - goto: /
      - expect: {testId: total, toHaveText: $90.00, timeout: 1s}
