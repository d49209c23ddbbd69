package evidence

// RawData is one attempt's timeline, as raw-data.json holds it. Times are milliseconds from the attempt's start.
type RawData struct {
	SchemaVersion int       `json:"schema_version"`
	Attempt       int       `json:"attempt"`
	Steps         []Step    `json:"steps"`
	Console       []Message `json:"console"`
	PageErrors    []Message `json:"page_errors"`
	Requests      []Request `json:"requests"`
	// Events holds the rest: crashes, dialogs, downloads, tabs.
	Events []Message `json:"events"`
	// ServerOutput holds the lines that the run's web servers printed meanwhile, perhaps for another test.
	ServerOutput []Message `json:"server_output,omitempty"`
	// Snapshot is the page as it was when the attempt failed.
	Snapshot *Snapshot `json:"snapshot,omitempty"`
	// Caps says what was left out because there was too much of it.
	Caps []string `json:"caps,omitempty" mask:"sentence"`
}

// Step is one step as it ran.
type Step struct {
	Place
	Title      string    `json:"title"`               // never holds a typed value
	Value      string    `json:"value,omitempty"`     // what was typed, masked for a password field
	Status     string    `json:"status" mask:"never"` // "passed", "failed", "healed" or "interrupted"
	AtMS       int64     `json:"at_ms"`
	DurationMS int64     `json:"duration_ms"`
	Error      string    `json:"error,omitempty"`
	Screenshot string    `json:"screenshot,omitempty" mask:"never"` // a file in the attempt's folder
	Snapshot   *Snapshot `json:"snapshot,omitempty"`
	Saw        string    `json:"saw,omitempty"` // what a check that passed found
}

// Message is a console line, a page error or another event.
type Message struct {
	AtMS   int64  `json:"at_ms"`
	Kind   string `json:"kind" mask:"never"` // a console level, or "error", "crash", "dialog", "download", "tab", "server"
	Text   string `json:"text"`
	Source string `json:"source,omitempty"` // a URL and line, a stack, or a web server's name
}

// Request is one request and what came of it.
type Request struct {
	AtMS       int64  `json:"at_ms"`
	DurationMS int64  `json:"duration_ms"`
	Method     string `json:"method" mask:"never"`
	URL        string `json:"url"`
	Type       string `json:"type" mask:"never"`
	Status     int    `json:"status,omitempty"`
	Error      string `json:"error,omitempty"`
	Pending    bool   `json:"pending,omitempty"` // it was still open when the attempt ended
	Background bool   `json:"background,omitempty"`
	// Headers have lower-case names. They are kept for documents and API calls.
	RequestHeaders  map[string]string `json:"request_headers,omitempty"`
	ResponseHeaders map[string]string `json:"response_headers,omitempty"`
	// Bodies are kept for fetches, XHRs, form posts and the test's own requests. One that is empty is nil.
	RequestBody  *Body `json:"request_body,omitempty"`
	ResponseBody *Body `json:"response_body,omitempty"`
	// Frames are the messages of a WebSocket, in order.
	Frames []SocketFrame `json:"frames,omitempty"`
}

// Capture is what was recorded in one attempt, before it is written.
type Capture struct {
	Raw         RawData
	Screenshot  []byte       // PNG; when it is nil, the video's last frame stands in
	Video       *FrameBuffer // may be nil
	Attachments []Attachment
}

// Attachment is a further file of an attempt: a step's or a heal's screenshot, a download, a trace.
type Attachment struct {
	Name string // a file name, already safe and unique in the attempt: see SafeName
	Data []byte
	Path string // where the content lies, when Data is nil; it is copied
	// Always keeps the file whatever the verdict, because the author asked for it.
	Always bool
}
