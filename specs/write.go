package specs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Source writes a step as an author would, without its dash. It knows the verbs and keys that recording uses, and
// writes an upload's paths as they stand. An accessibility snapshot is taken from its matcher's Expected, and is
// all that needs more than one line.
func (s Step) Source() string {
	if len(s.Matchers) == 1 && s.Matchers[0].Name == "toMatchAriaSnapshot" && fitsBlock(s.Matchers[0].Expected[0].Typed) {
		lines := append(targetEntries(s.Target), "toMatchAriaSnapshot: |")
		for line := range strings.Lines(s.Matchers[0].Expected[0].Typed) {
			lines = append(lines, "  "+strings.TrimSuffix(line, "\n"))
		}
		return "expect:\n  " + strings.Join(lines, "\n  ")
	}
	if s.Verb == "goto" && plainAddress.MatchString(s.Value.Typed) {
		return "goto: " + s.Value.Typed
	}
	return s.oneLine()
}

var plainAddress = regexp.MustCompile(`^(/|https?://)([\w/.:%~=&?#+-]*[\w/])?$`)

// fitsBlock reports whether text is read back unchanged from a block of indented lines.
func fitsBlock(text string) bool {
	return strings.HasPrefix(text, "-") && !strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) })
}

// oneLine writes a step so that it may also stand inside { }.
func (s Step) oneLine() string {
	if short := s.shortForm(); short != "" {
		return s.Verb + ": " + short
	}
	return s.Verb + ": " + braces(s.entries())
}

func (s Step) shortForm() string {
	switch {
	case s.Verb == "goto", s.Verb == "press" && s.Target == nil:
		return s.Value.syntax()
	case s.Verb == "reload", s.Verb == "back":
		return "true"
	case s.Tab != nil && s.Tab.Open == nil:
		return s.Tab.describe()
	case s.Dialog != nil && s.Dialog.Message == nil && s.Dialog.Answer == nil:
		return s.Dialog.action()
	case s.Target != nil && s.Target.isBareText() && len(s.entries()) == 1:
		return s.Target.Value.syntax()
	}
	return ""
}

func (s Step) entries() []string {
	entries := targetEntries(s.Target)
	add := func(key string, text *Text) {
		if text != nil {
			entries = append(entries, key+": "+text.syntax())
		}
	}
	addPoint := func(key string, point *Point) {
		if point != nil {
			entries = append(entries, fmt.Sprintf("%s: {x: %v, y: %v}", key, point.X, point.Y))
		}
	}
	switch s.Verb {
	case "click", "dblclick":
		addPoint("position", s.At)
	case "scroll":
		entries = append(entries, "until: "+s.To.argument())
	case "fill", "type":
		add("value", &s.Value)
	case "press":
		add("key", &s.Value)
	case "select":
		entries = append(entries, "value: "+oneOrList(s.Values))
	case "upload":
		entries = append(entries, "files: "+oneOrList(s.Values))
	case "drag":
		entries = []string{"from: " + s.Target.argument(), "to: " + s.To.argument()}
		addPoint("sourcePosition", s.At)
		addPoint("targetPosition", s.ToAt)
	case "download":
		add("filename", s.Download.Filename)
	case "tab":
		add("open", s.Tab.Open)
	case "dialog":
		entries = append(entries, "action: "+s.Dialog.action())
		add("answer", s.Dialog.Answer)
		add("message", s.Dialog.Message)
	}
	if s.Button != "" {
		entries = append(entries, "button: "+s.Button)
	}
	if len(s.Modifiers) > 0 {
		entries = append(entries, "modifiers: ["+strings.Join(s.Modifiers, ", ")+"]")
	}
	for _, m := range s.Matchers {
		switch {
		case m.Picture != nil:
			add(m.Name, &Text{Typed: m.Picture.Name})
		case len(m.Expected) > 0:
			add(m.Name, &m.Expected[0])
		default:
			entries = append(entries, m.Name+": "+strconv.FormatBool(!m.Not))
		}
	}
	return entries
}

func (d Dialog) action() string {
	if d.Accept {
		return "accept"
	}
	return "dismiss"
}

func targetEntries(t *Target) []string {
	if t == nil {
		return nil
	}
	return t.entries()
}

func (t Target) isBareText() bool { return t.Kind == "text" && !t.Value.Regex && len(t.entries()) == 1 }

// argument writes a target that stands by itself, in its short form if it has one.
func (t Target) argument() string {
	if t.isBareText() {
		return t.Value.syntax()
	}
	return t.String()
}

func braces(entries []string) string { return "{" + strings.Join(entries, ", ") + "}" }

func oneOrList(texts []Text) string {
	written := make([]string, len(texts))
	for i, t := range texts {
		written[i] = t.syntax()
	}
	if len(written) == 1 {
		return written[0]
	}
	return "[" + strings.Join(written, ", ") + "]"
}

// WithVariable puts ${name} wherever value stands in the text, other than as a part of a longer word.
func (t Text) WithVariable(name, value string) Text {
	if t.Regex {
		value = regexp.QuoteMeta(value)
	}
	var parts template
	for _, p := range joinLiterals(parseTemplate(t.Typed)) {
		for at := indexOfWord(p.text, value); at >= 0 && p.name == ""; at = indexOfWord(p.text, value) {
			parts = append(parts, part{text: p.text[:at]}, part{text: "${" + name + "}", name: name})
			p.text = p.text[at+len(value):]
		}
		parts = append(parts, p)
	}
	t.Typed = parts.String()
	return t
}

// joinLiterals mends the breaks that an escaped ${ leaves in literal text.
func joinLiterals(t template) template {
	var joined template
	for _, p := range t {
		if last := len(joined) - 1; last >= 0 && p.name == "" && joined[last].name == "" {
			joined[last].text += p.text
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

// indexOfWord finds word where it continues no other word of text, or returns -1.
func indexOfWord(text, word string) int {
	joins := func(before, after string) bool {
		last, _ := utf8.DecodeLastRuneInString(before)
		first, _ := utf8.DecodeRuneInString(after)
		return unicode.In(last, unicode.Letter, unicode.Digit) && unicode.In(first, unicode.Letter, unicode.Digit)
	}
	for at := range text {
		if word != "" && strings.HasPrefix(text[at:], word) && !joins(text[:at], word) && !joins(word, text[at+len(word):]) {
			return at
		}
	}
	return -1
}
