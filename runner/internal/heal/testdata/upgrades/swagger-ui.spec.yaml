before:
  - goto: /
  - expect: {text: List the teas, toBeVisible: true, timeout: 30s}
tests:
  - name: shows the title
    steps:
      - expect: {css: "h2.title", toContainText: Tea API} # now: h1.title
  - name: folds a tag
    steps:
      - click: {css: "h4#operations-tag-teas button"} # now: #operations-tag-teas button
      - expect: {text: List the teas, toBeHidden: true}
  - name: fills a parameter
    steps:
      - click: {text: List the teas}
      - click: {role: button, name: Try it out}
      - fill: {placeholder: "search - Part of a name", value: sencha} # now: input[placeholder=search]
      - click: {role: button, name: Execute}
      - expect: {css: ".request-url", toContainText: search=sencha}
  - name: shows the schema of a reply
    steps:
      - click: {text: List the teas}
      - click: {css: "a.tablinks[data-name=model]"} # now: button[data-name=model]
      - expect: {css: ".opblock .model-box", nth: 0, toBeVisible: true}
  - name: folds the schemas
    steps:
      - click: {css: "section.models > h4 > span"} # now: .models-control
      - expect: {css: "#model-Tea", toBeHidden: true}
  - name: authorizes with a password
    steps:
      - click: {css: ".btn.authorize"}
      - fill: {css: "input[name=username]", value: annlee}
      - fill: {css: "input[type=password]", value: s3cret-word}
      - click: {role: button, name: "Authorize", within: {css: ".auth-container:nth-child(2)"}} # now: .auth-container:nth-child(2) .authorize
      - expect: {text: Logout, toBeVisible: true}
