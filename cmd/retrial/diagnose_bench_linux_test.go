package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"retrial/evidence"
)

// realFlake is a test of Node-RED's editor that is flaky by one mechanism.
type realFlake struct {
	name    string
	cause   evidence.FlakeCause
	culprit string
	steps   string
	other   string // the steps of a test that starts first
	workers int
	login   bool
	// request is the one that the proxy spoils, as its method and path.
	request string
	spoil   func(*http.Response)
}

const (
	editorIsReady = `goto: /, expect: {css: .red-ui-flow-node-group, toHaveCount: 3, timeout: 60s}, ` +
		`expect: {css: "#red-ui-loading-progress", toBeHidden: true, timeout: 60s}, `
	pressesInject = editorIsReady + `click: {css: "#red-ui-tab-debug-link-button"}, click: {css: "#tea .red-ui-flow-node-button-button"}, `
	showsContext  = `evaluate: "RED.sidebar.show('context')", `
	refreshes     = `click: {css: .red-ui-sidebar-context-stack button, nth: -1}, `
	globalContext = `{css: .red-ui-sidebar-context-stack table, nth: -1, toContainText: %s, timeout: 3s}`
	saysInjected  = `expect: {css: "#red-ui-notifications", toContainText: Successfully injected, timeout: 3s}`
)

func readsOnce(condition string) string {
	return fmt.Sprintf(`evaluate: "if (!(%s)) throw new Error('not yet')"`, condition)
}

func delayedBy(d time.Duration) func(*http.Response) { return func(*http.Response) { time.Sleep(d) } }

var realFlakes = []realFlake{
	{
		name: "late reply", cause: evidence.EarlyStep, culprit: "/inject/tea", request: "POST /inject/tea", spoil: delayedBy(3 * time.Second),
		steps: pressesInject + `expect: {css: .red-ui-debug-msg, toHaveCount: 1}, ` + readsOnce("$('#red-ui-notifications').text().includes('injected')"),
	},
	{
		name: "late message", cause: evidence.EarlyStep, culprit: "debug on WebSocket /comms", request: "GET /comms",
		spoil: onSocket(func(data []byte) error {
			if bytes.Contains(data, []byte(`"topic":"debug"`)) {
				time.Sleep(3 * time.Second)
			}
			return nil
		}),
		steps: pressesInject + saysInjected + `, evaluate: "new Promise(r => setTimeout(r, 700))", ` +
			readsOnce("$('.red-ui-debug-msg').length"),
	},
	{
		name: "debounce", cause: evidence.EarlyStep, culprit: "setTimeout",
		steps: editorIsReady + `evaluate: "RED.search.show()", type: {css: .red-ui-search input, value: Tea}, ` +
			`evaluate: "new Promise(r => setTimeout(r, Date.now() % 3 ? 600 : 0))", ` + readsOnce("$('.red-ui-search-result-node-label').length"),
	},
	{
		name: "server error", cause: evidence.ErrorReply, culprit: "/inject/tea", request: "POST /inject/tea", login: true, other: editorIsReady,
		spoil: func(r *http.Response) { r.StatusCode = http.StatusInternalServerError }, steps: pressesInject + saysInjected,
	},
	{
		name: "slow reply", cause: evidence.SlowReply, culprit: "/context/global", request: "GET /context/global", spoil: delayedBy(5 * time.Second),
		steps: editorIsReady + showsContext + refreshes + "expect: " + fmt.Sprintf(globalContext, "empty"),
	},
	{
		name: "unordered rows", cause: evidence.VaryingReply, culprit: "/flows", request: "GET /flows",
		spoil: func(r *http.Response) {
			var reply struct {
				Flows []json.RawMessage `json:"flows"`
				Rev   string            `json:"rev"`
			}
			_ = json.NewDecoder(r.Body).Decode(&reply)
			slices.Reverse(reply.Flows)
			body, _ := json.Marshal(reply)
			r.Body = io.NopCloser(bytes.NewReader(body))
			r.Header.Set("Content-Length", fmt.Sprint(len(body)))
		},
		steps: `goto: /, expect: {css: "#red-ui-workspace-tabs li", toHaveCount: 2, timeout: 60s}, ` +
			`expect: {css: "#red-ui-workspace-tabs li", nth: 0, toHaveText: Kitchen, timeout: 3s}`,
	},
	{
		name: "leftover", cause: evidence.TestOrder, culprit: "starts first", other: pressesInject + `expect: {css: .red-ui-debug-msg, toHaveCount: 1}`,
		steps: editorIsReady + showsContext + refreshes + "expect: " + fmt.Sprintf(globalContext, "empty") +
			"], after: [request: {method: DELETE, url: /context/global/cups}",
	},
	{
		name: "shared server", cause: evidence.Collision, culprit: "starts first", workers: 2,
		other: editorIsReady + `evaluate: "new Promise(r => setTimeout(r, 2000))", request: {method: DELETE, url: /context/global/cups}`,
		steps: pressesInject + `expect: {css: .red-ui-debug-msg, toHaveCount: 1}, evaluate: "new Promise(r => setTimeout(r, 3000))", ` +
			showsContext + refreshes + "expect: " + fmt.Sprintf(globalContext, "cups"),
	},
}

