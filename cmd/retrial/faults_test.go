package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"retrial/classify"
	"retrial/evidence"
)

// This file holds the faults that must get the same verdict as a spec and as a Playwright test. A short timeout is
// only on a step that must fail, or on one whose page is known to have reacted.

// twoWays is one step in both kinds of suite.
type twoWays struct{ spec, playwright string }

var (
	clicksSave = twoWays{`{click: {role: button, name: Save}}`, `await page.getByRole('button', { name: 'Save' }).click();`}
	hasReacted = twoWays{`{expect: {css: "output[data-done]", toBeVisible: true}}`, `await expect(page.locator('output[data-done]')).toBeVisible();`}
	showsSaved = twoWays{`{expect: {css: output, toHaveText: saved, timeout: 200ms}}`, `await expect(page.locator('output')).toHaveText('saved', { timeout: 200 });`}
	hasStarted = twoWays{`{expect: {toHaveTitle: Started}}`, `await expect(page).toHaveTitle('Started');`}

	onLoad    = []twoWays{hasStarted, showsSaved}
	noReply   = []twoWays{clicksSave, hasStarted, showsSaved}
	started   = `document.title = "Started"`
	onRequest = `addEventListener("click", () => fetch("200").then(() => ` + started + `));`
)

func evaluates(script string) twoWays {
	return twoWays{fmt.Sprintf(`{evaluate: %q}`, script), fmt.Sprintf(`await page.evaluate(%q);`, script)}
}

func requests(path string) twoWays {
	return twoWays{`{request: {url: ` + path + `}}`, `await expect(await page.request.get('` + path + `')).toBeOK();`}
}

type fault struct {
	name    string
	acts    []act     // it is retried once if there are several
	steps   []twoWays // after goto; by default a click on Save, and the check
	want    classify.Verdict
	says    string // part of what the result says in words
	marked  bool   // as a known issue
	firefox bool   // it rests on what a driver reports, and so runs on the other driver too
}

func socketTo(then func(*websocket.Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			_, _, _ = conn.Read(r.Context()) // the page has seen it open
			then(conn)
		}
	}
}

