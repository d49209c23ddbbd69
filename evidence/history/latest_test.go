package history

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

func TestLatestCountsWhateverFailedTheRun(t *testing.T) {
	db, err := Open(t.TempDir())
	check(t, err)
	defer db.Close()
	results := map[string]evidence.Result{
		"passed": {Verdict: classify.Secure}, "flaky": {Verdict: classify.Flaky},
		"refused": {Verdict: classify.Flaky, FailedOn: "flaky", ExitCode: 1}, "slow": {Verdict: classify.Secure, FailedOn: "latency", ExitCode: 1},
		"interrupted": {Verdict: classify.Interrupted, ExitCode: 3},
	}
	for n, id := range []string{"earlier", "last"} {
		r := evidence.Report{Run: evidence.Run{ID: id, StartedAt: time.Unix(int64(1000+n), 0)}}
		for name, result := range results {
			if id == "earlier" {
				result = evidence.Result{Verdict: classify.Secure}
			}
			result.Test = evidence.Test{ID: name, Name: name}
			r.Results = append(r.Results, result)
		}
		r.Tally()
		check(t, db.End(r))
	}
	latest, err := db.Latest()
	check(t, err)
	for name, result := range results {
		if failed := latest[evidence.Test{ID: name}.Key()].Failed; failed != (result.ExitCode != 0) {
			t.Errorf("%s: failed is %t", name, failed)
		}
	}
}

func TestAHistoryOnASharedVolumeNeedsNoSharedMemory(t *testing.T) {
	dir := t.TempDir()
	for n, shared := range []bool{false, true, true} { // the first stands for one that was copied there
		db, err := Open(dir)
		check(t, err)
		if shared {
			check(t, db.c.useRollbackJournal())
		}
		check(t, db.End(evidence.Report{Run: evidence.Run{ID: fmt.Sprint(n)}}))
		if _, err := os.Stat(db.path() + "-shm"); (err != nil) != shared {
			t.Errorf("shared is %t, and the file of shared memory: %v", shared, err)
		}
		runs, err := Ask(dir, func(reader *DB) (int, error) {
			page, err := reader.Runs(Page{})
			return page.Total, err
		})
		if check(t, errors.Join(err, db.Close())); runs != n+1 {
			t.Errorf("a reader sees %d runs, want %d", runs, n+1)
		}
	}
}
