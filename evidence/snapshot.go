package evidence

// The files that hold the page as it was when an attempt failed.
const (
	FailurePageFile = "page.html"
	FailureAriaFile = "page.aria.yaml"
)

// Snapshot is a copy of a page at one moment: an HTML file that runs no script and loads nothing.
type Snapshot struct {
	File   string `json:"file" mask:"never"` // in the attempt's folder
	URL    string `json:"url"`
	Width  int    `json:"width"` // of the viewport, in CSS pixels
	Height int    `json:"height"`
	AtMS   int64  `json:"at_ms"`
}
