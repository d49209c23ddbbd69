package classify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

func timedOut(f Facts) (Judgement, bool) {
	switch {
	case f.Wait == nil:
		return saw("the step failed at once, before any time ran out"), false
	case f.DeadServer != "":
		return saw(f.DeadServer), false
	case f.loops():
		return saw(fmt.Sprintf("the page was in a loop: it had loaded %d times since the latest action", f.Documents)), false
	case f.onErrorPage() && !f.Wait.cutShort():
		return saw(f.Document.String() + ", and more time would not mend an error page"), false
	}
	j, look := Judgement{Beside: f.troubleBesideTheWait()}, f.SecondLook
	// A poll ends now and then whatever the step waits for, so its end alone does not show that the app was slow.
	late := keysOf(f.requestsWhere(func(r Request) bool { return r.setOff && !r.repeats && slices.Contains(look.After, r.key) }))
	hasWaitedLong := f.At-f.Action.End > f.Wait.StepBudget
	switch {
	case f.Frozen:
		j.Event = "the page was frozen"
		return j, true
	case look.Result == Holds && (len(late) > 0 || j.Beside == ""):
		j.Event = fmt.Sprintf("the app was slow: the step's condition held %s later, once %s had ended",
			look.Took.Round(100*time.Millisecond), listed(look.After))
		return j, true
	case f.Navigation == "" && f.Wait.cutShort() && (j.Beside == "" || !hasWaitedLong):
		j.Event = fmt.Sprintf("the test's %s ran out while its steps kept passing", f.Wait.TestBudget)
		return j, true
	}
	switch open := keysOf(f.OpenSinceAction()); {
	case f.Navigation != "":
		j.Event, j.Service = "the navigation to "+f.Navigation+" had not finished", originOf(f.Navigation)
	case len(open) > 0:
		j.Event, j.Awaited = listed(open)+", set off by the latest action, had not finished", open
	case look.Result == CannotTell && len(late) > 0:
		j.Event, j.Awaited = listed(late)+" ended only after the wait", late
	case j.Beside != "":
		return saw(j.Beside), false
	case look.Result == DoesNotHold:
		return saw(listed(look.After) + " ended after the wait, and the step's condition still did not hold"), false
	default:
		return saw("the wait ended on a settled page"), false
	}
	if j.Beside != "" && (hasWaitedLong || !f.Wait.cutShort()) {
		return saw(j.Event + ", but " + j.Beside), false
	}
	return j, true
}

// troubleBesideTheWait names an error status or an exception that the latest action met, or returns "".
func (f Facts) troubleBesideTheWait() string {
	for _, r := range f.consequences() {
		if r.Kind != Own && r.outage() != "" && !r.Tolerated {
			return "the latest action also got an error: " + f.describe(r)
		}
	}
	return f.defect(endOfTime, endOfTime)
}

func listed(keys []string) string {
	if len(keys) > 1 {
		return fmt.Sprintf("%s (and %d more)", keys[0], len(keys)-1)
	}
	return cmp.Or(strings.Join(keys, ""), "the navigation")
}

// NeedsSecondLook reports whether letting the open requests end could change the failure's cause.
func (f Facts) NeedsSecondLook() bool {
	f = f.withRoles()
	decided := f.Harness != "" || f.Crash != "" || f.DeadServer != "" || f.Frozen || f.Ambiguous
	if f.Wait == nil || decided || f.Wait.cutShort() || f.loops() || f.onErrorPage() {
		return false
	}
	return f.Navigation != "" || len(f.WorthWaitingFor()) > 0 && !FindCause(f).Cause.IsOutage()
}

// A page in a loop is always in the middle of a navigation, and more time would not help it.
const (
	navigationLoop = 10 // more documents than any chain of script redirects has
	reloadLoop     = 2  // answers from the address that is being loaded yet again
)

func (f Facts) loops() bool {
	answers := 0
	for _, r := range f.Requests {
		if r.URL == f.Navigation && r.Start >= f.Action.Start && !r.Pending {
			answers++
		}
	}
	return f.Documents >= navigationLoop || f.Documents >= reloadLoop && answers >= reloadLoop
}

// onErrorPage reports whether the page shows an error that no step asked for, and is not on its way elsewhere.
func (f Facts) onErrorPage() bool {
	return f.Document.IsErrorPage() && (f.Navigation == "" || f.Navigation == f.Document.URL)
}

// cutShort reports whether the test's time ran out before the last step had a fair wait of its own.
func (w Wait) cutShort() bool {
	fair := w.TestBudget / 2
	if w.StepBudget > 0 {
		fair = min(fair, w.StepBudget)
	}
	return w.Waited < fair || w.NotOnApp && w.TestBudget > 0
}
