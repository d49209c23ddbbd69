// Package healing remembers what an element was like, and picks the same element on a changed page or refuses.
// It has no browser in it: callers describe the page.
package healing

import (
	"regexp"
	"slices"
	"strings"
)

// Fingerprint is a step's target as it was on a passing attempt.
type Fingerprint struct {
	Screen  Screen  `json:"screen"`
	Element Element `json:"element"`
	// Others are its look-alikes and neighbours. Whatever is one of these is not the target.
	Others []Element `json:"others,omitempty"`
}

// Shows reports whether any text that came from the page passes a test.
func (f Fingerprint) Shows(test func(text string) bool) bool {
	texts := slices.Concat([]string{f.Screen.Path, f.Screen.Title}, f.Screen.Headings, f.Screen.Fields)
	for _, e := range append([]Element{f.Element}, f.Others...) {
		texts = append(texts, e.Name, e.Text, e.TestID, e.ID, e.Field, e.Href, e.Icon, e.Class, e.Wrapper, e.Action, e.Caption, e.Near)
		texts = append(texts, slices.Concat(e.Keys, e.Sections, e.Row)...)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return text != "" && test(text) })
}

// Page is what a frame shows now.
type Page struct {
	Screen     Screen    `json:"screen"`
	Candidates []Element `json:"candidates"`
}

// Screen tells one page, or one step of a wizard, from another.
type Screen struct {
	Path  string `json:"path,omitempty"` // of the URL, with no origin or query
	Title string `json:"title,omitempty"`
	Width int    `json:"width,omitempty"` // of the viewport; boxes are compared only at the same width
	// Headings holds the main heading in a Fingerprint, and all that are visible in a Page.
	Headings []string `json:"headings,omitempty"`
	// Fields holds the labels, ids and names of visible form fields: in a Fingerprint, those beside the target.
	Fields []string `json:"fields,omitempty"`
}

// Element describes one element. What is not known is left empty.
//
// In every text, Volatile stands for something that changes by itself, such as a time, and a word between
// ‹ and › stands for a value that the test supplied.
type Element struct {
	Tag    string `json:"tag"`
	Role   string `json:"role,omitempty"` // ARIA's, or "clickable" for a plain element that acts as a control
	Type   string `json:"type,omitempty"` // of an input
	Name   string `json:"name,omitempty"` // the accessible name, or else the text
	Text   string `json:"text,omitempty"` // the visible text or placeholder, where that is not the name
	TestID string `json:"testId,omitempty"`
	ID     string `json:"id,omitempty"`
	Field  string `json:"field,omitempty"` // the name attribute
	Href   string `json:"href,omitempty"`
	Icon   string `json:"icon,omitempty"`
	Class  string `json:"class,omitempty"`
	// Wrapper is the class of a box that holds nothing else.
	Wrapper string `json:"wrapper,omitempty"`
	// Action is what attributes such as data-toggle and aria-controls say that it does.
	Action string `json:"action,omitempty"`
	// Caption is the text that says what a value is, as "Total" does. Only the target of an assertion has one.
	Caption string `json:"caption,omitempty"`
	Texts   int    `json:"texts,omitempty"`
	// Keys holds the ids of the boxes around it and the values of attributes such as data-field, nearest first.
	Keys []string `json:"keys,omitempty"`
	// Landmark is "dialog", "footer", "header", "nav", "aside" or "main".
	Landmark string   `json:"landmark,omitempty"`
	Sections []string `json:"sections,omitempty"` // the headings and legends above it, nearest first
	Row      []string `json:"row,omitempty"`      // the other texts of its list item, table row or card
	// RowShared holds the texts of Row that other rows of the list have too.
	RowShared []string `json:"rowShared,omitempty"`
	// Ordinal is its row's place in the list, as in "3/5". A Fingerprint has one only if the locator counts rows.
	Ordinal string `json:"ordinal,omitempty"`
	// Rank is its place among its visible twins, as in "2/3". A Fingerprint has one only if nothing else tells them apart.
	Rank  string `json:"rank,omitempty"`
	Near  string `json:"near,omitempty"`  // the text just before and after it
	Path  string `json:"path,omitempty"`  // as in div[2]/form/button, from the body
	Box   [4]int `json:"box,omitzero"`    // x, y, width and height, from the top of the document
	State string `json:"state,omitempty"` // why it cannot be used, such as "hidden" or "disabled"

	// The rest is known of candidates only.

	Matched  bool   `json:"matched,omitempty"`  // it is one of an ambiguous locator's matches
	Labelled bool   `json:"labelled,omitempty"` // it has a label, and not just a placeholder
	AriaRole string `json:"ariaRole,omitempty"`
	// StoodBeside means that its text, which an assertion would check, was next to the target.
	StoodBeside bool `json:"stoodBeside,omitempty"`
	// RolesAround holds those of the locator's roles that its ancestors or its parts have.
	RolesAround []string `json:"rolesAround,omitempty"`
}

// Volatile replaces text that changes from run to run.
const Volatile = "\uFF03"

func hasVolatile(text string) bool { return strings.Contains(text, Volatile) }

// Label is what a user reads on the element.
func (e Element) Label() string {
	if e.Text != "" && !e.kind().isField() {
		return e.Text
	}
	return e.Name
}

// kind is what one can do with an element.
type kind string

const (
	plain    kind = "plain text"
	control  kind = "a button or link"
	checkbox kind = "a checkbox"
	radio    kind = "a radio button"
)

func (k kind) isField() bool { return k != plain && k != control }

// takesValue reports whether the test says what goes in. A checkbox's or a radio button's own label says that.
func (k kind) takesValue() bool { return k.isField() && k != checkbox && k != radio }

var (
	controlRoles = []string{"button", "link", "clickable", "tab", "menuitem", "option", "treeitem"}
	controlTypes = []string{"button", "submit", "reset", "image"}
	textTypes    = []string{"", "text", "search", "email", "tel", "url"}
)

func (e Element) kind() kind {
	switch {
	case e.Type == "password" || e.Type == "file":
		return kind("a " + e.Type + " field")
	case e.Type == "checkbox" || e.Role == "checkbox" || e.Role == "switch" || e.Role == "menuitemcheckbox":
		return checkbox
	case e.Type == "radio" || e.Role == "radio" || e.Role == "menuitemradio":
		return radio
	case slices.Contains(controlTypes, e.Type) || slices.Contains(controlRoles, e.Role):
		return control
	case e.Tag == "button" && e.Role != "combobox" && e.Role != "slider", e.Tag == "a" && e.Href != "":
		return control // whatever part of a grid or a list it is marked as
	case e.Tag == "input" && !slices.Contains(textTypes, e.Type):
		return kind("a " + e.Type + " field")
	case e.Tag == "input" || e.Tag == "textarea" || e.Role == "textbox" || e.Role == "searchbox":
		return "a text field"
	case e.Tag == "select" || e.Role == "combobox" || e.Role == "listbox":
		return "a list of options"
	case e.Role == "slider" || e.Role == "spinbutton":
		return kind("a " + e.Role)
	}
	return plain
}

// contains reports whether inner is e or lies inside it.
func (e Element) contains(inner Element) bool {
	return e.Path != "" && (e.Path == inner.Path || strings.HasPrefix(inner.Path, e.Path+"/"))
}

var formPath = regexp.MustCompile(`^(.*/)?form(\[\d+\])?/`)

// form is the path of the form that holds the element, or "".
func (e Element) form() string { return formPath.FindString(e.Path) }

// section is the nearest heading above the element, or "".
func (e Element) section() string { return first(e.Sections) }
