package runner

import (
	"testing"

	"retrial/classify"
	"retrial/specs"
)

func TestRetriesZeroOnTheCommandLineOutranksTheFilesCauses(t *testing.T) {
	byCause := map[string]int{"unreachable": 4}
	for _, c := range []struct {
		budget int
		file   *int
		want   int
	}{{2, nil, 4}, {0, nil, 0}, {0, new(2), 0}, {0, new(0), 4}} {
		policy := RetryPolicy(c.budget, 0, specs.Config{Retries: c.file, RetriesByCause: byCause})
		if got := policy.ByCause[classify.Unreachable]; got != c.want {
			t.Errorf("%+v: an unreachable test gets %d retries", c, got)
		}
	}
}

func TestBackgroundPathsLeadFromTheBaseURL(t *testing.T) {
	o := Options{BaseURL: "http://localhost:3000/shop/", Config: specs.Config{Background: []specs.Text{{Typed: "api/poll"}}}}
	if _, err := plan(specs.Suite{}, &o); err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]bool{"http://localhost:3000/shop/api/poll?since=1": true, "http://localhost:3000/api/poll": false} {
		if o.Background(url) != want {
			t.Errorf("%s: want %t", url, want)
		}
	}
}
