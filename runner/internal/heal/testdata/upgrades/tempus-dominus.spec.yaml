before:
  - goto: /
tests:
  - name: picks a day
    steps:
      - click: {css: "td[data-day='03/21/2030']"} # now: .day[data-value='2030-02-21']
      - expect: {css: "#booked", toHaveText: "2030-03-21 10:30"}
  - name: shows the month
    steps:
      - expect: {css: ".datepicker-days .picker-switch", toHaveText: March 2030} # now: .calendar-header .picker-switch
  - name: goes to the next month
    steps:
      - click: {css: ".datepicker-days th.next"} # now: .calendar-header .next
      - expect: {text: April 2030, toBeVisible: true}
  - name: goes to the month before
    steps:
      - click: {xpath: "//div[@class='datepicker-days']//th[@data-action='previous']"} # now: .calendar-header .previous
      - expect: {text: February 2030, toBeVisible: true}
  - name: picks a month
    steps:
      - click: {title: Select Month}
      - click: {css: "span.month", hasText: Aug} # now: .date-container-months [data-value='7']
      - expect: {text: August 2030, toBeVisible: true}
  - name: switches to the time
    steps:
      - click: {css: ".accordion-toggle a[data-action=togglePicker]"} # now: .toolbar [data-action=togglePicker]
      - expect: {title: Pick Minute, toHaveText: "30"}
  - name: adds an hour
    steps:
      - click: {title: Select Time}
      - click: {css: ".timepicker-picker [data-action=incrementHours]"} # now: [data-action=incrementHours]
      - expect: {css: "#booked", toHaveText: "2030-03-12 11:30"}
  - name: picks the minutes from a list
    steps:
      - click: {title: Select Time}
      - click: {css: ".timepicker-minute"} # now: [data-action=showMinutes]
      - click: {text: "45", exact: true, visible: true}
      - expect: {css: "#booked", toHaveText: "2030-03-12 10:45"}
  - name: changes to the evening
    steps:
      - click: {title: Select Time}
      - click: {title: "Toggle Period"} # now: [data-action=toggleMeridiem]
      - expect: {css: "#booked", toHaveText: "2030-03-12 22:30"}
  - name: clears the booking
    steps:
      - click: {css: ".bootstrap-datetimepicker-widget .fa-trash"} # now: [data-action=clear] .fa-trash
      - expect: {css: "#booked", toHaveText: nothing}