func faults(log *debugLog) []fault {
	const opensSocket = `const s = new WebSocket(location.href.replace("http", "ws") + "api"); s.onopen = () => s.send("hi"); s.onclose = () => { document.title = "Started" };`
	const otherSite = `location.href.replace("127.0.0.1", "localhost")`
	const postsUnseen = `<button onclick="fetch('200', {method: 'POST'})">Save</button>`
	return []fault{
		{name: "passes", acts: []act{works}, want: classify.Secure},
		{name: "wrong then right", acts: []act{wrong, works}, want: classify.Flaky, says: `got "lost"`},
		{name: "wrong in changing words", acts: []act{wrong, {api: answers(200, "ERR_TIMED_OUT 503 crashed")}}, want: classify.Breached, says: "same failure in 2 of 2"},
		{name: "ambiguous", acts: []act{{html: "<button id=one>Save</button><button hidden>Save</button><button id=two>Save</button>"}}, want: classify.Breached,
			steps: []twoWays{{`{click: {css: button}}`, `await page.locator('button').click();`}}, says: "(hidden)"},
		{name: "invalid selector", steps: []twoWays{{`{click: {css: "a:::["}}`, `await page.locator('a:::[').click();`}}, want: classify.HarnessError},

		{name: "page is down", acts: []act{gateway}, steps: []twoWays{showsSaved}, want: classify.NotReachable},
		{name: "page is a wall", acts: []act{{page: answers(403, "no")}}, steps: []twoWays{showsSaved}, want: classify.Blocked},
		{name: "link to a refusal", acts: []act{{html: `<a href=403 role=button>Save</a>`}}, want: classify.Breached,
			steps: []twoWays{clicksSave, {`{expect: {text: "no", toBeVisible: true}}`, `await page.waitForURL('**/403');`}, showsSaved}},
		{name: "redirect to a login", acts: []act{{page: answers(302, "", "Location", "/login/")}}, steps: []twoWays{showsSaved}, want: classify.Breached,
			says: "redirected to a login page"},

		{name: "api fails", acts: []act{{api: answers(500, "oops")}}, want: classify.Breached, says: "/api → 500"},
		{name: "api is down", acts: []act{{api: answers(502, "")}}, want: classify.NotReachable, says: "/api answered 502", firefox: true},
		{name: "api hangs up", acts: []act{{api: breaksOff("")}}, want: classify.NotReachable, firefox: true},
		{name: "api is rate limited", acts: []act{{api: answers(429, "", "Retry-After", "3600")}, works}, want: classify.Blocked},
		{name: "api is mocked as down", want: classify.Breached, firefox: true, steps: []twoWays{
			{`{mock: {url: "**/api*", status: 503}}`, `await page.route('**/api*', route => route.fulfill({ status: 503 }));`}, clicksSave, hasReacted, showsSaved}},
		{name: "api is refused by cors", acts: []act{{script: `fetch(` + otherSite + ` + "200").catch(() => ` + started + `)`}}, steps: onLoad, want: classify.Breached, firefox: true},
		{name: "script is down", acts: []act{{html: `<script src=503></script>`}}, steps: []twoWays{showsSaved}, want: classify.NotReachable, firefox: true},
		{name: "bug after an outage", acts: []act{{wrongly: true, script: `fetch("503").then(() => ` + started + `)`}}, want: classify.Breached,
			steps: []twoWays{hasStarted, clicksSave, hasReacted, showsSaved}},
		{name: "socket is refused", acts: []act{{script: opensSocket, api: answers(502, "")}}, steps: onLoad, want: classify.NotReachable, says: "WebSocket", firefox: true},
		{name: "socket is cut off", acts: []act{{script: opensSocket, api: socketTo(func(c *websocket.Conn) { _ = c.CloseNow() })}},
			steps: onLoad, want: classify.NotReachable, says: "no close frame", firefox: true},
		{name: "socket is closed", acts: []act{{script: opensSocket, api: socketTo(func(c *websocket.Conn) { _ = c.Close(websocket.StatusPolicyViolation, "") })}},
			steps: onLoad, want: classify.Breached, firefox: true},

		{name: "api never answers", acts: []act{{api: neverAnswers, script: onRequest}}, steps: noReply, want: classify.TimedOut},
		{name: "api is slow and right", acts: []act{{api: log.afterTheWait(answers(200, "saved")), script: onRequest}}, steps: noReply,
			want: classify.TimedOut, says: "the app was slow", firefox: true},
		{name: "api is slow and wrong", acts: []act{{api: log.afterTheWait(answers(200, "lost")), script: onRequest}}, steps: noReply, want: classify.Breached},
		{name: "body is slow and right", want: classify.TimedOut, says: "the app was slow", steps: noReply, acts: []act{{script: onRequest,
			api: func(w http.ResponseWriter, r *http.Request) {
				_ = http.NewResponseController(w).Flush()
				log.afterTheWait(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "saved") })(w, r)
			}}}},
		{name: "button is slow", want: classify.TimedOut, says: "the app was slow", acts: []act{{html: "<p>", api: log.afterTheWait(answers(200, "<button>Save</button>")),
			script: `fetch("api").then(r => r.text()).then(html => document.querySelector("p").innerHTML = html); fetch("200").then(() => ` + started + `)`}},
			steps: []twoWays{hasStarted, {`{click: {css: button, timeout: 200ms}}`, `await page.locator('button').click({ timeout: 200 });`}}},

		{name: "own call meets a gateway", steps: []twoWays{requests("/x/502")}, want: classify.NotReachable},
		{name: "own call is forbidden", steps: []twoWays{requests("/x/403")}, want: classify.Breached},
		{name: "misspelt script", steps: []twoWays{evaluates("nosuchthing()")}, want: classify.HarnessError, firefox: true},
		{name: "misspelt app", acts: []act{{script: "function save() { windw.saved = true }"}}, steps: []twoWays{evaluates("save()")}, want: classify.Breached, firefox: true},

		{name: "retry on what was left", want: classify.Breached, says: "this retry is no pass",
			acts:  []act{{html: postsUnseen, wrongly: true}, {html: postsUnseen + "<p>Milk</p>", wrongly: true}},
			steps: []twoWays{clicksSave, hasReacted, {`{expect: {text: Milk, toBeVisible: true, timeout: 1s}}`, `await expect(page.getByText('Milk')).toBeVisible({ timeout: 1000 });`}}},
		{name: "known", acts: []act{wrong}, marked: true, want: classify.KnownIssue},
		{name: "known on a dead page", acts: []act{{page: answers(500, "oops")}}, steps: []twoWays{showsSaved}, marked: true, want: classify.Breached},
		{name: "passes beside an exception", acts: []act{{html: "<button>Save</button><script>nosuchthing()</script>"}}, want: classify.Secure,
			says: "it passed beside uncaught ReferenceError"},
	}
}

