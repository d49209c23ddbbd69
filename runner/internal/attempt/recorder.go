// Package attempt holds the rules of one attempt, for every kind of suite. A suite tells a Recorder what it sees and
// does as the Recorder decides. Out come the facts that classify needs, a signature, whether to heal, warnings, and the
// timeline that evidence keeps.
package attempt

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/conditions"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/snapshot"
)

// What one attempt keeps at most. Past these, the start and the end stay and the middle is counted.
const (
	maxMessages = 1000
	maxRequests = 2000
	maxCommits  = 1000
	maxSteps    = 2000
	maxText     = 4000 // bytes of one message or URL
)

// Settings are what an attempt is told by its run and by the test's past. Any of them may be left out.
type Settings struct {
	BaseURL    string
	Background func(url string) bool // further requests that explain no failure
	// PassedWith reports whether the test's last passing run had this mark in its classify.Facts.Tolerance.
	PassedWith func(mark string) bool
	Retry      bool       // the test has had an attempt in this run
	KeepAll    bool       // --evidence all
	Leftovers  []Leftover // of the test's earlier attempts
	Servers    *Servers
	Conditions *conditions.Attempt
	Redactor   *mask.Redactor
	Log        zerolog.Logger
}

// Recorder records one attempt. It is safe for concurrent use.
type Recorder struct {
	start     time.Time
	settings  Settings
	snapshots *snapshot.Series

	mu         sync.Mutex
	changed    chan struct{}
	steps      capped[*evidence.Step]
	console    capped[evidence.Message]
	errors     capped[evidence.Message]
	events     capped[evidence.Message]
	requests   capped[*request]
	open       map[string]*request
	bodies     bodies
	tabs       map[string]*tab
	thrown     capped[classify.PageError]
	latest     string          // the tab that navigated last
	appServed  bool            // a page of the app has been shown
	mocksAhead map[string]int  // by method and URL: how many requests that are still to start have been mocked
	action     classify.Span   // the latest
	heldBefore map[string]bool // by assertion: whether it held just before the action that it checks
	heals      []evidence.Heal
	warnings   []string
	numbered   int // files
	crash      string
	lost       string
	frames     *evidence.FrameBuffer
	files      []evidence.Attachment
	caps       []string
	sealed     bool
	offCamera  bool
}

// New starts an attempt's clock.
func New(settings Settings) *Recorder {
	if settings.Redactor == nil {
		settings.Redactor = &mask.Redactor{}
	}
	r := &Recorder{
		start: time.Now(), settings: settings, changed: make(chan struct{}), frames: &evidence.FrameBuffer{},
		steps:    capped[*evidence.Step]{limit: maxSteps},
		console:  capped[evidence.Message]{limit: maxMessages},
		errors:   capped[evidence.Message]{limit: maxMessages},
		events:   capped[evidence.Message]{limit: maxMessages},
		requests: capped[*request]{limit: maxRequests},
		open:     map[string]*request{}, tabs: map[string]*tab{}, mocksAhead: map[string]int{}, heldBefore: map[string]bool{},
		thrown: capped[classify.PageError]{limit: maxMessages}, bodies: newBodies(settings.Redactor),
	}
	r.snapshots = snapshot.New(settings.recordsEveryStep(), settings.KeepAll, settings.Redactor, r.Now)
	return r
}

// Log explains this attempt to whoever asked for --log-level.
func (r *Recorder) Log() *zerolog.Logger { return &r.settings.Log }

// Start is when the attempt began.
func (r *Recorder) Start() time.Time { return r.start }

// Now is the time since the attempt began.
func (r *Recorder) Now() time.Duration { return time.Since(r.start) }

// Event records something that happened just now.
func (r *Recorder) Event(event driver.Event) { r.EventAt(r.Now(), event) }

// EventAt records something that happened at the given time of the attempt.
func (r *Recorder) EventAt(at time.Duration, event driver.Event) {
	body := bodyOf(event)
	r.learnSecrets(event, body)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sealed {
		return
	}
	r.bodies.follow(event, r.open)
	switch e := event.(type) {
	case driver.SocketFrame:
		r.bodies.addFrame(at, e, body)
		return
	case driver.BodyRead:
		r.bodies.read(e, body)
	case driver.Picture:
		if !r.offCamera {
			r.frames.Add(e.JPEG, at)
		}
		return
	case driver.Console:
		r.console.add(message(at, e.Level, e.Text, e.Source))
		return
	case driver.PageError:
		r.errors.add(message(at, "error", e.Text, e.Stack))
		headline, _, _ := strings.Cut(e.Text, "\n")
		r.thrown.add(classify.PageError{At: at, Text: Shorten(headline, 200)})
		return
	case driver.RequestStarted:
		r.requestStarted(at, e, false)
		r.bodies.expect(e.ID, r.open[e.ID])
	case driver.RequestAnswered:
		r.requestAnswered(at, e)
	case driver.RequestEnded:
		r.requestEnded(at, e)
	case driver.Committed:
		r.committed(at, e)
	case driver.Loaded:
		t := r.tab(e.Page)
		if t.loaded = true; t.shown != nil {
			t.shown.loaded, t.shown.Error = true, cmp.Or(e.Error, t.shown.Error)
		}
	case driver.PageOpened:
		r.events.add(message(at, "tab", "a tab opened", ""))
	case driver.PageClosed:
		r.events.add(message(at, "tab", "a tab closed", ""))
		r.cancelRequests(at, func(q *request) bool { return q.page == e.Page })
	case driver.DownloadStarted:
		r.events.add(message(at, "download", e.Filename, e.URL))
		r.downloadStarted(e.URL)
	case driver.DownloadEnded:
		if e.TooLarge {
			r.events.add(message(at, "download", "cancelled: it passed the size cap", ""))
		}
	case driver.Crashed:
		r.crash = e.What
		r.events.add(message(at, "crash", e.What, ""))
	case driver.Lost:
		r.lost = e.What
		r.events.add(message(at, "crash", e.What, ""))
	}
	r.wake()
}

