// Package compare sets two attempts of a test side by side. It pairs their steps and their requests, and finds the
// difference that best explains why they ended differently. It does no I/O.
package compare

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"retrial/classify"
	"retrial/evidence"
)

// PageError is the kind of a Timeline's message that is an uncaught error.
const PageError = "page error"

// Timeline is an attempt with what it recorded.
type Timeline struct {
	evidence.Attempt
	Steps    []evidence.Step
	Requests []evidence.Request
	Messages []evidence.Message // console lines, page errors and other events, by time
	Caps     []string
}

// NewTimeline joins an attempt and its raw data.
func NewTimeline(a evidence.Attempt, raw evidence.RawData) Timeline {
	messages := slices.Concat(raw.PageErrors, raw.Console, raw.Events)
	for i := range raw.PageErrors {
		messages[i].Kind = PageError
	}
	slices.SortStableFunc(messages, func(a, b evidence.Message) int { return cmp.Compare(a.AtMS, b.AtMS) })
	return Timeline{Attempt: a, Steps: raw.Steps, Requests: raw.Requests, Messages: messages, Caps: raw.Caps}
}

// StepAt is the index of the latest step that had begun at a time.
func (t Timeline) StepAt(ms int64) int {
	return max(0, sort.Search(len(t.Steps), func(i int) bool { return t.Steps[i].AtMS > ms })-1)
}

// FailingStep is the index of the step that failed the attempt, or -1. Of a step that holds others, such as
// Playwright's toPass, it is the last inner one that failed.
func (t Timeline) FailingStep() int {
	if t.Status != classify.StatusFailed {
		return -1
	}
	found := slices.IndexFunc(t.Steps, func(s evidence.Step) bool { return failed(s) && s.Error != "" })
	for _, i := range slices.Backward(lastTries(t.Steps)) {
		if i > found && failed(t.Steps[i]) && (found < 0 || holds(t.Steps[found], t.Steps[i])) {
			return i
		}
	}
	return found
}

// Contrast picks the two attempts whose comparison says most: the one with the number key, and one that passed, or
// else one that failed in another way. They come in their order.
func Contrast(timelines []Timeline, key int) (a, b Timeline, ok bool) {
	if len(timelines) < 2 {
		return a, b, false
	}
	i := max(0, slices.IndexFunc(timelines, func(t Timeline) bool { return t.Number == key }))
	a = timelines[i]
	unlike := func(t Timeline) int {
		switch {
		case t.Status == classify.StatusPassed:
			return 3
		case t.Status != classify.StatusFailed:
			return 0
		case t.Signature != a.Signature || t.Cause != a.Cause:
			return 2
		}
		return 1
	}
	b = slices.MaxFunc(slices.Concat(timelines[:i], timelines[i+1:]), func(x, y Timeline) int { return unlike(x) - unlike(y) })
	if a.Number > b.Number {
		a, b = b, a
	}
	return a, b, true
}

// IsError reports whether a message is a page error, a crash or an error on the console.
func IsError(m evidence.Message) bool {
	return m.Kind == PageError || m.Kind == "error" || m.Kind == "crash"
}

// End is when a request ended, or when the attempt did if the request was still open.
func End(r evidence.Request) int64 { return r.AtMS + r.DurationMS }

// IsAction reports whether a step does something, as against checking or waiting.
func IsAction(s evidence.Step) bool {
	return !strings.HasPrefix(strings.ToLower(s.Title), "expect") && !strings.HasPrefix(strings.ToLower(s.Title), "wait")
}

func failed(s evidence.Step) bool { return s.Status == "failed" }

func holds(outer, inner evidence.Step) bool {
	return inner.AtMS >= outer.AtMS && inner.AtMS < outer.AtMS+outer.DurationMS
}

var numberedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w*\d\w*`) })

// WithoutNumbers goes further than classify.WithoutIDs: it takes any word with a digit in it for an id, as in
// /orders/17 and main.3f9a1c.js.
func WithoutNumbers(text string) string {
	const enough = 500
	return numberedWord().ReplaceAllString(classify.WithoutIDs(text[:min(len(text), enough)]), "<id>")
}
