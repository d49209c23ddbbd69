package drivertest

import (
	"context"
	"encoding/json"
	"time"
)

// question is the part of the engine's argument that the fake reads.
type question struct {
	Locator  struct{ Value struct{ Text string } }
	Budget   int64
	Matchers []struct {
		Name     string
		Expected []struct{ Text string }
	}
}

type answer map[string]any

// Call plays the page engine, for clicks and for toHaveText, toBeVisible and toBeHidden on a CSS selector. Any other
// method gives null.
func (p *Page) Call(ctx context.Context, method string, argument, result any) error {
	var q question
	data, _ := json.Marshal(argument)
	_ = json.Unmarshal(data, &q) // the arguments of other methods leave it empty
	var value any
	switch method {
	case "ready":
		value = p.waitFor(ctx, q, p.ready)
	case "expect":
		value = p.waitFor(ctx, q, p.expect)
	case "isBlank":
		p.mu.Lock()
		value = len(p.texts) == 0
		p.mu.Unlock()
	case "idle":
		time.Sleep(frame)
	}
	if result == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	data, _ = json.Marshal(value)
	return json.Unmarshal(data, result)
}

const frame = 16 * time.Millisecond

// waitFor looks once a frame until an answer has no kind, which is a success, or the question's budget is spent.
func (p *Page) waitFor(ctx context.Context, q question, look func(question) answer) answer {
	deadline := time.Now().Add(time.Duration(q.Budget) * time.Millisecond)
	for {
		p.mu.Lock()
		a := look(q)
		p.mu.Unlock()
		if a["kind"] == nil || !time.Now().Before(deadline) || ctx.Err() != nil {
			return a
		}
		time.Sleep(min(frame, time.Until(deadline)))
	}
}

func (p *Page) ready(q question) answer {
	if _, shown := p.texts[q.Locator.Value.Text]; !shown {
		return answer{"kind": "missing"}
	}
	p.aimedAt = q.Locator.Value.Text
	return answer{"way": "pointer", "id": 1, "seen": true}
}

func (p *Page) expect(q question) answer {
	text, shown := p.texts[q.Locator.Value.Text]
	for i, m := range q.Matchers {
		switch {
		case m.Name == "toBeHidden" && !shown:
		case !shown:
			return answer{"kind": "missing", "matcher": i}
		case m.Name == "toBeHidden", m.Name == "toHaveText" && text != m.Expected[0].Text:
			return answer{"kind": "mismatch", "matcher": i, "received": text, "seen": true}
		}
	}
	return answer{}
}
