package heal

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"retrial/evidence"
	"retrial/healing"
)

// hint tells the engine what to look for, so that on a huge page it describes only the likeliest elements.
type hint struct {
	Name    string   `json:"name"`
	Codes   []string `json:"codes,omitempty"` // ids, classes and addresses
	Row     []string `json:"row,omitempty"`
	Caption string   `json:"caption,omitempty"`
	Near    string   `json:"near,omitempty"`
	Tag     string   `json:"tag,omitempty"`
	Path    string   `json:"path,omitempty"`
	// Says holds texts that the locator requires; the engine answers with the first that the page lacks.
	Says      []string `json:"says,omitempty"`
	Checks    string   `json:"checks,omitempty"`
	Roles     []string `json:"roles,omitempty"` // those that the locator names
	Ambiguous bool     `json:"ambiguous,omitempty"`
}

// survey is the engine's answer to a hint.
type survey struct {
	healing.Page
	Lacks string `json:"lacks"`
	// Activity stands for what could still change the page: its query, its scripts and its signs of loading.
	Activity string `json:"activity"`
}

// Result is the outcome of a search.
type Result struct {
	// Heal is onto the closest element, if there is one. It lacks its Place, Step and Screenshot.
	Heal *evidence.Heal
	// Refusal, if set, says why that heal must not be made.
	Refusal *evidence.Refusal
	// Held is the engine's id for that element. The engine's method `outline` draws a box around the element with an id,
	// and takes it away when given null.
	Held int

	locator   *locator
	situation string // see situationOf
}

// Search looks for the element that a locator used to find. The caller has made sure that the locator is dead or
// ambiguous on a sound and settled page, and has given an ambiguous one's matches to the engine's `noteMatches`.
func (a *Attempt) Search(use Use, call Call) Result {
	a.mu.Lock()
	defer a.mu.Unlock()
	remembered, told, ok := a.remembered(use)
	if !ok {
		return Result{Refusal: &evidence.Refusal{Reason: a.WhyUnknown(), Closest: use.Closest(call)}}
	}
	clean, demands := a.scrub.with(told.Computed).forLocator(use.Locator), use.demands()
	var found survey
	if err := call("candidates", use.hint(remembered.Element, clean.restore), &found); err != nil {
		return unreadable(err)
	}
	page := healing.Page{Screen: clean.screen(found.Screen)}
	for _, element := range found.Candidates {
		page.Candidates = append(page.Candidates, clean.element(element))
	}
	demands.Texts, demands.Spelled = each(demands.Texts, clean.text), clean.text(demands.Spelled)
	decision := healing.Choose(remembered, page, demands)
	picked, err := use.present(decision.Closest, found.Candidates, clean.isSteady, call)
	if err != nil {
		return unreadable(err)
	}
	var result Result
	if len(picked) > 0 {
		best, chosen := picked[0], page.Candidates[decision.Closest[0].Index]
		result = Result{Held: best.held, locator: best.locator, situation: situationOf(found, page.Screen, chosen)}
		result.Heal = &evidence.Heal{Syntax: use.syntax(), From: use.Locator, To: best.Locator, Element: best.Element, Score: best.Score}
		if len(picked) > 1 {
			result.Heal.RunnerUp = &picked[1].Candidate
		}
		if decision.Renamed {
			result.Heal.Renamed, result.Heal.NewName = true, found.Candidates[decision.Closest[0].Index].Label()
			result.Heal.OldName = clean.mask(clean.restore(remembered.Element.Label()))
		}
	}
	reason := cmp.Or(decision.Refusal, use.unmetCondition(found.Lacks))
	if reason == "" && use.Early && !a.project.fullWaits.cover(use, result.situation) {
		reason = "no test has sat out the wait on a page like this one"
	}
	if reason != "" {
		result.Refusal = &evidence.Refusal{Reason: clean.mask(clean.restore(reason)), Closest: candidatesOf(picked)}
	}
	return result
}

func unreadable(err error) Result {
	return Result{Refusal: &evidence.Refusal{Reason: "the page could not be searched: " + err.Error()}}
}

func (u Use) hint(e healing.Element, restore func(string) string) hint {
	d := u.demands()
	return hint{
		Name: restore(e.Name), Codes: each([]string{e.TestID, e.ID, e.Field, e.Href, e.Icon, e.Class, e.Wrapper}, restore),
		Row: each(e.Row, restore), Caption: restore(e.Caption), Near: restore(e.Near), Tag: e.Tag, Path: e.Path,
		Says: u.requiredTexts(), Checks: u.Checks, Roles: slices.DeleteFunc(append(d.Within, d.Role), func(role string) bool { return role == "" }),
		Ambiguous: u.Ambiguous,
	}
}

// pick is a candidate that the engine holds.
type pick struct {
	evidence.Candidate
	held    int
	locator *locator
}

func candidatesOf(picked []pick) []evidence.Candidate {
	var candidates []evidence.Candidate
	for _, p := range picked {
		candidates = append(candidates, p.Candidate)
	}
	return candidates
}

// present has the engine hold the matches, and find locators for them that keep what the old one checked.
func (u Use) present(matches []healing.Match, elements []healing.Element, isSteady func(string) bool, call Call) ([]pick, error) {
	if len(matches) == 0 {
		return nil, nil
	}
	d := u.demands()
	question := struct {
		Indexes  []int    `json:"indexes"`
		Checks   string   `json:"checks,omitempty"`
		Role     string   `json:"role,omitempty"`
		Within   []string `json:"within,omitempty"`
		Labelled bool     `json:"labelled,omitempty"`
	}{Checks: u.Checks, Role: d.Role, Within: d.Within, Labelled: d.Labelled}
	for _, match := range matches {
		question.Indexes = append(question.Indexes, match.Index)
	}
	var answers []struct {
		Held     int         `json:"held"`
		Locators suggestions `json:"locators"`
	}
	if err := call("suggest", question, &answers); err != nil {
		return nil, err
	}
	if len(answers) != len(matches) {
		return nil, fmt.Errorf("%d of %d elements were left", len(answers), len(matches))
	}
	picked := make([]pick, len(matches))
	for i, match := range matches {
		best := answers[i].Locators.best(isSteady)
		shown := evidence.Candidate{Element: inWords(elements[match.Index]), Locator: u.write(best), Score: math.Round(match.Score*100) / 100}
		picked[i] = pick{shown, answers[i].Held, best}
	}
	return picked, nil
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
	if e.Caption != "" {
		text += fmt.Sprintf(" by %q", cut(e.Caption, 80))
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