// BenchmarkDiagnoses makes tests of a real app flaky, and reports what `retrial diagnose` names for each.
func BenchmarkDiagnoses(b *testing.B) {
	for _, f := range realFlakes {
		b.Run(f.name, func(b *testing.B) {
			w := newWorkspace(b, map[string]string{".env": "ADMIN_PASSWORD=" + nodeREDPassword, "a.spec.yaml": f.spec()})
			w.write("retrial.yaml", fmt.Sprintf("baseURL: %s\nstepTimeout: 20s\nretries: 1\nworkers: %d", f.proxy(b, w.startNodeRED(f.login)), max(f.workers, 1)))
			for tries := 0; ; tries++ {
				run := w.start("run", "--json=results.json")
				<-run.done
				if results := run.report().Results; results[len(results)-1].AttemptList[0].Failure != nil {
					fmt.Print(run.output())
					break
				} else if tries == 10 {
					b.Fatal("it never failed")
				}
			}
			diagnosis := exec.CommandContext(b.Context(), "retrial", "diagnose", "--json=-", "is flaky")
			diagnosis.Dir, diagnosis.Stderr = w.dir, os.Stdout
			output, err := diagnosis.Output()
			var document struct{ Diagnoses []evidence.Diagnosis }
			if err != nil || json.Unmarshal(output, &document) != nil {
				b.Fatal(err)
			}
			d := document.Diagnoses[0]
			b.ReportMetric(float64(d.RunsToName), "runs-to-name")
			b.ReportMetric(float64(d.Runs), "runs")
			if d.Cause != f.cause || !strings.Contains(d.Culprit, f.culprit) {
				b.Fatalf("got %s %s, want %s %s", d.Finding(), d.Culprit, f.cause, f.culprit)
			}
			fmt.Println(w.read(d.Experiment))
		})
	}
}

func (f realFlake) spec() string {
	login, spec := "", "tests:\n"
	if f.login {
		login = "login: admin, "
		spec = `flows: {admin: [goto: /, fill: {css: "#node-dialog-login-username", value: admin},
  fill: {css: "#node-dialog-login-password", value: "${ADMIN_PASSWORD}"}, click: {css: "#node-dialog-login-submit"},
  expect: {css: .red-ui-flow-node-group, toHaveCount: 3, timeout: 60s}]}` + "\n" + spec
	}
	if f.other != "" {
		spec += fmt.Sprintf("  - {name: starts first, %ssteps: [%s]}\n", login, f.other)
	}
	return spec + fmt.Sprintf("  - {name: is flaky, %ssteps: [%s]}\n", login, f.steps)
}

// proxy spoils the flake's request the first time, and from then on one time in three. It also makes a tenth of all
// other API replies late, for no reason that matters.
func (f realFlake) proxy(b *testing.B, app *url.URL) string {
	var mu sync.Mutex
	dice, first := rand.New(rand.NewPCG(1, 2)), true
	change := func(r *http.Response) {
		mu.Lock()
		isIt := r.Request.Method+" "+r.Request.URL.Path == f.request
		spoilt, late := isIt && (first || dice.IntN(3) == 0), !isIt && rand.IntN(10) == 0
		first = first && !isIt
		mu.Unlock()
		if spoilt {
			f.spoil(r)
		} else if late && r.StatusCode != http.StatusSwitchingProtocols {
			time.Sleep(200 * time.Millisecond)
		}
	}
	return newFaultProxy(b, app, map[string][]injection{"": {{requests: anyCall + "|/comms", change: change}}}).URL
}
