package specs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// verb is one kind of step.
type verb struct {
	name      string
	spellings []string // others that are accepted
	// short gives the arguments that a bare value stands for. When it is nil, a bare value is the target's text.
	short func(*reader, value) *fields
	read  func(*fields, *Step) // nil for use, which stands for other steps
}

var verbs = []verb{
	{"goto", nil, bareKey("url"), readGoto},
	{"reload", nil, bareTrue, readStatus},
	{"back", []string{"goBack"}, bareTrue, readStatus},
	{"click", nil, nil, readClick},
	{"dblclick", []string{"doubleClick"}, nil, readClick},
	{"hover", nil, nil, readPointer},
	{"tap", nil, nil, readPointer},
	{"fill", nil, noBare("{label: Email, value: ada@example.com}"), readEntry},
	{"type", []string{"pressSequentially"}, noBare("{label: Search, value: milk}"), readEntry},
	{"press", nil, bareKey("key"), readPress},
	{"check", nil, nil, readTarget},
	{"uncheck", nil, nil, readTarget},
	{"select", []string{"selectOption"}, noBare("{label: Size, value: Large}"), readSelect},
	{"drag", []string{"dragTo", "dragAndDrop"}, noBare("{from: Milk, to: {testId: basket}}"), readDrag},
	{"scroll", []string{"scrollIntoView", "scrollIntoViewIfNeeded"}, bareScroll, readScroll},
	{"upload", []string{"setInputFiles"}, noBare("{label: Photo, files: photo.png}"), readUpload},
	{"download", nil, nil, readDownload},
	{"dialog", nil, bareKey("action"), readDialog},
	{"tab", nil, bareTab, readTab},
	{"use", nil, bareKey("flow"), nil},
	{"request", nil, bareRequest, readRequest},
	{"mock", nil, noBare(`{url: "**/api/cart", json: {items: []}}`), readMock},
	{"clock", nil, bareKey("time"), readClock},
	{"save", nil, noBare("{testId: order, as: order}"), readSave},
	{"screenshot", nil, bareKey("name"), readScreenshot},
	{"evaluate", nil, bareKey("script"), readEvaluate},
	{"expect", nil, bareExpect, readExpect},
	{"expectRequest", []string{"waitForRequest"}, bareRequest, readPageRequest},
}

func findVerb(key *yaml.Node) *verb {
	for i, v := range verbs {
		if key != nil && (sameKey(key.Value, v.name) || slices.ContainsFunc(v.spellings, func(s string) bool { return sameKey(key.Value, s) })) {
			return &verbs[i]
		}
	}
	return nil
}

func verbNames() []string {
	var names []string
	for _, v := range verbs {
		names = append(names, v.name)
	}
	return names
}

func bareKey(key string) func(*reader, value) *fields {
	return func(r *reader, v value) *fields { return r.arguments(v, key) }
}

func noBare(example string) func(*reader, value) *fields {
	return func(r *reader, v value) *fields {
		r.fail(v.Node, v.key+" takes keys with values", fmt.Sprintf("write: %s: %s", v.key, example))
		return &fields{reader: r, of: v, invalid: true}
	}
}

func bareTrue(r *reader, v value) *fields {
	if set := r.optionalFlag(v); set != nil && !*set {
		r.fail(v.Node, "this step would do nothing", fmt.Sprintf("write: %s: true, or take the step out", v.key))
	}
	return &fields{reader: r, of: v}
}

// appendSteps reads a list of steps, with the flows that it uses expanded in place.
func (r *reader) appendSteps(steps []Step, v value) []Step {
	if !v.absent() && v.Kind == yaml.MappingNode {
		r.fail(v.Node, v.key+" takes a list of steps", "begin each step with a dash: - click: Save")
		return steps
	}
	nodes := items(v.Node)
	steps = slices.Grow(steps, len(nodes))
	for _, n := range nodes {
		if !r.spend(n, 1, 0) {
			break
		}
		steps = r.step(n, steps)
	}
	return steps
}

// step appends what one entry of a list stands for.
func (r *reader) step(n *yaml.Node, steps []Step) []Step {
	v, f := r.verbOf(n)
	if v == nil {
		return steps
	}
	if v.read == nil {
		return f.use(steps)
	}
	steps = append(steps, Step{Position: r.src.position(n), Verb: v.name})
	step := &steps[len(steps)-1]
	v.read(f, step)
	f.options(step)
	f.done()
	return steps
}

// options takes the keys that any step may have.
func (f *fields) options(s *Step) {
	s.Timeout, s.KnownIssue = f.limit(f.take("timeout")), f.reason(f.take("knownIssue"))
	heal := f.optionalFlag(f.take("heal"))
	// When a target with a state matches nothing, the state may be the very thing that is wrong.
	s.NoHeal = heal != nil && !*heal || s.Target.setsCondition() || s.To.setsCondition()
}

// use appends a flow. The step's options hold for each of the flow's steps that has none of its own.
func (f *fields) use(before []Step) []Step {
	var outer Step
	f.options(&outer)
	steps, _ := f.callFlow(before)
	for i := len(before); i < len(steps) && (outer.Timeout > 0 || outer.KnownIssue != "" || outer.NoHeal); i++ {
		s := &steps[i]
		s.Timeout, s.KnownIssue = cmp.Or(s.Timeout, outer.Timeout), cmp.Or(s.KnownIssue, outer.KnownIssue)
		s.NoHeal = s.NoHeal || outer.NoHeal
	}
	return steps
}

// verbOf finds a step's verb, and gathers its arguments from inside the verb and from beside it.
func (r *reader) verbOf(n *yaml.Node) (*verb, *fields) {
	if n.Kind != yaml.MappingNode || len(n.Content) == 0 {
		return r.bareStep(n)
	}
	var found *verb
	var key, argument *yaml.Node
	for k, v := range pairs(n) {
		if next := findVerb(k); next != nil && found != nil {
			r.fail(k, fmt.Sprintf("this step has two verbs, %s and %s", found.name, next.name), "begin the second with a dash of its own")
			return nil, nil
		} else if next != nil {
			found, key, argument = next, k, v
		}
	}
	if found == nil {
		r.unknownVerb(n)
		return nil, nil
	}
	v := value{argument, found.name}
	var f *fields
	if found.short == nil || argument.Kind == yaml.MappingNode || isBlank(argument) {
		f = r.arguments(v, "text")
	} else {
		f = found.short(r, v)
	}
	f.add(n, key)
	return found, f
}

// bareStep reads a step that is one word, which will do for a verb that needs no arguments.
func (r *reader) bareStep(n *yaml.Node) (*verb, *fields) {
	if v := findVerb(n); v != nil {
		return v, &fields{reader: r, of: value{n, v.name}}
	}
	fix := "write a verb, a colon and a space, as in: - click: Save"
	if end := strings.IndexAny(n.Value, ": "); end > 0 && findVerb(&yaml.Node{Value: n.Value[:end]}) != nil {
		fix = fmt.Sprintf("write: - %s: %s", n.Value[:end], brief(strings.TrimSpace(n.Value[end+1:])))
	}
	r.fail(n, "this is not a step", fix)
	return nil, nil
}

func (r *reader) unknownVerb(n *yaml.Node) {
	for key := range pairs(n) {
		if !slices.Contains([]string{"timeout", "knownissue", "heal"}, fold(key.Value)) {
			r.fail(key, "unknown verb "+mention(key.Value), advise(key.Value, verbNames()))
			return
		}
	}
	r.fail(n, "this step has no verb", "remove the dash, so that this belongs to the step above")
}
