package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

func TestRunsCountVerdictsWhileTheyGo(t *testing.T) {
	db := newDB(t)
	play(db, map[string]string{"a": ".B", "b": "f."})
	live := reportAt(2, result("a", 'B'), result("b", 'i'))
	live.ExitCode = 1
	check(t, db.Begin(live.Run))
	check(t, db.Save("run-2", live.Results[0]))

	page := must(db.Runs(Page{Limit: 2}))
	equal(t, []any{page.Total, len(page.Runs), page.Runs[0].ID, page.Runs[0].Finished, page.Runs[0].Summary, page.Runs[1].Summary},
		"[3 2 run-2 false map[BREACHED:1] map[BREACHED:1 SECURE:1]]")
	equal(t, must(db.Runs(Page{Offset: 2})).Runs[0].Summary, "map[FLAKY:1 SECURE:1]")

	check(t, db.End(live))
	run := must(db.Run("run-2"))
	equal(t, []any{run.Finished, run.ExitCode, run.DurationMS, run.Commit, run.Summary}, "[true 1 5000 c2 map[BREACHED:1 INTERRUPTED:1]]")
	equal(t, must(db.Add(live)), 0)
}

func TestWhatIsNotThereIsNotFound(t *testing.T) {
	db := newDB(t)
	_, run := db.Run("x")
	_, results := db.Results("x", ResultQuery{})
	_, changes := db.Changes("x")
	_, timeline := db.Timeline("x", "", "", Page{})
	for _, err := range []error{run, results, changes, timeline, db.Save("x", result("a", '.'))} {
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("got %v", err)
		}
	}
}

func TestResultsAreFilteredSearchedAndGrouped(t *testing.T) {
	db := newDB(t)
	other := result("Café 100%", 'B')
	other.Browser, other.Signature, other.Evidence = "firefox", "07e4", filepath.Join(db.dir, "runs", "run-0", "cafe")
	other.AttemptList = []evidence.Attempt{{Attempt: classify.Attempt{Status: classify.StatusFailed},
		Failure: &evidence.Failure{Message: "no button\nsecond line"}}}
	must(db.Add(reportAt(0, result("a", '.'), result("b", 'f'), result("c", 'B'), other)))

	for want, q := range map[string]ResultQuery{
		"Café 100%,c,b,a": {},
		"c,b":             {Signature: "5160a7e"},
		"b,a":             {Filter: Filter{Verdicts: []classify.Verdict{classify.Secure, classify.Flaky}}},
		"c,b,a":           {Filter: Filter{Browser: "chromium"}},
		"Café 100%":       {Filter: Filter{Search: "BUTTON CAFÉ %"}},
		"c":               {Page: Page{Offset: 1, Limit: 1}},
		"":                {Filter: Filter{Search: "' OR 1=1"}},
	} {
		var names []string
		for _, r := range must(db.Results("run-0", q)).Results {
			names = append(names, r.Name)
		}
		equal(t, strings.Join(names, ","), want)
	}
	page := must(db.Results("run-0", ResultQuery{Page: Page{Limit: 1}}))
	equal(t, page.Groups, []Group{
		{"5160a7e", "the total is wrong", 2, map[classify.Verdict]int{classify.Breached: 1, classify.Flaky: 1}},
		{"07e4", "no button", 1, map[classify.Verdict]int{classify.Breached: 1}}})
	equal(t, []any{page.Total, page.Browsers, page.Results[0].Evidence}, "[4 [chromium firefox] runs/run-0/cafe]")
}

func TestStripsAndTimeline(t *testing.T) {
	db := newDB(t)
	play(db, map[string]string{"a": ".BuB.", "b": "  ..B"})
	page := must(db.Tests(TestQuery{Strip: 2}))
	equal(t, []any{page.Total, page.Tests[0].Name, page.Tests[0].Runs}, "[2 b 3]")
	equal(t, page.Tests[0].Strip, []Cell{{"run-3", monday.Add(3 * time.Hour), classify.Secure}, {"run-4", monday.Add(4 * time.Hour), classify.Breached}})
	equal(t, must(db.Tests(TestQuery{Filter: Filter{Verdicts: []classify.Verdict{classify.Secure}}})).Tests[0].Name, "a")

	timeline := must(db.Timeline("shop.spec.yaml › a", "chromium", "desktop", Page{Limit: 4}))
	var got []any
	for _, e := range timeline.Entries {
		got = append(got, e.Commit, e.Verdict, e.Change)
	}
	equal(t, got, "[c4 SECURE recovered c3 BREACHED still_broken c2 UNREACHABLE  c1 BREACHED regressed]")
	equal(t, timeline.Summary, "map[BREACHED:2 SECURE:2 UNREACHABLE:1]")
}

