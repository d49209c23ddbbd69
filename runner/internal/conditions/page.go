package conditions

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"retrial/runner/internal/driver"
)

// attachTimeout is how long a page gets to take on the conditions.
const attachTimeout = 30 * time.Second

type params = map[string]any

// page is one page of the test under study.
type page struct {
	*Attempt
	tools driver.DevTools

	// Guarded by the attempt's mutex.
	requests   map[string]*request // the open ones, by the id that the Network domain gives them
	pending    map[timerID]Timer
	due        map[timerID][]*watch
	scriptID   string
	scriptTime time.Duration
	lastMetric time.Duration
}

var pageEvents = map[string]func(*page, json.RawMessage){
	"Fetch.requestPaused":       handler((*page).requestPaused),
	"Network.requestWillBeSent": handler((*page).requestSent),
	"Network.responseReceived":  handler((*page).requestAnswered),
	"Network.loadingFinished":   handler((*page).requestEnded),
	"Network.loadingFailed":     handler((*page).requestEnded),
	"Runtime.bindingCalled":     handler((*page).reported),
}

func handler[T any](handle func(*page, T)) func(*page, json.RawMessage) {
	return func(p *page, data json.RawMessage) {
		var event T
		_ = json.Unmarshal(data, &event) // a field whose type has changed in a newer browser is left empty
		handle(p, event)
	}
}

// Events lists the events of the protocol that Attach needs to hear.
func Events() []string {
	var names []string
	for name := range pageEvents {
		names = append(names, name)
	}
	return names
}

// Inspect applies the conditions to a driver's page, once, if its browser allows that.
func (a *Attempt) Inspect(ctx context.Context, p driver.Page) {
	inspectable, ok := p.(driver.Inspectable)
	if !a.Studied() || !ok {
		return
	}
	once, _ := a.inspected.LoadOrStore(p.ID(), new(sync.Once))
	once.(*sync.Once).Do(func() {
		ctx, cancel := context.WithTimeout(ctx, attachTimeout)
		defer cancel()
		if tools, err := inspectable.DevTools(ctx); err == nil {
			a.Attach(ctx, tools)
		}
	})
}

// Attach applies the conditions to a page. A page that refuses them is noted in the trace.
func (a *Attempt) Attach(ctx context.Context, tools driver.DevTools) {
	p := &page{Attempt: a, tools: tools, requests: map[string]*request{}, pending: map[timerID]Timer{}, due: map[timerID][]*watch{}}
	a.mu.Lock()
	a.pages = append(a.pages, p)
	first := len(a.pages) == 1
	a.mu.Unlock()
	tools.Listen(func(method string, data json.RawMessage) {
		if handle := pageEvents[method]; handle != nil {
			handle(p, data)
		}
	})
	ctx, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	// A popup can close at any moment. What it kept from being applied shows when the attempt ends.
	if err := p.setUp(ctx); err != nil && first {
		a.missed("the page refused the conditions: %v", err)
	}
}

type command struct {
	method string
	params params
}

func (p *page) setUp(ctx context.Context) error {
	commands := append([]command{
		{"Network.enable", params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}},
	}, p.interception()...)
	commands = append(commands,
		command{"Page.enable", params{}}, command{"Runtime.enable", params{}}, command{"Performance.enable", params{}},
		command{"Runtime.addBinding", params{"name": binding}})
	if p.run.CPU > 0 {
		commands = append(commands, command{"Emulation.setCPUThrottlingRate", params{"rate": p.run.CPU}})
	}
	for _, c := range commands {
		if _, err := p.tools.Call(ctx, c.method, c.params); err != nil {
			return err
		}
	}
	return p.installScript(ctx, true)
}

// send issues a command whose failure means only that the page or the request is gone. It may outlast the attempt,
// so that a page that goes on to the next test is left with nothing held.
func (p *page) send(method string, arguments params) {
	ctx, cancel := context.WithTimeout(context.Background(), attachTimeout)
	defer cancel()
	_, _ = p.tools.Call(ctx, method, arguments)
}

// measureScripts adds up the page's script time, which the browser counts anew after some navigations.
func (p *page) measureScripts() {
	data, _ := p.tools.Call(p.life, "Performance.getMetrics", params{})
	var result struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	_ = json.Unmarshal(data, &result)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, metric := range result.Metrics {
		if metric.Name == "ScriptDuration" {
			now := time.Duration(metric.Value * float64(time.Second))
			p.scriptTime += max(now-p.lastMetric, 0)
			p.lastMetric = now
		}
	}
}
