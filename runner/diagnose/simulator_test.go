package diagnose

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

const stepTimeout = 2500 * time.Millisecond

// world is a simulated app with its tests. It runs in a synctest bubble, where waiting takes no time, and it plays the
// browser for the real package conditions.
type world struct {
	tests  map[string]func(*tab)
	fixed  bool
	jitter time.Duration // the most that anything is late by, as on a busy machine

	mu     sync.Mutex
	dice   *rand.Rand
	server map[string]string
}

func (w *world) roll(n int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dice.IntN(n)
}

func (w *world) unlucky() bool { return w.roll(4) == 0 }

// lag is never the same twice, so no two things happen at one instant, and a seed fixes their order.
func (w *world) lag() time.Duration { return 2*time.Millisecond + time.Duration(w.roll(int(w.jitter))) }

func (w *world) dawdle() { time.Sleep(w.lag()) }

// usuallyQuick takes 1.2 s one time in four.
func (w *world) usuallyQuick() time.Duration {
	if w.unlucky() {
		return 1200 * time.Millisecond
	}
	return 0
}

func (w *world) swap(key, value string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.server[key]
	w.server[key] = value
	return old
}

func testNamed(name string) evidence.Test { return evidence.Test{File: "a.spec.yaml", Name: name} }

// run carries out an experiment, and returns the attempt of its test.
func (w *world) run(e specs.Experiment) (*attempt, error) {
	run := conditions.New(&e)
	var tests []evidence.Test
	for _, name := range conditions.Tests(e) {
		tests = append(tests, testNamed(name.Name))
	}
	if err := run.Plan(tests); err != nil {
		return nil, err
	}
	attempts := make([]*attempt, len(tests))
	var running sync.WaitGroup
	for i, test := range tests {
		lag := w.lag()
		running.Go(func() {
			time.Sleep(lag)
			run.AwaitTurn(context.Background(), test)
			attempts[i] = w.attempt(run, test)
			run.Finished(test)
		})
		if i < len(e.After) {
			running.Wait()
		}
	}
	running.Wait()
	return attempts[len(e.After)], nil
}

// tab is one attempt's page.
type tab struct {
	*world
	e          specs.Experiment
	conditions *conditions.Attempt
	start      time.Time

	lock     sync.Mutex
	listener func(string, json.RawMessage)
	resumes  map[string]chan map[string]any
	shown    map[string]string
	raw      evidence.RawData
	failure  *evidence.Failure
	scripts  time.Duration
}

func (w *world) attempt(run *conditions.Run, test evidence.Test) *attempt {
	t := &tab{world: w, start: time.Now(), resumes: map[string]chan map[string]any{}, shown: map[string]string{}}
	if t.conditions = run.Begin(test, t.start); t.conditions.Studied() {
		t.e = run.Experiment
		t.conditions.Attach(context.Background(), t)
	}
	w.tests[test.Name](t)
	time.Sleep(time.Millisecond)
	trace := t.conditions.End()
	t.lock.Lock()
	defer t.lock.Unlock()
	a := evidence.Attempt{StartedAt: t.start, DurationMS: t.now(), Failure: t.failure}
	if a.Failure == nil && trace != nil && len(trace.Unapplied) > 0 {
		a.Failure = &evidence.Failure{Kind: conditions.UnappliedKind, Message: trace.Unapplied[0]}
	}
	if a.Status = classify.StatusPassed; a.Failure != nil {
		a.Status, a.Cause, a.Signature = classify.StatusFailed, classify.Finding, a.Failure.Step
	}
	raw := evidence.RawData{Steps: slices.Clone(t.raw.Steps), Requests: slices.Clone(t.raw.Requests)}
	for i, r := range raw.Requests {
		if r.Pending {
			raw.Requests[i].DurationMS = t.now() - r.AtMS
		}
	}
	return newAttempt(a, raw, trace)
}

func (t *tab) now() int64 { return time.Since(t.start).Milliseconds() }

