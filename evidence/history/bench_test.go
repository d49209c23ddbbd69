package history

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"retrial/evidence"
)

// benchReport is run number n of a suite in which 2% of results are flaky and 1% are broken.
func benchReport(n, tests int) evidence.Report {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	report := reportAt(n)
	for test := range tests {
		letter := '.'
		if chance := random.IntN(100); chance < 3 {
			letter = rune("ffB"[chance])
		}
		r := result(fmt.Sprint("does the right thing in case ", test), letter)
		r.DurationMS += random.Int64N(200)
		report.Results = append(report.Results, r)
	}
	return report
}

// million fills a folder with 1,000,000 results. It stores a few runs, and has SQLite copy them.
func million(b *testing.B, tests int) (dir string, runs int) {
	dir, runs = b.TempDir(), 1_000_000/tests
	db, seeds := must(Open(dir)), min(runs, max(50_000/tests, 2), 500)
	for n := range seeds {
		must(db.Add(benchReport(n, tests)))
	}
	check(b, db.c.script(fmt.Sprintf(`BEGIN;
		WITH RECURSIVE numbers(n) AS (SELECT %[1]d UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < %[2]d)
		INSERT INTO runs SELECT n + 1, 'run-' || n, kind, %[3]d + n * 3600000, duration_ms, git_commit, branch, shard, 0, '', NULL
			FROM numbers CROSS JOIN runs ON id = n %% %[1]d + 1;
		INSERT INTO results SELECT runs.id, test, 0, verdict, attempts, 0, first_failed, 0, results.duration_ms, signature, message, evidence
			FROM runs CROSS JOIN results ON run = (runs.id - 1) %% %[1]d + 1 WHERE runs.id > %[1]d;
		UPDATE runs SET packed = (SELECT packed FROM runs AS seed WHERE seed.id = (runs.id - 1) %% %[1]d + 1) WHERE id > %[1]d;
		COMMIT`, seeds, runs, monday.UnixMilli())))
	var rows int
	check(b, errors.Join(db.c.one("SELECT count(*) FROM results", nil, &rows), db.Close()))
	equal(b, rows, 1_000_000)
	return dir, runs
}

func errorOf[T any](_ T, err error) error { return err }

// BenchmarkMillion times each query, from opening the database to closing it, and the saving of one more run.
func BenchmarkMillion(b *testing.B) {
	for _, tests := range []int{1000, 10, 10_000} {
		b.Run(fmt.Sprintf("%dx%d", tests, 1_000_000/tests), func(b *testing.B) {
			dir, runs := million(b, tests)
			benchQueries(b, dir, fmt.Sprint("run-", runs-1))
			benchSaving(b, dir, runs, tests)
		})
	}
}

func benchQueries(b *testing.B, dir, last string) {
	page, id := Page{Limit: 100}, benchReport(0, 1).Results[0].ID
	for _, query := range []struct {
		name string
		run  func(*DB) error
	}{
		{"runs", func(db *DB) error { return errorOf(db.Runs(page)) }},
		{"results", func(db *DB) error { return errorOf(db.Results(last, ResultQuery{Filter{Search: "case 1"}, "", page})) }},
		{"tests", func(db *DB) error { return errorOf(db.Tests(TestQuery{Filter: Filter{Search: "case"}, Page: page})) }},
		{"timeline", func(db *DB) error { return errorOf(db.Timeline(id, "chromium", "desktop", page)) }},
		{"trends-run", func(db *DB) error { return errorOf(db.Trends(TrendQuery{MaxChanges: 50})) }},
		{"trends-week", func(db *DB) error { return errorOf(db.Trends(TrendQuery{By: ByWeek, MaxChanges: 50})) }},
		{"ranking", func(db *DB) error { return errorOf(db.Ranking()) }},
	} {
		b.Run(query.name, func(b *testing.B) {
			for b.Loop() {
				db := must(OpenReadOnly(dir))
				check(b, errors.Join(query.run(db), db.Close()))
			}
		})
	}
}

func benchSaving(b *testing.B, dir string, next, tests int) {
	b.Run("add", func(b *testing.B) {
		report := benchReport(0, tests)
		for ; b.Loop(); next++ {
			report.Run = reportAt(next).Run
			db := must(Open(dir))
			check(b, errors.Join(errorOf(db.Add(report)), db.Close()))
		}
	})
	b.Run("live", func(b *testing.B) {
		benchLive(b, func() string { return dir }, next, tests)
	})
}

// benchLive records a run as it goes. The saves lie between tests; the run waits for the start and the end.
func benchLive(b *testing.B, dir func() string, next, tests int) {
	report := benchReport(0, tests)
	spent := map[string]time.Duration{}
	timed := func(phase string, work func() error) {
		start := time.Now()
		check(b, work())
		spent[phase] += time.Since(start)
	}
	for ; b.Loop(); next++ {
		report.Run = reportAt(next).Run
		var db *DB
		timed("start-ms", func() error {
			db = must(Open(dir()))
			return errors.Join(errorOf(db.Latest()), db.Begin(report.Run))
		})
		for _, r := range report.Results {
			timed("saves-ms", func() error { return db.Save(report.Run.ID, r) })
		}
		timed("end-ms", func() error { return errors.Join(db.End(report), errorOf(db.Changes(report.Run.ID)), db.Close()) })
	}
	for phase, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), phase)
	}
}

// BenchmarkFirstRun records one test in a new state folder.
func BenchmarkFirstRun(b *testing.B) { benchLive(b, b.TempDir, 0, 1) }
