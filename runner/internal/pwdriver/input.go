package pwdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// input sends events. That the page navigates or closes in answer to them is no failure, and above all no
// reason to send them again.
func (p *page) input(ctx context.Context, send func() error) error {
	if closed(p.closed) {
		return driver.ErrGone
	}
	_, err := do(ctx, p, valueless(send))
	if errors.Is(err, driver.ErrNavigated) || errors.Is(err, driver.ErrGone) && closed(p.closed) && !closed(p.session.gone) {
		return nil
	}
	return err
}

func (p *page) Mouse(ctx context.Context, events ...driver.Mouse) error {
	double := slices.ContainsFunc(events, func(e driver.Mouse) bool { return e.Clicks > 1 })
	if b := p.session.browser; double && b.stock && b.launch.Connect != "" { // that takes bidi.cjs
		return fmt.Errorf("%w: a stock Firefox on a Playwright server cannot double-click", driver.ErrUnsupported)
	}
	return p.input(ctx, func() error {
		for len(events) > 0 && ctx.Err() == nil {
			sent, err := p.sendMouse(events)
			if err != nil {
				return err
			}
			events = events[sent:]
		}
		return ctx.Err()
	})
}

// sendMouse sends the first event, or a whole click as one call: that saves round trips, and stock Firefox
// takes two clicks for a double one only if they come together.
func (p *page) sendMouse(events []driver.Mouse) (sent int, err error) {
	mouse, e := p.pw.Mouse(), events[0]
	moved := p.pointer.Swap(&point{e.X, e.Y})
	if length, clicks := leadingClick(events); length > 0 {
		button := pw.MouseButton(cmp.Or(events[length-1].Button, "left"))
		options := pw.MouseClickOptions{Button: &button, ClickCount: &clicks}
		if clicks > 1 && !p.session.browser.stock { // there, bidi.cjs adds the gap
			options.Delay = pw.Float(float64(driver.DoubleClickGap.Milliseconds()))
		}
		return length, mouse.Click(e.X, e.Y, options)
	}
	if e.Action == "move" || moved == nil || *moved != (point{e.X, e.Y}) {
		if err := mouse.Move(e.X, e.Y); err != nil {
			return 0, err
		}
	}
	button, clicks := pw.MouseButton(cmp.Or(e.Button, "left")), max(e.Clicks, 1)
	switch e.Action {
	case "down":
		p.expectDrag()
		err = mouse.Down(pw.MouseDownOptions{Button: &button, ClickCount: &clicks})
	case "up":
		err = mouse.Up(pw.MouseUpOptions{Button: &button, ClickCount: &clicks})
	}
	return 1, err
}

// expectDrag readies a stock Firefox for a press that may become a native drag.
func (p *page) expectDrag() {
	if !p.session.browser.stock {
		return
	}
	for _, f := range p.pw.Frames() {
		_, _ = f.Evaluate(dragScript) // a frame that is going away takes no part
	}
}

type point struct{ x, y float64 }

// leadingClick measures the click at the start of events: perhaps a move, then presses and releases in one place.
func leadingClick(events []driver.Mouse) (length, clicks int) {
	next := 0
	if events[0].Action == "move" {
		next = 1
	}
	for first := next; next+1 < len(events); next += 2 {
		down, up := events[next], events[next+1]
		want := driver.Mouse{Action: "down", X: events[0].X, Y: events[0].Y, Button: events[first].Button, Clicks: clicks + 1}
		if down != want {
			break
		}
		if want.Action = "up"; up != want {
			break
		}
		length, clicks = next+2, clicks+1
	}
	return length, clicks
}

func (p *page) Tap(ctx context.Context, x, y float64) error {
	return p.input(ctx, func() error {
		if p.session.options.Touch && !p.session.browser.stock {
			return p.pw.Touchscreen().Tap(int(x), int(y))
		}
		p.pointer.Store(&point{x, y})
		return p.pw.Mouse().Click(x, y)
	})
}

func (p *page) Key(ctx context.Context, key string, down bool) error {
	p.session.sharingCopy.RLock() // this key may paste
	defer p.session.sharingCopy.RUnlock()
	send := p.pw.Keyboard().Up
	if down {
		send = p.pw.Keyboard().Down
	}
	err := p.input(ctx, func() error { return send(key) })
	if err != nil && mentions(err.Error(), "Unknown key") {
		return fmt.Errorf("%w: unknown key %q", driver.ErrUnsupported, key)
	}
	return err
}

func (p *page) InsertText(ctx context.Context, text string) error {
	return p.input(ctx, func() error {
		if p.session.browser.stock {
			return insertText(p.pw.MainFrame(), text)
		}
		return p.pw.Keyboard().InsertText(text)
	})
}

// insertText follows the focus down through frames.
func insertText(f pw.Frame, text string) error {
	_, err := withElement(f, insertScript, text, func(focused pw.ElementHandle) error {
		child, err := focused.ContentFrame()
		if err != nil || child == nil {
			return err
		}
		return insertText(child, text)
	})
	return err
}
