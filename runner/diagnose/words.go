package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"retrial/evidence"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// advice is what is known of a kind of flake.
type advice struct {
	headline string
	blame    string // why the fault lies where it does
	fix      string
	limit    string // what the experiment cannot show
}

const serversFix = "the experiment brings the server's part with it, so it cannot show that the server was fixed: "

var adviceByCause = map[evidence.FlakeCause]advice{
	evidence.EarlyStep: {
		"a race in the app", "the app's, because a quick user or a slow network meets it too",
		"keep the control disabled until the page is ready for it, and do not overwrite what was entered meanwhile", "",
	},
	evidence.LateStep: {
		"a step that comes too late", "the test's, because it counts on being quicker than the page",
		"check what is short-lived right after the action that shows it, or wait for the page to settle and check that", "",
	},
	evidence.RequestOrder: {
		"a race between two requests", "the app's, because a network does not keep requests in order",
		"drop or cancel a reply that a later request has superseded, or send the second request only when the first has ended", "",
	},
	evidence.SlowReply: {
		"an app that is sometimes too slow", "the app's if that wait is too long for a user, and otherwise the test's",
		"make the slow case quicker, or give the step a longer timeout",
		serversFix + "it passes only once the test waits long enough",
	},
	evidence.ErrorReply: {
		"a request that sometimes fails", "the app's, because its server fails and its page does not recover",
		"find the error in the server's log at that time; have the page try again where that is safe",
		serversFix + "it passes only once the page recovers from the error",
	},
	evidence.VaryingReply: {
		"a reply that varies", "the app's if the reply should always be the same, and otherwise the test's",
		"make the reply deterministic, for example by sorting it, or have the test accept each reply that is right",
		serversFix + "it passes only once the page or the test copes with that reply",
	},
	evidence.Randomness: {
		"randomness in the page", "the test's if each outcome is intended, and otherwise the app's",
		"let the test fix the choice, with a flag or a seed, or have it accept each outcome",
		"a seed gives the same numbers only while the page draws them in the same order, so repeat the test too after a fix",
	},
	evidence.Clock: {
		"the time of the run", "the test's if the page is meant to change with the time, and otherwise the app's",
		"set the clock in the test, or have the page handle that moment",
		"the experiment shifts the page's clock, and not the server's or the test's",
	},
	evidence.SlowCPU: {
		"a slow CPU", "the app's if it takes some work to be done after a fixed time, and the test's if the test does",
		"wait for the work itself, and not for a length of time; or run fewer workers on that machine",
		"how slow the experiment is depends on the machine, so a pass elsewhere does not prove a fix",
	},
	evidence.TestOrder: {
		"the order of tests", "the tests', because they share data",
		"have each test set up data of its own, such as its own user", "",
	},
	evidence.Collision: {
		"a collision with a parallel test", "the tests', because they share data",
		"have each test set up data of its own, such as its own user", "",
	},
}

var earlyReadAdvice = advice{
	"a test that does not wait", "the test's, because it reads once what the page shows only later",
	"use an assertion that waits, such as toHaveText, in place of a sleep or a single read", "",
}

func adviceOn(h *hypothesis) advice {
	if h.cause == evidence.EarlyStep && h.fault == evidence.TestFault {
		return earlyReadAdvice
	}
	usual := adviceByCause[h.cause]
	if h.cause == evidence.LateStep && len(h.forced.Pauses) > 0 {
		usual.limit = "the experiment pauses that step wherever it stands, so it cannot show that moving the step helps: " +
			"it passes only once the step need not be quick"
	}
	return usual
}

var loosePosition = regexp.MustCompile(`:\*$`)

// mention names an event inside a sentence.
func mention(e specs.Event) string {
	if e.Kind == specs.TimerEvent {
		e.Text = strings.Replace(loosePosition.ReplaceAllString(e.Text, ""), " * ms", "", 1)
	}
	if slices.Contains(conditions.InPage(), e.Kind) {
		return "the " + string(e.Kind) + " " + strings.TrimPrefix(e.String(), string(e.Kind)+" ")
	}
	return e.String()
}

// hasEnded is a clause that says that an event is over.
func hasEnded(e specs.Event) string {
	return mention(e) + map[specs.EventKind]string{
		specs.RequestEvent: " has been answered", specs.TimerEvent: " has fired", specs.AnimationEvent: " has ended",
		specs.MessageEvent: " has arrived",
	}[e.Kind]
}

// culprit is a request's path and query, or else what the page called.
func culprit(e specs.Event) string {
	if e.Kind == specs.RequestEvent {
		_, address, _ := strings.Cut(e.Text, " ")
		return address
	}
	return strings.TrimPrefix(strings.TrimPrefix(mention(e), "the "), "timer ")
}

func brief(d time.Duration) string {
	if d >= time.Second {
		d = d.Round(100 * time.Millisecond)
	}
	return max(d, time.Millisecond).String()
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
