package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// penalty pulls the weights toward 0, and so the predictions toward the offset.
const penalty = 10

// examples is the training set of a logistic regression with a fixed offset for each example and no intercept.
type examples struct {
	offsets, labels []float64
	rows            []float64 // featureCount numbers for each example
	failures        int
}

func (e *examples) add(offset float64, x []float64, label float64) {
	e.offsets, e.labels, e.rows = append(e.offsets, offset), append(e.labels, label), append(e.rows, x...)
	e.failures += int(label)
}

// fit minimises the penalised log loss by Newton's method. Steps are halved until the loss falls, so it cannot diverge.
func (e *examples) fit() []float64 {
	weights := make([]float64, featureCount)
	loss, gradient, hessian := e.evaluate(weights)
	for range 30 {
		var factors mat.Cholesky
		var step mat.VecDense
		if !factors.Factorize(hessian) || factors.SolveVecTo(&step, gradient) != nil {
			break
		}
		for size := 1.0; ; size /= 2 {
			if size*mat.Norm(&step, math.Inf(1)) < 1e-4 {
				return weights
			}
			next := slices.Clone(weights)
			floats.AddScaled(next, -size, step.RawVector().Data)
			if l, g, h := e.evaluate(next); l < loss {
				weights, loss, gradient, hessian = next, l, g, h
				break
			}
		}
	}
	return weights
}

func (e *examples) evaluate(weights []float64) (loss float64, gradient *mat.VecDense, hessian *mat.SymDense) {
	var g [featureCount]float64
	var h [featureCount * featureCount]float64 // its upper triangle
	for i, w := range weights {
		loss, g[i], h[i*featureCount+i] = loss+penalty*w*w/2, penalty*w, penalty
	}
	for n, label := range e.labels {
		x := e.rows[n*featureCount:][:featureCount]
		z := e.offsets[n] + floats.Dot(weights, x)
		p := sigmoid(z)
		loss += max(z, 0) - math.Log(max(p, 1-p)) - label*z
		for i := range featureCount {
			g[i] += (p - label) * x[i]
			for j := i; j < featureCount; j++ {
				h[i*featureCount+j] += p * (1 - p) * x[i] * x[j]
			}
		}
	}
	return loss, mat.NewVecDense(featureCount, g[:]), mat.NewSymDense(featureCount, h[:])
}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

func logit(p float64) float64 {
	const edge = 1e-13
	p = min(max(p, edge), 1-edge)
	return math.Log(p / (1 - p))
}
