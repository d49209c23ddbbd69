package bridge

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/page"
)

// incident is one failure with all that is known of it.
type incident struct {
	message
	step step // zero when no step failed
	at   *moment
	line string // the first of the error's message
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
	codeFault      = regexp.MustCompile(`^(ReferenceError|SyntaxError)\b`)
	parsesJSON     = regexp.MustCompile(`(?m)^\s+at JSON\.parse |^SyntaxError: .*\bJSON\b`)
	noNetwork      = regexp.MustCompile(`\b(ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|EPIPE|EPROTO|` +
		`UND_ERR_SOCKET|UND_ERR_CONNECT_TIMEOUT)\b|socket hang up|^aborted$|self.signed certificate|certificate has expired|` +
		`unable to verify the first certificate|does not match certificate|before secure TLS connection`)
)

// clientTimeout is the code with which axios and superagent give up on a request.
const clientTimeout = "ECONNABORTED"

func networkError(text string) string { return noNetwork.FindString(text) }

// expired reports whether the failure is a wait that ran out.
func (in incident) expired() bool {
	return in.TimedOut || in.Thrown.Name == "TimeoutError" || in.Thrown.Code == clientTimeout ||
		callTimeout.MatchString(in.line) || in.step.Assertion && in.step.Waits
}

// kind names the failure without anything that was received.
func (in incident) kind() string {
	t := in.at.seen.Target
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
		return page.Covered
	}
	return page.Unfit
}

// invalid reports whether the step's selector is not valid. A script that it runs on its element can fail in the
// same words, but then the selector has matched.
func (in incident) invalid() bool {
	t := cmp.Or(in.at.seen.Target, &target{})
	return t.Count == 0 && invalidSelector.MatchString(in.line) || invalidSelector.MatchString(t.Error)
}

// countsElements reports whether an assertion is about a list, for which no elements is one more wrong value.
func countsElements(s step) bool {
	return strings.HasSuffix(s.Matcher, "have count") || strings.HasPrefix(s.Expected, "[")
}

func (in incident) summary(f *evidence.Failure) string {
	subject, expected := strings.CutPrefix(f.Step, "expect ")
	switch reason, known := reasons[f.Kind]; {
	case known && expected:
		return fmt.Sprintf("expected %s, but %s", subject, reason)
	case known:
		return fmt.Sprintf("%s: %s", f.Step, reason)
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

var reasons = map[string]string{
	page.Invalid: "the selector is not valid", page.Ambiguous: "several elements match", page.Missing: "nothing matches",
	page.Hidden: "the element is hidden", page.Disabled: "the element is disabled", page.ReadOnly: "the element is read-only",
	page.Covered: "another element covers it", page.Unfit: "the element never became ready",
}

// fairWait is how long a step with no timeout must have waited before the test's running out is blamed on it.
const fairWait = 5 * time.Second

// facts adds what the error tells to what the page's events do.
func (in incident) facts(kind string) classify.Facts {
	f := in.at.facts
	f.Frozen, f.Document.Challenge = in.at.seen.Frozen, cmp.Or(f.Document.Challenge, in.at.seen.Challenge)
	if f.Crash == "" && (crashWords.MatchString(in.line) || in.opens() && strings.Contains(in.line, "has been closed")) {
		f.Crash = in.line
	}
	if f.Harness == "" && f.Crash == "" && (kind == page.Invalid || in.testAtFault()) {
		f.Harness = cmp.Or(firstLine(cmp.Or(in.at.seen.Target, &target{}).Error), in.line)
	}
	if document, failed := in.unreached(f); failed {
		f.Document = document
	}
	if !in.expired() || kind == page.Ambiguous {
		return f
	}
	f.Wait = &classify.Wait{Waited: milliseconds(in.Waited), StepBudget: cmp.Or(milliseconds(in.step.Timeout), fairWait)}
	// A retrying assertion gives up just before the test's time does.
	lastMoment := in.step.Assertion && in.step.Method == "" && in.Budget > 0 && in.Elapsed > in.Budget-500
	if in.TimedOut || lastMoment {
		f.Wait.TestBudget = milliseconds(in.Budget)
	}
	if in.opens() || in.step.Method == "" && browserFixture.MatchString(in.line) {
		f.Wait.Waited = 0 // it is the browser that is slow, and not the app
	}
	switch in.step.Method {
	case "":
		if start, found := in.at.own.unanswered(f.Action); found && !in.step.Assertion {
			f.Action = classify.Span{Start: start, End: in.at.at}
		}
	case "waitForTimeout":
		f.Wait.Waited = 0 // a pause waits for nothing that could be missing
	case "goto", "reload", "goBack", "goForward", "fetch":
		f.Action = classify.Span{Start: in.at.at - f.Wait.Waited - 100*time.Millisecond, End: in.at.at}
		if f.Navigation == "" && !in.at.loaded && in.step.Method != "fetch" {
			f.Navigation = f.Document.URL
		}
	}
	return f
}

// opens reports whether the step was getting a browser, a context or a page.
func (in incident) opens() bool {
	return in.step.Owner == "Browser" || in.step.Method == "newPage" || in.step.Owner == "BrowserType"
}

func (in incident) testAtFault() bool {
	if in.opens() && !in.TimedOut || misuse.MatchString(in.line) {
		return true
	}
	// A reply that is no JSON is the app's doing, as a TypeError can be.
	return codeFault.MatchString(cmp.Or(in.Thrown.Name, in.line)) && !parsesJSON.MatchString(in.Thrown.Stack)
}

// unreached returns what stands for the main document where the page's events show none that failed.
func (in incident) unreached(f classify.Facts) (classify.Document, bool) {
	if match := gotoFailure.FindStringSubmatch(in.line); match != nil && match[1] != "net::ERR_ABORTED" {
		known := f.Document.NetworkError != "" || match[1] == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" && f.Document.Status >= http.StatusBadRequest
		return classify.Document{URL: cmp.Or(match[2], in.step.URL), NetworkError: match[1]}, !known
	}
	if d, failed := in.at.own.outage(f.Action); failed {
		return d, true
	}
	code := networkError(in.Thrown.Code)
	if in.step.Method == "fetch" {
		code = cmp.Or(code, networkError(in.line))
	}
	return classify.Document{URL: cmp.Or(in.step.URL, "a request of the test's own code"), NetworkError: code}, code != ""
}
