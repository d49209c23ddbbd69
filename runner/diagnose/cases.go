package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// Case is a test's result, with the run that it is part of.
type Case struct {
	evidence.Result
	Run *evidence.Part
}

// Select picks the tests to diagnose. Without words, those are the flaky ones. A test whose name is the words, or one
// of them, wins over those whose titles only hold them.
func Select(runs []evidence.Part, words []string) ([]Case, error) {
	var all []Case
	for i := range runs {
		for _, r := range runs[i].Results {
			if r.Attempts > 0 {
				all = append(all, Case{r, &runs[i]})
			}
		}
	}
	flaky := func(c Case) bool { return c.Verdict.Disagreed() }
	if len(words) == 0 {
		return oncePerTest(filter(all, flaky)), nil
	}
	named := func(name string) []Case {
		return filter(all, func(c Case) bool {
			return slices.Contains([]string{c.Name, conditions.NameOf(c.Test).Name, c.Title(), c.ID, fmt.Sprintf("%s:%d", c.File, c.Line)}, name)
		})
	}
	found := named(strings.Join(words, " "))
	if len(found) == 0 && !slices.ContainsFunc(words, func(word string) bool { return len(named(word)) == 0 }) {
		for _, word := range words {
			found = append(found, preferring(named(word), failedOnce)...)
		}
		return oncePerTest(found), nil
	}
	if len(found) == 0 {
		found = filter(all, func(c Case) bool {
			title := strings.ToLower(c.File + " " + c.Title())
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(title, strings.ToLower(word)) })
		})
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no test that ran in %s has %q in its name\n  name a test of that run, or run the test first",
			runs[0].Path, strings.Join(words, " "))
	}
	return oncePerTest(preferring(found, failedOnce)), nil
}

func failedOnce(c Case) bool {
	return slices.ContainsFunc(c.AttemptList, func(a evidence.Attempt) bool { return a.Status == classify.StatusFailed })
}

func preferring(cases []Case, preferred func(Case) bool) []Case {
	if some := filter(cases, preferred); len(some) > 0 {
		return some
	}
	return cases
}

// oncePerTest keeps the first of a test's repeats.
func oncePerTest(cases []Case) []Case {
	seen := map[specs.TestName]bool{}
	return filter(cases, func(c Case) bool {
		name := conditions.NameOf(c.Test)
		first := !seen[name]
		seen[name] = true
		return first
	})
}

// subject reads the test's attempts, those of its repeats too, and finds the tests that ran around its first failure.
func (c Case) subject() subject {
	s := subject{name: conditions.NameOf(c.Test)}
	isRepeat := func(r evidence.Result) bool { return conditions.NameOf(r.Test) == s.name }
	repeats := filter(c.Run.Results, func(r evidence.Result) bool { return isRepeat(r) && r.Repeat != c.Repeat })
	for _, r := range slices.Insert(repeats, 0, c.Result) {
		for _, a := range r.AttemptList {
			// Of an attempt whose evidence is gone there is nothing to compare.
			if raw, err := r.RawData(a.Number); err == nil && hasOutcome(a) {
				s.attempts = append(s.attempts, newAttempt(a, raw, nil))
			}
		}
	}
	others := filter(c.Run.Results, func(r evidence.Result) bool { return !isRepeat(r) && r.Attempts > 0 })
	above := filter(others, func(r evidence.Result) bool {
		return r.File == c.File && r.Line <= c.Line && r.Browser == c.Browser && r.Device == c.Device
	})
	slices.SortStableFunc(above, func(a, b evidence.Result) int { return cmp.Compare(a.Line, b.Line) })
	s.needs = namesOfResults(filter(above, func(r evidence.Result) bool {
		return c.SerialGroup != 0 && r.SerialGroup == c.SerialGroup && r.StartedAt.Before(c.StartedAt)
	}))
	optional := func(results []evidence.Result) []specs.TestName {
		return filter(namesOfResults(results), func(name specs.TestName) bool { return !slices.Contains(s.needs, name) })
	}
	s.above = optional(above)

	i := slices.IndexFunc(c.AttemptList, func(a evidence.Attempt) bool { return a.Status == classify.StatusFailed })
	if i < 0 {
		return s
	}
	failure := c.AttemptList[i]
	before := filter(others, func(r evidence.Result) bool { return r.StartedAt.Before(endOf(failure)) })
	slices.SortStableFunc(before, func(a, b evidence.Result) int { return a.StartedAt.Compare(b.StartedAt) })
	s.before = optional(before)
	// Each needs a worker of its own. Those that started first were there for the steps that led to the failure.
	const maxBeside = 8
	s.beside = firstOf(optional(filter(before, func(r evidence.Result) bool {
		return slices.ContainsFunc(r.AttemptList, func(a evidence.Attempt) bool {
			return a.StartedAt.Before(endOf(failure)) && endOf(a).After(failure.StartedAt)
		})
	})), maxBeside)
	return s
}

func endOf(a evidence.Attempt) time.Time { return a.StartedAt.Add(milliseconds(a.DurationMS)) }

func namesOfResults(results []evidence.Result) []specs.TestName {
	var names []specs.TestName
	for _, r := range results {
		if name := conditions.NameOf(r.Test); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
