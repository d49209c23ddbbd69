package chromium

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// guest is a second protocol session with a page, which belongs to the caller of DevTools.
type guest struct {
	page     *page
	id       string
	listener atomic.Pointer[func(string, json.RawMessage)]
}

func (p *page) DevTools(ctx context.Context) (driver.DevTools, error) {
	b := p.session.browser
	b.inspected.Store(p.id, true) // the browser announces the session as it would a new page
	var attached proto.TargetAttachToTargetResult
	if err := p.session.call(ctx, proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(p.id), Flatten: true}, &attached); err != nil {
		return nil, err
	}
	g := &guest{page: p, id: string(attached.SessionID)}
	b.guests.Store(g.id, g)
	context.AfterFunc(p.target.life, func() { b.guests.Delete(g.id) })
	return g, nil
}

func (g *guest) Call(ctx context.Context, method string, params any) (result json.RawMessage, err error) {
	err = g.page.session.browser.callWhile(ctx, g.page.target.life, g.id, command{method, params}, &result)
	return result, err
}

func (g *guest) Listen(listener func(string, json.RawMessage)) { g.listener.Store(&listener) }

// passToGuest reports whether an event is about a guest session, and hands it on.
func (b *browser) passToGuest(event *cdp.Event) bool {
	if event.Method == "Target.attachedToTarget" {
		e := decode[proto.TargetAttachedToTarget](event)
		if _, asked := b.inspected.LoadAndDelete(string(e.TargetInfo.TargetID)); asked {
			return true
		}
	}
	g, found := b.guests.Load(event.SessionID)
	if found {
		if listener := g.(*guest).listener.Load(); listener != nil {
			(*listener)(event.Method, event.Params)
		}
	}
	return found
}
