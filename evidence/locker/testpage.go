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
	Diagnosis      *diagnosisView
	Repairs        []repair
	Refused        *evidence.Failure
	Report         string
	Files          []link
	Absent         string // why there is no evidence: "pruned", "unjudged", "imported", "clean" or "none"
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

// room says how much of each attempt a page shows. With no rows, its timeline is not read.
type room struct{ rows, bodyBytes int }

// wholePage is the room where a page has only one test.
var wholePage = room{rows: 300, bodyBytes: 1 << 20}

// newTestPage reads a test's evidence.
func newTestPage(run evidence.Run, r evidence.Result, f folder, room room) *testPage {
	p := &testPage{Result: r, Run: run, Anchor: "t-" + slug(r.Test), Title: title(r.Test), Target: target(r.Test),
		Absent: absence(run, r, f), Brief: room.rows == 0}
	p.Diagnosis = f.diagnosis()
	attempts := shownAttempts(r)
	p.HiddenAttempts = len(r.AttemptList) - len(attempts)
	timelines := make([]compare.Timeline, len(attempts))
	for i, a := range attempts {
		view := attemptView{Attempt: a, Tone: attemptTone(a), Outcome: attemptOutcome(a), Grouped: groupWarnings(attemptWarnings(a)),
			Key: a.Number == r.KeyAttempt && len(attempts) > 1}
		if !p.Brief {
			timelines[i] = view.read(f, room)
		}
		view.addFiles(f, timelines[i], max(room.rows, 5))
		p.Columns = append(p.Columns, view)
		p.addHealing(a, f)
	}
	p.addTimelines(f, timelines, room)
	for _, name := range []string{"report.md", "metadata.json"} {
		if href := f.href(name); href != "" {
			p.Files = append(p.Files, link{name, href})
		}
	}
	if !p.Brief {
		p.Report = f.text("report.md")
	}
	return p
}

// read takes in an attempt's raw data, and returns its timeline.
func (v *attemptView) read(f folder, room room) compare.Timeline {
	raw, err := f.rawData(v.Number)
	if v.Traced = err == nil; !v.Traced {
		if !errors.Is(err, fs.ErrNotExist) {
			v.Trouble = err.Error()
		}
		return compare.Timeline{}
	}
	t := compare.NewTimeline(v.Attempt, raw)
	v.Caps, v.Page, v.ServerOutput = raw.Caps, v.pageCopy(f, raw.Snapshot), messageRows(t, raw.ServerOutput, room.rows, compare.None)
	v.Aria = clip(room.bodyBytes/8, f.text(attemptFile(v.Number, evidence.FailureAriaFile)))
	return t
}

// addTimelines compares the attempts, and fills each column's lists.
func (p *testPage) addTimelines(f folder, timelines []compare.Timeline, room room) {
	var readable []compare.Timeline
	for i, column := range p.Columns {
		if column.Traced {
			readable = append(readable, timelines[i])
		}
	}
	if len(readable) == 0 {
		return
	}
	a, b, compared := compare.Contrast(readable, p.KeyAttempt)
	if compared {
		p.Compared, p.Difference = []int{a.Number, b.Number}, compare.First(a, b)
	}
	longest := slices.MaxFunc(readable, func(x, y compare.Timeline) int { return len(x.Steps) - len(y.Steps) })
	for i, t := range timelines {
		v := &p.Columns[i]
		var other *compare.Timeline
		if compared {
			if other = &b; t.Number == b.Number {
				other = &a
			}
		}
		v.addSteps(f, t, longest, p.Difference)
		v.Messages = messageRows(t, t.Messages, room.rows, v.marked(p.Difference, compare.LoneError))
		v.addRequests(t, p.Difference, room.rows)
		v.addBodies(t, other, room.bodyBytes)
	}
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
	case isUnjudged(r.Verdict):
		return "unjudged"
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
		case "page":
			return v.Page != nil || slices.ContainsFunc(v.Steps, func(s stepRow) bool { return s.Page != nil })
		case "server":
			return v.ServerOutput.Total > 0
		}
		return v.Traced
	})
}

// DifferenceStep is the number of the step during which the attempts first differed.
func (p *testPage) DifferenceStep() int { return p.Difference.Step + 1 }
