package classify

import (
	"slices"
	"strings"
	"testing"
)

func failed(cause Cause, signature string) Attempt {
	return Attempt{Status: StatusFailed, Judgement: Judgement{Cause: cause, Event: "an event"}, Signature: signature}
}

func with(a Attempt, change func(*Attempt)) Attempt {
	change(&a)
	return a
}

// kinds are all the ways in which an attempt can end, as far as a verdict can tell them apart.
var kinds = map[string]Attempt{
	"pass":        {Status: StatusPassed},
	"healed":      {Status: StatusPassed, Healed: true},
	"renamed":     {Status: StatusPassed, Healed: true, Renamed: true},
	"polling":     {Status: StatusPassed, LeftPending: []string{"GET /poll"}},
	"skip":        {Status: StatusSkipped},
	"stop":        {Status: StatusInterrupted},
	"A":           failed(Finding, "a"),
	"B":           failed(Finding, "b"),
	"healedA":     with(failed(Finding, "a"), func(a *Attempt) { a.Healed = true }),
	"known":       with(failed(Finding, "k"), func(a *Attempt) { a.UnderKnownIssue = true }),
	"harness":     failed(Harness, "h"),
	"crash":       failed(Crash, "c"),
	"blocked":     failed(Block, "l"),
	"unreachable": failed(Unreachable, "u"),
	"slow":        with(failed(Timeout, "t"), func(a *Attempt) { a.Awaited = []string{"GET /api", "GET /poll"} }),
	"poll":        with(failed(Timeout, "t"), func(a *Attempt) { a.Awaited = []string{"GET /poll"} }),
	"frozen":      with(failed(Timeout, "f"), func(a *Attempt) { a.Frozen = true }),
}

func story(words string) Test {
	var test Test
	for word := range strings.FieldsSeq(words) {
		switch word {
		case "marked":
			test.Marked = true
		case "skipped":
			test.Skipped = true
		case "stopped":
			test.Stopped = true
		default:
			test.Attempts = append(test.Attempts, kinds[word])
		}
	}
	return test
}

func TestVerdictTable(t *testing.T) {
	for words, want := range map[string]Verdict{
		"pass": Secure, "pass pass": Secure, "slow pass": Secure, "slow polling": Secure,
		"healed": AutoRecover, "A healed": AutoRecover, "slow healed": AutoRecover,
		"A pass": Flaky, "crash pass": Flaky, "frozen pass": Flaky, "slow slow pass": Flaky, "poll polling": Flaky,
		"healedA pass": Flaky, "pass A": Flaky, "pass slow pass": Flaky,
		"A": Breached, "A A A": Breached, "A unreachable": Breached, "crash A": Breached, "healedA A": Breached,
		"A skip": Breached, "A stop": Breached, "A stopped": Breached, "marked A known": Breached,
		"A B": BreachedFlaky, "A crash B A": BreachedFlaky,
		"harness": HarnessError, "blocked crash": Crashed, "crash blocked": Blocked, "marked unreachable": NotReachable,
		"slow frozen": TimedOut, "poll poll": TimedOut, "crash skip": Crashed,
		"marked known": KnownIssue, "marked crash known": KnownIssue,
		"marked pass": UnexpectedPass, "marked slow healed": UnexpectedPass,
		"skipped": Skipped, "skip": Skipped, "marked skipped stopped": Skipped,
		"": Interrupted, "stop": Interrupted, "crash stop": Interrupted, "crash stopped": Interrupted,
	} {
		if got := Decide(story(words), BySignature); got.Verdict != want {
			t.Errorf("%q is %s (%s), want %s", words, got.Verdict, got.Reason, want)
		}
	}
}

func TestAttemptCountRule(t *testing.T) {
	for words, want := range map[string]Verdict{
		"A": Breached, "A A": BreachedFlaky, "crash A": BreachedFlaky, "A pass": Flaky, "crash crash": Crashed,
	} {
		if got := Decide(story(words), ByAttemptCount).Verdict; got != want {
			t.Errorf("%q is %s, want %s", words, got, want)
		}
	}
}

