package diagnose

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"retrial/evidence"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// flake is a simulated test that fails about one time in four, until its world is fixed.
type flake struct {
	cause   evidence.FlakeCause
	culprit string
	fault   evidence.Fault
	test    func(*tab)
	other   func(*tab) // a test that shares the server with it
}

const ms = time.Millisecond

// unwired is a page whose button does nothing until wire is called. Once fixed, it is disabled until then.
func unwired(t *tab, load func(wire func())) {
	t.open(func() {
		if t.fixed {
			t.show("disabled", "Add")
		}
		load(func() { t.show("wired", "yes"); t.show("disabled", "") })
	})
	t.click("Menu", func() {})
	t.click("Add", func() {
		if t.shows("wired") != "" {
			t.fetch("POST /cart", 0, says("1 item"), t.result)
		}
	})
	t.click("Help", func() {})
	t.sees("result", "1 item")
}

func buys(t *tab, wait time.Duration, reply string) {
	t.open(func() {})
	t.click("Add", func() { t.fetch("POST /cart", wait, says(reply), t.result) })
	t.click("Help", func() {})
	t.sees("result", "1 item")
}

func when[T any](bad bool, then, otherwise T) T {
	if bad {
		return then
	}
	return otherwise
}

func (t *tab) account() string { return when(t.fixed, fmt.Sprint(t.start.UnixNano()), "ada") }

