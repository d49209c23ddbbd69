package specs

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// fields is a mapping whose keys are taken one by one. Those that are left are mistakes.
type fields struct {
	*reader
	of      value
	entries []entry
	known   []string // the keys that were asked for
	missing []absence
	invalid bool // it is no mapping, and that has been reported
}

type entry struct {
	key, value *yaml.Node
	taken      bool
}

// absence is something required that is not there.
type absence struct{ title, fix string }

// fold drops what does not matter in a key: letter case, and the marks between words.
func fold(key string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || c == ' ' {
			return -1
		}
		return unicode.ToLower(c)
	}, key)
}

// sameKey reports whether a typed key is a spelling of name.
func sameKey(typed, name string) bool {
	if typed == "" || typed[0]|0x20 != name[0]|0x20 {
		return false
	}
	return strings.EqualFold(typed, name) || strings.ContainsAny(typed+name, "_- ") && fold(typed) == fold(name)
}

func (r *reader) fields(v value) *fields {
	f := &fields{reader: r, of: v}
	switch {
	case v.absent():
		f.invalid = true
	case v.Kind == yaml.MappingNode:
		f.add(v.Node, nil)
	case !isBlank(v.Node):
		r.fail(v.Node, v.key+" takes keys with values", "write it as {key: value}, or as indented lines of key: value")
		f.invalid = true
	}
	return f
}

// add takes in the entries of a mapping, but for one key.
func (f *fields) add(mapping, except *yaml.Node) {
	f.invalid = !f.spend(mapping, 0, 8*len(mapping.Content)) || f.invalid
	for key, value := range pairs(mapping) {
		switch {
		case key == except || f.exhausted:
		case key.Kind != yaml.ScalarNode:
			f.explain(key, "a key must be a word", "YAML reads these brackets as its own", "if this is text, put it in quotes")
			f.invalid = true
		default:
			f.entries = append(f.entries, entry{key: key, value: value})
		}
	}
}

// take returns the value of a key that has these spellings. The first is the documented one.
func (f *fields) take(names ...string) value {
	if f.known == nil {
		f.known = make([]string, 0, 8)
	}
	f.known = append(f.known, names[0])
	found := value{key: names[0]}
	var first *yaml.Node
	for i := range f.entries {
		e := &f.entries[i]
		if e.taken || !slices.ContainsFunc(names, func(name string) bool { return sameKey(e.key.Value, name) }) {
			continue
		}
		if e.taken = true; first != nil {
			f.twice(e.key, first)
			continue
		}
		first, found.Node = e.key, e.value
	}
	return found
}

func (r *reader) twice(key, first *yaml.Node) {
	r.explain(key, mention(key.Value)+" is given twice", fmt.Sprintf("it is also on line %d", first.Line), "keep one of the two")
}

// need is take for a key that is required.
func (f *fields) need(name, example string, spellings ...string) value {
	v := f.take(append([]string{name}, spellings...)...)
	if v.absent() {
		f.lacks(fmt.Sprintf("%s has no %s", f.of.key, name), "write: "+example)
	}
	return v
}

// lacks notes something that is required. It is reported only if no key is misspelt, which would explain it.
func (f *fields) lacks(title, fix string) { f.missing = append(f.missing, absence{title, fix}) }

// done reports the keys that nobody took, and what is missing.
func (f *fields) done() {
	explained := f.invalid
	for _, e := range f.entries {
		if !e.taken && !f.overflow {
			explained = true
			f.fail(e.key, fmt.Sprintf("unknown key %s in %s", mention(e.key.Value), f.of.key), advise(e.key.Value, f.known))
		}
	}
	if !explained && len(f.missing) > 0 {
		f.fail(f.of.Node, f.missing[0].title, f.missing[0].fix)
	}
}

// header takes the keys that any file may have at its top: its format's version, a schema, and x- keys for anchors.
// It reports whether this version of retrial can read the file.
func (f *fields) header() bool {
	for i, e := range f.entries {
		if e.key.Value == "$schema" || strings.HasPrefix(strings.ToLower(e.key.Value), "x-") {
			f.entries[i].taken = true
		}
	}
	version := f.take("version")
	if n := f.number(version, 1, unbounded); n > 1 {
		f.fail(version.Node, fmt.Sprintf("this file is in format %d, and this retrial reads format 1", n), "install a newer retrial")
		return false
	}
	return true
}