func (t *tab) locked(f func()) {
	t.lock.Lock()
	defer t.lock.Unlock()
	f()
}

func (t *tab) show(key, text string) { t.locked(func() { t.shown[key] = text }) }

func (t *tab) shows(key string) (text string) {
	t.locked(func() { text = t.shown[key] })
	return text
}

func (t *tab) Listen(listener func(string, json.RawMessage)) { t.listener = listener }

var releasedTimer = regexp.MustCompile(`\((\d+)\)$`)

func (t *tab) Call(_ context.Context, method string, arguments any) (json.RawMessage, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	params := arguments.(map[string]any)
	id, _ := params["requestId"].(string)
	if timer := releasedTimer.FindStringSubmatch(fmt.Sprint(params["expression"])); timer != nil {
		id = timer[1]
	}
	if resume := t.resumes[id]; resume != nil {
		resume <- params
	}
	if method == "Performance.getMetrics" {
		return fmt.Appendf(nil, `{"metrics": [{"name": "ScriptDuration", "value": %f}]}`, t.scripts.Seconds()), nil
	}
	return json.RawMessage("{}"), nil
}

type object = map[string]any

func (t *tab) emit(method string, params object) {
	if data, _ := json.Marshal(params); t.listener != nil {
		t.listener(method, data)
	}
}

func (t *tab) report(message object) {
	payload, _ := json.Marshal(message)
	t.emit("Runtime.bindingCalled", object{"name": "retrialConditions", "payload": string(payload)})
}

// ask announces something, and waits for the command that lets it go on.
func (t *tab) ask(id string, announce func()) object {
	if t.listener == nil {
		return nil
	}
	resume := make(chan object, 1)
	t.locked(func() { t.resumes[id] = resume })
	announce()
	return <-resume
}

// fetch sends a request. The server waits, and then serves; a body that is a number is a status.
func (t *tab) fetch(text string, wait time.Duration, serve func() string, then func(string)) {
	method, path, _ := strings.Cut(text, " ")
	var index int
	t.locked(func() {
		index = len(t.raw.Requests)
		t.raw.Requests = append(t.raw.Requests, evidence.Request{AtMS: t.now(), Method: method, URL: "http://shop" + path, Type: "fetch", Pending: true})
	})
	id := "r" + strconv.Itoa(index)
	paused := func(status int) func() {
		return func() {
			t.emit("Fetch.requestPaused", object{"requestId": id, "networkId": id, "responseStatusCode": status,
				"request": object{"method": method, "url": "http://shop" + path}})
		}
	}
	wait += t.lag()
	go func() {
		command, status, body := t.ask(id, paused(0)), 200, ""
		if command["responseCode"] == nil {
			time.Sleep(wait)
			if body = serve(); body == "500" {
				status = 500
			}
			if command["interceptResponse"] != nil {
				command = t.ask(id, paused(status))
			}
		}
		if code, replaced := command["responseCode"].(int); replaced {
			status, body = code, string(command["body"].([]byte))
		}
		t.locked(func() {
			r := &t.raw.Requests[index]
			r.Pending, r.Status, r.DurationMS, r.ResponseBody = false, status, t.now()-r.AtMS, evidence.NewBody([]byte(body))
		})
		t.emit("Network.loadingFinished", object{"requestId": id})
		then(body)
	}()
}

func (t *tab) timer(name string, delay time.Duration, then func()) {
	id, set := t.roll(1<<30), time.Now()
	tell := func(what string) {
		t.report(object{"what": what, "id": id, "kind": "timer", "age": time.Since(set).Milliseconds(),
			"text": fmt.Sprintf("setTimeout %d ms in %s at /app.js:3:7", delay.Milliseconds(), name)})
	}
	tell("set")
	wait := delay + t.lag()/10
	go func() {
		time.Sleep(wait)
		t.ask(strconv.Itoa(id), func() { tell("due") })
		tell("ended")
		then()
	}()
}

