package inspector

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
	"retrial/specs"
)

// Subject is the page that a person is to look at or work in.
type Subject struct {
	Session         driver.Session
	Page            driver.Page
	Width, Height   int // of its viewport
	TestIDAttribute string
	// Locator turns a target into what the engine looks for, as a step would.
	Locator func(*specs.Target) *page.Locator
}

const (
	// lookInterval is how often the pages are asked what is under the pointer.
	lookInterval = 150 * time.Millisecond
	// lookTimeout bounds one such look. A page answers nothing while it shows a dialog or waits for its next document.
	lookTimeout   = 2 * time.Second
	answerTimeout = 10 * time.Second
)

// picker is the part of the toolbar that every mode has: what is under the pointer, picking, and trying a locator.
type picker struct {
	Subject
	toolbar *Toolbar
	view    view
	frames  map[int]*specs.Target // the iframe of each document that the person has used; nil for a main document
	check   *message              // one that has been picked, and is yet to be recorded
	unmark  bool                  // outlines are to be taken away
	marked  bool                  // a locator's matches are outlined
}

func newPicker(toolbar *Toolbar, subject Subject, mode string) *picker {
	return &picker{Subject: subject, toolbar: toolbar, view: view{Mode: mode}, frames: map[int]*specs.Target{}}
}

// news is what a document tells when it is looked at.
type news struct {
	Document  int
	PointedAt heal.Suggestions
	Picked    *message
	IsInUse   bool
	Frames    []int // its iframes, as held elements
}

// look asks every frame of every tab for its news.
func (p *picker) look(ctx context.Context) {
	var picked *message
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	for _, tab := range p.Session.Pages() {
		p.lookInto(ctx, tab, func() *specs.Target { return nil }, func(n news) {
			if target := p.target(n.PointedAt, n.Document); target != nil {
				p.Page, p.view.Pointed = tab, target.String()
			}
			if n.Picked != nil {
				p.Page, n.Picked.Document, picked = tab, n.Document, n.Picked
			}
		})
	}
	p.unmark = false
	if picked == nil {
		return
	}
	p.pick("")
	defer p.look(ctx) // the other frames stop picking too
	switch picked.Kind {
	case "": // the person has pressed Escape
	case "locator":
		p.view.Picked, p.view.Picks = p.target(picked.Locators, picked.Document).String(), p.view.Picks+1
	default:
		p.check = picked
	}
}

// lookInto visits a frame and those within it. Finding a locator for an iframe takes time, so it is done on demand.
func (p *picker) lookInto(ctx context.Context, frame driver.Frame, iframe func() *specs.Target, hear func(news)) {
	var n news
	state := map[string]any{"picking": p.view.Picking, "testId": p.TestIDAttribute, "unmark": p.unmark}
	if frame.Call(ctx, "news", state, &n) != nil {
		return
	}
	if _, known := p.frames[n.Document]; n.IsInUse && !known {
		p.frames[n.Document] = iframe()
	}
	hear(n)
	for _, id := range n.Frames {
		child, err := frame.Child(ctx, id)
		if err != nil {
			continue
		}
		p.lookInto(ctx, child, func() *specs.Target {
			var found heal.Suggestions
			_ = frame.Call(ctx, "frameLocators", id, &found)
			target := found.Target()
			if target == nil { // it has gone since
				target = &specs.Target{Kind: "css", Value: specs.Text{Typed: "iframe"}}
			}
			target.Frame = iframe()
			return target
		}, hear)
	}
}

// target chooses among the locators of an element in a document.
func (p *picker) target(found heal.Suggestions, document int) *specs.Target {
	target := found.Target()
	if target != nil {
		target.Frame = p.frames[document]
	}
	return target
}

func (p *picker) pick(what string) {
	p.view.Picking, p.view.Notice, p.unmark, p.marked = what, "", true, false
	if what != "" {
		p.view.Notice = "Click an element in the page, or press Escape."
	}
}

func (p *picker) clearMarks() { p.unmark, p.marked = p.unmark || p.marked, false }

// obey carries out the commands that every mode has.
func (p *picker) obey(ctx context.Context, c command) {
	switch c.Name {
	case "reloaded":
		p.toolbar.shown = view{}
	case "pick":
		p.pick(c.Text)
		p.look(ctx)
	case "try":
		p.pick("")
		p.look(ctx)
		p.view.Notice = p.try(ctx, c.Text)
	}
}

// try outlines what a locator matches, and says what that is.
func (p *picker) try(ctx context.Context, typed string) string {
	if strings.TrimSpace(typed) == "" {
		return ""
	}
	target, err := specs.ParseTarget(typed)
	if err != nil {
		return err.Error()
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	locator := p.Locator(target)
	frame, err := page.FrameOf(ctx, p.Page, *locator)
	if err != nil {
		return "Its frame was not found: " + err.Error()
	}
	var matches struct {
		Count   int
		First   []string
		Invalid string
	}
	if err := frame.Call(ctx, "showMatches", locator, &matches); err != nil {
		return "The page did not answer."
	}
	p.marked = matches.Count > 0
	switch {
	case matches.Invalid != "":
		return matches.Invalid
	case matches.Count == 0:
		return "Nothing matches."
	}
	return fmt.Sprintf("%s:\n%s", english.Plural(matches.Count, "match", "matches"), strings.Join(matches.First, "\n"))
}
