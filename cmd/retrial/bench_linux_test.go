package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/classify"
)

// useRelease has the benchmark run the real program, which starts faster than this test binary does.
func useRelease(b *testing.B) {
	dir := b.TempDir()
	mustRun(b, repositoryPath(b), "go", "build", "-o", dir, "./cmd/retrial")
	b.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// formSuite is n tests of four steps: open, fill, click, assert.
func formSuite(n int) map[string]string {
	var spec strings.Builder
	spec.WriteString("tests:\n")
	for i := range n {
		fmt.Fprintf(&spec, "  - {name: t%d, steps: [{goto: /t%[1]d/}, {fill: {label: Key, value: open sesame}}, "+
			"{click: {role: button, name: Save}}, {expect: {css: output, toHaveText: saved}}]}\n", i)
	}
	return map[string]string{"form.spec.yaml": spec.String()}
}

// everyNth gives every nth test these acts.
func everyNth(tests, n int, acts func(i int) []act) map[string][]act {
	scripts := map[string][]act{}
	for i := 0; n > 0 && i < tests; i += n {
		scripts[fmt.Sprint("t", i)] = acts(i)
	}
	return scripts
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// timed runs a command in the project as earlier runs have left it.
func (w *workspace) timed(command ...string) float64 {
	ctx, cancel := context.WithTimeout(w.t.Context(), hangLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), w.env...)
	began := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return time.Since(began).Seconds()
}

// editorSuite is n tests that open Node-RED's editor, which is megabytes of script, and press a node's button.
func editorSuite(n int) map[string]string {
	var spec strings.Builder
	spec.WriteString("tests:\n")
	for i := range n {
		fmt.Fprintf(&spec, `  - {name: t%d, steps: [{goto: /}, {click: {css: "#tea .red-ui-flow-node-button-button"}}, `+
			`{expect: {css: "#red-ui-notifications", toContainText: Successfully injected}}]}`+"\n", i)
	}
	return map[string]string{"editor.spec.yaml": spec.String()}
}

// BenchmarkVersusPlaywright times both runners in turn on the same tests, browser program and two workers.
// retrial has its default settings; Playwright Test keeps video and screenshots of failures, unless the name says otherwise.
func BenchmarkVersusPlaywright(b *testing.B) {
	useRelease(b)
	// An ambiguous locator fails at once in both runners, so no fixed wait is timed.
	flaky := func(int) []act { return []act{{html: "<button>Save</button><button>Save</button>"}, works} }
	const kept = "retain-on-failure"
	for _, c := range []struct {
		name, app, browser, video, trace string
		tests, flakyEvery                int
	}{
		{"green", "form", "chromium", kept, "off", 60, 0},
		{"green-with-their-trace", "form", "chromium", kept, kept, 60, 0},
		{"green-without-their-video", "form", "chromium", "off", "off", 60, 0},
		{"one-in-ten-flaky", "form", "chromium", kept, "off", 60, 10},
		{"one-test", "form", "chromium", kept, "off", 1, 0},
		{"todomvc", "todomvc", "chromium", kept, "off", 0, 0},
		{"node-red", "node-red", "chromium", kept, "off", 12, 0},
		{"node-red-with-their-trace", "node-red", "chromium", kept, kept, 12, 0},
		{"firefox", "form", "firefox", kept, "off", 20, 0},
		{"todomvc-on-firefox", "todomvc", "firefox", kept, "off", 0, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			site := newScriptedSite(b, nil)
			w, url := newWorkspace(b, nil), site.URL
			switch c.app {
			case "form":
				w = newWorkspace(b, formSuite(c.tests))
			case "node-red":
				w, url = newWorkspace(b, editorSuite(c.tests)), w.startNodeRED(false).String()
			case "todomvc":
				if url = serveTodoMVC(b); os.CopyFS(w.dir, os.DirFS("testdata/todomvc")) != nil {
					b.Fatal("the TodoMVC specs could not be copied")
				}
				_ = os.Remove(w.path("tour.spec.yaml")) // the same steps again, in one test
			}
			use := map[string]any{"baseURL": url, "browserName": c.browser, "video": c.video, "trace": c.trace, "screenshot": "only-on-failure"}
			path := program(b, "chromium-headless-shell", "chromium")
			if c.browser == "firefox" {
				path, use["channel"] = program(b, "firefox-esr", "firefox"), "moz-firefox"
				// Stock Firefox records nothing at any other size.
				use["video"] = map[string]any{"mode": c.video, "size": map[string]int{"width": 1280, "height": 720}}
			}
			use["launchOptions"] = map[string]string{"executablePath": path}
			shared := []string{"--workers=2", "--retries=1"}
			if c.browser == "firefox" && c.app == "todomvc" {
				// On stock Firefox, Playwright Test cannot double-click, and its fill brings no change event,
				// without which the default build adds no item.
				b.Setenv("BUILD", "backbone")
				shared = append(shared, "--grep=adds|completes|filters|deletes|clears")
			}
			commands := [][]string{
				append(w.writePeerSuite(use), shared...),
				append([]string{"retrial", "run", "--base-url", url, "--browser", c.browser, "--browser-path", path}, shared...),
			}
			var seconds [2][]float64
			var ratios []float64
			for b.Loop() {
				for i, command := range commands {
					site.play(everyNth(c.tests, c.flakyEvery, flaky))
					seconds[i] = append(seconds[i], w.timed(command...))
				}
				ratios = append(ratios, seconds[0][len(ratios)]/seconds[1][len(ratios)])
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(seconds[0]), "playwright-s")
			b.ReportMetric(median(seconds[1]), "retrial-s")
			b.ReportMetric(median(ratios), "times-as-fast")
		})
	}
}

