package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"retrial/classify"
	"retrial/evidence"
)

// racyPage logs what happens in it, in order, so that a test can demand the order that an experiment forces.
const racyPage = `<!doctype html><title>Races</title><button>Go</button><p id="log"></p><p id="facts"></p>
<style>@keyframes fade { to { opacity: 0 } }</style>
<script>
const seen = [], note = what => { seen.push(what); log.textContent = seen.join(' '); };
const ask = async (path, method) => { const r = await fetch(path, {method}); return r.status + ':' + await r.text(); };
document.querySelector('button').onclick = () => note('click');
({
  reply: () => ask('/echo?a').then(() => note('reply')),
  timer: () => setTimeout(function tick() { note('timer'); }, 1),
  loop: () => { let n = 9; requestAnimationFrame(function frame() { if (n--) requestAnimationFrame(frame); else note('loop'); }); },
  animation: () => { facts.onanimationend = () => note('animation'); facts.style.animation = 'fade 200ms'; },
  message: () => new WebSocket('ws://' + location.host + '/socket').onmessage = ({data}) => note(JSON.parse(data).n),
  swap: () => { ask('/count', 'POST').then(note); ask('/count').then(note); },
  replies: async () => { note(await ask('/count', 'POST')); note(await ask('/echo?a')); note(await ask('/count')); },
  chance: () => note([new Date().toISOString().slice(0, 13), Math.random().toFixed(6), crypto.randomUUID().slice(0, 8)].join()),
  count: () => document.querySelector('button').onclick = () => ask('/count').then(note),
  write: () => ask('/count', 'POST').then(() => note('written')),
})[location.search.slice(1)]();
</script>`

func racyApp(t *testing.T) string {
	var count atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		switch r.Method + " " + r.URL.Path {
		case "GET /":
			_, _ = io.WriteString(w, racyPage)
		case "POST /count":
			fmt.Fprint(w, "w", count.Add(1))
		case "GET /count":
			fmt.Fprint(w, "r", count.Load())
		case "GET /socket":
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				for _, message := range []string{`{"type": "first", "n": "one"}`, `{"n": "two"}`} {
					_ = socket.Write(r.Context(), websocket.MessageText, []byte(message))
				}
				<-socket.CloseRead(r.Context()).Done()
			}
		default:
			fmt.Fprint(w, r.URL.RawQuery)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Each test here demands what only its experiment brings about, so a pass shows that the condition was carried out.
func TestAnExperimentsConditionsAreCarriedOutInBothKindsOfSuite(t *testing.T) {
	const held = `until: {step: "click *"}`
	const other = "{file: FILE, name: writes}"
	for name, c := range map[string]struct {
		page, log, conditions string
		inPlaywright          bool
	}{
		"a reply is held":      {"reply", "click reply", "hold: {request: GET /echo?*, for: 1s, " + held + "}", true},
		"a timer is held":      {"timer", "click timer", `hold: {timer: "setTimeout 1 ms in timer at /:*", for: 1s, ` + held + "}", false},
		"an animation is held": {"animation", "click animation", "hold: {animation: fade on p#facts, for: 1s, " + held + "}", false},
		"a message is held":    {"message", "click one two", "hold: {message: first on WebSocket /socket, for: 1s, " + held + "}", false},
		"a loop is awaited":    {"loop", "loop click", `hold: {timer: "requestAnimationFrame *", for: 300ms}` + "\n" + `pause: {step: "click *", until: {timer: "requestAnimationFrame *"}}`, false},
		"a step waits":         {"reply", "reply click", `hold: {request: GET /echo?a, for: 500ms}` + "\n" + `pause: {step: "click *", until: {request: GET /echo?a}}`, false},
		"a write is held":      {"swap", "200:r0 200:w1 click", "hold: {request: POST /count, beforeSending: true, until: {request: GET /count}}", false},
		"replies are replaced": {"replies", "500:no 200:b 200:r0 click", "reply: [{request: POST /count, status: 500, body: 'no', beforeSending: true}, " +
			"{request: GET /echo?a, status: 200, body: b}]\n" + `pause: {step: "click *", until: {request: GET /count}}`, false},
		"chance is fixed":       {"chance", "2031-02-03T04,0.539592,7cb4be0e click", "seed: {Math.random: 1, crypto: 1}\nclock: 2031-02-03T04:05:06Z\ncpu: 2", false},
		"a test runs first":     {"count", "200:r1", "after: [" + other + "]", true},
		"a test runs meanwhile": {"count", "200:r1", `pause: {step: "click *", run: [` + other + "]}", true},
	} {
		t.Run(name, func(t *testing.T) {
			url := racyApp(t)
			w := newWorkspace(t, map[string]string{"retrial.yaml": "baseURL: " + url + "\nstepTimeout: 30s", "a.spec.yaml": fmt.Sprintf(`tests:
  - {name: races, steps: [goto: "/?%s", click: Go, expect: {css: "#log", toHaveText: %q}]}
  - {name: writes, steps: [goto: "/?write", expect: {css: "#log", toHaveText: written}]}
  - {name: stays out, steps: [goto: /]}`, c.page, c.log)})
			experiment := "test: {file: FILE, name: races}\n" + c.conditions
			w.write("e.yaml", strings.ReplaceAll(experiment, "FILE", "a.spec.yaml"))
			w.run(0, "--experiment=e.yaml").result("races", classify.Secure)
			if !c.inPlaywright {
				return
			}
			w = newSuite(t, fmt.Sprintf("expect: {timeout: 30000}, use: {baseURL: %q}", racyApp(t)), fmt.Sprintf(`
				test('races', async ({page}) => {
					await page.goto('/?%s'); await page.getByText('Go').click(); await expect(page.locator('#log')).toHaveText(%q); });
				test('writes', async ({page}) => { await page.goto('/?write'); await expect(page.locator('#log')).toHaveText('written'); });
				test('stays out', () => { throw new Error('it is not part of the experiment'); });`, c.page, c.log))
			w.write("e.yaml", strings.ReplaceAll(experiment, "FILE", "a.spec.js"))
			w.retrial(0, "playwright", "--json=results.json", "--experiment=e.yaml", "test").result("races", classify.Secure)
		})
	}
}

func TestAnExperimentThatWasNotAppliedIsNoPassAndLeavesNoTrace(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"retrial.yaml": "baseURL: " + racyApp(t), "a.spec.yaml": `tests: [{name: races, steps: [goto: "/?reply", click: Go]}]`,
		"e.yaml":    "test: {file: a.spec.yaml, name: races}\nhold: {request: GET /renamed, for: 1s}",
		"gone.yaml": "test: {file: a.spec.yaml, name: renamed}",
	})
	run := w.run(classify.HarnessError.ExitCode(), "--experiment=e.yaml").prints("there was no request GET /renamed")
	if r := run.result("races", classify.HarnessError); r.Attempts != 1 {
		t.Errorf("it was tried %d times", r.Attempts)
	}
	w.run(2, "--experiment=gone.yaml").prints(`needs the test "renamed" of a.spec.yaml`)

	w.write("e.yaml", "test: {file: a.spec.yaml, name: races}")
	w.run(0, "--experiment=e.yaml")
	for _, path := range []string{".retrial-fingerprints", ".retrial/runs", ".retrial/history.db"} {
		if _, err := os.Stat(w.path(path)); err == nil {
			t.Errorf("an experiment wrote %s", path)
		}
	}
	w.retrial(2, "merge", ".retrial").prints("no run found")
}

