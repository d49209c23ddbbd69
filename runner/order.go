package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
)

// Order says which tests start first. The zero value is OrderFile.
type Order string

// The orders.
const (
	OrderFile   Order = "file"
	OrderAuto   Order = "auto" // the longest first when there are several workers, and otherwise OrderFile
	OrderRisk   Order = "risk" // the likeliest failures first
	OrderRandom Order = "random"
)

// chooseOrder sets priority from Order and Seed. Without a history, the orders that need one keep that of the files.
func (o *Options) chooseOrder() error {
	switch {
	case o.Seed != 0 && (o.Order == OrderFile || o.Order == OrderRisk):
		return fmt.Errorf("--seed is for a random order, and --order is %s: drop one of the two", o.Order)
	case o.Seed != 0 || o.Order == OrderRandom:
		o.Order, o.Seed = OrderRandom, cmp.Or(o.Seed, 1+rand.IntN(999_999))
		o.priority = shuffled(o.Seed)
	case o.Order == OrderRisk:
		o.priority = byRisk(o.StateDir)
	case o.Order == OrderAuto && o.workers() > 1:
		latest, _ := history.Ask(o.StateDir, (*history.DB).Latest)
		// In whole seconds, so that noise does not shuffle quick tests from run to run.
		o.priority = func(t evidence.Test) float64 { return latest[t.SeriesKey()].Duration.Truncate(time.Second).Seconds() }
	}
	return nil
}

// shuffled ranks each test by itself, so that two tests keep their order under a seed when others are left out.
func shuffled(seed int) func(evidence.Test) float64 {
	return func(t evidence.Test) float64 {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d\x00%s", seed, t.Key()))
		return float64(binary.BigEndian.Uint64(sum[:]))
	}
}

// lastFailed keeps the jobs whose latest result failed.
func lastFailed(jobs []*job, stateDir string) ([]*job, error) {
	latest, err := history.Ask(stateDir, (*history.DB).Latest)
	if err == nil && len(latest) == 0 {
		err = errors.New("there is no earlier run in " + stateDir)
	}
	if err != nil {
		return nil, fmt.Errorf("--last-failed: %w\n  run once without it", err)
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return !latest[j.test.SeriesKey()].Failed }), nil
}

// byRisk puts a test with no history first: it is new, and new tests fail most.
func byRisk(stateDir string) func(evidence.Test) float64 {
	ranking, err := history.Ask(stateDir, (*history.DB).Ranking)
	if err != nil {
		return nil
	}
	risks := ranking.Risks()
	return func(t evidence.Test) float64 {
		if risk, known := risks[t.SeriesKey()]; known {
			return risk
		}
		return 1
	}
}

// ReadDurations takes each test's time from a JSON report: that of its passing attempt where it has one.
func ReadDurations(path string) (map[string]time.Duration, error) {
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
		durations[result.SeriesKey()] = time.Duration(ms) * time.Millisecond
	}
	return durations, nil
}