var flakes = map[string]flake{
	"a click before its script": {evidence.EarlyStep, "/cart.js", evidence.AppFault, func(t *tab) {
		unwired(t, func(wire func()) { t.fetch("GET /cart.js", t.usuallyQuick(), says(""), func(string) { wire() }) })
	}, nil},
	"a click before a chain of requests": {evidence.EarlyStep, "/config", evidence.AppFault, func(t *tab) {
		unwired(t, func(wire func()) {
			t.fetch("GET /config", t.usuallyQuick(), says(""), func(string) { t.fetch("GET /cart.js", 0, says(""), func(string) { wire() }) })
		})
	}, nil},
	"a click before a timer": {evidence.EarlyStep, "setTimeout in wire", evidence.AppFault, func(t *tab) {
		unwired(t, func(wire func()) { t.timer("wire", t.usuallyQuick(), wire) })
	}, nil},
	"a read before a message that comes after the attempt": {evidence.EarlyStep, "saved on WebSocket", evidence.TestFault, func(t *tab) {
		t.open(func() {})
		t.click("Save", func() {
			t.fetch("POST /save", 100*ms, says("sent"), func(reply string) { t.show("state", reply) })
			t.message("saved", t.usuallyQuick(), func() { t.result("saved") })
		})
		t.sees("state", "sent")
		when(t.fixed, t.sees, t.reads)("result", "saved")
	}, nil},
	"a single read": {evidence.EarlyStep, "/orders", evidence.TestFault, func(t *tab) {
		t.open(func() { t.fetch("GET /orders", t.usuallyQuick(), says("3"), t.result) })
		when(t.fixed, t.sees, t.reads)("result", "3")
	}, nil},
	"a toast that has gone": {evidence.LateStep, "/orders", evidence.TestFault, func(t *tab) {
		t.open(func() {})
		t.click("Save", func() {
			t.show("toast", "Saved")
			t.timer("hide", when(t.fixed, time.Hour, 900*ms), func() { t.show("toast", "") })
			t.fetch("GET /orders", t.usuallyQuick(), says("4"), t.result)
		})
		t.sees("result", "4")
		t.sees("toast", "Saved")
	}, nil},
	"a banner that comes early": {evidence.LateStep, "/banner", evidence.TestFault, func(t *tab) {
		t.open(func() {
			t.fetch("GET /banner", 1200*ms-t.usuallyQuick(), says(""), func(string) { t.show("disabled", when(t.fixed, "", "Add")) })
		})
		t.click("Add", func() {})
	}, nil},
	"a stale search": {evidence.RequestOrder, "/search?q=m", evidence.AppFault, func(t *tab) {
		t.open(func() {})
		t.click("m", func() {
			t.fetch("GET /search?q=m", t.usuallyQuick(), says("Mint"), func(found string) {
				if t.show("first", "done"); !t.fixed {
					t.result(found)
				}
			})
		})
		t.click("milk", func() {
			t.fetch("GET /search?q=milk", 150*ms, says("Milk"), func(found string) { t.result(found); t.show("second", "done") })
		})
		t.sees("first", "done")
		t.sees("second", "done")
		t.sees("result", "Milk")
	}, nil},
	"a stale search that is sent a little after its step": {evidence.RequestOrder, "/search?q=m", evidence.AppFault, func(t *tab) {
		t.open(func() {})
		wait := t.usuallyQuick()
		t.click("m", func() {
			time.AfterFunc(25*ms, func() {
				t.fetch("GET /search?q=m", wait, says("Mint"), func(found string) { t.result(when(t.fixed, "Milk", found)); t.show("first", "done") })
			})
		})
		t.click("milk", func() {
			time.Sleep(100 * ms)
			t.fetch("GET /search?q=milk", 150*ms, says("Milk"), func(found string) { t.result(found); t.show("second", "done") })
		})
		t.sees("first", "done")
		t.sees("second", "done")
		t.sees("result", "Milk")
	}, nil},
	"two replies at start-up": {evidence.RequestOrder, "/locale", evidence.AppFault, func(t *tab) {
		t.open(func() {
			t.fetch("GET /locale", t.usuallyQuick(), says("€"), func(sign string) { t.show("sign", sign) })
			t.fetch("GET /price", 300*ms, says("9"), func(price string) { t.result(price + when(t.fixed, "€", t.shows("sign"))) })
		})
		t.sees("result", "9€")
	}, nil},
	"a read that overtakes a write": {evidence.RequestOrder, "/write?key=*", evidence.AppFault, func(t *tab) {
		key := fmt.Sprint(t.start.UnixNano())
		t.open(func() {})
		t.click("Save", func() {
			t.show("disabled", when(t.fixed, "View", ""))
			t.fetch("POST /write?key="+key, t.usuallyQuick(), func() string { return t.swap(key, "Hi") }, func(string) { t.show("disabled", "") })
		})
		t.click("View", func() {
			t.fetch("GET /read?key="+key, 150*ms, func() string { return "got " + t.swap(key, "") }, t.result)
		})
		t.sees("result", "got Hi")
	}, nil},
	"a slow reply": {evidence.SlowReply, "/cart", evidence.EitherFault, func(t *tab) { buys(t, 4*t.usuallyQuick(), "1 item") }, nil},
	"a 500":        {evidence.ErrorReply, "/cart", evidence.AppFault, func(t *tab) { buys(t, 0, when(t.unlucky(), "500", "1 item")) }, nil},
	"rows in another order": {evidence.VaryingReply, "/items", evidence.EitherFault, func(t *tab) {
		t.open(func() {
			t.fetch("GET /items", 0, says(when(t.unlucky(), "b,a", "a,b")), func(rows string) { t.result(when(t.fixed, "a,b", rows)) })
		})
		t.sees("result", "a,b")
	}, nil},
	"a random wording": {evidence.Randomness, "Math.random", evidence.EitherFault, func(t *tab) {
		t.open(func() { t.result(when(t.random() == 0 && !t.fixed, "B", "A")) })
		t.sees("result", "A")
	}, nil},
	"a random request": {evidence.Randomness, "Math.random", evidence.EitherFault, func(t *tab) {
		t.open(func() {
			variant := when(t.random() == 0 && !t.fixed, "B", "A")
			t.fetch("GET /banner?variant="+variant, 0, says(variant), t.result)
		})
		t.sees("result", "A")
	}, nil},
	"a save that a debounce leaves stale": {evidence.EarlyStep, "setTimeout 300 ms in debounce", evidence.AppFault, func(t *tab) {
		key := fmt.Sprint(t.start.UnixNano())
		t.open(func() { t.show("model", when(t.fixed, "new", "old")) })
		t.click("type", func() { t.timer("debounce", 300*ms, func() { t.show("model", "new") }) })
		t.step("waitForTimeout", 0, func() string { time.Sleep(when(t.unlucky(), 0, 600*ms)); return "" })
		t.click("Save", func() {
			t.fetch("POST /name?value="+t.shows("model"), 0, says("Saved"), t.result)
			t.swap(key, t.shows("model"))
		})
		t.sees("result", "Saved")
		t.click("View", func() { t.fetch("GET /name", 0, func() string { return t.swap(key, "") }, t.result) })
		t.sees("result", "new")
	}, nil},
	"closing time": {evidence.Clock, "Date", evidence.EitherFault, func(t *tab) {
		time.Sleep(time.Duration(t.roll(4000)) * ms)
		t.open(func() { t.result(when(t.clock().UnixMilli()%4000 < 1000 && !t.fixed, "Closed", "Open")) })
		t.sees("result", "Open")
	}, nil},
	"a busy machine": {evidence.SlowCPU, "", evidence.EitherFault, func(t *tab) {
		t.open(func() {
			load := time.Duration(when(t.unlucky(), 30, 1))
			go func() { t.work(40 * ms * load); t.show("rows", "10") }()
			t.timer("count", 900*ms, func() { t.result(t.shows("rows")) })
		})
		t.sees("result", "10")
	}, nil},
	"an inbox that another test fills": {evidence.TestOrder, "other", evidence.TestFault, func(t *tab) {
		t.open(func() { t.fetch("GET /inbox", 0, func() string { return "mail:" + t.swap(t.account(), "") }, t.result) })
		t.sees("result", "mail:")
	}, func(t *tab) { t.open(func() { t.swap(t.account(), "Hi") }) }},
	"a cart that another test empties": {evidence.Collision, "other", evidence.TestFault, func(t *tab) {
		t.open(func() {})
		t.click("Add", func() {
			t.fetch("POST /add", 0, func() string { t.swap(t.account(), "Milk"); return "Saved" }, t.result)
		})
		t.sees("result", "Saved")
		t.click("View", func() { t.fetch("GET /cart", 0, func() string { return "has:" + t.swap(t.account(), "") }, t.result) })
		t.sees("result", "has:Milk")
	}, func(t *tab) { t.open(func() { t.swap(t.account(), "") }) }},
}

