package bridge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/record"
)

// attempt gathers what a worker says about one attempt.
type attempt struct {
	run      *run
	test     *test
	recorder *record.Recorder
	healer   *heal.Attempt // nil when healing is off
	done     chan struct{}
	finish   func()

	mu       sync.Mutex
	page     string
	version  string
	open     map[int]*openStep
	places   map[string][]evidence.Place // of the steps with each title
	moments  map[int]*moment
	latest   *moment
	failures []message
	own      ownRequests
	unsure   []string // typed into fields that were never seen
	heals    []evidence.Heal
	refusals map[string]*evidence.Refusal // by locator
	escaped  bool                         // its failure is a locator that matched nothing
	pending  []string
}

type openStep struct {
	step
	record *evidence.Step
	start  time.Duration
	typed  string // what it enters into a field that has not been seen
}

// moment is how things stood when a test failed or ended.
type moment struct {
	at         time.Duration
	facts      classify.Facts
	loaded     bool
	own        ownRequests
	seen       message
	justBefore []string
}

// attempt returns the attempt with this key, and begins it if it is new. It is nil once it has been judged.
func (r *run) attempt(key string, t *test) *attempt {
	r.mu.Lock()
	a, known := r.attempts[key]
	if known || t == nil {
		r.mu.Unlock()
		return a
	}
	a = &attempt{
		run: r, test: t, done: make(chan struct{}), open: map[int]*openStep{}, places: map[string][]evidence.Place{},
		moments: map[int]*moment{}, refusals: map[string]*evidence.Refusal{},
	}
	a.finish = sync.OnceFunc(func() { close(a.done) })
	a.mu.Lock()
	defer a.mu.Unlock()
	r.attempts[key] = a
	r.mu.Unlock()

	t.mu.Lock()
	defer t.mu.Unlock()
	a.recorder = t.trial.Begin()
	if r.book != nil {
		a.healer = r.book.Attempt(t.trial.Test, r.session.Redactor().Mask)
	}
	return a
}

func (r *run) fromWorker(p *peer, m message) {
	var a *attempt
	if closed(r.planned) {
		a = r.attempt(m.Attempt, r.tests[m.Test])
	}
	switch {
	case a == nil && m.Ask != 0:
		p.send(reply{Ask: m.Ask})
	case a == nil:
	case m.Type == "begin":
		r.peers.Go(func() {
			select {
			case <-p.gone:
				a.finish()
			case <-a.done:
			}
		})
	case m.Ask != 0:
		a.take(m)
		// The decision may call the page, whose answers come on this connection.
		r.peers.Go(func() { p.send(a.decide(m, p.engine(m.Ask))) })
	default:
		a.take(m)
	}
}

// await returns when the worker has said all or has died.
func (a *attempt) await(patience time.Duration, stopping <-chan struct{}) {
	select {
	case <-a.done:
	case <-time.After(patience):
	case <-stopping:
	}
}

func (a *attempt) take(m message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if event := m.event(); event != nil {
		at := a.recorder.Now()
		a.recorder.Event(event)
		a.followOwn(m, at)
		return
	}
	switch m.Type {
	case "show":
		a.page, a.version = m.Page, m.Text
	case "step":
		a.stepStarted(*m.Step)
	case "stepEnded":
		a.stepEnded(m.ID, m.Failed)
	case "stepShot":
		if s := a.open[m.ID]; s != nil && m.Screenshot != nil {
			s.record.Screenshot = fmt.Sprintf("step-%d.png", m.ID)
			a.recorder.Attach(evidence.Attachment{Name: s.record.Screenshot, Data: m.Screenshot})
		}
	case "typed":
		a.typed(m)
	case "target":
		if a.healer != nil {
			a.healer.Remember(m.Locator, m.Snapshot)
		}
	case "cap":
		a.recorder.Cap(m.Text)
	case "moment":
		a.latest = a.now(m.Page)
		a.moments[m.Moment] = a.latest
	case "seen":
		if at := a.moments[m.Moment]; at != nil {
			// A death is reported a little after the error that it causes.
			later := a.recorder.Facts("")
			at.seen, at.facts.Crash, at.facts.Harness = m, later.Crash, later.Harness
		}
	case "failed":
		a.failures = append(a.failures, m)
	case "done":
		a.finish()
	}
}

