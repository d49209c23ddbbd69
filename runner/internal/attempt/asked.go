package attempt

import (
	"slices"

	"retrial/classify"
	"retrial/runner/internal/driver"
)

// This file follows what the test itself asks of the network: its own requests, its mocks and the statuses that it expects.

// StartOwn records a request that the test makes without a page. Its answer and its end are events like any other's.
func (r *Recorder) StartOwn(e driver.RequestStarted) {
	e.Type = "fetch"
	r.learnSecrets(e, nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requestStarted(r.Now(), e, true)
	r.bodies.expect(e.ID, r.open[e.ID])
}

// FailOwn ends a request of the test's own with an error that is in no browser's words. inNetwork is false if an
// answer arrived and could not be used.
func (r *Recorder) FailOwn(id, message string, inNetwork bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q := r.open[id]; q != nil {
		r.requestEnded(r.Now(), driver.RequestEnded{ID: id, Error: message})
		q.inNetwork = inNetwork
	}
}

// Mocked notes that the test answers or aborts such a request itself. It may come before the request's own events.
func (r *Recorder) Mocked(method, url string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.mocked) < maxRequests {
		r.mocked[method+" "+Shorten(url, maxText)] = true
	}
}

// ExpectStatus notes that the test asked for a status, which the latest request that has it therefore got rightly.
func (r *Recorder) ExpectStatus(status int) {
	if !classify.IsErrorStatus(status) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, q := range slices.Backward(r.requests.list()) {
		if q.Status == status && !q.Background {
			if q.expected = true; q.main || q.Start < r.action.Start {
				return
			}
		}
	}
}

func (r *Recorder) isExpected(q *request) bool {
	return q.expected || len(r.mocked) > 0 && r.mocked[q.Method+" "+q.URL]
}
