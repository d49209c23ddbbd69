before:
  - goto: /
  - expect: {role: application, toContainText: "01:30", timeout: 30s}
tests:
  - name: plays from the big button
    steps:
      - click: {css: ".mejs-overlay-button"} # now: .mejs__overlay-button
      - evaluate: {script: video.paused, equals: false}
  - name: plays from the bar
    steps:
      - click: {css: ".mejs-playpause-button button"} # now: .mejs__playpause-button button
      - evaluate: {script: video.paused, equals: false}
  - name: seeks to the middle
    steps:
      - click: {css: ".mejs-time-slider"} # now: .mejs__time-slider
      - expect: {role: timer, toContainText: "00:4"}
  - name: mutes
    steps:
      - click: {css: ".mejs-controls button[title=Mute]"} # now: .mejs__volume-button button
      - evaluate: {script: video.muted, equals: true}
  - name: turns the volume down
    steps:
      - click: {xpath: "//a[contains(@class, 'mejs-horizontal-volume-slider')]"} # now: .mejs__horizontal-volume-slider
      - evaluate: {script: video.volume < 0.7, equals: true}
  - name: shows the English subtitles
    steps:
      - hover: {role: button, name: Captions/Subtitles}
      - click: {css: "label[for=mep_0_captions_en]"} # now: .mejs__captions-selector li:last-child label
      - expect: {css: "li:last-child input[type=radio]", toBeChecked: true}
  - name: starts at the beginning
    steps:
      - expect: {css: "span.mejs-currenttime", toHaveText: "00:00"} # now: .mejs__currenttime
  - name: tells the length
    steps:
      - expect: {css: "#mep_0 .mejs-duration", toHaveText: "01:30"} # now: .mejs__duration
  - name: starts at four fifths of the volume
    steps:
      - expect: {css: "a[role=slider][href]", toHaveAttribute: {aria-valuenow: "80"}} # now: .mejs__horizontal-volume-slider
