package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"retrial/classify"
)

type scenario struct {
	name     string
	acts     []act
	want     classify.Verdict
	attempts int
	steps    string // after goto, in place of the usual ones
	extra    string // further keys of the test
	says     string // part of the reason, or of the key attempt's failure
}

var (
	works   = act{}
	wrong   = act{wrongly: true}
	gateway = act{page: answers(503, "<h1>Down</h1>")}
)

const (
	saveClick       = `{click: {role: button, name: Save, timeout: 2s}}`
	savedCheck      = `{expect: {css: output, toHaveText: saved, timeout: 2s}}`
	pollOnClick     = `addEventListener("click", () => fetch("hang"))`
	postTo          = `<form method=post action=%d><input type=submit value=Send></form>`
	sendThenNoError = `{click: Send}, {expect: {text: Error, toBeHidden: true}}`
	turnstile       = `<title>One moment</title><div class="cf-turnstile" data-sitekey="x" style="width:300px;height:65px"></div>`
)

// scenarios are the faults that only a spec can have, or that are too slow to try in every kind of suite.
var scenarios = []scenario{
	{name: "wrong in two ways", acts: []act{wrong, {html: "<p>"}}, steps: saveClick + "," + savedCheck, want: classify.BreachedFlaky, attempts: 2},
	{name: "wrong then down", acts: []act{wrong, gateway}, want: classify.Breached, attempts: 2},
	{name: "bug beside an unread reply", acts: []act{{wrongly: true, script: `addEventListener("click", () => fetch("200"))`}}, want: classify.Breached, attempts: 2},
	{name: "bug beside background traffic", want: classify.Breached, attempts: 2, acts: []act{{wrongly: true,
		script: `fetch("hang"); addEventListener("click", () => { new Image().src = "hang"; new EventSource("hang"); navigator.sendBeacon("hang") })`}}},
	{name: "bug beside a declared poll", acts: []act{{wrongly: true, script: pollOnClick}}, want: classify.Breached, attempts: 2},
	{name: "bug beside a poll then right", acts: []act{{wrongly: true, script: pollOnClick}, {script: pollOnClick}}, want: classify.Flaky, attempts: 2},
	{name: "bug beside a poll that is left behind", want: classify.Flaky, attempts: 2, steps: saveClick + "," + savedCheck + `,{goto: /x/200}`,
		acts: []act{{wrongly: true, script: pollOnClick}, {script: pollOnClick}}},
	{name: "bug beside a poll that a pass outruns", acts: []act{{wrongly: true, script: pollOnClick}, works}, want: classify.Flaky, attempts: 2},
	{name: "slow api then right", acts: []act{{api: neverAnswers}, works}, want: classify.Secure, attempts: 2, says: "latency"},
	{name: "checkbox awaits a slow api", want: classify.TimedOut, attempts: 1, extra: "retries: 0,",
		acts:  []act{{html: `<input type=checkbox onclick="fetch('hang'); return false">`, script: `setTimeout(() => document.title = "Later", 1100)`}},
		steps: `{expect: {toHaveTitle: Later}}, {check: {role: checkbox, timeout: 2s}}`},
	{name: "api stalls mid-body", acts: []act{{api: stalls}}, want: classify.TimedOut, attempts: 2},
	{name: "link never answers", acts: []act{{html: `<a href="hang">Next</a>`}}, steps: `{click: {text: Next, timeout: 2s}}`, want: classify.TimedOut, attempts: 2},
	{name: "download never answers", acts: []act{{html: `<a href="hang" download>Export</a>`}}, extra: "retries: 0,",
		steps: `{download: {text: Export, timeout: 2s}}`, want: classify.TimedOut, attempts: 1},
	{name: "frozen then right", acts: []act{{script: `addEventListener("click", () => setTimeout(() => { for (;;); }))`, api: neverAnswers}, works},
		want: classify.Flaky, attempts: 2, says: "frozen"},
	{name: "frozen on leaving then right", want: classify.Flaky, attempts: 2, says: "frozen", steps: `{click: {role: button, timeout: 4s}}`,
		acts: []act{{script: `onclick = () => location = "200"; onpagehide = () => { for (;;); }`}, works}},
	{name: "frozen by its last step", want: classify.TimedOut, attempts: 1, extra: "retries: 0,", says: "frozen", steps: `{check: {role: checkbox, timeout: 2s}}`,
		acts: []act{{html: `<input type=checkbox onclick="setTimeout(() => { for (;;); }); return false">`}}},
	{name: "error page that loads slowly then right", acts: []act{works, {page: answers(500, "<img src=hang>")}, works}, want: classify.Flaky, attempts: 2,
		steps: `{reload: {timeout: 2s}}`},
	{name: "redirect loop", acts: []act{{page: answers(302, "", "Location", "./")}}, want: classify.Breached, attempts: 2, says: "TOO_MANY_REDIRECTS"},
	{name: "undecodable page", acts: []act{{page: answers(200, "this is not gzip", "Content-Encoding", "gzip")}}, want: classify.Breached, attempts: 2},
	{name: "refresh to a refusal", acts: []act{{page: answers(200, `<meta http-equiv=refresh content="0;url=403">`)}},
		steps: `{expect: {text: "no", toBeVisible: true}}, {expect: {css: output, toBeVisible: true, timeout: 100ms}}`, want: classify.Breached, attempts: 2},
	{name: "absence before a debounce", acts: []act{{html: `<input id=q oninput="setTimeout(() => this.after('Error'), 500)">`}},
		steps: `{fill: {css: "#q", value: x}}, {expect: {text: Error, toBeHidden: true, timeout: 2s}}`, want: classify.Breached, attempts: 2},
	{name: "absence after a post to a gateway", acts: []act{{html: fmt.Sprintf(postTo, 503)}}, steps: sendThenNoError, want: classify.NotReachable, attempts: 2},
	{name: "absence after a post that breaks", acts: []act{{html: fmt.Sprintf(postTo, 500)}}, steps: sendThenNoError, want: classify.Breached, attempts: 2},
	{name: "absence after a post that is denied", acts: []act{{html: fmt.Sprintf(postTo, 403)}}, steps: sendThenNoError, want: classify.Secure, attempts: 1},
	{name: "set-up call loops", acts: []act{{api: answers(302, "", "Location", "api")}}, steps: `{request: {url: /set-up-call-loops/api}}`, want: classify.Breached, attempts: 2},
	{name: "set-up call is undecodable", acts: []act{{api: answers(200, "this is not gzip", "Content-Encoding", "gzip")}},
		steps: `{request: {url: /set-up-call-is-undecodable/api}}`, want: classify.Breached, attempts: 2},
	{name: "set-up call must stay away", acts: []act{{api: answers(429, "", "Retry-After", "3600")}},
		steps: `{request: {url: /set-up-call-must-stay-away/api}}`, want: classify.Blocked, attempts: 1},
	{name: "blocked and never to be retried", acts: []act{{page: answers(403, "no")}}, extra: "retries: 0,", want: classify.Blocked, attempts: 1},
	{name: "reset", acts: []act{{page: breaksOff("")}}, want: classify.NotReachable, attempts: 2},
	{name: "cut mid-body", acts: []act{{page: breaksOff("<!doctype html><h1>No")}}, want: classify.NotReachable, attempts: 2},
	{name: "link to a dead gateway", acts: []act{{html: `<a href="504">Next</a>`}}, steps: `{click: Next},` + savedCheck, want: classify.NotReachable, attempts: 2},
	{name: "redirect to a wall", acts: []act{{page: answers(302, "", "Location", "451")}}, want: classify.Blocked, attempts: 2},
	{name: "empty 403", acts: []act{{page: answers(403, "")}}, want: classify.Blocked, attempts: 2},
	{name: "proxy wants a login", acts: []act{{page: answers(407, "")}}, want: classify.Blocked, attempts: 2},
	{name: "asked to stay away for long", acts: []act{{page: answers(429, "wait", "Retry-After", "3600")}}, want: classify.Blocked, attempts: 1},
	{name: "interstitial", acts: []act{{page: answers(200, turnstile)}}, steps: savedCheck, want: classify.Blocked, attempts: 2},
	{name: "absence on an interstitial", acts: []act{{page: answers(200, turnstile)}}, steps: `{expect: {text: Error, toBeHidden: true}}`, want: classify.Blocked, attempts: 2},
	{name: "widget on a working page", acts: []act{{wrongly: true, html: "<button>Save</button>" + turnstile}}, want: classify.Breached, attempts: 2},
	{name: "absence on an error page", acts: []act{{page: answers(500, "oops")}}, steps: `{expect: {text: Error, toBeHidden: true}}`, want: classify.Breached, attempts: 2},
	{name: "bug on an expected 403", steps: `{goto: {url: /x/403, status: 403}},` + savedCheck, want: classify.Breached, attempts: 2},
	{name: "script meets a wrong value", steps: `{evaluate: document.querySelector("nav").id}`, want: classify.Breached, attempts: 2},
	{name: "dialog never opens", steps: `{dialog: {action: accept, timeout: 1s}},` + saveClick, want: classify.Breached, attempts: 2, says: "no dialog opened"},
	{name: "steps outlast the test", extra: "timeout: 4s,", want: classify.TimedOut, attempts: 2,
		steps: strings.Repeat(`{evaluate: "new Promise(done => setTimeout(done, 250))"},`, 20) + savedCheck},
	{name: "known but down", acts: []act{gateway}, extra: "knownIssue: why,", want: classify.NotReachable, attempts: 2},
	{name: "known and gone", extra: "knownIssue: why,", want: classify.UnexpectedPass, attempts: 1},
	{name: "known at another step", acts: []act{{html: "<p>"}}, want: classify.Breached, attempts: 2,
		steps: saveClick + `,{expect: {css: output, toHaveText: saved, knownIssue: why}}`},
	{name: "skipped", extra: "skip: why,", want: classify.Skipped},
}

