package specs

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
)

// checkRegex refuses what is certain to be wrong. The browser runs the regex, and JavaScript's dialect has more
// than Go's, so most of what Go cannot parse is left for the browser to judge.
func (r *reader) checkRegex(source, flags value, t Text) {
	for i, flag := range t.Flags {
		if !strings.ContainsRune("imsuv", flag) || strings.ContainsRune(t.Flags[:i], flag) {
			r.fail(flags.Node, mention(t.Flags)+" are not flags of a regex", "use i, m, s, u or v, each at most once")
		}
	}
	pattern, known := parseTemplate(t.Typed).literal()
	switch {
	case !known:
		return
	case pattern == "":
		r.fail(source.Node, "this regex is empty, so it matches any text", "write a pattern; an empty text is '^$'")
	case strings.Contains(pattern, "\b"):
		r.explain(source.Node, "this regex holds a backspace", `inside double quotes, YAML reads \b as one`, "put the regex in single quotes")
		return
	case strings.HasPrefix(pattern, "(?i)"):
		r.fail(source.Node, "JavaScript has no (?i)", "write: {regex: …, flags: i}")
		return
	}
	_, err := syntax.Parse(pattern, syntax.Perl)
	failure, failed := errors.AsType[*syntax.Error](err)
	if !failed || strings.Contains(pattern, "[]") || strings.Contains(pattern, "[^]") {
		return
	}
	switch failure.Code {
	case syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash,
		syntax.ErrMissingRepeatArgument:
		r.explain(source.Node, "this is not a valid regex", failure.Code.String(), `write \ before a character that stands for itself`)
	}
}

// urlPattern reads a glob or a regex for URLs. retrial matches these itself, so they must be in Go's dialect too.
func (r *reader) urlPattern(v value) Text {
	t := r.filledPattern(v)
	if t == nil {
		return Text{}
	}
	if pattern, known := parseTemplate(t.Typed).literal(); known && t.Regex {
		if _, err := syntax.Parse(pattern, syntax.Perl); err != nil && strings.ContainsAny(pattern, `?\`) {
			r.fail(v.Node, "this regex cannot be used for URLs", "write it without lookarounds and back references")
		}
	}
	return *t
}

// matchesAnything reports whether a regex is certain to match whatever text it is given.
func matchesAnything(t Text) bool {
	pattern, known := parseTemplate(t.Typed).literal()
	if !known || pattern == "" { // an empty regex is refused where it is read
		return false
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil || !compiled.MatchString("") {
		return false
	}
	// It matches the empty text, and so the start or the end of any text, unless it is tied to both.
	tied := strings.Contains(pattern, "^") && strings.Contains(pattern, "$") || strings.Contains(pattern, `\B`)
	return !tied || pattern == "^.*$"
}