// debugLog lets a server answer only once retrial has begun its second look, so that no test rests on a clock.
type debugLog struct {
	mu      sync.Mutex
	looking map[string]chan struct{} // by test
}

func (l *debugLog) signal(name string) chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.looking[name] == nil {
		l.looking[name] = make(chan struct{}, 1)
	}
	return l.looking[name]
}

func (l *debugLog) follow(output io.Reader, all []fault) {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		for _, f := range all {
			if strings.Contains(lines.Text(), "second look: waiting") && strings.Contains(lines.Text(), `"`+f.name+`"`) {
				select {
				case l.signal(slug(f.name)) <- struct{}{}:
				default:
				}
			}
		}
	}
}

func (l *debugLog) afterTheWait(answer http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-l.signal(strings.Split(r.URL.Path, "/")[1]):
			answer(w, r)
		case <-r.Context().Done():
		}
	}
}

func (f fault) allSteps() []twoWays {
	if f.steps == nil {
		return []twoWays{clicksSave, hasReacted, showsSaved}
	}
	return f.steps
}

func (f fault) asSpec() string {
	text := fmt.Sprintf("  - {name: %s, retries: %d, steps: [{goto: {url: /%s/, timeout: 60s}}", f.name, max(0, len(f.acts)-1), slug(f.name))
	for _, step := range f.allSteps() {
		text += ", " + step.spec
	}
	if f.marked {
		return text + "], knownIssue: why}\n"
	}
	return text + "]}\n"
}

func (f fault) asPlaywright() string {
	// test.fail hides no outage, and spares a new worker and browser after the failure.
	expectsFailure := f.marked || f.want.ExitCode() == classify.ExitEnvironment && len(f.acts) < 2
	text := fmt.Sprintf("test.describe(() => {\ntest.describe.configure({ retries: %d });\ntest(%q, async ({ page }) => {\ntest.fail(%t);\nawait page.goto('/%s/', { timeout: 0 });\n",
		max(0, len(f.acts)-1), f.name, expectsFailure, slug(f.name))
	for _, step := range f.allSteps() {
		text += step.playwright + "\n"
	}
	return text + "});\n});\n"
}

// inWords is all that a result says.
func inWords(r evidence.Result) string {
	lines := []string{r.Reason}
	for _, a := range r.AttemptList {
		if lines = append(lines, a.Warnings...); a.Failure != nil {
			lines = append(append(lines, a.Failure.Message, a.Failure.Detail), a.Failure.JustBefore...)
		}
	}
	return strings.Join(lines, "\n")
}

