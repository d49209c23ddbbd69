package evidence

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"retrial/classify"
	"retrial/evidence/internal/golden"
)

func TestWhatEachVerdictKeeps(t *testing.T) {
	withoutFFmpeg(t)
	const (
		basics = " report.md metadata.json raw-data.json screenshot.png attempt-0/raw-data.json attempt-0/screenshot.png"
		second = " attempt-1/raw-data.json attempt-1/screenshot.png"
		full   = basics + " video.html attempt-0/video.html"
	)
	healed := pass()
	healed.Healed = true
	slow := failure(classify.Facts{Wait: &classify.Wait{}, Navigation: "http://shop.test"})
	down := failure(classify.Facts{Document: classify.Document{Status: 503}})
	defaults := Settings{KeepRecovered: true}
	for name, c := range map[string]struct {
		settings       Settings
		attempts       []Attempt
		verdict, files string
	}{
		"clean pass":       {defaults, []Attempt{pass()}, "SECURE", ""},
		"serial neighbour": {defaults, []Attempt{pass(), pass()}, "SECURE", ""},
		"never started":    {defaults, nil, "INTERRUPTED", ""},
		"all":              {Settings{All: true}, []Attempt{pass()}, "SECURE", full},
		"video always":     {Settings{Video: "always"}, []Attempt{pass()}, "SECURE", full},
		"finding":          {defaults, []Attempt{finding(), finding()}, "BREACHED", full + second + " attempt-1/video.html"},
		"video off":        {noVideo, []Attempt{finding()}, "BREACHED", basics},
		"outage":           {defaults, []Attempt{down}, "UNREACHABLE", full},
		"flaky":            {defaults, []Attempt{finding(), pass()}, "FLAKY", basics + second},
		"pass, then fail":  {defaults, []Attempt{pass(), finding()}, "FLAKY", basics + second},
		"latency":          {defaults, []Attempt{slow, pass()}, "SECURE", basics + second},
		"healed":           {defaults, []Attempt{healed}, "AUTO_RECOVER", basics},
		"not recovered":    {Settings{}, []Attempt{finding(), pass()}, "FLAKY", ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := openBench(t, c.settings)
			r := b.play(named("t"), c.attempts...)
			if string(r.Verdict) != c.verdict {
				t.Fatalf("the verdict is %s", r.Verdict)
			}
			if c.files == "" {
				if entries, _ := os.ReadDir(b.Dir()); len(entries) != 3 || r.Evidence != "" {
					t.Errorf("kept %v as %q", entries, r.Evidence)
				}
				return
			}
			if want := filepath.Join(b.Dir(), "t (chromium, desktop) ["+c.verdict+"]"); r.Evidence != want {
				t.Fatalf("the evidence is %q", r.Evidence)
			}
			wantTree(t, r.Evidence, c.files)
			for _, a := range r.AttemptList {
				wantTree(t, filepath.Join(r.Evidence, attemptFolder(a.Number)), strings.Join(a.Files, " "))
			}
			if !strings.Contains(read(t, r.Evidence, rawDataFile), fmt.Sprint("page-load-", r.KeyAttempt)) {
				t.Error("raw-data.json is not the key attempt's")
			}
			if !strings.HasPrefix(read(t, r.Evidence, screenshotFile), "\x89PNG") {
				t.Error("the last frame did not become a PNG")
			}
		})
	}
}

func TestAPassThatFailsTheRunKeepsItsEvidence(t *testing.T) {
	b := openBench(t, noVideo)
	r := stoppedResult(b.run(), named("t"), b.attempts(named("t"), pass()))
	r.Verdict, r.ExitCode = classify.UnexpectedPass, classify.ExitFinding
	b.SaveResult(&r)
	wantTree(t, r.Evidence, "metadata.json raw-data.json screenshot.png report.md attempt-0/raw-data.json attempt-0/screenshot.png")
}

func TestAttachments(t *testing.T) {
	b := openBench(t, noVideo)
	huge := filepath.Join(t.TempDir(), "huge")
	must(t, os.WriteFile(huge, nil, 0o666))
	must(t, os.Truncate(huge, maxAttachment+1))
	a, c := pass(), capture(0)
	c.Attachments = []Attachment{
		{Name: "cart.png", Data: []byte("x"), Always: true}, {Name: "../up.txt", Data: []byte("x")},
		{Name: "Raw-Data.json", Data: []byte("x")}, {Name: "huge.bin", Path: huge}, {Name: "gone.zip", Path: huge + "2"},
	}
	b.SaveAttempt(named("t"), &a, c)
	r := b.conclude(named("t"), a)
	want := []string{"Raw-Data 2.json", "_up.txt", "cart.png", "raw-data.json", "screenshot.png"}
	if got := tree(t, filepath.Join(r.Evidence, "attempt-0")); !slices.Equal(got, want) {
		t.Errorf("kept %q", got)
	}
	if m := r.AttemptList[0].Missing; len(m) != 2 || !strings.Contains(m[0].Reason, "limit for one file is 50 MB") || m[1].File != "gone.zip" {
		t.Errorf("missing: %v", m)
	}
}

