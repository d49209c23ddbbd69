// Package repair writes a run's heals into the files that hold the dead locators.
package repair

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/jssource"
	"retrial/specs"
)

// State says what can be done about a repair.
type State int

// The states of a repair.
const (
	Editable State = iota // Edit.Apply rewrites it
	ByHand                // the author has to make it; Note says why
	Applied               // the file held it before Plan was called
)

// Repair is one locator in one file, however many tests and browsers healed it.
type Repair struct {
	evidence.Heal
	State State
	Note  string
	by    evidence.Test // the first that healed it
}

func (r *Repair) refuse(format string, args ...any) {
	if r.State == Editable {
		r.State, r.Note = ByHand, "not rewritten: "+fmt.Sprintf(format, args...)
	}
}

func (r *Repair) is(heal evidence.Heal) bool { return heal.Place == r.Place && heal.From == r.From }

// Edit is a file with and without its repairs.
type Edit struct {
	Repairs       []*Repair
	name, path    string
	before, after []byte
}

// Plan works out what the run's heals would do to the files, and changes none.
func Plan(run evidence.Report, root string) []*Edit {
	var edits []*Edit
	for _, r := range gatherRepairs(run.Results) {
		if len(edits) == 0 || edits[len(edits)-1].name != r.File {
			edits = append(edits, &Edit{name: r.File, path: findSource(r.File, root, run.Run.Root)})
		}
		edit := edits[len(edits)-1]
		edit.Repairs = append(edit.Repairs, r)
	}
	for _, edit := range edits {
		edit.plan()
	}
	return edits
}

// findSource prefers this checkout to the folder in which the run took place, which may be CI's or another copy.
func findSource(file, root, runRoot string) string {
	path := filepath.Join(root, file)
	if _, err := os.Stat(path); err != nil {
		if _, err := os.Stat(filepath.Join(runRoot, file)); err == nil {
			return filepath.Join(runRoot, file)
		}
	}
	return path
}

// gatherRepairs lists the heals of passing tests in the order of their places.
func gatherRepairs(results []evidence.Result) []*Repair {
	var repairs []*Repair
	for _, result := range results {
		if result.Verdict != classify.AutoRecover {
			continue
		}
		for _, heal := range result.Heals {
			i := slices.IndexFunc(repairs, func(r *Repair) bool { return r.is(heal) })
			if i < 0 {
				repairs = append(repairs, &Repair{Heal: heal, by: result.Test})
			} else if r := repairs[i]; r.To != heal.To {
				r.refuse("%s healed it so, but %s healed it to %s", whoRan(r.by), whoRan(result.Test), heal.To)
			}
		}
	}
	for _, r := range repairs {
		for _, result := range results {
			r.checkAgainst(result)
		}
	}
	slices.SortStableFunc(repairs, func(a, b *Repair) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return repairs
}

// checkAgainst refuses a repair that would be wrong for the same test on another browser, device or example.
func (r *Repair) checkAgainst(other evidence.Result) {
	sameTest := other.ID == r.by.ID || other.Line > 0 && other.File == r.by.File && other.Line == r.by.Line
	if !sameTest || len(other.AttemptList) == 0 {
		return
	}
	last := other.AttemptList[len(other.AttemptList)-1]
	switch {
	case slices.ContainsFunc(last.Heals, r.is):
	case last.Status == classify.StatusPassed:
		r.refuse("%s healed it, but %s passed without that", whoRan(r.by), whoRan(other.Test))
	case last.Failure != nil && last.Failure.Refusal != nil && last.Failure.Locator == r.From:
		r.refuse("%s healed it, but %s refused to", whoRan(r.by), whoRan(other.Test))
	}
}

func whoRan(test evidence.Test) string {
	if test.Device == "" {
		return fmt.Sprintf("%q on %s", test.Name, test.Browser)
	}
	return fmt.Sprintf("%q on %s, %s", test.Name, test.Browser, test.Device)
}

func (e *Edit) plan() {
	var unread error
	e.before, unread = os.ReadFile(e.path)
	e.after = e.before
	digest := fmt.Sprintf("%x", sha256.Sum256(e.before))
	// From the end, so that an edit moves none of the places that are still to come.
	for _, r := range slices.Backward(e.Repairs) {
		rewrite := specs.RewriteTarget
		if r.Syntax == "playwright" {
			rewrite = rewriteLocator
		}
		switch {
		case unread != nil:
			r.refuse("%v", unread)
		case r.FileDigest != digest:
			r.refuse("the file has changed since the run; run the tests again")
			if _, err := rewrite(e.before, r.Line, r.Column, r.To, r.To); err == nil {
				r.State, r.Note = Applied, "already applied"
			}
		case r.State == Editable:
			if after, err := rewrite(e.after, r.Line, r.Column, r.From, r.To); err != nil {
				r.refuse("%v", err)
			} else {
				e.after = after
			}
		}
	}
}

// rewriteLocator is specs.RewriteTarget for a Playwright suite.
func rewriteLocator(source []byte, line, _ int, from, to string) ([]byte, error) {
	text, err := jssource.Parse(string(source)).ReplaceLocator(line, from, to)
	return []byte(text), err
}
