package history

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retrial/evidence"
)

func TestAMergedRunTakesThePlaceOfItsShards(t *testing.T) {
	db := newDB(t)
	shard := func(n int, name string, letter rune) evidence.Report {
		r := result(name, letter)
		r.StartedAt = monday.Add(time.Duration(n) * time.Hour)
		must(db.Add(reportAt(n, r)))
		return reportAt(n, r)
	}
	merge := func(n int, a, b evidence.Report) (totals []string) {
		merged := reportAt(n, a.Results[0], b.Results[0])
		merged.Run.Kind, merged.Run.MergedFrom = "merge", []string{a.Run.ID, b.Run.ID}
		must(db.Add(merged))
		for _, run := range must(db.Runs(Page{})).Runs {
			totals = append(totals, fmt.Sprint(run.ID, ":", run.Total))
		}
		return totals
	}
	first, second := shard(1, "a", '.'), shard(2, "b", 'B')
	equal(t, merge(3, first, second), "[run-3:2]")
	equal(t, merge(3, first, second), "[run-3:2]")
	// The second shard is run again. Its failure stays on record, and the first shard's pass counts once.
	equal(t, merge(5, first, shard(4, "b", '.')), "[run-5:2 run-3:1]")
}

func TestShardsAndMergesCountOnceInAnyOrder(t *testing.T) {
	a, b, c := result("a", '.'), result("b", 'B'), result("c", '.')
	partial, whole := reportAt(3, a, b), reportAt(4, a, b, c)
	partial.Run.MergedFrom, whole.Run.MergedFrom = []string{"run-0", "run-1"}, []string{"run-0", "run-1", "run-2"}
	reports := []evidence.Report{reportAt(0, a), reportAt(1, b), reportAt(2, c), partial, whole, whole}
	rapid.Check(t, func(r *rapid.T) {
		db := memoryDB(t)
		defer db.Close()
		added := 0
		for _, report := range rapid.Permutation(reports).Draw(r, "order") {
			added += must(db.Add(report))
		}
		if runs := must(db.Runs(Page{})).Runs; len(runs) != 1 || runs[0].ID != "run-4" || runs[0].Total != 3 || added != 3 {
			r.Fatalf("%d results were added, and the runs are %+v", added, runs)
		}
	})
}
