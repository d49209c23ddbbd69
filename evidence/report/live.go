package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

const (
	redrawEvery  = 200 * time.Millisecond
	maxLiveTests = 8
)

// progress is the state of a run that is going. The zero value is no run.
type progress struct {
	started     time.Time
	total, done int
	verdicts    map[classify.Verdict]int
	running     []runningAttempt
}

type runningAttempt struct {
	evidence.AttemptStarted
	since time.Time
}

func (p *progress) start(e evidence.AttemptStarted, now time.Time) {
	p.stop(e.Test)
	p.running = append(p.running, runningAttempt{e, now})
}

func (p *progress) stop(t evidence.Test) {
	p.running = slices.DeleteFunc(p.running, func(a runningAttempt) bool { return a.Test.Key() == t.Key() })
}

func (p *progress) end(r evidence.Result) {
	p.stop(r.Test)
	if p.verdicts != nil {
		p.done++
		p.verdicts[r.Verdict]++
	}
}

// erase returns what removes the live lines. A window that has become narrower has wrapped them.
func (c *Console) erase() string {
	if len(c.drawn) == 0 {
		return ""
	}
	columns, _ := c.size()
	rows := 0
	for _, width := range c.drawn {
		rows += max(1, (width+columns-1)/columns)
	}
	c.drawn = nil
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", rows)
}

// draw returns the live lines, and sees to it that they are drawn again soon.
func (c *Console) draw() string {
	p := c.progress
	if c.size == nil || c.shared || p.done >= p.total {
		return ""
	}
	columns, rows := c.size()
	lines := [][]segment{nil}
	shown := p.running[:min(len(p.running), maxLiveTests, max(0, rows-4))]
	for _, a := range shown {
		about := where(a.Test)
		if a.Number > 0 {
			about += fmt.Sprintf("  attempt %d", a.Number)
		}
		waited := fmt.Sprintf("running %s", c.now().Sub(a.since).Truncate(time.Second))
		lines = append(lines, []segment{{dim, fmt.Sprintf("%-*s  ", labelWidth, waited)}, {"", text.Line(a.Test.Title())},
			{dim, "  " + text.Line(about)}})
	}
	var out strings.Builder
	for _, line := range append(lines, p.status(c.now(), len(p.running)-len(shown))) {
		painted, width := c.fit(line, columns-1)
		out.WriteString(painted + "\n")
		c.drawn = append(c.drawn, width)
	}
	if c.tick == nil {
		c.tick = time.AfterFunc(redrawEvery, c.redraw)
	}
	return out.String()
}

func (c *Console) redraw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tick = nil
	c.print()
}

func (p progress) status(now time.Time, hidden int) []segment {
	filled := labelWidth * p.done / p.total
	line := []segment{{cyan, strings.Repeat("━", filled)}, {dim, strings.Repeat("─", labelWidth-filled)},
		{bold, fmt.Sprintf("  %d/%d", p.done, p.total)}, {dim, "  " + now.Sub(p.started).Truncate(time.Second).String()}}
	for _, v := range worstFirst(p.verdicts) {
		line = append(line, segment{styleOf(v), fmt.Sprintf("  %d %s", p.verdicts[v], v)})
	}
	if hidden > 0 {
		line = append(line, segment{dim, fmt.Sprintf("  %d more running", hidden)})
	}
	return line
}

// segment is printable text in one style.
type segment struct {
	style style
	text  string
}

// fit cuts a line to the terminal's columns, because a line that wraps cannot be erased by counting.
func (t terminal) fit(line []segment, columns int) (painted string, width int) {
	for _, s := range line {
		if width >= columns {
			break
		}
		part := runewidth.Truncate(s.text, columns-width, "…")
		width += runewidth.StringWidth(part)
		if s.style == "" {
			painted += part
		} else {
			painted += t.paint(s.style, part)
		}
		if part != s.text {
			break
		}
	}
	return painted, width
}
