package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"retrial/classify"
	"retrial/evidence"
)

// stuckSuite is stuckRun as a Playwright suite. Its second test hangs in the given way, with a page open.
func stuckSuite(t *testing.T, hang string) (*workspace, *family, *invocation) {
	address := closedAddress(t)
	port := address[strings.LastIndex(address, ":")+1:]
	w := newSuite(t, fmt.Sprintf("retries: 1, webServer: { command: 'node server.js', port: %s }", port), `
		test('first', () => {});
		test('second', async ({ page }, { retry }) => {
			await page.evaluate(() => console.log('load 1'));
			expect(retry).toBe(1);
			require('fs').writeSync(2, 'hanging\n');
			`+hang+`
		});
		test('third', () => {});`)
	w.write("server.js", "require('http').createServer().listen("+port+", '127.0.0.1');")
	f := w.family()
	run := w.start("playwright", "--json=results.json", "--junit=junit.xml", "test", "--reporter=dot")
	run.awaitOutput("hanging\n", 1)
	return w, f, run
}

const (
	hangsPolitely = "await page.waitForEvent('close');"
	hangsInALoop  = "for (;;);"
)

func TestASignalStopsPlaywrightAndLosesNothing(t *testing.T) {
	for signal, hang := range map[syscall.Signal]string{syscall.SIGINT: hangsPolitely, syscall.SIGTERM: hangsInALoop} {
		t.Run(signal.String(), func(t *testing.T) {
			w, f, run := stuckSuite(t, hang)
			_ = run.cmd.Process.Signal(signal)
			checkStopped(w, run.exits(130))
			f.awaitNone()
		})
	}
}

func TestAKilledPlaywrightRunLeavesNoProcessAndCanBeRebuilt(t *testing.T) {
	w, f, run := stuckSuite(t, hangsInALoop)
	_ = run.cmd.Process.Kill()
	<-run.done
	f.awaitNone()
	checkStopped(w, w.retrial(1, "merge", "--json=results.json", "--junit=junit.xml"))
}

func TestNoEarlierGreenOutlivesAKillBeforePlaywrightsFirstTest(t *testing.T) {
	w := newSuite(t, "globalSetup: './setup.js'", "test('passes', () => {});")
	w.write("setup.js", "module.exports = () => {};")
	w.retrial(0, "playwright", "--junit=junit.xml", "test")

	w.write("setup.js", "module.exports = () => { console.log('setting up'); return new Promise(() => setInterval(() => {}, 1000)); };")
	f := w.family()
	run := w.start("playwright", "--junit=junit.xml", "test")
	run.awaitOutput("setting up", 1)
	_ = run.cmd.Process.Kill()
	<-run.done
	f.awaitNone()
	if _, err := os.Stat(w.path("junit.xml")); err == nil {
		t.Error("the earlier run's report is still there")
	}
	w.retrial(3, "merge").prints("did not reach its end")
}

func TestGlobalTimeoutStopsPlaywright(t *testing.T) {
	w := newSuite(t, "", "test('hangs', () => new Promise(() => {}));")
	f := w.family()
	run := w.retrial(3, "playwright", "--json=results.json", "--global-timeout=2s", "test").prints("--global-timeout")
	report := run.report()
	// Stopped while it clears its output folder, Playwright can fail to write there.
	report.Errors = slices.DeleteFunc(report.Errors, func(e evidence.RunError) bool {
		return strings.Contains(e.Message, "ENOENT") && strings.Contains(e.Message, "test-results")
	})
	if len(report.Errors) != 1 || report.Summary[classify.Interrupted] != len(report.Results) {
		t.Errorf("the report has %#v and %v", report.Errors, report.Summary)
	}
	f.awaitNone()
}
