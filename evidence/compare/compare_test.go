package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retrial/classify"
	"retrial/evidence"
)

// attempt is a timeline under construction. Its steps are a goto at 0, a click at 1000 and a check at 1100, which
// fails at 4100 or passes at 1500.
type attempt struct {
	evidence.Attempt
	evidence.RawData
}

func step(line int, title, status string, at, duration int64) evidence.Step {
	return evidence.Step{Place: evidence.Place{File: "a.spec.ts", Line: line}, Title: title, Status: status, AtMS: at, DurationMS: duration}
}

func passes() *attempt {
	a := &attempt{}
	a.Status = classify.StatusPassed
	a.Steps = []evidence.Step{step(1, "goto /cart", "passed", 0, 300), step(2, "click Apply", "passed", 1000, 50),
		step(3, "expect total", "passed", 1100, 400)}
	a.ask("GET /cart", 5, 20, 200).Type = "document"
	return a
}

func fails() *attempt {
	a := passes()
	a.Status, a.Signature = classify.StatusFailed, "abc"
	a.Failure = &evidence.Failure{Message: "wrong total", Expected: `"$90.00"`, Received: `"$100.00"`}
	a.Steps[2].Status, a.Steps[2].Error, a.Steps[2].DurationMS = "failed", "wrong total", 3000
	return a
}

func (a *attempt) ask(what string, at, duration int64, status int) *evidence.Request {
	method, address, _ := strings.Cut(what, " ")
	if address[0] == '/' {
		address = "http://shop.test" + address
	}
	a.Requests = append(a.Requests, evidence.Request{Method: method, URL: address, Type: "fetch", AtMS: at, DurationMS: duration, Status: status})
	return &a.Requests[len(a.Requests)-1]
}

func (a *attempt) get(what string, at, duration int64, body string) {
	a.ask(what, at, duration, 200).ResponseBody = evidence.NewBody([]byte(body))
}

func (a *attempt) timeline(number int) Timeline {
	a.Number = number
	slices.SortStableFunc(a.Requests, func(x, y evidence.Request) int { return cmp.Compare(x.AtMS, y.AtMS) })
	return NewTimeline(a.Attempt, a.RawData)
}

func describe(d *Difference, failed int) string {
	if d == nil {
		return "none"
	}
	line := fmt.Sprintf("step %d, %s: %s | %s", d.Step+1, d.Subject, d.Sides[failed].Saw, d.Sides[1-failed].Saw)
	return strings.ReplaceAll(line, "http://shop.test", "")
}

const atTheStep = "step 3, expect total: wrong total | passed"

