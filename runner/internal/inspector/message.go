package inspector

import (
	"fmt"

	"retrial/runner/internal/heal"
	"retrial/runner/internal/recording"
	"retrial/specs"
)

// message is what a page tells of the person's doings. inpage/types.d.ts describes it.
type message struct {
	Kind                          string
	Document, Gesture             int
	InFrame                       bool
	Element                       string
	Locators, To                  heal.Suggestions
	Position, ToPosition          *specs.Point
	Prelude                       []prelude
	Text                          string
	Values                        []string
	Files                         []upload
	Button                        string
	Modifiers                     []string
	NeedsEffect, Second, WasEmpty bool
	Secret                        string
	Not                           bool
}

type prelude struct {
	Verb     string
	Locators heal.Suggestions
}

// gesture names the message's gesture among those of all documents. A check has none.
func (m message) gesture() string {
	if m.Gesture == 0 {
		return ""
	}
	return fmt.Sprint(m.Document, "/", m.Gesture)
}

// action words a message as a step.
func (r *recorder) action(tab string, m message) recording.Action {
	a := recording.Action{
		Gesture: m.gesture(), Tab: tab, Element: m.Element, NeedsEffect: m.NeedsEffect, Second: m.Second, WasEmpty: m.WasEmpty, Secret: m.Secret,
		Step: specs.Step{
			Verb: m.Kind, Target: r.target(m.Locators, m.Document), To: r.target(m.To, m.Document),
			At: m.Position, ToAt: m.ToPosition, Button: m.Button, Modifiers: m.Modifiers,
		},
	}
	for _, p := range m.Prelude {
		s := specs.Step{Verb: p.Verb, Target: r.target(p.Locators, m.Document)}
		if p.Verb == "scroll" {
			s.To = r.target(m.Locators, 0) // it is looked for in the frame of what is scrolled
			if s.Target == nil {
				s.To = a.Target
			}
		}
		a.Prelude = append(a.Prelude, s)
	}
	for _, value := range m.Values {
		a.Values = append(a.Values, specs.Literal(value))
	}
	for _, file := range m.Files {
		a.Values = append(a.Values, specs.Literal(r.uploads.pathOf(file)))
	}
	if matcher, isCheck := r.matcher(m); isCheck {
		a.Verb, a.Matchers = "expect", []specs.Matcher{matcher}
	} else {
		a.Value = specs.Literal(m.Text)
	}
	// A step with no target is about the main document.
	if frame := r.frames[m.Document]; a.Target == nil && frame != nil {
		a.Target = &specs.Target{Kind: "css", Value: specs.Text{Typed: "body"}, Frame: frame}
	}
	return a
}

func (r *recorder) matcher(m message) (matcher specs.Matcher, isCheck bool) {
	matcher = specs.Matcher{Name: m.Kind, Not: m.Not}
	switch m.Kind {
	case "toBeVisible", "toBeChecked":
	case "toHaveText":
		matcher = recording.TextMatcher(m.Text)
	case "toHaveValue":
		matcher.Expected = []specs.Text{specs.Literal(m.Text)}
	case "toMatchAriaSnapshot":
		matcher.Expected = []specs.Text{specs.Literal(m.Text + "\n")}
	case "toHaveScreenshot":
		matcher.Picture = &specs.Picture{Name: r.session.Draft.PictureName(r.pictures)}
		r.pictures = append(r.pictures, matcher.Picture.Name)
	default:
		return matcher, false
	}
	return matcher, true
}
