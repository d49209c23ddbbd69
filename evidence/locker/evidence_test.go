package locker

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/evidence"
)

func TestBodiesAreReadableAndCompared(t *testing.T) {
	a := newApp(t)
	r, failed, passed := record(a.dir, 1), failing("wrong total"), passing()
	for attempt, sum := range map[*try]string{&failed: "100", &passed: "90"} {
		q := &attempt.Raw.Requests[1]
		q.Status, q.RequestHeaders = 200, map[string]string{"content-type": "application/x-www-form-urlencoded"}
		q.RequestBody = evidence.NewBody([]byte("coupon=HALF+OFF&note=%3Cscript%3E"))
		q.ResponseBody = evidence.NewBody([]byte(`{"currency":"USD","sum":` + sum + `}`))
	}
	failed.Raw.Requests = append(failed.Raw.Requests,
		evidence.Request{AtMS: 120, Method: "GET", URL: "ws://shop.test/live", Type: "websocket", Background: true, Status: 101,
			Frames: []evidence.SocketFrame{{Sent: true, Body: evidence.Body{Text: "hello"}}, {Body: *evidence.NewBody([]byte{0, 1})}}})
	failed.Raw.ServerOutput = []evidence.Message{{AtMS: 110, Kind: "server", Source: "shop", Text: "coupon table is locked"}}
	failed.PlaywrightTrace = "test-results/coupon/trace.zip"
	r.add("coupon", failed, passed)
	r.end()

	page := a.page(resultHref("run-0001", testNamed("coupon")))
	page.inert(t)
	page.one(t, "aria-label=First difference").shows(t, "got sum: 100", "got sum: 90")
	first := page.one(t, "aria-label=Attempt 0")
	first.one(t, ".differs").shows(t, "another body", "coupon=HALF OFF note=<script>", `"currency": "USD",`, "Compared with attempt 1")
	first.one(t, ".theirs").shows(t, `- "sum": 90`)
	first.one(t, ".ours").shows(t, `+ "sum": 100`)
	first.shows(t, "→ hello ← (2 B: it is not text)", "server coupon table is locked", "test-results/coupon/trace.zip")
}

func TestStepsPairAcrossAttemptsAndNoneIsCut(t *testing.T) {
	r, failed, passed := record(t.TempDir(), 1), failing("wrong total"), passing()
	passed.Raw.Steps = slices.Insert(passed.Raw.Steps, 1, evidence.Step{Title: "click Accept", Status: "passed", AtMS: 95})
	passed.Raw.Steps[3].Saw = "$90.00"
	for i := range 500 {
		passed.Raw.Steps = append(passed.Raw.Steps, evidence.Step{Title: "click More", Status: "passed", AtMS: int64(300 + i)})
	}
	failed.Raw.Snapshot = &evidence.Snapshot{File: evidence.FailurePageFile, Width: 800, Height: 600}
	failed.Attachments = []evidence.Attachment{{Name: evidence.FailurePageFile, Data: []byte("<p>Sum")},
		{Name: evidence.FailureAriaFile, Data: []byte("- paragraph: Sum")}}
	r.add("coupon", failed, passed)
	page := parse(t, static(t, r))

	first, second := page.one(t, "aria-label=Attempt 0"), page.one(t, "aria-label=Attempt 1")
	first.shows(t, "- paragraph: Sum")
	first.one(t, "data-pair=2").shows(t, "Click Apply")
	second.one(t, "data-pair=3").shows(t, "Expect total Saw: $90.00")
	if got := first.one(t, "data-pair=3").attr("data-page"); !strings.HasSuffix(got, "/attempt-0/page.html") {
		t.Errorf("the failing step shows the page %q", got)
	}
	if got := len(second.one(t, ".steps").all("li")); got != 504 {
		t.Errorf("%d steps are shown", got)
	}
}

func TestSnapshotsAreServedInASandbox(t *testing.T) {
	a, _, link := withFiles(t, "page.html", "page-12.html")
	for _, name := range []string{"page.html", "page-12.html"} {
		h := a.do("GET", link+name).Header()
		if !strings.HasPrefix(h.Get("Content-Type"), "text/html") || !strings.HasPrefix(h.Get("Content-Security-Policy"), "sandbox; default-src 'none'") {
			t.Errorf("%s is served with %v", name, h)
		}
	}
}