func (a *attempt) now(page string) *moment {
	page = cmp.Or(page, a.page)
	return &moment{
		at: a.recorder.Now(), facts: a.recorder.Facts(page), loaded: a.recorder.Navigation(page).Loaded, own: slices.Clone(a.own),
		justBefore: a.recorder.JustBefore(),
	}
}

func (a *attempt) stepStarted(s step) {
	now := a.recorder.Now()
	open := &openStep{step: s, start: now, record: &evidence.Step{
		Place: a.run.sources.relative(s.Place), Title: a.title(s), Status: interrupted, AtMS: now.Milliseconds(),
	}}
	a.open[s.ID] = open
	a.recorder.Step(open.record)
	if title := open.record.Title; !slices.Contains(a.places[title], s.Place) {
		a.places[title] = append(a.places[title], s.Place)
	}
}

func (a *attempt) stepEnded(id int, threw bool) {
	s := a.open[id]
	if s == nil {
		return
	}
	now := a.recorder.Now()
	s.record.DurationMS = (now - s.start).Milliseconds()
	if threw {
		s.record.Status = failed
		return // it stays, in case it is what fails the test
	}
	delete(a.open, id)
	if s.record.Status != "healed" {
		s.record.Status = passed
	}
	if s.Acts {
		a.recorder.Acted(s.start, now)
	}
	if status := s.askedStatus(); status != 0 {
		a.own.expect(status)
		if a.recorder.Navigation(a.page).Document.Status == status {
			a.recorder.ExpectDocument(a.page)
		}
	}
	// Text has gone into a field of which nothing is known.
	a.run.session.Redactor().Add(s.typed)
}

var (
	equality    = regexp.MustCompile(`\)\.(?:toBe|toEqual|toStrictEqual)\(([\w.]+)\)$`)
	errorStatus = regexp.MustCompile(`^[45]\d\d$`)
)

// askedStatus returns the error status that an assertion such as expect(response.status()).toBe(403) asks for, or 0.
func (s *openStep) askedStatus() int {
	match := equality.FindStringSubmatch(s.record.Title)
	if !s.Assertion || s.Method != "" || match == nil {
		return 0
	}
	// Only some versions tell what was expected.
	status, _ := strconv.Atoi(errorStatus.FindString(cmp.Or(s.Expected, match[1])))
	return status
}

func (a *attempt) typed(m message) {
	if a.healer != nil {
		a.healer.Typed(m.Text)
	}
	shown := evidence.Masked
	switch {
	case m.Password == nil:
		a.unsure = append(a.unsure, m.Text)
	case *m.Password:
		a.run.session.Redactor().Add(m.Text)
	default:
		shown = record.Shorten(m.Text, 200)
	}
	if s := a.open[m.ID]; s != nil {
		if s.record.Value = shown; m.Password == nil {
			s.typed = m.Text
		}
	}
}

// title names a step without what it types. An assertion on a plain value goes by its source.
func (a *attempt) title(s step) string {
	if s.Method == "" && s.Assertion {
		return cmp.Or(a.run.sources.call(s.Place), s.Title)
	}
	if s.Method == "" {
		return s.Title
	}
	words := []string{cmp.Or(verbs[s.Method], s.Method), s.Locator, s.URL, s.Key, s.Matcher, s.Expected}
	if s.Method == "expect" && (s.Locator == "" || s.Locator == "locator(':root')") {
		words[1] = "page"
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// verbs gives the protocol's methods the names that tests call them by.
var verbs = map[string]string{
	"evaluateExpression": "evaluate", "evaluateExpressionHandle": "evaluateHandle", "evalOnSelector": "evaluate",
	"evalOnSelectorAll": "evaluateAll", "queryCount": "count", "waitForSelector": "waitFor", "fetch": "request",
	"keyboardType": "keyboard.type", "keyboardPress": "keyboard.press", "keyboardInsertText": "keyboard.insertText",
	"dragAndDrop": "drag", "expectScreenshot": "toHaveScreenshot", "setNetworkInterceptionPatterns": "route",
	"registerLocatorHandler": "addLocatorHandler",
}
