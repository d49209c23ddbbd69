package locker

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
)

var sections = []string{"/", "/tests", "/failures", "/trends", "/risk"}

// withPast has six runs. In the last, coupon breaks and search recovers; login is flaky in every second one.
func withPast(t *testing.T) app {
	a := newApp(t)
	for n := 1; n <= 6; n++ {
		r := record(a.dir, n)
		add := func(name string, fails bool, tries ...try) {
			if !fails {
				tries = []try{passing()}
			}
			r.add(name, tries...)
		}
		add("cart", false)
		add("coupon", n == 6, failing("wrong total"))
		add("login", n%2 == 0, failing("no greeting"), passing())
		add("search", n == 5, failing("wrong total"))
		a.remember(r.end())
	}
	return a
}

func (a app) lists(target, label string, want ...string) {
	a.Helper()
	var got []string
	for _, table := range a.page(target).all("table") {
		if table.attr("aria-label")+table.attr("id") == label {
			got = table.rows()
		}
	}
	if !slices.Equal(got, want) {
		a.Errorf("%s lists %q, want %q", target, got, want)
	}
}

func TestEmptyStatesSayWhatToDo(t *testing.T) {
	a := newApp(t)
	for _, target := range sections {
		a.page(target).one(t, ".empty").shows(t, "yet", "retrial run")
	}
	for _, target := range []string{"/nowhere", "/runs/none", "/runs/none/tests/none", "/runs/none/tests/none/export.zip", "/timeline?test=none"} {
		parse(t, a.get(target, 404)).shows(t, "Not found", "See all runs")
	}
	if _, err := os.Stat(a.dir); err == nil {
		t.Error("browsing made the state folder")
	}
}

func TestListsFollowTheirQuery(t *testing.T) {
	a := withPast(t)
	wrongTotal := failing("wrong total").Signature
	a.lists("/runs/run-0006", "results", "coupon", "login", "cart", "search")
	a.lists("/runs/run-0006?q=GREETING+shop", "results", "login")
	a.lists("/runs/run-0006?verdict=SECURE", "results", "cart", "search")
	a.lists("/runs/run-0006?signature="+wrongTotal, "results", "coupon")
	a.lists("/runs/run-0006?browser=firefox", "results")
	a.lists("/tests?verdict=FLAKY", "Tests", "login")
	a.lists("/tests?q=coup&page=9", "Tests", "coupon")
	a.lists("/failures", "Failures", "wrong total", "no greeting")
	a.lists("/failures?q=login", "Failures", "no greeting")
	a.lists("/failures?signature="+wrongTotal, "Results", "coupon", "search")
	a.lists("/risk?q=login", "Ranking", "login")
	for sort, first := range map[string][]string{"flips": {"login"}, "breaks": {"coupon", "search"}} {
		if got := a.page("/risk?sort=" + sort).rows(); !slices.Contains(first, got[0]) {
			t.Errorf("by %s the ranking is %q", sort, got)
		}
	}
	for _, target := range []string{"/tests?q=zzz", "/failures?q=zzz", "/risk?q=zzz", "/trends?branch=zzz"} {
		a.page(target).shows(t, "Nothing matches")
	}
}

func TestHistoryShowsOnEachPage(t *testing.T) {
	a := withPast(t)
	a.page("/runs/run-0006").one(t, "aria-labelledby=changes-title").shows(t, "Regressed coupon", "Recovered search")
	a.page("/trends").one(t, "aria-labelledby=changes-title").shows(t, "Regressed coupon", "Recovered search")
	a.page("/trends?at=run-0005").one(t, "aria-labelledby=changes-title").shows(t, "Regressed search")
	a.page("/risk?q=login").shows(t, "unstable")
	a.page("/").all("figure")[0].shows(t, "1 broken, 1 flaky, 2 passed")

	login := testNamed("login")
	a.page(timelineHref(login)).shows(t, "6 runs", "3 flaky", "no greeting")
	for _, page := range []node{a.page("/tests?q=login"), a.page(resultHref("run-0002", login)), a.page("/runs/run-0001?q=login")} {
		var verdicts []string
		for _, cell := range page.one(t, ".strip").all(".mark") {
			verdicts = append(verdicts, cell.attr("title")[:1])
		}
		if got := strings.Join(verdicts, ""); got != "SFSFSF" {
			t.Errorf("the strip is %s", got)
		}
	}
}

func TestLongListsArePaged(t *testing.T) {
	a := newApp(t)
	r := record(a.dir, 1)
	for i := range 205 {
		r.add(fmt.Sprintf("test %03d", i), passing())
	}
	a.remember(r.end())
	for _, path := range []string{"/runs/run-0001", "/tests", "/risk"} {
		seen := map[string]bool{}
		for next := []string{"?q=test"}; len(next) > 0; {
			page := a.page(path + next[0])
			if next = nil; len(page.rows()) > 100 {
				t.Errorf("%s has %d rows", path, len(page.rows()))
			}
			for _, row := range page.rows() {
				seen[row] = true
			}
			for _, link := range page.all("rel=next") {
				next = append(next, link.attr("href"))
			}
		}
		if len(seen) != 205 {
			t.Errorf("the pages of %s show %d tests", path, len(seen))
		}
		for _, page := range []string{"0", "-1", "x", "99999999999999999999"} {
			a.page(path+"?page="+page).shows(t, "of 205")
		}
	}
}

