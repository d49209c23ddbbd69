package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"retrial/classify"
)

const patrolSpec = "tests:\n  - name: \"opens <!channel> & @here\"\n    steps:\n      - goto: /page\n"

// patrolledApp answers the nth load of its page, counted from 0, with the status that answer gives.
func patrolledApp(t *testing.T, answer func(n int, r *http.Request) int) string {
	var loads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/page" {
			w.WriteHeader(answer(int(loads.Add(1))-1, r))
			_, _ = io.WriteString(w, "<!doctype html><h1>Shop</h1>")
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// mockWebhook refuses its first few posts.
type mockWebhook struct {
	url      string
	mu       sync.Mutex
	refusals int
	news     []string // the messages that it accepted, without their first lines
}

func newMockWebhook(t *testing.T, refusals int) *mockWebhook {
	hook := &mockWebhook{refusals: refusals}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hook.mu.Lock()
		defer hook.mu.Unlock()
		var message struct{ Text string }
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("the webhook got %s %v: %v", r.Method, r.Header, err)
		}
		if hook.refusals--; hook.refusals >= 0 {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		_, news, _ := strings.Cut(message.Text, "\n")
		hook.news = append(hook.news, news)
	}))
	t.Cleanup(server.Close)
	hook.url = server.URL + "/services/s3cr3t"
	return hook
}

func (h *mockWebhook) received(t *testing.T, beginnings ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.EqualFunc(h.news, beginnings, strings.HasPrefix) {
		t.Errorf("the webhook got %q\nwant messages that begin %q", h.news, beginnings)
	}
}

func TestPatrolReportsOnlyChanges(t *testing.T) {
	statuses := []int{200, 500, 500, 503, 503, 200}
	app, hook := patrolledApp(t, func(n int, _ *http.Request) int { return statuses[n] }), newMockWebhook(t, 2)
	w := newWorkspace(t, map[string]string{"shop.spec.yaml": patrolSpec, "other.spec.yaml": "not a spec"})
	w.env = []string{"RETRIAL_WEBHOOK=" + hook.url}
	w.write("past.xml", `<testsuite><testcase name="of another suite"><failure/></testcase></testsuite>`)
	w.retrial(0, "history", "import", "past.xml")
	patrol := w.retrial(0, "patrol", "--every=1ms", "--rounds=6", "--keep-rounds=1", "--base-url", app, "--retries", "0", "--video=off",
		"--json", "results.json", "shop.spec.yaml").prints("RISK  FLIPS", "round 3: 1 BREACHED", "round 6: 1 SECURE", "  evidence: ")

	const title = "shop.spec.yaml › opens &lt;!channel&gt; &amp; @\u200bhere [chromium]"
	hook.received(t, "Regressed: "+title+": ", "The app is down: ", "The app is up again\nRecovered: "+title)
	for text, want := range map[string]int{"Regressed": 1, "The app is down": 1, "Recovered": 1, "the webhook answered 302": 1, "s3cr3t": 0,
		"another suite": 0} {
		if got := strings.Count(patrol.output(), text); got != want {
			t.Errorf("%q was printed %d times, want %d:\n%s", text, got, want, patrol.output())
		}
	}
	patrol.result("opens <!channel> & @here", classify.Secure)
	w.retrial(0, "history", "opens").prints("4 runs: 1 SECURE, 1 BREACHED, 2 UNREACHABLE")
}

func TestPatrolOutlivesFailedRoundsAndRestarts(t *testing.T) {
	w := newWorkspace(t, map[string]string{"shop.spec.yaml": patrolSpec})
	app := patrolledApp(t, func(n int, _ *http.Request) int {
		if n == 0 {
			_ = os.WriteFile(filepath.Join(w.dir, "shop.spec.yaml"), []byte("tests: 7"), 0o666)
		}
		return 500
	})
	hook := newMockWebhook(t, 3)
	args := []string{"patrol", "--every=1ms", "--base-url", app, "--retries=0", "--video=off", "--webhook", hook.url}
	w.retrial(3, append(args, "--rounds=3")...).prints("round 3: no test ran", "the webhook is still owed 2 messages")
	w.retrial(2, args...).prints("shop.spec.yaml:1:")
	w.write("shop.spec.yaml", patrolSpec)
	w.retrial(0, append(args, "--rounds=1")...)
	hook.received(t, "New and broken: ", "Rounds cannot run: shop.spec.yaml:1:", "Rounds run again")
}

