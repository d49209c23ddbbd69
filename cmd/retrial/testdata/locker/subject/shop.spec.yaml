# These tests make the evidence that the specs one folder up look at. They check with evaluate, which fails at
# once, so that no wait has to be short.
tests:
  - name: opens the shop
    steps:
      - goto: /

  - name: "shows #1 [of 2] 100% 価格"
    retries: 1
    steps:
      - goto: /
      - click: Get the price
      - expect: {css: "#price", toHaveText: {regex: .}}
      - evaluate: {script: price.textContent, equals: "90"}

  - name: greets <b>nobody</b>
    retries: 0
    steps:
      - goto: /
      - download: {text: Invoice}
      - evaluate: {script: greeting.textContent, equals: Hello}
