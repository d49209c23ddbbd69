package risk

import (
	"compress/gzip"
	"encoding/csv"
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

var historyFile = flag.String("history", "", "a gzipped CSV file with the columns cycle,name,failed, for BenchmarkWalkForward")

// BenchmarkWalkForward scores the predictions on a real CI history, beside a plain moving average.
func BenchmarkWalkForward(b *testing.B) {
	if *historyFile == "" {
		b.Skip("needs -args -history FILE; see docs/history.md")
	}
	runs := readCycles(b, *historyFile)
	for b.Loop() {
		ours, plain := walkForward(runs)
		b.ReportMetric(float64(len(ours.risks)), "predictions")
		b.ReportMetric(ours.auc(), "AUC")
		b.ReportMetric(plain.auc(), "EWMA-AUC")
		b.ReportMetric(ours.brier(), "Brier")
		b.ReportMetric(plain.brier(), "EWMA-Brier")
	}
}

// readCycles gives one result for each test and cycle: a failure if any of its rows is one.
func readCycles(b *testing.B, path string) []Run {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	rows, err := csv.NewReader(unzipped).ReadAll()
	if err != nil || len(rows) == 0 || !slices.Equal(rows[0], []string{"cycle", "name", "failed"}) {
		b.Fatalf("%s must have the columns cycle,name,failed (%v)", path, err)
	}
	numbers, cycles := map[string]int32{}, map[int]map[int32]bool{}
	for _, row := range rows[1:] {
		cycle, err := strconv.Atoi(row[0])
		if err != nil {
			b.Fatal(err)
		}
		if _, seen := numbers[row[1]]; !seen {
			numbers[row[1]] = int32(len(numbers))
		}
		if cycles[cycle] == nil {
			cycles[cycle] = map[int32]bool{}
		}
		test := numbers[row[1]]
		cycles[cycle][test] = cycles[cycle][test] || row[2] == "1"
	}
	var runs []Run
	for _, cycle := range slices.Sorted(maps.Keys(cycles)) {
		var run Run
		for _, test := range slices.Sorted(maps.Keys(cycles[cycle])) {
			run = append(run, Result{Test: test, FirstFailed: cycles[cycle][test]})
		}
		runs = append(runs, run)
	}
	return runs
}

// walkForward predicts each run after the first fifth from the runs before it, for tests with MinRuns runs or more.
func walkForward(runs []Run) (ours, plain scored) {
	averages := map[int32]float64{}
	for n, run := range runs {
		if n >= len(runs)/5 {
			method, scores := Rank(runs[:n])
			for _, r := range run {
				if int(r.Test) < len(scores) && scores[r.Test].Runs >= MinRuns {
					ours.add(scores[r.Test].PredictedRisk, r.FirstFailed)
					plain.add(averages[r.Test]+math.Pow(0.9, float64(scores[r.Test].Runs))*method.BaseRate, r.FirstFailed)
				}
			}
		}
		for _, r := range run {
			averages[r.Test] = 0.9*averages[r.Test] + 0.1*indicator(r.FirstFailed)
		}
	}
	return ours, plain
}

type scored struct {
	risks  []float64
	failed []bool
}

func (s *scored) add(risk float64, failed bool) {
	s.risks, s.failed = append(s.risks, risk), append(s.failed, failed)
}

func (s *scored) auc() float64 {
	stat.SortWeightedLabeled(s.risks, s.failed, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, s.risks, s.failed, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}

func (s *scored) brier() (sum float64) {
	for i, risk := range s.risks {
		sum += math.Pow(risk-indicator(s.failed[i]), 2)
	}
	return sum / float64(len(s.risks))
}