func TestTheAttemptThatMatters(t *testing.T) {
	for words, want := range map[string]int{
		"pass": 0, "A pass": 0, "crash A pass": 1, "A unreachable": 0, "A A": 1, "crash blocked": 1, "A healed": 0, "skipped": -1,
	} {
		if got := Decide(story(words), BySignature).Key; got != want {
			t.Errorf("%q: attempt %d matters, want %d", words, got, want)
		}
	}
}

func TestEverySequenceOfUpToFourAttempts(t *testing.T) {
	seen := map[Verdict]bool{}
	var extend func(attempts []Attempt)
	extend = func(attempts []Attempt) {
		has := func(is func(Attempt) bool) bool { return slices.ContainsFunc(attempts, is) }
		passed := has(func(a Attempt) bool { return a.Status == StatusPassed })
		anyFailure := has(func(a Attempt) bool { return a.Status == StatusFailed })
		finding := has(Attempt.isFinding)
		unexpected := has(func(a Attempt) bool { return a.isFinding() && !a.UnderKnownIssue })
		covered := has(func(a Attempt) bool { return a.UnderKnownIssue })
		for _, test := range []Test{
			{Attempts: attempts, Marked: covered}, {Attempts: attempts, Marked: true}, {Attempts: attempts, Marked: covered, Stopped: true},
		} {
			for _, rule := range []Rule{BySignature, ByAttemptCount} {
				d := Decide(test, rule)
				v := d.Verdict
				seen[v] = true
				bug := v == Breached || v == BreachedFlaky
				for _, c := range []struct {
					broken  bool
					promise string
				}{
					{finding && v == Secure, "a finding is never SECURE"},
					{!passed && v.ExitCode() == ExitOK && v != KnownIssue && v != Skipped, "without a pass nothing is green"},
					{!passed && unexpected && !bug, "a finding is never hidden"},
					{bug && (passed || !unexpected), "an outage is never a bug"},
					{v == Skipped && anyFailure, "a skip hides no failure"},
					{v == KnownIssue && (!covered || unexpected), "a mark covers only what it marks"},
					{d.Latency && v != Secure, "latency is a kind of SECURE"},
					{d.Reason == "" || d.Key >= len(attempts), "there is a reason and an attempt"},
				} {
					if c.broken {
						t.Fatalf("%s, but %+v is %s", c.promise, test, v)
					}
				}
			}
		}
		for _, kind := range kinds {
			if len(attempts) < 4 {
				extend(append(slices.Clip(attempts), kind))
			}
		}
	}
	extend(nil)
	for _, v := range Verdicts() {
		if !seen[v] {
			t.Errorf("no sequence is %s", v)
		}
	}
}

func TestFailOn(t *testing.T) {
	for _, c := range []struct {
		failOn          FailOn
		refused, passed []string
	}{
		{FailOn{}, nil, []string{"A pass", "slow pass", "renamed"}},
		{FailOn{Flaky: true}, []string{"A pass", "crash healed"}, []string{"pass", "slow pass", "healed"}},
		{FailOn{Latency: true}, []string{"slow pass"}, []string{"pass", "A pass"}},
		{FailOn{Healed: true}, []string{"healed", "renamed"}, []string{"healedA pass"}},
		{FailOn{Renamed: true}, []string{"renamed"}, []string{"healed"}},
	} {
		for _, words := range slices.Concat(c.refused, c.passed) {
			if got := c.failOn.Refuses(Decide(story(words), BySignature)); (got != "") != slices.Contains(c.refused, words) {
				t.Errorf("%+v on %q refuses %q", c.failOn, words, got)
			}
		}
	}
}

func TestWorst(t *testing.T) {
	if got := []int{Worst(), Worst(0, 3), Worst(3, 1), Worst(1, 2), Worst(1, 130, 3)}; !slices.Equal(got, []int{0, 3, 1, 2, 130}) {
		t.Errorf("got %v", got)
	}
}