func (r *Recorder) wake() {
	close(r.changed)
	r.changed = make(chan struct{})
}

// Note adds an event that has no type of its own, such as a dialog.
func (r *Recorder) Note(kind, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events.add(message(r.Now(), kind, text, ""))
	r.wake()
}

// Cap notes that something was left out before it reached the recorder.
func (r *Recorder) Cap(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.caps = append(r.caps, text)
}

// Acted marks a stretch of time in which input or a navigation was sent to the page.
func (r *Recorder) Acted(from, to time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.action = classify.Span{Start: from, End: to}
}

// LatestAction returns what Acted was last told.
func (r *Recorder) LatestAction() classify.Span {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.action
}

// Attach adds a file to the attempt under the name that it has.
func (r *Recorder) Attach(file evidence.Attachment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files = append(r.files, file)
}

// Await returns nil once ready holds, which it asks again after each event. It gives up with driver.ErrGone
// when the page or the browser dies.
func (r *Recorder) Await(ctx context.Context, ready func() bool) error {
	for {
		r.mu.Lock()
		changed, dead := r.changed, r.crash != "" || r.lost != ""
		r.mu.Unlock()
		if ready() {
			return nil
		}
		if dead {
			return driver.ErrGone
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Capture ends the recording and returns it.
func (r *Recorder) Capture() evidence.Capture {
	r.mu.Lock()
	r.sealed = true
	r.mu.Unlock()
	return r.CaptureSoFar()
}

// Film says whether pictures go into the video, as they do at first.
func (r *Recorder) Film(on bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.offCamera = !on
}

// CaptureSoFar returns the recording, which goes on.
func (r *Recorder) CaptureSoFar() evidence.Capture {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.Now()
	r.frames.End(now)
	raw := evidence.RawData{
		SchemaVersion: evidence.SchemaVersion,
		Steps:         []evidence.Step{}, Requests: []evidence.Request{},
		Console: r.console.list(), PageErrors: r.errors.list(), Events: r.events.list(), Caps: append(r.bodies.finish(), r.caps...),
	}
	if servers := r.settings.Servers; servers != nil {
		output, caps := servers.Output.since(r.start)
		raw.ServerOutput, raw.Caps = output, append(raw.Caps, caps...)
	}
	failurePage, pages, caps := r.snapshots.Finish()
	raw.Snapshot, raw.Caps = failurePage, append(raw.Caps, caps...)
	for _, step := range r.steps.list() {
		raw.Steps = append(raw.Steps, *step)
	}
	for _, q := range r.requests.list() {
		raw.Requests = append(raw.Requests, q.record(now))
	}
	for _, c := range []struct {
		what           string
		dropped, limit int
	}{
		{"steps", r.steps.dropped, maxSteps}, {"console lines", r.console.dropped, maxMessages},
		{"page errors", r.errors.dropped, maxMessages}, {"requests", r.requests.dropped, maxRequests},
		{"events", r.events.dropped, maxMessages},
	} {
		if c.dropped > 0 {
			raw.Caps = append(raw.Caps,
				fmt.Sprintf("%d %s were left out: the cap is %d, from the start and the end", c.dropped, c.what, c.limit))
		}
	}
	return evidence.Capture{Raw: raw, Video: r.frames, Attachments: append(pages, r.files...)}
}

func message(at time.Duration, kind, text, source string) evidence.Message {
	return evidence.Message{AtMS: at.Milliseconds(), Kind: kind, Text: Shorten(text, maxText), Source: Shorten(source, maxText)}
}

// Shorten cuts text to about limit bytes and says so. It cuts at a space or a separator where there is one
// near, so that no half of a secret, which masking would not know, is left at the end.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := text[:limit]
	if i := strings.LastIndexAny(kept, " \t\n\"&,;="); i > limit/2 {
		kept = kept[:i]
	}
	return fmt.Sprintf("%s… (%d bytes more)", strings.ToValidUTF8(kept, ""), len(text)-len(kept))
}
