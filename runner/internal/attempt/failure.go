package attempt

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/page"
)

// FrozenAfter is how long a page may leave a trivial script unanswered before it counts as frozen.
const FrozenAfter = 3 * time.Second

// State is how things stood on a page at one time. The suite fills in what only a look at the page can tell.
type State struct {
	Frozen     bool   // it did not answer within FrozenAfter
	Challenge  string // what the engine's `challenge` gave
	LoginPage  string // what the engine's `loginAddress` gave
	Screenshot []byte

	page   string
	at     time.Duration
	loaded bool
	facts  classify.Facts
}

// State notes how things stand on a page; "" is the page that navigated last.
func (r *Recorder) State(page string) *State {
	return &State{page: page, at: r.Now(), loaded: r.Navigation(page).Loaded, facts: r.Facts(page)}
}

// Documents is how many documents the page had shown since the latest action began.
func (s *State) Documents() int { return s.facts.Documents }

// Mark is the kind of known-issue mark that a failing step stands under.
type Mark int

// The kinds of mark.
const (
	Unmarked Mark = iota
	TestMarked
	StepMarked
)

// Failure is a step that failed, as its suite saw it.
type Failure struct {
	evidence.Failure
	Identity Identity
	Mark     Mark
	Wait     *classify.Wait // the wait that ran out; nil when the step failed at once

	// What the suite's own error says, where events may not.
	ToolFault string             // the test or its tooling is at fault
	Crash     string             // the browser or the page has died
	Thrown    *Thrown            // the exception of a script of the test's
	Unreached *classify.Document // a navigation or a request of the test's own failed like this

	Loading    string // a URL that the step was still waiting for
	Navigating bool   // the step was a navigation, and so waited for the page's load event
	// AwaitsOwn means that the step, or code outside any step, may have been waiting for a request of the test's own.
	AwaitsOwn bool
	OffPage   bool // the step did not use the page, so the page's state explains nothing
	OfValue   bool // it is an assertion on a plain value, which may be about the page's status itself
}

// Identity is what makes two failures the same, across attempts and runs. Nothing that was received is in it.
type Identity struct {
	Step     string // tells the step from the test's others, and stays the same when lines move
	Locator  string // as its author wrote it
	Expected string // likewise
}

// Thrown is an exception that came out of the test's own code, or out of a script that it ran in the page.
type Thrown struct {
	Name, Message, Stack string
	InPage               bool
}

// Failed turns a failure into the attempt's outcome.
func (r *Recorder) Failed(s *State, f Failure) Outcome {
	facts := r.factsOf(s, f)
	o := Outcome{
		Status: classify.StatusFailed, Failure: &f.Failure, Judgement: classify.FindCause(facts), Screenshot: s.Screenshot,
		Signature: classify.Signature(f.Identity.Step, f.Kind, f.Identity.Locator, f.Identity.Expected),
		Permanent: f.Kind == page.Invalid, Clues: facts.JustBefore(),
	}
	o.UnderKnownIssue = f.Mark == StepMarked || f.Mark == TestMarked && (f.OfValue || !facts.IsDeadPage())
	if redirect := loginRedirect(facts, s.LoginPage); redirect != "" {
		o.Clues = append(o.Clues, classify.Clue{Text: redirect})
	}
	for _, clue := range o.Clues {
		f.JustBefore = append(f.JustBefore, clue.Text)
	}
	if why, _ := facts.Unsound(); why != "" || o.Judgement.Cause != classify.Finding {
		f.Refusal = nil // an element that is missing from such a page does not make its locator dead
	}
	o.Leftover = r.leftover(facts, f, o)
	for _, check := range o.Judgement.Checks {
		r.Log().Debug().Str("cause", string(check.Cause)).Bool("fits", check.Matched).Str("saw", check.Saw).Msg("cause checked")
	}
	return o
}

