package heal

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"retrial/evidence"
	"retrial/healing"
)

// hint tells the engine what to look for, so that on a huge page it describes only the likeliest elements.
type hint struct {
	Name  string   `json:"name"`
	Codes []string `json:"codes,omitempty"` // ids, classes and addresses
	Row   []string `json:"row,omitempty"`
	Tag   string   `json:"tag,omitempty"`
	// Says holds texts that the locator requires; the engine answers with the first that the page lacks.
	Says []string `json:"says,omitempty"`
}

// survey is the engine's answer to a hint.
type survey struct {
	healing.Page
	Lacks string `json:"lacks"`
}

// Heal looks for the element that a dead locator used to find, and returns either a heal or a refusal. The caller
// has made sure that the locator matched nothing for its whole wait, on a sound and settled page; it fills in the
// heal's Place, Step and Screenshot, and puts the way into the frame before To. The engine holds the element under
// heldID: its method `outline` draws a box around the element with that id, and takes it away again when given null.
func (a *Attempt) Heal(key, syntax string, call Call) (heldID int, _ *evidence.Heal, _ *evidence.Refusal) {
	return a.heal(key, writerFor(syntax), call)
}

func (a *Attempt) heal(key string, w writer, call Call) (int, *evidence.Heal, *evidence.Refusal) {
	a.mu.Lock()
	defer a.mu.Unlock()
	known, err := a.load()
	remembered, ok := known[a.slot(key)]
	if !ok {
		reason := "it has no fingerprint: those are taken when a test passes"
		if err != nil {
			reason = "it has no fingerprint: " + err.Error()
		}
		return 0, nil, &evidence.Refusal{Reason: reason, Closest: closest(key, w, call)}
	}
	var found survey
	if err := call("candidates", a.hint(key, remembered.Element), &found); err != nil {
		return 0, nil, unreadable(err)
	}
	clean := a.scrub.forLocator(key)
	page := healing.Page{Screen: clean.screen(found.Screen)}
	for _, element := range found.Candidates {
		page.Candidates = append(page.Candidates, clean.element(element))
	}
	decision := healing.Choose(remembered, page)
	if decision.Refusal == "" {
		decision.Refusal = unmetCondition(key, found.Lacks)
	}
	w.steady = func(text string) bool {
		return !strings.Contains(clean.text(text), healing.Volatile) && a.scrub.mask(text) == text
	}
	held, shown, err := present(decision.Closest, found.Candidates, w, call)
	if err != nil {
		return 0, nil, unreadable(err)
	}
	if decision.Refusal != "" {
		return 0, nil, &evidence.Refusal{Reason: a.scrub.mask(a.scrub.restore(decision.Refusal)), Closest: shown}
	}
	a.use(key)
	a.healed = true
	repair := &evidence.Heal{Syntax: w.syntax, From: key, To: shown[0].Locator, Element: shown[0].Element, Score: shown[0].Score}
	if len(shown) > 1 {
		repair.RunnerUp = &shown[1]
	}
	if decision.Renamed {
		repair.Renamed, repair.NewName = true, found.Candidates[decision.Closest[0].Index].Label()
		repair.OldName = a.scrub.mask(a.scrub.restore(remembered.Element.Label()))
	}
	return held, repair, nil
}

func unreadable(err error) *evidence.Refusal {
	return &evidence.Refusal{Reason: "the page could not be searched: " + err.Error()}
}

func (a *Attempt) hint(key string, e healing.Element) hint {
	h := hint{
		Name: a.scrub.restore(e.Name), Codes: each([]string{e.TestID, e.ID, e.Field, e.Href, e.Icon, e.Class}, a.scrub.restore),
		Row: each(e.Row, a.scrub.restore), Tag: e.Tag,
	}
	for _, match := range requiredText.FindAllStringSubmatch(key, -1) {
		if text := strings.TrimSpace(match[1] + match[2] + match[3]); !strings.Contains(text, "${") {
			h.Says = append(h.Says, text)
		}
	}
	return h
}

var (
	requiredText = regexp.MustCompile(`\bhasText: (?:"([^"\\]+)"|'([^'\\]+)'[ ,}]|([^"'{}/,][^{},]*))`)
	// stateCondition matches the parts of a locator that ask for a state, and so are an assertion in disguise.
	stateCondition = regexp.MustCompile(`:(checked|enabled|disabled|valid|invalid|focus)\b|\[@?(disabled|checked|selected|open)\b` +
		`|\[@?(aria-(selected|expanded|checked|pressed|current|invalid|disabled|busy)|data-(state|status))\b` +
		`|\.(is-|[\w-]+--)?(active|selected|open|opened|expanded|checked|completed|done|enabled|current|ready|loaded|valid|success|error|editing)([^\w-]|$)` +
		`|\b(checked|pressed|selected|expanded|disabled): (true|false)|\bhas(Not|NotText)?: `)
)

// unmetCondition refuses where the locator may be dead because the app is in the wrong state.
func unmetCondition(key, lacks string) string {
	if lacks != "" {
		return fmt.Sprintf("the locator asks for the text %q, which is not on the page", lacks)
	}
	if condition := stateCondition.FindString(key); condition != "" {
		return fmt.Sprintf("the locator sets a condition (%s), which the page may be failing", strings.Trim(condition, `[ "':>,`))
	}
	return ""
}

// present has the engine hold the matches and find locators for them. It returns the id of the first.
func present(matches []healing.Match, elements []healing.Element, w writer, call Call) (int, []evidence.Candidate, error) {
	if len(matches) == 0 {
		return 0, nil, nil
	}
	var indexes []int
	for _, match := range matches {
		indexes = append(indexes, match.Index)
	}
	var picked []struct {
		Held     int       `json:"held"`
		Locators []locator `json:"locators"`
	}
	if err := call("suggest", indexes, &picked); err != nil {
		return 0, nil, err
	}
	if len(picked) != len(matches) {
		return 0, nil, fmt.Errorf("%d of %d elements were left", len(picked), len(matches))
	}
	shown := make([]evidence.Candidate, len(matches))
	for i, match := range matches {
		shown[i] = evidence.Candidate{
			Element: inWords(elements[match.Index]), Locator: w.best(picked[i].Locators), Score: math.Round(match.Score*100) / 100,
		}
	}
	return picked[0].Held, shown, nil
}

// inWords describes an element to a person, as in: button "Delete" in the row "Milk".
func inWords(e healing.Element) string {
	text := e.Role
	if text == "" || text == "clickable" {
		text = "<" + e.Tag + ">"
	}
	if e.Name != "" {
		text += fmt.Sprintf(" %q", cut(e.Name, 80))
	} else if e.ID != "" {
		text += " #" + e.ID
	}
	switch {
	case len(e.Row) > 0:
		text += fmt.Sprintf(" in the row %q", cut(e.Row[0], 80))
	case e.Landmark != "" && e.Landmark != "main":
		text += " in the " + e.Landmark
	}
	if e.State != "" {
		text += " (" + e.State + ")"
	}
	return text
}
