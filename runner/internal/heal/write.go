package heal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"retrial/evidence"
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
}

type text struct {
	Text string `json:"text"`
}

// writer puts suggestions into a test's own syntax.
type writer struct {
	syntax string
	write  func(locator) string
	// steady reports whether a text will be the same in the next run. Nil accepts all.
	steady func(string) bool
}

func writerFor(syntax string) writer {
	if syntax == Playwright {
		return writer{syntax: syntax, write: func(l locator) string { return l.playwright() }}
	}
	return specWriter(specs.Target{}, nil)
}

// HealTarget is Heal for a spec's target. The new locator keeps the target's frame, and its variables.
func (a *Attempt) HealTarget(target specs.Target, variables map[string]string, call Call) (int, *evidence.Heal, *evidence.Refusal) {
	return a.heal(target.String(), specWriter(target, variables), call)
}

// ClosestTo is Closest for a spec's target.
func ClosestTo(target specs.Target, variables map[string]string, call Call) []evidence.Candidate {
	w := specWriter(target, variables)
	target.Frame = nil
	return closest(specs.Text{Typed: target.String()}.Expand(variables), w, call)
}

func specWriter(dead specs.Target, variables map[string]string) writer {
	names := slices.SortedFunc(maps.Keys(variables), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(variables[b]), len(variables[a])), cmp.Compare(a, b))
	})
	var pairs []string
	for _, name := range names {
		if reference := "${" + name + "}"; variables[name] != "" && strings.Contains(dead.String(), reference) {
			pairs = append(pairs, variables[name], reference)
		}
	}
	unexpand := strings.NewReplacer(pairs...)
	return writer{syntax: Spec, write: func(l locator) string {
		target := l.spec(unexpand)
		target.Frame = dead.Frame
		return target.String()
	}}
}

// best writes the first suggestion that will last. The engine lists the most robust first, and a path last.
func (w writer) best(suggestions []locator) string {
	for i, l := range suggestions {
		if i == len(suggestions)-1 || w.lasts(&l) {
			return w.write(l)
		}
	}
	return ""
}

func (w writer) lasts(l *locator) bool {
	if l == nil {
		return true
	}
	for _, t := range []*text{&l.Value, l.Name, l.HasText} {
		// A spec would read "${" in a page's text as a variable.
		if t != nil && (strings.Contains(t.Text, "${") || w.steady != nil && !w.steady(t.Text)) {
			return false
		}
	}
	return w.lasts(l.Within)
}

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
