before:
  - goto: /
  - expect: {css: .plyr, toContainText: "01:30", timeout: 30s}
tests:
  - name: plays from the big button
    steps:
      - click: {css: ".plyr__play-large"} # now: .plyr__control--overlaid
      - expect: {css: .plyr, toContainClass: plyr--playing}
  - name: pauses
    steps:
      - click: {css: ".plyr__controls [data-plyr=play]"}
      - expect: {css: .plyr, toContainClass: plyr--playing}
      - click: {css: "button[data-plyr=pause]"} # now: .plyr__controls [data-plyr=play]
      - evaluate: {script: video.paused, equals: true}
  - name: skips ahead
    steps:
      - click: {role: button, name: "Forward 10 secs"} # now: [data-plyr=fast-forward]
      - expect: {css: .plyr__time--current, toHaveText: "00:10"}
  - name: seeks to the middle
    steps:
      - fill: {css: "input.plyr__progress--seek", value: "50"} # now: [data-plyr=seek]
      - expect: {css: .plyr__time--current, toHaveText: "00:45"}
  - name: mutes
    steps:
      - click: {css: ".plyr__controls > button[data-plyr=mute]"} # now: [data-plyr=mute]
      - evaluate: {script: video.muted, equals: true}
  - name: turns the volume down
    steps:
      - fill: {css: ".plyr__volume--input", value: "0"} # now: [data-plyr=volume]
      - evaluate: {script: video.volume, equals: 0}
  - name: shows the captions
    steps:
      - click: {css: ".plyr__controls > button:nth-child(11)"} # now: [data-plyr=captions]
      - expect: {css: .plyr, toContainClass: plyr--captions-active}
  - name: fills the screen
    steps:
      - click: {role: button, name: "Toggle Fullscreen"} # now: [data-plyr=fullscreen]
      - expect: {css: "[data-plyr=fullscreen]", toHaveAttribute: {aria-pressed: "true"}}
  - name: tells the length
    steps:
      - expect: {css: ".plyr__time .plyr__time--duration", toHaveText: "01:30"} # now: .plyr__time--duration
  - name: loads the whole lesson
    steps:
      - expect: {css: "progress.plyr__progress--buffer", toHaveAttribute: {value: "100"}} # now: .plyr__progress__buffer
