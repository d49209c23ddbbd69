package classify

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict is the answer for one test.
type Verdict string

// The fourteen verdicts.
const (
	Secure         Verdict = "SECURE"
	AutoRecover    Verdict = "AUTO_RECOVER"
	Flaky          Verdict = "FLAKY"
	Breached       Verdict = "BREACHED"
	BreachedFlaky  Verdict = "BREACHED_FLAKY"
	HarnessError   Verdict = "HARNESS_ERROR"
	Crashed        Verdict = "CRASHED"
	Blocked        Verdict = "BLOCKED"
	NotReachable   Verdict = "UNREACHABLE"
	TimedOut       Verdict = "TIMED_OUT"
	KnownIssue     Verdict = "KNOWN_ISSUE"
	UnexpectedPass Verdict = "UNEXPECTED_PASS"
	Skipped        Verdict = "SKIPPED"
	Interrupted    Verdict = "INTERRUPTED"
)

// Verdicts lists all verdicts in the order of the verdict table.
func Verdicts() []Verdict {
	return []Verdict{Secure, AutoRecover, Flaky, Breached, BreachedFlaky, HarnessError, Crashed, Blocked,
		NotReachable, TimedOut, KnownIssue, UnexpectedPass, Skipped, Interrupted}
}

var environmentVerdicts = map[Cause]Verdict{
	Harness: HarnessError, Crash: Crashed, Block: Blocked, Unreachable: NotReachable, Timeout: TimedOut,
}

// Status is how one attempt ended.
type Status string

// The ways in which an attempt ends.
const (
	StatusPassed      Status = "passed"
	StatusFailed      Status = "failed"
	StatusSkipped     Status = "skipped"
	StatusInterrupted Status = "interrupted"
)

// Attempt is what a verdict needs to know of one attempt.
type Attempt struct {
	Status Status `json:"status" mask:"never"`
	Judgement
	Signature       string `json:"signature,omitempty" mask:"never"`
	UnderKnownIssue bool   `json:"covered,omitempty"` // it failed under a known-issue mark
	Healed          bool   `json:"healed,omitempty"`
	Renamed         bool   `json:"renamed,omitempty"` // a heal chose an element whose visible name changed
	// LeftPending holds the keys of the requests that it passed without: they were still open, failed, or got no reply.
	LeftPending []string `json:"left_pending,omitempty"`
	// PageErrors holds the uncaught exceptions and the app's own 5xx answers that it passed beside.
	PageErrors []string `json:"page_errors,omitempty"`
}

// Rule decides between BREACHED and BREACHED_FLAKY.
type Rule string

// The verdict rules. The zero value is BySignature.
const (
	BySignature    Rule = "signature"
	ByAttemptCount Rule = "attempt-count"
)

// Test is everything that a verdict is decided from.
type Test struct {
	Attempts []Attempt
	Marked   bool // it, or one of its steps, is marked as a known issue
	Skipped  bool // skipped on purpose, before any attempt
	Stopped  bool // the run ended while it was owed an attempt
}

// Decision is a verdict with its grounds.
type Decision struct {
	Verdict   Verdict
	Reason    string
	Latency   bool
	Signature string
	Key       int       // the attempt that matters as evidence; -1 when there is none
	Attempts  []Attempt // the attempts, with the causes that hindsight gives them
}

// Decide gives a test its verdict.
func Decide(t Test, rule Rule) Decision {
	attempts := withHindsight(t.Attempts)
	d := decide(t, attempts, rule)
	d.Attempts = attempts
	if d.Key >= 0 {
		d.Signature = attempts[d.Key].Signature
	}
	return d
}

func decide(t Test, attempts []Attempt, rule Rule) Decision {
	passes := indexes(attempts, func(a Attempt) bool { return a.Status == StatusPassed })
	failures := indexes(attempts, func(a Attempt) bool { return a.Status == StatusFailed })
	findings := indexes(attempts, func(a Attempt) bool { return a.isFinding() && !a.UnderKnownIssue })
	known := indexes(t.Attempts, func(a Attempt) bool { return a.isFinding() && a.UnderKnownIssue })
	skips := indexes(attempts, func(a Attempt) bool { return a.Status == StatusSkipped })
	last := len(attempts) - 1
	stopped := t.Stopped || last >= 0 && attempts[last].Status == StatusInterrupted

	switch {
	case len(known) > 0 && len(findings) == 0:
		return Decision{Verdict: KnownIssue, Key: known[0], Reason: "marked as a known issue, and it still fails"}
	case t.Marked && len(passes) > 0:
		return Decision{Verdict: UnexpectedPass, Key: passes[0], Reason: "marked as a known issue, but it passed"}
	case len(passes) > 0:
		return passed(attempts, passes, failures, findings)
	case len(findings) > 0:
		return breached(attempts, findings, rule)
	case len(failures) == 0 && (t.Skipped || len(skips) > 0):
		return Decision{Verdict: Skipped, Key: -1, Reason: "skipped on purpose"}
	case last < 0:
		return Decision{Verdict: Interrupted, Key: -1, Reason: "it never started"}
	case stopped || len(failures) == 0:
		return Decision{Verdict: Interrupted, Key: last, Reason: "the run stopped before it had a result"}
	}
	key := failures[len(failures)-1]
	return Decision{Verdict: environmentVerdicts[attempts[key].Cause], Key: key,
		Reason: fmt.Sprintf("no finding in %s: %s", count(len(attempts)), attempts[key].Event)}
}

