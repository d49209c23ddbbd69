package specs

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// matcherKind is one kind of assertion.
type matcherKind struct {
	name   string
	phrase string // for people
	about  matcherSubject
	read   func(*reader, value) []Matcher
}

// matcherSubject says whether a matcher takes a target.
type matcherSubject int

const (
	anElement matcherSubject = iota
	thePage
	elementOrPage
)

var matcherKinds = []matcherKind{
	{"toBeVisible", "to be visible", anElement, readState},
	{"toBeHidden", "to be hidden", anElement, readState},
	{"toBeChecked", "to be checked", anElement, readState},
	{"toBeEnabled", "to be enabled", anElement, readState},
	{"toBeDisabled", "to be disabled", anElement, readState},
	{"toBeEditable", "to be editable", anElement, readState},
	{"toBeFocused", "to be focused", anElement, readState},
	{"toBeInViewport", "to be in the viewport", anElement, readInViewport},
	{"toHaveText", "to have text", anElement, readTexts},
	{"toContainText", "to contain text", anElement, readContained},
	{"toHaveValue", "to have value", anElement, readWhole},
	{"toHaveCount", "to have count", anElement, readCount},
	{"toHaveAttribute", "to have attribute", anElement, readAttribute},
	{"toContainClass", "to contain class", anElement, readClass},
	{"toHaveCSS", "to have CSS", anElement, readCSS},
	{"toHaveURL", "to have URL", thePage, readURL},
	{"toHaveTitle", "to have title", thePage, readWhole},
	{"toMatchAriaSnapshot", "to match the snapshot", elementOrPage, readAriaSnapshot},
	{"toHaveScreenshot", "to look like the baseline", elementOrPage, readPicture},
}

const cannotFail = "this assertion cannot fail"

func bareExpect(r *reader, v value) *fields {
	if v.Kind == yaml.SequenceNode && v.Style&yaml.FlowStyle == 0 {
		return noBare("{text: Saved, toBeVisible: true}")(r, v)
	}
	return r.arguments(v, "text")
}

func readExpect(f *fields, s *Step) {
	s.Target = f.target()
	var written int
	s.Matchers, written = f.matchers(s.Target != nil)
	switch not := f.take("not"); {
	case not.absent():
	case not.Kind == yaml.MappingNode:
		inner := f.fields(not)
		negated, count := inner.matchers(s.Target != nil)
		if count == 0 {
			inner.lacks("not has no matcher", "write: not: {toHaveText: …}")
		}
		inner.done()
		s.Matchers, written = append(s.Matchers, negate(negated)...), written+1
	case f.flag(not):
		negate(s.Matchers)
	}
	f.checkPictures(s)
	if written == 0 {
		example := "{text: Saved, toBeVisible: true}"
		if s.Target != nil {
			example = strings.TrimSuffix(brief(s.Target.String()), "}") + ", toBeVisible: true}"
		}
		f.lacks("this expect has no matcher, so it checks nothing", "write: expect: "+example)
	}
}

func negate(matchers []Matcher) []Matcher {
	for i := range matchers {
		matchers[i].Not = !matchers[i].Not
	}
	return matchers
}

// matchers takes the matchers in the order in which they were written, and counts their keys.
func (f *fields) matchers(hasTarget bool) (matchers []Matcher, written int) {
	for _, e := range f.entries {
		name, not := strings.CutPrefix(e.key.Value, "not.")
		i := slices.IndexFunc(matcherKinds, func(k matcherKind) bool { return sameKey(name, k.name) })
		if i < 0 {
			continue
		}
		kind := matcherKinds[i]
		v := f.take(e.key.Value[:len(e.key.Value)-len(name)] + kind.name)
		if v.absent() {
			continue
		}
		written++
		if kind.about == thePage && hasTarget {
			f.fail(e.key, kind.name+" is about the page, not an element", "give it a step of its own: expect: {"+kind.name+": …}")
		} else if kind.about == anElement && !hasTarget {
			f.lacks(kind.name+" has no target", "say which element with one of: "+strings.Join(targetKinds, ", "))
		}
		for _, m := range kind.read(f.reader, value{v.Node, kind.name}) {
			m.Name, m.Not = kind.name, m.Not != not
			matchers = append(matchers, m)
		}
	}
	for _, kind := range matcherKinds {
		if !slices.Contains(f.known, kind.name) {
			f.known = append(f.known, kind.name)
		}
	}
	return matchers, written
}

