package chromium

import (
	"context"
	_ "embed" // a script
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// frame names a frame, whichever document it shows and whichever process it runs in.
type frame struct {
	session *session
	id      string
}

// frameState is a frame's current document. It is replaced when the frame navigates.
type frameState struct {
	target *target
	world  proto.RuntimeExecutionContextID // the engine's; 0 until it has been loaded
}

// engineName is the engine's global, in a world that the page's scripts cannot see.
const engineName = "retrialEngine"

func (s *session) frameState(id string) *frameState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.frames[id]
}

func (t *target) frameAttached(e struct{ FrameID string }) {
	t.session.update(func() { t.session.frames[e.FrameID] = &frameState{target: t} })
}

func (t *target) frameDetached(e struct{ FrameID, Reason string }) {
	if e.Reason == "swap" { // it moves to another process
		return
	}
	t.session.update(func() { delete(t.session.frames, e.FrameID) })
	t.session.endRequests(func(r *request) bool { return r.frameID == e.FrameID })
}

func (t *target) frameNavigated(e struct {
	Frame struct{ ID, LoaderID, URL string }
	Type  string
}) {
	s, f := t.session, e.Frame
	s.endRequests(func(r *request) bool { return r.frameID == f.ID && r.loader != f.LoaderID && !r.main })
	main := f.ID == t.page.id
	restored := e.Type == "BackForwardCacheRestore" // a remote browser may have that cache on
	if main {
		t.emit(driver.Committed{Page: f.ID, URL: f.URL, Restored: restored})
	}
	s.update(func() {
		s.frames[f.ID] = &frameState{target: t}
		if o := driver.OriginOf(f.URL); o != "" {
			s.origins[o] = true
		}
		if main {
			t.page.commits++
			t.page.shown, t.page.isLoaded = f.LoaderID, false
			t.page.startScreencast() // the blank page before the first document is not worth a frame
		} else {
			t.page.moved(f.ID)
		}
	})
	if main && restored {
		t.loaded()
	}
}

func (f frame) Call(ctx context.Context, method string, argument, result any) error {
	value, _, err := f.callEngine(ctx, method, argument, true)
	if err != nil || result == nil || value.Value == nil {
		return err
	}
	return json.Unmarshal(value.Value, result)
}

func (f frame) callEngine(ctx context.Context, method string, argument any, byValue bool) (remoteObject, *target, error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return remoteObject{}, nil, err
	}
	s := f.session
	state := s.frameState(f.id)
	if state == nil {
		return remoteObject{}, nil, driver.ErrNavigated
	}
	s.mu.Lock()
	t, world := state.target, state.world
	s.mu.Unlock()
	if world == 0 {
		var created proto.PageCreateIsolatedWorldResult
		create := proto.PageCreateIsolatedWorld{FrameID: proto.PageFrameID(f.id), WorldName: engineWorld}
		if err := t.call(ctx, create, &created); err != nil {
			return remoteObject{}, nil, t.documentError(err)
		}
		world = created.ExecutionContextID
		// In a script of its own: the browser would parse it all again for the first stack trace that it appears in.
		t.send(proto.RuntimeEvaluate{Expression: "void " + s.browser.loadEngine(), ContextID: world})
	}
	value, err := t.evaluate(ctx, proto.RuntimeEvaluate{
		Expression: engineName + "." + method + "(" + string(encoded) + ")", ContextID: world, ReturnByValue: byValue,
	})
	// A new process numbers its contexts afresh, so a stale id can lead to a world without the engine.
	var thrown *driver.ScriptError
	if errors.As(err, &thrown) && thrown.Name == "ReferenceError" && strings.HasPrefix(thrown.Message, engineName) {
		err = driver.ErrNavigated
	}
	if errors.Is(err, driver.ErrNavigated) {
		world = 0
	}
	s.mu.Lock()
	state.world = world
	s.mu.Unlock()
	return value, t, err
}

