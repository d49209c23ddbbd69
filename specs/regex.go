package specs

import (
	"cmp"
	"strings"

	"retrial/specs/jsregex"
)

// checkRegex refuses what JavaScript would.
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
	// Only a browser knows the operations on sets that the flag v allows.
	if _, err := jsregex.Compile(pattern, t.Flags); err != nil && !strings.Contains(t.Flags, "v") {
		reason := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `"+pattern+"`")
		r.explain(source.Node, "this is not a valid regex", reason, `write \ before a character that stands for itself`)
	}
}

// urlPattern reads a glob or a regex for URLs.
func (r *reader) urlPattern(v value) Text { return *cmp.Or(r.filledPattern(v), &Text{}) }

// matchesAnything reports whether a regex is certain to match whatever text it is given.
func matchesAnything(t Text) bool {
	pattern, known := parseTemplate(t.Typed).literal()
	if !known || pattern == "" { // an empty regex is refused where it is read
		return false
	}
	compiled, err := jsregex.Compile(pattern, t.Flags)
	if err != nil || !compiled.MatchString("") {
		return false
	}
	// It matches the empty text, and so the start or the end of any text, unless it is tied to both or forbids something.
	tied := strings.Contains(pattern, "^") && strings.Contains(pattern, "$") || strings.Contains(pattern, `\B`) ||
		strings.Contains(pattern, "(?!") || strings.Contains(pattern, "(?<!")
	return !tied || pattern == "^.*$"
}
