before:
  - goto: /
tests:
  - name: opens the countries
    steps:
      - click: {css: "#home .selected-flag"} # now: #home .iti__selected-country
      - expect: {role: option, name: Brazil, toBeVisible: true}
  - name: opens the countries of the work phone
    steps:
      - click: {title: "France: +33"} # now: #work .iti__selected-country
      - expect: {css: "#work [role=listbox]", toBeVisible: true}
  - name: shows the dial code
    steps:
      - expect: {css: "#work .selected-dial-code", toHaveText: "+33"} # now: #work .iti__selected-dial-code
  - name: picks Germany
    steps:
      - click: {title: United Kingdom}
      - click: {css: "#home #iti-item-de"} # now: #iti-0__item-de
      - evaluate: {script: home.getSelectedCountryData().iso2, equals: de}
  - name: picks Spain
    steps:
      - click: {title: France}
      - click: {role: option, name: "Spain (España)"} # now: #iti-1__item-es
      - evaluate: {script: work.getSelectedCountryData().iso2, equals: es}
  - name: picks Japan by its code
    steps:
      - click: {title: United Kingdom}
      - click: {css: "#home li.country[data-dial-code='81']"} # now: #iti-0__item-jp
      - evaluate: {script: home.getSelectedCountryData().iso2, equals: jp}
  - name: lists Austria first
    steps:
      - click: {title: United Kingdom}
      - expect: {css: "#home .country-list li:first-child .country-name", toContainText: Austria} # now: #iti-0__item-at .iti__country-name
  - name: takes a work number
    steps:
      - fill: {css: "#work .intl-tel-input > input", value: "612345678"} # now: #work-phone
      - expect: {label: Work phone, toHaveValue: "612345678"}