func TestRunFoldersOutliveADamagedHistory(t *testing.T) {
	a := withPast(t)
	a.must(os.WriteFile(filepath.Join(a.dir, history.FileName), []byte(strings.Repeat("rubbish", 999)), 0o600))
	a.must(os.WriteFile(filepath.Join(a.dir, "runs/run-0001/results.json"), []byte(`{"schema_version": 99}`), 0o600))
	for _, target := range sections {
		page := a.page(target)
		page.one(t, "role=alert").shows(t, "damaged", "move it away")
		if strings.Contains(page.text(), "No history yet") {
			t.Errorf("%s takes a damaged history for none", target)
		}
	}
	if runs := a.page("/"); len(runs.rows()) != 6 {
		t.Errorf("the runs are %q", runs.rows())
	} else {
		runs.shows(t, "1 broken 1 flaky 2 passed", "use a newer retrial")
	}
	a.page(resultHref("run-0006", testNamed("login"))).shows(t, "First difference", "no greeting")
	parse(t, a.get("/runs/run-0001", 500)).shows(t, "use a newer retrial")
}

func TestRunsThatAreCopiedInOrStillGoing(t *testing.T) {
	a := withPast(t)
	copied := record(t.TempDir(), 7)
	copied.add("from CI", failing("wrong total"))
	copied.end()
	a.must(os.Rename(copied.Dir(), filepath.Join(a.dir, "runs", "artifact #1")))
	going := record(a.dir, 8)
	going.add("done", passing())

	rows := a.page("/").all(".main")
	a.page(rows[0].one(t, "a").attr("href")).shows(t, "still going", "done")
	run := a.page(rows[1].one(t, "a").attr("href"))
	test := a.page(run.one(t, ".main").one(t, "a").attr("href"))
	a.get(test.one(t, ".attempt").one(t, "img").attr("src"), 200)

	going.add("later", passing())
	going.end()
	a.lists("/runs/run-0008", "results", "done", "later")
}

func TestAMergeWithoutAShardSaysSoInTheList(t *testing.T) {
	a := withPast(t)
	half, _, err := evidence.Merge([]evidence.Part{{Report: evidence.Report{Run: evidence.Run{ID: "a", Shard: &evidence.Shard{Index: 1, Count: 2}}}}})
	a.must(err)
	evidence.Gather(a.dir, &half, evidence.Settings{}, nil).Close(&half)
	a.page("/").shows(t, "shard 2 of 2 is missing")
}

func TestAbsentEvidenceIsExplained(t *testing.T) {
	a := withPast(t)
	a.must(os.RemoveAll(filepath.Join(a.dir, "runs/run-0005")))
	imported := evidence.Report{Run: evidence.Run{ID: "junit/1 #2", Kind: "import"},
		Results: []evidence.Result{{Test: testNamed("old"), Verdict: classify.Breached, Reason: "it broke"}}}
	a.remember(imported)
	a.page(resultHref("run-0005", testNamed("search"))).shows(t, "no longer here", "wrong total")
	a.page(resultHref("run-0006", testNamed("cart"))).shows(t, "A clean pass keeps no files")
	a.page(resultHref("junit/1 #2", testNamed("old"))).shows(t, "Imported results have no files", "it broke")
}

func TestTestPageShowsAllThatIsKnown(t *testing.T) {
	a := newApp(t)
	r := record(a.dir, 1)
	failed, healed := failing("wrong total"), passing()
	failed.Failure.Refusal = &evidence.Refusal{Reason: "two look alike", Closest: []evidence.Candidate{{Element: "button Save", Score: 0.61}}}
	failed.Missing, failed.Raw.Caps = []evidence.Missing{{File: "bill.pdf", Reason: "too large"}}, []string{"console: 9 lines left out"}
	failed.Raw.Requests[1].ResponseHeaders = map[string]string{"retry-after": "3"}
	healed.Healed = true
	healed.Heals = []evidence.Heal{{From: "#old", To: "#new", Score: 0.93, Renamed: true, OldName: "Apply", NewName: "Use",
		RunnerUp: &evidence.Candidate{Element: "link Help", Score: 0.4}, Screenshot: "heal.png"}}
	healed.Attachments = []evidence.Attachment{{Name: "heal.png", Data: picture()}}
	result := r.add("coupon", failed, healed)
	result.Quarantine = &evidence.Quarantine{Reason: "slow backend", Until: "2020-01-01", Lapsed: "it has expired"}
	r.end()

	page := a.page(resultHref("run-0001", result.Test))
	page.shows(t, "AUTO_RECOVER", "Quarantined until 2020-01-01", "it has expired", "retrial run shop.spec.yaml:9")
	page.one(t, "aria-label=First difference").shows(t, "during step 2", "Attempt 0 answered 500", "Attempt 1 answered 200")
	page.one(t, "aria-label=Heal").shows(t, "#old", "#new", "0.93", "0.40 for link Help", "“Apply” is now “Use”")
	a.get(page.one(t, "aria-label=Heal").one(t, "img").attr("src"), 200)
	page.one(t, "aria-label=Refusal to heal").shows(t, "two look alike", "button Save 0.61")
	page.one(t, "aria-label=Why this verdict").shows(t, "harness no the test and its tooling worked crash no", "finding yes")
	first := page.one(t, "aria-label=Attempt 0")
	first.shows(t, "Expected $90.00 Received $100.00", "bill.pdf is missing: too large", "Capped: console: 9 lines")
	first.one(t, ".differs").shows(t, "500 POST /api/coupon", "← retry-after: 3")

	a.must(os.WriteFile(filepath.Join(result.Evidence, "attempt-1/raw-data.json"), []byte("{"), 0o600))
	a.page(resultHref("run-0001", result.Test)).one(t, "aria-label=Attempt 1").shows(t, "raw-data.json is damaged")
}

