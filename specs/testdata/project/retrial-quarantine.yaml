- test: acts-1
  file: shop.spec.yaml
  browser: firefox
  device: kiosk
  signature: 4f2a9c1e
  reason: the menu opens late
  until: 2030-01-31
