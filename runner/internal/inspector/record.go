package inspector

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/recording"
	"retrial/specs"
)

// Session says what to record.
type Session struct {
	Subject
	BaseURL string
	// Start is the address that the page was opened at, which becomes the first step. It may be empty.
	Start     string
	Draft     *specs.Draft
	Config    specs.Config
	Variables map[string]string // those that the steps before the recording have used
	Began     func()            // is called once the person's actions are being heard
	Tell      func(string)      // prints in the terminal
	// Film is told to stop while the page shows outlines, and to go on afterwards.
	Film func(on bool)
	// Report saves the session so far as a bug report, and returns what to tell the person.
	Report func(ctx context.Context, bug Bug) string
}

// Bug is something that the person has met.
type Bug struct {
	Recorded
	Note string
	Page driver.Page
}

// Recorded is what the person has done.
type Recorded struct {
	Name      string // the one that they gave the test; empty if none
	Steps     []recording.Step
	Variables map[string]string // that stand for secrets in the steps
	Secrets   []string          // all that they have entered
	Files     map[string][]byte // copies of uploads that the steps need, by absolute path
}

// recorder is a session under way. One goroutine runs it.
type recorder struct {
	*picker
	*recording.Recording
	session    Session
	uploads    uploads
	name       string
	pictures   []string        // the names of the baselines so far
	traversing map[string]bool // the tabs whose pages have asked to move through their history
	inbox      inbox
	now        time.Time // of the event that is being taken in
}

// inbox holds the browser's events, whose sender must not wait.
type inbox struct {
	mu      sync.Mutex
	events  []timedEvent
	arrived chan struct{}
}

type timedEvent struct {
	driver.Event
	at time.Time
}

func (i *inbox) put(event driver.Event) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.events = append(i.events, timedEvent{event, time.Now()})
	select {
	case i.arrived <- struct{}{}:
	default:
	}
}

func (i *inbox) take() []timedEvent {
	i.mu.Lock()
	defer i.mu.Unlock()
	events := i.events
	i.events = nil
	return events
}

// Record hands the page to the person, until they finish, close the last tab or the toolbar, or ctx ends.
func (t *Toolbar) Record(ctx context.Context, s Session) (Recorded, error) {
	attendable, ok := s.Session.(driver.Attendable)
	if !ok {
		return Recorded{}, errors.New("only Chromium, Chrome and Edge can record")
	}
	folder, err := filepath.Abs(filepath.Dir(s.Draft.Path))
	if err != nil {
		return Recorded{}, err
	}
	r := &recorder{
		picker: newPicker(t, s.Subject, "record"), session: s, traversing: map[string]bool{},
		uploads: uploads{s.Config.Root, folder, map[string][]byte{}}, inbox: inbox{arrived: make(chan struct{}, 1)},
	}
	r.now = time.Now()
	if !s.Draft.Continues {
		r.view.Name = s.Draft.Name
	}
	r.Recording = recording.New(recording.Settings{
		BaseURL: s.BaseURL, Tabs: openTabs(ctx, s.Session), Current: s.Page.ID(), Secrets: secretsOf(s.Config, s.Variables), Now: func() time.Time { return r.now },
	})
	if s.Start != "" {
		r.Visit(s.Page.ID(), s.Start)
	}
	t.standBeside(ctx, s.Subject, true)
	if err := attendable.Attend(ctx, r.inbox.put); err != nil {
		return Recorded{}, err
	}
	r.look(ctx)
	r.show(ctx)
	s.Began()
	r.run(ctx)
	r.catchUp(ctx)
	return r.recorded(), nil
}

func secretsOf(config specs.Config, used map[string]string) recording.Secrets {
	known := config.FileVariables()
	maps.Copy(known, used)
	maps.DeleteFunc(known, func(name, value string) bool { return !recording.IsSecret(name, value) })
	for _, name := range config.Secrets {
		known[name], _ = config.Variable(name)
	}
	return recording.Secrets{Known: known, Variable: config.Variable}
}

func openTabs(ctx context.Context, session driver.Session) []recording.Tab {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var tabs []recording.Tab
	for _, p := range session.Pages() {
		tab := recording.Tab{ID: p.ID()}
		if address, err := p.Evaluate(ctx, "location.href"); err == nil {
			_ = json.Unmarshal(address, &tab.Address)
		}
		tabs = append(tabs, tab)
	}
	return tabs
}

