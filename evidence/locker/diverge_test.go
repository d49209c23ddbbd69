package locker

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"retrial/evidence"
)

func traceOf(number int, a try) trace {
	a.Number = number
	return newTrace(a.Attempt, a.Raw)
}

func describe(d *divergence) string {
	if d == nil {
		return "none"
	}
	return fmt.Sprintf("step %d, %s: %s | %s", d.Step(), d.Subject, d.Sides[0].Saw, d.Sides[1].Saw)
}

func TestDiverge(t *testing.T) {
	const coupon = "POST http://127.0.0.1:4001/api/coupon"
	const atTheStep = "step 3, expect total: wrong total | passed"
	get := func(at int64, path string, status int) evidence.Request {
		return evidence.Request{AtMS: at, Method: "GET", URL: "http://shop.test" + path, Status: status}
	}
	add := func(a *try, requests ...evidence.Request) { a.Raw.Requests = append(a.Raw.Requests, requests...) }
	// Each case starts from a failed and a passed attempt that differ only in their last step.
	for name, c := range map[string]struct {
		change func(failed, passed *try)
		want   string
	}{
		"only the step": {func(_, _ *try) {}, atTheStep},
		"a reply": {func(f, _ *try) { f.Raw.Requests[1].Status = 500 },
			"step 2, " + coupon + ": answered 500 | answered 200"},
		"a network error": {func(f, _ *try) { f.Raw.Requests[1].Status, f.Raw.Requests[1].Error = 0, "net::ERR_CONNECTION_RESET" },
			"step 2, " + coupon + ": net::ERR_CONNECTION_RESET | answered 200"},
		"a reply that never came": {func(f, _ *try) { f.Raw.Requests[1].Pending = true },
			"step 2, " + coupon + ": still pending | answered 200"},
		"a request that was never made": {func(f, _ *try) { f.Raw.Requests = f.Raw.Requests[:1] },
			"step 2, " + coupon + ": never made this request | answered 200"},
		"the second call of two": {func(f, p *try) {
			add(f, get(10, "/stock", 200), get(120, "/stock", 503))
			add(p, get(10, "/stock", 200), get(120, "/stock", 200))
		}, "step 2, GET http://shop.test/stock: answered 503 | answered 200"},
		"an earlier page error": {func(f, _ *try) {
			f.Raw.PageErrors, f.Raw.Requests[1].Status = []evidence.Message{{AtMS: 50, Kind: "error", Text: "cart is undefined"}}, 500
		}, "step 1, cart is undefined: had this page error | did not have it"},
		"a reply before the error that it caused": {func(f, _ *try) {
			f.Raw.Console, f.Raw.Requests[1].Status = []evidence.Message{{AtMS: 105, Kind: "error", Text: "failed"}}, 500
		}, "step 2, " + coupon + ": answered 500 | answered 200"},
		"a crash": {func(f, _ *try) {
			f.Raw.Events = []evidence.Message{{AtMS: 210, Kind: "crash", Text: "the renderer died"}}
		},
			"step 3, the renderer died: had this crash | did not have it"},
		"another step": {func(_, p *try) { p.Raw.Steps[1].Title = "click Close" },
			"step 2, click Apply: passed | ran another step: click Close"},
		"fewer steps": {func(f, _ *try) { f.Raw.Steps = f.Raw.Steps[:2] }, "step 3, expect total: ended before this step | passed"},
		"a heal":      {func(_, p *try) { p.Raw.Steps[1].Status = "healed" }, "step 2, click Apply: passed | healed"},

		"not the cache":                {func(_, p *try) { p.Raw.Requests[0].Status = 304 }, atTheStep},
		"not what a pass left open":    {func(_, p *try) { p.Raw.Requests[1].Pending = true }, atTheStep},
		"not a cancelled request":      {func(f, _ *try) { f.Raw.Requests[1].Error = "net::ERR_ABORTED" }, atTheStep},
		"not polls during a long wait": {func(f, _ *try) { add(f, get(900, "/poll", 200)) }, atTheStep},
		"not the effect of a step": {func(f, _ *try) {
			f.Raw.Steps, f.Raw.Requests = f.Raw.Steps[:2], f.Raw.Requests[:1]
			f.Raw.Steps[1].Status, f.Raw.Steps[1].Error = "failed", "no button"
		}, "step 2, click Apply: no button | passed"},
		"not how often a poll came": {func(f, p *try) { add(f, get(9, "/p", 200), get(19, "/p", 200)); add(p, get(9, "/p", 200)) }, atTheStep},
		"not a log line":            {func(f, _ *try) { f.Raw.Console = []evidence.Message{{Kind: "log", Text: "hi"}} }, atTheStep},
		"not what a cap left out":   {func(f, _ *try) { f.Raw.Requests, f.Raw.Caps = nil, []string{"requests"} }, atTheStep},
		"not what came after the split": {func(_, p *try) {
			p.Raw.Steps = append(p.Raw.Steps, evidence.Step{Title: "click Pay", Status: "passed", AtMS: 300})
			add(p, get(310, "/pay", 200))
		}, atTheStep},
		"not background traffic": {func(f, _ *try) {
			add(f, evidence.Request{Method: "GET", URL: "http://shop.test/logo.png", Status: 404, Background: true})
		}, atTheStep},

		"the same failure twice": {func(f, p *try) { *p = *f }, "none"},
		"the same failure after other traffic": {func(f, p *try) { *p = *f; add(p, get(210, "/late", 200)) },
			"step 3, GET http://shop.test/late: never made this request | answered 200"},
		"another failure of the same step": {func(_, p *try) { *p = failing("no total"); p.Raw.Requests[1].Status = 200 },
			"step 3, expect total: wrong total | no total"},
	} {
		t.Run(name, func(t *testing.T) {
			failed, passed := failing("wrong total"), passing()
			failed.Raw.Requests[1].Status = 200
			c.change(&failed, &passed)
			if got := describe(diverge(traceOf(0, failed), traceOf(1, passed))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// replay is one and the same behaviour, with its own times, port, ids and order of concurrent requests.
func replay(t *rapid.T, statuses []int) try {
	a := passing()
	pace := rapid.Int64Range(1, 50).Draw(t, "pace")
	origin := fmt.Sprint("http://localhost:", rapid.IntRange(1024, 65535).Draw(t, "port"))
	id := rapid.StringMatching(`[1-9][0-9]{0,9}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[a-z]{2}[0-9][a-z0-9]{5}`)
	for i := range a.Raw.Steps {
		a.Raw.Steps[i].AtMS *= pace
	}
	a.Raw.Steps[0].Title = "goto " + origin
	a.Raw.Requests = nil
	for i, status := range statuses {
		a.Raw.Requests = append(a.Raw.Requests, evidence.Request{AtMS: pace * rapid.Int64Range(100, 199).Draw(t, "at"), Method: "GET",
			URL: fmt.Sprintf("%s/%c/%s?t=%s", origin, 'g'+i, id.Draw(t, "id"), id.Draw(t, "query")), Status: status})
	}
	a.Raw.Requests = rapid.Permutation(a.Raw.Requests).Draw(t, "order")
	a.Raw.Console = []evidence.Message{{AtMS: pace, Kind: "error", Text: "order " + id.Draw(t, "order id") + " is late at " + origin}}
	return a
}

func TestDivergeIgnoresTimesPortsAndIDs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		statuses := rapid.SliceOfN(rapid.SampledFrom([]int{200, 404, 500}), 1, 8).Draw(t, "statuses")
		a := traceOf(0, replay(t, statuses))
		if d := diverge(a, traceOf(1, replay(t, statuses))); d != nil {
			t.Fatalf("the same behaviour diverges at %s", describe(d))
		}
		changed := slices.Clone(statuses)
		changed[rapid.IntRange(0, len(changed)-1).Draw(t, "changed")] = 503
		b := traceOf(1, replay(t, changed))
		if d := diverge(a, b); d == nil || d.Step() != 2 || b.requests[d.Sides[1].index].Status != 503 {
			t.Fatalf("one changed reply gives %s", describe(d))
		}
	})
}

func TestContrastPrefersAPassThenAnotherFailure(t *testing.T) {
	x, y := failing("x"), failing("y")
	for _, c := range []struct {
		tries []try
		key   int
		want  [2]int
	}{
		{[]try{x, y, passing()}, 0, [2]int{0, 2}},
		{[]try{x, y, x}, 2, [2]int{1, 2}},
		{[]try{x, x, x}, 2, [2]int{0, 2}},
	} {
		var traces []trace
		for i, a := range c.tries {
			traces = append(traces, traceOf(i, a))
		}
		if a, b, _ := contrast(traces, c.key); [2]int{a.Number, b.Number} != c.want {
			t.Errorf("compared %d and %d, want %v", a.Number, b.Number, c.want)
		}
	}
}