func TestAHealsScreenshotIsNamedOnlyWhenKept(t *testing.T) {
	for _, keep := range []bool{true, false} {
		b := openBench(t, Settings{KeepRecovered: keep})
		a := pass()
		a.Healed, a.Heals = true, []Heal{{Screenshot: "heal-1.png"}}
		b.SaveAttempt(named("t"), &a, Capture{Attachments: []Attachment{{Name: "heal-1.png", Data: []byte("outlined")}}})
		r := b.conclude(named("t"), a)
		if keep && (read(t, r.HealScreenshot(r.Heals[0])) != "outlined" || read(t, r.Evidence, screenshotFile) != "outlined") {
			t.Error("the heal's screenshot is lost")
		}
		if !keep && r.Heals[0].Screenshot+r.AttemptList[0].Heals[0].Screenshot != "" {
			t.Error("a heal names a file that was dropped")
		}
	}
}

func TestAnUnusableDiskGivesOneNotice(t *testing.T) {
	state := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(state, nil, 0o666))
	b := openRun(t, state, NewRun("specs", "1", t.TempDir()), Settings{})
	b.Plan([]Test{named("a"), named("b")})
	report := b.end(b.play(named("a"), finding(), finding()), b.play(named("b"), pass()))
	if r := report.Results[0]; verdicts(report) != "a=BREACHED b=SECURE" || r.Evidence != "" || len(r.AttemptList[0].Missing) != 3 {
		t.Errorf("got %+v", report)
	}
	if len(b.notices) != 1 || !strings.Contains(b.notices[0], "not a directory") {
		t.Errorf("notices: %q", b.notices)
	}
}

func TestOneFailedWriteCostsOneFile(t *testing.T) {
	b := openBench(t, noVideo)
	must(t, os.MkdirAll(filepath.Join(b.Dir(), "t (chromium, desktop) [UNFINISHED]", "attempt-0", screenshotFile, "in the way"), 0o777))
	r := b.play(named("t"), finding())
	wantTree(t, r.Evidence, "metadata.json raw-data.json report.md attempt-0/raw-data.json")
	if !strings.Contains(read(t, r.Evidence, metadataFile), `"file": "attempt-0/screenshot.png"`) || len(b.notices) != 1 {
		t.Errorf("the loss is not told: %q", b.notices)
	}
}

func TestAFolderWithNoFilesIsNoEvidence(t *testing.T) {
	b := openBench(t, noVideo)
	for _, name := range []string{"attempt-0/" + rawDataFile, "attempt-0/" + screenshotFile, metadataFile, reportFile} {
		must(t, os.MkdirAll(filepath.Join(b.Dir(), "t (chromium, desktop) [UNFINISHED]", name, "in the way"), 0o777))
	}
	if r := b.play(named("t"), finding()); r.Evidence != "" || len(r.AttemptList[0].Missing) != 4 {
		t.Errorf("the evidence is %q, without %v", r.Evidence, r.AttemptList[0].Missing)
	}
}

func TestParallelTests(t *testing.T) {
	b := openBench(t, noVideo)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			test := named("same name")
			test.ID = fmt.Sprint(i)
			b.redactor.Add(fmt.Sprint("secret-", i))
			b.play(test, finding(), pass())
		})
	}
	group.Wait()
	report, err := ReadRun(b.Dir())
	must(t, err)
	folders := map[string]bool{}
	for _, r := range report.Results {
		folders[r.Evidence] = true
	}
	if len(folders) != 16 || report.Summary[classify.Flaky] != 16 || b.notices != nil {
		t.Errorf("%d folders, %v, %q", len(folders), report.Summary, b.notices)
	}
}

