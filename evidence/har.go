package evidence

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// harFile holds an attempt's requests in the HTTP Archive format, version 1.2. Fields that start with an underscore are
// extensions, named as Chromium's developer tools name them.
const harFile = "network.har"

type harLog struct {
	Version string     `json:"version"`
	Creator harCreator `json:"creator"`
	Entries []harEntry `json:"entries"`
}

type harCreator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type harEntry struct {
	StartedDateTime string           `json:"startedDateTime"`
	Time            int64            `json:"time"`
	Request         harRequest       `json:"request"`
	Response        harResponse      `json:"response"`
	Cache           struct{}         `json:"cache"`
	Timings         map[string]int64 `json:"timings"`
	ResourceType    string           `json:"_resourceType"`
	Messages        []harMessage     `json:"_webSocketMessages,omitempty"`
}

// harHead is what a request and a response have in common.
type harHead struct {
	HTTPVersion string    `json:"httpVersion"`
	Cookies     []harPair `json:"cookies"`
	Headers     []harPair `json:"headers"`
	HeadersSize int       `json:"headersSize"`
	BodySize    int64     `json:"bodySize"`
}

type harRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	harHead
	QueryString []harPair `json:"queryString"`
	PostData    *harText  `json:"postData,omitempty"`
}

type harResponse struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	harHead
	Content     harContent `json:"content"`
	RedirectURL string     `json:"redirectURL"`
	Error       string     `json:"_error,omitempty"`
}

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type harText struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Comment  string `json:"comment,omitempty"`
}

type harContent struct {
	Size int64 `json:"size"`
	harText
}

type harMessage struct {
	Type   string  `json:"type"`
	Time   float64 `json:"time"` // in Unix seconds
	Opcode int     `json:"opcode"`
	Data   string  `json:"data"`
}

// newHAR turns the requests of an attempt that began at start into a HAR document.
func newHAR(version string, start time.Time, requests []Request) map[string]harLog {
	log := harLog{Version: "1.2", Creator: harCreator{"retrial", version}}
	for _, q := range requests {
		log.Entries = append(log.Entries, newHAREntry(start, q))
	}
	return map[string]harLog{"log": log}
}

func newHAREntry(start time.Time, q Request) harEntry {
	address, _, _ := strings.Cut(q.URL, "#")
	entry := harEntry{
		StartedDateTime: start.Add(time.Duration(q.AtMS) * time.Millisecond).UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            q.DurationMS, Timings: map[string]int64{"send": 0, "wait": q.DurationMS, "receive": 0}, ResourceType: q.Type,
		Request: harRequest{Method: q.Method, URL: address, harHead: newHARHead(q.RequestHeaders, q.RequestBody), QueryString: harQuery(address)},
		Response: harResponse{
			Status: q.Status, StatusText: http.StatusText(q.Status), harHead: newHARHead(q.ResponseHeaders, q.ResponseBody),
			Content: newHARContent(q.ResponseHeaders, q.ResponseBody), RedirectURL: q.ResponseHeaders["location"], Error: q.Error,
		},
	}
	if q.RequestBody != nil {
		entry.Request.PostData = new(newHARContent(q.RequestHeaders, q.RequestBody).harText)
	}
	if q.Pending && q.Status == 0 {
		entry.Response.Error = "it had no answer when the attempt ended"
	}
	for _, frame := range q.Frames {
		message := harMessage{Type: "receive", Time: float64(start.UnixMilli()+frame.AtMS) / 1000, Opcode: 1, Data: frame.Text}
		if frame.Sent {
			message.Type = "send"
		}
		if frame.Text == "" && frame.Note != "" {
			message.Opcode = 2 // binary
		}
		entry.Messages = append(entry.Messages, message)
	}
	return entry
}

func newHARHead(headers map[string]string, body *Body) harHead {
	const unknown = -1
	head := harHead{Cookies: []harPair{}, Headers: []harPair{}, HeadersSize: unknown, BodySize: unknown}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		// Masking and cutting change a body's length, and a replay with the original one would hang or be cut short.
		if name == "content-length" && (body == nil || int64(len(body.Text)) != body.Size) {
			continue
		}
		for value := range strings.SplitSeq(headers[name], "\n") {
			head.Headers = append(head.Headers, harPair{name, value})
		}
	}
	return head
}

func newHARContent(headers map[string]string, body *Body) harContent {
	body = cmp.Or(body, &Body{})
	return harContent{body.Size, harText{MimeType: cmp.Or(headers["content-type"], "x-unknown"), Text: body.Text, Comment: body.Note}}
}

func harQuery(address string) []harPair {
	pairs := []harPair{}
	if u, err := url.Parse(address); err == nil {
		query := u.Query()
		for _, name := range slices.Sorted(maps.Keys(query)) {
			for _, value := range query[name] {
				pairs = append(pairs, harPair{name, value})
			}
		}
	}
	return pairs
}
