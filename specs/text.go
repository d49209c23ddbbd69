package specs

import (
	"regexp"
	"strings"
	"unicode"
)

// part is a stretch of literal text, or a variable.
type part struct {
	text      string // literal text, or how the variable was written
	name      string // of a variable
	malformed bool   // literal text that begins like a variable: ${a.b}
}

// template is text with variables in it.
type template []part

// Expand fills in the variables. One that has no value and no default stays as it was written.
// Inside a longer regex, a value stands for itself and not for a pattern.
func (t Text) Expand(variables map[string]string) string {
	if !strings.Contains(t.Typed, "${") {
		return t.Typed
	}
	parts := parseTemplate(t.Typed)
	if t.Regex && len(parts) > 1 {
		return parts.expand(variables, regexp.QuoteMeta)
	}
	return parts.expand(variables, verbatim)
}

func verbatim(text string) string { return text }

// parseTemplate splits text at its variables. In a run of $ before a {, each pair stands for one $.
func parseTemplate(text string) template {
	var t template
	for text != "" {
		brace := strings.Index(text, "${") + 1
		if brace == 0 {
			return append(t, part{text: text})
		}
		before := strings.TrimRight(text[:brace], "$")
		dollars := brace - len(before)
		if literal := before + strings.Repeat("$", dollars/2); literal != "" {
			t = append(t, part{text: literal})
		}
		if dollars%2 == 0 {
			text = text[brace:]
			continue
		}
		next := readVariable(text[brace-1:])
		t, text = append(t, next), text[brace-1+len(next.text):]
	}
	return t
}

// readVariable reads the ${NAME} or ${NAME:-default} that text begins with.
func readVariable(text string) part {
	if end := 2 + strings.IndexAny(text[2:], "{}"); end >= 2 && text[end] == '}' {
		if name, _, _ := strings.Cut(text[2:end], ":-"); isName(name) {
			return part{text: text[:end+1], name: name}
		}
	}
	return part{text: "${", malformed: true}
}

// isName reports whether text can name a variable.
func isName(text string) bool {
	for i, c := range text {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c) && !unicode.IsMark(c)) {
			return false
		}
	}
	return text != ""
}

// resolve returns a variable's value, given what its name is set to.
func (p part) resolve(value string, set bool) (string, bool) {
	if _, fallback, has := strings.Cut(p.text[:len(p.text)-1], ":-"); has && value == "" {
		return fallback, true
	}
	return value, set
}

func (t template) expand(variables map[string]string, escape func(string) string) string {
	var b strings.Builder
	for _, p := range t {
		if p.name != "" {
			value, set := variables[p.name]
			if value, set = p.resolve(value, set); set {
				b.WriteString(escape(value))
				continue
			}
		}
		b.WriteString(p.text)
	}
	return b.String()
}

// String writes a template so that parseTemplate reads it back.
func (t template) String() string {
	if len(t) == 1 && (t[0].name != "" || !strings.Contains(t[0].text, "${")) {
		return t[0].text
	}
	var b strings.Builder
	dollars := 0 // at the end of the literal text so far
	for _, p := range t {
		if p.name != "" {
			b.WriteString(strings.Repeat("$", dollars) + p.text)
			dollars = 0
			continue
		}
		for _, c := range []byte(p.text) {
			if c == '{' {
				b.WriteString(strings.Repeat("$", dollars))
			}
			if dollars++; c != '$' {
				dollars = 0
			}
			b.WriteByte(c)
		}
	}
	return b.String()
}

// literal returns the text of a template that has no variable.
func (t template) literal() (string, bool) {
	for _, p := range t {
		if p.name != "" {
			return "", false
		}
	}
	return t.expand(nil, verbatim), true
}

// escaped returns a copy in which the literal text is escaped.
func (t template) escaped(escape func(string) string) template {
	copied := make(template, len(t))
	for i, p := range t {
		if copied[i] = p; p.name == "" {
			copied[i] = part{text: escape(p.text)}
		}
	}
	return copied
}

// Literal is a Text that Expand leaves as it is.
func Literal(text string) Text { return Text{Typed: template{{text: text}}.String()} }
