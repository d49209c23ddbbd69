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
// Of several like requests that wait for their answers, none is taken for the server's.
func (r *Recorder) Mocked(method, url string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	url, taken := Shorten(url, maxText), false
	for _, q := range r.open {
		if q.Method == method && q.URL == url && q.Status == 0 {
			if q.expected = true; !taken && !q.mocked {
				q.mocked, taken = true, true
			}
		}
	}
	if !taken && len(r.mocksAhead) < maxRequests {
		r.mocksAhead[method+" "+url]++
	}
}

// takeMock gives a new request the mock that was told of before it.
func (r *Recorder) takeMock(q *request) {
	if key := q.Method + " " + q.URL; r.mocksAhead[key] > 0 {
		r.mocksAhead[key]--
		q.mocked, q.expected = true, true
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
