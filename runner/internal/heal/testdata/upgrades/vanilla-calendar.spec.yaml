before:
  - goto: /
  - expect: {css: "#calendar", toContainText: March}
tests:
  - name: picks a day
    steps:
      - click: {css: "[data-calendar-day='2030-03-14']"} # now: [data-vc-date='2030-03-14'] button
      - expect: {css: "#day", toHaveText: 2030-03-14}
  - name: goes to the next month
    steps:
      - click: {css: ".vanilla-calendar-arrow_next"} # now: [data-vc-arrow=next]
      - expect: {css: "#calendar", toContainText: April}
  - name: goes to the month before
    steps:
      - click: {xpath: "//button[@data-calendar-arrow='prev']"} # now: [data-vc-arrow=prev]
      - expect: {css: "#calendar", toContainText: February}
  - name: lists the months
    steps:
      - click: {css: "button.vanilla-calendar-month"} # now: [data-vc=month]
      - expect: {text: Dec, toBeVisible: true}
  - name: picks a month
    steps:
      - click: March
      - click: {title: "September"} # now: [data-vc-months-month='8']
      - expect: {css: "#calendar", toContainText: September}
  - name: picks a year
    steps:
      - click: {role: button, name: "2030"}
      - click: {css: ".vanilla-calendar-years__year", hasText: 2032} # now: [data-vc-years-year='2032']
      - click: {text: "20", exact: true}
      - expect: {css: "#day", toHaveText: 2032-03-20}
  - name: shows the year
    steps:
      - expect: {css: ".vanilla-calendar-header .vanilla-calendar-year", toHaveText: "2030"} # now: [data-vc=year]
  - name: starts the week on Monday
    steps:
      - expect: {css: ".vanilla-calendar-week__day:first-child", toHaveText: Mon} # now: .vc-week__day:first-child
  - name: takes an hour
    steps:
      - fill: {css: "input[type=text][name=hours]", value: "15"} # now: [data-vc-time-input=hour] input
      - press: Tab
      - expect: {css: "#time", toHaveText: "15:30"}
  - name: slides the minutes
    steps:
      - press: {css: "input[type=range][name=minutes]", key: ArrowRight} # now: [data-vc-time-range=minute] input
      - expect: {css: "#time", toHaveText: "10:31"}
