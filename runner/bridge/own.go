package bridge

import (
	"net/http"
	"slices"
	"time"

	"retrial/classify"
)

// ownRequest is one that the test made itself, through an APIRequestContext or an HTTP client in Node.
type ownRequest struct {
	id       string
	start    time.Duration
	ended    bool
	document classify.Document
}

// ownRequests holds the test's latest request, and those that were under way when it began.
type ownRequests []ownRequest

// followOwn takes an event of any request.
func (a *attempt) followOwn(m message, at time.Duration) {
	if m.Own {
		a.own = slices.DeleteFunc(a.own, func(r ownRequest) bool { return r.ended })
		a.own = append(a.own, ownRequest{id: m.Request, start: at, document: classify.Document{URL: m.URL}})
		return
	}
	i := slices.IndexFunc(a.own, func(r ownRequest) bool { return r.id == m.Request })
	if i < 0 {
		return
	}
	if r := &a.own[i]; m.Type == "response" {
		r.document.Status, r.document.Challenge = m.Status, classify.ChallengeHeader(m.Headers)
		a.recorder.StandIn(r.id)
	} else {
		r.ended, r.document.NetworkError = true, networkError(m.Error)
	}
}

// expect notes that the test asked for a status.
func (own ownRequests) expect(status int) {
	for i, r := range own {
		own[i].document.Expected = r.document.Expected || r.document.Status == status
	}
}

// unanswered returns the start of the oldest request since the action that still has no answer.
func (own ownRequests) unanswered(action classify.Span) (time.Duration, bool) {
	for _, r := range own {
		if !r.ended && r.start >= action.Start {
			return r.start, true
		}
	}
	return 0, false
}

// outage returns the answer that shows one, unless the test has acted on a page since. An API's 403 shows none.
func (own ownRequests) outage(action classify.Span) (classify.Document, bool) {
	if len(own) == 0 || own[len(own)-1].start < action.Start {
		return classify.Document{}, false
	}
	for _, r := range own {
		d := r.document
		if classify.FindCause(classify.Facts{Document: d}).Cause != classify.Finding && (d.Status != http.StatusForbidden || d.Challenge != "") {
			return d, true
		}
	}
	return classify.Document{}, false
}
