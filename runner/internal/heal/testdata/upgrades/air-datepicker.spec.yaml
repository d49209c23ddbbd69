before:
  - clock: 2030-06-05 09:00
  - goto: /
  - expect: {label: When, toHaveValue: "03/12/2030 10:30"}
  - click: {label: When}
tests:
  - name: picks a day
    steps:
      - click: {css: ".datepicker--cell-day[data-month='2'][data-date='20']"} # now: .air-datepicker-cell[data-month='2'][data-date='20']
      - expect: {label: When, toHaveValue: "03/20/2030 10:30"}
  - name: names the month
    steps:
      - expect: {css: ".datepicker--nav-title", toHaveText: "March, 2030"} # now: .air-datepicker-nav--title
  - name: goes to the next month
    steps:
      - click: {css: ".datepicker--nav-action[data-action=next]"} # now: [data-action=next]
      - expect: {role: navigation, toContainText: April}
  - name: goes to the previous month
    steps:
      - click: {xpath: "//nav[@class='datepicker--nav']/div[1]"} # now: [data-action=prev]
      - expect: {role: navigation, toContainText: February}
  - name: picks a month from the year
    steps:
      - click: {text: "March, 2030"}
      - click: {text: "Sep", within: {css: ".datepicker--months"}} # now: .air-datepicker-cell.-month-[data-month='8']
      - expect: {role: navigation, toContainText: September}
  - name: sets the hour
    steps:
      - fill: {css: ".datepicker--time input[name=hours]", value: "15"} # now: input[name=hours]
      - expect: {label: When, toHaveValue: "03/12/2030 15:30"}
  - name: shows the minutes that were set
    steps:
      - fill: {css: "input[name=minutes]", value: "45"}
      - expect: {css: ".datepicker--time-current-minutes", toHaveText: "45"} # now: .air-datepicker-time--current-minutes
  - name: returns to today
    steps:
      - click: {css: "[data-action=today]"} # now: .air-datepicker-button:first-child
      - expect: {role: navigation, toContainText: June}
  - name: clears the date
    steps:
      - click: {xpath: "//span[@class='datepicker--button' and text()='Clear']"} # now: .air-datepicker-button:last-child
      - expect: {label: When, toHaveValue: ""}
  - name: starts the week on Sunday
    steps:
      - expect: {css: ".datepicker--day-name:first-child", toHaveText: Su} # now: .air-datepicker-body--day-name:first-child
