package conditions

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"retrial/specs"
)

//go:embed inpage/*.js
var scriptFiles embed.FS

// script is all of inpage/, which only declares things.
var script = sync.OnceValue(func() (source string) {
	names, _ := fs.Glob(scriptFiles, "inpage/*.js") // the folder is embedded
	for _, name := range names {
		data, _ := scriptFiles.ReadFile(name)
		source += string(data)
	}
	return source
})

// binding is the function through which the script reports. The script hides it from the page.
const binding = "retrialConditions"

// maxTimers bounds the trace of a page that never rests.
const maxTimers = 5000

// scriptState is what the next document must know of the earlier ones.
type scriptState struct {
	// Document is how many have been shown. Each gets random numbers of its own, as it would without a seed.
	Document int `json:"document"`
	// ClockShift is how many milliseconds the clock is ahead, once a page has read it.
	ClockShift *int64 `json:"clockShift,omitempty"`
}

// installScript has the page's later documents run the script with the state as it is now.
func (p *page) installScript(ctx context.Context, atOnce bool) error {
	settings := struct {
		scriptState
		Binding    string   `json:"binding"`
		Watched    []string `json:"watched,omitempty"`
		MathSeed   int      `json:"mathSeed"`
		CryptoSeed int      `json:"cryptoSeed"`
		Clock      *int64   `json:"clock,omitempty"`
	}{Binding: binding, MathSeed: p.run.MathSeed, CryptoSeed: p.run.CryptoSeed}
	if !p.run.Clock.IsZero() {
		settings.Clock = new(p.run.Clock.UnixMilli())
	}
	for e := range p.watches {
		if slices.Contains(InPage(), e.Kind) {
			settings.Watched = append(settings.Watched, e.Pattern())
		}
	}
	p.mu.Lock()
	settings.scriptState = p.scripts
	p.mu.Unlock()
	argument, _ := json.Marshal(settings)
	source := fmt.Sprintf("(() => {\n%s\ninstall(%s);\n})()", script(), argument)
	data, err := p.tools.Call(ctx, "Page.addScriptToEvaluateOnNewDocument", params{"source": source, "runImmediately": atOnce})
	if err != nil {
		return err
	}
	var added struct{ Identifier string }
	_ = json.Unmarshal(data, &added)
	p.mu.Lock()
	old := p.scriptID
	p.scriptID = added.Identifier
	p.mu.Unlock()
	if old != "" {
		p.send("Page.removeScriptToEvaluateOnNewDocument", params{"identifier": old})
	}
	return nil
}

type timerID struct{ context, id int }

// report is one message of the script. inpage/install.js describes them.
type report struct {
	What         string
	ID           int
	Kind         specs.EventKind
	Text         string
	Age          float64 // milliseconds since the timer was set
	SinceFired   float64 // and since it first fired; 0 if it has not
	Clock, Shift int64
}

func (p *page) reported(e struct {
	Name, Payload      string
	ExecutionContextID int
}) {
	var r report
	if e.Name != binding || json.Unmarshal([]byte(e.Payload), &r) != nil {
		return
	}
	id, began := timerID{e.ExecutionContextID, r.ID}, time.Now().Add(-time.Duration(r.Age*float64(time.Millisecond)))
	timer := Timer{Kind: r.Kind, Text: r.Text, StartMS: began.Sub(p.start).Milliseconds(), EndMS: time.Since(p.start).Milliseconds()}
	if r.SinceFired > 0 {
		timer.FiredMS = timer.EndMS - int64(r.SinceFired)
	}
	var watches []*watch
	if r.What == "due" {
		watches = p.happened(r.Kind, r.Text, began)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch r.What {
	case "document":
		p.scripts.Document++
		p.updateScripts()
	case "clock":
		if p.trace.Clock.IsZero() {
			p.trace.Clock, p.scripts.ClockShift = time.UnixMilli(r.Clock).UTC(), &r.Shift
			p.updateScripts()
		}
	case "math":
		p.trace.UsedMath = true
	case "crypto":
		p.trace.UsedCrypto = true
	case "set":
		if len(p.pending) < maxTimers {
			p.pending[id] = timer
		}
	case "cleared":
		delete(p.pending, id)
	case "due":
		if timer.Kind == specs.MessageEvent {
			p.pending[id] = timer // nothing has announced it, and it may be held to the attempt's end
		}
		p.due[id] = watches
		go p.release(id, watches)
	case "ended":
		finishAll(p.due[id])
		delete(p.due, id)
		delete(p.pending, id)
		if len(p.trace.Timers) < maxTimers {
			p.trace.Timers = append(p.trace.Timers, timer)
		}
	}
}

// updateScripts runs under the attempt's lock.
func (a *Attempt) updateScripts() {
	pages := slices.Clone(a.pages)
	go func() {
		a.installing.Lock()
		defer a.installing.Unlock()
		for _, p := range pages {
			_ = p.installScript(a.life, false) // the page has closed
		}
	}()
}

func (p *page) release(id timerID, watches []*watch) {
	p.hold(watches, func(specs.Hold) bool { return true })
	p.send("Runtime.evaluate", params{"contextId": id.context, "expression": fmt.Sprintf("globalThis[Symbol.for(%q)](%d)", binding, id.id)})
}