// decoys are ways in which two attempts differ that explain nothing.
var decoys = map[string]func(f, p *attempt){
	"two items answered in another order": func(f, p *attempt) {
		f.ask("GET /api/items/1", 100, 40, 200)
		f.ask("GET /api/items/2", 101, 10, 404)
		p.ask("GET /api/items/2", 100, 40, 404)
		p.ask("GET /api/items/1", 101, 10, 200)
	},
	"two queries sent in another order": func(f, p *attempt) {
		f.get("GET /api/menu?part=top", 100, 10, `["Home"]`)
		f.get("GET /api/menu?part=side", 101, 20, `["Help", "About"]`)
		p.get("GET /api/menu?part=side", 100, 30, `["Help", "About"]`)
		p.get("GET /api/menu?part=top", 101, 10, `["Home"]`)
	},
	"generated ids": func(f, p *attempt) {
		f.ask("GET /api/drafts/17", 110, 5, 404)
		f.get("GET /api/drafts/18", 111, 5, `{"id": 100, "createdAt": "2026-01-02T10:00:00Z"}`)
		p.get("GET /api/drafts/31", 110, 5, `{"id": 90, "createdAt": "2026-01-02T10:00:09Z"}`)
		p.ask("GET /api/drafts/32", 111, 5, 404)
	},
	"a poll": func(f, p *attempt) {
		for i := range int64(8) {
			f.get(fmt.Sprint("GET /api/inbox?t=", 1700000000000+i), 200+i*450, 10+i*40, fmt.Sprintf(`{"busy": %t}`, i%2 == 0))
		}
		for i := range int64(4) {
			p.get(fmt.Sprint("GET /api/inbox?t=", 1700000009000+i), 200+i*300, 10, fmt.Sprintf(`{"busy": %t}`, i%2 == 1))
		}
	},
	"a long poll": func(f, p *attempt) {
		f.ask("GET /api/wait", 150, 4000, 0).Pending = true
		p.ask("GET /api/wait", 150, 500, 200)
		p.ask("GET /api/wait", 660, 900, 0).Pending = true
	},
	"telemetry that fails": func(f, p *attempt) {
		f.ask("POST /api/metrics", 1010, 5, 503)
		f.Console = append(f.Console, evidence.Message{AtMS: 1015, Kind: "error", Text: "Failed to load resource: 503"})
		p.ask("POST /api/metrics", 1010, 5, 204)
	},
	"an image that fails": func(f, _ *attempt) { f.ask("GET /logo.png", 50, 5, 404).Background = true },
	"cancelled requests": func(f, p *attempt) {
		f.ask("GET /api/hints", 1005, 5, 0).Error = "cancelled"
		f.ask("GET /api/user", 60, 5, 0).Error = "net::ERR_ABORTED"
		f.ask("GET /api/user", 70, 5, 200)
		p.ask("GET /api/user", 60, 5, 200)
		p.ask("GET /api/prefetch", 80, 5, 0).Error = "NS_BINDING_ABORTED"
	},
	"a tip of the day": func(f, p *attempt) {
		f.get("GET /api/tip", 120, 5, `{"tip": "Wear a hat", "took": 3}`)
		p.get("GET /api/tip", 120, 5, `{"tip": "Drink water", "took": 7}`)
	},
	"trouble in the pass": func(f, p *attempt) {
		f.ask("GET /api/news", 130, 5, 200)
		p.ask("GET /api/news", 130, 5, 500)
		p.PageErrors = append(p.PageErrors, evidence.Message{AtMS: 140, Text: "news is undefined"})
	},
	"an error in both": func(f, p *attempt) {
		f.PageErrors = append(f.PageErrors, evidence.Message{AtMS: 90, Text: "widget 81f3 is late"})
		p.PageErrors = append(p.PageErrors, evidence.Message{AtMS: 95, Text: "widget 9c2a is late"})
	},
	"the cache": func(f, p *attempt) {
		f.ask("GET /app.css", 30, 5, 200)
		p.ask("GET /app.css", 30, 5, 304)
	},
	"what came afterwards": func(f, p *attempt) {
		f.ask("DELETE /api/session", 4200, 5, 500)
		p.ask("POST /api/pay", 1600, 5, 200)
	},
	"what a pass left open": func(f, p *attempt) {
		f.ask("GET /api/related", 1020, 900, 200)
		p.ask("GET /api/related", 1020, 500, 0).Pending = true
	},
}