// factsOf adds what the suite saw to what the events say.
func (r *Recorder) factsOf(s *State, f Failure) classify.Facts {
	facts := s.facts
	facts.At = s.at
	facts.Wait, facts.Frozen, facts.Ambiguous = f.Wait, s.Frozen, f.Kind == page.Ambiguous
	facts.Document.Challenge = cmp.Or(facts.Document.Challenge, s.Challenge)
	if f.OffPage {
		own := slices.DeleteFunc(slices.Clone(facts.Requests), func(q classify.Request) bool { return q.Kind != classify.Own })
		facts = classify.Facts{Wait: f.Wait, Action: facts.Action, Requests: own, DeadServer: facts.DeadServer}
	}
	if f.Unreached != nil && classify.FindCause(facts).Cause == classify.Finding {
		facts.Document = *f.Unreached
	}
	facts.Navigation = cmp.Or(facts.Navigation, f.Loading)
	if f.Navigating && f.Wait != nil {
		facts.Action = classify.Span{Start: s.at - f.Wait.Waited - messageDelay, End: s.at}
		if !s.loaded {
			facts.Navigation = cmp.Or(facts.Navigation, facts.Document.URL)
		}
	}
	isAwaited := func(q classify.Request) bool {
		return q.Kind == classify.Own && q.Pending && q.Start >= facts.Action.Start
	}
	if i := slices.IndexFunc(facts.Requests, isAwaited); f.AwaitsOwn && i >= 0 {
		facts.Action = classify.Span{Start: facts.Requests[i].Start, End: s.at}
	}
	// News of a death can trail the failure that it caused.
	r.mu.Lock()
	facts.Harness, facts.Crash = r.lost, cmp.Or(r.crash, f.Crash)
	r.mu.Unlock()
	if f.Kind == page.Invalid || facts.Crash == "" {
		facts.Harness = cmp.Or(facts.Harness, f.ToolFault)
	}
	if facts.Crash == "" && f.Thrown != nil && f.Thrown.isFaultOfTheTest(facts) {
		facts.Harness = cmp.Or(facts.Harness, f.Message)
	}
	return facts
}

// messageDelay allows for the time between a step's start and the news of it.
const messageDelay = 100 * time.Millisecond

var (
	parsesJSON = regexp.MustCompile(`(?m)^\s+at JSON\.parse |^SyntaxError: .*\bJSON\b`)
	// stackFrame matches a line of a stack, as V8, SpiderMonkey and JavaScriptCore write it.
	stackFrame = regexp.MustCompile(`(?m)^\s+at .*$|^[^@\s]*@.*:\d+:\d+$`)
	appScript  = regexp.MustCompile(`\b(https?|webpack(-internal)?)://`)
)

// ParsesJSON reports whether an error's text or stack is that of JSON.parse, which a wrong reply can cause.
func ParsesJSON(text string) bool { return parsesJSON.MatchString(text) }

// isFaultOfTheTest reports whether the exception is a slip in the test's own code. A TypeError is not, since a wrong
// reply can cause one.
func (t Thrown) isFaultOfTheTest(facts classify.Facts) bool {
	if t.Name != "SyntaxError" && t.Name != "ReferenceError" || ParsesJSON(t.Name+": "+t.Message+"\n"+t.Stack) {
		return false
	}
	// Firefox gives an evaluated script the page's address, followed by "> eval".
	if thrower := stackFrame.FindString(t.Stack); appScript.MatchString(thrower) && !strings.Contains(thrower, "> eval") {
		return false
	}
	headline, _, _ := strings.Cut(t.Message, "\n")
	rethrown := slices.ContainsFunc(facts.PageErrors, func(e classify.PageError) bool { return strings.HasSuffix(e.Text, headline) })
	lacksAppCode := t.InPage && t.Name == "ReferenceError" && facts.ScriptTrouble() != ""
	return !rethrown && !lacksAppCode
}

// loginRedirect points out that the page shows a login form at another address than the one that was asked for.
func loginRedirect(facts classify.Facts, loginPage string) string {
	shown, err := url.Parse(loginPage)
	if loginPage == "" || err != nil {
		return ""
	}
	for _, q := range facts.Requests {
		if q.Kind != classify.MainPage || q.Start < facts.Action.Start {
			continue
		}
		if asked, err := url.Parse(q.URL); err == nil && asked.Host+asked.Path+asked.Fragment != shown.Host+shown.Path+shown.Fragment && q.Method == "GET" {
			shown.RawQuery, shown.User = "", nil
			return fmt.Sprintf("GET %s was redirected to a login page, %s: the test may not be logged in", cmp.Or(asked.EscapedPath(), "/"), shown)
		}
		break
	}
	return ""
}
