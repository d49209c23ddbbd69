package recording

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence/mask"
	"retrial/specs"
)

// Secrets is what a recording needs to know of the project's variables.
type Secrets struct {
	Known    map[string]string                // the secret variables that are set, by name
	Variable func(name string) (string, bool) // looks any variable up
}

// IsSecret reports whether evidence would mask a value that goes by this name.
func IsSecret(name, value string) bool {
	var redactor mask.Redactor
	redactor.AddNamed(name, value)
	return redactor.Generation() > 0
}

// secret is a value that must not be written, with the words that name its place.
type secret struct{ label, value string }

// noteSecret keeps the last text of each visit to a secret field, whether or not it ends up in a step.
func (r *Recording) noteSecret(a Action) {
	character, isKey := typedCharacter(entry{Action: a})
	switch {
	case a.Secret != "" && a.Verb == "expect": // of a field that the page may have filled in
		r.addSecret(a.Secret, a.Matchers[0].Expected[0].Expand(nil))
		return
	case a.Secret == "" || a.Verb != "fill" && !isKey:
		if !a.NeedsEffect {
			r.lastTypedInto = ""
		}
		return
	case r.lastTypedInto != a.Element || len(r.typed) == 0:
		r.typed = append(r.typed, secret{label: a.Secret})
	}
	r.lastTypedInto = a.Element
	if latest := &r.typed[len(r.typed)-1]; isKey {
		latest.value += character
	} else {
		latest.value = a.Value.Expand(nil)
	}
}

// noteSecretsIn finds the credentials in an address that the person has entered.
func (r *Recording) noteSecretsIn(address string) {
	u, err := url.Parse(address)
	if err != nil {
		return
	}
	if _, password, has := strings.Cut(u.User.String(), ":"); has {
		r.addSecret("password", password)
	}
	for pair := range strings.SplitSeq(u.RawQuery+"&"+u.EscapedFragment(), "&") {
		if name, value, _ := strings.Cut(pair, "="); IsSecret(name, value) {
			r.addSecret(name, value)
		}
	}
}

// noteAnswer treats the answer to a prompt as secret if the prompt asks for a secret.
func (r *Recording) noteAnswer(message, answer string) {
	if slices.ContainsFunc(words(message), func(word string) bool { return IsSecret(word, answer) }) {
		r.addSecret("password", answer)
	}
}

func (r *Recording) addSecret(label, value string) {
	r.typed, r.lastTypedInto = append(r.typed, secret{label, value}), ""
}

// SecretValues lists every secret that the person has entered, also during a pause or in a step that was undone.
func (r *Recording) SecretValues() []string {
	var values []string
	for _, s := range r.typed {
		if s.value != "" {
			values = append(values, s.value)
		}
	}
	return values
}

// hider replaces secrets by variables.
type hider struct {
	Secrets
	all  []secret
	used map[string]string // by name
}

func (r *Recording) newHider() *hider {
	h := &hider{Secrets: r.Secrets, all: slices.Clone(r.typed), used: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(h.Known)) {
		h.all = append(h.all, secret{name, h.Known[name]})
	}
	slices.SortStableFunc(h.all, func(a, b secret) int { return len(b.value) - len(a.value) })
	return h
}

func words(text string) []string { return asciiWord.FindAllString(text, -1) }

var asciiWord = regexp.MustCompile(`[A-Za-z]+`)

// sampleSecret stands in for a value where only a name is to be judged.
const sampleSecret = "a1b2c3d4e5f6g7h8"

// nameFor returns a variable that has this value already, or else a free name that is made from the label.
func (h *hider) nameFor(s secret) string {
	for _, variables := range []map[string]string{h.used, h.Known} {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			if variables[name] == s.value {
				return name
			}
		}
	}
	stem := strings.ToUpper(strings.Join(words(s.label), "_"))
	if len(words(s.label)) > 2 || !IsSecret(stem, sampleSecret) {
		stem = "PASSWORD"
	}
	name := stem
	for number := 2; ; number++ {
		if value, set := h.Variable(name); h.used[name] == "" && (!set || value == s.value) {
			return name
		}
		name = fmt.Sprintf("%s_%d", stem, number)
	}
}

func (h *hider) variableFor(s secret) specs.Text {
	name := h.nameFor(s)
	h.used[name] = s.value
	return specs.Text{Typed: "${" + name + "}"}
}

// shortestEcho is the length below which a secret is replaced only where it is a whole text: it would turn up by chance.
const shortestEcho = 4

// hide replaces the secrets that a text repeats, as they are or as an address spells them.
func (h *hider) hide(text *specs.Text) *specs.Text {
	if text == nil {
		return nil
	}
	hidden := *text
	for _, s := range h.all {
		if s.value == "" || len(s.value) < shortestEcho && hidden.Typed != s.value {
			continue
		}
		for _, value := range []string{s.value, url.QueryEscape(s.value), url.PathEscape(s.value)} {
			echo := secret{s.label, value}
			if hidden.WithVariable("X", value) != hidden {
				hidden = hidden.WithVariable(h.nameFor(echo), value)
				h.variableFor(echo)
			}
		}
	}
	return &hidden
}

// hideIn gives a step copies of its texts, without secrets.
func (h *hider) hideIn(s *specs.Step) {
	s.Target, s.To = h.hideInTarget(s.Target), h.hideInTarget(s.To)
	if s.Verb != "press" {
		s.Value = *h.hide(&s.Value)
	}
	s.Matchers = slices.Clone(s.Matchers)
	for i, m := range s.Matchers {
		if len(m.Expected) > 0 {
			s.Matchers[i].Expected = []specs.Text{*h.hide(&m.Expected[0])}
		}
	}
	if d := s.Dialog; d != nil {
		s.Dialog = &specs.Dialog{Accept: d.Accept, Answer: h.hide(d.Answer), Message: h.hide(d.Message)}
	}
	if s.Tab != nil && s.Tab.Open != nil {
		s.Tab = &specs.Tab{Open: h.hide(s.Tab.Open)}
	}
	if s.Download != nil {
		s.Download = &specs.Download{Filename: h.hide(s.Download.Filename)}
	}
}

// hideInTarget leaves alone what the app's authors wrote, such as selectors and labels: hiding the word there would
// give away that it is the password.
func (h *hider) hideInTarget(target *specs.Target) *specs.Target {
	if target == nil {
		return nil
	}
	t := *target
	if t.Kind == "text" || t.Kind == "title" {
		t.Value = *h.hide(&t.Value)
	}
	if t.Value.Typed != "textbox" {
		t.Name = h.hide(t.Name)
	}
	t.HasText, t.Within = h.hide(t.HasText), h.hideInTarget(t.Within)
	return &t
}
