// Package specs reads spec files and retrial.yaml into validated values that know where they were written.
package specs

import "time"

// Position is a place in a file. Line and Column count from 1, and Column counts characters.
type Position struct {
	File         string // as the user would type it, from the working directory
	Line, Column int
}

// Suite is every test that was asked for.
type Suite struct {
	Tests []Test
	// Variables holds the value of each environment or .env variable that the tests use.
	Variables map[string]string
}

// Test is one test, ready to run: its file's settings are folded in, flows are expanded in place, and each
// row of a table of examples is a Test of its own.
type Test struct {
	Position
	EndLine    int
	Name       string
	ID         string // the author's, or empty
	Tags       []string
	Retries    *int
	Timeout    time.Duration // 0 when it sets none
	Skip       string        // the reason; empty when it runs
	KnownIssue string
	Browsers   []string // the only ones that it runs on; empty for all
	Devices    []string // those that it runs on in place of the project's
	Login      *Login
	Before     []Step
	Steps      []Step
	After      []Step

	sharesLine bool
	arguments  []argument
}

// Login is a flow that runs once for each browser and device; tests that name it start from its storage state.
type Login struct {
	Key   string // the same for the same flow with the same parameters
	Steps []Step
}

// Text is a string from a spec. Flow parameters and examples are filled in; ${NAME} is left for Expand.
type Text struct {
	Typed string
	Regex bool   // written {regex: …}: a JavaScript regular expression
	Flags string // of a regex, such as "i"
}

// Target says which element a step is about.
type Target struct {
	Position
	Kind        string // role, label, text, placeholder, testId, alt, title, css or xpath
	Value       Text
	Name        *Text // the accessible name, beside role
	Exact       bool
	HasText     *Text
	States      []State
	HasNotText  *Text
	Has, HasNot *Target // what the element must have inside it, and must not
	Visible     *bool
	Nth         *int // from 0; negative counts from the end
	Within      *Target
	Frame       *Target // the iframe element in which the target, and its Within, are looked for
}

// Step is one verb with its arguments. Each verb uses the fields that name it.
type Step struct {
	Position
	Verb       string
	Timeout    time.Duration // 0 when it sets none
	KnownIssue string
	NoHeal     bool

	Target *Target // the element; for drag, the one that is dragged; optional for press, expect and save
	To     *Target // where a drag ends; what a scroll looks for
	// Value is the URL of goto, the text of fill and type, the key of press, the script of evaluate and the
	// name of screenshot.
	Value     Text
	Values    []Text   // the options of select; the files of upload, as paths from the working directory
	Status    int      // goto, reload, back: the status that the document must have; 0 is any below 400
	Button    string   // click: "", "right" or "middle"
	Modifiers []string // click: Alt, Control, Meta, Shift, ControlOrMeta
	At, ToAt  *Point   // pointer actions and drag: where on Target, and on To
	Edge      string   // scroll: "", "top", "bottom", "left" or "right"
	Key       string   // save from a storage or a cookie: its name. Value is then a dotted path in its JSON, or empty
	FullPage  bool     // screenshot
	SaveAs    string   // save, evaluate: the variable that gets the value
	From      string   // save: "text", "value", "attribute" (named by Value), "url", "title", or one of StoredSources
	Equals    *Text    // evaluate: what the result must be, as text or JSON

	Matchers    []Matcher // expect: at least one, and all must hold
	Dialog      *Dialog
	Tab         *Tab
	Download    *Download
	Request     *Request
	Mock        *Mock
	PageRequest *PageRequest
	Clock       *Clock
}

// Matcher is one assertion.
type Matcher struct {
	// Name is one of matcherKinds, such as toBeVisible.
	Name      string
	Not       bool         // also set by `false` on a toBe… matcher
	Expected  []Text       // one value, several when List is set, or the two ends of a count; none for toBe… and for an attribute's mere presence
	List      bool         // toHaveText and toContainText: one entry for each element
	Attribute string       // or the property of toHaveCSS
	Outline   *AriaOutline // toMatchAriaSnapshot
	Picture   *Picture     // toHaveScreenshot
}

// Dialog says how to answer the next dialog, which must then open before the test ends.
type Dialog struct {
	Accept  bool
	Answer  *Text // typed into a prompt
	Message *Text // what the dialog must contain
}

// Tab moves between tabs and popups. Exactly one field is set.
type Tab struct {
	New   bool  // wait for a tab that the page opened and that no step has visited, and go to it
	Index *int  // go to the nth open tab, from 0
	Open  *Text // open this URL in a new tab
	Close bool  // close this tab and go back to the one before
}

// Download is what the file must be like that a click on the step's target downloads.
type Download struct {
	Filename *Text
	Contains *Text
}

// Request is an HTTP call that shares the browser context's cookies.
type Request struct {
	Method  string
	URL     Text
	Headers map[string]Text
	Body    Body
	Status  int // 0 is any below 400
	Expect  []Check
	Save    map[string]string // variable → dotted path in the JSON reply, such as items.0.id; "." is the whole body
}

// Mock answers matching requests in place of the server, from this step on.
type Mock struct {
	URL     Text // a glob as in Playwright, or a regex
	Method  string
	Abort   bool
	Delay   time.Duration
	Status  int // 0, unless it aborts, leaves the answer to the server
	Headers map[string]Text
	Body    Body
}