func TestPatrolStopsItsRoundAtASignal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process an interrupt")
	}
	loading, left := make(chan struct{}), make(chan struct{})
	app := patrolledApp(t, func(_ int, r *http.Request) int {
		close(loading)
		<-r.Context().Done()
		close(left)
		return 200
	})
	w := newWorkspace(t, map[string]string{"shop.spec.yaml": patrolSpec})
	patrol := w.start("patrol", "--base-url", app, "--navigation-timeout=5m", "--timeout=5m")
	select {
	case <-loading:
	case <-patrol.done:
		t.Fatal(patrol.output())
	}
	w.retrial(3, "patrol", "--base-url", app).prints("another patrol is using")
	if err := patrol.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if out := patrol.exits(130).output(); strings.Contains(out, "cannot run") {
		t.Errorf("a stop is not news:\n%s", out)
	}
	<-left
	w.retrial(0, "history", "opens").prints("1 INTERRUPTED")
}

func TestPatrolGoesOnAfterARoundRanOutOfTime(t *testing.T) {
	withEnoughTime(t, func(limit string) bool {
		var loads atomic.Int32
		app := patrolledApp(t, func(n int, r *http.Request) int {
			if loads.Add(1); n == 0 {
				<-r.Context().Done()
			}
			return 200
		})
		patrol := newWorkspace(t, map[string]string{"shop.spec.yaml": patrolSpec}).
			retrial(0, "patrol", "--every=1ms", "--rounds=2", "--round-timeout", limit, "--navigation-timeout=5m", "--timeout=5m", "--base-url", app).
			prints("Rounds cannot run: it took longer than --round-timeout")
		// The first round was stopped while the app kept it waiting, and the second ran to its end.
		return loads.Load() == 2 && strings.Contains(patrol.output(), "round 1: 1 INTERRUPTED") && strings.Contains(patrol.output(), "Rounds run again")
	})
}

func TestPatrolRefusesBadInput(t *testing.T) {
	w := newWorkspace(t, map[string]string{"shop.spec.yaml": patrolSpec})
	w.retrial(2, "patrol", "--every=0s").prints("--every")
	w.retrial(2, "patrol", "--retries=many").prints("--retries")
	w.retrial(2, "patrol", "--json=-").prints("give --json and --junit a file")
	if out := w.retrial(2, "patrol", "--webhook=services/s3cr3t").prints("is not a URL").output(); strings.Contains(out, "s3cr3t") {
		t.Errorf("the address was printed: %s", out)
	}
	for content, want := range map[string]string{`{"schema_version": 2}`: "a newer retrial wrote", "{": "remove it to start afresh"} {
		w.write(".retrial/patrol.json", content)
		if w.retrial(3, "patrol").prints(want); w.read(".retrial/patrol.json") != content {
			t.Error("patrol.json was overwritten")
		}
	}
}

func TestPatrolOfAPlaywrightSuiteContinuesItsImportedPast(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"playwright.config.js": "module.exports = { testDir: 'e2e', reporter: [['junit', { outputFile: 'own.xml' }]], projects: [{ name: 'shop' }] };",
		"e2e/cart.spec.js": `const { test, expect } = require('@playwright/test');
			test.describe('cart', () => test('adds up', () => expect(process.env.TOTAL).toBe('90')));`,
	})
	if err := os.Symlink(repositoryPath(t, ".cache", "playwright-1.64.1", "node_modules"), filepath.Join(w.dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	w.env = []string{"TOTAL=90"}
	w.retrial(0, "playwright", "--state-dir=elsewhere", "test")
	w.retrial(0, "history", "import", "own.xml").prints("Imported 1 result")
	w.env = []string{"TOTAL=100"}
	w.retrial(0, "patrol", "--rounds=1", "--", "npx", "playwright", "--retries=0", "test", "--project=shop").
		prints("every 10m. ", "Regressed: e2e/cart.spec.js › cart › adds up")
	w.retrial(0, "history", "import", "own.xml").prints("Imported 0 results")
	w.retrial(0, "history", "adds up").prints("2 runs: 1 SECURE, 1 BREACHED")
}