func slug(name string) string { return strings.ReplaceAll(name, " ", "-") }

func TestEachFaultGetsItsVerdict(t *testing.T) {
	scripts, spec := map[string][]act{}, "tests:\n"
	for _, s := range scenarios {
		scripts[slug(s.name)] = s.acts
		spec += fmt.Sprintf("  - {name: %s, %s steps: [{goto: {url: /%s/, timeout: 60s}}, %s]}\n", s.name, s.extra, slug(s.name),
			cmp.Or(s.steps, "{click: {role: button, name: Save}},"+savedCheck))
	}
	site := newScriptedSite(t, scripts)
	w := newWorkspace(t, map[string]string{"a.spec.yaml": spec, "retrial.yaml": `{background: ["**/bug-beside-a-declared-poll/hang"], retries: {blocked: 1}}`})
	run := w.run(1, "--base-url", site.URL, "--retries=1", "--workers=4", "--navigation-timeout=3s", "--backoff=1ms", "--video=off")
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			for _, r := range run.report().Results {
				if r.Name != s.name {
					continue
				}
				said := r.Reason
				if r.KeyAttempt >= 0 && r.AttemptList[r.KeyAttempt].Failure != nil {
					f := r.AttemptList[r.KeyAttempt].Failure
					said += "\n" + f.Message + "\n" + strings.Join(f.JustBefore, "\n")
				}
				if r.Verdict != s.want || r.Attempts != s.attempts || !strings.Contains(said, s.says) {
					t.Errorf("%s after %d attempts, want %s after %d, saying %q\n%s", r.Verdict, r.Attempts, s.want, s.attempts, s.says, said)
				}
				if r.Latency != (s.says == "latency") {
					t.Errorf("latency is %v", r.Latency)
				}
				return
			}
			t.Error("no result")
		})
	}
}

