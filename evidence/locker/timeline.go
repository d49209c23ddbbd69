package locker

import (
	"fmt"
	"slices"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/evidence/internal/text"
)

// timeline is a test's verdicts in its latest runs, oldest first, and the way to all of them.
type timeline struct {
	Strip []mark
	Href  string
}

func (v *visit) timeline(t evidence.Test, page history.Page) (history.Timeline, bool) {
	return ask(v, func(db *history.DB) (history.Timeline, error) { return db.Timeline(t.ID, t.Browser, t.Device, page) })
}

func stripOf(t evidence.Test, cells []history.Cell, currentRun string) []mark {
	marks := make([]mark, len(cells))
	for i, c := range cells {
		marks[i] = mark{tone(c.Verdict), fmt.Sprintf("%s, %s", c.Verdict, shortStamp(c.StartedAt)), resultHref(c.Run, t), c.Run == currentRun}
	}
	return marks
}

func timelineStrip(past history.Timeline, currentRun string) []mark {
	var marks []mark
	for _, e := range slices.Backward(past.Entries[:min(len(past.Entries), longStrip)]) {
		cell := history.Cell{Run: e.ID, StartedAt: e.StartedAt, Verdict: e.Verdict}
		marks = append(marks, stripOf(testOf(past.Test, e.Repeat), []history.Cell{cell}, currentRun)...)
	}
	return marks
}

// named is a test as a list shows it.
type named struct{ Title, File, Target, Href string }

func nameOf(t evidence.Test, href string) named {
	return named{clip(300, title(t)), t.File, target(t), href}
}

type timelinePage struct {
	named
	Runs   int
	Tally  tally
	Charts []chart
	Rows   []timelineRow
	Pager  pager
}

type timelineRow struct {
	history.Entry
	Href string
}

// maxTimelineRows bounds a page of runs that each repeated the test many times.
const maxTimelineRows = 500

func timelineView(v *visit) (view, error) {
	t := evidence.Test{ID: v.query.Get("test"), Browser: v.query.Get("browser"), Device: v.query.Get("device")}
	past, ok := v.timeline(t, history.Page{Limit: pageSize})
	if !ok {
		return view{}, notFound("The history has no such test.")
	}
	p := timelinePage{named: nameOf(testOf(past.Test, 0), ""), Runs: past.Runs, Tally: newTally(past.Summary),
		Pager: newPager(v.query, pageSize, past.Runs)}
	if p.Pager.First > 1 {
		past, _ = v.timeline(t, history.Page{Offset: p.Pager.First - 1, Limit: pageSize})
	}
	for _, e := range past.Entries[:min(len(past.Entries), maxTimelineRows)] {
		p.Rows = append(p.Rows, timelineRow{e, resultHref(e.ID, testOf(past.Test, e.Repeat))})
	}
	var columns []column
	for _, row := range slices.Backward(p.Rows[:min(len(p.Rows), pageSize)]) {
		columns = append(columns, column{When: shortStamp(row.StartedAt), Href: row.Href,
			Says:   fmt.Sprintf("%s in %s", row.Verdict, text.Duration(row.DurationMS)),
			Blocks: []block{{family: row.Verdict.Family(), Tone: tone(row.Verdict), value: row.DurationMS}}})
	}
	if len(columns) > 1 {
		p.Charts = []chart{newChart("Time in each run, with retries", columns, timeAxis)}
	}
	return view{p.Title, listTemplates(), "timeline", p}, nil
}

type testsPage struct {
	Filter            filter
	Verdicts          []classify.Verdict
	Browsers, Devices []string
	Rows              []testRow
	Pager             pager
}

type testRow struct {
	named
	Last    classify.Verdict
	Runs    int
	Retired bool
	Strip   []mark
}

func testsView(v *visit) (view, error) {
	p := testsPage{Filter: newFilter(v.query), Verdicts: classify.Verdicts()}
	q := history.TestQuery{Strip: longStrip,
		Filter: history.Filter{Search: p.Filter.Query, Browser: p.Filter.Browser, Device: p.Filter.Device}}
	if p.Filter.Verdict != "" {
		q.Verdicts = []classify.Verdict{classify.Verdict(p.Filter.Verdict)}
	}
	list := func(at pager) history.TestPage {
		q.Page = history.Page{Offset: at.First - 1, Limit: pageSize}
		tests, _ := ask(v, func(db *history.DB) (history.TestPage, error) { return db.Tests(q) })
		return tests
	}
	asked := newPager(v.query, pageSize, 1<<30)
	tests := list(asked)
	if p.Pager = newPager(v.query, pageSize, tests.Total); p.Pager.First != asked.First {
		tests = list(p.Pager)
	}
	p.Browsers, p.Devices = tests.Browsers, tests.Devices
	for _, row := range tests.Tests {
		t := testOf(row.Test, 0)
		p.Rows = append(p.Rows, testRow{nameOf(t, timelineHref(t)), row.Strip[len(row.Strip)-1].Verdict, row.Runs, row.Retired,
			stripOf(t, row.Strip, "")})
	}
	return view{"Tests", listTemplates(), "tests", p}, nil
}
