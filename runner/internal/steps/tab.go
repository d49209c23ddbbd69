package steps

import (
	"context"
	"fmt"
	"slices"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

func (a *activeAttempt) tab(ctx context.Context, s *step) error {
	switch t := s.Tab; {
	case t.Close:
		return a.closeTab(ctx, s)
	case t.Open != nil:
		if err := a.newTab(ctx, s); err != nil {
			return err
		}
		return a.open(ctx, s, a.expand(*t.Open))
	case t.Index != nil:
		return a.findTab(ctx, s, fmt.Sprintf("there was no tab %d", *t.Index), func([]driver.Page) int { return *t.Index })
	}
	return a.findTab(ctx, s, "no new tab opened", func(pages []driver.Page) int {
		return slices.IndexFunc(pages, func(p driver.Page) bool { return !a.visited[p.ID()] })
	})
}

func (a *activeAttempt) newTab(ctx context.Context, s *step) error {
	return a.within(ctx, s, a.NavigationTimeout, func(ctx context.Context) error {
		opened, err := a.Stage.session.NewPage(ctx)
		if err != nil {
			return err
		}
		return a.switchTo(ctx, opened)
	})
}

// findTab waits for the tab that pick chooses, and goes to it.
func (a *activeAttempt) findTab(ctx context.Context, s *step, missing string, pick func([]driver.Page) int) error {
	var found driver.Page
	err := a.await(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		return a.Recorder.Await(ctx, func() bool {
			pages := a.Stage.session.Pages()
			if i := pick(pages); i >= 0 && i < len(pages) {
				found = pages[i]
			}
			return found != nil
		})
	})
	if err != nil {
		return orTimeout(err, page.Missing, missing)
	}
	first := !a.visited[found.ID()]
	if err := a.within(ctx, s, a.NavigationTimeout, func(ctx context.Context) error { return a.switchTo(ctx, found) }); err != nil || !first {
		return err
	}
	// A popup is blank at first, and an assertion that something is absent would hold there.
	briefly, cancel := context.WithTimeout(ctx, navigationStart)
	defer cancel()
	_ = a.Recorder.Await(briefly, func() bool { return a.Recorder.Navigation(found.ID()).Started > 0 })
	return a.follow(ctx, s)
}

func (a *activeAttempt) switchTo(ctx context.Context, to driver.Page) error {
	a.trail = append(a.trail, a.page)
	a.page, a.visited[to.ID()] = to, true
	return to.Activate(ctx)
}

func (a *activeAttempt) closeTab(ctx context.Context, s *step) error {
	closing := a.page
	previous := slices.DeleteFunc(slices.Concat(a.Stage.session.Pages(), a.trail), func(p driver.Page) bool {
		return p.ID() == closing.ID() || !a.isOpen(p)
	})
	if len(previous) == 0 {
		return invalid("this is the only tab, so there is none to go back to")
	}
	return a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		if err := a.switchTo(ctx, previous[len(previous)-1]); err != nil || !a.isOpen(closing) {
			return err
		}
		return closing.Close(ctx)
	})
}

func (a *activeAttempt) isOpen(p driver.Page) bool {
	return slices.ContainsFunc(a.Stage.session.Pages(), func(open driver.Page) bool { return open.ID() == p.ID() })
}
