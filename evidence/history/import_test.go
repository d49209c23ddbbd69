package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/report"
)

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func importText(t *testing.T, db *DB, content string) (Imported, error) {
	return db.Importer().File(writeFile(t, filepath.Join(t.TempDir(), "report"), content))
}

func sample(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

// lastResults has a line for each result of the newest run.
func lastResults(db *DB) string {
	var lines []string
	for _, r := range must(db.Results(must(db.Runs(Page{})).Runs[0].ID, ResultQuery{})).Results {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s ×%d %dms %s", r.Verdict, r.Label(), r.Attempts, r.DurationMS, r.Message)))
	}
	return "\n" + strings.Join(lines, "\n")
}

func TestImportSamples(t *testing.T) {
	for name, want := range map[string]string{
		"playwright.xml": `
BREACHED cart/coupon.spec.js › reads the reply [chromium] ×2 16ms TypeError: Cannot read properties of null (reading 'total')
BREACHED cart/coupon.spec.js › checkout › with a coupon › takes 10% off @smoke [chromium] ×2 46ms expect(received).toBe(expected) // Object.is equality; expected "$90.00"; received "$100.00"
FLAKY cart/coupon.spec.js › checkout › with a coupon › shows the café’s name [chromium] ×2 36ms attempt 0 failed (a finding), and attempt 1 passed
KNOWN_ISSUE cart/coupon.spec.js › rounds cents [chromium] ×1 26ms marked as a known issue, and it still fails
SECURE login.spec.js › signs in [chromium] ×1 7ms
SECURE login.spec.js › signs in [Mobile Safari] ×1 7ms
SKIPPED cart/coupon.spec.js › pays by invoice [chromium] ×0 0ms skipped on purpose`,
		"playwright-retries.xml": `
BREACHED cart/coupon.spec.js › reads the reply [chromium] ×2 12ms TypeError: Cannot read properties of null (reading 'total')
BREACHED cart/coupon.spec.js › checkout › with a coupon › takes 10% off @smoke [chromium] ×2 44ms expect(received).toBe(expected) // Object.is equality; expected "$90.00"; received "$100.00"
FLAKY cart/coupon.spec.js › checkout › with a coupon › shows the café’s name [chromium] ×2 37ms expect(received).toBe(expected) // Object.is equality; expected 1; received 0
KNOWN_ISSUE cart/coupon.spec.js › rounds cents [chromium] ×1 17ms marked as a known issue, and it still fails
SECURE login.spec.js › signs in [chromium] ×1 6ms
SECURE login.spec.js › signs in [Mobile Safari] ×1 5ms
SKIPPED cart/coupon.spec.js › pays by invoice [chromium] ×0 0ms skipped on purpose`,
		"pytest.xml": `
BREACHED tests.test_cart.TestCart › test_rerun_fails ×2 2000ms AssertionError: assert '$100.00' == '$90.00'
BREACHED tests.test_login › test_setup ×1 300ms failed on setup with "selenium.common.exceptions.SessionNotCreatedException"
BREACHED tests.test_login › test_teardown_too ×1 400ms assert False
UNEXPECTED_PASS tests.test_login › test_xpass ×1 200ms marked as a known issue, but it passed
FLAKY tests.test_cart.TestCart › test_rerun_passes ×2 2500ms attempt 0 failed (a finding), and attempt 1 passed
KNOWN_ISSUE tests.test_login › test_xfail ×1 200ms the link is dead
SECURE tests.test_cart.TestCart › test_add[café] ×1 2100ms
SKIPPED tests.test_login › test_skip ×0 0ms skipped on purpose`,
		"surefire.xml": `
BREACHED shop.CheckoutIT › appliesCoupon ×2 3250ms expected: <90> but was: <none>
BREACHED_FLAKY shop.CheckoutIT › paysByCard ×2 2000ms stale element
FLAKY shop.CheckoutIT › showsTotal ×3 1500ms the total is empty
SECURE shop.CheckoutIT › exportsOrders ×1 1234500ms
SKIPPED shop.CheckoutIT › paysByInvoice ×0 0ms skipped on purpose`,
		"gotestsum.xml": `
BREACHED shop/cart › TestTotal/with_coupon ×2 1000ms cart_test.go:18: total is 101, want 90
FLAKY shop/cart › TestLock ×2 350ms lock_test.go:9: still locked
SECURE shop/cart › TestAdd ×1 20ms
SECURE shop/login › TestAdd ×1 20ms
SKIPPED shop/cart › TestSlow ×0 0ms skipped on purpose`,
	} {
		db, results := newDB(t), strings.Count(want, "\n")
		equal(t, must(importText(t, db, sample(name))), Imported{results, results})
		equal(t, lastResults(db), want)
		equal(t, must(importText(t, db, sample(name))), Imported{results, 0})
		equal(t, must(db.Runs(Page{})).Total, 1)
	}
}

func TestImportShapes(t *testing.T) {
	for xml, want := range map[string]string{
		`<testsuites><testsuite name="a"><testsuite name="b"><testcase name="x"/></testsuite><testcase name="x"/></testsuite></testsuites>`: `
SECURE a › x ×1 0ms
SECURE a › b › x ×1 0ms`,
		`<testsuites><testsuite name="a"><testcase classname="c" name="x"/></testsuite>
		 <testsuite name="b"><testcase classname="c" name="x"><failure/></testcase></testsuite></testsuites>`: `
BREACHED c › b › x ×1 0ms a finding in its only attempt
SECURE c › a › x ×1 0ms`,
		`<testsuite name="a"><testcase name="x"><failure message="no"/></testcase><testcase name="x"><skipped/></testcase></testsuite>`: `
BREACHED a › x ×1 0ms no
SKIPPED a › x (2) ×0 0ms skipped on purpose`,
		`<testsuite name="pytest"><testcase name="x"/><testcase name="x"><failure message="no"/></testcase></testsuite>`: `
BREACHED pytest › x ×2 0ms no`,
		`<testsuite name="a"><testcase name="x"><failure message="no"/></testcase><testcase name="x (2)"/><testcase name="x"/></testsuite>`: `
BREACHED a › x ×1 0ms no
SECURE a › x (2) ×1 0ms
SECURE a › x (3) ×1 0ms`,
		`<testsuite name="a"><testcase name="" classname=""/><testcase/></testsuite>`: `
SECURE a › a ×1 0ms
SECURE a › a (2) ×1 0ms`,
		`<testsuites><testsuite name="a"><testcase name="x"/><failure message="teardown"/></testsuite>
		 <testsuite name="b" errors="1"><system-err>no module</system-err></testsuite><testsuite name="c" errors="0"/></testsuites>`: `
BREACHED a › a ×1 0ms teardown
BREACHED b › b ×1 0ms no module
SECURE a › x ×1 0ms`,
		`<testsuites><testsuite name="Root Suite" file="/ci/7/e2e/a.cy.js"/><testsuite name="Cart"><testcase classname="x" name="Cart x"/></testsuite>
		 <testsuite name="Cart"><testcase classname="x" name="Cart x" file="e2e\b.cy.js"/></testsuite></testsuites>`: `
SECURE e2e/a.cy.js › x › Cart x ×1 0ms
SECURE e2e/b.cy.js › x › Cart x ×1 0ms`,
		`<testsuite name="all"><testcase classname="Shop.CartTest" name="x" file="/ci/tests/CartTest.php"/></testsuite>`: `
SECURE Shop.CartTest › x ×1 0ms`,
		`<testsuites><testsuite name="Cart"><testcase classname="chrome.130_0_1_1.linux.Cart" name="x"/>
		 <testcase classname="Chrome_Headless_120_0_6099_109_(Linux).Cart" name="in Safari 15.4"/></testsuite>
		 <testsuite name="Tests: Firefox 121.0 / Linux"><testcase classname="Cart" name="x"/></testsuite></testsuites>`: `
SECURE Cart › Tests: Firefox / Linux › x ×1 0ms
SECURE Chrome_Headless_(Linux).Cart › in Safari 15.4 ×1 0ms
SECURE chrome.linux.Cart › x ×1 0ms`,
		"<testsuite name=\"a\"><testcase name=\"x\"><failure message=\"&#27;[31mred&#x1B;[0m\">\x1b[2m\x00</failure></testcase></testsuite>": `
BREACHED a › x ×1 0ms red`,
		`<testsuite name="a"><testcase name="x" time="0,25"/><testcase name="y" time="1.234,5"/><testcase name="z" time="2e-3"/></testsuite>`: `
SECURE a › x ×1 250ms
SECURE a › y ×1 1234500ms
SECURE a › z ×1 2ms`,
		`<testsuites name="vitest tests"><testsuite name="a.test.ts" hostname="runner-7"><testcase classname="a.test.ts" name="x"/></testsuite></testsuites>`: `
SECURE a.test.ts › x ×1 0ms`,
		`<testsuites id=""><testsuite name="e2e\a.spec.ts" hostname=""><testcase classname="e2e\a.spec.ts" name="x"/></testsuite></testsuites>`: `
SECURE e2e/a.spec.ts › x [desktop] ×1 0ms`,
	} {
		db := newDB(t)
		must(importText(t, db, xml))
		equal(t, lastResults(db), want)
	}
}

func TestImportTimestamps(t *testing.T) {
	for stamp, want := range map[string]time.Time{
		"2026-03-02T09:00:00Z":          monday,
		"2026-03-02T10:00:00.000+01:00": monday,
		"2026-03-02T04:00:00-0500":      monday,
		"2026-03-02 09:00:00 UTC":       monday,
		"2026-03-02T09:00:00 UTC":       monday,
		"2026-03-02T10:00:00 CET":       monday,
		"2026-03-02T14:30:00 GMT+05:30": monday,
		"02 Mar 2026 09:00:00 GMT":      monday,
		"Mon, 02 Mar 2026 09:00:00 GMT": monday,
		"Mon Mar 02 01:00:00 PST 2026":  monday,
		"2026-03-02T09:00:00 IST":       time.Date(2026, 3, 2, 9, 0, 0, 0, time.Local),
		"2026-03-02T09:00:00":           time.Date(2026, 3, 2, 9, 0, 0, 0, time.Local),
		"":                              monday.Add(-time.Hour),
	} {
		path := writeFile(t, filepath.Join(t.TempDir(), "a.xml"), `<testsuite timestamp="`+stamp+`"><testcase name="x"/></testsuite>`)
		check(t, os.Chtimes(path, time.Time{}, monday.Add(-time.Hour)))
		db := newDB(t)
		must(db.Importer().File(path))
		equal(t, must(db.Runs(Page{})).Runs[0].StartedAt, want.UTC())
	}
}

func TestImportKnowsAFileInAnyEncoding(t *testing.T) {
	db, clean := newDB(t), sample("pytest.xml")
	must(importText(t, db, clean))
	declared := func(name string) string { return strings.Replace(clean, "utf-8", name, 1) }
	for _, content := range []string{
		"\ufeff" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		declared("UTF-16"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16"))),
		must(charmap.ISO8859_1.NewEncoder().String(declared("ISO-8859-1"))),
	} {
		equal(t, must(importText(t, db, content)), Imported{8, 0})
	}
}

func TestImportStoresNothingOfABadFile(t *testing.T) {
	const good = `<testsuite name="a"><testcase name="fine"/>`
	const run = `{"schema_version": 1, "run": {"id": "r"}, "results": [{"id": "a", "verdict": "SECURE"}, `
	db := newDB(t)
	for content, want := range map[string]string{
		" \n":                              "it is empty",
		"name,failed":                      "neither XML nor JSON",
		"<project/>":                       "neither JUnit XML nor",
		`{"suites": []}`:                   "neither JUnit XML nor",
		good + "\n<testcase":               "cut short at line 2",
		good + "</testsuites>":             "line 1 is not valid XML",
		good + "caf\xe9</testsuite>":       "line 1 is not UTF-8",
		strings.Repeat("<testsuite>", 101): "deeper than the limit of 100",
		good + `<testcase name="x" time="soon"/></testsuite>`:         `testcase "x": time="soon" is not a number`,
		`<testsuite timestamp="01/02/2026"/>`:                         `timestamp="01/02/2026" is not a time`,
		run + "\n":                                                    "not valid JSON",
		run + `{"id": "b", "verdict": "OK"}]}`:                        `"OK" is not a verdict`,
		`{"schema_version": 2}`:                                       "upgrade retrial",
		`{"schema_version": 1, "run": {"id": "../x"}, "results": []}`: "not the id of a run",
	} {
		if _, err := importText(t, db, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if _, err := db.Importer().File("testdata/none.xml"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	equal(t, []int{must(db.Runs(Page{})).Total, must(db.Tests(TestQuery{})).Total}, "[0 0]")
}

func TestImportOwnReports(t *testing.T) {
	run := reportAt(0)
	for letter, verdict := range letters {
		r := result("is "+string(verdict), letter)
		r.ExitCode, r.KeyAttempt = verdict.ExitCode(), -1
		run.Results = append(run.Results, r)
	}
	phone := result("pays [in cash]", '.')
	phone.ID, phone.Suite, phone.Device, phone.Repeat = "id:pay", []string{"checkout"}, "Pixel 7", 2
	run.Results = append(run.Results, phone)
	run.Tally()
	rows := func(db *DB) (rows []any) {
		page := must(db.Results("run-0", ResultQuery{}))
		for _, r := range page.Results {
			r.Series, r.Message = 0, ""
			rows = append(rows, r)
		}
		page.Run.Kind = ""
		return append(rows, page.Run)
	}
	recorded := newDB(t)
	must(recorded.Add(run))
	for _, format := range []func(io.Writer, evidence.Report) error{report.JSON, report.JUnit} {
		var file bytes.Buffer
		check(t, format(&file, run))
		db := newDB(t)
		equal(t, must(importText(t, db, file.String())), Imported{15, 15})
		equal(t, rows(db), rows(recorded))
		equal(t, must(importText(t, recorded, file.String())), Imported{15, 0})
	}
}

func TestAMergedRunsJUnitStandsForItsShards(t *testing.T) {
	a, b := result("a", '.'), result("b", 'B')
	whole := reportAt(2, a, b)
	whole.Run.MergedFrom = []string{"run-0", "run-1"}
	var file bytes.Buffer
	check(t, report.JUnit(&file, whole))
	db := newDB(t)
	must(db.Add(reportAt(0, a)))
	equal(t, must(importText(t, db, file.String())), Imported{2, 1})
	equal(t, must(db.Add(reportAt(1, b))), 0)
	equal(t, must(db.Runs(Page{})).Total, 1)
}

func TestPlaywrightsFailuresAreToldApartByLocatorAndExpectation(t *testing.T) {
	const text = "Error: expect(locator).toHaveText(expected) failed\n\nLocator:  getByTestId('%s')\nExpected string: \"$90\"\nReceived string: %q"
	var cases string
	for name, failure := range map[string]string{
		"a": fmt.Sprintf(text, "total", "$100"), "b": fmt.Sprintf(text, "total", ""), "c": fmt.Sprintf(text, "tax", "$100"),
		"d": "TimeoutError: locator.click: Timeout 500ms exceeded.\nCall log:\n  - waiting for getByText('Pay')",
	} {
		cases += fmt.Sprintf(`<testcase classname="a.spec.ts" name=%q><failure message="a.spec.ts:3:1 %[1]s" type="FAILURE">
			[chromium] › a.spec.ts:3:1 › %[1]s ────

			%s

			> 3 | Expected: nothing</failure></testcase>`, name, failure)
	}
	db := newDB(t)
	must(importText(t, db, `<testsuites id=""><testsuite name="a.spec.ts" hostname="">`+cases+`</testsuite></testsuites>`))
	var got []string
	for _, g := range must(db.Results(must(db.Runs(Page{})).Runs[0].ID, ResultQuery{})).Groups {
		got = append(got, fmt.Sprint(g.Count, " ", g.Message))
	}
	equal(t, got, []string{
		`2 expect(locator).toHaveText(expected) failed; locator getByTestId('total'); expected "$90"; received "$100"`,
		`1 expect(locator).toHaveText(expected) failed; locator getByTestId('tax'); expected "$90"; received "$100"`,
		`1 TimeoutError: locator.click: Timeout 500ms exceeded.; locator getByText('Pay')`,
	})
}

func TestPlaywrightsPastJoinsItsFuture(t *testing.T) {
	db := newDB(t)
	must(importText(t, db, sample("playwright.xml")))
	test := evidence.Test{File: "cart/coupon.spec.js", Suite: []string{"checkout", "with a coupon"}, Name: "takes 10% off @smoke",
		Browser: "chromium", Device: "chromium"}
	test.ID = evidence.TestID(test.File, test.Suite, test.Name)
	run := reportAt(0, evidence.Result{Test: test, Verdict: classify.Secure})
	run.Run.Kind, run.Run.StartedAt = "playwright", must(db.Runs(Page{})).Runs[0].StartedAt.Add(8*time.Second)
	must(db.Add(run))
	equal(t, summarise(must(db.Changes("run-0"))), "[recovered:takes 10% off @smoke]")
	// The second sample began a second into that run, so it is the same run.
	equal(t, must(importText(t, db, sample("playwright-retries.xml"))), Imported{7, 0})
}

func TestPlaywrightsIDAnnotationIsTheIdentity(t *testing.T) {
	const id = `<properties><property name="id" value="pay"/></properties>`
	db := newDB(t)
	must(importText(t, db, `<testsuites id=""><testsuite name="a.spec.ts" hostname="">
		<testcase classname="a.spec.ts" name="x">`+id+`</testcase><testcase classname="a.spec.ts" name="y">`+id+`</testcase></testsuite></testsuites>`))
	tests := must(db.Tests(TestQuery{})).Tests
	equal(t, []string{tests[0].ID, tests[1].ID}, []string{"id:pay", "a.spec.ts › y"})
}

func TestSurefiresFilesOfOneFolderAreOneRun(t *testing.T) {
	db, dir := newDB(t), t.TempDir()
	importer := db.Importer()
	for i, class := range []string{"A", "B", "A"} {
		content := fmt.Sprintf(`<testsuite name=%q time="%d"><testcase classname=%[1]q name="x"/></testsuite>`, class, i+1)
		must(importer.File(writeFile(t, filepath.Join(dir, fmt.Sprintf("TEST-%d.xml", i)), content)))
	}
	runs := must(db.Runs(Page{})).Runs
	equal(t, []any{len(runs), runs[1].Total, runs[1].DurationMS, runs[0].Total}, "[2 2 3000 1]")
}

func TestWhichFilesAreOneRun(t *testing.T) {
	// Each file is its folder, its one test and the minute at which it began.
	for files, want := range map[string]string{
		"r a 0, r b 1, r c 2":               "[3]",
		"r a 0, r b 1, r b 9, r c 10":       "[2 2]",
		"r a 0, r b 45":                     "[1 1]",
		"shard1 a 0, shard2 b 0":            "[2]",
		"x a 0, y a 1, x b 2, x c 3, y b 4": "[2 3]",
	} {
		db, dir := newDB(t), t.TempDir()
		importer := db.Importer()
		for i, file := range strings.Split(files, ", ") {
			f := strings.Fields(file)
			check(t, os.MkdirAll(filepath.Join(dir, f[0]), 0o755))
			content := fmt.Sprintf(`<testsuite name=%q timestamp="2026-03-02T09:%02s:00Z"><testcase classname="test" name="x"/></testsuite>`, f[1]+".js", f[2])
			must(importer.File(writeFile(t, filepath.Join(dir, f[0], fmt.Sprint(i)), content)))
		}
		var totals []int
		for _, run := range must(db.Runs(Page{})).Runs {
			totals = append(totals, run.Total)
		}
		equal(t, totals, want)
	}
}

func TestATestKeepsItsPastWhenItsFileBecomesKnown(t *testing.T) {
	const form = `<testsuite name="Cart" timestamp="2026-03-0%dT09:00:00Z"><testcase classname="Cart" name="x" %s>%s</testcase></testsuite>`
	db := newDB(t)
	must(importText(t, db, fmt.Sprintf(form, 1, "", "")))
	equal(t, must(importText(t, db, fmt.Sprintf(form, 1, `file="a.js"`, ""))), Imported{1, 0})
	must(importText(t, db, fmt.Sprintf(form, 2, `file="a.js"`, "<failure/>")))
	equal(t, summarise(must(db.Changes(must(db.Runs(Page{})).Runs[0].ID))), "[regressed:x]")
}

func FuzzImport(f *testing.F) {
	for _, name := range []string{"pytest.xml", "surefire.xml", "gotestsum.xml"} {
		f.Add(sample(name))
	}
	db := newDB(f)
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := importText(t, db, content); err == nil {
			equal(t, must(importText(t, db, content)).Added, 0)
		} else if strings.Contains(err.Error(), FileName) {
			t.Errorf("a bad file reached the database: %v", err)
		}
	})
}
