package junit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// runner is the tool that wrote a file, where that changes what the file means.
type runner int

const (
	anyRunner runner = iota
	playwright
	pytest
	gotestsum
)

// repeatsTestcases reports whether the runner writes a testcase for each attempt. To any other, two testcases of one
// name are two tests, such as the rows of a table, and one's pass must not excuse the other's failure.
func (r runner) repeatsTestcases() bool { return r == pytest || r == gotestsum }

// trial collects one test's attempts.
type trial struct {
	from     runner
	attempts []evidence.Attempt
	marked   bool // expected to fail
	skipped  bool
	duration int64
}

// judge gives the testcases of one test a verdict by the usual rules. JUnit records no events, so every failure and
// every error is a finding.
func judge(cases []*testCase, from runner) (evidence.Result, error) {
	t := trial{from: from}
	for i, c := range cases {
		took, err := milliseconds(c.Time)
		if err != nil {
			return evidence.Result{}, err
		}
		t.duration += took
		t.add(c, i == len(cases)-1)
	}
	facts := classify.Test{Marked: t.marked, Skipped: t.skipped}
	for i := range t.attempts {
		t.attempts[i].Number = i
		facts.Attempts = append(facts.Attempts, t.attempts[i].Attempt)
	}
	d := classify.Decide(facts, classify.BySignature)
	return evidence.Result{Verdict: d.Verdict, Reason: d.Reason, Signature: d.Signature, KeyAttempt: d.Key,
		Attempts: len(t.attempts), RetryAttempt: max(len(t.attempts)-1, 0), AttemptList: t.attempts,
		DurationMS: t.duration, ExitCode: d.Verdict.ExitCode()}, nil
}

var (
	// Playwright attaches these only to an attempt that failed. They are all that shows a flaky test by default.
	failureAttachment = regexp.MustCompile(`\[\[ATTACHMENT\|[^\n]*[/\\](?:error-context\.md|test-failed-1\.png)\]\]`)
	retryHeading      = regexp.MustCompile(`(?m)^\s*Retry #\d+ ─`)
)

func (t *trial) add(c *testCase, last bool) {
	failures := slices.Concat(c.Failures, c.Errors)
	flakes := slices.Concat(c.FlakyFailures, c.FlakyErrors)
	_, meantToFail := c.Properties.lookup("fail")
	switch {
	case len(failures) > 0:
		t.addFailed(c, failures[0], flakes)
	case c.Skipped != nil && c.Skipped.Type == "pytest.xfail":
		t.known(*c.Skipped)
	case c.Skipped != nil || slices.Contains([]string{"notrun", "skipped", "disabled"}, c.Status):
		t.fail(slices.Concat(flakes, c.RerunFailures, c.RerunErrors)...)
		t.skipped = true
	case t.from == playwright && meantToFail:
		t.known(problem{Message: c.Properties.get("fail")})
	case t.from == pytest && !last:
		// pytest-rerunfailures leaves an empty testcase for each attempt that it reran.
		t.attempts = append(t.attempts, t.failed(problem{}))
	default:
		t.fail(slices.Concat(flakes, c.RerunFailures, c.RerunErrors)...)
		if t.from == playwright && len(t.attempts) == 0 && failureAttachment.MatchString(c.Output) {
			t.attempts = append(t.attempts, t.failed(problem{}))
		}
		t.pass()
	}
}

func (t *trial) addFailed(c *testCase, p problem, flakes []problem) {
	if strings.HasPrefix(p.headline(), "[XPASS(strict)]") || t.from == playwright && strings.Contains(p.Text, "Expected to fail, but passed.") {
		t.marked = true
		t.pass()
		return
	}
	if len(t.attempts) > 0 && t.attempts[len(t.attempts)-1].Signature != "" && strings.HasPrefix(p.Message, "failed on teardown") {
		return // pytest's second testcase for the same attempt
	}
	// The last word is a failure. What looked like a pass before it, such as a rerun's empty testcase, does not excuse it.
	for i, a := range t.attempts {
		if a.Status == classify.StatusPassed || a.Signature == "" {
			t.attempts[i] = t.failed(p)
		}
	}
	reruns := slices.Concat(flakes, c.RerunFailures, c.RerunErrors)
	t.attempts = append(t.attempts, t.failed(p))
	t.fail(reruns...)
	if t.from == playwright && len(reruns) == 0 {
		for range retryHeading.FindAllString(p.Text, -1) {
			t.attempts = append(t.attempts, t.failed(p))
		}
	}
}

// fail adds attempts that have elements of their own, and their times, which the testcase's leaves out.
func (t *trial) fail(problems ...problem) {
	for _, p := range problems {
		took, _ := milliseconds(p.Time)
		t.attempts, t.duration = append(t.attempts, t.failed(p)), t.duration+took
	}
}

func (t *trial) pass() {
	if n := len(t.attempts); n == 0 || t.attempts[n-1].Status != classify.StatusPassed {
		t.attempts = append(t.attempts, evidence.Attempt{Attempt: classify.Attempt{Status: classify.StatusPassed}})
	}
}

func (t *trial) known(p problem) {
	a := t.failed(p)
	a.UnderKnownIssue, t.marked = true, true
	t.attempts = append(t.attempts, a)
}

// What was received varies between attempts of one failure, so it is kept out of the signature as far as words allow.
var received = regexp.MustCompile(`(?i)\b(?:but was|but got|but found|received|actual)\b.*|\d+`)

func (t *trial) failed(p problem) evidence.Attempt {
	a := evidence.Attempt{Attempt: classify.Attempt{Status: classify.StatusFailed, Judgement: classify.Judgement{Cause: classify.Finding}}}
	message := p.headline()
	same := received.ReplaceAllString(message, "")
	if t.from == playwright {
		message, same = playwrightFailure(p)
	}
	if message != "" {
		a.Signature = classify.Signature("", p.Type, "", same)
		a.Failure = &evidence.Failure{Message: message}
	}
	return a
}

// headline is the first line that says something. gotestsum's message is always "Failed", and Go's output has frames.
func (p problem) headline() string {
	message := p.Message
	if message == "Failed" {
		message = ""
	}
	for line := range strings.Lines(message + "\n" + p.Text + "\n" + p.StackTrace) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "=== ") && !strings.HasPrefix(line, "--- ") {
			return line
		}
	}
	return cmp.Or(p.Message, p.Type)
}
