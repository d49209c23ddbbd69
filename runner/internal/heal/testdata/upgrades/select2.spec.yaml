before:
  - goto: /
tests:
  - name: opens the countries
    steps:
      - click: {css: "#s2id_country"} # now: #destination .select2-container
      - expect: {role: option, name: Norway, within: {role: listbox}, toBeVisible: true}
  - name: opens the speeds by the arrow
    steps:
      - click: {css: "#delivery .select2-arrow"} # now: #delivery .select2-selection__arrow
      - expect: {role: option, name: Express, within: {role: listbox}, toBeVisible: true}
  - name: searches the countries
    steps:
      - click: {css: "#destination .select2-container"}
      - type: {css: "#select2-drop input.select2-input", value: Jap} # now: .select2-dropdown input
      - press: Enter
      - expect: {css: "#country", toHaveValue: Japan}
  - name: picks a country
    steps:
      - click: {css: "#destination .select2-container"}
      - click: {css: ".select2-result-label", hasText: Spain} # now: //li[@role='option'][.='Spain']
      - expect: {css: "#country", toHaveValue: Spain}
  - name: picks the second speed
    steps:
      - click: {css: "#delivery .select2-container"}
      - click: {css: "ul.select2-results > li:nth-child(2)"} # now: #select2-speed-results > li:nth-child(2)
      - expect: {css: "#speed", toHaveValue: Express}
  - name: asks for a country
    steps:
      - expect: {css: "#select2-chosen-1", toHaveText: Choose a country} # now: #select2-country-container
  - name: clears the speed
    steps:
      - click: {css: "#delivery abbr.select2-search-choice-close"} # now: .select2-selection__clear
      - expect: {css: "#speed", toHaveValue: ""}
  - name: adds an extra
    steps:
      - type: {css: "#options .select2-search-field input", value: Gift} # now: #options input
      - press: Enter
      - evaluate: {script: extras.selectedOptions.length, equals: 3}
  - name: removes an extra
    steps:
      - click: {xpath: "//li[div='Insurance']/*[contains(@class, 'choice-close')]"} # now: [title=Insurance] .select2-selection__choice__remove
      - evaluate: {script: extras.selectedOptions.length, equals: 1}
  - name: begins with tracking
    steps:
      - expect: {css: ".select2-choices li:first-child", toContainText: Tracking} # now: li[title=Tracking]
  - name: groups the countries
    steps:
      - click: {css: "#destination .select2-container"}
      - expect: {css: ".select2-result-with-children:last-child > div", toHaveText: Asia} # now: [aria-label=Asia] > strong
