package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// gatherRepairs lists what the run found out about its broken locators, in the order of their places.
func gatherRepairs(results []evidence.Result) []*Repair {
	var repairs []*Repair
	for _, passing := range []bool{true, false} {
		for _, result := range results {
			if (result.Verdict == classify.AutoRecover) == passing {
				repairs = addHeals(repairs, result)
			}
		}
	}
	for _, r := range repairs {
		for _, result := range results {
			r.checkAgainst(result)
		}
	}
	for _, result := range results {
		repairs = addFailedLocator(repairs, result)
	}
	slices.SortStableFunc(repairs, func(a, b *Repair) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return repairs
}

func lastAttempt(result evidence.Result) evidence.Attempt {
	if len(result.AttemptList) == 0 {
		return evidence.Attempt{}
	}
	return result.AttemptList[len(result.AttemptList)-1]
}

func isAssertion(step string) bool { return strings.HasPrefix(step, "expect") }

// addHeals adds a result's heals. Those of a test that went on to fail have passed the same checks as any other, but
// nothing has confirmed them, so one onto an element with a new name is only offered.
func addHeals(repairs []*Repair, result evidence.Result) []*Repair {
	heals, failedLater := result.Heals, len(result.Heals) == 0
	if failedLater {
		heals = lastAttempt(result).Heals
	}
	for _, heal := range heals {
		i := slices.IndexFunc(repairs, func(r *Repair) bool { return r.is(heal) })
		if i < 0 {
			r := &Repair{Heal: heal, Picture: result.HealScreenshot(heal), by: result.Test}
			if failedLater {
				r.Note = fmt.Sprintf("%s failed at a later step", whoRan(result.Test))
			}
			if failedLater && heal.Renamed {
				r.State = Offered
			}
			repairs = append(repairs, r)
			continue
		}
		switch r := repairs[i]; {
		case r.To == heal.To:
		case isAssertion(heal.Step) && !isAssertion(r.Step):
			// One line serves an action and an assertion. The assertion's locator is not worded by the value that it checks.
			r.To, r.Step = heal.To, heal.Step
		case isAssertion(heal.Step) == isAssertion(r.Step):
			r.refuse("%s healed it so, but %s healed it to %s", whoRan(r.by), whoRan(result.Test), heal.To)
		}
	}
	return repairs
}

// checkAgainst refuses a repair that would be wrong for the same test on another browser, device or example.
func (r *Repair) checkAgainst(other evidence.Result) {
	sameTest := other.ID == r.by.ID || other.Line > 0 && other.File == r.by.File && other.Line == r.by.Line
	switch last := lastAttempt(other); {
	case !sameTest, slices.ContainsFunc(last.Heals, r.is):
	case last.Status == classify.StatusPassed && len(other.AttemptList) > 0:
		r.refuse("%s healed it, but %s passed without that", whoRan(r.by), whoRan(other.Test))
	case last.Failure != nil && last.Failure.Refusal != nil && last.Failure.Refusal.Reason != "" && last.Failure.Locator == r.From:
		r.refuse("%s healed it, but %s refused to", whoRan(r.by), whoRan(other.Test))
	}
}

// addFailedLocator adds the locator at which a test failed: as an offer if its heal was refused, or else, if it is an
// assertion's, with the repair that the same locator got elsewhere.
func addFailedLocator(repairs []*Repair, result evidence.Result) []*Repair {
	f := lastAttempt(result).Failure
	if f == nil {
		return repairs
	}
	var r *Repair
	same := slices.DeleteFunc(slices.Clone(repairs), func(r *Repair) bool { return r.From != f.Locator || r.State != Editable })
	switch {
	case f.Refusal != nil && f.Refusal.Offer != nil:
		offer := *f.Refusal.Offer
		r = &Repair{Heal: offer, State: Offered, Note: "not healed: " + f.Refusal.Reason, Picture: result.HealScreenshot(offer)}
	case f.Kind != "missing" || !isAssertion(f.Step) || f.LocatorAt == nil || len(same) == 0:
		return repairs
	case slices.ContainsFunc(same, func(r *Repair) bool { return r.To != same[0].To }):
		return repairs // the locator stands for several elements
	default:
		r = &Repair{Heal: same[0].Heal, Note: fmt.Sprintf("an assertion on the locator that was healed at %s", same[0].Place)}
		r.Place, r.FileDigest = f.LocatorAt.Place, f.LocatorAt.FileDigest
	}
	if slices.ContainsFunc(repairs, func(other *Repair) bool { return other.is(r.Heal) }) {
		return repairs
	}
	r.by = result.Test
	return append(repairs, r)
}

func whoRan(test evidence.Test) string {
	if test.Device == "" {
		return fmt.Sprintf("%q on %s", test.Name, test.Browser)
	}
	return fmt.Sprintf("%q on %s, %s", test.Name, test.Browser, test.Device)
}
