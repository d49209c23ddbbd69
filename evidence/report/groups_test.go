package report

import (
	"testing"

	"retrial/classify"
	"retrial/evidence"
)

func TestFailuresAreGroupedOnlyIfTheSameEventsDecidedThem(t *testing.T) {
	var results []evidence.Result
	for _, event := range []string{"GET /app.js → 404", "POST /api/cart → 500", "GET /app.js → 404"} {
		attempt := fail(classify.Finding, 8, "nothing matched the heading")
		attempt.Failure.JustBefore = []string{event}
		results = append(results, result(test(event), attempt))
	}
	if groups := failureGroups(results); len(groups) != 2 || len(groups[0]) != 2 {
		t.Errorf("got %d groups, and %d tests in the first", len(groups), len(groups[0]))
	}
}
