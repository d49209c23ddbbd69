package locker

import (
	"errors"
	"io/fs"
	"slices"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/compare"
)

// testPage is one result with its attempts side by side.
type testPage struct {
	evidence.Result
	Run            evidence.Run
	Anchor, Title  string
	Target         string
	RunHref        string // empty in an export, which has no run page
	ExportHref     string
	Columns        []attemptView
	HiddenAttempts int
	Compared       []int // the two attempts that Difference is about
	Difference     *compare.Difference
	Repairs        []repair
	Refused        *evidence.Failure
	Report         string
	Files          []link
	Absent         string // why there is no evidence: "pruned", "imported", "clean" or "none"
	Brief          bool   // the timelines were left out to keep a static file small
	Timeline       *timeline
}

type repair struct {
	evidence.Heal
	Attempt int
	Href    string
}

// maxColumns bounds the attempts on a page.
const maxColumns = 12

// newTestPage reads a test's evidence. Each of an attempt's lists gets at most rows rows; with 0 none is read.
func newTestPage(run evidence.Run, r evidence.Result, f folder, rows int) *testPage {
	p := &testPage{Result: r, Run: run, Anchor: "t-" + slug(r.Test), Title: title(r.Test), Target: target(r.Test),
		Absent: absence(run, r, f), Brief: rows == 0}
	attempts := shownAttempts(r)
	p.HiddenAttempts = len(r.AttemptList) - len(attempts)
	timelines := make([]compare.Timeline, len(attempts))
	var readable []compare.Timeline
	for i, a := range attempts {
		view := attemptView{Attempt: a, Tone: attemptTone(a), Outcome: attemptOutcome(a),
			Key: a.Number == r.KeyAttempt && len(attempts) > 1}
		if !p.Brief {
			raw, err := f.rawData(a.Number)
			if view.Traced = err == nil; view.Traced {
				timelines[i] = compare.NewTimeline(a, raw)
				readable = append(readable, timelines[i])
			} else if !errors.Is(err, fs.ErrNotExist) {
				view.Trouble = err.Error()
			}
		}
		p.Columns = append(p.Columns, view)
		p.addHealing(a, f)
	}
	if a, b, ok := compare.Contrast(readable, r.KeyAttempt); ok {
		p.Compared, p.Difference = []int{a.Number, b.Number}, compare.First(a, b)
	}
	for i := range p.Columns {
		p.Columns[i].addFiles(f, timelines[i], max(rows, 5))
		p.Columns[i].addTimeline(f, timelines[i], p.Difference, rows)
	}
	for _, name := range []string{"report.md", "metadata.json"} {
		if href := f.href(name); href != "" {
			p.Files = append(p.Files, link{name, href})
		}
	}
	if !p.Brief {
		p.Report = f.report()
	}
	return p
}

func (p *testPage) addHealing(a evidence.Attempt, f folder) {
	if a.Failure != nil && a.Failure.Refusal != nil && (p.Refused == nil || a.Number == p.KeyAttempt) {
		p.Refused = a.Failure
	}
	for _, heal := range a.Heals {
		r := repair{Heal: heal, Attempt: a.Number}
		if heal.Screenshot != "" {
			r.Href = f.href(attemptFile(a.Number, heal.Screenshot))
		}
		// Each attempt heals the same locator again; the latest stands for all.
		p.Repairs = slices.DeleteFunc(p.Repairs, func(old repair) bool {
			return old.Place == r.Place && old.From == r.From && old.To == r.To
		})
		p.Repairs = append(p.Repairs, r)
	}
}

func absence(run evidence.Run, r evidence.Result, f folder) string {
	switch {
	case f.files != nil:
		return ""
	case run.Kind == "import":
		return "imported"
	case r.Evidence != "":
		return "pruned"
	case r.Verdict == classify.Secure && !r.Latency:
		return "clean"
	}
	return "none"
}

// shownAttempts keeps the first attempts, the one that matters and the last.
func shownAttempts(r evidence.Result) []evidence.Attempt {
	all := r.AttemptList
	if len(all) <= maxColumns {
		return all
	}
	var shown []evidence.Attempt
	for i, a := range all {
		if i < maxColumns-2 || a.Number == r.KeyAttempt || i == len(all)-1 {
			shown = append(shown, a)
		}
	}
	return shown
}

// Has reports whether any column has a part, so that all columns keep the same rows.
func (p *testPage) Has(part string) bool {
	return slices.ContainsFunc(p.Columns, func(v attemptView) bool {
		switch part {
		case "screenshot":
			return v.Screenshot != ""
		case "video":
			return v.Video != "" || v.Player != ""
		case "checks":
			return len(v.Checks) > 0
		}
		return v.Traced
	})
}

// DifferenceStep is the number of the step during which the attempts first differed.
func (p *testPage) DifferenceStep() int { return p.Difference.Step + 1 }
