// Package chromium drives Chromium, Chrome and Edge over the DevTools protocol, with go-rod's client and types.
//
// One goroutine handles all of a browser's events, in order, and never waits for a reply. Commands whose
// reply does not matter are sent without waiting; the browser runs them in order all the same.
package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

type browser struct {
	client  *cdp.Client
	wire    wire
	process *process // nil for a remote browser
	engine  func() string
	version string
	headed  bool

	life    context.Context // ends once every session has been told that the browser is gone
	die     context.CancelFunc
	closing atomic.Bool

	guests    sync.Map // *guest, by protocol session
	inspected sync.Map // the ids of the pages to which a guest is being attached

	mu        sync.Mutex
	sessions  map[proto.BrowserBrowserContextID]*session
	targets   map[string]*target // by protocol session
	downloads map[string]*download
}

// Start launches a browser, or connects to a remote one. Where it has to find the browser, it passes over any that
// does not start, such as one that the system denies a sandbox.
func Start(ctx context.Context, l driver.Launch) (driver.Browser, error) {
	if l.Connect != "" || l.Path != "" {
		return start(ctx, l)
	}
	paths, firstErr := findAll(l.Name, l.Headed)
	for _, l.Path = range paths {
		b, err := start(ctx, l)
		if err == nil {
			return b, nil
		}
		l.Log.Debug().Err(err).Str("path", l.Path).Msg("a browser did not start")
		if firstErr = cmp.Or(firstErr, err); ctx.Err() != nil {
			break
		}
	}
	return nil, firstErr
}

func start(ctx context.Context, l driver.Launch) (driver.Browser, error) {
	b := &browser{
		headed:    l.Headed,
		engine:    l.Engine,
		sessions:  map[proto.BrowserBrowserContextID]*session{},
		targets:   map[string]*target{},
		downloads: map[string]*download{},
	}
	var err error
	if l.Connect == "" {
		b.process, b.wire, err = launch(ctx, l)
	} else if b.wire, err = dial(ctx, l.Connect); err != nil {
		if request, ok := errors.AsType[*url.Error](err); ok {
			err = request.Err // without the URL, which often holds a token
		}
		err = fmt.Errorf("the remote browser could not be reached: %w", err)
	}
	if err != nil {
		return nil, err
	}
	b.life, b.die = context.WithCancel(context.Background())
	b.client = cdp.New().Start(&transport{wire: b.wire, log: l.Log})
	go b.listen()

	b.send("", autoAttach("page", "service_worker", "shared_worker"))
	var version proto.BrowserGetVersionResult
	if err := b.call(ctx, proto.BrowserGetVersion{}, &version); err != nil {
		b.Close()
		if b.process != nil && ctx.Err() == nil {
			err = errors.New(b.process.exitReason())
		}
		return nil, fmt.Errorf("the browser did not start: %w", err)
	}
	b.version = version.Product[strings.IndexByte(version.Product, '/')+1:]
	l.Log.Debug().Str("product", version.Product).Bool("remote", b.process == nil).Msg("the browser answers")
	return b, nil
}

// autoAttach has new targets of these types wait until they are set up, so that their first requests are seen.
func autoAttach(types ...string) proto.Request {
	filter := make([]map[string]string, len(types))
	for i, targetType := range types {
		filter[i] = map[string]string{"type": targetType}
	}
	return command{"Target.setAutoAttach", map[string]any{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter,
	}}
}

func (b *browser) Version() string                 { return b.version }
func (b *browser) Ignores(driver.Options) []string { return nil }
func (b *browser) Alive() bool                     { return b.life.Err() == nil }

func (b *browser) Close() {
	if b.closing.Swap(true) {
		return
	}
	if b.process != nil {
		b.process.stop()
	}
	b.wire.close()
}

// command is a request whose parameters are newer than rod's types.
type command struct {
	method string
	params any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }

var noWait = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// send issues a command and does not wait for its reply.
func (b *browser) send(sessionID string, requests ...proto.Request) {
	for _, request := range requests {
		_, _ = b.client.Call(noWait, sessionID, request.ProtoReq(), request)
	}
}