func readState(r *reader, v value) []Matcher {
	if isBlank(v.Node) {
		r.fail(v.Node, v.key+" has no value", "write: "+v.key+": true")
		return nil
	}
	return []Matcher{{Not: !r.flag(v)}}
}

// whole reads what a text must be as a whole, so it may be empty.
func (r *reader) whole(v value) Text {
	t := r.pattern(v)
	if t.Regex && matchesAnything(t) {
		r.explain(v.Node, cannotFail, "this regex matches any text", "tie it down with ^ and $, or ask for at least one character with +")
	}
	return t
}

// partial reads what a text must contain.
func (r *reader) partial(v value) Text {
	t := r.whole(v)
	if v.Kind == yaml.ScalarNode {
		r.refuseEmpty(v, t, cannotFail+": any text contains the empty text", `write the text to look for; for an empty element, write toHaveText: ""`)
	}
	return t
}

func (r *reader) optionalCheck(v value) *Text {
	if v.absent() {
		return nil
	}
	return new(r.partial(v))
}

func readWhole(r *reader, v value) []Matcher { return []Matcher{{Expected: []Text{r.whole(v)}}} }

func readURL(r *reader, v value) []Matcher {
	if v.Kind == yaml.MappingNode {
		return readWhole(r, v)
	}
	return []Matcher{{Expected: []Text{r.address(v)}}}
}

func readClass(r *reader, v value) []Matcher {
	if v.Kind == yaml.ScalarNode && strings.HasPrefix(v.Value, ".") {
		r.fail(v.Node, "a class is written without its dot", "write: toContainClass: "+brief(v.Value[1:]))
	}
	return []Matcher{{Expected: []Text{r.filled(v)}}}
}

func readTexts(r *reader, v value) []Matcher { return textMatcher(v, r.whole) }

func readContained(r *reader, v value) []Matcher {
	if v.Kind == yaml.SequenceNode && len(v.Content) == 0 {
		r.fail(v.Node, cannotFail+": its list is empty", "write the texts to look for; for no element, write toHaveCount: 0")
	}
	// Taken as a list, [Draft] would also accept a text that has lost its brackets.
	if v.Kind == yaml.SequenceNode && v.Style&yaml.FlowStyle != 0 && len(v.Content) == 1 && isPlain(v.Content[0]) {
		r.explain(v.Node, "this could be a list or a text in brackets", "YAML reads [ as the start of a list",
			fmt.Sprintf("write: %s for the text, or [%s] for a list", quote(brief(r.src.typed(v.Node))), quote(brief(v.Content[0].Value))))
	}
	return textMatcher(v, r.partial)
}

func textMatcher(v value, read func(value) Text) []Matcher {
	if v.Kind != yaml.SequenceNode {
		return []Matcher{{Expected: []Text{read(v)}}}
	}
	m := Matcher{List: true}
	for _, item := range v.list() {
		m.Expected = append(m.Expected, read(item))
	}
	return []Matcher{m}
}

// readAttribute reads {name, value}, a name alone, [name, value], or attributes with their values.
func readAttribute(r *reader, v value) []Matcher {
	attribute := func(name, expected value) Matcher {
		m := Matcher{Attribute: r.word(name)}
		if strings.ContainsAny(m.Attribute, "= \"'") {
			r.fail(name.Node, mention(m.Attribute)+" is not the name of an attribute", "write: toHaveAttribute: {name: href, value: /cart}")
		}
		if !expected.absent() {
			m.Expected = []Text{r.whole(expected)}
		}
		return m
	}
	if list := v.list(); v.Kind == yaml.SequenceNode && len(list) == 2 {
		return []Matcher{attribute(list[0], list[1])}
	}
	if v.Kind != yaml.MappingNode {
		return []Matcher{attribute(v, value{})}
	}
	f := r.fields(v)
	if name := f.need("name", "toHaveAttribute: {name: href, value: /cart}"); !name.absent() || len(f.entries) == 0 {
		defer f.done()
		return []Matcher{attribute(name, f.take("value"))}
	}
	var matchers []Matcher
	for _, e := range r.dictionary(v, strings.ToLower) {
		matchers = append(matchers, attribute(value{e.name, "the attribute"}, e.value))
	}
	return matchers
}
