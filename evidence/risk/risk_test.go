package risk

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// history has one string for each test and one letter for each run: a pass, flaky, Broken, timed out, or absent.
func history(tests ...string) []Run {
	var runs []Run
	for test, letters := range tests {
		for n, letter := range letters {
			if n == len(runs) {
				runs = append(runs, nil)
			}
			if letter != ' ' {
				runs[n] = append(runs[n], Result{Test: int32(test), DurationMS: int32(100 * (test + 1)), FirstFailed: letter != '.',
					Passed: letter == '.' || letter == 'f', Flaky: letter == 'f', Broken: letter == 'B'})
			}
		}
	}
	return runs
}

func TestDescribe(t *testing.T) {
	for letters, want := range map[string]string{
		".....":                             "0.0 0.0 false false no failure in 5 runs",
		"ffff":                              "1.0 0.0 false false first attempt failed in 4 of 4 runs; flaky in 4; little history",
		"f.f..":                             "0.4 0.0 true true first attempt failed in 2 of 5 runs; flaky in 2; clean for 2 runs",
		".B.B.":                             "0.8 0.4 true true first attempt failed in 2 of 5 runs; clean for 1 run",
		".BB..":                             "0.4 0.4 false false first attempt failed in 2 of 5 runs; clean for 2 runs",
		"BBBBB":                             "0.0 1.0 false false broken in its last 5 runs",
		"f.f.B":                             "0.6 0.2 true false broken in its last run; first attempt failed in 3 of 5 runs; flaky in 2",
		"ffttt":                             "0.4 0.0 true false first attempt failed in 5 of 5 runs; flaky in 2",
		"BBB.BBBBB.":                        "0.3 0.8 true false first attempt failed in 8 of 10 runs; clean for 1 run",
		"fff" + strings.Repeat(".", Window): "0.0 0.0 false false no failure in 30 runs",
	} {
		_, scores := Rank(history(letters))
		s := scores[0]
		if got := fmt.Sprintf("%.1f %.1f %t %t %s", s.FlipRate, s.BreakRate, s.Unstable, s.Quarantine, s.Why); got != want {
			t.Errorf("%s:\n got %s\nwant %s", letters, got, want)
		}
	}
}

func TestRepeatsAreOneRun(t *testing.T) {
	var run Run
	for _, repeat := range history(".B.B.B.B") {
		run = append(run, repeat...)
	}
	if _, scores := Rank([]Run{run}); scores[0].Runs != 1 || scores[0].Unstable || scores[0].FlipRate != 1 {
		t.Errorf("got %+v", scores[0])
	}
}

func TestScarceDataGivesTheMovingAverage(t *testing.T) {
	method, scores := Rank(history(".B", "..", "  "))
	const base = (1 + 1) / (4 + 2.0)
	if method.Model != EWMA || math.Abs(scores[0].PredictedRisk-(0.1+0.81*base)) > doubt || math.Abs(scores[1].PredictedRisk-0.81*base) > doubt {
		t.Errorf("got %+v, %+v", method, scores)
	}
	if scores[1].MeanMS != 200 || scores[1].TimeShare != 2/3.0 {
		t.Errorf("got %+v", scores[1])
	}
}

func TestTheRegressionLearnsThatBreaksLast(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tests := make([]string, 30)
	for test := range tests {
		broken := false
		for range 100 {
			broken = random.Float64() < map[bool]float64{false: 0.03, true: 0.8}[broken]
			tests[test] += map[bool]string{false: ".", true: "B"}[broken]
		}
	}
	ours, plain := walkForward(history(tests...))
	if ours.brier() > 0.7*plain.brier() || ours.auc() <= plain.auc() {
		t.Errorf("Brier %.3f against %.3f, AUC %.3f against %.3f", ours.brier(), plain.brier(), ours.auc(), plain.auc())
	}
}

// A model that saw the result that it predicts would do better than chance here.
func TestNoiseCannotBePredicted(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	tests := make([]string, 40)
	for test := range tests {
		for range 60 {
			tests[test] += string(".B"[random.IntN(2)])
		}
	}
	ours, plain := walkForward(history(tests...))
	if auc := ours.auc(); math.Abs(auc-0.5) > 0.04 || ours.brier() > plain.brier() {
		t.Errorf("AUC %.3f, Brier %.3f against %.3f", auc, ours.brier(), plain.brier())
	}
}

func TestFitRecoversKnownWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	want := []float64{2, -1, 0, 0.5, 0, 0, -1.5}
	var e examples
	for range 20_000 {
		offset, x := random.NormFloat64(), make([]float64, featureCount)
		z := offset
		for i := range x {
			x[i] = random.NormFloat64()
			z += want[i] * x[i]
		}
		e.add(offset, x, indicator(random.Float64() < sigmoid(z)))
	}
	for i, got := range e.fit() {
		if math.Abs(got-want[i]) > 0.1 {
			t.Errorf("weight %d is %.2f, want %.2f", i, got, want[i])
		}
	}
}

func TestAnyHistoryGivesSoundScores(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tests := rapid.SliceOfN(rapid.StringMatching(`(\.{1,50}|B{1,50}|[.fBt ]{1,20}){0,8}`), 0, 5).Draw(t, "tests")
		_, scores := Rank(history(tests...))
		if _, again := Rank(history(tests...)); !reflect.DeepEqual(scores, again) {
			t.Fatal("two rankings differ")
		}
		for test, s := range scores {
			letters := strings.ReplaceAll(tests[test], " ", "")
			sound := s.PredictedRisk > 0 && s.PredictedRisk < 1 && s.FlipRate <= 1 && s.BreakRate <= 1 && s.Runs == len(letters)
			if !sound || s.Unstable && s.Runs < 5 || s.Quarantine && strings.HasSuffix(letters, "B") {
				t.Fatalf("%q: %+v", letters, s)
			}
		}
	})
}
