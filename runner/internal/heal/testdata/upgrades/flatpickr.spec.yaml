before:
  - goto: /
  - click: {label: When}
tests:
  - name: picks a day
    steps:
      - click: {xpath: "//div[@class='flatpickr-days']/span[text()='22']"} # now: [aria-label='May 22, 2024']
      - expect: {label: When, toHaveValue: {regex: ^2024-05-22}}
  - name: turns to the next month
    steps:
      - click: {text: ">"} # now: .flatpickr-next-month
      - click: {text: "12", within: {css: .flatpickr-days}}
      - expect: {label: When, toHaveValue: {regex: ^2024-06-12}}
  - name: turns to the month before
    steps:
      - click: {css: ".flatpickr-month .flatpickr-prev-month"} # now: .flatpickr-prev-month
      - click: {text: "17", within: {css: .flatpickr-days}}
      - expect: {label: When, toHaveValue: {regex: ^2024-04-17}}
  - name: picks a day that is left of the month before
    steps:
      - click: {css: ".flatpickr-days > .prevMonthDay", hasText: "29"} # now: [aria-label='April 29, 2024']
      - expect: {label: When, toHaveValue: {regex: ^2024-04-29}}
  - name: changes the year
    steps:
      - fill: {title: "Scroll to increment", within: {css: .flatpickr-current-month}, value: "2026"} # now: .cur-year
      - expect: {css: ".cur_year", toHaveValue: "2026"} # now: .cur-year
  - name: sets the hour
    steps:
      - fill: {css: ".flatpickr-time > input:first-child", value: "9"} # now: .flatpickr-hour
      - press: Tab
      - expect: {label: When, toHaveValue: {regex: '9:30'}}
  - name: shows the minutes
    steps:
      - expect: {xpath: "//div[@class='flatpickr-time']/input[2]", toHaveValue: "30"} # now: .flatpickr-minute
  - name: moves to the evening
    steps:
      - click: {css: ".flatpickr-wrapper .flatpickr-am-pm"} # now: .flatpickr-am-pm
      - expect: {css: .flatpickr-time, toContainText: PM}
  - name: numbers the weeks
    steps:
      - expect: {css: ".flatpickr-weeks span.disabled:first-child", toHaveText: "18"} # now: .flatpickr-weeks span:first-child
  - name: ends the week on Saturday
    steps:
      - expect: {css: ".flatpickr-weekdays > span:last-child", toHaveText: Sat} # now: .flatpickr-weekdaycontainer span:last-child
