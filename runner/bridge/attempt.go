package bridge

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/pwdriver"
)

// activeAttempt gathers what a worker says about one attempt.
type activeAttempt struct {
	run      *run
	test     *test
	recorder *attempt.Recorder
	healer   *heal.Attempt // nil when healing is off
	done     chan struct{}
	finish   func()
	relays   sync.Map // *relay, by page

	// From the test's earlier attempts.
	suspects []suspect
	required []string

	mu             sync.Mutex
	page           string
	version        string
	open           map[int]*openStep
	places         map[string][]evidence.Place // of the steps with each title
	actionsAt      map[evidence.Place]int      // how many have gone through there
	lastAction     string                      // as actionKey gave it
	heldBefore     map[string]string           // the identities of suspects that held before their action, by title
	inspections    map[int]*inspection
	lastInspection int
	failures       []message
	unsure         []string                     // typed into fields that were never seen
	refusals       map[string]*evidence.Refusal // by locator; nil for one that is not dead
}

type openStep struct {
	step
	record  *attempt.Step
	typed   string          // what it enters into a field that has not been seen
	repairs []evidence.Heal // they count once the step has gone through
	// unmatched is set while an action's locator has matched nothing.
	unmatched bool
}

// attemptOf returns the attempt with this key, and begins it if it is new. It is nil once it has been judged.
func (r *run) attemptOf(key string, t *test) *activeAttempt {
	r.mu.Lock()
	a, known := r.attempts[key]
	if known || t == nil {
		r.mu.Unlock()
		return a
	}
	a = &activeAttempt{
		run: r, test: t, done: make(chan struct{}), open: map[int]*openStep{}, places: map[string][]evidence.Place{},
		actionsAt: map[evidence.Place]int{}, heldBefore: map[string]string{}, inspections: map[int]*inspection{},
		refusals: map[string]*evidence.Refusal{},
	}
	a.finish = sync.OnceFunc(func() { close(a.done) })
	a.mu.Lock()
	defer a.mu.Unlock()
	r.attempts[key] = a
	r.mu.Unlock()

	t.mu.Lock()
	defer t.mu.Unlock()
	a.recorder, a.suspects, a.required = t.trial.Begin(), t.suspects, t.required
	if r.fingerprints != nil {
		a.healer = r.fingerprints.Attempt(t.trial.Test, r.session.Redactor().Mask)
	}
	return a
}

func (r *run) fromWorker(p *peer, m message) {
	var a *activeAttempt
	if closed(r.planned) {
		a = r.attemptOf(m.Attempt, r.tests[m.Test])
	}
	switch {
	case a == nil && m.Ask != 0:
		p.send(reply{Ask: m.Ask})
	case a == nil || a.inExperiment(p, m):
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
func (a *activeAttempt) await(patience time.Duration, stopping <-chan struct{}) {
	select {
	case <-a.done:
	case <-time.After(patience):
	case <-stopping:
	}
}

func (a *activeAttempt) take(m message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	event := m.event()
	if started, ok := event.(driver.RequestStarted); ok && m.Own {
		a.recorder.StartOwn(started)
	} else if thrown, ok := event.(driver.PageError); ok {
		a.recorder.Event(pwdriver.PageErrorIn(a.test.Browser, thrown))
	} else if event != nil {
		a.recorder.Event(event)
	}
	switch m.Type {
	case "show":
		a.page, a.version = m.Page, m.Text
	case "step":
		a.stepStarted(*m.Step)
	case "stepEnded":
		a.stepEnded(m.ID, m.Failed)
	case "typed":
		a.typed(m)
	case "target", "absent", "present":
		a.takeTarget(m)
	case "cap":
		a.recorder.Cap(m.Text)
	case "socket":
		for _, event := range m.socketEvents() {
			a.recorder.Event(event)
		}
	case "mocked":
		a.recorder.Mocked(m.Method, m.URL)
	case "inspecting":
		a.lastInspection, a.inspections[m.Inspection] = m.Inspection, &inspection{state: a.recorder.State(cmp.Or(m.Page, a.page)), lastAction: a.lastAction}
	case "failed":
		a.failures = append(a.failures, m)
	case "done":
		a.finish()
	}
}

func (a *activeAttempt) stepStarted(s step) {
	title := a.title(s)
	a.open[s.ID] = &openStep{step: s, record: a.recorder.BeginStep(a.run.sources.relative(s.Place), title)}
	if !slices.Contains(a.places[title], s.Place) {
		a.places[title] = append(a.places[title], s.Place)
	}
}

func (a *activeAttempt) stepEnded(id int, threw bool) {
	s := a.open[id]
	if s == nil {
		return
	}
	if threw {
		s.record.End(false)
		return // it stays, in case it is what fails the test
	}
	delete(a.open, id)
	for _, repair := range s.repairs {
		s.record.Healed(repair)
	}
	s.record.End(true)
	if s.Acts {
		a.recorder.Acted(s.record.Began(), a.recorder.Now())
		a.lastAction = a.actionKey(s.step)
		a.actionsAt[s.Place]++
	}
	if identity, held := a.heldBefore[s.record.Title]; held {
		a.recorder.BeforeAction(identity, true)
	}
	a.recorder.ExpectStatus(s.askedStatus())
	// Text has gone into a field of which nothing is known.
	a.run.session.Redactor().Add(s.typed)
}

var equality = regexp.MustCompile(`\)\.(?:toBe|toEqual|toStrictEqual)\(([\w.]+)\)$`)

// askedStatus returns the status that an assertion such as expect(response.status()).toBe(403) asks for, or 0.
func (s *openStep) askedStatus() int {
	match := equality.FindStringSubmatch(s.record.Title)
	if !s.Assertion || s.Method != "" || match == nil {
		return 0
	}
	// Only some versions tell what was expected.
	status, _ := strconv.Atoi(cmp.Or(s.Expected, match[1]))
	return status
}

func (a *activeAttempt) typed(m message) {
	if a.healer != nil {
		a.healer.Typed(m.Text)
	}
	// A step that is not in the log, such as one of a fixture from a package, may still type a secret.
	s := cmp.Or(a.open[m.ID], &openStep{record: a.recorder.UnloggedStep()})
	if m.Password != nil {
		s.record.Typed(m.Text, *m.Password)
	} else {
		a.unsure, s.typed, s.record.Value = append(a.unsure, m.Text), m.Text, mask.Masked
	}
}

// title names a step without what it types. An assertion on a plain value goes by its source.
func (a *activeAttempt) title(s step) string {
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
