package specs

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// scalar returns a value's text exactly as it was typed.
func (r *reader) scalar(v value) (string, bool) {
	switch {
	case v.absent():
	case isBlank(v.Node):
		r.fail(v.Node, v.key+" is left blank", `write a value after the colon; empty text is ""`)
	case v.Kind == yaml.ScalarNode:
		const overhead = 32
		return v.Value, r.spend(v.Node, 0, len(v.Value)+overhead)
	case v.Style&yaml.FlowStyle != 0 && v.Kind == yaml.SequenceNode:
		r.explain(v.Node, v.key+" takes text, not a list", "YAML reads [ as the start of a list",
			writeQuoted(&yaml.Node{Value: v.key}, r.src.typed(v.Node)))
	case v.Style&yaml.FlowStyle != 0:
		r.explain(v.Node, v.key+" takes text, not a mapping", "YAML reads { as the start of a mapping",
			writeQuoted(&yaml.Node{Value: v.key}, r.src.typed(v.Node)))
	default:
		r.fail(v.Node, v.key+" takes text, not a list or a mapping", "write the text after the colon, in quotes")
	}
	return "", false
}

// template reads text whose variables must all be well formed.
func (r *reader) template(v value) (template, bool) {
	typed, ok := r.scalar(v)
	t := parseTemplate(typed)
	if slices.ContainsFunc(t, func(p part) bool { return p.malformed }) {
		r.fail(v.Node, "this ${ does not begin a variable",
			"write ${NAME}, with letters, digits and _ only, or $${ for the characters themselves")
		return nil, false
	}
	return t, ok
}

// fill replaces parameters and columns by their values.
func (r *reader) fill(n *yaml.Node, t template, escape func(string) string) template {
	if len(r.scope) == 0 {
		return t
	}
	var filled template
	for _, p := range t {
		b, bound := r.scope[p.name]
		switch {
		case !bound:
			filled = append(filled, p)
		case len(b.template) == 0:
			if fallback, hasDefault := p.resolve("", false); hasDefault {
				filled = append(filled, part{text: escape(fallback)})
			}
		case r.spend(n, 0, b.size):
			filled = append(filled, b.escaped(escape)...)
		}
	}
	return filled
}

// text reads text that may be empty.
func (r *reader) text(v value) Text {
	t, _ := r.template(v)
	r.note(v, t)
	return Text{Typed: r.fill(v.Node, t, verbatim).String()}
}

// filled reads text that must not be empty.
func (r *reader) filled(v value) Text {
	t := r.text(v)
	if !v.absent() {
		r.refuseEmpty(v, t, v.key+" is empty", "write a value, or take the key out")
	}
	return t
}

// pattern reads literal text or {regex, flags}.
func (r *reader) pattern(v value) Text {
	if v.absent() || v.Kind != yaml.MappingNode {
		return r.text(v)
	}
	f := r.fields(v)
	source, flags := f.need("regex", v.key+": {regex: '^Order \\d+$'}"), f.take("flags")
	f.done()
	t, ok := r.template(source)
	r.note(source, t)
	escape := regexp.QuoteMeta
	if len(t) == 1 {
		escape = verbatim
	}
	text := Text{Typed: r.fill(source.Node, t, escape).String(), Regex: true, Flags: r.word(flags)}
	if ok {
		r.checkRegex(source, flags, text)
	}
	return text
}

// filledPattern reads a pattern that must not be empty.
func (r *reader) filledPattern(v value) *Text {
	switch {
	case v.absent():
		return nil
	case v.Kind == yaml.MappingNode:
		return new(r.pattern(v))
	}
	return new(r.filled(v))
}

// constant reads text that must be known before the test runs. It is not ok if a variable in it has no value.
func (r *reader) constant(v value) (string, bool) {
	t, ok := r.template(v)
	r.note(v, t)
	var b strings.Builder
	for _, p := range r.fill(v.Node, t, verbatim) {
		text, set := p.text, true
		if p.name != "" {
			text, set = r.early(v, p)
		}
		b.WriteString(text)
		ok = ok && set
	}
	return b.String(), ok
}