func TestLongTimelinesKeepWhatMatters(t *testing.T) {
	a := newApp(t)
	r, noisy := record(a.dir, 1), failing("wrong total")
	for i := range 5000 {
		noisy.Raw.Console = append(noisy.Raw.Console, evidence.Message{AtMS: int64(i), Kind: "log", Text: fmt.Sprint("line ", i)})
	}
	noisy.Raw.Console[7].Kind = "error"
	r.add("noisy", append([]try{noisy}, slices.Repeat([]try{failing("wrong total")}, 19)...)...)
	r.end()
	page := a.page(resultHref("run-0001", testNamed("noisy")))
	page.one(t, "aria-label=Attempt 0").shows(t, "error line 7", "line 4999", "4,700 more")
	page.one(t, "aria-label=Attempt 19").shows(t, "decisive")
	page.shows(t, "Not shown: 9 more attempts")
}

// TestEveryLinkWorksAndTextStaysText walks the whole app over a state folder in which every text is markup.
func TestEveryLinkWorksAndTextStaysText(t *testing.T) {
	a := newApp(t)
	for n := range 2 {
		r, failed := record(a.dir, n), failing(hostile)
		r.report.Run.Branch, r.report.Run.Commit, r.report.Notices = hostile, hostile, []string{hostile}
		failed.Failure.Received, failed.Failure.Detail, failed.Warnings = hostile, hostile, []string{hostile}
		failed.Raw.Steps[0].Title, failed.Raw.Steps[0].Value, failed.Raw.Requests[0].URL = hostile, hostile, "javascript:"+hostile
		failed.Raw.Console = []evidence.Message{{Kind: "error", Text: hostile, Source: hostile}}
		failed.Heals = []evidence.Heal{{From: hostile, To: hostile, Element: hostile, Screenshot: hostile}}
		failed.Attachments = []evidence.Attachment{{Name: hostile, Data: []byte(hostile)}}
		r.add(hostile, failed, failing("other")).Tags = []string{hostile}
		r.add("plain", failed)
		parse(t, static(t, r)).inert(t)
		a.remember(r.report)
	}
	seen, queue := map[string]bool{}, []*url.URL{{Path: "/"}}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at.String()] {
			continue
		}
		seen[at.String()] = true
		body := a.get(at.String(), 200)
		if strings.HasPrefix(at.Path, "/files/") || strings.HasSuffix(at.Path, ".zip") {
			continue
		}
		page := parse(t, body)
		page.inert(t)
		for _, link := range page.all("a") {
			next, err := at.Parse(link.attr("href"))
			if err != nil || next.IsAbs() {
				t.Fatalf("%s links to %s", at, link.attr("href"))
			}
			next.Fragment = ""
			queue = append(queue, next)
		}
	}
	if len(seen) < 40 {
		t.Errorf("only %d addresses were reached", len(seen))
	}
	a.page(resultHref("run-0001", testNamed(hostile))).one(t, "aria-label=Console").shows(t, hostile)
}

func TestChartsFitTheirValues(t *testing.T) {
	c := newChart("", []column{{Blocks: []block{{value: 3}, {value: 2}}}, {}}, countAxis)
	if want := []tick{{100, "0"}, {50, "3"}, {0, "6"}}; !slices.Equal(c.Ticks, want) {
		t.Errorf("the ticks are %v, want %v", c.Ticks, want)
	}
	if got := fmt.Sprintf("%.0f %.0f", c.Columns[0].Blocks[0].Y, c.Columns[0].Blocks[1].Y); got != "50 17" {
		t.Errorf("the blocks begin at %s", got)
	}
	for ms, want := range map[int64]string{2200: "1.5s 3.0s", 55_000: "30.0s 1m", 61_000: "1m 2m", 1_251_000: "15m 30m"} {
		ticks := newChart("", []column{{Blocks: []block{{value: ms}}}}, timeAxis).Ticks
		if got := ticks[1].Label + " " + ticks[2].Label; got != want {
			t.Errorf("the ticks for %d ms are %s, want %s", ms, got, want)
		}
	}
}
