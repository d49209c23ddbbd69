package chromium

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/pause"
)

// inputState is what is held down. Only the goroutine that acts on the page touches it.
type inputState struct {
	modifiers    int
	button       proto.InputMouseButton
	intercepting bool // native drags are handed to the driver
	dragEntered  bool
}

var buttonMasks = map[proto.InputMouseButton]int{"left": 1, "right": 2, "middle": 4}

// dispatch awaits an input event. One that closes its own page, as a popup's button may, has worked.
func (p *page) dispatch(ctx context.Context, event proto.Request) error {
	open := p.target.life.Err() == nil
	err := p.target.call(ctx, event, nil)
	if errors.Is(err, driver.ErrGone) && open && p.session.life.Err() == nil {
		p.session.mu.Lock()
		defer p.session.mu.Unlock()
		if !p.crashed {
			return nil
		}
	}
	return err
}

func (p *page) Mouse(ctx context.Context, events ...driver.Mouse) error {
	for i, e := range events {
		var err error
		switch {
		case p.input.button == "left" && (e.Action == "move" || p.input.intercepting):
			err = p.dragMouse(ctx, e)
		case i < len(events)-1 && e.Action == "up": // halfway through a double click
			err = p.dispatch(ctx, p.mouseEvent(e))
			pause.For(ctx, driver.DoubleClickGap)
			if p.target.life.Err() != nil { // the first half closed the page
				return err
			}
		case i < len(events)-1 && ctx.Err() == nil:
			// A move is acknowledged only at the next frame, unless a press follows it at once.
			p.target.send(p.mouseEvent(e))
		default:
			err = p.dispatch(ctx, p.mouseEvent(e))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *page) mouseEvent(e driver.Mouse) proto.Request {
	in := &p.input
	event := proto.InputDispatchMouseEvent{X: e.X, Y: e.Y, Modifiers: in.modifiers,
		Type: proto.InputDispatchMouseEventTypeMouseMoved, Button: in.button}
	if e.Action != "move" {
		event.Button, event.ClickCount = proto.InputMouseButton(e.Button), max(e.Clicks, 1)
		event.Type, in.button = proto.InputDispatchMouseEventTypeMouseReleased, ""
		if e.Action == "down" {
			event.Type, in.button = proto.InputDispatchMouseEventTypeMousePressed, event.Button
		}
	}
	buttons := buttonMasks[in.button]
	event.Buttons = &buttons
	if buttons != 0 {
		event.Force = 0.5 // the pressure of a held mouse button
	}
	return event
}

func (t *target) dragIntercepted(e proto.InputDragIntercepted) {
	t.session.update(func() { t.page.drag = e.Data })
}

// dragMouse handles an event with the left button held. A native drag would wait for the system's own mouse,
// so once the page starts one, the driver plays the system's part.
func (p *page) dragMouse(ctx context.Context, e driver.Mouse) error {
	in := &p.input
	if !in.intercepting {
		in.intercepting = true
		p.target.send(proto.InputSetInterceptDrags{Enabled: true})
	}
	p.session.mu.Lock()
	data := p.drag
	p.session.mu.Unlock()
	if e.Action == "up" {
		defer p.endDrag()
	}
	if data == nil {
		if err := p.dispatch(ctx, p.mouseEvent(e)); err != nil || e.Action == "up" {
			return err
		}
		// A round trip to the page lets the news of a drag that this move began arrive.
		_, _ = p.Evaluate(ctx, "0")
		return nil
	}
	types := []proto.InputDispatchDragEventType{proto.InputDispatchDragEventTypeDragOver}
	if !in.dragEntered {
		in.dragEntered = true
		types = append([]proto.InputDispatchDragEventType{proto.InputDispatchDragEventTypeDragEnter}, types...)
	}
	if e.Action == "up" {
		types = append(types, proto.InputDispatchDragEventTypeDrop)
	}
	for _, kind := range types {
		event := proto.InputDispatchDragEvent{Type: kind, X: e.X, Y: e.Y, Data: data, Modifiers: in.modifiers}
		if err := p.dispatch(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

func (p *page) endDrag() {
	p.input = inputState{modifiers: p.input.modifiers}
	p.session.update(func() { p.drag = nil })
	p.target.send(proto.InputSetInterceptDrags{})
}

func (p *page) Tap(ctx context.Context, x, y float64) error {
	touch := proto.InputDispatchTouchEvent{Type: proto.InputDispatchTouchEventTypeTouchStart,
		TouchPoints: []*proto.InputTouchPoint{{X: x, Y: y}}, Modifiers: p.input.modifiers}
	p.target.send(touch)
	touch.Type, touch.TouchPoints = proto.InputDispatchTouchEventTypeTouchEnd, []*proto.InputTouchPoint{}
	return p.dispatch(ctx, touch)
}

func (p *page) InsertText(ctx context.Context, text string) error {
	return p.dispatch(ctx, proto.InputInsertText{Text: text})
}
