package attempt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

// Outcome is how an attempt ended.
type Outcome struct {
	Status          classify.Status
	Screenshot      []byte
	Missing         []evidence.Missing
	BrowserVersion  string
	PlaywrightTrace string // its path

	// Of a failed attempt.
	Failure         *evidence.Failure
	Judgement       classify.Judgement
	Signature       string
	Clues           []classify.Clue // the failure's JustBefore, with what tells whether passing attempts have them too
	UnderKnownIssue bool
	Permanent       bool      // a retry could not end otherwise, as with an invalid selector
	Leftover        *Leftover // what it may have left for a retry to pass on

	// Of a passing attempt.
	Tolerance []string // see classify.Facts.Tolerance
	Answered  []string // the keys of the requests that got a reply, in a retry
	AppErrors []string
}

// NotStarted is the outcome of an attempt that got no page to run on. The facts say why.
func NotStarted(facts classify.Facts) Outcome {
	const step, kind = "start the browser", "browser"
	return Outcome{
		Status: classify.StatusFailed, Judgement: classify.FindCause(facts), Signature: classify.Signature(step, kind, "", ""),
		Failure: &evidence.Failure{Step: step, Kind: kind, Message: cmp.Or(facts.Harness, facts.Crash)},
	}
}

// Decisive picks among the failures of one attempt, of which soft assertions allow several. A finding outranks the
// rest, and a timeout beside another failure was not by time alone.
func Decisive(failures []Outcome) Outcome {
	o := failures[max(0, slices.IndexFunc(failures, func(o Outcome) bool { return o.Judgement.Cause == classify.Finding }))]
	for _, other := range failures {
		if o.Judgement.Cause == classify.Timeout && other.Judgement.Cause != classify.Timeout {
			o.Judgement.Beside = cmp.Or(o.Judgement.Beside, other.Judgement.Event)
		}
	}
	return o
}

// bodyGrace is how long a passing retry waits for replies whose heads have arrived.
const bodyGrace = 500 * time.Millisecond

// FinalState is the state of a page whose test has passed. Take it before the page closes. In a retry it briefly waits
// for the ends of replies, which can be reported late, and which would seem to have been done without.
func (r *Recorder) FinalState(ctx context.Context, page string) *State {
	if r.settings.Retry {
		briefly, cancel := context.WithTimeout(ctx, bodyGrace)
		defer cancel()
		arriving := slices.DeleteFunc(r.Facts(page).Requests, func(q classify.Request) bool { return !q.Pending || q.Background || q.Status == 0 })
		_ = r.Await(briefly, func() bool { return r.haveReplies(arriving) })
	}
	return r.State(page)
}

// maxAppErrors is how many of them one pass lists.
const maxAppErrors = 10

// Passed is the outcome of an attempt whose steps all went through. It is a failure after all if the attempt passed
// on what an earlier one left.
func (r *Recorder) Passed(s *State) Outcome {
	if o, unearned := r.unearned(); unearned {
		o.Screenshot = s.Screenshot
		return o
	}
	o := Outcome{Status: classify.StatusPassed, Screenshot: s.Screenshot, Tolerance: s.facts.Tolerance(), AppErrors: s.facts.AppErrors()}
	o.AppErrors = o.AppErrors[:min(len(o.AppErrors), maxAppErrors)]
	for _, text := range o.AppErrors {
		r.Warn("it passed beside " + text)
	}
	for _, q := range s.facts.Requests {
		if r.settings.Retry && q.Status != 0 {
			o.Answered = append(o.Answered, q.Key())
		}
	}
	return o
}

// Warn adds a warning to the attempt, once however often it is given.
func (r *Recorder) Warn(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

// Warnings returns the attempt's warnings so far.
func (r *Recorder) Warnings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.warnings)
}

// WarnUnlessApp warns if something went through while the page showed a challenge or an error that nobody asked for.
// what begins the sentence, such as "the assertion at a.yaml:3 passed".
func (r *Recorder) WarnUnlessApp(what string, d classify.Document) {
	if d.Challenge != "" {
		r.Warn(fmt.Sprintf("%s on a bot challenge (%s), so it may have checked nothing", what, d.Challenge))
	} else if d.IsErrorPage() {
		r.Warn(fmt.Sprintf("%s on an error page: %s", what, d))
	}
}

// Document is the main document that the page showed.
func (s *State) Document() classify.Document {
	d := s.facts.Document
	d.Challenge = cmp.Or(d.Challenge, s.Challenge)
	return d
}
