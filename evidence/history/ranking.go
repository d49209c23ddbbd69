package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence/risk"
)

// Ranked is a test and what its history says of it.
type Ranked struct {
	Test
	risk.Score
	LastVerdict classify.Verdict `json:"last_verdict"`
	LastRunAt   time.Time        `json:"last_run_at"`
	// Retired means that it has not run for so long that it has probably been deleted or renamed.
	Retired bool `json:"retired"`
	// Signature is set for a quarantine candidate whose recent failures were all the same.
	Signature string `json:"signature,omitempty"`
}

// Ranking is every test that has run, the likeliest to fail first.
type Ranking struct {
	risk.Method
	Tests []Ranked `json:"tests"`
}

// Risks returns each test's predicted risk, by evidence.Test.Key with Repeat 0.
func (r Ranking) Risks() map[string]float64 {
	risks := make(map[string]float64, len(r.Tests))
	for i := range r.Tests {
		risks[r.Tests[i].Key()] = r.Tests[i].PredictedRisk
	}
	return risks
}

// Sort ranks the tests by "flips", "breaks" or "time". By any other column they stay as they are.
func (r Ranking) Sort(column string) {
	value := func(t *Ranked) float64 {
		switch column {
		case "flips":
			return t.FlipRate
		case "breaks":
			return t.BreakRate
		case "time":
			return t.TimeShare
		}
		return 0
	}
	slices.SortStableFunc(r.Tests, func(a, b Ranked) int { return cmp.Compare(value(&b), value(&a)) })
}

// Current returns the tests that are not retired.
func (r Ranking) Current() []Ranked {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(t Ranked) bool { return t.Retired })
}

// countsForRisk is false for the results that say nothing of a test: it did not run, was meant to fail, or met an outage.
func (m mark) countsForRisk() bool {
	switch m.verdict() {
	case classify.Skipped, classify.Interrupted, classify.KnownIssue, classify.NotReachable, classify.Blocked:
		return false
	}
	return true
}

// The ranking looks back this far, which bounds its time and its memory.
const (
	rankedRuns    = 20_000
	rankedResults = 2_000_000
)

// Ranking scores every test.
func (db *DB) Ranking() (ranking Ranking, err error) {
	err = db.read(func() error {
		catalog, err := db.catalog()
		if err != nil {
			return err
		}
		var runs []risk.Run
		var results int
		var runTimes []runTime
		var gap absence
		last, absent := make([]mark, len(catalog)), make([]absence, len(catalog))
		err = db.replay(catalog, newestFirst, nil, func(when runTime, marks []mark) error {
			gap.back(when)
			eachTest(marks, func(series int, repeats []mark) {
				if absent[series].at == 0 {
					last[series], absent[series] = worst(repeats), gap
				}
			})
			runs, runTimes = append(runs, riskRun(marks)), append(runTimes, when)
			if results += len(marks); results >= rankedResults || len(runs) >= rankedRuns {
				return errEnough
			}
			return nil
		})
		if err != nil {
			return err
		}
		slices.Reverse(runs)
		slices.Reverse(runTimes)
		method, scores := risk.Rank(runs)
		ranking = Ranking{Method: method, Tests: []Ranked{}}
		for _, series := range likeliestFirst(catalog, scores) {
			t := Ranked{Test: catalog[series].Test, Score: scores[series], LastVerdict: last[series].verdict(),
				LastRunAt: timeOf(absent[series].at), Retired: absent[series].retired()}
			if missed := absent[series].runs; missed >= retiredRuns {
				t.Why += fmt.Sprintf("; not in the last %d runs", missed)
			}
			t.Quarantine = t.Quarantine && !t.Retired
			ranking.Tests = append(ranking.Tests, t)
		}
		shareTime(ranking.Tests)
		return db.pinSignatures(ranking.Tests, runs, runTimes)
	})
	return ranking, err
}

// shareTime leaves the retired tests out of the suite's time.
func shareTime(tests []Ranked) {
	var total float64
	for i := range tests {
		if tests[i].Retired {
			tests[i].TimeShare = 0
		}
		total += tests[i].TimeShare
	}
	for i := range tests {
		tests[i].TimeShare /= cmp.Or(total, 1)
	}
}

func riskRun(marks []mark) risk.Run {
	run := make(risk.Run, 0, len(marks))
	for _, m := range marks {
		if m.countsForRisk() {
			run = append(run, risk.Result{Test: m.series, DurationMS: m.duration, FirstFailed: m.firstFailed(),
				Passed: m.passed(), Flaky: m.passed() && m.firstFailed() && m.verdict() != classify.Secure, Broken: m.broken()})
		}
	}
	return run
}

func likeliestFirst(catalog []*series, scores []risk.Score) []int {
	var order []int
	for series := range scores {
		if scores[series].Runs > 0 {
			order = append(order, series)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		if c := cmp.Compare(scores[b].PredictedRisk, scores[a].PredictedRisk); c != 0 {
			return c
		}
		return compareTests(&catalog[a].Test, &catalog[b].Test)
	})
	return order
}

// pinnedFailures is how many of a candidate's last failures must agree for a signature to be suggested.
const pinnedFailures = 3

func (db *DB) pinSignatures(tests []Ranked, runs []risk.Run, runTimes []runTime) error {
	failedIn := map[int32][]int64{}
	for i := range tests {
		if tests[i].Quarantine {
			failedIn[int32(tests[i].Series)] = nil
		}
	}
	for i, run := range slices.Backward(runs) {
		for _, r := range run {
			if !r.Flaky && !r.Broken {
				continue
			}
			if seen, wanted := failedIn[r.Test]; wanted && len(seen) < pinnedFailures && !slices.Contains(seen, runTimes[i].run) {
				failedIn[r.Test] = append(seen, runTimes[i].run)
			}
		}
	}
	for i := range tests {
		var signatures []string
		var signature string
		for _, run := range failedIn[int32(tests[i].Series)] {
			err := db.c.each("SELECT signature FROM results WHERE run = ? AND test = ? AND signature != ''",
				[]any{run, tests[i].Series}, []any{&signature}, func() error {
					signatures = insertSorted(signatures, signature)
					return nil
				})
			if err != nil {
				return err
			}
		}
		if len(signatures) == 1 {
			tests[i].Signature = signatures[0]
		}
	}
	return nil
}