// flakes are pairs of a failure and a pass, each with its true first difference.
var flakes = map[string]struct {
	cause func(f, p *attempt)
	want  string
}{
	"nothing but the step": {func(_, _ *attempt) {}, atTheStep},
	"an error status": {func(f, p *attempt) {
		f.ask("POST /api/coupon", 1010, 20, 500)
		f.PageErrors = append(f.PageErrors, evidence.Message{AtMS: 1035, Text: "coupon is undefined"})
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, POST /api/coupon: answered 500 | answered 200"},
	"a reset": {func(f, p *attempt) {
		f.ask("POST /api/coupon", 1010, 20, 0).Error = "net::ERR_CONNECTION_RESET"
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, POST /api/coupon: net::ERR_CONNECTION_RESET | answered 200"},
	"no answer": {func(f, p *attempt) {
		f.ask("POST /api/coupon", 1010, 3200, 0).Pending = true
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, POST /api/coupon: still pending | answered 200"},
	"an answer after the failure": {func(f, p *attempt) {
		f.ask("POST /api/coupon", 1010, 5000, 200)
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, POST /api/coupon: answered 200 after 5000 ms, when the step had failed | answered 200 after 20 ms"},
	"a lost click": {func(_, p *attempt) { p.ask("POST /api/coupon", 1105, 20, 200) },
		"step 3, POST /api/coupon: never made this request | answered 200"},
	"a lost reload": {func(f, p *attempt) {
		f.ask("GET /api/sum", 200, 20, 200)
		p.ask("GET /api/sum", 200, 20, 200)
		p.ask("GET /api/sum", 1020, 20, 200)
	}, "step 2, GET /api/sum: did not make this request again | answered 200"},
	"one item of several": {func(f, p *attempt) {
		f.ask("GET /api/price/7", 1010, 20, 200)
		f.ask("GET /api/price/8", 1011, 20, 500)
		p.ask("GET /api/price/8", 1010, 20, 200)
		p.ask("GET /api/price/7", 1011, 20, 200)
	}, "step 2, GET /api/price/8: answered 500 | answered 200"},
	"one operation of several": {func(f, p *attempt) {
		for i, a := range []*attempt{f, p} {
			a.ask("POST /graphql", 1010+int64(i)*5, 20, 200).RequestBody = evidence.NewBody([]byte(`{"query": "user"}`))
			a.ask("POST /graphql", 1012, 20, 500-i*300).RequestBody = evidence.NewBody([]byte(`{"query": "cart"}`))
		}
	}, "step 2, POST /graphql: answered 500 | answered 200"},
	"the second call of two": {func(f, p *attempt) {
		f.ask("GET /api/stock", 200, 20, 200)
		f.ask("GET /api/stock", 1010, 20, 503)
		p.ask("GET /api/stock", 200, 20, 200)
		p.ask("GET /api/stock", 1010, 20, 200)
	}, "step 2, GET /api/stock: answered 503 | answered 200"},
	"a repeat that fails": {func(f, p *attempt) {
		f.ask("POST /api/coupon", 1010, 20, 200)
		f.ask("POST /api/coupon", 1040, 20, 409)
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, POST /api/coupon: answered 409 | did not make this request again"},
	"a write sent twice": {func(f, p *attempt) {
		f.ask("POST /api/add", 1010, 20, 200)
		f.ask("POST /api/add", 1040, 20, 200)
		p.ask("POST /api/add", 1010, 20, 200)
	}, "step 2, POST /api/add: sent it twice | sent it once"},
	"another value": {func(f, p *attempt) {
		f.get("POST /api/coupon", 1010, 20, `{"id": 4, "sum": 100}`)
		p.get("POST /api/coupon", 1010, 20, `{"id": 5, "sum": 90}`)
	}, "step 2, POST /api/coupon: got sum: 100 | got sum: 90"},
	"another value, beside an outage": {func(f, p *attempt) {
		f.ask("GET /api/offers", 200, 20, 502)
		p.ask("GET /api/offers", 200, 20, 200)
		f.get("POST /api/coupon", 1010, 20, "Sum\n100.00")
		p.get("POST /api/coupon", 1010, 20, "Sum\n90.00")
	}, "step 2, POST /api/coupon: got 100.00 | got 90.00"},
	"an error under 200": {func(f, p *attempt) {
		f.get("POST /api/coupon", 1010, 20, `{"ok": false}`)
		p.get("POST /api/coupon", 1010, 20, `{"ok": true}`)
	}, "step 2, POST /api/coupon: got ok: false | got ok: true"},
	"an empty list": {func(f, p *attempt) {
		f.get("GET /api/rules", 200, 20, `{"rules": []}`)
		p.get("GET /api/rules", 200, 20, `{"rules": ["half"]}`)
	}, `step 1, GET /api/rules: got rules: a list of 0: [] | got rules: a list of 1: ["half"]`},
	"a stale search": {func(f, p *attempt) {
		f.ask("GET /api/find?q=c", 1010, 90, 200)
		f.ask("GET /api/find?q=cat", 1030, 20, 200)
		p.ask("GET /api/find?q=c", 1010, 15, 200)
		p.ask("GET /api/find?q=cat", 1030, 20, 200)
	}, "step 2, GET /api/find?q=c: answered after GET /api/find?q=cat | answered before it"},
	"a stale page of results": {func(f, p *attempt) {
		for i, a := range []*attempt{f, p} {
			a.get("GET /api/sum?n=1", 1010, 60-int64(i)*50, `{"sum": 100}`)
			a.get("GET /api/sum?n=2", 1020, 20, `{"sum": 90}`)
		}
	}, "step 2, GET /api/sum?n=1: answered after GET /api/sum?n=2 | answered before it"},
	"a read that overtook a write": {func(f, p *attempt) {
		f.ask("PUT /api/basket/3", 1010, 70, 200)
		f.ask("GET /api/basket", 1012, 30, 200)
		p.ask("PUT /api/basket/4", 1010, 10, 200)
		p.ask("GET /api/basket", 1012, 30, 200)
	}, "step 2, PUT /api/basket/3: answered after GET /api/basket | answered before it"},
	"a script that came after the click": {func(f, p *attempt) {
		f.ask("GET /cart.js", 40, 1200, 200).Type = "script"
		p.ask("GET /cart.js", 40, 30, 200).Type = "script"
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, GET /cart.js: took 1200 ms, and came after step 2 began | took 30 ms, and came in time for it"},
	"a late script, beside an error and a late reply": {func(f, p *attempt) {
		f.ask("GET /api/offers", 30, 20, 500)
		p.ask("GET /api/offers", 30, 20, 200)
		f.ask("GET /api/flags", 31, 1200, 200)
		p.ask("GET /api/flags", 31, 20, 200)
		f.ask("GET /cart.js", 40, 1200, 200).Type = "script"
		p.ask("GET /cart.js", 40, 30, 200).Type = "script"
	}, "step 2, GET /cart.js: took 1200 ms, and came after step 2 began | took 30 ms, and came in time for it"},
	"a late reply that overwrote the input": {func(f, p *attempt) {
		f.get("GET /api/saved", 40, 1200, `{"sum": 100}`)
		p.get("GET /api/saved", 40, 30, `{"sum": 100}`)
		f.get("POST /api/echo", 1300, 20, "100")
		p.get("POST /api/echo", 1010, 20, "90")
	}, "step 2, GET /api/saved: took 1200 ms, and came after step 2 began | took 30 ms, and came in time for it"},
	"a late reply that made the next check miss its moment": {func(f, p *attempt) {
		f.Steps = slices.Insert(f.Steps, 2, step(7, "expect list", "passed", 1060, 1000))
		p.Steps = slices.Insert(p.Steps, 2, step(7, "expect list", "passed", 1060, 30))
		f.Steps[3].AtMS, f.Steps[3].DurationMS = 2100, 2000
		f.ask("GET /api/orders", 1010, 1040, 200)
		p.ask("GET /api/orders", 1010, 70, 200)
		f.ask("GET /api/offers", 30, 20, 500)
		p.ask("GET /api/offers", 30, 20, 200)
	}, "step 3, GET /api/orders: took 1040 ms, and held step 3 up | took 70 ms"},
	"a read that missed a write elsewhere": {func(f, p *attempt) {
		f.ask("POST /api/write", 1010, 700, 200)
		f.get("GET /api/read", 1030, 50, "100")
		p.ask("POST /api/write", 1010, 10, 200)
		p.get("GET /api/read", 1030, 50, "90")
	}, "step 2, POST /api/write: answered after GET /api/read | answered before it"},
	"rows in another order": {func(f, p *attempt) {
		f.Failure.Expected, f.Failure.Received = `to have text "Milk, Tea"`, `"Tea, Milk"`
		f.get("GET /api/list", 200, 20, `["Tea", "Milk"]`)
		p.get("GET /api/list", 200, 20, `["Milk", "Tea"]`)
	}, `step 1, GET /api/list: got ["Tea","Milk"] | got ["Milk","Tea"]`},
	"a page error": {func(f, p *attempt) {
		f.PageErrors = append(f.PageErrors, evidence.Message{AtMS: 250, Text: "cart is undefined"})
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 1, cart is undefined: had this page error | did not have it"},
	"an error after one that the app got over": {func(f, p *attempt) {
		f.ask("GET /api/config", 100, 10, 503)
		f.ask("GET /api/config", 200, 10, 200)
		p.ask("GET /api/config", 100, 10, 200)
		f.PageErrors = append(f.PageErrors, evidence.Message{AtMS: 1020, Text: "no rate"})
	}, "step 2, no rate: had this page error | did not have it"},
	"the app's failure after another site's": {func(f, p *attempt) {
		f.ask("GET https://chat.example.org/boot", 100, 10, 500)
		p.ask("GET https://chat.example.org/boot", 100, 10, 200)
		f.ask("GET /api/rates", 200, 10, 500)
		p.ask("GET /api/rates", 200, 10, 200)
	}, "step 1, GET /api/rates: answered 500 | answered 200"},
	"a crash": {func(f, _ *attempt) {
		f.Events = []evidence.Message{{AtMS: 4150, Kind: "crash", Text: "the renderer died"}}
	}, "step 3, the renderer died: had this crash | did not have it"},
	"another message on a socket": {func(f, p *attempt) {
		for a, text := range map[*attempt]string{f: `{"sum": 100}`, p: `{"sum": 90}`} {
			r := a.ask("GET ws://shop.test/live", 100, 5000, 101)
			r.Type, r.Background, r.Pending, r.Frames = "websocket", true, true, []evidence.SocketFrame{{AtMS: 1200, Body: evidence.Body{Text: text}}}
		}
	}, "step 1, GET ws://shop.test/live: got sum: 100 | got sum: 90"},
	"a generated name in a locator": {func(f, p *attempt) {
		f.Steps[1].Title, p.Steps[1].Title = "click getByText('Ada Quill')", "click getByText('Bo Marsh')"
	}, atTheStep},
	"toPass": {func(f, p *attempt) {
		f.Steps[2].Title, p.Steps[2].Title = "expect toPass", "expect toPass"
		for i := range int64(5) {
			f.Steps = append(f.Steps, step(4, "click Refresh", "passed", 1101+i*500, 9), step(5, "expect sum", "failed", 1110+i*500, 490))
		}
		p.Steps = append(p.Steps, step(4, "click Refresh", "passed", 1101, 9), step(5, "expect sum", "failed", 1110, 100),
			step(4, "click Refresh", "passed", 1300, 9), step(5, "expect sum", "passed", 1310, 190))
	}, "step 13, expect sum: wrong total | passed"},
	"a step that only the pass took": {func(_, p *attempt) {
		p.Steps = slices.Insert(p.Steps, 1, step(9, "click Accept cookies", "passed", 900, 20))
	}, "step 2, click Accept cookies: did not run this step | passed"},
	"the effect of a step that failed": {func(f, p *attempt) {
		f.Steps = f.Steps[:2]
		f.Steps[1].Status, f.Steps[1].Error, f.Steps[1].DurationMS = "failed", "no button", 3100
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, "step 2, click Apply: no button | passed"},
	"what a cap left out": {func(f, p *attempt) {
		f.Caps = []string{"9 requests were left out"}
		p.ask("POST /api/coupon", 1010, 20, 200)
	}, atTheStep},
}

func TestFirstDifferenceAmongDecoys(t *testing.T) {
	for name, flake := range flakes {
		check := func(among string, noise ...func(f, p *attempt)) {
			f, p := fails(), passes()
			flake.cause(f, p)
			for _, add := range noise {
				add(f, p)
			}
			if got := describe(First(f.timeline(0), p.timeline(1)), 0); got != flake.want {
				t.Errorf("%s, among %s:\n got %s\nwant %s", name, among, got, flake.want)
			}
			if got := describe(First(p.timeline(0), f.timeline(1)), 1); got != flake.want {
				t.Errorf("%s, among %s, with the pass first:\n got %s\nwant %s", name, among, got, flake.want)
			}
		}
		check("no decoy")
		var all []func(f, p *attempt)
		for among, decoy := range decoys {
			check(among, decoy)
			all = append(all, decoy)
		}
		check("all decoys", all...)
	}
}

func TestTwoFailures(t *testing.T) {
	a, b := fails(), fails()
	if got := describe(First(a.timeline(0), b.timeline(1)), 0); got != "none" {
		t.Errorf("the same failure twice differs at %s", got)
	}
	b.Signature, b.Steps[2].Error = "def", "no total"
	if got, want := describe(First(a.timeline(0), b.timeline(1)), 0), "step 3, expect total: wrong total | no total"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	b.ask("GET /api/sum", 1010, 5, 500)
	if got, want := describe(First(a.timeline(0), b.timeline(1)), 0), "step 2, GET /api/sum: never made this request | answered 500"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPairsCoverEverythingOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var both [2]Timeline
		for side := range both {
			a := fails()
			a.Steps = nil
			for i, line := range rapid.SliceOfN(rapid.IntRange(0, 4), 0, 8).Draw(t, "steps") {
				a.Steps = append(a.Steps, step(line, "click", rapid.SampledFrom([]string{"passed", "failed"}).Draw(t, "status"), int64(i*100), 50))
			}
			for _, path := range rapid.SliceOfN(rapid.StringMatching(`/[ab]/[12]\?q=[xy1]`), 0, 8).Draw(t, "requests") {
				a.ask("GET "+path, rapid.Int64Range(0, 900).Draw(t, "at"), rapid.Int64Range(0, 900).Draw(t, "duration"),
					rapid.SampledFrom([]int{200, 500}).Draw(t, "reply"))
			}
			both[side] = a.timeline(side)
		}
		steps, requests := PairSteps(both[0].Steps, both[1].Steps), PairRequests(both[0], both[1])
		for side, own := range both {
			if got := indexes(steps, side); !isCount(got, len(own.Steps)) {
				t.Fatalf("attempt %d has the steps %v", side, got)
			}
			if got := slices.Sorted(slices.Values(indexes(requests, side))); !isCount(got, len(own.Requests)) {
				t.Fatalf("attempt %d has the requests %v", side, got)
			}
		}
		Differences(both[0], both[1])
		if d := First(both[0], both[0]); d != nil {
			t.Fatalf("an attempt differs from itself at %s", describe(d, 0))
		}
	})
}

func indexes(pairs []Pair, side int) (all []int) {
	for _, p := range pairs {
		if p[side] != None {
			all = append(all, p[side])
		}
	}
	return all
}

func isCount(numbers []int, n int) bool {
	for i, number := range numbers {
		if number != i {
			return false
		}
	}
	return len(numbers) == n
}

func TestContrastPrefersAPassThenAnotherFailure(t *testing.T) {
	x, y := fails(), fails()
	y.Signature = "def"
	for _, c := range []struct {
		attempts []*attempt
		key      int
		want     [2]int
	}{
		{[]*attempt{x, y, passes()}, 0, [2]int{0, 2}},
		{[]*attempt{x, y, x}, 2, [2]int{1, 2}},
		{[]*attempt{x, x, x}, 2, [2]int{0, 2}},
	} {
		var timelines []Timeline
		for i, a := range c.attempts {
			timelines = append(timelines, a.timeline(i))
		}
		if a, b, _ := Contrast(timelines, c.key); [2]int{a.Number, b.Number} != c.want {
			t.Errorf("compared %d and %d, want %v", a.Number, b.Number, c.want)
		}
	}
}