func nameOf(test string) specs.TestName { return conditions.NameOf(testNamed(test)) }

// setUp makes a flake's world, and a search that starts from what an ordinary run records.
func setUp(f flake, seed uint64, jitter time.Duration) (*world, *search) {
	w := &world{tests: map[string]func(*tab){"it": f.test, "other": f.other}, jitter: jitter, dice: rand.New(rand.NewPCG(seed, 1)), server: map[string]string{}}
	s := &search{subject: subject{name: nameOf("it")}, lab: w.run, budget: DefaultBudget, progress: func(Progress) {}, seeds: rand.New(rand.NewPCG(seed, 2))}
	for i := range when(f.other != nil, 30, 2) {
		name := fmt.Sprint("bystander ", i)
		w.tests[name], s.before = func(*tab) {}, append(s.before, nameOf(name))
	}
	failing := specs.Experiment{Test: s.name}
	switch f.cause {
	case evidence.TestOrder:
		s.before[w.roll(len(s.before))], failing.After = nameOf("other"), []specs.TestName{nameOf("other")}
	case evidence.Collision:
		s.before[28] = nameOf("other")
		s.beside = s.before[27:]
		failing.Pauses = []specs.Pause{{Step: specs.Event{Kind: specs.StepEvent, Text: "click View"}, Run: []specs.TestName{nameOf("other")}}}
	default:
	}
	record := func(e specs.Experiment) *attempt {
		a, _ := w.run(e)
		return newAttempt(a.Attempt, evidence.RawData{Steps: a.Steps, Requests: a.Requests}, nil)
	}
	first := record(failing)
	for tries := 0; first.passed() && tries < 100; tries++ {
		first = record(failing)
	}
	s.attempts = []*attempt{first, record(specs.Experiment{Test: s.name})}
	return w, s
}

