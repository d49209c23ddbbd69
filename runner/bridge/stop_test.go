package bridge

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner"
	"retrial/runner/internal/porttest"
)

// The suites in this file are stopped by retrial itself, and start no browser.

// withTeardown is inline with no time limits and a globalTeardown, which first does what it is given.
func withTeardown(t *testing.T, config, tests, first string) *project {
	p := inline(t, "timeout: 0, globalTeardown: './hook.js', "+config, tests)
	p.write("hook.js", "module.exports = async () => { "+first+"; require('fs').writeFileSync('teardown.txt', 'done'); };")
	return p
}

// prepare makes a run that a test can reach into.
func (p *project) prepare(maxFailures int) *run {
	settings := p.settings()
	settings.MaxFailures = maxFailures
	command := Command{Dir: p.dir, Args: []string{"test"}, Stdout: &p.output, Stderr: &p.output}
	found, err := command.find()
	p.must(err)
	return newRun(p.t.Context(), settings, command, found)
}

func (p *project) tearsDown(r *run) evidence.Report {
	p.t.Helper()
	report, err := r.complete()
	p.must(err)
	if got := p.read("teardown.txt"); got != "done" {
		p.t.Errorf("the teardown wrote %q", got)
	}
	return report
}

func TestAnAPIThatIsDownStopsTheRunAndTheTeardownStillRuns(t *testing.T) {
	t.Parallel()
	p := withTeardown(t, "", `
		for (const n of [1, 2, 3, 4, 5]) test.fail('call ' + n, ({ request }) => request.get('http://127.0.0.1:`+porttest.Closed(t)+`'));
		test('hangs', () => new Promise(() => {}));
		test('last', () => {});`, "")
	report := p.tearsDown(p.prepare(0))
	equal(t, "exit code", report.ExitCode, classify.ExitEnvironment)
	if len(report.Errors) != 1 {
		t.Fatalf("%d errors, want 1", len(report.Errors))
	}
	contains(t, "error", report.Errors[0].Message, "is down: 5 tests in a row")
	equal(t, "reason", resultOf(t, report, "last").Reason, "it never started")
}

func TestAWorkerThatIgnoresTheStopDoesNotCostTheTeardown(t *testing.T) {
	for name, c := range map[string]struct {
		test        string
		workerLimit time.Duration
	}{
		// Playwright empties a test's output folder after its last look at whether it should stop.
		"between Playwright's steps": {workerLimit: time.Hour, test: `
			const { rm } = fs.promises;
			fs.promises.rm = async (folder, options) => {
				if (folder.includes('INTERRUPTED')) {
					fs.promises.rm = rm;
					const stop = new Promise(resolve => process.on('message', ({ method }) => method === '__stop__' && resolve()));
					await Promise.all([stop, meet()]);
				}
				return rm(folder, options);
			};
			test('INTERRUPTED', () => new Promise(() => {}));`},
		"in a loop": {workerLimit: time.Millisecond, test: "test('INTERRUPTED', () => { fs.writeFileSync('ready', ''); for (;;); });"},
		"in a hook": {workerLimit: time.Millisecond, test: `test.describe(() => {
			test.afterEach(() => new Promise(() => {}));
			test('INTERRUPTED', () => meet().then(() => new Promise(() => {})));
		});`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withTeardown(t, "workers: 2, fullyParallel: true", `
				const fs = require('fs'), meet = () => fs.promises.writeFile('ready', '');
				test('BREACHED', async () => {
					await expect.poll(() => fs.existsSync('ready'), { timeout: 0 }).toBe(true);
					expect(1).toBe(2);
				});`+c.test, "")
			r := p.prepare(1)
			r.workerLimit = c.workerLimit
			report := p.tearsDown(r)
			equal(t, "exit code", report.ExitCode, classify.ExitFinding)
			equal(t, "verdict", resultOf(t, report, "INTERRUPTED").Verdict, classify.Interrupted)
		})
	}
}

func TestAStopThatComesAfterTheLastTestLeavesTheTeardownAlone(t *testing.T) {
	t.Parallel()
	prepared := make(chan *run, 1)
	stopper := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { (<-prepared).interrupt() }))
	defer stopper.Close()
	slowly := fmt.Sprintf("await fetch(%q); await require('timers/promises').setTimeout(200)", stopper.URL)
	p := withTeardown(t, "", passing, slowly)
	r := p.prepare(0)
	prepared <- r
	verdictsAreAsTitled(t, p.tearsDown(r), 1)
}

// slowThread has the reporter's thread connect long after Playwright could have started a web server.
const slowThread = `_: (threads => { threads.Worker = class extends threads.Worker {
	constructor(file, options) { super('setTimeout(require, 500, ' + JSON.stringify(file) + ')', { ...options, eval: true }); }
}; })(require('worker_threads')), `

func TestADeadlineIsTheOnlyErrorAndLeavesNothingRunning(t *testing.T) {
	const hangs, last = "require('./hang.js')", "test('last', () => {});"
	webServer := fmt.Sprintf("webServer: { command: %q, port: %s }", `node -e "`+hangs+`()"`, porttest.Closed(t))
	for name, c := range map[string]struct {
		config, tests string
		summary       map[classify.Verdict]int
	}{
		"in a web server's start": {slowThread + webServer, last, nil},
		"in the global set-up":    {"globalSetup: './hang.js'", last, nil},
		"in an earlier test":      {"", "test('first', " + hangs + ");" + last, map[classify.Verdict]int{classify.Interrupted: 2}},
		"in the last test":        {"", "test('last', " + hangs + ");", map[classify.Verdict]int{classify.Interrupted: 1}},
		"in the global teardown":  {"globalTeardown: './hang.js'", last, map[classify.Verdict]int{classify.Secure: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, expire := context.WithCancelCause(t.Context())
			defer expire(nil)
			deadline := runner.Stop{Message: "time is up", ExitCode: classify.ExitEnvironment}
			gone := make(chan struct{})
			clock := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				expire(deadline)
				<-r.Context().Done()
				close(gone)
			}))
			defer clock.Close()
			defer clock.CloseClientConnections()
			p := inline(t, "timeout: 0, "+c.config, c.tests)
			p.write("hang.js", fmt.Sprintf("module.exports = () => fetch(%q);", clock.URL))
			r := p.prepare(0)
			r.ctx = ctx
			report, err := r.complete()
			p.must(err)
			if len(report.Errors) != 1 || report.Errors[0].Message != deadline.Message || !maps.Equal(report.Summary, c.summary) {
				t.Errorf("the report has %#v and %v", report.Errors, report.Summary)
			}
			equal(t, "exit code", report.ExitCode, classify.ExitEnvironment)
			select {
			case <-gone:
			case <-time.After(time.Minute):
				t.Error("the process that hung is still running")
			}
		})
	}
}