func passed(attempts []Attempt, passes, failures, findings []int) Decision {
	pass := passes[0]
	key := slices.Concat(findings, failures, passes)[0]
	if healed := indexes(attempts, func(a Attempt) bool { return a.Status == StatusPassed && a.Healed }); healed != nil {
		if len(failures) == 0 {
			key = healed[0]
		}
		return Decision{Verdict: AutoRecover, Key: key,
			Reason: fmt.Sprintf("attempt %d passed with a healed locator", healed[0])}
	}
	if len(failures) == 0 {
		return Decision{Verdict: Secure, Key: pass, Reason: "the first attempt passed"}
	}
	failed := attempts[key]
	if slices.Equal(failures, []int{0}) && pass == 1 && failed.failedByTimeAlone() {
		return Decision{Verdict: Secure, Key: 0, Latency: true,
			Reason: "latency: the retry passed after a timeout in which " + failed.Event}
	}
	why := "a finding"
	if failed.Cause != Finding {
		why = string(failed.Cause) + ": " + failed.Event
	}
	return Decision{Verdict: Flaky, Key: key,
		Reason: fmt.Sprintf("attempt %d failed (%s), and attempt %d passed", key, why, pass)}
}

func breached(attempts []Attempt, findings []int, rule Rule) Decision {
	d := Decision{Verdict: Breached, Key: findings[len(findings)-1]}
	signatures := map[string]bool{}
	for _, i := range findings {
		signatures[attempts[i].Signature] = true
	}
	switch {
	case len(attempts) == 1:
		d.Reason = "a finding in its only attempt"
	case rule == ByAttemptCount:
		d.Verdict, d.Reason = BreachedFlaky, "a finding, and no pass in "+count(len(attempts))
	case len(signatures) > 1:
		d.Verdict = BreachedFlaky
		d.Reason = fmt.Sprintf("%d different failures in %s", len(signatures), count(len(attempts)))
	case len(findings) == 1:
		d.Reason = fmt.Sprintf("a finding in 1 of %s, and no pass", count(len(attempts)))
	default:
		d.Reason = fmt.Sprintf("same failure in %d of %s", len(findings), count(len(attempts)))
	}
	return d
}

// withHindsight turns a timeout or an outage into a finding when a later attempt passed without the awaited replies:
// the test does not need their replies, so they explained nothing.
func withHindsight(attempts []Attempt) []Attempt {
	revised := slices.Clone(attempts)
	for i, a := range attempts {
		if a.Cause == Finding || len(a.Awaited) == 0 {
			continue
		}
		needed := slices.Clone(a.Awaited)
		for _, later := range attempts[i+1:] {
			if later.Status == StatusPassed {
				needed = slices.DeleteFunc(needed, func(key string) bool { return slices.Contains(later.LeftPending, key) })
			}
		}
		if len(needed) == 0 {
			saw := "a later attempt passed without a reply to " + strings.Join(a.Awaited, ", ") + ", so that is background"
			revised[i].Cause, revised[i].Event, revised[i].Service = Finding, saw, ""
			revised[i].Checks = append(slices.Clone(a.Checks), Check{Finding, true, saw})
		}
	}
	return revised
}

func (a Attempt) failedByTimeAlone() bool { return a.Cause == Timeout && !a.Frozen && a.Beside == "" }

func (a Attempt) isFinding() bool { return a.Status == StatusFailed && a.Cause == Finding }

func indexes(attempts []Attempt, keep func(Attempt) bool) []int {
	var found []int
	for i, a := range attempts {
		if keep(a) {
			found = append(found, i)
		}
	}
	return found
}

func count(attempts int) string {
	if attempts == 1 {
		return "1 attempt"
	}
	return fmt.Sprintf("%d attempts", attempts)
}