// simulate runs f in virtual time, and lets the timers that it leaves behind run out.
func simulate(t *testing.T, f func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		f(t)
		time.Sleep(2 * time.Hour)
	})
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

func TestEachCauseIsNamedProvedAndPassesOnceFixed(t *testing.T) {
	const seeds = 5
	var toName, toProve []int
	for name, f := range flakes {
		missed := 0
		for seed := range uint64(seeds) {
			simulate(t, func(t *testing.T) {
				w, s := setUp(f, seed, 20*ms)
				d := s.diagnose()
				if d.Cause != f.cause || !strings.Contains(d.Culprit, f.culprit) || d.Fault != f.fault || d.Proven == (f.cause == evidence.SlowCPU) {
					if t.Logf("%s, seed %d: %s %s after %d runs: %s %q", name, seed, d.Finding(), d.Culprit, d.Runs, d.Proof, d.Caveats); d.Proven {
						t.Error("that is proven and wrong")
					}
					missed++
					return
				}
				toName, toProve = append(toName, d.RunsToName), append(toProve, d.Runs)
				e, _ := s.experiment(d)
				if a, _ := w.run(e); s.outcome(a) < failedAlike {
					t.Errorf("%s, seed %d: the experiment did not fail:\n%s", name, seed, e.Source())
				}
				w.fixed = true
				clear(w.server)
				bringsItsFault := slices.Contains([]evidence.FlakeCause{evidence.SlowReply, evidence.ErrorReply, evidence.SlowCPU}, f.cause)
				if a, _ := w.run(e); !a.passed() && !bringsItsFault {
					t.Errorf("%s, seed %d: once fixed, %s under\n%s", name, seed, a.Failure.Message, e.Source())
				}
			})
		}
		if missed > 1 {
			t.Errorf("%s: missed %d of %d times", name, missed, seeds)
		}
	}
	if t.Logf("median: %d runs to name, %d to prove", median(toName), median(toProve)); median(toName) > 5 || median(toProve) > 15 {
		t.Error("that is more than 5 and 15")
	}
}

func TestNothingWrongIsProvedOnABusyMachine(t *testing.T) {
	for name, f := range flakes {
		for seed := range uint64(3) {
			simulate(t, func(t *testing.T) {
				_, s := setUp(f, seed, 120*ms)
				if d := s.diagnose(); d.Proven && (d.Cause != f.cause || !strings.Contains(d.Culprit, f.culprit)) {
					t.Errorf("%s, seed %d: %s: %s", name, seed, d.Finding(), d.Proof)
				}
			})
		}
	}
}

func TestACauseThatNoExperimentReachesIsUnknown(t *testing.T) {
	hidden := flake{test: func(t *tab) {
		t.open(func() { t.random(); t.clock(); t.result(when(t.roll(2) == 0, "A", "B")) })
		t.click("Help", func() {})
		t.sees("result", "A")
	}}
	for seed := range uint64(20) {
		simulate(t, func(t *testing.T) {
			_, s := setUp(hidden, seed, 20*ms)
			if d := s.diagnose(); d.Cause != evidence.UnknownCause || len(d.RuledOut) == 0 || d.Runs > DefaultBudget {
				t.Errorf("seed %d: %s after %d runs, with %q ruled out: %s", seed, d.Finding(), d.Runs, d.RuledOut, d.Proof)
			}
		})
	}
}

func TestATestThatAlwaysEndsAlikeHasNoCause(t *testing.T) {
	for reply, want := range map[string]evidence.FlakeCause{"1 item": evidence.NotFlaky, "2 items": evidence.Steady} {
		simulate(t, func(t *testing.T) {
			_, s := setUp(flake{test: func(t *tab) { buys(t, t.usuallyQuick(), reply) }}, 1, 20*ms)
			if d := s.diagnose(); d.Cause != want || d.Proven {
				t.Errorf("got %s, want %s", d.Finding(), want)
			}
		})
	}
}

