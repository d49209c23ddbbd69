before:
  - goto: /
flows:
  start:
    - click: {css: .xgplayer-start}
    - expect: {css: "#state", toContainText: playing}
    - hover: {css: "#lesson"}
tests:
  - name: starts from the big button
    steps:
      - click: {css: ".xgplayer-start .xgplayer-icon-play"} # now: .xgplayer-start .xg-icon-play
      - expect: {css: "#state", toContainText: playing}
  - name: pauses
    steps:
      - use: start
      - click: {css: "xg-play"} # now: .xgplayer-play
      - expect: {css: "#state", toContainText: paused}
  - name: shows the length
    steps:
      - use: start
      - expect: {css: ".xgplayer-time span:nth-child(2)", toHaveText: "01:30"} # now: .time-duration
  - name: shows the position
    steps:
      - use: start
      - evaluate: "{ const video = document.querySelector('video'); video.pause(); video.currentTime = 42; }"
      - expect: {css: ".xgplayer-time-current", toHaveText: "00:42"} # now: .time-current
  - name: seeks
    steps:
      - use: start
      - click: {css: ".xgplayer-controls > .xgplayer-progress"} # now: .xgplayer-progress
      - expect: {css: "#state", toHaveText: {regex: 'at 4\ds'}}
  - name: mutes
    steps:
      - use: start
      - click: {css: ".xgplayer-volume > xg-icon"} # now: .xgplayer-volume > .xgplayer-icon
      - expect: {css: "#state", toContainText: muted}
  - name: shows the speed
    steps:
      - use: start
      - expect: {css: ".xgplayer-playbackrate .name", toHaveText: 1x} # now: .xgplayer-playbackrate .icon-text
  - name: plays faster
    steps:
      - use: start
      - hover: {text: 1x, exact: true, visible: true}
      - click: {css: "li[cname='1.5']"} # now: li[rate='1.5']
      - expect: {css: "#state", toContainText: speed 1.5}
  - name: fills the page
    steps:
      - use: start
      - click: {xpath: "//xg-controls/xg-cssfullscreen"} # now: .xgplayer-cssfullscreen
      - expect: {css: "#lesson", toContainClass: xgplayer-is-cssfullscreen}
  - name: offers a screenshot
    steps:
      - use: start
      - expect: {css: ".xgplayer-screenshot span", toHaveText: Screenshot} # now: .xgplayer-shot span
