package specs

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// This file reads the steps and matchers about where things are, how they look, and what time the page believes it is.

// Point is a place on an element, in CSS pixels from the top left of its padding box.
type Point struct{ X, Y float64 }

func (p Point) String() string { return fmt.Sprintf("{x: %g, y: %g}", p.X, p.Y) }

// Clock is the time that pages are told from a step on.
type Clock struct {
	Time   string // as JavaScript's Date reads it; without an offset it is in the browser's time zone
	Frozen bool   // it stands still
}

var edges = []string{"top", "bottom", "left", "right"}

// decimal reads a number that need not be whole. It is 0 when absent.
func (r *reader) decimal(v value, least, most float64) float64 {
	typed := r.word(v)
	n, err := strconv.ParseFloat(typed, 64)
	if typed != "" && (err != nil || math.IsNaN(n) || n < least || n > most) {
		r.fail(v.Node, fmt.Sprintf("%s cannot be %s", v.key, mention(typed)), fmt.Sprintf("write a number from %.0f to %.0f", least, most))
		return 0
	}
	return n
}

func (r *reader) point(v value) *Point {
	if v.absent() {
		return nil
	}
	const farthest = 1e7
	f, example := r.fields(v), v.key+": {x: 30, y: 40}"
	defer f.done()
	return &Point{r.decimal(f.need("x", example), -farthest, farthest), r.decimal(f.need("y", example), -farthest, farthest)}
}

func readScroll(f *fields, s *Step) {
	s.Target = f.target()
	until, to := f.take("until"), f.take("to")
	if s.Edge = f.choice(to, edges...); s.Target == nil {
		s.To = f.within(until)
	} else {
		s.To = f.inner(until)
	}
	if s.Target == nil && until.absent() && to.absent() {
		f.lacks("scroll does not say where to", `write: scroll: {text: Reviews}, scroll: {to: bottom} or scroll: {css: "#list", until: Row 80}`)
	}
}

func bareScroll(r *reader, v value) *fields {
	for _, edge := range append([]string{"up", "down"}, edges...) {
		if v.Kind == yaml.ScalarNode && strings.EqualFold(v.Value, edge) {
			r.explain(v.Node, "this could be text or a direction", "a bare string is visible text",
				fmt.Sprintf("write: scroll: {to: bottom} (or top, left, right), or scroll: {text: %s}", v.Value))
		}
	}
	return r.arguments(v, "text")
}

func readClock(f *fields, s *Step) {
	const example, local = "clock: 2030-01-31T09:30", "2006-01-02T15:04:05.999"
	v := f.need("time", example, "now")
	s.Clock = &Clock{Frozen: f.flag(f.take("frozen", "fixed"))}
	typed := strings.Replace(f.word(v), " ", "T", 1)
	for _, layout := range []string{local, "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, typed); err == nil {
			s.Clock.Time = at.Format(local)
		} else if at, err := time.Parse(layout+"Z07:00", typed); err == nil {
			s.Clock.Time = at.Format(local + "Z07:00")
		}
	}
	if typed != "" && s.Clock.Time == "" {
		f.fail(v.Node, mention(f.word(v))+" is not a date and time", "write it as year-month-day, as in "+example+", with Z or +01:00 for a fixed zone")
	}
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// readCSS reads properties with their values, or {name, value}, or [name, value].
func readCSS(r *reader, v value) []Matcher {
	matchers := readAttribute(r, v)
	for i, m := range matchers {
		if len(m.Expected) == 0 {
			r.fail(v.Node, "toHaveCSS takes properties with their values", "write: toHaveCSS: {color: red}")
		}
		if !strings.HasPrefix(m.Attribute, "--") { // as a script would write it: backgroundColor
			matchers[i].Attribute = strings.ToLower(wordStart.ReplaceAllString(m.Attribute, "$1-$2"))
		}
	}
	return matchers
}

func readInViewport(r *reader, v value) []Matcher {
	if v.Kind != yaml.MappingNode {
		return readState(r, v)
	}
	f := r.fields(v)
	defer f.done()
	ratio := r.decimal(f.need("ratio", "toBeInViewport: {ratio: 0.5}"), 0, 1)
	return []Matcher{{Expected: []Text{{Typed: strconv.FormatFloat(ratio, 'f', -1, 64)}}}}
}

// readCount reads a number, or a range as its two ends, of which one may be empty.
func readCount(r *reader, v value) []Matcher {
	if v.Kind != yaml.MappingNode {
		return []Matcher{{Expected: []Text{r.count(v)}}}
	}
	f := r.fields(v)
	defer f.done()
	least, most := r.count(f.take("min", "atLeast")), r.count(f.take("max", "atMost"))
	low, _ := strconv.Atoi(least.Typed)
	switch high, err := strconv.Atoi(most.Typed); {
	case most.Typed == "" && (least.Typed == "" || least.Typed == "0"):
		f.lacks(cannotFail+": any count is in this range", "write: toHaveCount: {min: 1}, or give it a max")
	case err == nil && low > high:
		r.fail(v.Node, "this range is empty: min is above max", "swap the two")
	}
	return []Matcher{{Expected: []Text{least, most}}}
}

// count reads a whole number, which a step may have saved.
func (r *reader) count(v value) Text {
	if v.absent() {
		return Text{}
	}
	for _, p := range r.fill(v.Node, parseTemplate(v.Value), verbatim) {
		if r.variables.saved[p.name] {
			return r.text(v)
		}
	}
	return Text{Typed: strconv.Itoa(r.number(v, 0, unbounded))}
}

// countPhrase words what toHaveCount expects.
func countPhrase(expected []Text) string {
	switch least, most := expected[0].Typed, expected[len(expected)-1].Typed; {
	case len(expected) == 1:
		return least
	case most == "":
		return least + " or more"
	case least == "":
		return most + " or less"
	default:
		return least + " to " + most
	}
}
