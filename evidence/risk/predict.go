package risk

const alpha = 0.1

func predict(runs []Run, tests int) (Method, []float64) {
	sums, rest := make([]float64, tests), make([]float64, tests)
	for test := range rest {
		rest[test] = 1
	}
	failures, results := 1.0, 2.0
	for _, run := range runs {
		for _, r := range run {
			results++
			sums[r.Test], rest[r.Test] = sums[r.Test]*(1-alpha), rest[r.Test]*(1-alpha)
			if r.FirstFailed {
				failures++
				sums[r.Test] += alpha
			}
		}
	}
	for test := range sums {
		sums[test] += rest[test] * failures / results
	}
	return Method{EWMA, "a moving average of each test's first attempts", failures / results}, sums
}
