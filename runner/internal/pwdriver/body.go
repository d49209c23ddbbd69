package pwdriver

import (
	"context"
	"encoding/base64"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// sentBodyHeader is the made-up header in which node/launcher.cjs hands over what a request of Firefox sent.
const sentBodyHeader = ":body"

// SentBodiesScript is the module with which Playwright's server gets the bodies of Firefox's requests.
func SentBodiesScript() []byte {
	script, _ := nodeScripts.ReadFile("node/sent-bodies.cjs") // it is embedded
	return script
}

// readRequest reports a request's body, and the cookies that Playwright leaves out of its first account of the headers.
func (s *session) readRequest(id string, r pw.Request) {
	recorded := driver.RecordsRequest(r.ResourceType(), r.Method())
	if !recorded && r.ResourceType() != "document" {
		return
	}
	data, _ := r.PostDataBuffer()
	if recorded && len(data) > 0 {
		s.emit(driver.BodyRead{ID: id, Data: data})
	}
	headers, _ := askForEvidence(s, r.AllHeaders) // a request that has gone with its page has no cookies to tell of
	s.tellCookies(headers["cookie"])
	// Playwright is not told what a Blob holds, but the type shows that there is a body.
	if encoded, has := headers[sentBodyHeader]; recorded && len(data) == 0 && (has || headers["content-type"] != "" && r.Method() != "GET") {
		data, _ = base64.StdEncoding.DecodeString(encoded)
		s.emit(driver.BodyRead{ID: id, Data: data, Failed: len(data) == 0})
	}
}

// readReply reports the body of a reply that has ended, and the cookies that it set. Firefox tells those
// with the other headers.
func (s *session) readReply(id string, response pw.Response) {
	r := response.Request()
	if driver.ReadsReply(r.ResourceType(), r.Method(), response.Status(), response.Headers()) {
		data, err := askForEvidence(s, response.Body)
		s.emit(driver.BodyRead{ID: id, Reply: true, Data: data, Failed: err != nil})
	}
	if s.browser.launch.Name != "firefox" && driver.RecordsRequest(r.ResourceType(), r.Method()) {
		headers, _ := askForEvidence(s, response.AllHeaders)
		s.tellCookies(headers["set-cookie"])
	}
}

func (s *session) tellCookies(header string) {
	if header != "" {
		s.emit(driver.CookiesSeen{Header: header})
	}
}

// askForEvidence makes a call whose failure is only a gap. Playwright's events wait for their listeners, so it needs a goroutine of its own.
func askForEvidence[T any](s *session, call func() (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), driver.BodyDeadline)
	defer cancel()
	return await(ctx, s.gone, call)
}
