package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/classify"
)

// newSuite is a workspace with Playwright, a config and one test file. How a suite's tests are judged is tested in
// runner/bridge.
func newSuite(t testing.TB, config, tests string) *workspace {
	w := newWorkspace(t, map[string]string{
		"playwright.config.js": "module.exports = { workers: 1, timeout: 0, " + config + " };",
		"a.spec.js":            "const { test, expect } = require('@playwright/test');\n" + tests,
	})
	if err := os.Symlink(repositoryPath(t, ".cache", "playwright-1.66.1", "node_modules"), w.path("node_modules")); err != nil {
		t.Fatal(err)
	}
	return w
}

const flakyPlaywrightTest = "test('wobbles', () => expect(test.info().retry).toBe(1));"

func TestPlaywrightTakesRetrialsFlagsBeforeTestAndItsOwnAfter(t *testing.T) {
	w := newSuite(t, "", flakyPlaywrightTest+"test('other', () => {});")
	run := w.retrial(1, "playwright", "--json=results.json", "--retries=1", "--fail-on=flaky", "test", "--grep", "wobbles", "--reporter=list")
	run.prints("1 flaky", "FLAKY").result("wobbles", classify.Flaky)
	if results := run.report().Results; len(results) != 1 {
		t.Errorf("--grep left %d tests", len(results))
	}
}

func TestPlaywrightsListIsPassedThrough(t *testing.T) {
	w := newSuite(t, "", flakyPlaywrightTest)
	w.retrial(0, "playwright", "test", "--list").prints("Total: 1 test")
	if _, err := os.Stat(w.path(".retrial")); err == nil {
		t.Error("a listing was kept as a run")
	}
}

func TestPlaywrightThatIsNotInstalled(t *testing.T) {
	newWorkspace(t, nil).retrial(2, "playwright", "test").prints("no Playwright is installed", "npm ci")
}

func TestStandardOutputHoldsOneReportAndNothingElse(t *testing.T) {
	for field, args := range map[string][]string{"suites": {"test", "--reporter=json"}, "results": {"--json=-", "test"}} {
		var stdout bytes.Buffer
		run := newSuite(t, "", "test('passes', () => {});").command(append([]string{"playwright"}, args...)...)
		run.cmd.Stdout = &stdout
		run.launch().exits(0).prints("SECURE")
		var document map[string]any
		if err := json.Unmarshal(stdout.Bytes(), &document); err != nil || document[field] == nil {
			t.Errorf("%v: %v in:\n%s", args, err, &stdout)
		}
	}
}

func TestPlaywrightFallsBackToTheSystemsBrowserAndFFmpeg(t *testing.T) {
	w := newSuite(t, "globalSetup: './setup.js', use: { video: 'on' }", "test('shows', ({ page }) => page.setContent('Hello'));")
	w.write("setup.js", "module.exports = async () => (await require('@playwright/test').chromium.launch()).close();")
	w.env = append(w.env, "PLAYWRIGHT_BROWSERS_PATH="+t.TempDir())
	run := w.retrial(0, "playwright", "--json=results.json", "--evidence=all", "test").prints("own chromium is not", "own ffmpeg is not")
	if videos, _ := filepath.Glob(w.path("test-results", "*", "video.webm")); len(videos) != 1 {
		t.Errorf("Playwright's own videos: %v", videos)
	}
	if raw := w.read(run.result("shows", classify.Secure).Evidence, "raw-data.json"); !strings.Contains(raw, `"screenshot": "001-step.png"`) {
		t.Errorf("no step has a screenshot:\n%s", raw)
	}
}