// watchMemory samples the resident memory of retrial alone, in MB, until it ends.
func (i *invocation) watchMemory() (samples []float64) {
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-i.done:
			return samples
		case <-ticks:
		}
		var size, pages int
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", i.cmd.Process.Pid))
		if _, _ = fmt.Sscan(string(statm), &size, &pages); pages > 0 {
			samples = append(samples, float64(pages*os.Getpagesize())/(1<<20))
		}
	}
}

// BenchmarkScale compares 1,000 tests with 100, and a test of 2,000 steps on a busy page with one of 200.
func BenchmarkScale(b *testing.B) {
	useRelease(b)
	busy := act{script: `setInterval(() => { console.log(document.body.style.background = "hsl(" + Date.now() % 360 + " 50% 50%)"); fetch("200") }, 50)`}
	site := newScriptedSite(b, map[string][]act{"busy": {busy}})
	measure := func(files map[string]string) (seconds, peak float64) {
		began := time.Now()
		run := newWorkspace(b, files).start("run", "--base-url", site.URL, "--workers=2", "--timeout=10m")
		peak = slices.Max(run.watchMemory())
		run.exits(0)
		return time.Since(began).Seconds(), peak
	}
	long := func(steps int) map[string]string {
		return map[string]string{"long.spec.yaml": "tests: [{name: long, steps: [{goto: /busy/}" + strings.Repeat(", {click: {role: button}}", steps) + "]}]"}
	}
	for b.Loop() {
		few, _ := measure(formSuite(100))
		many, peak := measure(formSuite(1000))
		_, shortPeak := measure(long(200))
		_, longPeak := measure(long(2000))
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(many/few, "1000-tests/100-tests")
		b.ReportMetric(many, "1000-tests-s")
		b.ReportMetric(peak, "1000-tests-MB")
		b.ReportMetric(shortPeak, "200-steps-MB")
		b.ReportMetric(longPeak, "2000-steps-MB")
	}
}

// BenchmarkSoak runs 1,000 tests, and in every 50th kills the renderers or, by turns, the browser. It fails on
// a wrong verdict, a lost result or a process left behind.
func BenchmarkSoak(b *testing.B) {
	useRelease(b)
	const tests, every = 1000, 50
	for b.Loop() {
		w := newWorkspace(b, formSuite(tests))
		f := w.family()
		site := newScriptedSite(b, everyNth(tests, every, func(i int) []act {
			return []act{{api: f.kills([]string{"renderer", "browser"}[i/every%2])}, works}
		}))
		run := w.start("run", "--base-url", site.URL, "--workers=2", "--json=results.json")
		memory := run.watchMemory()
		results := run.exits(0).report().Results
		f.awaitNone()
		if len(results) != tests {
			b.Fatalf("%d results", len(results))
		}
		bystanders := 0
		for i, r := range results {
			// The test in the other worker dies too, if it is under way.
			crashed := r.Verdict == classify.Flaky && r.AttemptList[0].Cause == classify.Crash
			if !crashed && (i%every == 0 || r.Verdict != classify.Secure || r.Attempts != 1) {
				b.Errorf("%s is %s: %s", r.Name, r.Verdict, r.Reason)
			} else if crashed && i%every != 0 {
				bystanders++
			}
		}
		quarter := len(memory) / 4
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(bystanders), "bystanders")
		b.ReportMetric(median(memory[:quarter]), "first-quarter-MB")
		b.ReportMetric(median(memory[3*quarter:]), "last-quarter-MB")
	}
}
