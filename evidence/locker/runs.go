package locker

import (
	"io/fs"
	"slices"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
)

type runsPage struct {
	Rows   []runRow
	Charts []chart
	Pager  pager
}

type runRow struct {
	evidence.Run
	Href, Status, Tone, Error string
	Tally                     tally
}

// maxStrays bounds the search for run folders that the history lacks, when there is a history.
const maxStrays = 200

func runsView(v *visit) (view, error) {
	var p runsPage
	list := func(page history.Page) history.RunPage {
		runs, _ := ask(v, func(db *history.DB) (history.RunPage, error) { return db.Runs(page) })
		return runs
	}
	folders := v.runFolders()
	if total := list(history.Page{Limit: 1}).Total; total == 0 {
		p.Pager = newPager(v.query, pageSize, len(folders))
		folders = pageOf(folders, p.Pager)
	} else {
		p.Pager = newPager(v.query, pageSize, total)
		for _, run := range list(history.Page{Offset: p.Pager.First - 1, Limit: pageSize}).Runs {
			p.Rows = append(p.Rows, newRunRow(v.withProgress(fromHistory(run))))
		}
		if p.Pager.First > 1 {
			folders = nil
		} else {
			folders = v.strays(folders)
			p.Charts = trendCharts(v.trends(history.TrendQuery{MaxChanges: 1}), history.ByRun,
				func(b history.Bucket) string { return runHref(b.LastRun.ID) })
		}
	}
	for _, dir := range folders {
		run, err := v.folderSummary(dir)
		if err == nil && v.isListed(run, p.Rows) {
			continue
		}
		row := newRunRow(run)
		if err != nil {
			row.ID, row.Status, row.Tone, row.Error = dir, "unreadable", toneEnvironment, err.Error()
		}
		p.Rows = append(p.Rows, row)
	}
	slices.SortStableFunc(p.Rows, func(a, b runRow) int { return b.StartedAt.Compare(a.StartedAt) })
	return view{"Runs", listTemplates(), "runs", p}, nil
}

// withProgress replaces what the history knows of a run that is still going with what its folder says.
func (v *visit) withProgress(remembered storedRun) storedRun {
	if remembered.unfinished {
		if run, err := v.runByID(remembered.id); err == nil && run.going {
			return run
		}
	}
	return remembered
}

// isListed reports whether a folder is a renamed or copied one, of a run that has its row already.
func (v *visit) isListed(run storedRun, rows []runRow) bool {
	_, known := ask(v, func(db *history.DB) (history.Run, error) { return db.Run(run.Run.ID) })
	return known || slices.ContainsFunc(rows, func(row runRow) bool { return row.ID == run.Run.ID })
}

// runFolders lists the run folders, newest first.
func (v *visit) runFolders() []string {
	if v.runs == nil {
		return nil
	}
	entries, _ := fs.ReadDir(v.runs, ".")
	var dirs []string
	for _, entry := range slices.Backward(entries) {
		if entry.IsDir() && v.isRunFolder(entry.Name()) {
			dirs = append(dirs, entry.Name())
		}
	}
	return dirs
}

// strays picks the folders that the history lacks, such as an artifact that was copied in.
func (v *visit) strays(folders []string) []string {
	strays := slices.DeleteFunc(folders[:min(len(folders), maxStrays)], func(dir string) bool {
		_, known := ask(v, func(db *history.DB) (history.Run, error) { return db.Run(dir) })
		return known
	})
	return strays[:min(len(strays), pageSize)]
}

func newRunRow(run storedRun) runRow {
	row := runRow{Run: run.Run, Href: runHref(run.id), Tally: newTally(run.Summary)}
	switch {
	case run.going:
		row.Status, row.Tone = string(running), toneBusy
	case run.unfinished:
		row.Status, row.Tone = "unfinished", toneQuiet
	case run.ExitCode == classify.ExitOK:
		row.Status, row.Tone = "passed", tonePass
	case run.ExitCode == classify.ExitFinding:
		row.Status, row.Tone = "failed", toneBug
	default:
		row.Status, row.Tone = "inconclusive", toneEnvironment
	}
	if len(run.Errors) > 0 {
		row.Error = run.Errors[0].Message
	}
	return row
}

// The lengths of a test's strip: in a run's list, on its page and in the list of tests.
const (
	shortStrip = 10
	longStrip  = 24
)

const maxChanges = 10

func runView(v *visit) (view, error) {
	run, err := v.run()
	if err != nil {
		return view{}, err
	}
	p := newRunPage(run.Report, v.query, 2*pageSize, func(r *evidence.Result) string { return resultHref(run.id, r.Test) })
	p.Live, p.Unfinished, p.Going = true, run.unfinished, run.going
	if run.exportable() {
		p.ExportHref = runHref(run.id) + "/export.zip"
	}

	tests, _ := ask(v, func(db *history.DB) (history.TestPage, error) { return db.Tests(history.TestQuery{Strip: shortStrip}) })
	strips := map[string][]history.Cell{}
	for _, t := range tests.Tests {
		strips[t.Key()] = t.Strip
	}
	for i, row := range p.Rows {
		t := row.Test
		t.Repeat = 0
		p.Rows[i].Strip = stripOf(t, strips[t.Key()], run.Run.ID)
	}
	if !p.Filter.Active() && p.Pager.First == 1 {
		changes, _ := ask(v, func(db *history.DB) ([]history.Change, error) { return db.Changes(run.Run.ID) })
		// A test that was broken, or is new, is in the results below; what it did before is no news.
		changes = slices.DeleteFunc(changes, func(c history.Change) bool {
			return c.Kind == history.StillBroken || c.Kind == history.NewBroken
		})
		p.MoreChanges = max(0, len(changes)-maxChanges)
		p.Changes = changeRows(changes[:len(changes)-p.MoreChanges])
	}
	return view{p.Tally.String(), frameTemplates(), "run", p}, nil
}

func testView(v *visit) (view, error) {
	run, result, err := v.result()
	if err != nil {
		return view{}, err
	}
	p := newTestPage(run.Run, result, v.folder(run, result), wholePage)
	p.RunHref = runHref(run.id)
	if p.Absent == "" && !isUnjudged(result.Verdict) {
		p.ExportHref = resultHref(run.id, result.Test) + "/export.zip"
	}
	if past, ok := v.timeline(result.Test, history.Page{Limit: longStrip}); ok {
		p.Timeline = &timeline{timelineStrip(past, run.Run.ID), timelineHref(result.Test)}
	}
	return view{p.Title, testTemplates(), "test", p}, nil
}
