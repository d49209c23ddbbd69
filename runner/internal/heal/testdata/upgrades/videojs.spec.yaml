before:
  - goto: /
  - expect: {css: .vjs-duration-display, toContainText: "2:00", timeout: 30s}
tests:
  - name: plays from the big button
    steps:
      - click: {css: "[aria-label='play video']"} # now: .vjs-big-play-button
      - expect: {css: "#diary", toContainClass: vjs-playing}
  - name: pauses
    steps:
      - click: {css: .vjs-big-play-button}
      - expect: {css: "#diary", toContainClass: vjs-playing}
      - click: {xpath: "//div[contains(@class, 'vjs-play-control')]"} # now: .vjs-play-control
      - expect: {css: "#diary", toContainClass: vjs-paused}
  - name: mutes
    steps:
      - click: {css: .vjs-big-play-button}
      - click: {css: ".vjs-control-bar > .vjs-mute-control"} # now: .vjs-mute-control
      - evaluate: {script: player.muted(), equals: true}
  - name: seeks to the middle
    steps:
      - click: {css: .vjs-big-play-button}
      - click: {role: slider, name: "video progress bar"} # now: .vjs-progress-holder
      - evaluate: {script: player.currentTime() > 50, equals: true}
  - name: plays faster
    steps:
      - click: {css: .vjs-big-play-button}
      - hover: {css: ".vjs-playback-rate"} # now: button.vjs-playback-rate
      - click: {css: .vjs-menu-item, hasText: 1.5x}
      - expect: {css: .vjs-playback-rate-value, toHaveText: 1.5x}
  - name: shows the captions
    steps:
      - click: {css: .vjs-big-play-button}
      - hover: {role: button, name: "Captions Menu"} # now: button.vjs-subs-caps-button
      - click: {css: .vjs-menu-item, hasText: English}
      - expect: {css: .vjs-text-track-display, toContainText: Pick two leaves}
  - name: colours the captions
    steps:
      - click: {css: .vjs-big-play-button}
      - click: Style the subtitles
      - select: {css: ".vjs-fg-color > select", value: Yellow} # now: .vjs-text-color > select
      - evaluate: {script: captionSettings.getValues().color, equals: "#FF0"}
  - name: enlarges the captions
    steps:
      - click: {css: .vjs-big-play-button}
      - click: Style the subtitles
      - select: {xpath: "//label[text()='Font Size']/following-sibling::select", value: "200%"} # now: .vjs-font-percent select
      - evaluate: {script: captionSettings.getValues().fontPercent, equals: 2}
  - name: restores the look of the captions
    steps:
      - click: {css: .vjs-big-play-button}
      - click: Style the subtitles
      - select: {css: .vjs-edge-style select, value: Raised}
      - click: {role: button, name: "Defaults"} # now: .vjs-default-button
      - expect: {css: .vjs-edge-style select, toHaveValue: none}
  - name: closes the settings
    steps:
      - click: {css: .vjs-big-play-button}
      - click: Style the subtitles
      - click: {css: ".vjs-tracksettings-controls button:last-child"} # now: .vjs-done-button
      - expect: {css: .vjs-edge-style select, toBeHidden: true}
  - name: starts at full volume
    steps:
      - click: {css: .vjs-big-play-button}
      - hover: {css: .vjs-mute-control}
      - expect: {css: "[aria-label='volume level']", toHaveAttribute: {aria-valuetext: "100%"}} # now: .vjs-volume-bar
