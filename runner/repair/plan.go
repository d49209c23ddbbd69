// Package repair writes a run's heals into the files that hold the dead locators.
package repair

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
	Offered               // it is made only if a person accepts it
)

// Repair is one locator in one file, however many tests and browsers healed it.
type Repair struct {
	evidence.Heal
	State   State
	Note    string
	Number  int           // by which an offer is accepted, from 1; 0 if it never was one
	Picture string        // the path of a screenshot with the element outlined, or ""
	by      evidence.Test // the first that healed it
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

// Plan works out what the run's heals would do to the files, and changes none. It makes the offers that have the
// accepted numbers too.
func Plan(run evidence.Report, root string, accepted ...int) []*Edit {
	var edits []*Edit
	offers := 0
	for _, r := range gatherRepairs(run.Results) {
		if r.State == Offered {
			offers++
			if r.Number = offers; slices.Contains(accepted, r.Number) {
				r.State = Editable
			}
		}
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
		changed := r.FileDigest != digest
		_, isOther := rewrite(e.before, r.Line, r.Column, r.To, r.To)
		switch {
		case unread != nil:
			r.refuse("%v", unread)
		case changed && isOther == nil:
			r.State, r.Note = Applied, "already applied"
		case changed && r.Number == 0:
			// An offer may be accepted after the other repairs of its file were applied. Its locator must still be in its place.
			r.refuse("the file has changed since the run; run the tests again")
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
