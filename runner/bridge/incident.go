package bridge

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
)

// incident is one of Playwright's errors, with the step that threw it and what its locator matched then.
type incident struct {
	message
	step   step    // zero when no step failed
	target *target // nil if the page was not asked
	line   string  // the first of the error's message
}

// The fixed words of Playwright and Node. They are matched only where no page or author can put words of its own.
var (
	invalidSelector = regexp.MustCompile(`^(\w+\.[\w$]+: )?(\w*Error: |DOMException: )*(Unexpected token|Unsupported token|Unknown engine|` +
		`Unknown attribute|Malformed selector|Error while parsing selector|Failed to execute '(querySelector|querySelectorAll|evaluate)'|` +
		`Document\.evaluate|(Document|Element)\.querySelector)`)
	callTimeout = regexp.MustCompile(`^(\w*Error: )?[\w.$]+: (Timeout \d+ms exceeded|Request timed out after)`)
	gotoFailure = regexp.MustCompile(`^(?:Error: )?\w+\.(?:goto|reload|goBack|goForward): (net::ERR_\w+|NS_ERROR_\w+)(?: at (\S+))?`)
	crashWords  = regexp.MustCompile(`^(Error: )?[\w.$]+: (Target crashed|Page crashed|Navigation failed because page crashed)`)
	misuse      = regexp.MustCompile(`^(Error: )?([\w.$]+: (Unknown key|Protocol error \(Page\.navigate\): Cannot navigate to invalid URL|Invalid URL)|` +
		`browserType\.|` + workerDied + `|Test not found in the worker process|A snapshot doesn't exist at|` +
		`Cannot find module|Error reading storage state from)`)
	// browserFixture is the time running out in one of Playwright's own fixtures.
	browserFixture = regexp.MustCompile(`^(Test timeout of \d+ms exceeded while setting up|Tearing down) "(page|context|browser)"`)
	// namedError is an error's first line, after the name of the call that brought it out of the page, if any.
	namedError = regexp.MustCompile(`^(?:(?:Error: )?\w+\.[\w$]+: )?(\w+Error): (.*)`)
)

// clientTimeout is the code with which axios and superagent give up on a request.
const clientTimeout = "ECONNABORTED"

// expired reports whether the failure is a wait that ran out.
func (in incident) expired() bool {
	return in.TimedOut || in.Thrown.Name == "TimeoutError" || in.Thrown.Code == clientTimeout ||
		callTimeout.MatchString(in.line) || in.step.Assertion && in.step.Waits
}

// kind names the failure without anything that was received.
func (in incident) kind() string {
	t := in.target
	switch {
	case in.step.Locator != "" && in.invalid():
		return page.Invalid
	case in.step.Locator != "" && (t == nil || t.Count != 1) && strings.Contains(in.Thrown.Message, "strict mode violation"):
		return page.Ambiguous
	case t != nil && t.Error == "" && t.Count == 0 && in.expired() && !countsElements(in.step):
		return page.Missing
	case in.step.Assertion:
		return page.Mismatch
	case !in.expired():
		return "error"
	case in.step.Locator == "":
		return "timeout"
	case t == nil || t.Error != "":
		return page.NoAnswer
	case t.Hidden:
		return page.Hidden
	case t.Disabled:
		return page.Disabled
	case t.ReadOnly && in.step.Method == "fill":
		return page.ReadOnly
	case strings.Contains(in.Thrown.Message, "intercepts pointer events"):
		return page.Obscured
	}
	return page.Unfit
}

// invalid reports whether the step's selector is not valid. A script that it runs on its element can fail in the
// same words, but then the selector has matched.
func (in incident) invalid() bool {
	t := cmp.Or(in.target, &target{})
	return t.Count == 0 && invalidSelector.MatchString(in.line) || invalidSelector.MatchString(t.Error)
}

// countsElements reports whether an assertion is about a list, for which no elements is one more wrong value.
func countsElements(s step) bool {
	return strings.HasSuffix(s.Matcher, "have count") || strings.HasPrefix(s.Expected, "[")
}