// message comes over a socket. Unlike a timer, it is not heard of until it arrives.
func (t *tab) message(name string, delay time.Duration, then func()) {
	id, since := t.roll(1<<30), time.Now()
	tell := func(what string) {
		t.report(object{"what": what, "id": id, "kind": "message", "age": time.Since(since).Milliseconds(), "text": name + " on WebSocket /live"})
	}
	wait := delay + t.lag()
	go func() {
		time.Sleep(wait)
		t.ask(strconv.Itoa(id), func() { tell("due") })
		tell("ended")
		then()
	}()
}

func (t *tab) random() int {
	t.report(object{"what": "math"})
	if t.e.MathSeed != 0 {
		return t.e.MathSeed % 4
	}
	return t.roll(4)
}

func (t *tab) clock() time.Time {
	now := time.Now()
	if !t.e.Clock.IsZero() {
		now = t.e.Clock
	}
	t.report(object{"what": "clock", "clock": now.UnixMilli()})
	return now
}

// work keeps the page's CPU busy.
func (t *tab) work(d time.Duration) {
	d *= time.Duration(max(t.e.CPU, 1))
	time.Sleep(d)
	t.locked(func() { t.scripts += d })
}

// step runs until do returns "", or for as long as patience lasts. What do returns is the value that was received.
func (t *tab) step(title string, patience time.Duration, do func() string) {
	if t.failure != nil {
		return
	}
	t.dawdle()
	s := t.conditions.BeginStep(title)
	s.Wait(context.Background(), stepTimeout)
	began := time.Now()
	record := evidence.Step{Title: title, AtMS: t.now(), Status: "passed"}
	t.dawdle()
	received := do()
	for ; received != "" && time.Since(began) < patience; received = do() {
		time.Sleep(20 * time.Millisecond)
	}
	if record.DurationMS = t.now() - record.AtMS; received != "" {
		t.failure = &evidence.Failure{Step: title, Received: received, Message: "got " + received}
		record.Status, record.Error = "failed", t.failure.Message
	}
	t.locked(func() { t.raw.Steps = append(t.raw.Steps, record) })
	s.End()
}

func says(text string) func() string { return func() string { return text } }

func ignore(string) {}

// open loads a page that also makes requests which are late, fail or change for no reason that matters.
func (t *tab) open(script func()) {
	t.step("goto /", 0, func() string {
		t.report(object{"what": "document"})
		t.locked(func() {
			t.raw.Requests = append(t.raw.Requests, evidence.Request{AtMS: t.now(), Method: "GET", URL: "http://shop/", Type: "document", Status: 200})
		})
		t.fetch("GET /user", 150*time.Millisecond, says("Ada"), func(name string) { t.show("user", name) })
		t.fetch("GET /flags", t.usuallyQuick(), says("none"), ignore)
		t.fetch("GET /offers", 0, says([]string{"500", "none", "none", "none"}[t.roll(4)]), ignore)
		t.fetch(fmt.Sprint("POST /metrics?id=", 1e9+t.roll(1e9)), 0, says(fmt.Sprint("seen ", t.roll(999))), ignore)
		t.timer("idle", 700*time.Millisecond, func() {})
		script()
		return ""
	})
	t.sees("user", "Ada")
}

func (t *tab) click(name string, do func()) {
	t.step("click "+name, stepTimeout, func() string {
		if t.shows("disabled") == name {
			return "disabled"
		}
		do()
		return ""
	})
}

func (t *tab) check(key, want string) func() string {
	return func() string {
		if got := t.shows(key); got != want {
			return strconv.Quote(got)
		}
		return ""
	}
}

func (t *tab) sees(key, want string) { t.step("expect "+key+" "+want, stepTimeout, t.check(key, want)) }

func (t *tab) reads(key, want string) { t.step("textContent "+key, 0, t.check(key, want)) }

func (t *tab) result(text string) { t.show("result", text) }
