package healing

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"
)

// BenchmarkTune fits the model to the tuning sites, prints it, and fails if production differs.
func BenchmarkTune(b *testing.B) {
	tuning, _ := readSimilo(b)
	var m model
	for b.Loop() {
		m = fitLimits(fitWeights(b, tuning), tuning)
	}
	b.Logf("weights %v, least %v, margin %v: %+v of %d", m.weights[:fitted], m.least, m.margin, measure(&m, tuning), len(tuning))
	if m != production {
		b.Error("the production model is not the fitted one")
	}
}

// fitWeights maximises the softmax likelihood of the right candidates, with each weight drawn towards 1.
func fitWeights(b *testing.B, pairs []pair) model {
	const sharpness, pull, contenders = 20, 2, 40
	with := func(logWeights []float64) model {
		m := production
		for i, w := range logWeights {
			m.weights[i] = math.Exp(w)
		}
		return m
	}
	even := with(make([]float64, fitted))
	for _, p := range pairs {
		even.rank(p.present)
	}
	loss := func(logWeights []float64) float64 {
		m, sum := with(logWeights), 0.0
		for _, p := range pairs {
			right, all := 1e-3, 1e-3
			for _, c := range p.present.candidates[:min(contenders, len(p.present.candidates))] {
				odds := math.Exp(sharpness * m.score(&c.likeness))
				right, all = right+odds*truth(p.right[c.Index]), all+odds
			}
			// The cap keeps a pair that no weights could get right from steering the fit.
			sum -= math.Log(0.01 + right/all)
		}
		for _, w := range logWeights {
			sum += pull * w * w
		}
		return sum
	}
	problem := optimize.Problem{Func: loss, Grad: func(gradient, x []float64) { fd.Gradient(gradient, loss, x, nil) }}
	result, err := optimize.Minimize(problem, make([]float64, fitted), &optimize.Settings{GradientThreshold: 1e-3}, &optimize.BFGS{})
	if err != nil {
		b.Fatal(err)
	}
	m := with(result.X)
	for i := range m.weights {
		m.weights[i] = math.Round(m.weights[i]*10) / 10
	}
	return m
}

// fitLimits takes the lowest score limit at which no removed target is healed. The margin is not fitted.
func fitLimits(m model, pairs []pair) model {
	m.least = leastNamesake
	highest := m.least
	for _, p := range pairs {
		if d := m.choose(p.removed); d.Refusal == "" {
			highest = max(highest, d.Closest[0].Score)
		}
	}
	m.least = math.Ceil(highest*100) / 100
	return m
}