func (b *browser) call(ctx context.Context, request proto.Request, result any) error {
	return b.callWhile(ctx, b.life, "", request, result)
}

// callWhile awaits a reply for as long as ctx lasts and its addressee lives.
func (b *browser) callWhile(ctx, life context.Context, sessionID string, request proto.Request, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	reply, err := b.client.Call(both, sessionID, request.ProtoReq(), request)
	var refusal *cdp.Error
	switch {
	case err == nil && result == nil:
		return nil
	case err == nil:
		return json.Unmarshal(reply, result)
	case errors.As(err, &refusal) && life.Err() == nil && !meansGone(refusal):
		return &protocolError{request.ProtoReq(), refusal.Message}
	}
	<-both.Done() // the listener hears why before the caller does
	if life.Err() == nil {
		return ctx.Err()
	}
	return driver.ErrGone
}

func meansGone(e *cdp.Error) bool {
	return e.Code == cdp.ErrSessionNotFound.Code || e.Message == "Target crashed"
}

// protocolError is a command that the browser refused.
type protocolError struct{ method, message string }

func (e *protocolError) Error() string { return e.method + ": " + e.message }

func (b *browser) listen() {
	for event := range b.client.Event() {
		b.dispatch(event)
	}
	var why driver.Event = driver.Crashed{What: "the browser process died"}
	if b.process == nil {
		why = driver.Lost{What: "the connection to the remote browser was lost"}
	}
	for _, s := range b.openSessions() {
		if !b.closing.Load() {
			s.emit(why)
		}
	}
	b.die()
}

func (b *browser) openSessions() []*session {
	b.mu.Lock()
	defer b.mu.Unlock()
	sessions := make([]*session, 0, len(b.sessions))
	for _, s := range b.sessions {
		sessions = append(sessions, s)
	}
	return sessions
}

func (b *browser) dispatch(event *cdp.Event) {
	if b.passToGuest(event) {
		return
	}
	b.mu.Lock()
	t := b.targets[event.SessionID]
	b.mu.Unlock()
	switch event.Method {
	case "Target.attachedToTarget":
		b.attached(t, event.SessionID, decode[proto.TargetAttachedToTarget](event))
	case "Target.detachedFromTarget":
		b.detached(string(decode[proto.TargetDetachedFromTarget](event).SessionID))
	case "Debugger.paused":
		if t != nil {
			t.stopped(decode[debuggerPause](event))
		}
	case "Browser.downloadWillBegin":
		b.downloadBegan(decode[proto.BrowserDownloadWillBegin](event))
	case "Browser.downloadProgress":
		b.downloadMoved(decode[proto.BrowserDownloadProgress](event))
	default:
		handlers := targetEvents
		if t != nil && t.shared {
			handlers = sharedWorkerEvents
		}
		if handle := handlers[event.Method]; t != nil && handle != nil {
			handle(t, event)
		}
	}
}

// decode reads an event's parameters. A field whose type has changed in a newer browser is left empty.
func decode[T any](event *cdp.Event) (params T) {
	_ = json.Unmarshal(event.Params, &params)
	return params
}

func (b *browser) attached(parent *target, parentID string, e proto.TargetAttachedToTarget) {
	b.mu.Lock()
	s := b.sessions[e.TargetInfo.BrowserContextID]
	b.mu.Unlock()
	if s == nil { // someone else's page, on a shared browser
		b.send(string(e.SessionID), proto.RuntimeRunIfWaitingForDebugger{})
		b.send(parentID, proto.TargetDetachFromTarget{SessionID: e.SessionID})
		return
	}
	switch kind := e.TargetInfo.Type; {
	case kind == "service_worker" || kind == "shared_worker":
		s.adoptSharedWorker(string(e.SessionID))
	case kind == "worker" && parent != nil:
		parent.adoptWorker(string(e.SessionID))
	default:
		s.adopt(parent, string(e.SessionID), e.TargetInfo)
	}
}

func (b *browser) detached(sessionID string) {
	b.mu.Lock()
	t := b.targets[sessionID]
	delete(b.targets, sessionID)
	b.mu.Unlock()
	if t != nil {
		t.detached()
	}
}
