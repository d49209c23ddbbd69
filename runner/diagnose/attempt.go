package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/compare"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// attempt is one attempt of the test, from the run that is diagnosed or from one of the search's own.
type attempt struct {
	compare.Timeline
	trace  *conditions.Trace // nil for a recorded attempt
	seed   int
	forced bool // its conditions changed what happened, and did not only record it

	events   []*event // steps, requests, timers and animations, each kind in the order in which it is counted
	matching map[string][]*event
}

// event is a step, a request, a timer or an animation. Times are milliseconds from the attempt's start.
type event struct {
	kind       specs.EventKind
	text       string
	start, end int64
	open       bool // it had not ended when the attempt did
	index      int  // among the timeline's steps or requests
}

func (e *event) length() int64 { return e.end - e.start }

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

func newAttempt(a evidence.Attempt, raw evidence.RawData, trace *conditions.Trace) *attempt {
	t := &attempt{Timeline: compare.NewTimeline(a, raw), trace: trace, matching: map[string][]*event{}}
	for i, s := range raw.Steps {
		t.events = append(t.events, &event{specs.StepEvent, s.Title, s.AtMS, s.AtMS + s.DurationMS, false, i})
	}
	for i, r := range raw.Requests {
		if strings.HasPrefix(r.URL, "http") && r.Type != "websocket" {
			// Of a reply that the page never reads, the browser reports the head and no end.
			unanswered := r.Pending && r.Status == 0
			end := compare.End(r)
			if r.Pending && !unanswered {
				end = r.AtMS
			}
			t.events = append(t.events, &event{specs.RequestEvent, conditions.RequestText(r.Method, r.URL), r.AtMS, end, unanswered, i})
		}
	}
	if trace != nil {
		timers := slices.Clone(trace.Timers)
		// An experiment counts a timer when it is due, so that those that are cleared do not count.
		counted := func(t conditions.Timer) int64 {
			if t.Kind == specs.AnimationEvent {
				return t.StartMS
			}
			return cmp.Or(t.FiredMS, t.EndMS)
		}
		slices.SortStableFunc(timers, func(a, b conditions.Timer) int { return cmp.Compare(counted(a), counted(b)) })
		for _, timer := range timers {
			t.events = append(t.events, &event{timer.Kind, timer.Text, timer.StartMS, timer.EndMS, timer.Pending, -1})
		}
	}
	return t
}

// skipTo forgets the events before a step, and reports whether there were steps among them.
func (a *attempt) skipTo(step specs.Event) bool {
	first := a.find(step)
	if first == nil || first.index == 0 {
		return false
	}
	a.events = slices.DeleteFunc(a.events, func(e *event) bool {
		return e.start < first.start || e.kind == specs.StepEvent && e.index < first.index
	})
	clear(a.matching)
	return true
}

// addMissingMessages gives a failure, as open events, the messages that all passes got and that it did not. A message is
// not heard of until it arrives, so one that is later than the attempt's end leaves no other sign.
func (a *attempt) addMissingMessages(passes []*attempt) {
	if len(passes) == 0 {
		return
	}
	steps := a.steps()
	for _, message := range passes[0].filter(func(e *event) bool { return e.kind == specs.MessageEvent }) {
		name := specs.Event{Kind: message.kind, Text: message.text}
		name.Skip = slices.Index(passes[0].all(name), message)
		// It is taken to have been awaited since the step in which, or after which, it came in the pass.
		begun := len(filter(passes[0].steps(), func(step *event) bool { return step.start <= message.end }))
		inAll := !slices.ContainsFunc(passes, func(pass *attempt) bool { return pass.find(name) == nil })
		if inAll && len(a.all(name)) == name.Skip && begun > 0 && begun <= len(steps) {
			a.events = append(a.events, &event{message.kind, message.text, steps[begun-1].start, a.DurationMS, true, -1})
			clear(a.matching)
		}
	}
}

func (a *attempt) passed() bool { return a.Status == classify.StatusPassed }

// all lists the events that have a name's kind and text.
func (a *attempt) all(name specs.Event) []*event {
	key := string(name.Kind) + " " + name.Text
	found, known := a.matching[key]
	if !known {
		matches := func(text string) bool { return text == name.Text }
		if strings.Contains(name.Text, "*") {
			matches = regexp.MustCompile(name.Pattern()).MatchString
		}
		found = a.filter(func(e *event) bool { return e.kind == name.Kind && matches(e.text) })
		a.matching[key] = found
	}
	return found
}

// find returns the event that an experiment would take a name to mean, or nil.
func (a *attempt) find(name specs.Event) *event {
	if all := a.all(name); name.Skip < len(all) {
		return all[name.Skip]
	}
	return nil
}

func (a *attempt) filter(keep func(*event) bool) []*event { return filter(a.events, keep) }

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func firstOf[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// failingStep is nil for a failure outside any step.
func (a *attempt) failingStep() *event {
	index := a.FailingStep()
	for _, e := range a.events {
		if e.kind == specs.StepEvent && e.index == index {
			return e
		}
	}
	return nil
}

// failedAt is when the attempt failed, or when it ended.
func (a *attempt) failedAt() int64 {
	if step := a.failingStep(); step != nil {
		return step.end
	}
	return a.DurationMS
}

// steps lists the steps up to the failing one.
func (a *attempt) steps() []*event {
	failing := a.failingStep()
	return a.filter(func(e *event) bool { return e.kind == specs.StepEvent && (failing == nil || e.index <= failing.index) })
}

// shortestWait tells a step that failed by waiting in vain from one that failed at once.
const shortestWait = 500

// ranOutWaiting reports whether the attempt failed in a wait that an event outlasted.
func (a *attempt) ranOutWaiting(e *event) bool {
	step := a.failingStep()
	return step != nil && step.length() >= shortestWait && e.start < step.end && (e.open || e.end > step.end)
}

// stepKind is how a step meets a page that is not ready for it.
type stepKind int

const (
	acting  stepKind = iota // it goes ahead
	reading                 // it takes what is there
	waiting                 // it tries until the page is ready
	offPage                 // it does not touch the page
)

var readingVerbs = regexp.MustCompile(`^(save|evaluate.*|textContent|inner(Text|HTML)|inputValue|getAttribute|is[A-Z].*|count|` +
	`title|content|boundingBox|screenshot|ariaSnapshot|querySelector.*|cookies|storageState|request)$`)

func kindOf(step *event) stepKind {
	switch verb, _, _ := strings.Cut(step.text, " "); {
	case strings.HasPrefix(verb, "expect(") || slices.Contains([]string{"waitForTimeout", "mock", "route", "dialog"}, verb):
		return offPage
	case readingVerbs.MatchString(verb):
		return reading
	case !compare.IsAction(evidence.Step{Title: step.text}):
		return waiting
	}
	return acting
}

// doesNotWait reports whether a step can come too early for the page.
func doesNotWait(step *event) bool { return kindOf(step) == acting || kindOf(step) == reading }
