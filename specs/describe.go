package specs

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// quote writes text as a YAML string. Single quotes are used where they spare backslashes.
func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, func(c rune) bool { return c == '\'' || !unicode.IsPrint(c) }) {
		return "'" + text + "'"
	}
	return strconv.Quote(text)
}

// yamlText writes text for use inside { }, without quotes if it is only words.
func yamlText(text string) string {
	for i, c := range text {
		if !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c) && !strings.ContainsRune(" _-.", c)) {
			return quote(text)
		}
	}
	if _, isBool := parseBool(text); isBool || text == "" || strings.HasSuffix(text, " ") || strings.EqualFold(text, "null") {
		return quote(text)
	}
	return text
}

// syntax writes a text as a spec would.
func (t Text) syntax() string {
	switch {
	case t.Regex && t.Flags != "":
		return "{regex: " + yamlText(t.Typed) + ", flags: " + t.Flags + "}"
	case t.Regex:
		return "{regex: " + yamlText(t.Typed) + "}"
	}
	return yamlText(t.Typed)
}

// phrase writes a text for a sentence.
func (t Text) phrase() string {
	if t.Regex {
		return "/" + printable(t.Typed) + "/" + t.Flags
	}
	return strconv.Quote(t.Typed)
}

// String writes the target on one line as a spec would, such as {role: button, name: Apply}. Variables are not expanded.
func (t Target) String() string { return "{" + strings.Join(t.entries(), ", ") + "}" }

func (t Target) entries() []string {
	entries := []string{t.Kind + ": " + t.Value.syntax()}
	if t.Name != nil {
		entries = append(entries, "name: "+t.Name.syntax())
	}
	if t.Exact {
		entries = append(entries, "exact: true")
	}
	if t.HasText != nil {
		entries = append(entries, "hasText: "+t.HasText.syntax())
	}
	entries = append(entries, t.filterEntries()...)
	if t.Nth != nil {
		entries = append(entries, "nth: "+strconv.Itoa(*t.Nth))
	}
	if t.Within != nil {
		entries = append(entries, "within: "+t.Within.String())
	}
	if t.Frame != nil {
		entries = append(entries, "frame: "+t.Frame.String())
	}
	return entries
}

// String says what the matcher asks for, such as: to have text "$90.00". Variables are not expanded.
func (m Matcher) String() string {
	words := []string{m.Name}
	if i := slices.IndexFunc(matcherKinds, func(k matcherKind) bool { return k.name == m.Name }); i >= 0 {
		words[0] = matcherKinds[i].phrase
	}
	if m.Not {
		words[0] = "not " + words[0]
	}
	var expected []string
	for _, t := range m.Expected {
		expected = append(expected, t.phrase())
	}
	switch {
	case m.Outline != nil:
		words = append(words, m.Outline.phrase())
	case m.Picture != nil:
		words = append(words, strconv.Quote(m.Picture.Name))
	case m.List:
		words = append(words, "["+strings.Join(expected, ", ")+"]")
	case m.Name == "toHaveCount" && len(m.Expected) > 0:
		words = append(words, countPhrase(m.Expected))
	case m.Name == "toBeInViewport" && len(m.Expected) > 0:
		words = append(words, "by a ratio of", m.Expected[0].Typed)
	case m.Attribute != "":
		words = append(words, strings.Join(append([]string{m.Attribute}, expected...), "="))
	default:
		words = append(words, expected...)
	}
	return strings.Join(words, " ")
}

// Title says on one line what the step does, such as: click {css: "#apply"}. It never holds the text that is entered,
// nor the value of a header or a body.
func (s Step) Title() string {
	words := []string{s.Verb}
	if s.Verb == "press" {
		words = append(words, s.Value.Typed)
		if s.Target != nil {
			words = append(words, "in")
		}
	}
	if s.Target != nil {
		words = append(words, s.Target.String())
	} else if s.Verb == "expect" || s.Verb == "scroll" {
		words = append(words, "the page")
	}
	if s.At != nil {
		words = append(words, "at", s.At.String())
	}
	words = slices.DeleteFunc(append(words, s.details()...), func(word string) bool { return word == "" })
	return printable(strings.Join(words, " "))
}

func (s Step) details() []string {
	switch {
	case s.Verb == "goto" || s.Verb == "screenshot":
		return []string{s.Value.Typed}
	case s.Verb == "evaluate":
		return []string{brief(strings.Join(strings.Fields(s.Value.Typed), " "))}
	case s.Verb == "save" && s.From == "attribute":
		return []string{s.Value.Typed, "as", s.SaveAs}
	case s.Verb == "save" && s.Key != "":
		return []string{s.From, s.Key, s.Value.Typed, "as", s.SaveAs}
	case s.Verb == "scroll":
		return s.scrollDetails()
	case s.Clock != nil:
		return []string{s.Clock.Time}
	case s.PageRequest != nil:
		return []string{s.PageRequest.Method, s.PageRequest.URL.address()}
	case s.ToAt != nil:
		return []string{"to", s.To.String(), "at", s.ToAt.String()}
	case s.Verb == "save":
		return []string{s.From, "as", s.SaveAs}
	case s.To != nil:
		return []string{"to", s.To.String()}
	case s.Dialog != nil && s.Dialog.Accept:
		return []string{"accept"}
	case s.Dialog != nil:
		return []string{"dismiss"}
	case s.Tab != nil:
		return []string{s.Tab.describe()}
	case s.Request != nil:
		return []string{s.Request.Method, s.Request.URL.Typed}
	case s.Mock != nil:
		return []string{s.Mock.Method, s.Mock.URL.address()}
	}
	var list []string
	for _, m := range s.Matchers {
		list = append(list, m.String())
	}
	for _, t := range s.Values {
		list = append(list, t.phrase())
	}
	return []string{strings.Join(list, " and ")}
}

// address writes a pattern for URLs.
func (t Text) address() string {
	if t.Regex {
		return t.phrase()
	}
	return t.Typed
}

func (s Step) scrollDetails() (words []string) {
	if s.Edge != "" {
		words = append(words, "to the", s.Edge)
	}
	if s.To != nil {
		words = append(words, "until", s.To.String())
	}
	return words
}

func (t Tab) describe() string {
	switch {
	case t.Index != nil:
		return strconv.Itoa(*t.Index)
	case t.Open != nil:
		return "open " + t.Open.Typed
	case t.Close:
		return "close"
	}
	return "new"
}