// word reads a constant that must not be empty.
func (r *reader) word(v value) string {
	text, ok := r.constant(v)
	if !ok {
		return ""
	}
	if text = strings.TrimSpace(text); text == "" {
		r.fail(v.Node, v.key+" is empty", "write a value, or take the key out")
	}
	return text
}

// words reads a list of names, which may also be written with commas and no brackets.
func (r *reader) words(v value) []value {
	var words []value
	for _, item := range v.list() {
		for word := range strings.SplitSeq(r.word(item), ",") {
			if word = strings.TrimSpace(word); word != "" {
				node := *item.Node
				node.Value = Literal(word).Typed
				words = append(words, value{&node, v.key})
			}
		}
	}
	return words
}

// choice reads one of the names, in any letter case.
func (r *reader) choice(v value, names ...string) string {
	typed := r.word(v)
	if i := slices.IndexFunc(names, func(name string) bool { return sameKey(typed, name) }); i >= 0 {
		return names[i]
	}
	if typed != "" {
		r.fail(v.Node, fmt.Sprintf("%s cannot be %s", v.key, mention(typed)), suggest(typed, names))
	}
	return ""
}

func parseBool(text string) (result, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// flag reads true or false. It is false when absent.
func (r *reader) flag(v value) bool {
	set := r.optionalFlag(v)
	return set != nil && *set
}

func (r *reader) optionalFlag(v value) *bool {
	typed := r.word(v)
	if result, ok := parseBool(typed); ok {
		return &result
	}
	if typed != "" {
		r.fail(v.Node, fmt.Sprintf("%s takes true or false, not %s", v.key, mention(typed)), "write: "+v.key+": true")
	}
	return nil
}

const unbounded = math.MaxInt32

// number reads a whole number. It is 0 when absent.
func (r *reader) number(v value, least, most int) int {
	if n := r.optionalNumber(v, least, most); n != nil {
		return *n
	}
	return 0
}

func (r *reader) optionalNumber(v value, least, most int) *int {
	typed := r.word(v)
	n, err := strconv.Atoi(typed)
	if err == nil && n >= least && n <= most {
		return &n
	}
	fix := fmt.Sprintf("write a whole number from %d to %d", least, most)
	if least == -unbounded {
		fix = "write a whole number"
	} else if most == unbounded {
		fix = fmt.Sprintf("write a whole number, %d or more", least)
	}
	if typed != "" {
		r.fail(v.Node, fmt.Sprintf("%s cannot be %s", v.key, mention(typed)), fix)
	}
	return nil
}

// reason reads the why of skip or knownIssue, for which true and false work too.
func (r *reader) reason(v value) string {
	text := r.label(v)
	// It looks like a condition, but any text is a reason: the test would never run, or never fail the build.
	if !v.absent() {
		if t := r.fill(v.Node, parseTemplate(v.Value), verbatim); len(t) == 1 && t[0].name != "" && !r.variables.draft {
			r.fail(v.Node, v.key+" takes a reason, not a condition", "write why; to leave tests out of some runs, tag them and use --tag '!name'")
		}
	}
	if set, ok := parseBool(text); ok && set {
		return "no reason given"
	} else if ok {
		return ""
	}
	return text
}

// label reads text for people, such as a name. Columns are filled in; a variable may be secret, and is not.
func (r *reader) label(v value) string {
	typed, ok := r.scalar(v)
	text := strings.TrimSpace(r.fill(v.Node, parseTemplate(typed), verbatim).expand(nil, verbatim))
	if ok && strings.TrimSpace(typed) == "" {
		r.fail(v.Node, v.key+" is empty", "write a value, or take the key out")
	}
	return text
}
