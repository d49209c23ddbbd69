package runner

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retrial/evidence"
	"retrial/specs"
)

func someJobs(n int) []*job {
	jobs := make([]*job, n)
	for i := range jobs {
		jobs[i] = &job{test: evidence.Test{ID: fmt.Sprint(i)}, spec: &specs.Test{}}
	}
	return jobs
}

func TestEachTestIsInExactlyOneShard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		jobs, count := someJobs(rapid.IntRange(1, 40).Draw(t, "tests")), rapid.IntRange(1, 9).Draw(t, "shards")
		durations := map[string]time.Duration{}
		for _, j := range jobs {
			durations[j.test.Key()] = time.Duration(rapid.IntRange(0, 5).Draw(t, "seconds")) * time.Second
		}
		dealt, digests := map[*job]int{}, map[string]bool{}
		for i := range count {
			// Machines may find the same files in another order.
			mine, digest := jobsOfShard(rapid.Permutation(jobs).Draw(t, "order"), evidence.Shard{Index: i + 1, Count: count}, durations)
			digests[digest] = true
			for _, j := range mine {
				dealt[j]++
			}
		}
		if len(digests) != 1 || slices.ContainsFunc(jobs, func(j *job) bool { return dealt[j] != 1 }) {
			t.Fatalf("%d digests; dealt %v", len(digests), dealt)
		}
	})
}

func TestASkewedSuiteIsBalanced(t *testing.T) {
	jobs, durations := someJobs(200), map[string]time.Duration{}
	for i, j := range jobs {
		durations[j.test.Key()] = 2 * time.Minute / time.Duration(i+2)
	}
	for count := 2; count <= 8; count++ {
		loads := make([]time.Duration, count)
		for i := range loads {
			mine, _ := jobsOfShard(jobs, evidence.Shard{Index: i + 1, Count: count}, durations)
			for _, j := range mine {
				loads[i] += durations[j.test.Key()]
			}
		}
		if slices.Max(loads) > slices.Min(loads)*102/100 {
			t.Errorf("%d shards take %v", count, loads)
		}
	}
}
