package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/runner"
)

// seriesKey is a test's key whatever its repeat.
func seriesKey(t evidence.Test) string {
	t.Repeat = 0
	return t.Key()
}

// consultHistory sets which tests run and which start first. Only --last-failed cannot do without the history.
func (a *app) consultHistory(f *runFlags, o *runner.Options) error {
	longestFirst := f.order == "auto" && cmp.Or(o.Workers, runner.DefaultWorkers()) > 1
	if !f.lastFailed && !longestFirst && f.order != "risk" {
		return nil
	}
	var latest map[string]history.Known
	db, err := history.OpenReadOnly(a.stateDir)
	if err == nil {
		defer db.Close()
		latest, err = db.Latest()
	}
	if f.lastFailed {
		if err == nil && len(latest) == 0 {
			err = errors.New("there is no earlier run in " + a.stateDir)
		}
		if err != nil {
			return fmt.Errorf("--last-failed: %w\n  run once without it", err)
		}
		o.Keep = func(t evidence.Test) bool { return latest[seriesKey(t)].Failed }
	}
	switch {
	case err != nil:
	case f.order == "risk":
		o.Priority = byRisk(db)
	case longestFirst:
		// In whole seconds, so that noise does not shuffle quick tests from run to run.
		o.Priority = func(t evidence.Test) float64 { return latest[seriesKey(t)].Duration.Truncate(time.Second).Seconds() }
	}
	return nil
}

// byRisk puts a test with no history first: it is new, and new tests fail most.
func byRisk(db *history.DB) func(evidence.Test) float64 {
	ranking, err := db.Ranking()
	if err != nil {
		return nil
	}
	risks := ranking.Risks()
	return func(t evidence.Test) float64 {
		if risk, known := risks[seriesKey(t)]; known {
			return risk
		}
		return 1
	}
}

// readDurations takes each test's time from a JSON report: that of its passing attempt where it has one.
func readDurations(path string) (map[string]time.Duration, error) {
	if path == "" {
		return nil, nil
	}
	r, err := evidence.ReadReport(path)
	if err != nil {
		return nil, fmt.Errorf("--durations: %w\n  give the JSON report of an earlier run or merge", err)
	}
	durations := map[string]time.Duration{}
	for _, result := range r.Results {
		if slices.Contains([]classify.Verdict{classify.Interrupted, classify.NotReachable, classify.Blocked}, result.Verdict) {
			continue // cut short, so its time says nothing
		}
		ms := result.DurationMS
		if last := len(result.AttemptList) - 1; last >= 0 && result.AttemptList[last].Failure == nil {
			ms = result.AttemptList[last].DurationMS
		}
		durations[seriesKey(result.Test)] = time.Duration(ms) * time.Millisecond
	}
	return durations, nil
}
