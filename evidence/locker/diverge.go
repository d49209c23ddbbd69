package locker

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"retrial/classify"
	"retrial/evidence"
)

// trace is an attempt with its timeline.
type trace struct {
	evidence.Attempt
	steps    []evidence.Step
	requests []evidence.Request
	messages []evidence.Message // console, page errors and other events, by time
	caps     []string
	keys     []string // each request's identity; diverge sets it
}

func newTrace(a evidence.Attempt, raw evidence.RawData) trace {
	messages := slices.Concat(raw.PageErrors, raw.Console, raw.Events)
	for i := range raw.PageErrors {
		messages[i].Kind = pageError
	}
	slices.SortStableFunc(messages, func(a, b evidence.Message) int { return cmp.Compare(a.AtMS, b.AtMS) })
	return trace{Attempt: a, steps: raw.Steps, requests: raw.Requests, messages: messages, caps: raw.Caps}
}

const pageError = "page error"

// stepAt is the index of the step that was running at a time.
func (t trace) stepAt(ms int64) int {
	return max(0, sort.Search(len(t.steps), func(i int) bool { return t.steps[i].AtMS > ms })-1)
}

// The lists of a trace in which two attempts can differ.
const (
	inRequests = "request"
	inMessages = "message"
	inSteps    = "step"
)

// divergence is a point at which two attempts differ.
type divergence struct {
	List    string
	Subject string
	Sides   [2]side
	step    int // the step during which it happened
	weight  int // within one step, the lowest explains most
}

// side is what one attempt saw at a divergence.
type side struct {
	Attempt int
	Saw     string
	Bad     bool
	index   int // in its list; -1 when the attempt has nothing there
}

// Within a step, events race, so their order says nothing. Causes are put before their effects instead.
const (
	weightReply = iota
	weightError
	weightRequest
	weightStep
)

// diverge finds the first point at which two attempts differ, or nil. Times, ports, ids, the order of concurrent
// requests, background traffic and how often a request was repeated make no difference.
func diverge(a, b trace) *divergence {
	a.keys, b.keys = requestKeys(a.requests), requestKeys(b.requests)
	pair := [2]trace{a, b}
	found := differentReplies(pair)
	parted := len(a.steps)
	if d := differentStep(pair); d != nil {
		found, parted = append(found, *d), d.step
	}
	// What a capped capture lacks may only have been left out.
	if len(a.caps)+len(b.caps) == 0 {
		for own := range pair {
			found = slices.Concat(found, loneRequests(pair, own, parted), loneErrors(pair, own))
		}
	}
	if len(found) == 0 {
		return nil
	}
	first := slices.MinFunc(found, func(x, y divergence) int { return cmp.Or(x.step-y.step, x.weight-y.weight) })
	first.Sides[0].Attempt, first.Sides[1].Attempt = a.Number, b.Number
	return &first
}

func differentStep(pair [2]trace) *divergence {
	a, b := pair[0], pair[1]
	for i := range max(len(a.steps), len(b.steps)) {
		if i < min(len(a.steps), len(b.steps)) && stepIdentity(a, i) == stepIdentity(b, i) {
			continue
		}
		d := divergence{List: inSteps, step: i, weight: weightStep}
		for own, t := range pair {
			if i >= len(t.steps) {
				d.Sides[own] = side{Saw: "ended before this step", index: -1}
				continue
			}
			step := t.steps[i]
			d.Subject = cmp.Or(d.Subject, step.Title)
			d.Sides[own] = side{Saw: cmp.Or(step.Error, step.Status), Bad: step.Status == "failed", index: i}
			if withoutIDs(step.Title) != withoutIDs(d.Subject) {
				d.Sides[own].Saw = "ran another step: " + step.Title
			}
		}
		return &d
	}
	return nil
}

func stepIdentity(t trace, i int) [3]string {
	step := t.steps[i]
	if step.Status == "failed" {
		return [3]string{withoutIDs(step.Title), step.Status, t.Signature}
	}
	return [3]string{withoutIDs(step.Title), step.Status}
}