func TestAFaultGetsOneVerdictInEveryKindOfSuite(t *testing.T) {
	for _, kind := range []string{"spec", "playwright", "firefox"} {
		t.Run(kind, func(t *testing.T) {
			log := &debugLog{looking: map[string]chan struct{}{}}
			all := slices.DeleteFunc(faults(log), func(f fault) bool { return kind == "firefox" && !f.firefox })
			scripts, spec, suite := map[string][]act{}, "tests:\n", ""
			for _, f := range all {
				scripts[slug(f.name)], spec, suite = f.acts, spec+f.asSpec(), suite+f.asPlaywright()
			}
			site := newScriptedSite(t, scripts)
			w := newSuite(t, fmt.Sprintf("fullyParallel: true, expect: { timeout: 60000 }, use: { baseURL: %q, navigationTimeout: 8000 }", site.URL), suite)
			w.write("a.spec.yaml", spec)
			shared := []string{"--json=results.json", "--log-level=debug", "--video=off", "--backoff=1ms"}
			ofSpecs := slices.Concat([]string{"run", "--base-url", site.URL, "--step-timeout=60s", "--timeout=120s", "--navigation-timeout=8s"}, shared)
			w.limit = 3 * hangLimit
			run := w.command(map[string][]string{
				"spec":       append(slices.Clone(ofSpecs), "--workers=2"),
				"firefox":    append(slices.Clone(ofSpecs), "--browser=firefox", oneFirefox),
				"playwright": slices.Concat([]string{"playwright"}, shared, []string{"test", "--workers=2"}),
			}[kind]...)
			logged, writer := io.Pipe()
			defer writer.Close()
			go log.follow(logged, all)
			run.cmd.Stderr = writer
			results := run.launch().exits(classify.ExitFinding).report().Results
			for _, f := range all {
				i := slices.IndexFunc(results, func(r evidence.Result) bool { return r.Name == f.name })
				if i < 0 {
					t.Errorf("%s: no result", f.name)
				} else if r := results[i]; r.Verdict != f.want || !strings.Contains(inWords(r), f.says) {
					t.Errorf("%s: %s, want %s saying %q\n%s", f.name, r.Verdict, f.want, f.says, inWords(r))
				}
			}
		})
	}
}

// dyingServer ends itself when the page's API is called, as one with an unhandled exception does.
const dyingServer = `require("http").createServer((request, reply) => {
	if (request.url === "/api") throw new Error("no such column");
	reply.setHeader("content-type", "text/html");
	reply.end('<button onclick="fetch(\'/api\').finally(() => document.querySelector(\'output\').dataset.done = 1)">Save</button><output>unsaved</output>');
}).listen(process.argv[2], "127.0.0.1");`

func TestAServerThatDiesUnderATestIsThatTestsBug(t *testing.T) {
	kills, later := fault{name: "kills it"}, fault{name: "comes later"}
	for _, kind := range []string{"spec", "playwright"} {
		t.Run(kind, func(t *testing.T) {
			url := closedAddress(t)
			command := "node server.js " + url[strings.LastIndex(url, ":")+1:]
			w := newSuite(t, fmt.Sprintf("expect: { timeout: 60000 }, use: { baseURL: %q }, webServer: { command: %q, url: %[1]q }", url, command),
				kills.asPlaywright()+later.asPlaywright())
			w.write("server.js", dyingServer)
			args := []string{"playwright", "--json=results.json", "--video=off", "test"}
			if kind == "spec" {
				w.write("a.spec.yaml", "tests:\n"+kills.asSpec()+later.asSpec())
				w.write("retrial.yaml", fmt.Sprintf("{baseURL: %q, webServer: {command: %q, url: %[1]q}}", url, command))
				args = []string{"run", "--json=results.json", "--video=off", "--workers=1", "--step-timeout=20s"}
			}
			run := w.retrial(classify.ExitFinding, args...).prints("no such column")
			if event := run.result("kills it", classify.Breached).AttemptList[0].Event; !strings.Contains(event, "died while it served this test") {
				t.Errorf("the cause is %q", event)
			}
			run.result("comes later", classify.NotReachable)
		})
	}
}

func TestFailOnPageErrors(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"noisy": {{html: "<button>Save</button><script src=500></script>"}}})
	run := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("noisy", "quiet")}).run(1, "--base-url", site.URL, "--fail-on=page-errors").
		prints("it passed beside GET /noisy/")
	if noisy, quiet := run.result("noisy", classify.Secure), run.result("quiet", classify.Secure); noisy.FailedOn != "page-errors" || quiet.ExitCode != 0 {
		t.Errorf("refused for %q, and exit %d beside it", noisy.FailedOn, quiet.ExitCode)
	}
}
