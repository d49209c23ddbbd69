package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// experimentArgs has Playwright run an experiment's tests, once each, on as many workers as their order needs.
func experimentArgs(e specs.Experiment, root string) []string {
	var args, titles []string
	for _, name := range conditions.Tests(e) {
		args = append(args, regexp.QuoteMeta(strings.ReplaceAll(name.File, "../", "")))
		// "desktop" also stands for a project that has no name.
		if name.Device != "" && name.Device != "desktop" {
			args = append(args, "--project="+name.Device)
		}
		// Playwright matches a test's titles with their tags, joined by spaces.
		const tags = `( @\S+)*`
		title := path.Base(name.File) + " › " + name.Name
		titles = append(titles, strings.ReplaceAll(regexp.QuoteMeta(title), " › ", tags+" (› )?")+tags+"$")
	}
	args = append(slices.Compact(slices.Sorted(slices.Values(args))), "--grep=/"+strings.Join(titles, "|")+"/", "--retries=0", "--repeat-each=1")
	// One worker keeps what a test leaves in its process, but takes the tests in Playwright's order. Further ones let a
	// test wait for another that Playwright would start later.
	workers := 1 + len(e.Neighbours()) - len(e.After)
	if slices.ContainsFunc(e.After, func(other specs.TestName) bool { return comesLater(other, e.Test, root) }) {
		workers++
	}
	if workers > 1 {
		args = append(args, "--fully-parallel")
	}
	return append(args, fmt.Sprintf("--workers=%d", workers))
}

// comesLater reports whether Playwright may start one test after another. A test that it cannot place counts as later.
func comesLater(a, b specs.TestName, root string) bool {
	if a.File != b.File || a.Device != b.Device {
		return a.Device != b.Device || a.File > b.File
	}
	source, _ := os.ReadFile(filepath.Join(root, filepath.FromSlash(a.File)))
	position := func(name specs.TestName) int {
		titles := strings.Split(name.Name, " › ")
		at := regexp.MustCompile("['\"`]" + regexp.QuoteMeta(titles[len(titles)-1]) + "['\"`]").FindIndex(source)
		return append(at, -1)[0]
	}
	return position(a) < 0 || position(a) >= position(b)
}

// giveTurns lets each test start when the experiment allows it. Until then its worker waits as it does before a retry.
func (r *run) giveTurns(ctx context.Context) {
	if r.settings.Experiment == nil {
		return
	}
	for _, t := range r.order {
		go func() {
			r.session.AwaitTurn(ctx, t.trial.Test)
			r.scripts.pause(t.ID, time.Now())
		}()
	}
}

// inExperiment handles the messages of node/experiment.cjs, and reports whether this was one.
func (a *activeAttempt) inExperiment(p *peer, m message) bool {
	switch m.Type {
	case "relay":
		a.run.peers.Go(func() { a.borrow(p, m) })
	case "devtools":
		if session, open := a.relays.Load(m.Page); open {
			session.(*relay).receive(m)
		}
	case "beforeStep":
		a.mu.Lock()
		s := a.open[m.ID]
		a.mu.Unlock()
		a.run.peers.Go(func() {
			defer p.send(reply{Ask: m.Ask})
			if s != nil {
				s.record.Conditions.Wait(a.run.ctx, milliseconds(s.Timeout))
				a.mu.Lock()
				defer a.mu.Unlock()
				s.record.BeginAgain()
			}
		})
	default:
		return false
	}
	return true
}

// borrow puts a page under the conditions. The session lasts until the worker's question is answered.
func (a *activeAttempt) borrow(p *peer, m message) {
	defer p.send(reply{Ask: m.Ask})
	if under := a.recorder.Conditions(); under.Studied() {
		session := &relay{peer: p, ask: m.Ask, over: a.done, calls: map[int]chan message{}}
		a.relays.Store(m.Page, session)
		under.Attach(a.run.ctx, session)
		session.order("ready", nil)
		<-a.done
	}
}

// relay is a DevTools session that a worker holds.
type relay struct {
	peer *peer
	ask  int
	over <-chan struct{}

	mu       sync.Mutex
	sent     int
	calls    map[int]chan message
	listener func(string, json.RawMessage)
}

func (r *relay) order(name string, argument any) {
	r.peer.send(reply{Ask: r.ask, Method: name, Argument: argument})
}

func (r *relay) Listen(listener func(string, json.RawMessage)) {
	r.mu.Lock()
	r.listener = listener
	r.mu.Unlock()
	r.order("listen", conditions.Events())
}

func (r *relay) Call(ctx context.Context, method string, params any) (json.RawMessage, error) {
	answer := make(chan message, 1)
	r.mu.Lock()
	r.sent++
	id := r.sent
	r.calls[id] = answer
	r.mu.Unlock()
	r.order("send", map[string]any{"id": id, "method": method, "params": params})
	select {
	case m := <-answer:
		if m.Error != "" {
			return nil, errors.New(firstLine(m.Error))
		}
		return m.Result, nil
	case <-r.over:
	case <-ctx.Done():
	}
	return nil, cmp.Or(ctx.Err(), errors.New("the test has ended"))
}

func (r *relay) receive(m message) {
	r.mu.Lock()
	answer, listener := r.calls[m.ID], r.listener
	delete(r.calls, m.ID)
	r.mu.Unlock()
	if answer != nil {
		answer <- m
	} else if m.Method != "" && listener != nil {
		listener(m.Method, m.Result)
	}
}