func (in incident) summary(f *evidence.Failure) string {
	subject, expected := strings.CutPrefix(f.Step, "expect ")
	switch obstacle := attempt.Obstacle(f.Kind, "it"); {
	case obstacle != "" && expected:
		return fmt.Sprintf("expected %s, but %s", subject, obstacle)
	case obstacle != "":
		return fmt.Sprintf("%s: %s", f.Step, obstacle)
	case in.TimedOut && in.step.Place.File != "":
		return fmt.Sprintf("%s: %s", f.Step, in.line)
	case f.Kind != page.Mismatch:
		return in.line
	case f.Received == "":
		return f.Step + " did not hold"
	case expected:
		return fmt.Sprintf("expected %s, got %s", subject, f.Received)
	}
	return fmt.Sprintf("%s got %s", f.Step, f.Received)
}

// failure says in the core's terms what Playwright's error tells. The caller adds the place and the words.
func (in incident) failure() attempt.Failure {
	f := attempt.Failure{Wait: in.wait(), Thrown: in.exception(), Unreached: in.unreached()}
	f.Kind = in.kind()
	f.OfValue = in.step.Assertion && in.step.Method == ""
	f.AwaitsOwn = in.step.Method == "fetch" || in.step.Method == "" && !in.step.Assertion
	f.Navigating = in.step.navigates()
	if crashWords.MatchString(in.line) || in.opens() && strings.Contains(in.line, "has been closed") {
		f.Crash = in.line
	}
	if f.Kind == page.Invalid || in.opens() && !in.TimedOut || misuse.MatchString(in.line) {
		f.ToolFault = cmp.Or(firstLine(cmp.Or(in.target, &target{}).Error), in.line)
	}
	return f
}

// fairWait is how long a step with no timeout must have waited before the test's running out is blamed on it.
const fairWait = 5 * time.Second

func (in incident) wait() *classify.Wait {
	if !in.expired() || in.kind() == page.Ambiguous {
		return nil
	}
	wait := &classify.Wait{Waited: milliseconds(in.Waited), StepBudget: cmp.Or(milliseconds(in.step.Timeout), fairWait)}
	// A retrying assertion gives up just before the test's time does.
	gaveUpAtTheEnd := in.step.Assertion && in.step.Method == "" && in.Budget > 0 && in.Elapsed > in.Budget-500
	if in.TimedOut || gaveUpAtTheEnd {
		wait.TestBudget = milliseconds(in.Budget)
	}
	wait.NotOnApp = in.opens() || in.step.Method == "waitForTimeout" || in.step.Method == "" && browserFixture.MatchString(in.line)
	return wait
}

// opens reports whether the step was getting a browser, a context or a page.
func (in incident) opens() bool {
	return in.step.Owner == "Browser" || in.step.Method == "newPage" || in.step.Owner == "BrowserType"
}

// exception returns what the test's code threw, or what a script threw that it ran in the page.
func (in incident) exception() *attempt.Thrown {
	t := &attempt.Thrown{Name: in.Thrown.Name, Message: in.Thrown.Message, Stack: plain(in.Thrown.Stack), InPage: in.step.evaluates()}
	if match := namedError.FindStringSubmatch(in.line); match != nil && (t.InPage || t.Name == "") {
		t.Name, t.Message = match[1], match[2]
	}
	return t
}

// unreached returns the network failure that the error itself names, of a navigation or of the test's own request.
func (in incident) unreached() *classify.Document {
	if match := gotoFailure.FindStringSubmatch(in.line); match != nil && classify.IsNetworkFailure(match[1]) {
		return &classify.Document{URL: cmp.Or(match[2], in.step.URL), NetworkError: match[1]}
	}
	code := in.Thrown.Code
	if in.step.Method == "fetch" && !classify.IsNetworkFailure(code) {
		_, code, _ = strings.Cut(in.line, ": ")
	}
	if !classify.IsNetworkFailure(code) {
		return nil
	}
	return &classify.Document{URL: cmp.Or(in.step.URL, "a request of the test's own code"), NetworkError: code}
}
