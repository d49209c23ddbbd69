before:
  - goto: /
tests:
  - name: shows the month
    steps:
      - expect: {css: ".fc-center h2", toHaveText: March 2024} # now: h2
  - name: goes back a month
    steps:
      - click: {css: "button[aria-label=prev]"} # now: .fc-prev-button
      - expect: {role: heading, name: February 2024, toBeVisible: true}
  - name: goes on a month
    steps:
      - click: {css: ".fc-icon-right-single-arrow"} # now: .fc-next-button
      - expect: {role: heading, name: April 2024, toBeVisible: true}
  - name: returns to today
    steps:
      - click: {css: .fc-next-button}
      - click: {css: ".fc-left > button"} # now: .fc-today-button
      - expect: {role: heading, name: March 2024, toBeVisible: true}
  - name: shows a week
    steps:
      - click: {css: ".fc-agendaWeek-button"} # now: .fc-timeGridWeek-button
      - expect: {text: all-day, toBeVisible: true}
  - name: returns from the list to the month
    steps:
      - click: {css: ".fc-right button:last-child"} # now: .fc-listMonth-button
      - click: {css: ".fc-month-button"} # now: .fc-dayGridMonth-button
  - name: opens an event
    steps:
      - click: {css: ".fc-day-grid-event", hasText: Sencha} # now: //a[contains(., 'Sencha')]
      - expect: {css: output, toHaveText: Sencha}
  - name: shows an event's time
    steps:
      - expect: {css: ".fc-time", toHaveText: 10a} # now: .fc-event-time
