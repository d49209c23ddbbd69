package steps

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/driver/drivertest"
	"retrial/runner/internal/trial"
	"retrial/specs"
)

type (
	fakePage = drivertest.Page
	answer   = drivertest.Answer
)

const (
	shop       = "http://shop"
	saveSteps  = `{click: {css: "#save"}}, {expect: {css: output, toHaveText: saved}}`
	noAlert    = `{expect: {css: "#alert", toBeHidden: true}}`
	stepWait   = 5 * time.Second
	afterWait  = stepWait + 2*time.Second // within the second look
	wrongReply = "lost"
)

// saving is a page whose button posts to an API, and shows a text if that goes well. more runs at the click too.
func saving(api answer, text string, more ...func(*fakePage)) drivertest.App {
	api.After += 10 * time.Millisecond // so that it does not race what else the click sets off
	return func(p *fakePage, _ string) {
		p.Serve(answer{})
		p.Show("output", "unsaved")
		p.Button("#save", func() {
			p.Request("fetch", "POST", shop+"/api/save", api, func(status int) {
				if status == 200 {
					p.Show("output", text)
				}
			})
			for _, do := range more {
				do(p)
			}
		})
	}
}

func fetches(path string, a answer) func(*fakePage) {
	return func(p *fakePage) { p.Request("fetch", "GET", shop+path, a, nil) }
}

// inTurn gives each navigation the next app, and repeats the last.
func inTurn(apps ...drivertest.App) drivertest.App {
	return func(p *fakePage, url string) {
		app := apps[0]
		apps = apps[min(1, len(apps)-1):]
		app(p, url)
	}
}

func serves(a answer, then ...func(*fakePage)) drivertest.App {
	return func(p *fakePage, _ string) {
		p.Serve(a)
		for _, do := range then {
			do(p)
		}
	}
}

// leavesAtOnce is a page that loads, and is at the next one before the step has had a look at it.
func leavesAtOnce(a answer, next drivertest.App) drivertest.App {
	return func(p *fakePage, url string) {
		p.Serve(a)
		p.FireLoad()
		next(p, url)
	}
}

// project runs one test on the fake browser, with one retry and on a fake clock. Its runs share a state folder.
type project struct {
	t    *testing.T
	dir  string
	test *specs.Test
}

func newProject(t *testing.T, keys, steps string) project {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "a.spec.yaml")
	if err := os.WriteFile(file, []byte("tests: [{name: t, "+keys+" steps: [{goto: /}, "+steps+"]}]"), 0o666); err != nil {
		t.Fatal(err)
	}
	suite, err := specs.Load(specs.Selection{Paths: []string{file}}, specs.Config{Root: dir})
	if err != nil {
		t.Fatal(err)
	}
	return project{t, dir, &suite.Tests[0]}
}

func (p project) run(app drivertest.App) (result evidence.Result) {
	synctest.Test(p.t, func(t *testing.T) {
		session, ctx := trial.Open(t.Context(), trial.Settings{
			Run: evidence.NewRun("run", "test", p.dir), StateDir: filepath.Join(p.dir, ".retrial"),
			Evidence: evidence.Settings{Video: "off"}, Retries: trial.Retries{Budget: 1},
		})
		settings := Settings{
			Root: p.dir, BaseURL: shop, Timeout: time.Minute, StepTimeout: stepWait, NavigationTimeout: 30 * time.Second, Redactor: session.Redactor(),
		}
		test := evidence.Test{ID: "t", Name: "t"}
		one := session.Plan([]trial.Case{{Test: test, BaseURL: shop, Marked: Marked(p.test)}})[0]
		for again := true; again; {
			stage, _ := Prepare(ctx, drivertest.Browser{App: app}, driver.Options{})
			recorder := one.Begin()
			again = one.End(recorder, Run(ctx, settings, Job{Test: test, Spec: p.test, Stage: stage, Recorder: recorder})).Retry
			stage.Close()
		}
		result = session.Finish().Results[0]
	})
	return result
}

// told is all that a result says in words.
func told(r evidence.Result) string {
	lines := []string{r.Reason}
	for _, a := range r.AttemptList {
		f := cmp.Or(a.Failure, &evidence.Failure{})
		lines = append(append(append(lines, f.Message), f.JustBefore...), a.Warnings...)
	}
	return strings.Join(lines, "\n")
}

