package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// target is one protocol session: a page, an iframe in a process of its own, or a worker.
type target struct {
	session *session
	page    *page
	id      string
	frameID string // of its topmost frame; empty for a worker
	shared  bool   // a service worker or a shared worker, which belongs to no page
	life    context.Context
	end     context.CancelFunc
}

func (t *target) send(requests ...proto.Request) { t.session.browser.send(t.id, requests...) }

// betweenDocuments is the browser's refusal of a command that it has not begun, while a page commits a navigation.
const betweenDocuments = "Not attached to an active page"

func (t *target) call(ctx context.Context, request proto.Request, result any) error {
	for {
		err := t.session.browser.callWhile(ctx, t.life, t.id, request, result)
		if refusal, ok := errors.AsType[*protocolError](err); !ok || refusal.message != betweenDocuments || !t.isPage() {
			return err
		}
		time.Sleep(startAgain)
	}
}

func (t *target) emit(event driver.Event) {
	if !t.page.own {
		t.session.emit(event)
	}
}

func (t *target) isPage() bool { return t.page.target == t }

// setUp lists the commands that a new target gets. It runs under the session's lock.
func (t *target) setUp() []proto.Request {
	s := t.session
	commands := []proto.Request{proto.PageEnable{}, proto.RuntimeEnable{}, watchNetwork(), autoAttach("iframe", "worker")}
	if t.isPage() {
		commands = append(commands, keepReplies{bufferedBytes, driver.MaxBodyRead})
	}
	commands = append(commands, emulation(s.options, t.isPage())...)
	commands = append(commands, t.interception()...)
	commands = append(commands, t.attendance()...)
	commands = append(commands, proto.PageAddScriptToEvaluateOnNewDocument{Source: driver.SocketScript()})
	if !s.browser.headed {
		commands = append(commands, proto.RuntimeAddBinding{Name: driver.ClipboardBinding},
			proto.PageAddScriptToEvaluateOnNewDocument{Source: driver.ClipboardScript(s.options)},
			proto.PageAddScriptToEvaluateOnNewDocument{Source: windowSizeScript})
	}
	for _, source := range s.scripts {
		commands = append(commands, proto.PageAddScriptToEvaluateOnNewDocument{Source: source})
	}
	return append(commands, proto.RuntimeRunIfWaitingForDebugger{})
}

// adoptWorker listens to the requests of a worker, which its page hears nothing of, and lets it run.
func (t *target) adoptWorker(sessionID string) {
	worker := &target{session: t.session, page: t.page, id: sessionID}
	worker.life, worker.end = context.WithCancel(t.life)
	b := t.session.browser
	b.mu.Lock()
	b.targets[sessionID] = worker
	b.mu.Unlock()
	worker.send(watchNetwork(), proto.RuntimeRunIfWaitingForDebugger{})
}

var targetEvents = withAttendant(map[string]func(*target, *cdp.Event){
	"Fetch.authRequired":                         handler((*target).authRequired),
	"Fetch.requestPaused":                        handler((*target).requestPaused),
	"Input.dragIntercepted":                      handler((*target).dragIntercepted),
	"Inspector.targetCrashed":                    func(t *target, _ *cdp.Event) { t.crashed() },
	"Network.dataReceived":                       handler((*target).dataArrived),
	"Network.loadingFailed":                      handler((*target).requestEnded),
	"Network.loadingFinished":                    handler((*target).requestEnded),
	"Network.requestWillBeSent":                  handler((*target).requestStarted),
	"Network.requestWillBeSentExtraInfo":         handler((*target).cookiesSeen),
	"Network.responseReceivedExtraInfo":          handler((*target).cookiesSeen),
	"Network.webSocketClosed":                    handler((*target).socketClosed),
	"Network.webSocketCreated":                   handler((*target).socketCreated),
	"Network.webSocketFrameError":                handler((*target).socketFailed),
	"Network.webSocketHandshakeResponseReceived": handler((*target).socketAnswered),
	"Network.webSocketFrameReceived":             handler((*target).frameReceived),
	"Network.webSocketFrameSent":                 handler((*target).frameSent),
	"Network.responseReceived":                   handler((*target).requestAnswered),
	"Page.frameAttached":                         handler((*target).frameAttached),
	"Page.frameDetached":                         handler((*target).frameDetached),
	"Page.frameNavigated":                        handler((*target).frameNavigated),
	"Page.frameStoppedLoading":                   handler((*target).stoppedLoading),
	"Page.javascriptDialogOpening":               handler((*target).dialogOpened),
	"Page.loadEventFired":                        func(t *target, _ *cdp.Event) { t.loaded() },
	"Page.navigatedWithinDocument":               handler((*target).navigatedWithin),
	"Page.screencastFrame":                       handler((*target).screencastFrame),
	"Page.frameStartedNavigating":                handler((*target).startedNavigating),
	"Runtime.bindingCalled":                      handler((*target).bindingCalled),
	"Runtime.consoleAPICalled":                   handler((*target).logged),
	"Runtime.exceptionThrown":                    handler((*target).threw),
	"Runtime.executionContextCreated":            handler((*target).contextCreated),
})