func TestLatestSkipsWhatDidNotRun(t *testing.T) {
	db := newDB(t)
	play(db, map[string]string{"fixed": "B..", "broken": ".Bi", "down": "..u", "old": "B", "never": "sss"})
	want := map[string]Known{}
	for name, failed := range map[string]bool{"fixed": false, "broken": true, "down": true, "old": true} {
		want[result(name, '.').Key()] = Known{failed, time.Second}
	}
	equal(t, must(db.Latest()), want)
}

func TestATestWithAnIDKeepsItsLatestName(t *testing.T) {
	db := newDB(t)
	for _, n := range []int{0, 2, 1} {
		r := result([]string{"first", "second", "third"}[n], '.')
		r.ID = "id:pay"
		must(db.Add(reportAt(n, r)))
	}
	tests := must(db.Tests(TestQuery{})).Tests
	equal(t, []any{len(tests), tests[0].Name, tests[0].Runs}, "[1 third 3]")
}

func TestAnUnknownBrowserJoinsTheOnlyKnownOne(t *testing.T) {
	for browsers, want := range map[string]string{
		",webkit":          "[webkit 2]",
		"webkit,":          "[webkit 2]",
		",webkit,firefox":  "[webkit 2 firefox 1]",
		"webkit,firefox,,": "[webkit 1 firefox 1  2]",
	} {
		db := newDB(t)
		for n, browser := range strings.Split(browsers, ",") {
			r := result("a", '.')
			r.Browser = browser
			must(db.Add(reportAt(n, r)))
		}
		var got []any
		for _, row := range must(db.Tests(TestQuery{})).Tests {
			got = append(got, row.Browser, row.Runs)
		}
		equal(t, got, want)
	}
}

func TestABadResultStoresNothingOfItsRun(t *testing.T) {
	db := newDB(t)
	if _, err := db.Add(reportAt(0, result("a", '.'), result("b", '?'))); err == nil {
		t.Fatal("a result with no verdict was stored")
	}
	equal(t, must(db.Runs(Page{})).Total, 0)
	play(db, map[string]string{"a": "."})
	equal(t, must(db.Tests(TestQuery{})).Tests[0].Name, "a")
}

func TestRankingSuggestsOnlyUnstableTests(t *testing.T) {
	db := newDB(t)
	play(db, map[string]string{"flaky": ".f..f.f.", "steady": "ff.BBBBB", "outage": ".u.u.b.u", "new": "     ff.", "skipped": "ssssssss"})
	var got []any
	for _, r := range must(db.Ranking()).Tests {
		got = append(got, r.Name, r.Runs, r.Quarantine, r.Signature)
	}
	equal(t, got, "[steady 8 false  new 3 false  flaky 8 true 5160a7e outage 4 false ]")
}

func TestATestThatLeftTheSuiteRetires(t *testing.T) {
	db := newDB(t)
	play(db, map[string]string{"deleted": ".f.f.f", "kept": "..........."})
	describe := func() string {
		ranking, first := must(db.Ranking()), must(db.Tests(TestQuery{})).Tests[0]
		gone := ranking.Tests[0]
		_, note, _ := strings.Cut(gone.Why, "flaky in 3")
		return fmt.Sprint(gone.Name, note, ": ", gone.Quarantine, len(ranking.Current()), ranking.Tests[1].TimeShare, " ", first.Name)
	}
	equal(t, describe(), "deleted; not in the last 5 runs: true 2 0.5 deleted")
	must(db.Add(reportAt(15*24, result("kept", '.'))))
	equal(t, describe(), "deleted; not in the last 6 runs: false 1 1 kept")
}
