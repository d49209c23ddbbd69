package locker

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

// withMillionRows fills the history. Only the last run has a folder, as if the others had been pruned.
func withMillionRows(b *testing.B, tests int) (a app, lastRun string) {
	a = newApp(b)
	runs := 1_000_000 / tests
	random := rand.New(rand.NewPCG(1, 2))
	last := record(a.dir, runs)
	flaky := *last.add("test 0", failing("wrong total"), passing())
	report := evidence.Report{Results: make([]evidence.Result, tests)}
	for n := 1; n <= runs; n++ {
		report.Run = evidence.Run{ID: fmt.Sprintf("run-%04d", n), Kind: "specs", DurationMS: 60_000,
			StartedAt: last.report.Run.StartedAt.Add(time.Duration(n-runs) * time.Hour)}
		for i := range report.Results {
			r := evidence.Result{Verdict: classify.Secure, Attempts: 1, DurationMS: 500 + random.Int64N(100)}
			if i == 0 || random.IntN(50) == 0 {
				r = flaky
				r.Verdict = []classify.Verdict{classify.Flaky, classify.Breached}[random.IntN(2)]
				r.Signature = fmt.Sprint(i % 97)
			}
			r.Test = testNamed(fmt.Sprint("test ", i))
			report.Results[i] = r
		}
		report.Tally()
		a.remember(report)
	}
	last.report = report
	return a, last.end().Run.ID
}

// BenchmarkPages asks for each page over 1,000,000 rows of history, with nothing cached.
func BenchmarkPages(b *testing.B) {
	for _, tests := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprintf("%d-tests", tests), func(b *testing.B) {
			a, run := withMillionRows(b, tests)
			test := testNamed("test 0")
			for _, page := range [][2]string{
				{"runs", "/"}, {"run", runHref(run)}, {"pruned-run", runHref("run-0050")}, {"test", resultHref(run, test)},
				{"tests", "/tests?q=test"}, {"timeline", timelineHref(test) + "&page=2"}, {"failures", "/failures"},
				{"trends", "/trends"}, {"weeks", "/trends?by=week"}, {"risk", "/risk"},
			} {
				b.Run(page[0], func(b *testing.B) {
					for b.Loop() {
						app{b, a.dir, Handler(a.dir, token)}.get(page[1], 200)
					}
				})
			}
		})
	}
}
