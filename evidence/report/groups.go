package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// groupBy splits a list by a key, and keeps the order of first appearance.
func groupBy[T any, K comparable](list []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range list {
		k := key(item)
		if _, seen := places[k]; !seen {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

func only[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// noteworthy reports whether a result needs more than to be counted.
func noteworthy(r evidence.Result) bool {
	return r.ExitCode != classify.ExitOK || r.Latency || !r.Verdict.Routine()
}

func interrupted(r evidence.Result) bool { return r.Verdict == classify.Interrupted }

// failureGroups gathers the noteworthy results that have the same thing to say, the worst first.
// Interrupted tests are left out: they have nothing to say.
func failureGroups(results []evidence.Result) [][]evidence.Result {
	listed := only(results, func(r evidence.Result) bool { return noteworthy(r) && !interrupted(r) })
	groups := groupBy(listed, func(r evidence.Result) string {
		key := []string{string(r.Verdict), fmt.Sprint(r.ExitCode), r.Signature}
		if r.Signature == "" {
			key = append(key, r.Reason)
		}
		key = append(key, decidingEvents(keyAttempt(r))...)
		// Whatever the first of a group tells must hold for all of it.
		var findings []string
		for _, a := range r.AttemptList {
			if a.Cause == classify.Finding {
				findings = appendNew(findings, a.Signature)
			}
		}
		slices.Sort(findings)
		for _, h := range r.Heals {
			key = append(key, h.String(), h.From, h.To, h.NewName)
		}
		return strings.Join(slices.Concat(key, findings, standing(r)), "\x00")
	})
	failsRun := func(r evidence.Result) int { return min(r.ExitCode, 1) }
	slices.SortStableFunc(groups, func(a, b []evidence.Result) int {
		return cmp.Or(failsRun(b[0])-failsRun(a[0]), classify.WorstFirst(a[0].Verdict, b[0].Verdict))
	})
	return groups
}

// decidingEvents are what tells apart two failures with one signature, such as the same missing heading after an
// API's 500 and after a script's 404.
func decidingEvents(a evidence.Attempt) []string {
	events := []string{a.Service}
	if a.Cause == classify.Timeout { // its event may hold a duration
		events = append(events, a.Awaited...)
	} else {
		events = append(events, a.Event)
	}
	if f := a.Failure; f != nil {
		events = append(append(events, f.Locator, f.Expected), f.JustBefore...)
	}
	for i, event := range events {
		events[i] = classify.WithoutIDs(event)
	}
	return events
}

func neverPassed(r evidence.Result) bool {
	return r.Verdict.ExitCode() != classify.ExitOK && !interrupted(r)
}

func passed(r evidence.Result) bool { return r.Verdict.Passed() }

// confined maps the id of each test that fails on some browsers or devices, and passes on the others, to a
// phrase such as "fails only on firefox".
func confined(results []evidence.Result) map[string]string {
	phrases := map[string]string{}
	for _, test := range groupBy(results, func(r evidence.Result) string { return r.ID }) {
		var failing, passing []evidence.Test
		for _, repeats := range groupBy(test, func(r evidence.Result) string { return cell(r.Test) }) {
			if slices.ContainsFunc(repeats, func(r evidence.Result) bool { return neverPassed(r) && r.Verdict != classify.UnexpectedPass }) {
				failing = append(failing, repeats[0].Test)
			} else if slices.ContainsFunc(repeats, passed) {
				passing = append(passing, repeats[0].Test)
			}
		}
		if len(failing) > 0 && len(passing) > 0 {
			phrases[test[0].ID] = "fails only on " + strings.Join(difference(failing, passing), " and ")
		}
	}
	return phrases
}

// difference names the failing places in the simplest way that fits no passing one.
func difference(failing, passing []evidence.Test) []string {
	var names []string
	browser, device := func(t evidence.Test) string { return t.Browser }, func(t evidence.Test) string { return t.Device }
	both := func(t evidence.Test) string { return t.Browser + "/" + t.Device }
	for _, name := range []func(evidence.Test) string{browser, device, both} {
		names = nil
		for _, t := range failing {
			names = appendNew(names, name(t))
		}
		if len(names) > 0 && !slices.ContainsFunc(passing, func(t evidence.Test) bool { return slices.Contains(names, name(t)) }) {
			break
		}
	}
	return names
}

// rate is how often one test failed under --repeat-each. A run counts as failed if any of its attempts did.
type rate struct {
	test         evidence.Test
	failed, runs int
}

func failureRates(results []evidence.Result) []rate {
	var rates []rate
	for _, repeats := range groupBy(results, func(r evidence.Result) [3]string { return [3]string{r.ID, r.Browser, r.Device} }) {
		judged := only(repeats, func(r evidence.Result) bool { return r.Verdict.Ran() })
		failed := only(judged, func(r evidence.Result) bool {
			return slices.ContainsFunc(r.AttemptList, func(a evidence.Attempt) bool { return a.Status == classify.StatusFailed })
		})
		if len(repeats) > 1 && len(judged) > 0 {
			rates = append(rates, rate{repeats[0].Test, len(failed), len(judged)})
		}
	}
	slices.SortStableFunc(rates, func(a, b rate) int { return b.failed*a.runs - a.failed*b.runs })
	return rates
}
