package bridge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/chromium"
	"retrial/runner/internal/porttest"
)

const password = "s3cr3t-4711"

func systemBrowser(t testing.TB) string {
	path, err := chromium.Find("chromium", false)
	if err != nil {
		t.Fatalf("%v: run make setup", err)
	}
	return path
}

func TestARealisticSuiteRunsAsUnderPlainPlaywright(t *testing.T) {
	for _, version := range []string{"1.66.1", "1.50.1", "1.39.0"} {
		t.Run(version, func(t *testing.T) {
			t.Setenv("SHOP_PORT", porttest.Closed(t))
			t.Setenv("SHOP_BROWSER", systemBrowser(t))
			t.Setenv("SHOP_PASSWORD", password)
			p := newProject(t, version, "shop")
			report := p.run()
			contains(t, "the suite's own JUnit file", p.read("junit.xml"), `name="coupons › always fails" classname="cart.spec.ts"`)
			if traces, _ := filepath.Glob(filepath.Join(p.dir, "test-results", "*retry1", "trace.zip")); len(traces) == 0 {
				t.Error("the suite's own traces are missing")
			}
			checkShop(t, report)
			p.keepsSecret(password)
			if version == "1.39.0" {
				equal(t, "notices", len(report.Notices), 1)
				contains(t, "the notice", report.Notices, "Playwright 1.39.0 lacks hooks")
				return
			}
			equal(t, "notices", strings.Join(report.Notices, "; "), "")
			outcomes := p.ownOutcomes()
			p.must(os.Remove(filepath.Join(p.dir, "playwright.json")))
			equal(t, "plain Playwright's exit code", p.runPlain(), 1)
			equal(t, "what Playwright's own reporter saw", outcomes, p.ownOutcomes())
		})
	}
}

func checkShop(t *testing.T, report evidence.Report) {
	var verdicts []string
	for _, r := range report.Results {
		verdicts = append(verdicts, fmt.Sprintf("%s %d %s", r.Verdict, r.Attempts, r.Name))
	}
	equal(t, "verdicts", strings.Join(verdicts, "\n"), `SECURE 1 signs in
SECURE 1 prices a coupon
SECURE 1 applies a coupon
FLAKY 2 passes at the retry
BREACHED 2 always fails
KNOWN_ISSUE 1 is known to fail
SKIPPED 0 is not written yet
SECURE 1 pays in a frame and opens the help
SECURE 2 adds an item
FLAKY 2 adds another, at the retry
SECURE 1 lists both`)
	equal(t, "exit code", report.ExitCode, classify.ExitFinding)

	broken := resultOf(t, report, "always fails")
	equal(t, "id", broken.ID, "cart.spec.ts › coupons › always fails")
	equal(t, "where", broken.File+" "+broken.Browser+" "+broken.Device, "tests/cart.spec.ts chromium shop")
	equal(t, "command", broken.Reproduce, "retrial playwright test cart.spec.ts:14 --project=shop")
	failure := failureOf(t, report, "always fails")
	equal(t, "place", failure.String(), "tests/cart.spec.ts:15")
	contains(t, "message", failure.Message, `getByTestId('total') to have text "$1.00"`)
	equal(t, "note", resultOf(t, report, "is known to fail").Note, "totals ignore tax")
	for _, file := range []string{"report.md", "raw-data.json", "screenshot.png", "video.webm", "attempt-0/raw-data.json",
		"attempt-0/page.html", "attempt-1/page-1.html"} {
		if _, err := os.Stat(filepath.Join(broken.Evidence, file)); err != nil {
			t.Error(err)
		}
	}
}

// ownSuite is a part of what Playwright's JSON reporter writes.
type ownSuite struct {
	Suites []ownSuite
	Specs  []struct {
		Title string
		Tests []struct {
			Status  string
			Results []struct {
				Status        string
				ErrorLocation struct{ Line, Column int }
			}
		}
	}
}

// ownOutcomes lists each test's attempts, and the places of their errors, as the suite's own reporter has them.
func (p *project) ownOutcomes() string {
	var root ownSuite
	p.must(json.Unmarshal([]byte(p.read("playwright.json")), &root))
	var lines []string
	for queue := []ownSuite{root}; len(queue) > 0; queue = slices.Concat(queue[1:], queue[0].Suites) {
		for _, spec := range queue[0].Specs {
			lines = append(lines, fmt.Sprint(spec))
		}
	}
	if len(lines) == 0 {
		p.t.Fatal("Playwright's report lists no test")
	}
	return strings.Join(lines, "\n")
}