// sharedWorkerEvents leaves out a crash, since the browser stops and starts such a worker as it likes.
var sharedWorkerEvents = map[string]func(*target, *cdp.Event){
	"Fetch.authRequired":                 handler((*target).authRequired),
	"Fetch.requestPaused":                handler((*target).requestPaused),
	"Inspector.targetReloadedAfterCrash": func(t *target, _ *cdp.Event) { t.resumeSharedWorker() },
}

func handler[T any](handle func(*target, T)) func(*target, *cdp.Event) {
	return func(t *target, event *cdp.Event) { handle(t, decode[T](event)) }
}

func (t *target) crashed() {
	t.emit(driver.Crashed{What: "the page's renderer process died"})
	t.session.update(func() { t.page.crashed = true })
	t.end()
}

func (t *target) detached() {
	if t.isPage() {
		t.session.remove(t.page)
		t.emit(driver.PageClosed{Page: t.frameID})
	}
	t.session.endRequests(func(r *request) bool { return r.target == t || t.frameID != "" && r.frameID == t.frameID })
	t.end()
}

func (t *target) dialogOpened(e proto.PageJavascriptDialogOpening) {
	accept, answer := t.session.listener.Dialog(string(e.Type), e.Message)
	handle := proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: answer}
	if e.Type != proto.PageDialogTypeBeforeunload || accept {
		t.send(handle)
		return
	}
	t.session.update(func() { t.page.dismissing = true })
	go func() {
		// Until the page has had the answer, it would take that for the answer to the next navigation too.
		_ = t.call(t.life, handle, nil)
		_ = t.call(t.life, proto.PageGetFrameTree{}, nil)
		t.session.update(func() { t.page.stays, t.page.dismissing = t.page.stays+1, false })
	}()
}

// remoteObject is a value in the page.
type remoteObject struct {
	Type, ClassName, Description, ObjectID string
	Value                                  json.RawMessage
	Preview                                *struct {
		Subtype    string
		Properties []struct{ Name, Value string }
	}
}

// String shows the value much as a console would.
func (o remoteObject) String() string {
	var text string
	switch {
	case o.Type == "string" && json.Unmarshal(o.Value, &text) == nil:
		return text
	case o.Value != nil:
		return string(o.Value)
	case o.Preview != nil && (o.Preview.Subtype == "" || o.Preview.Subtype == "array"):
		var parts []string
		for _, p := range o.Preview.Properties {
			parts = append(parts, p.Name+": "+p.Value)
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case o.Description != "":
		return o.Description
	}
	return o.Type
}

type consoleCall struct {
	Type       string
	Args       []remoteObject
	StackTrace struct{ CallFrames []proto.RuntimeCallFrame }
}

func (t *target) logged(e consoleCall) {
	parts := make([]string, len(e.Args))
	for i, arg := range e.Args {
		parts[i] = arg.String()
	}
	message := driver.Console{Level: e.Type, Text: strings.Join(parts, " ")}
	if frames := e.StackTrace.CallFrames; len(frames) > 0 && frames[0].URL != "" {
		message.Source = frames[0].URL + ":" + strconv.Itoa(frames[0].LineNumber+1)
	}
	t.emit(message)
}

type exceptionDetails struct {
	Text      string
	Exception *remoteObject
}

// split returns an exception's first line, and its stack.
func (e exceptionDetails) split() (text, stack string) {
	if e.Exception == nil {
		return e.Text, ""
	}
	text, stack, _ = strings.Cut(e.Exception.String(), "\n")
	return text, stack
}

func (t *target) threw(e struct{ ExceptionDetails exceptionDetails }) {
	text, stack := e.ExceptionDetails.split()
	t.emit(driver.PageError{Text: text, Stack: stack})
}
