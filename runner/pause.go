package runner

import (
	"context"
	"fmt"
	"sync"

	"retrial/runner/internal/browsers"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/inspector"
	"retrial/runner/internal/page"
	"retrial/runner/internal/steps"
)

// Pausing says when a headed run stands still, for a person to look at its page with the toolbar.
type Pausing struct {
	OnFailure bool
	EachStep  bool // before each step, until the person lets the run go on
	// Announce tells the terminal of a pause, and returns what to call when it is over.
	Announce func(title, detail string) (over func())
	// Enter delivers each press of that key in the terminal. Once it is closed nobody is there, and nothing waits.
	Enter <-chan string
}

// attendant is the person's side of a run. Its pauses come one at a time.
type attendant interface {
	pause(ctx context.Context, r *run, p steps.Pause)
	// leave is called when the run's browsers have ended.
	leave()
}

// pauser stops a run as Pausing says.
type pauser struct {
	Pausing
	mu      sync.Mutex
	toolbar *inspector.Toolbar
	own     driver.Browser // shows the toolbar when the run's browser cannot
}

func (p *pauser) pause(ctx context.Context, r *run, at steps.Pause) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var detail string
	switch {
	case at.Failure != nil && (p.OnFailure || p.EachStep):
		detail = fmt.Sprintf("%s  %s", at.Failure.Place, at.Failure.Message)
	case at.Next != nil && p.EachStep:
		detail = fmt.Sprintf("%s  next: %s", at.Next.Place, at.Next.Title)
	default:
		return
	}
	toolbar, err := p.openToolbar(ctx, r, at)
	if err != nil && ctx.Err() == nil {
		r.session.Notice("there is no toolbar for picking locators: " + err.Error())
	}
	defer p.Announce(at.Test.Title(), detail)()
	stepping := false
	if err == nil {
		stepping = toolbar.Pause(ctx, inspector.Pause{
			Subject: r.subjectOf(at), Failed: at.Failure != nil, About: at.Test.Title() + "\n" + detail, Enter: p.Enter,
		})
	} else {
		select {
		case _, stepping = <-p.Enter:
		case <-ctx.Done():
		}
	}
	p.EachStep = p.EachStep && stepping
}

// openToolbar keeps one toolbar for the whole run, and opens another if that has been closed.
func (p *pauser) openToolbar(ctx context.Context, r *run, at steps.Pause) (_ *inspector.Toolbar, err error) {
	if p.toolbar != nil && p.toolbar.IsOpen() {
		return p.toolbar, nil
	}
	p.leave()
	browser := at.Browser
	if !browsers.IsChromium(at.Test.Browser) || r.Connect != "" {
		if p.own, err = browsers.Start(ctx, driver.Launch{Name: "chromium", Headed: true, Log: r.Log}); err != nil {
			return nil, err
		}
		browser = p.own
	}
	p.toolbar, err = inspector.OpenToolbar(ctx, browser)
	return p.toolbar, err
}

func (p *pauser) leave() {
	if p.toolbar != nil {
		p.toolbar.Close()
	}
	if p.own != nil {
		p.own.Close()
	}
	p.toolbar, p.own = nil, nil
}

func (r *run) subjectOf(at steps.Pause) inspector.Subject {
	return inspector.Subject{
		Session: at.Session, Page: at.Page, Width: at.Options.Width, Height: at.Options.Height,
		TestIDAttribute: r.Config.TestIDAttribute, Locator: at.Locator,
	}
}

// attend connects the run's steps to the person, if there is one, and returns what to call at the run's end.
func (r *run) attend() (leave func()) {
	if r.Pausing != nil {
		r.attendant = &pauser{Pausing: *r.Pausing}
	}
	if r.attendant == nil {
		return func() {}
	}
	r.steps.OnPause = func(ctx context.Context, at steps.Pause) { r.attendant.pause(ctx, r, at) }
	return r.attendant.leave
}

// engine begins to prepare the script that the run's pages get.
func (o *Options) engine() func() string {
	engine := page.Engine
	if o.attendant != nil {
		engine = inspector.Engine
	}
	go engine()
	return engine
}
