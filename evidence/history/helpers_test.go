package history

import (
	"fmt"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

// monday is when the histories of these tests begin.
var monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

var letters = map[rune]classify.Verdict{
	'.': classify.Secure, 'a': classify.AutoRecover, 'f': classify.Flaky, 'B': classify.Breached,
	'F': classify.BreachedFlaky, 'h': classify.HarnessError, 'c': classify.Crashed, 'b': classify.Blocked,
	'u': classify.NotReachable, 't': classify.TimedOut, 'k': classify.KnownIssue, 'x': classify.UnexpectedPass,
	's': classify.Skipped, 'i': classify.Interrupted,
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, got, want any) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Errorf("\n got %s\nwant %s", g, w)
	}
}

func newDB(t testing.TB) *DB {
	db := must(Open(t.TempDir()))
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

// memoryDB is for properties, which need many histories.
func memoryDB(t testing.TB) *DB {
	db := &DB{c: must(connect(":memory:")), known: map[seriesKey]*series{}}
	check(t, db.c.migrate(migrations))
	return db
}

func result(name string, letter rune) evidence.Result {
	r := evidence.Result{Verdict: letters[letter], Attempts: 1, DurationMS: 1000, Test: evidence.Test{
		ID: evidence.TestID("shop.spec.yaml", nil, name), File: "shop.spec.yaml", Name: name, Browser: "chromium", Device: "desktop"}}
	if letter == 'B' || letter == 'F' || letter == 'f' {
		r.Signature, r.Reason = "5160a7e", "the total is wrong"
	}
	return r
}

// reportAt is run number n, which starts n hours after monday.
func reportAt(n int, results ...evidence.Result) evidence.Report {
	return evidence.Report{Results: results, Run: evidence.Run{ID: fmt.Sprint("run-", n), Kind: "specs", DurationMS: 5000,
		StartedAt: monday.Add(time.Duration(n) * time.Hour), Commit: fmt.Sprint("c", n), Branch: "main"}}
}

// play stores a run for each column of the tests' letters. A space means that the test was not in the run.
func play(db *DB, tests map[string]string) {
	for n := 0; ; n++ {
		var results []evidence.Result
		for name, verdicts := range tests {
			if n < len(verdicts) && verdicts[n] != ' ' {
				results = append(results, result(name, rune(verdicts[n])))
			}
		}
		if results == nil {
			return
		}
		must(db.Add(reportAt(n, results...)))
	}
}

func summarise(changes []Change) []string {
	lines := []string{}
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s:%s", c.Kind, c.Test.Name))
	}
	return lines
}
