package heal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"retrial/specs"
)

// locator is one of the engine's suggestions. Each matches its element and no other.
type locator struct {
	Kind    string   `json:"kind"`
	Value   text     `json:"value"`
	Name    *text    `json:"name"`
	Exact   bool     `json:"exact"`
	HasText *text    `json:"hasText"`
	Nth     *int     `json:"nth"`
	Within  *locator `json:"within"`
	IsPath  bool     `json:"isPath"`
}

type text struct {
	Text string `json:"text"`
}

// suggestions are the engine's locators for one element: the most robust first, and a path last.
type suggestions []locator

// best returns the first suggestion whose texts will be the same in the next run.
func (s suggestions) best(isSteady func(string) bool) *locator {
	for i := range s {
		if i == len(s)-1 || s[i].lasts(isSteady) && !hasPassingCode(&s[i]) {
			return &s[i]
		}
	}
	return nil
}

func (l *locator) lasts(isSteady func(string) bool) bool {
	if l == nil {
		return true
	}
	texts := []*text{l.Name, l.HasText}
	if !l.IsPath { // a path's numbers are no counters
		texts = append(texts, &l.Value)
	}
	for _, t := range texts {
		// A spec would read "${" in a page's text as a variable.
		if t != nil && (strings.Contains(t.Text, "${") || !isSteady(t.Text)) {
			return false
		}
	}
	return l.Within.lasts(isSteady)
}

// write puts a suggestion into the test's own syntax. In a spec it keeps the old target's frame and variables.
func (u Use) write(l *locator) string {
	switch {
	case l == nil:
		return ""
	case u.target == nil:
		return u.Frames + l.playwright()
	}
	names := slices.SortedFunc(maps.Keys(u.variables), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(u.variables[b]), len(u.variables[a])), cmp.Compare(a, b))
	})
	var pairs []string
	for _, name := range names {
		if reference := "${" + name + "}"; u.variables[name] != "" && strings.Contains(u.Locator, reference) {
			pairs = append(pairs, u.variables[name], reference)
		}
	}
	target := l.spec(strings.NewReplacer(pairs...))
	target.Frame = u.target.Frame
	return target.String()
}

var noVariables = strings.NewReplacer()

func (l *locator) spec(unexpand *strings.Replacer) *specs.Target {
	if l == nil {
		return nil
	}
	convert := func(t *text) *specs.Text {
		if t == nil {
			return nil
		}
		return &specs.Text{Typed: unexpand.Replace(t.Text)}
	}
	target := &specs.Target{
		Kind: l.Kind, Value: *convert(&l.Value), Name: convert(l.Name), Exact: l.Exact,
		HasText: convert(l.HasText), Nth: l.Nth, Within: l.Within.spec(unexpand),
	}
	if l.Kind == "role" || l.Kind == "css" {
		target.Value.Typed = l.Value.Text
	}
	return target
}

var playwrightMethods = map[string]string{
	"role": "getByRole", "label": "getByLabel", "text": "getByText", "placeholder": "getByPlaceholder",
	"testId": "getByTestId", "alt": "getByAltText", "title": "getByTitle", "css": "locator",
}

var playwrightKinds = func() map[string]string {
	kinds := map[string]string{}
	for kind, method := range playwrightMethods {
		kinds[method] = kind
	}
	return kinds
}()

func (l *locator) playwright() string {
	var options []string
	if l.Name != nil {
		options = append(options, "name: "+quote(l.Name.Text))
	}
	if l.Exact {
		options = append(options, "exact: true")
	}
	code := playwrightMethods[l.Kind] + "(" + quote(l.Value.Text)
	if len(options) > 0 {
		code += ", { " + strings.Join(options, ", ") + " }"
	}
	code += ")"
	if l.HasText != nil {
		code += ".filter({ hasText: " + quote(l.HasText.Text) + " })"
	}
	if l.Nth != nil {
		code += fmt.Sprintf(".nth(%d)", *l.Nth)
	}
	if l.Within != nil {
		code = l.Within.playwright() + "." + code
	}
	return code
}

// quote writes a JavaScript string.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\'' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r >= 0x7F && r <= 0x9F || r == 0x2028 || r == 0x2029:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return "'" + out.String() + "'"
}
