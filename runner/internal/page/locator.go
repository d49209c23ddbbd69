// Package page finds elements, waits for them, acts on them and checks them, the same way on every driver.
// The half that runs in the browser is in engine/.
package page

import "encoding/json"

// Pattern is literal text or a JavaScript regular expression.
type Pattern struct {
	Text  string `json:"text"`
	Regex bool   `json:"regex,omitempty"`
	Flags string `json:"flags,omitempty"`
}

// Locator says which element is meant, with the meaning that Playwright gives it.
type Locator struct {
	Kind       string   `json:"kind"` // role, label, text, placeholder, testId, alt, title, css, xpath, held with an id from the engine, or firstOf with locators as JSON
	Value      Pattern  `json:"value"`
	Name       *Pattern `json:"name,omitempty"`
	Exact      bool     `json:"exact,omitempty"`
	HasText    *Pattern `json:"hasText,omitempty"`
	HasNotText *Pattern `json:"hasNotText,omitempty"`
	Has        *Locator `json:"has,omitempty"` // what the element must have inside it
	HasNot     *Locator `json:"hasNot,omitempty"`
	Visible    *bool    `json:"visible,omitempty"`
	// States are those of a role: checked, disabled, expanded, pressed and selected, each "true" or "false", and level.
	States    map[string]string `json:"states,omitempty"`
	Nth       *int              `json:"nth,omitempty"`
	Within    *Locator          `json:"within,omitempty"`
	Attribute string            `json:"attribute,omitempty"` // that testId reads; empty is data-testid
	Frame     *Locator          `json:"-"`                   // the iframe in which this locator and its Within are looked for
}

// Matcher is one assertion, named as in Playwright.
type Matcher struct {
	Name      string          `json:"name"`
	Not       bool            `json:"not,omitempty"`
	Expected  []Pattern       `json:"expected,omitempty"` // for toHaveCount, the number or the ends of a range, as text
	List      bool            `json:"list,omitempty"`
	Attribute string          `json:"attribute,omitempty"`
	Outline   json.RawMessage `json:"outline,omitempty"` // for toMatchAriaSnapshot: AriaOutline in engine/ariamatch.js
	OfPage    bool            `json:"ofPage,omitempty"`  // Expect sets it where there is no locator
}

// The kinds of Failure.
const (
	Invalid   = "invalid"   // the selector or regex is malformed: the test's fault
	Missing   = "missing"   // nothing matched
	Ambiguous = "ambiguous" // several elements matched
	Hidden    = "hidden"
	Disabled  = "disabled"
	ReadOnly  = "readonly"
	Obscured  = "covered"
	Unstable  = "unstable"  // it kept moving
	Unfit     = "unfit"     // the element cannot take this action, or did not react to it
	NoOption  = "no-option" // a select lacks the option
	Mismatch  = "mismatch"  // an assertion did not hold
	NoAnswer  = "no-answer" // the page never said what it shows
)

// Failure is a step that the page did not allow.
type Failure struct {
	Kind     string
	Received string   // what was there instead: a value, the covering element
	Matches  []string // for Ambiguous, the elements in a few words each; for toMatchAriaSnapshot, the snapshot's lines
	Waited   bool     // the wait ran out; false when it failed at once
	// NeverSeen means that its frames were found and the locator matched nothing at any time during the wait.
	NeverSeen bool
	Acted     bool // the input reached the element, and did not have its effect
	Matcher   int  // which of the matchers did not hold
	Frame     bool // it is about one of the locator's iframes, not about its element
	To        bool // it is about a drag's destination or what a scroll looks for, not about the step's own element
}

func (f *Failure) Error() string { return f.Kind + " " + f.Received }