// differentReplies compares the nth request to an address with the other attempt's nth.
func differentReplies(pair [2]trace) []divergence {
	var found []divergence
	others := map[string][]int{}
	for j, r := range pair[1].requests {
		if key := pair[1].keys[j]; !r.Background {
			others[key] = append(others[key], j)
		}
	}
	for i, r := range pair[0].requests {
		key := pair[0].keys[i]
		if r.Background || len(others[key]) == 0 {
			continue
		}
		j := others[key][0]
		others[key] = others[key][1:]
		other := pair[1].requests[j]
		if !tells(pair[0], r) || !tells(pair[1], other) || sameReply(r, other) {
			continue
		}
		found = append(found, divergence{
			List: inRequests, Subject: r.Method + " " + r.URL, weight: weightReply,
			step:  min(pair[0].stepAt(r.AtMS), pair[1].stepAt(other.AtMS)),
			Sides: [2]side{{Saw: reply(r), Bad: wentWrong(r), index: i}, {Saw: reply(other), Bad: wentWrong(other), index: j}},
		})
	}
	return found
}

// loneRequests finds requests to an address that the other attempt never asked.
func loneRequests(pair [2]trace, own, parted int) []divergence {
	t := pair[own]
	asked := map[string]bool{}
	for _, key := range pair[1-own].keys {
		asked[key] = true
	}
	var found []divergence
	for i, r := range t.requests {
		if r.Background || asked[t.keys[i]] || !tells(t, r) {
			continue
		}
		step := t.stepAt(r.AtMS)
		// Once the steps have parted, ordinary traffic is an effect: of a click that only one attempt could make, or
		// of a wait for which the other had no time.
		if step >= parted && !wentWrong(r) {
			continue
		}
		d := divergence{List: inRequests, Subject: r.Method + " " + r.URL, step: step, weight: weightRequest}
		d.Sides[own] = side{Saw: reply(r), Bad: wentWrong(r), index: i}
		d.Sides[1-own] = side{Saw: "never made this request", index: -1}
		found = append(found, d)
	}
	return found
}

func loneErrors(pair [2]trace, own int) []divergence {
	seen := map[string]bool{}
	for _, m := range pair[1-own].messages {
		if isError(m) {
			seen[messageIdentity(m)] = true
		}
	}
	var found []divergence
	for i, m := range pair[own].messages {
		if !isError(m) || seen[messageIdentity(m)] {
			continue
		}
		d := divergence{List: inMessages, Subject: m.Text, step: pair[own].stepAt(m.AtMS), weight: weightError}
		d.Sides[own] = side{Saw: "had this " + m.Kind, Bad: true, index: i}
		d.Sides[1-own] = side{Saw: "did not have it", index: -1}
		found = append(found, d)
	}
	return found
}

// tells reports whether a request's outcome says anything about the app. One that the browser gave up, or that
// a passing attempt did not wait for, was merely overtaken.
func tells(t trace, r evidence.Request) bool {
	return !cancelled(r) && (!r.Pending || t.Status == classify.StatusFailed)
}

func cancelled(r evidence.Request) bool {
	return r.Status < 400 && strings.HasSuffix(r.Error, "_ABORTED")
}

func wentWrong(r evidence.Request) bool {
	return r.Status >= 400 || r.Pending || r.Error != "" && !cancelled(r)
}

func sameReply(a, b evidence.Request) bool {
	revalidated := min(a.Status, b.Status) == 200 && max(a.Status, b.Status) == 304
	return revalidated || reply(a) == reply(b)
}

func reply(r evidence.Request) string {
	switch {
	case r.Pending:
		return "still pending"
	case r.Error != "" && r.Status < 400:
		return r.Error
	}
	return fmt.Sprintf("answered %d", r.Status)
}

func isError(m evidence.Message) bool {
	return m.Kind == pageError || m.Kind == "error" || m.Kind == "crash"
}

// idLike takes a UUID, and any word with a digit in it, for an id: /orders/17, main.3f9a1c.js.
var idLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\w*\d\w*`)
})

func requestKeys(requests []evidence.Request) []string {
	keys := make([]string, len(requests))
	for i, r := range requests {
		keys[i] = idLike().ReplaceAllString(classify.Request{Method: r.Method, URL: clip(500, r.URL)}.Key(), "<id>")
	}
	return keys
}

func messageIdentity(m evidence.Message) string {
	return m.Kind + idLike().ReplaceAllString(clip(500, m.Text), "0")
}

// withoutIDs is equal for two texts that differ only in times, ports and generated ids.
func withoutIDs(text string) string { return classify.Signature(text, "", "", "") }
