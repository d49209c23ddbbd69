package bridge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence"
)

// withoutDownloads leaves Playwright with no browser and no ffmpeg of its own.
func withoutDownloads(t *testing.T) { t.Setenv("PLAYWRIGHT_BROWSERS_PATH", t.TempDir()) }

func rawData(t *testing.T, result evidence.Result) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(result.Evidence, "raw-data.json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFaultsGetTheirVerdicts(t *testing.T) {
	serveApp(t)
	withoutDownloads(t)
	t.Setenv("APP_PASSWORD", password)
	p := newProject(t, newest, "faults")
	report := p.run()

	verdictsAreAsTitled(t, report, 51)
	p.keepsSecret(password)
	equal(t, "notices", len(report.Notices), 1)
	contains(t, "notice", report.Notices, "Playwright's own chromium is not installed, so the tests use "+systemBrowser(t))
	contains(t, "warning", resultOf(t, report, "with a warning").AttemptList[0].Warnings, "/status/503 answered 503")
	contains(t, "reason", resultOf(t, report, "after its neighbour failed").Reason, "failed before it in their serial group")
	contains(t, "reason", resultOf(t, report, "after beforeAll failed").Reason, "a hook or a worker failed")
	contains(t, "reason", resultOf(t, report, "on a frozen page").Reason, "the page was frozen")
	contains(t, "reason", resultOf(t, report, "refuses the connection").Reason, os.Getenv("DEAD_URL"))
	contains(t, "caps", rawData(t, resultOf(t, report, "flood")), "console events after the first 2000 were left out")
	attaching := resultOf(t, report, "typed in three ways").AttemptList[0]
	equal(t, "files", strings.Join(attaching.Files, " "), "page.html page.aria.yaml order_1.json source.ts raw-data.json network.har screenshot.png video.webm")
	contains(t, "missing", attaching.Missing, "dump.bin its body has over 2 MB")
	contains(t, "missing", resultOf(t, report, "an API that refuses").AttemptList[0].Missing, "not seen to use a page")
	for words, want := range map[string]string{
		"on a missing element": "click locator('#gone'): nothing matched it",
		"disabled button":      "getByRole('button'): it stayed disabled",
		"soft assertion":       `expected getByTestId('total') to have text "$1.00", got "$100.00"`,
		"flood":                `expect(await page.title()).toBe('Paid') got "Cart"`,
		"TypeError":            "Cannot read properties of undefined",
	} {
		failure := failureOf(t, report, words)
		contains(t, words, failure.Message, want)
		equal(t, words, failure.File, "faults.spec.ts")
	}
}

func TestHealing(t *testing.T) {
	serveApp(t)
	p := newProject(t, newest, "healing")
	for range 2 { // the second run finds the pages as they were, and must keep their fingerprints
		equal(t, "tests that pass on the first design", p.run().Summary[classify.Secure], 8)
	}

	t.Setenv("APP_REDESIGNED", "1")
	report := p.run()
	verdictsAreAsTitled(t, report, 8)
	if t.Failed() {
		return
	}
	result := resultOf(t, report, "page object")
	healed := result.Heals[0]
	equal(t, "place", healed.String(), "cart.ts:7")
	equal(t, "repair", healed.Syntax+": "+healed.From+" → "+healed.To,
		"playwright: locator('#apply') → getByRole('button', { name: 'Apply' })")
	if _, err := os.Stat(filepath.Join(result.Evidence, "attempt-0", healed.Screenshot)); err != nil || healed.Screenshot == "" {
		t.Errorf("the heal's screenshot %q: %v", healed.Screenshot, err)
	}
	equal(t, "repair in a frame", resultOf(t, report, "in a frame").Heals[0].To,
		"locator('body > iframe').contentFrame().getByRole('button', { name: 'Apply' })")
	equal(t, "kind of a wrong value", failureOf(t, report, "a wrong value").Kind, "mismatch")
	if message := failureOf(t, report, "not awaited").Message; !strings.Contains(message, "nothing matched locator('#apply')") {
		t.Errorf("the dead locator is not named in %q", message)
	}
	equal(t, "note on healing", failureOf(t, report, "an assertion").Refusal.Reason, "")
}
