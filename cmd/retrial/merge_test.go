package main

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

// leaveShard leaves what a shard with one test does: its run's folder, its history rows and shard-N.json.
func leaveShard(t *testing.T, stateDir string, index, count int, status classify.Status) {
	t.Helper()
	run := evidence.NewRun("specs", "test", ".")
	run.Shard = &evidence.Shard{Index: index, Count: count, Suite: "suite"}
	name := fmt.Sprint("test ", index)
	test := evidence.Test{ID: name, File: "shop.spec.yaml", Name: name, Line: index, Browser: "chromium", Device: "desktop"}
	attempt := evidence.Attempt{Attempt: classify.Attempt{Status: status}, StartedAt: time.Now()}
	if status == classify.StatusFailed {
		attempt.Judgement, attempt.Failure = classify.FindCause(classify.Facts{}), &evidence.Failure{Message: "the total is wrong"}
	}
	store := evidence.Open(stateDir, run, evidence.Settings{}, nil, nil)
	store.SaveAttempt(test, &attempt, evidence.Capture{Screenshot: []byte("\x89PNG")})
	decision := classify.Decide(classify.Test{Attempts: []classify.Attempt{attempt.Attempt}}, run.Rule)
	r := evidence.Report{Run: run, Results: []evidence.Result{evidence.NewResult(test, []evidence.Attempt{attempt}, decision, run.FailOn)}}
	store.SaveResult(&r.Results[0])
	r.Tally()
	store.Close(&r)
	db, err := history.Open(stateDir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Add(r); err != nil {
		t.Fatal(err)
	}
	if err := new(app).writeReport(filepath.Join(stateDir, "..", fmt.Sprintf("shard-%d.json", index)), os.O_TRUNC, r, report.JSON); err != nil {
		t.Fatal(err)
	}
}

// wantMerge runs the command, checks its exit code, its words and its JUnit file, and returns its JSON report.
func wantMerge(t *testing.T, args string, code int, words string) (r evidence.Report) {
	t.Helper()
	var stdout, stderr strings.Builder
	got := execute(append([]string{"merge", "--json", "-", "--junit", "junit.xml"}, strings.Fields(args)...), &stdout, &stderr)
	if err := json.Unmarshal([]byte(stdout.String()), &r); err != nil || got != code || r.ExitCode != code || !strings.Contains(stderr.String(), words) {
		t.Fatalf("merge %s: exit %d, want %d and %q\n%s%s", args, got, code, words, &stderr, &stdout)
	}
	junit, _ := os.ReadFile("junit.xml")
	if green := regexp.MustCompile(`<testsuites .* failures="0" errors="0"`).Match(junit); green != (code == 0) {
		t.Errorf("merge %s: exit %d, but junit.xml is\n%s", args, code, junit)
	}
	return r
}

func wantHistoryRuns(t *testing.T, want string) {
	t.Helper()
	db, err := history.Open(".retrial")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	page, err := db.Runs(history.Page{})
	var got []string
	for _, run := range page.Runs {
		got = append(got, fmt.Sprint(run.Kind, ":", run.Total))
	}
	if err != nil || strings.Join(got, " ") != want {
		t.Errorf("the history has the runs %q, want %q (%v)", got, want, err)
	}
}

func TestMergeJoinsDownloadedShards(t *testing.T) {
	t.Chdir(t.TempDir())
	leaveShard(t, "jobs/1/.retrial", 1, 2, classify.StatusPassed)
	leaveShard(t, "jobs/2/.retrial", 2, 2, classify.StatusFailed)
	if err := os.Rename("jobs", "downloads"); err != nil {
		t.Fatal(err)
	}
	var r evidence.Report
	for _, paths := range []string{"downloads", "downloads/2/shard-2.json downloads/1/shard-1.json"} {
		r = wantMerge(t, paths, 1, "1 BREACHED, 1 SECURE")
		wantHistoryRuns(t, "merge:2")
	}
	if err := os.RemoveAll("downloads"); err != nil {
		t.Fatal(err)
	}
	dir := evidence.RunDir(".retrial", r.Run.ID)
	page, _ := os.ReadFile(filepath.Join(dir, "index.html"))
	link := regexp.MustCompile(`"([^"]*screenshot\.png)"`).FindSubmatch(page)
	if link == nil {
		t.Fatal("index.html shows no screenshot")
	}
	name, _ := url.PathUnescape(html.UnescapeString(string(link[1])))
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		t.Error(err)
	}
}

