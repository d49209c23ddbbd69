package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"retrial/classify"
)

// stuckRun is a run whose first test has passed, whose second has failed once and now hangs, and whose third
// has not begun. A web server of its own runs beside it.
func stuckRun(t *testing.T, args ...string) (*workspace, *family, *invocation) {
	stuck := make(chan struct{})
	hangs := act{page: func(w http.ResponseWriter, r *http.Request) {
		close(stuck)
		neverAnswers(w, r)
	}}
	site := newScriptedSite(t, map[string][]act{"second": {wrong, hangs}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("first", "second", "third"), "junit.xml": "<testsuite/>"})
	w.withWebServer("")
	f := w.family()
	run := w.start(append([]string{"run", "--base-url", site.URL, "--workers=1", "--navigation-timeout=10m", "--timeout=10m",
		"--json=results.json", "--junit=junit.xml"}, args...)...)
	select {
	case <-stuck:
	case <-run.done:
		t.Fatalf("it ended early:\n%s", run.output())
	}
	if running := f.members(); len(running) < 4 {
		t.Fatalf("retrial, a browser and a web server should be running: %v", running)
	}
	return w, f, run
}

func checkStopped(w *workspace, run *invocation) {
	w.t.Helper()
	run.result("first", classify.Secure)
	run.result("third", classify.Interrupted)
	if second := run.result("second", classify.Breached); !strings.Contains(w.read(second.Evidence, "attempt-0", "raw-data.json"), "load 1") {
		w.t.Error("the finished attempt's raw data is not on disk")
	}
	if junit := w.read("junit.xml"); strings.Count(junit, "<failure") != 1 || !strings.Contains(junit, "<error") {
		w.t.Errorf("the JUnit file does not agree:\n%s", junit)
	}
}

func TestASignalStopsTheRunAndLosesNothing(t *testing.T) {
	for signal, browser := range map[syscall.Signal]string{syscall.SIGINT: "chromium", syscall.SIGTERM: "firefox"} {
		t.Run(signal.String(), func(t *testing.T) {
			w, f, run := stuckRun(t, "--browser", browser)
			_ = run.cmd.Process.Signal(signal)
			checkStopped(w, run.exits(130))
			f.awaitNone()
		})
	}
}

func TestAKilledRunLeavesNoProcessAndCanBeRebuilt(t *testing.T) {
	for _, browser := range []string{"chromium", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			temporary := t.TempDir()
			t.Setenv("TMPDIR", temporary)
			w, f, run := stuckRun(t, "--browser", browser)
			run.awaitOutput("SECURE", 1)
			_ = run.cmd.Process.Kill()
			<-run.done
			f.awaitNone()
			if _, err := os.Stat(w.path("junit.xml")); err == nil {
				t.Error("an earlier run's report stands in for the killed one's")
			}
			checkStopped(w, w.retrial(1, "merge", "--json=results.json", "--junit=junit.xml"))

			w.write("retrial.yaml", "")
			w.write("a.spec.yaml", `tests: [{name: a, steps: [{goto: "about:blank"}]}]`)
			w.run(0)
			if left, _ := filepath.Glob(filepath.Join(temporary, "retrial-*", "*")); len(left) > 0 {
				t.Errorf("the next run left the killed one's temporary files: %v", left)
			}
		})
	}
}

func TestGlobalTimeoutStopsATestThatIsUnderWay(t *testing.T) {
	withEnoughTime(t, func(limit string) bool {
		var reached atomic.Bool
		site := newScriptedSite(t, map[string][]act{"first": {{page: func(w http.ResponseWriter, r *http.Request) {
			reached.Store(true)
			neverAnswers(w, r)
		}}}})
		w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("first", "second")})
		run := w.run(3, "--base-url", site.URL, "--workers=1", "--navigation-timeout=5m", "--timeout=5m", "--global-timeout", limit).
			prints("--global-timeout")
		first, second := run.result("first", classify.Interrupted), run.result("second", classify.Interrupted)
		if reached.Load() && (len(first.AttemptList) != 1 || len(second.AttemptList) != 0) {
			t.Errorf("the test under way has %d attempts, and the one that never began %d", len(first.AttemptList), len(second.AttemptList))
		}
		return reached.Load()
	})
}

func TestADeadRendererOrBrowserIsReplaced(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.spec.yaml": strings.ReplaceAll(specOf("renderer", "browser", "shutdown", "after"), ", timeout: 2s", "")})
	f := w.family()
	site := newScriptedSite(t, map[string][]act{
		"renderer": {{api: f.kills("renderer")}}, "browser": {{api: f.kills("browser")}, works},
		"shutdown": {{page: f.signals("browser", syscall.SIGTERM)}, works}, // it gives up its pages before it exits
	})
	run := w.run(3, "--base-url", site.URL, "--workers=1", "--retries=1", "--step-timeout=1m")
	run.result("renderer", classify.Crashed)
	run.result("browser", classify.Flaky)
	if cause := run.result("shutdown", classify.Flaky).AttemptList[0].Cause; cause != classify.Crash {
		t.Errorf("a browser that was shut down gave the cause %s", cause)
	}
	run.result("after", classify.Secure)
	f.awaitNone()
}

// withWebServer gives the workspace a web server whose shell leaves a grandchild that ignores SIGTERM.
func (w *workspace) withWebServer(more string) {
	address := closedAddress(w.t)
	w.write("server.cjs", `process.on("SIGTERM", () => {});
		require("http").createServer((_, reply) => reply.end("<title>Served</title>")).listen(process.env.PORT, "127.0.0.1")`)
	w.write("retrial.yaml", fmt.Sprintf("webServer:\n  command: node server.cjs & wait\n  url: %s\n  env: {PORT: %s}\n  gracefulShutdown: {timeout: 100ms}\n%s",
		address, address[strings.LastIndex(address, ":")+1:], more))
}

func TestWebServerIsStartedUsedAndStopped(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.spec.yaml": "tests: [{name: opens, steps: [{goto: /}, {expect: {toHaveTitle: Served}}]}]"})
	w.withWebServer("")
	f := w.family()
	w.run(0).result("opens", classify.Secure)
	f.awaitNone()
}

func TestAWebServerThatFailsIsExit3InEveryReport(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"a.spec.yaml":  specOf("first"),
		"retrial.yaml": "webServer: {command: 'echo no database >&2; exit 7', url: '" + closedAddress(t) + "'}",
	})
	w.run(3, "--junit=junit.xml").prints("no database", "exit status 7").result("first", classify.Interrupted)
	if junit := w.read("junit.xml"); !strings.Contains(junit, "<error") || !strings.Contains(junit, "no database") {
		t.Errorf("the JUnit file does not agree:\n%s", junit)
	}
}

func TestAReaderThatLeavesChangesNoExitCode(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.spec.yaml": `tests: [{name: a, skip: why, steps: [{goto: "about:blank"}]}]`})
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	_ = reader.Close()
	run := w.command("run", "--json=-", "--junit=junit.xml")
	run.cmd.Stdout = writer
	run.launch().exits(0)
	if !strings.Contains(w.read("junit.xml"), "<skipped") {
		t.Error("the other report was not written")
	}
}