func (t *target) evaluate(ctx context.Context, request proto.RuntimeEvaluate) (remoteObject, error) {
	var reply struct {
		Result           remoteObject
		ExceptionDetails *exceptionDetails
	}
	request.AwaitPromise = true
	if err := t.call(ctx, request, &reply); err != nil {
		return remoteObject{}, t.documentError(err)
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		text, stack := thrown.split()
		name := "Error"
		if thrown.Exception != nil && thrown.Exception.ClassName != "" {
			name = thrown.Exception.ClassName
		}
		return remoteObject{}, &driver.ScriptError{Name: name, Message: strings.TrimPrefix(text, name+": "), Stack: stack}
	}
	return reply.Result, nil
}

// The protocol has no error codes for a document that went away, only these fixed messages.
var staleMessages = []string{
	"Cannot find context", "Cannot find default execution context", "Execution context was destroyed",
	"Inspected target navigated or closed", "No frame for given id", "Could not find object with given id",
	"Could not create isolated world", betweenDocuments, "Promise was collected",
}

func (t *target) documentError(err error) error {
	if errors.Is(err, driver.ErrGone) && t.page.target.life.Err() == nil {
		return driver.ErrNavigated // only an iframe's own process is gone
	}
	var refusal *protocolError
	if errors.As(err, &refusal) {
		for _, message := range staleMessages {
			if strings.HasPrefix(refusal.message, message) {
				return fmt.Errorf("%w (%s)", driver.ErrNavigated, refusal.message)
			}
		}
	}
	return err
}

// noJSONMessages are the browser's refusals of a result, such as a circular one, after the script has run.
var noJSONMessages = []string{"Object reference chain is too long", "Object couldn't be returned by value"}

func (f frame) Evaluate(ctx context.Context, expression string) (json.RawMessage, error) {
	state := f.session.frameState(f.id)
	if state == nil {
		return nil, driver.ErrNavigated
	}
	t := state.target
	request := proto.RuntimeEvaluate{Expression: expression, ReturnByValue: true, UserGesture: true}
	if t.frameID != f.id {
		f.session.mu.Lock()
		request.ContextID = f.session.mainWorlds[f.id]
		f.session.mu.Unlock()
		if request.ContextID == 0 {
			return nil, driver.ErrNavigated
		}
	}
	value, err := t.evaluate(ctx, request)
	refusal, refused := errors.AsType[*protocolError](err)
	if err == nil && value.Value == nil || refused && slices.Contains(noJSONMessages, refusal.message) {
		return json.RawMessage("null"), nil
	}
	return value.Value, err
}

type contextEvent struct {
	Context struct {
		ID      proto.RuntimeExecutionContextID
		AuxData struct {
			FrameID   string
			IsDefault bool
		}
	}
}

func (t *target) contextCreated(e contextEvent) {
	if aux := e.Context.AuxData; aux.IsDefault && aux.FrameID != t.frameID {
		t.session.update(func() { t.session.mainWorlds[aux.FrameID] = e.Context.ID })
	}
}

// element returns a reference to an element that the engine holds.
func (f frame) element(ctx context.Context, id int) (proto.RuntimeRemoteObjectID, *target, error) {
	object, t, err := f.callEngine(ctx, "element", id, false)
	if err == nil && object.ObjectID == "" {
		err = driver.ErrNavigated
	}
	return proto.RuntimeRemoteObjectID(object.ObjectID), t, err
}

func (f frame) Child(ctx context.Context, id int) (driver.Frame, error) {
	object, t, err := f.element(ctx, id)
	if err != nil {
		return nil, err
	}
	var described struct{ Node struct{ FrameID string } }
	if err := t.call(ctx, proto.DOMDescribeNode{ObjectID: object}, &described); err != nil {
		return nil, t.documentError(err)
	}
	if described.Node.FrameID == "" {
		return nil, driver.ErrNavigated
	}
	return frame{f.session, described.Node.FrameID}, nil
}

//go:embed scripts/clear-files.js
var clearFilesScript string

func (f frame) SetFiles(ctx context.Context, id int, paths []string) error {
	object, t, err := f.element(ctx, id)
	if err != nil {
		return err
	}
	var request proto.Request = proto.DOMSetFileInputFiles{ObjectID: object, Files: paths}
	if len(paths) == 0 { // the browser ignores an empty list
		request = proto.RuntimeCallFunctionOn{ObjectID: object, FunctionDeclaration: clearFilesScript}
	}
	return t.documentError(t.call(ctx, request, nil))
}