// named is an entry of a mapping whose keys the author chooses.
type named struct {
	name *yaml.Node
	value
}

// dictionary reads a mapping whose keys the author chooses, such as headers. No two may be the same.
func (r *reader) dictionary(v value, canonical func(string) string) []named {
	var list []named
	seen := map[string]*yaml.Node{}
	for _, e := range r.fields(v).entries {
		name := canonical(e.key.Value)
		if first := seen[name]; first != nil {
			r.twice(e.key, first)
			continue
		}
		seen[name] = e.key
		list = append(list, named{e.key, value{e.value, brief(e.key.Value)}})
	}
	return list
}

// advise is the fix for an unknown key. It knows the words that people bring from other tools.
func advise(typed string, known []string) string {
	if strings.ContainsFunc(typed, func(c rune) bool {
		return c > unicode.MaxASCII && !unicode.IsGraphic(c) || c > ' ' && unicode.IsSpace(c)
	}) {
		return "retype it with its indentation: it holds an invisible character or a special space"
	}
	for _, h := range hints {
		if slices.Contains(known, h.where) && slices.Contains(strings.Fields(h.words), fold(typed)) {
			return h.fix
		}
	}
	return suggest(typed, known)
}

// hints are fixes for words that are no misspelling. One holds where its key is among the known ones.
var hints = []struct{ where, words, fix string }{
	{"goto", "visit open navigate go url", "did you mean goto?"},
	{"goto", "assert verify should see assertvisible", "did you mean expect?"},
	{"goto", "wait sleep pause delay waitfor waitfortimeout waitforselector waitforurl",
		"steps wait by themselves; to wait for something, write: expect: {text: Ready, toBeVisible: true}"},
	{"goto", "if when for foreach loop repeat while retry", "a spec has no conditions or loops; to run a test with several values, use examples"},
	{"goto", "input enter clear", "did you mean fill?"},
	{"goto", "rightclick", "write: click: {text: …, button: right}"},
	{"goto", "route intercept stub", "did you mean mock?"},
	{"goto", "wheel swipe scrollto scrolluntilvisible", "did you mean scroll?"},
	{"goto", "time date now setfixedtime setsystemtime", "did you mean clock?"},
	{"goto", "waitforresponse expectresponse", "write: expectRequest: {url: …, status: 200}"},
	{"goto", "run script js eval", "did you mean evaluate?"},
	{"goto", "popup window switchtab", "did you mean tab?"},
	{"goto", "flow runflow include call", "did you mean use?"},
	{"css", "selector locator id class", `write: css: "#name"`},
	{"css", "first last index", "write: nth: 0 for the first, or nth: -1 for the last"},
	{"position", "x y offset", "write: position: {x: 30, y: 40}"},
	{"css", "filter", "write its keys beside the others: has, hasNot, hasText, hasNotText or visible"},
	{"css", "regex", "write: text: {regex: …}"},
	{"css", "in inside parent", "did you mean within?"},
	{"css", "retries retry", "a step is not retried by itself; it waits, and timeout says for how long"},
	{"css", "force", "retrial acts only as a user can; to reach past that, use evaluate"},
	{"toHaveText", "tohaveclass", "did you mean toContainClass? For the whole list, write: toHaveAttribute: {name: class, value: …}"},
	{"toHaveText", "tohavestyle style", "did you mean toHaveCSS?"},
	{"toHaveText", "tobeattached toexist exists", "write: toHaveCount: 1"},
	{"toHaveText", "tobeempty", `write: toHaveText: "" or toHaveValue: ""`},
	{"toHaveText", "ignorecase", "write: {regex: …, flags: i}"},
	{"toHaveText", "url", "did you mean toHaveURL?"},
	{"steps", "only", "to run one test, name it on the command line as file:line, or use --grep"},
	{"steps", "title", "did you mean name?"},
	{"steps", "fail fixme xfail", "did you mean knownIssue?"},
	{"tests", "steps", "steps belong to a test; write: tests: [{name: …, steps: […]}]"},
	{"tests", "baseurl workers permissions geolocation dismiss", "this setting belongs in retrial.yaml"},
	{"baseURL", "use", "write these settings at the top of the file, without use"},
	{"baseURL", "testdir tests", "did you mean specs?"},
	{"baseURL", "url", "did you mean baseURL?"},
}