func (r *recorder) run(ctx context.Context) {
	ticks := time.NewTicker(lookInterval)
	defer ticks.Stop()
	for len(r.Session.Pages()) > 0 {
		select {
		case <-r.inbox.arrived:
			r.catchUp(ctx)
		case <-ticks.C:
			r.lookForCheck(ctx)
			r.show(ctx)
		case c, open := <-r.toolbar.commands:
			if !open || c.Name == "finish" {
				return
			}
			r.catchUp(ctx)
			r.command(ctx, c)
			r.show(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (r *recorder) lookForCheck(ctx context.Context) {
	r.session.Film(r.view.Picking == "" && !r.marked && !r.unmark)
	r.look(ctx)
	if check, tab := r.check, r.Page.ID(); check != nil {
		r.check = nil
		r.catchUp(ctx)
		r.Act(r.action(tab, *check))
	}
}

// catchUp takes in the events that have arrived, each at its own time.
func (r *recorder) catchUp(ctx context.Context) {
	for _, event := range r.inbox.take() {
		r.now = event.at
		r.hear(ctx, event.Event)
	}
	r.now = time.Now()
}

func (r *recorder) hear(ctx context.Context, event driver.Event) {
	switch e := event.(type) {
	case driver.Said:
		var m message
		if err := json.Unmarshal(e.Message, &m); err != nil {
			r.tell("An action was not recorded: " + err.Error())
			return
		}
		r.hearPage(ctx, e.Page, m)
	case driver.Navigated:
		if r.traversing[e.Page] {
			e.By = driver.ByPage
		}
		delete(r.traversing, e.Page)
		r.Navigated(e)
	case driver.RequestStarted:
		if e.Type == "fetch" || e.Type == "xhr" || e.Type == "document" {
			r.Requested()
		}
	case driver.PageOpened:
		r.TabOpened(e.Page)
	case driver.PageClosed:
		r.TabClosed(e.Page)
	case driver.DownloadStarted:
		r.Downloaded(e.Filename)
	case driver.DialogAnswered:
		r.DialogAnswered(e)
	case driver.Crashed:
		r.tell("The page has crashed. The steps so far are kept.")
	}
}

func (r *recorder) hearPage(ctx context.Context, tab string, m message) {
	switch m.Kind {
	case "reacted", "reactedToFocus":
		r.Reacted(m.gesture(), m.Kind == "reactedToFocus")
	case "reactedToKey":
		r.ReactedToKey(m.gesture())
	case "left":
		r.PointerLeft()
	case "traverses":
		r.traversing[tab] = true
	case "notice":
		r.tell(m.Text)
	default:
		if _, known := r.frames[m.Document]; m.InFrame && !known {
			r.look(context.WithoutCancel(ctx))
		}
		for _, p := range r.Session.Pages() {
			if p.ID() == tab {
				r.Page = p
			}
		}
		r.clearMarks()
		if !m.NeedsEffect {
			r.view.Notice = ""
		}
		r.Act(r.action(tab, m))
	}
}

func (r *recorder) command(ctx context.Context, c command) {
	switch c.Name {
	case "pause":
		if r.Paused() {
			r.Resume(r.Page.ID())
		} else {
			r.Pause()
		}
	case "undo":
		r.Undo()
	case "name":
		r.name = strings.TrimSpace(c.Text)
	case "report":
		r.pick("")
		r.lookForCheck(ctx)
		r.view.Notice = "Saving the report…"
		r.show(ctx)
		r.tell(r.session.Report(ctx, Bug{r.recorded(), strings.TrimSpace(c.Text), r.Page}))
	default:
		r.session.Film(false)
		r.obey(ctx, c)
	}
}

// tell says something in the toolbar and in the terminal.
func (r *recorder) tell(text string) {
	r.view.Notice = text
	r.session.Tell(text)
}

func (r *recorder) show(ctx context.Context) {
	r.view.Status, r.view.Steps = "Recording", nil
	if r.Paused() {
		r.view.Status = "Paused"
	}
	steps, _ := r.Steps()
	for _, s := range steps {
		r.view.Steps = append(r.view.Steps, s.Source())
	}
	r.toolbar.show(ctx, r.view)
}

func (r *recorder) recorded() Recorded {
	steps, variables := r.Steps()
	return Recorded{Name: r.name, Steps: steps, Variables: variables, Secrets: r.SecretValues(), Files: r.uploads.neededBy(steps)}
}
