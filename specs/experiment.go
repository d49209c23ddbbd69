package specs

import (
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Experiment is one test and the conditions that it is to run under. `retrial diagnose` writes experiments, and
// --experiment carries one out.
type Experiment struct {
	Note  string // the comment at the top of its file; it is written, and never read
	Test  TestName
	Cause string     // the cause that the conditions force
	After []TestName // the tests that run first, in this order
	// From, if set, is the step at which the conditions begin, and from which events are counted.
	From    Event
	Holds   []Hold
	Pauses  []Pause
	Replies []Reply
	// MathSeed and CryptoSeed, unless 0, fix what Math.random and the crypto API give the page.
	MathSeed, CryptoSeed int
	Clock                time.Time // what the page reads when it first asks for the time; the clock runs on from there
	CPU                  int       // how many times slower the page's CPU is; 0 leaves it alone
}

// TestName names a test in a way that outlasts edits to its file.
type TestName struct {
	File    string // from the project's root, with forward slashes
	Name    string // after the titles of the groups around it, if any, each followed by " › "
	Browser string // empty for any, as is Device
	Device  string
}

// EventKind is the kind of something that happens in an attempt.
type EventKind string

// The kinds of event, spelt as the keys that name them in a file.
const (
	StepEvent      EventKind = "step"
	RequestEvent   EventKind = "request"
	TimerEvent     EventKind = "timer"
	AnimationEvent EventKind = "animation"
	MessageEvent   EventKind = "message" // of a WebSocket or an event stream
)

// Event names something that happens in an attempt by its text. The zero Event names nothing.
type Event struct {
	Kind EventKind
	Text string // in which * stands for any run of characters
	Skip int    // how many earlier events have the same text
}

// Hold makes a request, a timer, an animation or a message end late.
type Hold struct {
	Event
	For   time.Duration // at least this long, from when it began
	Until Event         // and until this has ended too, unless the test is waiting for what is held
	// BeforeSending keeps a request from the server. Otherwise the server gets it at once, and its reply is held.
	BeforeSending bool
}

// Pause makes a step wait: first for Until to end, then for the tests of Run, then for For.
type Pause struct {
	Step  Event
	Until Event
	Run   []TestName
	For   time.Duration
}

// Reply replaces the server's answer to a request.
type Reply struct {
	Request     Event
	Abort       bool // the connection breaks
	Status      int
	ContentType string
	Body        string
	// BeforeSending answers without asking the server, which then does not carry the request out.
	BeforeSending bool
}

// Neighbours lists the other tests that the experiment runs.
func (e Experiment) Neighbours() []TestName {
	names := append([]TestName{}, e.After...)
	for _, p := range e.Pauses {
		names = append(names, p.Run...)
	}
	return names
}

// LoadExperiment reads an experiment's file.
func LoadExperiment(file string) (Experiment, error) {
	s := newSession(Config{env: &dotEnv{}})
	var e Experiment
	if r, root := s.open(file); !root.absent() {
		e = r.experiment(root)
	}
	return e, s.err()
}

// MaxSlowdown is the highest Experiment.CPU.
const MaxSlowdown = 100

func (r *reader) experiment(root value) Experiment {
	f := r.fields(root)
	if !f.header() {
		return Experiment{}
	}
	if tests := f.take("tests"); !tests.absent() {
		r.fail(root.Node, "this is a spec, not an experiment", "name a file that `retrial diagnose` wrote; they are in .retrial/experiments")
		return Experiment{}
	}
	f.known = f.known[:len(f.known)-1]
	e := Experiment{
		Test:  r.testName(f.need("test", "test: {file: cart.spec.yaml, name: adds an item}")),
		Cause: r.plainText(f.take("cause")),
		After: r.testNames(f.take("after")),
		From:  r.eventIn(f.take("from"), StepEvent),
		Clock: r.instant(f.take("clock")),
		CPU:   r.number(f.take("cpu"), 2, MaxSlowdown),
	}
	for _, v := range f.take("hold", "holds").list() {
		e.Holds = append(e.Holds, r.hold(v))
	}
	for _, v := range f.take("pause", "pauses").list() {
		e.Pauses = append(e.Pauses, r.pause(v))
	}
	for _, v := range f.take("reply", "replies").list() {
		e.Replies = append(e.Replies, r.replacedReply(v))
	}
	seeds := r.fields(f.take("seed", "seeds"))
	e.MathSeed, e.CryptoSeed = r.number(seeds.take("Math.random"), 1, unbounded), r.number(seeds.take("crypto"), 1, unbounded)
	seeds.done()
	f.done()
	return e
}

// plainText reads text in which ${…} is no variable, because it was copied from a test or a page.
func (r *reader) plainText(v value) string {
	text, ok := r.scalar(v)
	if ok && strings.TrimSpace(text) == "" {
		r.fail(v.Node, v.key+" is empty", "write a value, or take the key out")
	}
	return text
}

func (r *reader) testNames(list value) []TestName {
	var names []TestName
	for _, v := range list.list() {
		names = append(names, r.testName(v))
	}
	return names
}

func (r *reader) testName(v value) TestName {
	const example = "{file: cart.spec.yaml, name: adds an item}"
	f := r.fields(v)
	name := TestName{
		File: r.plainText(f.need("file", example)), Name: r.plainText(f.need("name", example)),
		Browser: strings.ToLower(r.plainText(f.take("browser"))), Device: r.plainText(f.take("device", "project")),
	}
	f.done()
	if name.File != "" {
		name.File = path.Clean(strings.ReplaceAll(name.File, `\`, "/"))
	}
	return name
}

const (
	stepExample    = `step: "goto /cart"`
	requestExample = "request: GET /api/cart"
)

// event takes the keys that name one event, which is of one of the kinds.
func (f *fields) event(kinds ...EventKind) Event {
	var e Event
	var first *yaml.Node
	for _, kind := range kinds {
		v := f.take(string(kind))
		switch {
		case v.absent():
		case first != nil:
			f.fail(v.Node, f.of.key+" names both a "+string(e.Kind)+" and a "+string(kind), "keep one of the two")
		default:
			first, e.Kind, e.Text = v.Node, kind, f.plainText(v)
		}
	}
	if first == nil {
		example := requestExample
		if kinds[0] == StepEvent {
			example = stepExample
		}
		f.lacks(f.of.key+" does not say what it is about", "write: "+example)
	}
	if _, address, _ := strings.Cut(e.Text, " "); e.Kind == RequestEvent && e.Text != "" && !strings.HasPrefix(address, "/") {
		f.fail(first, mention(e.Text)+" is not a method and a path", "leave the host out, and write: "+requestExample)
	}
	e.Skip = max(f.number(f.take("occurrence"), 1, unbounded)-1, 0)
	return e
}

// eventIn reads a mapping that names one event, and holds nothing else.
func (r *reader) eventIn(v value, kinds ...EventKind) Event {
	f := r.fields(v)
	defer f.done()
	return f.event(kinds...)
}

func (r *reader) hold(v value) Hold {
	f := r.fields(v)
	h := Hold{Event: f.event(RequestEvent, TimerEvent, AnimationEvent, MessageEvent)}
	length, until, beforeSending := f.take("for"), f.take("until"), f.take("beforeSending")
	h.For, h.Until = r.limit(length), r.eventIn(until, StepEvent, RequestEvent, TimerEvent, AnimationEvent, MessageEvent)
	if h.BeforeSending = r.flag(beforeSending); h.BeforeSending && h.Kind != RequestEvent && h.Kind != "" {
		r.fail(beforeSending.Node, "only a request can be held before sending", "take the key out")
	}
	if length.absent() && until.absent() {
		f.lacks("this hold does not say how long it lasts", "write for: 1s, or until: {"+stepExample+"}")
	}
	f.done()
	return h
}

func (r *reader) pause(v value) Pause {
	f := r.fields(v)
	p := Pause{Step: f.event(StepEvent)}
	length, until, tests := f.take("for"), f.take("until"), f.take("run")
	p.For, p.Until, p.Run = r.limit(length), r.eventIn(until, RequestEvent, TimerEvent, AnimationEvent, MessageEvent), r.testNames(tests)
	if length.absent() && until.absent() && tests.absent() {
		f.lacks("this pause does not say how long it lasts", "write for: 1s, or until: {"+requestExample+"}")
	}
	f.done()
	return p
}

func (r *reader) replacedReply(v value) Reply {
	f := r.fields(v)
	reply := Reply{Request: f.event(RequestEvent)}
	status := f.take("status")
	reply.Status, reply.Abort = r.number(status, 200, 599), r.flag(f.take("abort"))
	reply.ContentType, reply.BeforeSending = r.plainText(f.take("contentType")), r.flag(f.take("beforeSending"))
	reply.Body, _ = r.scalar(f.take("body"))
	if status.absent() && !reply.Abort {
		f.lacks("this reply has no status", "write status: 500, or abort: true")
	} else if !status.absent() && reply.Abort {
		r.fail(status.Node, "a reply that is aborted has no status", "keep one of the two")
	}
	f.done()
	return reply
}

func (r *reader) instant(v value) time.Time {
	typed := r.word(v)
	moment, err := time.Parse(time.RFC3339, typed)
	if err != nil && typed != "" {
		r.fail(v.Node, mention(typed)+" is not a date with a time and a zone", "write it as 2030-01-31T23:59:58Z")
	}
	return moment
}