func TestADiagnosisThatIsInterruptedKeepsWhatItKnows(t *testing.T) {
	var loads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprintf(w, "<!doctype html><p>load %d</p>", min(loads.Add(1), 2))
		}
	}))
	t.Cleanup(server.Close)
	w := newWorkspace(t, map[string]string{
		"a.spec.yaml": `tests: [{name: warms up, steps: [goto: /, evaluate: "if (document.body.innerText != 'load 2') throw new Error('cold')"]}]`,
	})
	w.retrial(2, "diagnose").prints("no run found")
	flaky := w.run(0, "--base-url="+server.URL).prints("retrial diagnose 'warms up'").result("warms up", classify.Flaky)
	w.retrial(2, "diagnose", "cools", "down").prints(`"cools down"`)

	// As a folder from CI would, the run comes from elsewhere.
	if err := os.Rename(w.path(".retrial"), w.path("download")); err != nil {
		t.Fatal(err)
	}
	diagnosis := w.start("diagnose", "download", "--json", "d.json")
	diagnosis.awaitOutput(": passed", 1)
	if err := diagnosis.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	diagnosis.exits(classify.ExitSignal).prints("no cause was found (unknown)", "stopped early")
	var document struct{ Diagnoses []evidence.Diagnosis }
	if err := json.Unmarshal([]byte(w.read("d.json")), &document); err != nil || len(document.Diagnoses) != 1 || document.Diagnoses[0].Runs == 0 {
		t.Fatalf("%v in %s", err, w.read("d.json"))
	}
	folder := strings.Replace(flaky.Evidence, ".retrial", "download", 1)
	for _, file := range []string{"report.md", "../index.html"} {
		if !strings.Contains(w.read(folder, file), "no cause was found") {
			t.Errorf("%s lacks the diagnosis", file)
		}
	}
}