func TestARunInProgress(t *testing.T) {
	a := newApp(t)
	r, failed := record(a.dir, 1), failing("wrong total")
	r.Plan([]evidence.Test{testNamed("done"), testNamed("retrying"), testNamed("begun"), testNamed("later")})
	r.add("done", passing())
	r.SaveAttempt(testNamed("retrying"), &failed.Attempt, failed.Capture)
	r.Started(testNamed("begun"))

	a.page("/").shows(t, "running", "1 passed 2 running 1 waiting")
	a.lists("/runs/run-0001?verdict=running", "results", "retrying", "begun")
	a.lists("/runs/run-0001?verdict=waiting", "results", "later")
	a.page(resultHref("run-0001", testNamed("retrying"))).shows(t, "no verdict yet", "wrong total")
	a.get("/runs/run-0001/export.zip", 404)
	for _, target := range []string{"/", "/runs/run-0001", resultHref("run-0001", testNamed("retrying")), resultHref("run-0001", testNamed("later"))} {
		if text := a.page(target).text(); strings.Contains(text, "BREACHED") || strings.Contains(text, "killed") || strings.Contains(text, "INTERRUPTED") {
			t.Errorf("%s judges early: %s", target, text)
		}
	}
	r.end()
}

func TestARenamedFolderIsOneRun(t *testing.T) {
	a := withPast(t)
	a.must(os.Rename(filepath.Join(a.dir, "runs/run-0006"), filepath.Join(a.dir, "runs/release 2.4")))
	if rows := a.page("/").rows(); len(rows) != 6 {
		t.Errorf("the runs are %q", rows)
	}
	a.page(resultHref("run-0006", testNamed("login"))).shows(t, "First difference")
}

func TestSearchFindsRequestsAndCountsFollowIt(t *testing.T) {
	a := newApp(t)
	r, refused := record(a.dir, 1), failing("no receipt")
	refused.Raw.Requests[1].URL = "http://shop.test/api/receipts?order=7"
	refused.FailedRequests = evidence.FailedRequests(refused.Raw.Requests)
	r.add("receipt", refused)
	r.add("coupon", failing("wrong total"))
	r.add("cart", passing())
	a.remember(r.end())
	a.lists("/runs/run-0001?q=/api/receipts", "results", "receipt")
	a.lists("/failures?q=/api/receipts", "Failures", "no receipt")
	a.page("/runs/run-0001?q=/api/receipts&verdict=SECURE").one(t, ".chips").shows(t, "BREACHED failed 1 SECURE passed 0")
}

func TestWarningsAreGrouped(t *testing.T) {
	r := record(t.TempDir(), 1)
	for i := range 40 {
		noisy := passing()
		noisy.PageErrors = []string{fmt.Sprint("widget ", i, " threw"), fmt.Sprint("widget ", i+100, " threw")}
		r.add(fmt.Sprint("test ", i), noisy)
	}
	page := parse(t, static(t, r))
	page.one(t, "aria-labelledby=warnings-title").one(t, ".main").shows(t, "widget 0 threw", "and 37 more")
	viewOf(t, page, "test 5").one(t, ".result").one(t, ".banner").shows(t, "widget 5 threw 2 like this")
}

func TestARunExportsWholeWithChecksums(t *testing.T) {
	a := newApp(t)
	r := record(a.dir, 1)
	r.report.Run.AppURL, r.report.Run.Meta = "https://shop.test", map[string]string{"tester": hostile}
	r.add("coupon", failing("wrong total"), passing())
	r.end()
	files := unzip(t, a.get(a.page("/runs/run-0001").one(t, ".actions").one(t, "a").attr("href"), 200))
	sums := string(files[manifestFile])
	for name, content := range files {
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name); name != manifestFile && !strings.Contains(sums, line) {
			t.Errorf("the manifest lacks %s", line)
		}
	}
	page := parse(t, files[indexFile])
	page.inert(t)
	page.one(t, "id=run").shows(t, "App https://shop.test", "tester "+hostile, "FLAKY failed, then passed")
	if report := "coupon (chromium, desktop) [FLAKY]/report.md"; files[report] == nil {
		t.Errorf("the zip lacks %s", report)
	}
}

func TestTimesAreInOneZone(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = time.FixedZone("JST", 9*60*60)
	noon := time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)
	if got := stamp(noon) + "; " + shortStamp(noon); got != "9 Mar 2026, 21:00 JST; 9 Mar, 21:00 JST" {
		t.Errorf("got %s", got)
	}
}

func TestWhatVersion1StoredOpens(t *testing.T) {
	a := newApp(t)
	a.must(os.CopyFS(a.dir, os.DirFS("../../cmd/retrial/testdata/version1/state")))
	withSteps := 0
	for _, row := range a.page("/").all(".main") {
		run := row.all("a")[0].attr("href")
		for _, result := range a.page(run).one(t, "id=results").all(".main") {
			page := a.page(result.all("a")[0].attr("href"))
			if len(page.all(".steps")) > 0 {
				withSteps++
				page.shows(t, "Open /", "All steps")
				a.get(page.one(t, ".viewer").attr("data-picture"), 200)
			}
		}
	}
	if withSteps < 2 {
		t.Errorf("%d tests show their steps", withSteps)
	}
}