func TestBugReportAndMetadata(t *testing.T) {
	run := Run{ID: runID(noon, 1), Kind: "specs", Version: "1.0.0", Platform: "linux/amd64", StartedAt: noon, Commit: "4f2a9c1", Branch: "main",
		AppURL: "http://ann:pw@shop.test", Meta: map[string]string{"ticket": "SHOP-12"}}
	b := openRun(t, t.TempDir(), run, noVideo)
	test := named("applies a <b>coupon</b>")
	first, second := failure(classify.Facts{Document: classify.Document{URL: "http://shop.test/cart", Status: 503}}), finding()
	first.Signature, first.Failure = "ba9876543210", &Failure{Step: "goto /cart", Message: "/cart answered 503"}
	second.Number, second.BrowserVersion, second.PlaywrightTrace = 1, "140.0.1", "test-results/a b/trace.zip"
	second.Failure.JustBefore, second.Failure.Detail = []string{"POST /api/coupon → 500"}, "```\n# not a heading"
	second.Failure.Refusal = &Refusal{Reason: "an assertion is never healed", Closest: []Candidate{{`span "Total | net"`, "{testId: sum}", 0.71}}}
	b.SaveAttempt(test, &first, Capture{})
	c := capture(1)
	c.Raw = RawData{
		Steps: []Step{{Title: "goto /cart", Status: "passed"}, {Title: "fill {label: Coupon}", Value: "TEN`OFF", Status: "passed"},
			{Title: "expect {testId: total}", Status: "failed", DurationMS: 5000}},
		Console:    []Message{{AtMS: 20, Kind: "log", Text: "ready"}, {AtMS: 260, Kind: "error", Text: "\x1b[31mcoupon\nfailed"}},
		PageErrors: []Message{{AtMS: 270, Text: "TypeError: discount is undefined"}},
		Requests: []Request{
			{Method: "GET", URL: "http://shop.test/cart", Status: 200, ResponseBody: NewBody([]byte(`{"errors":[],"ok":true}`))},
			{AtMS: 90, Method: "POST", URL: "http://shop.test/graphql", Status: 200, ResponseBody: NewBody([]byte(`{"errors":["no stock"]}`))},
			{AtMS: 100, Method: "GET", URL: "http://shop.test/tax", Status: 502, ResponseHeaders: map[string]string{"content-type": "text/html"},
				ResponseBody: NewBody([]byte("<style>h1{}</style><h1>Bad\n gateway</h1>"))},
			{AtMS: 200, Method: "POST", URL: "http://shop.test/api/coupon", Status: 500, RequestBody: NewBody([]byte("code=TEN&token=abc")),
				ResponseBody: NewBody([]byte(`{"error":"the coupon TEN has expired"}`))},
			{AtMS: 210, Method: "POST", URL: "http://stats.test/hit", Status: 400, Background: true, ResponseBody: NewBody([]byte("no"))},
		},
		ServerOutput: []Message{{AtMS: 205, Kind: "server", Text: "\x1b[31mRangeError: expired", Source: "npm start"}},
		Caps:         []string{"console: 9,000 lines were left out"},
	}
	b.SaveAttempt(test, &second, c)
	r := stoppedResult(run, test, []Attempt{first, second})
	r.Reproduce = "retrial run shop.spec.yaml:3 --browser chromium"
	b.SaveResult(&r)
	golden.Check(t, "report.md", read(t, r.Evidence, reportFile))
	golden.Check(t, harFile, read(t, r.Evidence, "attempt-1", harFile))
	golden.Check(t, "metadata.json", read(t, r.Evidence, metadataFile))
}

func TestNewRunKnowsItsCommit(t *testing.T) {
	for _, name := range []string{"GITHUB_SHA", "CI_COMMIT_SHA", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME"} {
		t.Setenv(name, "")
	}
	t.Setenv("GITHUB_HEAD_REF", "from-ci")
	root := t.TempDir()
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", root, "-c", "user.name=t", "-c", "user.email=t@example.com",
			"-c", "commit.gpgsign=false"}, args...)...).Output()
		must(t, err)
		return strings.TrimSpace(string(out))
	}
	git("init", "-b", "feature/x")
	git("commit", "--allow-empty", "-m", "first")
	first := NewRun("specs", "1", root)
	git("checkout", "--detach")
	second := NewRun("specs", "1", root)
	if first.Commit != git("rev-parse", "HEAD") || first.Branch != "feature/x" || second.Branch != "from-ci" || first.ID >= second.ID {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func BenchmarkCleanPass(b *testing.B) {
	store, c := openBench(b, Settings{KeepRecovered: true}), capture(0)
	for b.Loop() {
		a := pass()
		store.SaveAttempt(named("t"), &a, c)
		store.conclude(named("t"), a)
	}
}
