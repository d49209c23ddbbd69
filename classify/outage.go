package classify

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"
)

// outage checks for Block or Unreachable: first the main document, then what stands behind the page.
func (f Facts) outage(cause Cause) (Judgement, bool) {
	if f.DeadServer != "" {
		return saw(f.DeadServer), false
	}
	d := f.Document
	if d.outage() == cause {
		return f.documentOutage()
	}
	notIt := d.String()
	var explaining []Request
	var defect string
	failed := f.failedDependencies(cause)
	if len(failed) > 0 {
		defect = f.defect(endOfTime, f.firstOutage())
	}
	for _, r := range failed {
		// The test was waiting for the very answer to a request of its own.
		if why := cmp.Or(f.whyItExplainsNothing(r), defect); why != "" && r.Kind != Own {
			notIt = f.describe(r) + ", but " + why
		} else {
			explaining = append(explaining, r)
		}
	}
	if len(explaining) == 0 {
		return saw(notIt), false
	}
	first := explaining[0]
	j := Judgement{Event: f.describe(first), Service: first.service(), Awaited: keysOf(explaining)}
	for _, r := range explaining {
		j.RetryAfter = max(j.RetryAfter, r.RetryAfter)
	}
	return j, true
}

func (f Facts) documentOutage() (Judgement, bool) {
	d := f.Document
	event := d.String()
	if d.Challenge != "" {
		event = fmt.Sprintf("%s is a bot challenge (%s)", d.URL, d.Challenge)
	}
	// What a gateway's or a challenge's own page goes on to request and to throw says nothing of the app.
	for _, r := range slices.Backward(f.Requests) {
		if r.Kind == MainPage && r.URL == d.URL {
			if defect := f.defect(r.Start, r.Start); defect != "" {
				return saw(event + ", but " + defect), false
			}
			break
		}
	}
	return Judgement{Event: event, Service: originOf(d.URL), RetryAfter: d.RetryAfter}, true
}

// failedDependencies returns the requests that the failing step could depend on and whose answers show the cause.
func (f Facts) failedDependencies(cause Cause) []Request {
	return slices.DeleteFunc(append(f.dependencies(), f.latestOwnRequests()...), func(r Request) bool {
		return r.Kind == MainPage || r.Kind == Frame || r.outage() != cause
	})
}

// latestOwnRequests returns the test's latest request and those that were under way when it began, unless the test
// has acted on a page since.
func (f Facts) latestOwnRequests() []Request {
	own := f.requestsWhere(func(r Request) bool { return r.Kind == Own })
	if len(own) == 0 || own[len(own)-1].Start < f.Action.Start {
		return nil
	}
	latest := own[len(own)-1].Start
	return slices.DeleteFunc(own, func(r Request) bool { return !r.Pending && r.End < latest })
}

// endOfTime is later than any event.
const endOfTime = time.Duration(math.MaxInt64)

func (f Facts) whyItExplainsNothing(r Request) string {
	switch {
	case f.Ambiguous:
		return "that does not make a locator match several elements"
	case f.Document.IsErrorPage():
		return f.Document.String()
	case r.Tolerated:
		return "the test is known to pass while it fails"
	case f.At > 0 && r.End > f.At && (!r.setOff || r.isPoll):
		return "that came after the failure"
	}
	if later, up := f.signOfLife(r); up {
		return fmt.Sprintf("the service was up: %s later", f.describe(later))
	}
	return ""
}

// firstOutage is when a request that the page depends on first showed one. What the page throws from then on may be
// its echo.
func (f Facts) firstOutage() time.Duration {
	first := endOfTime
	for _, r := range f.dependencies() {
		if r.outage() != "" && !r.Tolerated {
			if _, up := f.signOfLife(r); !up {
				first = min(first, r.End)
			}
		}
	}
	return first
}

// signOfLife finds a later request whose answer shows that the failed one's service was up.
func (f Facts) signOfLife(failed Request) (Request, bool) {
	// An endpoint that fails again and again is judged from its first failure, or the last would never have a later answer.
	key, since := failed.key, failed
	for _, r := range slices.Backward(f.Requests) {
		if r.Start >= failed.Start || r.Kind != failed.Kind || r.Pending || r.key != key {
			continue
		}
		if r.outage() == "" {
			break
		}
		since = r
	}
	for _, r := range f.Requests {
		if r.Start <= since.Start || !r.Pending && r.End < since.End || !r.gotOrdinaryAnswer() {
			continue
		}
		switch {
		case r.Kind == failed.Kind && r.Start > failed.Start && r.key == key && r.host == failed.host:
			return r, true
		case !r.isCallTo(failed):
		case failed.Kind == API:
			return r, true
		case r.setOff && !r.repeats && (since.End < f.Action.Start || failed.Kind == Socket && since.End < r.Start):
			return r, true // the page went on working without the script or the socket
		}
	}
	return Request{}, false
}

// defect names a sign that the latest action met a fault of the app: an error status for a request that began before
// one time, or an exception before the other. It returns "" if there is none.
func (f Facts) defect(requestsBefore, errorsBefore time.Duration) string {
	for _, r := range f.consequences() {
		if r.Start < requestsBefore && r.Kind != Own && r.outage() == "" && r.isUnusualError() {
			return "the latest action also got an error: " + f.describe(r)
		}
	}
	for _, e := range f.PageErrors {
		if e.At >= f.Action.Start && e.At < errorsBefore && !e.Routine {
			return "the latest action had made the page throw " + e.Text
		}
	}
	return ""
}

// isUnusualError reports whether the request got a 500, or another error status that is not routine.
func (r Request) isUnusualError() bool {
	routine := r.Status == http.StatusUnauthorized || r.Routine && !isServerFault(r.Status)
	return IsErrorStatus(r.Status) && !r.Expected && !routine
}

// describe says how a request ended, in the manner of a sentence.
func (f Facts) describe(r Request) string {
	name := r.Method + " " + f.shortAddress(r)
	if r.Kind == Socket {
		name = "the WebSocket " + f.shortAddress(r)
	}
	switch {
	case r.Challenge != "":
		return fmt.Sprintf("%s met a bot challenge (%s)", name, r.Challenge)
	case r.NetworkError != "" && !IsErrorStatus(r.Status):
		return fmt.Sprintf("%s failed in the network (%s)", name, r.NetworkError)
	}
	return fmt.Sprintf("%s answered %d", name, r.Status)
}

// service names what a request went to, as Judgement.Service does.
func (r Request) service() string {
	switch r.Kind {
	case API:
		return "the API at " + originOf(r.URL)
	case Asset, Socket:
		return withoutQuery(r.URL)
	default:
		return originOf(r.URL)
	}
}

// ServicesThatAnswered lists the services that gave one of the attempt's requests an ordinary answer.
func (f Facts) ServicesThatAnswered() []string {
	var services []string
	arriving := Request{Kind: MainPage, URL: f.Document.URL, Status: f.Document.Status, Challenge: f.Document.Challenge}
	for _, r := range append(slices.Clip(f.Requests), arriving) {
		if !r.Background && r.gotOrdinaryAnswer() && !IsRedirect(r.Status) && (r.Kind != API || !r.looksStatic()) {
			services = append(services, r.service())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(services)))
}