func TestMergeCountsShardsOfOneStateFolderOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	leaveShard(t, ".retrial", 1, 2, classify.StatusPassed)
	wantMerge(t, "", 3, "shard 2 of 2 is missing")
	wantHistoryRuns(t, "specs:1")
	leaveShard(t, ".retrial", 2, 2, classify.StatusPassed)
	for _, paths := range []string{"", "", ".retrial", "shard-1.json shard-2.json"} {
		wantMerge(t, paths, 0, "2 SECURE")
		wantHistoryRuns(t, "merge:2")
	}
}

func TestMergeRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	wantMerge(t, "", 2, "run some tests first")
	leaveShard(t, "state", 1, 2, classify.StatusPassed)
	leaveShard(t, "state", 3, 3, classify.StatusPassed)
	wantMerge(t, "shard-1.json shard-1.json", 2, "shard 1 of 2 is given twice")
	wantMerge(t, "shard-1.json shard-3.json", 2, "one is of 2 shards and the other of 3")
	wantMerge(t, "shard-1.json shard-2.json", 2, "cannot read shard-2.json")
	wantMerge(t, t.TempDir(), 2, "no run found")

	var out strings.Builder
	if code := execute([]string{"merge", "shard-1.json", "--json", "./shard-1.json"}, &out, &out); code != 2 {
		t.Errorf("writing over an input: exit %d\n%s", code, &out)
	}
	wantMerge(t, "shard-1.json", 3, "1 SECURE")
}

func TestMergeAppliesTheQuarantineToTheTestsOfAKilledRun(t *testing.T) {
	for entry, want := range map[evidence.Quarantine]struct {
		code  int
		words string
	}{
		{Until: "2999-01-01"}:                            {3, "1 error outside the tests, 1 failure in quarantine"},
		{Until: "2001-01-01"}:                            {1, "it expired on 2001-01-01"},
		{Until: "2999-01-01", Signature: "4946108ae99f"}: {1, "this failure is another"},
	} {
		t.Chdir(t.TempDir())
		run, test := evidence.NewRun("specs", "test", "."), evidence.Test{ID: "pays", Name: "pays"}
		store := evidence.Open("going", run, evidence.Settings{Video: "off"}, nil, nil)
		store.Plan([]evidence.Test{test})
		store.SetRunContext(test, evidence.RunContext{Quarantine: []evidence.Quarantine{entry}})
		store.SaveAttempt(test, &evidence.Attempt{Failure: &evidence.Failure{Message: "no total"}, Attempt: classify.Attempt{
			Status: classify.StatusFailed, Judgement: classify.FindCause(classify.Facts{}), Signature: "5160a7e"}}, evidence.Capture{})
		err := os.CopyFS(".retrial", os.DirFS("going")) // a copy has no lock, as after a kill
		if store.Close(&evidence.Report{Run: run}); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			wantMerge(t, "", want.code, want.words)
		}
	}
}

func TestMergeRebuildsAKilledShardWithAVideoThatPlays(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	site := newScriptedSite(t, map[string][]act{"saves": {{wrongly: true}, {page: hang}}})
	w := newWorkspace(t, map[string]string{
		"shop.spec.yaml": fmt.Sprintf("tests: [{name: a, steps: %[1]s}, {name: b, steps: %[1]s}]", saveSteps("saves")),
		"player.spec.yaml": `tests:
  - name: plays
    steps:
      - goto: /video.html
      - press: {role: slider, key: Home}
      - expect: {css: output, toHaveText: {regex: '^0\.0 /'}}
      - expect: {css: "img:first-of-type", toBeVisible: true}
      - click: Play
      - expect: {css: "img:last-of-type", toBeVisible: true, timeout: 1m}
      - expect: {css: "img:first-of-type", toBeHidden: true}
`})
	run := w.start("run", "shop.spec.yaml", "--base-url", site.URL, "--shard=1/2")
	run.awaitOutput("attempt 0 (finding)", 1)
	_ = run.cmd.Process.Kill()
	<-run.done

	w.env = []string{"PATH="} // no ffmpeg
	results := w.retrial(1, "merge", "--json=results.json").prints("0 of 1 tests had finished", "video.html").report().Results
	if len(results) != 1 || !strings.HasSuffix(results[0].Evidence, "[BREACHED]") {
		t.Fatalf("got %+v", results)
	}
	folder := httptest.NewServer(http.FileServer(http.Dir(results[0].Evidence)))
	defer folder.Close()
	w.env = nil
	w.run(0, "player.spec.yaml", "--base-url", folder.URL).result("plays", classify.Secure)
}
