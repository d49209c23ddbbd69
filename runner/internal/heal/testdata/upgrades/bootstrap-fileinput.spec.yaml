before:
  - mock: {url: "**/upload", json: {}}
  - goto: /
  - evaluate: choose("invoice.txt")
  - expect: {css: .file-footer-caption, visible: true, toContainText: invoice.txt}
tests:
  - name: names the chosen file
    steps:
      - expect: {css: ".kv-fileinput-caption .file-caption-name", toHaveAttribute: {title: invoice.txt}} # now: input.file-caption-name
  - name: says that the file is still to be sent
    steps:
      - expect: {css: ".file-actions .file-upload-indicator", toHaveAttribute: {title: Not uploaded yet}} # now: .kv-preview-thumb > .file-thumbnail-footer .file-upload-indicator
  - name: clears the choice
    steps:
      - click: {title: "Clear selected files"} # now: .fileinput-remove-button
      - expect: {text: drop files here, toBeVisible: true}
  - name: closes the previews
    steps:
      - click: {xpath: "//div[@class='close fileinput-remove']"} # now: .file-preview > .fileinput-remove
      - expect: {text: drop files here, toBeVisible: true}
  - name: removes one file
    steps:
      - click: {css: ".file-footer-buttons .glyphicon-trash"} # now: .kv-preview-thumb > .file-thumbnail-footer .kv-file-remove i
      - expect: {css: .file-preview-frame, toHaveCount: 0}
  - name: sends one file
    steps:
      - click: {css: "button.btn-xs.kv-file-upload"} # now: .kv-preview-thumb > .file-thumbnail-footer .kv-file-upload
      - expectRequest: POST /upload
  - name: sends all files
    steps:
      - click: {css: ".input-group-btn .glyphicon-upload"} # now: .fileinput-upload-button i
      - expectRequest: POST /upload
  - name: shows a file in detail
    steps:
      - click: {title: "View details: invoice.txt"} # now: .kv-preview-thumb > .file-thumbnail-footer .kv-file-zoom
      - expect: {css: .modal.in, toContainText: invoice.txt}
  - name: closes the details
    steps:
      - click: {title: View details, visible: true}
      - click: {css: ".file-preview-detail-modal .close"} # now: #kvFileinputModal .btn-kv-close
      - expect: {css: .modal.in, toHaveCount: 0}
  - name: dismisses the refusal of another type
    steps:
      - evaluate: choose("stock.csv")
      - expect: {css: .kv-fileinput-error, toContainText: Invalid extension}
      - click: {css: "span.kv-error-close"} # now: .kv-error-close
      - expect: {css: .kv-fileinput-error, toBeHidden: true}