func TestTheStepThatComesTooEarlyIsNamed(t *testing.T) {
	simulate(t, func(t *testing.T) {
		_, s := setUp(flakes["a click before its script"], 1, 20*ms)
		d := s.diagnose()
		if want := "The page lets the test click Add before GET /cart.js has been answered"; !strings.HasPrefix(d.Explanation, want) {
			t.Errorf("got %q", d.Explanation)
		}
		roles := func(order []evidence.Occurrence) (list []string) {
			for _, o := range filter(order, func(o evidence.Occurrence) bool { return o.Role != "" }) {
				list = append(list, o.Role)
			}
			return list
		}
		if got := fmt.Sprint(roles(d.Failing), roles(d.Passing)); got != "[rival culprit failure] [culprit rival]" {
			t.Errorf("the two orders are %s", got)
		}
	})
}

func TestAFailureFromASlowerMachineIsOnlyLikely(t *testing.T) {
	simulate(t, func(t *testing.T) {
		delay := 1200 * ms
		_, s := setUp(flake{test: func(t *tab) { unwired(t, func(wire func()) { t.timer("wire", delay, wire) }) }}, 1, 20*ms)
		delay = 100 * ms
		if d := s.diagnose(); d.Cause != evidence.EarlyStep || !strings.Contains(d.Culprit, "in wire") || d.Proven {
			t.Errorf("got %s, %s", d.Finding(), d.Culprit)
		}
	})
}

func TestATestThatNeedsAnEarlierOneIsNotSteady(t *testing.T) {
	simulate(t, func(t *testing.T) {
		_, s := setUp(flake{
			test:  func(t *tab) { t.open(func() { t.result(t.swap("user", "")) }); t.sees("result", "Ada") },
			other: func(t *tab) { t.swap("user", "Ada") },
		}, 1, 20*ms)
		s.above = slices.Insert(slices.Clone(s.before[:6]), 5, nameOf("other"))
		if d := s.diagnose(); d.Cause != evidence.TestOrder || d.Culprit != "other" || !d.Proven {
			t.Errorf("got %s, %s", d.Finding(), d.Culprit)
		}
	})
}

func TestASearchThatIsCutShortKeepsWhatItKnowsAndProvesNothing(t *testing.T) {
	for limit := range 10 {
		for _, interrupted := range []bool{false, true} {
			simulate(t, func(t *testing.T) {
				w, s := setUp(flakes["a single read"], 1, 20*ms)
				if s.budget = limit; interrupted {
					s.budget, s.lab = DefaultBudget, func(e specs.Experiment) (*attempt, error) {
						if s.runs == limit {
							return nil, context.Canceled
						}
						return w.run(e)
					}
				}
				d := s.diagnose()
				if d.Proven || d.Runs != limit || len(d.Caveats) == 0 || limit == 9 && d.Cause != evidence.EarlyStep || limit < 5 && d.Cause != evidence.UnknownCause {
					t.Errorf("after %d runs: %+v", limit, d)
				}
			})
		}
	}
}

func TestGeneratedPartsOfANameBecomeWildcards(t *testing.T) {
	for _, c := range [][3]string{
		{"GET /orders/17?page=2", "GET /orders/18?page=2", "GET /orders/*?page=2"},
		{"GET /a/0b9e6f0e-3c1d-4e7a-9f10-2b3c4d5e6f70/app.3f9a1c.js", "", "GET /a/*/app.*.js"},
		{"click getByText('Jo Ann Lee')", "click getByText('Bo Ek')", "click getByText('*')"},
		{"GET /me?token=***&q=milk", "", "GET /me?token=*&q=milk"},
	} {
		got := withoutGenerated(c[0])
		if c[1] != "" {
			got = covering(got, c[1])
		}
		if got != c[2] {
			t.Errorf("%q and %q gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
