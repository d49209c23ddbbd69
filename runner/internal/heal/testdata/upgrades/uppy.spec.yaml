before:
  - goto: /
tests:
  - name: names the first file
    steps:
      - expect: {css: "li:first-child .uppy-DashboardItem-name", toHaveText: menu.txt} # now: [role=listitem]:first-child .uppy-Dashboard-Item-name
  - name: gives the size of a file
    steps:
      - expect: {css: "[title='menu.txt'] .uppy-DashboardItem-statusSize", toHaveText: 300 B} # now: [role=listitem]:first-child .uppy-Dashboard-Item-statusSize
  - name: counts the files
    steps:
      - expect: {css: ".uppy-DashboardContent-bar [role=heading]", toHaveText: 2 files selected} # now: .uppy-DashboardContent-title
  - name: removes the second file
    steps:
      - click: {css: ".uppy-DashboardItem-remove", within: {css: "li", hasText: prices.txt}} # now: [role=listitem]:nth-child(2) [aria-label='Remove file']
      - evaluate: {script: "uppy.getFiles().map(file => file.name).join()", equals: menu.txt}
  - name: opens the details of a file
    steps:
      - click: {css: "li:nth-child(2) button[title='Edit file']"} # now: [title='Edit file prices.txt']
      - expect: {css: .uppy-DashboardContent-titleFile, toHaveText: prices.txt}
  - name: captions a file
    steps:
      - click: {role: button, name: Edit file, nth: 0}
      - expect: {placeholder: File name, toBeFocused: true}
      - evaluate: "new Promise((done) => setTimeout(done, 150))" # queues behind the old version's timer that takes the focus back
      - fill: {css: "input[data-name=caption]", value: Spring menu} # now: #uppy-Dashboard-FileCard-input-caption
      - press: End
      - click: {role: button, name: Save changes}
      - evaluate: {script: "uppy.getFiles()[0].meta.caption", equals: Spring menu}
  - name: renames a file
    steps:
      - click: {role: button, name: Edit file, nth: 0}
      - expect: {placeholder: File name, toBeFocused: true}
      - evaluate: "new Promise((done) => setTimeout(done, 150))" # queues behind the old version's timer that takes the focus back
      - fill: {placeholder: File name, value: teas.txt}
      - press: End
      - click: {css: ".uppy-Dashboard-actions .uppy-c-btn-primary"} # now: .uppy-Dashboard-FileCard-actions [type=submit]
      - evaluate: {script: "uppy.getFiles()[0].meta.name", equals: teas.txt}
  - name: drops a change of name
    steps:
      - click: {role: button, name: Edit file, nth: 1}
      - expect: {placeholder: File name, toBeFocused: true}
      - evaluate: "new Promise((done) => setTimeout(done, 150))" # queues behind the old version's timer that takes the focus back
      - type: {placeholder: File name, value: old}
      - click: {role: button, name: "Cancel", within: {css: ".uppy-Dashboard-actions"}} # now: .uppy-Dashboard-FileCard-actions [type=button]
      - expect: {placeholder: File name, toBeHidden: true}
      - evaluate: {script: "uppy.getFiles()[1].meta.name", equals: prices.txt}
  - name: cancels the selection
    steps:
      - click: {xpath: "//div[@class='uppy-DashboardContent-bar']/div[1]/button"} # now: .uppy-DashboardContent-back
      - evaluate: {script: uppy.getFiles().length, equals: 0}
  - name: invites a drop
    steps:
      - goto: /?empty
      - expect: {css: ".uppy-Dashboard-dropFilesTitle", toContainText: Drop files here} # now: .uppy-Dashboard-AddFiles-title
  - name: offers to browse
    steps:
      - goto: /?empty
      - hover: {role: button, name: "browse", within: {css: ".uppy-DashboardTabs"}} # now: .uppy-Dashboard-browse
  - name: offers the reason for a failure
    steps:
      - click: {role: button, name: Upload 2 files}
      - hover: {css: "span.uppy-StatusBar-details"} # now: .uppy-StatusBar-details
