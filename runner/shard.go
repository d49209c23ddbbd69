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

// deal returns one shard's jobs, and a digest of how all were dealt. The longest test goes to the least loaded
// shard, and so on down. Only the tests' keys and the given durations count, never a machine's own history, so
// all shards agree.
func deal(jobs []*job, shard evidence.Shard, durations map[string]time.Duration) ([]*job, string) {
	type card struct {
		job    *job
		key    string
		weight time.Duration
	}
	cards := make([]card, len(jobs))
	var known []time.Duration
	for i, j := range jobs {
		cards[i] = card{j, j.test.Key(), durations[j.test.SeriesKey()]}
		if cards[i].weight > 0 {
			known = append(known, cards[i].weight)
		}
	}
	usual := time.Second
	if slices.Sort(known); len(known) > 0 {
		usual = known[len(known)/2]
	}
	for i := range cards {
		if cards[i].job.spec.Skip != "" {
			cards[i].weight = 1
		} else if cards[i].weight <= 0 {
			cards[i].weight = usual
		}
	}
	slices.SortFunc(cards, func(a, b card) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.key, b.key)) })

	loads := make([]time.Duration, min(shard.Count, len(jobs)))
	mine := map[*job]bool{}
	digest := sha256.New()
	for _, c := range cards {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += c.weight
		mine[c.job] = lightest == shard.Index-1
		fmt.Fprintf(digest, "%s\x00%d\n", c.key, lightest)
	}
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !mine[j] }), hex.EncodeToString(digest.Sum(nil)[:8])
}
