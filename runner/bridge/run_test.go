package bridge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/porttest"
	"retrial/specs"
)

// The suites in this file start no browser.

// inline makes a project of one config and one test file.
func inline(t *testing.T, config, tests string) *project {
	p := newProject(t, newest, "")
	p.write("playwright.config.js", "module.exports = { reporter: 'dot', workers: 1, "+config+" };")
	p.write("a.spec.js", "const { test, expect } = require('@playwright/test');\n"+tests)
	return p
}

const (
	passing = "test('SECURE', () => {});\n"
	failing = "test('BREACHED', () => expect(1).toBe(2));\n"
)

func TestErrorsOutsideTestsAreReportedAndNeverExitZero(t *testing.T) {
	for name, c := range map[string]struct {
		config, tests, hook, message, place string
		code                                int
	}{
		"syntax":       {tests: "test('a', () => {", message: "SyntaxError", place: "a.spec.js:2", code: 2},
		"import":       {tests: "require('./gone');", message: "Cannot find module", place: "a.spec.js:2", code: 2},
		"no tests":     {message: "No tests found", code: 2},
		"forbidOnly":   {config: "forbidOnly: true", tests: "test.only('a', () => {});", message: "'.only'", place: "a.spec.js:2", code: 2},
		"config":       {config: "use: undeclared", tests: passing, message: "undeclared is not defined", place: "playwright.config.js:1", code: 2},
		"webServer":    {config: "webServer: { command: 'exit 7', port: " + porttest.Closed(t) + " }", tests: passing, message: "webServer", code: 3},
		"globalSetup":  {config: "globalSetup: './hook.js'", hook: "() => JSON.parse('<html>')", tests: passing, message: "JSON", place: "hook.js:1", code: 3},
		"a plain exit": {config: "globalSetup: './hook.js'", hook: "() => process.exit(0)", tests: passing, message: "without reporting the end", code: 3},
		"a reporter's veto": {
			config: "reporter: './hook.js'", hook: "class { onEnd() { return { status: 'failed' }; } }", tests: passing,
			message: "for a reason outside its tests", code: 3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := inline(t, c.config, c.tests)
			p.write("hook.js", "module.exports = "+c.hook)
			report := p.run()
			equal(t, "exit code", report.ExitCode, c.code)
			if len(report.Errors) == 0 {
				t.Fatal("no error was reported")
			}
			contains(t, "message", report.Errors[0].Message, c.message)
			equal(t, "place", report.Errors[0].String(), c.place)
		})
	}
}

func TestDependantsOfAFailedProjectAreNotGreenEvenInQuarantine(t *testing.T) {
	t.Parallel()
	p := inline(t, `projects: [{ name: 'login', grep: /BREACHED/ }, { name: 'shop', grep: /INTERRUPTED/, dependencies: ['login'] }]`,
		failing+"test('INTERRUPTED', () => {});")
	settings := p.settings()
	settings.Quarantine = []specs.QuarantineEntry{{Test: "BREACHED", Until: settings.Run.StartedAt.AddDate(0, 0, 2)}}
	report := p.runWith(settings)
	verdictsAreAsTitled(t, report, 2)
	equal(t, "exit code", report.ExitCode, classify.ExitEnvironment)
	contains(t, "reason", resultOf(t, report, "INTERRUPTED").Reason, `it depends on the project "login", which failed`)
}

func TestPlaywrightsMaxFailuresCountsWhatRetrialDoesNotRetry(t *testing.T) {
	t.Parallel()
	p := inline(t, "retries: 3", failing+"test('INTERRUPTED', () => {});")
	settings := p.settings()
	settings.Retries.ByCause = map[classify.Cause]int{classify.Finding: 1}
	report := p.runWith(settings, "-x")
	verdictsAreAsTitled(t, report, 2)
	equal(t, "attempts", resultOf(t, report, "BREACHED").Attempts, 2)
	equal(t, "exit code", report.ExitCode, classify.ExitFinding)
}

func TestARetryHonoursRetryAfterAndFailOnFlakyTestsFailsTheRun(t *testing.T) {
	t.Parallel()
	asked := make(chan time.Time, 2)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked <- time.Now(); len(asked) == 1 {
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer api.Close()
	p := inline(t, "retries: 1", fmt.Sprintf("test('FLAKY', async ({ request }) => expect(await request.get(%q)).toBeOK());", api.URL))
	var log output
	settings := p.settings()
	settings.Log = zerolog.New(&log).Level(zerolog.DebugLevel)
	report := p.runWith(settings, "--fail-on-flaky-tests")
	verdictsAreAsTitled(t, report, 1)
	contains(t, "the pause that was decided", log.text.String(), `"after":3000`)
	// A slow machine can only lengthen this.
	if first, second := <-asked, <-asked; second.Sub(first) < 3*time.Second {
		t.Errorf("the retry came after %s", second.Sub(first))
	}
	equal(t, "exit code", report.ExitCode, classify.ExitFinding)
}

func TestNoTwoTestsShareAKey(t *testing.T) {
	t.Parallel()
	p := inline(t, "projects: [{}, { name: 'desktop' }]", `const known = { annotation: { type: 'id', description: 'cart-1' } };
		test('SECURE one', known, () => {});
		test('SECURE two', known, () => {});`)
	report := p.run("--repeat-each=2", "--shard=1/1")
	verdictsAreAsTitled(t, report, 8)
	keys := map[string]bool{}
	for _, result := range report.Results {
		keys[result.Key()] = true
	}
	equal(t, "keys", len(keys), 8)
	equal(t, "ids", fmt.Sprint(report.Results[0].ID, ", ", report.Results[1].ID), "id:cart-1, a.spec.js › SECURE two")
	equal(t, "shard", *report.Run.Shard, evidence.Shard{Index: 1, Count: 1})
}

func TestWithoutHooksInWorkersTestsStillGetVerdicts(t *testing.T) {
	t.Parallel()
	p := inline(t, "retries: 1", passing+failing+"test('HARNESS_ERROR', () => undeclared);")
	found, err := find(p.dir)
	p.must(err)
	found.home = filepath.Join(p.dir, "an unknown layout")
	report, err := newRun(t.Context(), p.settings(), Command{Dir: p.dir, Args: []string{"test"}, Stdout: &p.output, Stderr: &p.output}, found).complete()
	p.must(err)
	verdictsAreAsTitled(t, report, 3)
	equal(t, "place", failureOf(t, report, "BREACHED").String(), "a.spec.js:3")
	equal(t, "notices", len(report.Notices), 1)
	contains(t, "notice", report.Notices, "these are off: healing, back-off, page evidence")
}

func TestNoTemporaryFolderIsTheEnvironmentsFault(t *testing.T) {
	p := inline(t, "", passing)
	t.Setenv("TMPDIR", filepath.Join(p.dir, "missing"))
	report := p.run()
	equal(t, "exit code", report.ExitCode, classify.ExitEnvironment)
	contains(t, "error", report.Errors[0].Message, "needs a temporary folder")
}
