package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// otherBody finds what differs in the bodies of two requests that were answered with the same status.
func (c *comparison) otherBody(p Pair) (Difference, bool) {
	x, y := c.request(bad, p), c.request(good, p)
	best := Difference{weight: -1}
	for _, part := range []struct {
		verb string
		x, y *evidence.Body
	}{{"sent", x.RequestBody, y.RequestBody}, {"got", x.ResponseBody, y.ResponseBody}, {"got", c.frames(bad, x), c.frames(good, y)}} {
		if x.Pending != y.Pending || !part.x.Known() || !part.y.Known() {
			continue
		}
		for _, change := range changes(part.x.Text, part.y.Text) {
			weight := weightNothing
			switch {
			case c.clues.shows(change.values[bad], change.values[good]) && !generatedField.MatchString(change.path):
				weight = c.weigh(weightShown, bad, x)
			case change.ofState && !c.variesWithin(p):
				weight = c.weigh(weightOtherState, bad, x)
			}
			if weight > best.weight {
				best = Difference{Kind: OtherBody, weight: weight,
					Sides: [2]Side{{Saw: change.describe(part.verb, bad), Bad: true}, {Saw: change.describe(part.verb, good)}}}
			}
		}
	}
	return best, best.Kind != ""
}

// frames is what a WebSocket had received by the end of the failing step, as one text.
func (c *comparison) frames(side int, r evidence.Request) *evidence.Body {
	if r.Type != "websocket" {
		return nil
	}
	var received []string
	for _, frame := range r.Frames {
		if !frame.Sent && frame.AtMS <= c.scope[side].end {
			received = append(received, frame.Text)
		}
	}
	return evidence.NewBody([]byte(cmp.Or(strings.Join(received, "\n"), "no message")))
}

// variesWithin reports whether a request is a poll whose answer changes even within the good attempt.
func (c *comparison) variesWithin(p Pair) bool {
	r, repeats := c.request(good, p), 0
	for _, i := range c.sameEndpoint(good, good, p[good]) {
		other := c.attempts[good].Requests[i]
		if isRepeat(r, other) && received(other) != received(r) {
			repeats++
		}
	}
	return repeats > 1
}

func received(r evidence.Request) string {
	if r.ResponseBody == nil {
		return ""
	}
	return r.ResponseBody.Text
}

// change is one place at which two bodies differ.
type change struct {
	path   string // in JSON, such as items.0.price
	values [2]string
	// ofState marks what no clock or random generator changes: a key, a length, a flag, a one-word status.
	ofState bool
}

func (c change) describe(verb string, side int) string {
	if c.path != "" {
		verb += " " + c.path + ":"
	}
	return verb + " " + text.Shorten(c.values[side], 120)
}

// maxChanges bounds the work on two bodies that have little in common.
const maxChanges = 200

var (
	generatedField = regexp.MustCompile(`(^|[._])(id|ids|uuid|ts|time|timestamp|date|now|nonce|etag|seed|took|elapsed|duration|uptime|at|ms)$|[a-z](Id|ID|At|Time|Ms)$`)
	stateField     = regexp.MustCompile(`(?i)(status|state|result|error|code|kind|type|variant|mode|role)$`)
	stateWord      = regexp.MustCompile(`^"?[\pL_-]{1,20}"?$`)
)

// changes lists where two bodies differ, without times and generated ids: by field for JSON, and else by line.
func changes(a, b string) []change {
	if a == b || classify.WithoutIDs(a) == classify.WithoutIDs(b) {
		return nil
	}
	var x, y any
	if json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil {
		return jsonChanges(nil, "", x, y)
	}
	lines := [2][]string{strings.Split(a, "\n"), strings.Split(b, "\n")}
	var values [2]string
	for side := range lines {
		others := map[string]bool{}
		for _, line := range lines[1-side] {
			others[classify.WithoutIDs(line)] = true
		}
		own := slices.DeleteFunc(slices.Clone(lines[side]), func(line string) bool { return others[classify.WithoutIDs(line)] })
		values[side] = cmp.Or(strings.TrimSpace(strings.Join(own, " ")), "nothing more")
	}
	return []change{{values: values, ofState: stateWord.MatchString(a) && stateWord.MatchString(b)}}
}

func jsonChanges(found []change, path string, a, b any) []change {
	within := func(key any) string { return strings.TrimPrefix(fmt.Sprint(path, ".", key), ".") }
	objectA, isObjectA := a.(map[string]any)
	objectB, isObjectB := b.(map[string]any)
	listA, isListA := a.([]any)
	listB, isListB := b.([]any)
	switch {
	case len(found) >= maxChanges:
	case isObjectA && isObjectB:
		keys := maps.Clone(objectA)
		maps.Copy(keys, objectB)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			found = jsonChanges(found, within(key), objectA[key], objectB[key])
		}
	case isListA && isListB && len(listA) == len(listB):
		if compact(a) != compact(b) && slices.Equal(sortedItems(listA), sortedItems(listB)) {
			return append(found, change{path, [2]string{compact(a), compact(b)}, false})
		}
		for i := range listA {
			found = jsonChanges(found, within(i), listA[i], listB[i])
		}
	case isListA && isListB:
		values := [2]string{fmt.Sprintf("a list of %d: %s", len(listA), compact(a)), fmt.Sprintf("a list of %d: %s", len(listB), compact(b))}
		found = append(found, change{path, values, true})
	default:
		values := [2]string{compact(a), compact(b)}
		if classify.WithoutIDs(values[0]) != classify.WithoutIDs(values[1]) {
			_, isFlag := a.(bool)
			isStatus := stateField.MatchString(path) && stateWord.MatchString(values[0]) && stateWord.MatchString(values[1])
			found = append(found, change{path, values, isFlag || isStatus || fmt.Sprintf("%T", a) != fmt.Sprintf("%T", b)})
		}
	}
	return found
}

func sortedItems(list []any) []string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = compact(item)
	}
	slices.Sort(items)
	return items
}

func compact(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSpace(out.String())
}
