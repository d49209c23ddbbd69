package chromium

import (
	"context"
	_ "embed" // a script
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// attendant follows a person who has taken over a session. Only the goroutine that handles events touches its maps.
type attendant struct {
	hear    func(driver.Event)
	tabs    map[string]*attendedTab
	dialogs map[*page]proto.PageJavascriptDialogOpening
}

// attendedTab is what is known of a tab's next navigation.
type attendedTab struct {
	address   string // where it is now
	requested bool   // the page has asked for it
	started   navigationStart
}

type navigationStart struct{ FrameID, URL, NavigationType string }

const (
	sayBinding  = "retrialSay"
	engineWorld = "retrial"
)

func (s *session) Attend(ctx context.Context, hear func(driver.Event)) error {
	s.attendant.Store(&attendant{hear: hear, tabs: map[string]*attendedTab{}, dialogs: map[*page]proto.PageJavascriptDialogOpening{}})
	for _, t := range s.documentTargets() {
		for _, request := range t.attendance() {
			if err := t.call(ctx, request, nil); err != nil && t.isPage() {
				return err
			}
		}
	}
	return nil
}

// documentTargets lists the session's pages, and its iframes that have a process of their own.
func (s *session) documentTargets() []*target {
	s.mu.Lock()
	defer s.mu.Unlock()
	var targets []*target
	for id, f := range s.frames {
		if f.target.frameID == id && f.target.life.Err() == nil {
			targets = append(targets, f.target)
		}
	}
	return targets
}

// attendance lists the commands that a target gets once a person has taken over.
func (t *target) attendance() []proto.Request {
	s := t.session
	if s.attendant.Load() == nil {
		return nil
	}
	return append(t.zoomed(),
		command{"Page.enable", map[string]any{"enableFileChooserOpenedEvent": true}},
		proto.RuntimeAddBinding{Name: sayBinding, ExecutionContextName: engineWorld},
		proto.PageAddScriptToEvaluateOnNewDocument{
			Source: s.browser.loadEngine() + ".attend()", WorldName: engineWorld, RunImmediately: true,
		})
}

// loadEngine is an expression that gives a world's engine, which it creates if there is none.
func (b *browser) loadEngine() string {
	return "(globalThis." + engineName + " ??= " + b.engine() + "\n)"
}

// zoomed returns the command, if one is needed, that draws a page at the session's zoom.
func (t *target) zoomed() []proto.Request {
	zoom := t.session.zoom.Load()
	for _, request := range emulation(t.session.options, t.isPage()) {
		if metrics, ok := request.(proto.EmulationSetDeviceMetricsOverride); ok && zoom != nil {
			metrics.Scale, metrics.DontSetVisibleSize = zoom, true
			return []proto.Request{metrics}
		}
	}
	return nil
}

func (s *session) Place(ctx context.Context, p driver.Page, window driver.Rectangle, zoom float64) error {
	if zoom < 1 {
		s.zoom.Store(&zoom)
		for _, t := range s.documentTargets() {
			t.send(t.zoomed()...)
		}
	}
	var found proto.BrowserGetWindowForTargetResult
	if err := s.call(ctx, proto.BrowserGetWindowForTarget{TargetID: proto.TargetTargetID(p.ID())}, &found); err != nil {
		return err
	}
	bounds := &proto.BrowserBounds{Left: &window.Left, Top: &window.Top, Width: &window.Width, Height: &window.Height}
	return s.call(ctx, proto.BrowserSetWindowBounds{WindowID: found.WindowID, Bounds: bounds}, nil)
}

// withAttendant has the attendant, if there is one, see the events that tell what the person does before their handlers do.
func withAttendant(handlers map[string]func(*target, *cdp.Event)) map[string]func(*target, *cdp.Event) {
	for _, method := range []string{
		"Runtime.bindingCalled", "Page.javascriptDialogOpening", "Page.javascriptDialogClosed", "Page.fileChooserOpened",
		"Page.frameRequestedNavigation", "Page.frameStartedNavigating", "Page.frameStoppedLoading", "Page.frameNavigated",
		"Page.navigatedWithinDocument",
	} {
		handle := handlers[method]
		handlers[method] = func(t *target, event *cdp.Event) {
			if !t.attend(event) && handle != nil {
				handle(t, event)
			}
		}
	}
	return handlers
}

// attend tells the attendant, if there is one, of an event. It reports whether the event needs no other handling.
func (t *target) attend(event *cdp.Event) (handled bool) {
	a := t.session.attendant.Load()
	if a == nil || t.frameID == "" {
		return false
	}
	switch event.Method {
	case "Runtime.bindingCalled":
		if e := decode[proto.RuntimeBindingCalled](event); e.Name == sayBinding {
			a.hear(driver.Said{Page: t.page.id, Message: json.RawMessage(e.Payload)})
		}
	case "Page.javascriptDialogOpening":
		a.dialogs[t.page] = decode[proto.PageJavascriptDialogOpening](event)
		return true
	case "Page.javascriptDialogClosed":
		opened, closed := a.dialogs[t.page], decode[proto.PageJavascriptDialogClosed](event)
		a.hear(driver.DialogAnswered{Kind: string(opened.Type), Message: opened.Message, Accepted: closed.Result, Answer: closed.UserInput})
	case "Page.fileChooserOpened":
		go t.chooserOpened(decode[proto.PageFileChooserOpened](event))
	case "Page.frameRequestedNavigation":
		if e := decode[struct{ FrameID, Disposition string }](event); e.FrameID == t.page.id && e.Disposition == "currentTab" {
			a.tab(t).requested = true
		}
	case "Page.frameStartedNavigating":
		if e := decode[navigationStart](event); e.FrameID == t.page.id {
			a.tab(t).started = e
		}
	case "Page.frameStoppedLoading": // also after a navigation that brought no document, such as a download
		if decode[struct{ FrameID string }](event).FrameID == t.page.id && a.tab(t).started.URL != "" {
			*a.tab(t) = attendedTab{address: a.tab(t).address}
		}
	case "Page.frameNavigated":
		if f := decode[struct {
			Frame struct{ ID, URL, URLFragment string }
		}](event).Frame; f.ID == t.page.id {
			a.navigated(t, f.URL+f.URLFragment, false)
		}
	case "Page.navigatedWithinDocument":
		if e := decode[struct{ FrameID, URL string }](event); e.FrameID == t.page.id {
			a.navigated(t, e.URL, true)
		}
	}
	return false
}

func (a *attendant) tab(t *target) *attendedTab {
	if a.tabs[t.page.id] == nil {
		a.tabs[t.page.id] = &attendedTab{}
	}
	return a.tabs[t.page.id]
}

// navigated works out who asked for a navigation. One that the browser began, and that no page requested, is the person's.
func (a *attendant) navigated(t *target, address string, withinDocument bool) {
	tab := a.tab(t)
	before, kind := *tab, tab.started.NavigationType
	tab.address = address
	event := driver.Navigated{Page: t.page.id, URL: address, Asked: before.started.URL}
	if withinDocument && !strings.HasSuffix(strings.ToLower(kind), "samedocument") {
		a.hear(event) // the navigation to another document, if one has begun, goes on
		return
	}
	*tab = attendedTab{address: address}
	t.session.mu.Lock()
	isPopupsFirst := t.page.commits == 0 && slices.Index(t.session.pages, t.page) > 0
	t.session.mu.Unlock()
	switch {
	case strings.HasPrefix(kind, "history"):
		event.By = driver.ByBack
		go func() { a.hear(t.withDirection(event, before.address)) }()
		return
	case before.requested, kind == "", isPopupsFirst:
	case strings.HasPrefix(kind, "reload"):
		event.By = driver.ByReload
	default:
		event.By = driver.ByAddressBar
	}
	a.hear(event)
}

// attendTimeout bounds a question that an event of the person's raises.
const attendTimeout = 10 * time.Second

// withDirection tells a step forward, or a jump, from a step back: after that, the page that was left comes next.
func (t *target) withDirection(event driver.Navigated, left string) driver.Navigated {
	ctx, cancel := context.WithTimeout(t.life, attendTimeout)
	defer cancel()
	var history proto.PageGetNavigationHistoryResult
	if t.call(ctx, proto.PageGetNavigationHistory{}, &history) == nil {
		if next := history.CurrentIndex + 1; next >= len(history.Entries) || left != "" && history.Entries[next].URL != left {
			event.By = driver.ByForward
		}
	}
	return event
}

//go:embed scripts/chooser-opened.js
var chooserOpenedScript string

// chooserOpened hands the engine a file input, which may be outside the document and so out of its sight.
func (t *target) chooserOpened(e proto.PageFileChooserOpened) {
	ctx, cancel := context.WithTimeout(t.life, attendTimeout)
	defer cancel()
	var world proto.PageCreateIsolatedWorldResult
	var input struct{ Object remoteObject }
	if t.call(ctx, proto.PageCreateIsolatedWorld{FrameID: e.FrameID, WorldName: engineWorld}, &world) == nil &&
		t.call(ctx, proto.DOMResolveNode{BackendNodeID: e.BackendNodeID, ExecutionContextID: world.ExecutionContextID}, &input) == nil {
		t.send(proto.RuntimeCallFunctionOn{ObjectID: proto.RuntimeRemoteObjectID(input.Object.ObjectID), FunctionDeclaration: chooserOpenedScript})
	}
}
