package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"retrial/evidence"
)

// jobsOfShard returns one shard's jobs, and a digest of how all were shared out. The longest test goes to the least loaded
// shard, and so on down. Only the tests' keys and the given durations count, never a machine's own history, so
// all shards agree.
func jobsOfShard(jobs []*job, shard evidence.Shard, durations map[string]time.Duration) ([]*job, string) {
	type weightedJob struct {
		job    *job
		key    string
		weight time.Duration
	}
	weighted := make([]weightedJob, len(jobs))
	var known []time.Duration
	for i, j := range jobs {
		weighted[i] = weightedJob{j, j.test.Key(), durations[j.test.SeriesKey()]}
		if weighted[i].weight > 0 {
			known = append(known, weighted[i].weight)
		}
	}
	usual := time.Second
	if slices.Sort(known); len(known) > 0 {
		usual = known[len(known)/2]
	}
	for i := range weighted {
		if weighted[i].job.spec.Skip != "" {
			weighted[i].weight = 1
		} else if weighted[i].weight <= 0 {
			weighted[i].weight = usual
		}
	}
	slices.SortFunc(weighted, func(a, b weightedJob) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.key, b.key)) })

	loads := make([]time.Duration, min(shard.Count, len(jobs)))
	mine := map[*job]bool{}
	digest := sha256.New()
	for _, c := range weighted {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += c.weight
		mine[c.job] = lightest == shard.Index-1
		fmt.Fprintf(digest, "%s\x00%d\n", c.key, lightest)
	}
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !mine[j] }), hex.EncodeToString(digest.Sum(nil)[:8])
}