func TestVerdictsOnTheFakeBrowser(t *testing.T) {
	works, wrong := saving(answer{}, "saved"), saving(answer{}, wrongReply)
	poll := fetches("/poll", answer{After: drivertest.Never})
	showsAlert := func(after time.Duration) func(*fakePage) {
		return func(p *fakePage) {
			p.Request("fetch", "GET", shop+"/me", answer{After: after}, func(int) {
				p.Request("fetch", "GET", shop+"/alerts", answer{After: after}, func(int) { p.Show("#alert", "") })
			})
		}
	}
	challenge := answer{Status: 202, Headers: map[string]string{"x-amzn-waf-action": "challenge"}}
	reloadsAfter := func(d time.Duration) func(*fakePage) {
		return func(p *fakePage) { p.Later(d, func() { p.Load(shop + "/") }) }
	}
	posts := func(p *fakePage, reply string) func() {
		return func() { p.Request("fetch", "POST", shop+"/api/save", answer{}, func(int) { p.Show("output", reply) }) }
	}
	keepsWhatWasSaved := func(p *fakePage, url string) {
		wrong(p, url)
		p.Request("fetch", "GET", shop+"/saved", answer{After: time.Second}, func(int) { p.Show("output", "saved") })
	}
	for name, c := range map[string]struct {
		keys, steps string
		before, app drivertest.App // before is an earlier run's
		want        classify.Verdict
		says        string
	}{
		"passes":           {app: works, want: classify.Secure},
		"wrong":            {app: wrong, want: classify.Breached, says: `got "lost"`},
		"wrong then right": {app: inTurn(wrong, works), want: classify.Flaky},

		"the API is down":              {app: saving(answer{Status: 503}, ""), want: classify.NotReachable, says: "POST /api/save answered 503"},
		"a mock says that it is":       {steps: `{mock: {url: "**/save", status: 503}},` + saveSteps, app: works, want: classify.Breached},
		"an optimistic save now fails": {before: saving(answer{After: drivertest.Never}, "", func(p *fakePage) { p.Show("output", "saved") }), app: saving(answer{Status: 503}, ""), want: classify.NotReachable},
		"it asks for a long pause":     {app: inTurn(saving(answer{Status: 429, Headers: map[string]string{"retry-after": "3600"}}, ""), works), want: classify.Blocked},
		"a bug beside a new outage":    {app: saving(answer{}, wrongReply, fetches("/chat", answer{Status: 503})), want: classify.NotReachable},
		"a bug beside an old outage":   {before: saving(answer{}, "saved", fetches("/chat", answer{Status: 503})), app: saving(answer{}, wrongReply, fetches("/chat", answer{Status: 503})), want: classify.Breached},

		"slow and right":                {app: saving(answer{After: afterWait}, "saved"), want: classify.TimedOut, says: "the app was slow"},
		"slow and right, then quick":    {app: inTurn(saving(answer{After: afterWait}, "saved"), works), want: classify.Secure, says: "latency"},
		"slow and wrong, then right":    {app: inTurn(saving(answer{After: afterWait}, wrongReply), works), want: classify.Flaky},
		"slow, and then a 504":          {app: saving(answer{After: afterWait, Status: 504}, ""), want: classify.NotReachable},
		"slow, and then a 500":          {app: saving(answer{After: afterWait, Status: 500}, ""), want: classify.Breached, says: "POST /api/save → 500"},
		"no answer":                     {app: saving(answer{After: drivertest.Never}, ""), want: classify.TimedOut},
		"wrong beside a slow request":   {app: saving(answer{}, wrongReply, fetches("/stats", answer{After: afterWait})), want: classify.Breached},
		"wrong beside a remembered one": {before: saving(answer{}, "saved", poll), app: saving(answer{}, wrongReply, poll), want: classify.Breached},
		"slow beside a remembered one":  {before: saving(answer{}, "saved", poll), app: saving(answer{After: afterWait}, "saved", poll), want: classify.TimedOut},
		"a slow page that is a 500":     {app: serves(answer{After: 35 * time.Second, Status: 500}), want: classify.Breached},
		"a slow page that is fine":      {app: serves(answer{After: 35 * time.Second}), want: classify.TimedOut},

		"absent until two replies have come": {steps: noAlert, app: serves(answer{}, showsAlert(2*time.Second)), want: classify.Breached},
		"absent once beside a slow reply":    {steps: noAlert, before: serves(answer{}, showsAlert(afterWait)), app: serves(answer{}, showsAlert(time.Second)), want: classify.Breached},
		"absent until a second like call": {steps: noAlert, want: classify.Breached, app: serves(answer{}, func(p *fakePage) {
			p.Request("fetch", "POST", shop+"/graphql", answer{After: time.Second}, func(int) {
				p.Request("fetch", "POST", shop+"/graphql", answer{After: time.Second}, func(int) { p.Show("#alert", "") })
			})
		})},
		"absent until a debounced call": {steps: `{fill: {css: "#q", value: x}},` + noAlert, want: classify.Breached, app: serves(answer{}, func(p *fakePage) {
			p.Button("#q", func() { p.Later(800*time.Millisecond, func() { showsAlert(time.Second)(p) }) })
		})},
		"absent until a debounced call, past another action": {steps: `{fill: {css: "#q", value: x}}, {click: {css: "#away"}},` + noAlert, want: classify.Breached, app: serves(answer{}, func(p *fakePage) {
			p.Button("#q", func() { p.Later(800*time.Millisecond, func() { showsAlert(time.Second)(p) }) })
			p.Later(100*time.Millisecond, func() { p.Button("#away", func() {}) })
		})},
		"absent beside a poll":        {steps: noAlert, app: serves(answer{}, poll), want: classify.Secure},
		"absent on a page that threw": {steps: noAlert, app: serves(answer{}, func(p *fakePage) { p.Throw("no App") }), want: classify.Breached, says: "stayed blank"},
		"absent while the script is down": {steps: noAlert, want: classify.NotReachable, app: serves(answer{}, func(p *fakePage) {
			p.Request("script", "GET", shop+"/app.js", answer{Status: 502}, nil)
		})},

		"a challenge that clears":          {app: inTurn(serves(challenge, reloadsAfter(7*time.Second)), works), want: classify.Secure},
		"a challenge that only reloads":    {app: serves(challenge, reloadsAfter(3*time.Second)), want: classify.Blocked},
		"a challenge that clears at once":  {app: leavesAtOnce(challenge, works), want: classify.Secure},
		"a refusal that gives way at once": {app: leavesAtOnce(answer{Status: 403}, works), want: classify.Secure},
		"a challenge whose next page is slow": {app: inTurn(serves(challenge, reloadsAfter(0), func(*fakePage) { time.Sleep(time.Second) }),
			func(p *fakePage, url string) {
				serves(answer{After: 2 * time.Second})(p, url)
				p.Button("#save", func() { p.Show("output", "saved") })
			}), want: classify.Secure},

		"a page that leaves for a refusal":   {app: leavesAtOnce(answer{}, serves(answer{Status: 403})), want: classify.Breached, says: "#save"},
		"a page that leaves for an outage":   {app: leavesAtOnce(answer{}, serves(answer{Status: 502})), want: classify.NotReachable, says: "#save"},
		"a broken page that leaves":          {app: leavesAtOnce(answer{Status: 500}, works), want: classify.Breached, says: "got 500"},
		"a gateway's page that leaves":       {app: leavesAtOnce(answer{Status: 502}, works), want: classify.NotReachable, says: "got 502"},
		"an expected error page that leaves": {steps: `{goto: {url: /, status: 401}},` + saveSteps, app: inTurn(works, leavesAtOnce(answer{Status: 401}, works)), want: classify.Secure},
		"a page that leaves before it loads": {app: func(p *fakePage, url string) { p.Serve(answer{Status: 404}); works(p, url) }, want: classify.Secure},

		"a save that loses what was just typed": {steps: `{fill: {css: "#q", value: x}},` + saveSteps, want: classify.Breached, app: serves(answer{}, func(p *fakePage) {
			p.Button("#save", posts(p, wrongReply))
			p.Button("#q", func() { p.Later(800*time.Millisecond, func() { p.Button("#save", posts(p, "saved")) }) })
		})},
		"a retry on what was left":   {app: inTurn(wrong, keepsWhatWasSaved), want: classify.Breached, says: "this retry is no pass"},
		"a check that held before":   {steps: `{click: {css: "#save"}}, {expect: {css: output, toHaveText: unsaved}},` + noAlert, want: classify.Flaky, app: inTurn(saving(answer{}, "unsaved", func(p *fakePage) { p.Show("#alert", "") }), saving(answer{}, "unsaved"))},
		"a mark on the test":         {keys: "knownIssue: why,", app: wrong, want: classify.KnownIssue},
		"a mark over a dead page":    {keys: "knownIssue: why,", app: serves(answer{Status: 500}), want: classify.Breached},
		"a pass beside an exception": {app: saving(answer{}, "saved", func(p *fakePage) { p.Throw("TypeError: x") }), want: classify.Secure, says: "it passed beside uncaught TypeError: x"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.keys, cmp.Or(c.steps, saveSteps))
			if c.before != nil {
				if r := p.run(c.before); r.Verdict != classify.Secure {
					t.Fatalf("the earlier run is %s: %s", r.Verdict, told(r))
				}
			}
			if r := p.run(c.app); r.Verdict != c.want || !strings.Contains(told(r), c.says) {
				t.Errorf("%s, want %s saying %q:\n%s", r.Verdict, c.want, c.says, told(r))
			}
		})
	}
}

func TestWhatPassingAttemptsGetTooIsNotJustBefore(t *testing.T) {
	missing := fetches("/avatar?token=s3cr3t-4711", answer{Status: 404})
	p := newProject(t, "", saveSteps)
	for _, app := range []drivertest.App{
		inTurn(saving(answer{Status: 500}, "", missing), saving(answer{}, "saved", missing)), // in hindsight
		saving(answer{Status: 500}, "", missing),                                             // from the last pass
	} {
		if got := p.run(app).AttemptList[0].Failure.JustBefore; len(got) != 1 || got[0] != "POST /api/save → 500" {
			t.Errorf("just before: %q", got)
		}
	}
	if stored, err := os.ReadFile(filepath.Join(p.dir, ".retrial", "last-passes.json")); err != nil || strings.Contains(string(stored), "avatar") {
		t.Errorf("the last pass is stored as %s (%v)", stored, err)
	}
}