func TestAnAbsenceInAFrameThatFailedPassesWithAWarning(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"a": {{html: `<iframe id=sound src=200></iframe><iframe id=down src=503></iframe>
		<iframe id=dead src="` + closedAddress(t) + `"></iframe>`}}})
	spec := "tests:\n  - name: a\n    steps:\n      - goto: /a/\n"
	for _, frame := range []string{"sound", "down", "dead", "none"} {
		spec += "      - expect: {text: Declined, frame: '#" + frame + "', toBeHidden: true}\n"
	}
	run := newWorkspace(t, map[string]string{"a.spec.yaml": spec}).run(0, "--base-url", site.URL).
		prints("yaml:6 passed in a frame that answered 503", "yaml:7 passed in a frame that could not be loaded", "it passed beside GET")
	if warnings := run.result("a", classify.Secure).AttemptList[0].Warnings; len(warnings) != 3 {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestEvidenceOfAFailureIsWholeAndMasked(t *testing.T) {
	const password = "open s&same/4711"
	site := newScriptedSite(t, map[string][]act{"steady": {wrong}, "flaky": {wrong, works}})
	typed := `{fill: {label: Key, value: "${KEY}"}}, {click: {role: button}}, ` + savedCheck
	w := newWorkspace(t, map[string]string{"a.spec.yaml": `tests:
  - {name: steady, steps: [{goto: /steady/}, ` + typed + `]}
  - {name: flaky, steps: [{goto: /flaky/}, ` + typed + `]}
  - {name: clean, steps: [{goto: /clean/}, ` + typed + `]}`})
	w.env = []string{"KEY=" + password}
	run := w.run(1, "--base-url", site.URL, "--retries=1", "--junit=junit.xml", "--log-level=trace")

	steady := run.result("steady", classify.Breached)
	for name, start := range map[string]string{
		"screenshot.png": "\x89PNG", "video.webm": "\x1a\x45\xdf\xa3", "report.md": "#", "metadata.json": "{",
		"raw-data.json": "{", "attempt-0/raw-data.json": "{", "attempt-1/screenshot.png": "\x89PNG",
	} {
		if !strings.HasPrefix(w.read(steady.Evidence, name), start) {
			t.Errorf("%s does not begin with %q", name, start)
		}
	}
	if raw := w.read(run.result("flaky", classify.Flaky).Evidence, "raw-data.json"); !strings.Contains(raw, "load 1") || strings.Contains(raw, "load 2") {
		t.Errorf("a flaky test's raw data is not the failed attempt's:\n%s", raw)
	}
	if clean := run.result("clean", classify.Secure); clean.Evidence != "" {
		t.Errorf("a clean pass kept %s", clean.Evidence)
	}
	if site.loadsOf("clean") != 1 || site.loadsOf("steady") != 2 {
		t.Errorf("pages were loaded on the runner's own account")
	}
	w.write("output.txt", run.output())
	_ = filepath.WalkDir(w.dir, func(path string, entry fs.DirEntry, _ error) error {
		for _, form := range []string{password, url.QueryEscape(password), "same%2F4711"} {
			if !entry.IsDir() && strings.Contains(w.read(path), form) {
				t.Errorf("%s holds the password as %q", path, form)
			}
		}
		return nil
	})
}

func TestAHeadersCredentialIsMaskedInTheReply(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"echo": {{api: answers(401, "neither own-4711-abc nor shared-4711-abc is known")}}})
	w := newWorkspace(t, map[string]string{
		"a.spec.yaml":  `tests: [{name: echo, steps: [{request: {url: /echo/api, headers: {X-Auth-Token: own-4711-abc}}}]}]`,
		"retrial.yaml": `headers: {Authorization: Bearer shared-4711-abc}`,
	})
	w.run(1, "--base-url", site.URL, "--retries=0", "--video=off").prints("neither *** nor *** is known")
}

func TestRulesAndFailOnChangeWhatTheyShould(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"steady": {wrong}, "flaky": {wrong, works}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("steady", "flaky")})
	w.env = []string{"RETRIAL_BASE_URL=" + site.URL, "RETRIAL_RETRIES=1"}
	run := w.run(1, "--verdict-rule=attempt-count", "--fail-on=flaky")
	run.result("steady", classify.BreachedFlaky)
	if flaky := run.result("flaky", classify.Flaky); flaky.ExitCode != 1 || flaky.FailedOn != "flaky" {
		t.Errorf("--fail-on flaky gave %+v", flaky)
	}
}
