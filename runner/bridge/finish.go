package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/trial"
)

// Playwright's own words for trouble outside any test.
var (
	stoppedEarly = regexp.MustCompile(`^Testing stopped early after \d+ maximum allowed failures`)
	badUsage     = regexp.MustCompile(`^(Error: )?(No tests found|item focused with|Project\(s\) .* not found)|^SyntaxError`)
	serverExited = regexp.MustCompile(`^(Error: )?Process from config\.webServer.* (exited early|was not able to start)`)
	notTheFiles  = regexp.MustCompile(`config\.webServer|^Timed out waiting`)
)

// outsideTests records an error of the config, a test file, a global hook, a web server or a worker.
func (r *run) outsideTests(m message) {
	line := firstLine(m.Thrown.Message)
	e := evidence.RunError{
		Place: r.sources.placeOf(m.Thrown), Message: line, ExitCode: classify.ExitEnvironment,
		Detail: strings.TrimSpace(strings.TrimPrefix(r.sources.detail(m.Thrown), line)),
	}
	// A global hook that gets a gateway's page in place of JSON also throws a SyntaxError.
	if badUsage.MatchString(line) && !attempt.ParsesJSON(line) || m.Loading && !notTheFiles.MatchString(line) {
		e.ExitCode = classify.ExitUsage
	}
	if stoppedEarly.MatchString(line) {
		r.notice(line)
		return
	}
	if serverExited.MatchString(line) && closed(r.stopping) {
		return // it was still starting, and the stop has ended it
	}
	r.mu.Lock()
	r.failures++
	r.mu.Unlock()
	r.withSession(func(s *trial.Session) { s.Error(e) })
}

// finish judges what Playwright left unfinished, and makes the report.
func (r *run) finish(end ending) evidence.Report {
	if end.stopped || r.status == "" {
		r.killStrays()
	}
	if !closed(r.planned) {
		r.begin(plan{DecidesRetries: true, Attempts: true})
	}
	allDone := len(r.order) > 0 && !slices.ContainsFunc(r.order, func(t *test) bool { return !t.finished })
	for _, a := range r.attempts {
		if a != nil && !a.test.finished && !a.test.trial.Skip {
			r.judge(a.test, a, result{Status: interrupted, Expected: a.test.Expected})
		}
	}
	if e := r.unexplained(end); e != nil {
		r.session.Error(*e)
	}
	// The session reports a stop that cost a test its result, but not one that cut the teardown short.
	var stop trial.Stop
	if errors.As(context.Cause(r.ctx), &stop) && end.stopped && allDone && stop.ExitCode != classify.ExitSignal {
		r.session.Error(evidence.RunError{Message: stop.Message, ExitCode: stop.ExitCode})
	}
	for _, t := range r.order {
		r.conclude(t)
	}
	if r.status == passed && end.code == 0 {
		r.excuseFailures()
	}
	if text := r.degradation(); text != "" {
		r.session.Notice(text)
	}
	return r.session.Finish()
}

// excuseFailures is for a run that Playwright passed. If a test failed all the same, a reporter of the suite has
// overruled the status, as those of quarantine services do.
func (r *run) excuseFailures() {
	for _, t := range r.order {
		if t.unexpected {
			t.trial.Excuse("a reporter of the suite passed this run in its onEnd")
		}
	}
}

// unexplained returns an error when Playwright failed, or never reported, for a reason that no result shows.
func (r *run) unexplained(end ending) *evidence.RunError {
	e := &evidence.RunError{Detail: plain(end.stderr), ExitCode: classify.ExitEnvironment}
	// A flaky test explains the status only where --fail-on has taken over from failOnFlakyTests.
	explains := func(t *test) bool { return t.unexpected || r.plan.FailOnFlaky && t.failures > 0 && !t.trial.Marked }
	switch {
	case end.stopped:
		return nil
	case r.reporter == nil && end.code == 1:
		// Reporters are made once the arguments and the config have been read.
		cause := thrown{Message: end.stderr, Stack: end.stderr}
		e.Place, e.Message, e.ExitCode = r.sources.placeOf(cause), "Playwright could not start: "+gist(end.stderr), classify.ExitUsage
		if strings.HasPrefix(e.Detail, "error: unknown option") {
			e.Detail += "\nall that follows `test` is Playwright's: retrial's own flags go before it"
		}
	case r.status == "":
		e.Message = fmt.Sprintf("Playwright ended (%s) without reporting the end of its run", end.state)
	case r.status == passed && end.code == 0, r.failures > 0:
		return nil
	case r.status == failed && end.code <= 1 && slices.ContainsFunc(r.order, explains):
		return nil
	default:
		e.Message = fmt.Sprintf("Playwright ended (%s, %s) for a reason outside its tests: see its output", r.status, end.state)
	}
	return e
}

var errorLine = regexp.MustCompile(`(?m)^\w*[Ee]rror\b.*$`)

// gist picks the line of a program's last words that names the error.
func gist(output string) string {
	return cmp.Or(errorLine.FindString(plain(output)), firstLine(output), "it gave no reason")
}

// degradation says what is off because private parts of this Playwright are not as expected, or returns "".
func (r *run) degradation() string {
	r.missing["attempts"], r.missing["retries"] = !r.plan.Attempts, !r.plan.DecidesRetries
	var off []string
	for _, feature := range []struct{ hook, lost string }{
		{"attempts", "healing, back-off, page evidence, and all causes but those that an error's message shows"},
		{"retries", "retrial's retry policy (Playwright's own applies)"},
		{"calls", "healing, page evidence, causes from page events, and the fallback to the system's browser"},
		{"steps", "healing, steps, screenshots and video"},
		{"errors", "the look at the page at the very moment of a failure"},
		{"values", "received values as a field of their own"},
		{"clock", "giving a heal's wait back to the test's timeout"},
		{"ffmpeg", "the fallback to the system's ffmpeg"},
	} {
		if r.missing[feature.hook] {
			off = append(off, feature.lost)
		}
	}
	if len(off) == 0 {
		return ""
	}
	if r.plan.Bun != "" {
		return fmt.Sprintf("the node on the PATH is Bun %s, in which retrial's hooks do not work, so these are off: %s. "+
			"Tests still get verdicts; for the rest, put Node.js first on the PATH", r.plan.Bun, strings.Join(off, "; "))
	}
	return fmt.Sprintf("Playwright %s lacks hooks that retrial uses, so these are off: %s. "+
		"Tests still get verdicts; 1.50 to 1.66 have all the hooks", r.found.version, strings.Join(off, "; "))
}
