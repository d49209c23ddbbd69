before:
  - goto: /
  - click: {css: "[contenteditable=true] p", timeout: 30s}
tests:
  - name: takes a text
    steps:
      - fill: {css: ".jodit_wysiwyg", value: Sold out} # now: .jodit-wysiwyg
      - expect: {css: "[contenteditable=true]", toHaveText: Sold out}
  - name: makes the text bold
    steps:
      - press: Control+A
      - click: {css: ".jodit_toolbar_btn-bold"} # now: [data-ref=bold] button
      - expect: {css: "[contenteditable=true] strong", toHaveText: Fresh tea is in}
  - name: fills the window
    steps:
      - click: {css: "[aria-label='Open editor in fullsize']"} # now: [data-ref=fullsize] button
      - expect: {css: .jodit_fullsize, toHaveCount: 1}
  - name: makes a heading
    steps:
      - click: {css: "[aria-label='Insert format block']", nth: 0}
      - click: {css: ".jodit_toolbar_list h2"} # now: .jodit-popup h2
      - expect: {css: "[contenteditable=true] h2", toHaveText: Fresh tea is in}
  - name: inserts a link
    steps:
      - click: {css: "[aria-label='Insert link']", nth: 0}
      - fill: {css: "input[name=url]", value: "https://example.com/"}
      - fill: {placeholder: "Text", value: Our shop} # now: input[name=content]
      - click: {css: "button[type=submit]"}
      - expect: {css: "[contenteditable=true] a", toHaveText: Our shop}
  - name: has a link open in a new tab
    steps:
      - click: {css: "[aria-label='Insert link']", nth: 0}
      - fill: {css: "input[name=url]", value: "https://example.com/"}
      - check: {css: "input.jodit_checkbox[name=target]"} # now: input[name=target]
      - click: {css: ".jodit_link_insert_button"} # now: button[type=submit]
      - expect: {css: "[contenteditable=true] a", toHaveAttribute: {target: _blank}}
  - name: takes an image's address
    steps:
      - click: {css: "[aria-label='Insert Image']", nth: 0}
      - fill: {placeholder: "http://", value: /cup.png} # now: input[name=url]
      - expect: {css: "input[name=url]", toHaveValue: /cup.png}
  - name: describes an image
    steps:
      - click: {css: "[aria-label='Insert Image']", nth: 0}
      - fill: {css: "input[name=url]", value: /cup.png}
      - fill: {css: ".jodit_form input[name=text]", value: A cup} # now: input[name=text]
      - click: {css: form button}
      - expect: {css: "[contenteditable=true] img", toHaveAttribute: {alt: A cup}}
  - name: shows the source
    steps:
      - click: {css: "[aria-label='Change mode']", nth: 0}
      - expect: {css: "textarea.jodit_source_mirror", toHaveValue: {regex: '<p>Fresh tea is in</p>'}} # now: .jodit-source__mirror
  - name: counts the words
    steps:
      - expect: {xpath: "//div[@class='jodit_statusbar']/div[2]/span", toHaveText: "Words: 4"} # now: //span[starts-with(., 'Words')]
