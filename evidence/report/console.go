package report

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// labelWidth fits the longest verdict, so that titles line up.
const labelWidth = len(classify.UnexpectedPass)

// Console shows runs, one after another, to a person: a line for each test, live progress on a terminal, and a
// summary. It is safe for concurrent use.
type Console struct {
	terminal
	out io.Writer
	now func() time.Time

	mu       sync.Mutex
	shared   bool // Playwright's own reporter has the terminal until the summary
	noticed  map[string]bool
	progress progress
	drawn    []int // the widths of the live lines on the screen
	tick     *time.Timer
	pauses   int
	held     []string // lines that came during a pause
}

// NewConsole writes to w. It obeys NO_COLOR, FORCE_COLOR, TERM=dumb and CI.
func NewConsole(w io.Writer) *Console {
	return &Console{terminal: detect(w, os.Getenv), out: w, now: time.Now, noticed: map[string]bool{}}
}

// LeaveProgressToSuite is for a suite whose own runner shows its progress. Only notices and the summary are printed.
func (c *Console) LeaveProgressToSuite() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shared = true
}

// Observe shows one event. It is an evidence.Observer.
func (c *Console) Observe(event evidence.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := event.(type) {
	case evidence.RunStarted:
		c.progress = progress{started: c.now(), total: len(e.Tests), verdicts: map[classify.Verdict]int{}}
		c.narrate(c.paint(dim, text.Line(announcement(e))), "")
	case evidence.AttemptStarted:
		c.progress.start(e, c.now())
		if len(c.drawn) == 0 {
			c.print() // otherwise the next tick shows it
		}
	case evidence.AttemptEnded:
		c.progress.stop(e.Test)
		if e.WillRetry {
			c.narrate(c.testLine(dim, "retry", e.Test, attemptOutcome(e.Attempt)))
		}
	case evidence.TestEnded:
		c.progress.end(e.Result)
		if r := e.Result; r.Verdict != classify.Interrupted {
			c.narrate(c.testLine(styleOf(r.Verdict), string(r.Verdict), r.Test, remark(r)))
		}
	case evidence.Notice:
		c.print(c.notice(e.Text)...)
	}
}

// Summary ends a run: what went wrong, what deserves a look, and the totals.
func (c *Console) Summary(r evidence.Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = progress{}
	var notices []string
	for _, notice := range r.Notices {
		if !c.noticed[notice] {
			notices = append(notices, c.notice(notice)...)
		}
	}
	clear(c.noticed)
	c.print(summarize(c.terminal, r, notices)...)
}

// Pause frees the terminal for a prompt, and holds back output until resume is called.
func (c *Console) Pause() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.write(c.erase())
	c.pauses++
	return sync.OnceFunc(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pauses--
		c.print()
	})
}

func (c *Console) narrate(lines ...string) {
	if !c.shared {
		c.print(lines...)
	}
}

// print puts lines above the live part in one write, so that nothing flickers.
func (c *Console) print(lines ...string) {
	if c.held = append(c.held, lines...); c.pauses > 0 {
		return
	}
	var out strings.Builder
	out.WriteString(c.erase())
	for _, line := range c.held {
		out.WriteString(line + "\n")
	}
	c.held = nil
	c.write(out.String() + c.draw())
}

func (c *Console) write(s string) {
	if s != "" {
		_, _ = io.WriteString(c.out, s) // a closed pipe must not stop the run
	}
}

func (c *Console) notice(message string) []string {
	c.noticed[message] = true
	return []string{c.paint(yellow, "note:") + " " + strings.ReplaceAll(text.Printable(strings.TrimSpace(message)), "\n", "\n  ")}
}

func (c *Console) testLine(s style, label string, t evidence.Test, remark string) string {
	return columns(c.paint(s, label)+strings.Repeat(" ", max(0, labelWidth-len(label))), text.Line(t.Title()),
		c.paint(dim, text.Line(where(t))), c.paint(dim, text.Line(text.Shorten(remark, 200))))
}

func columns(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}

func announcement(e evidence.RunStarted) string {
	var places []string
	for _, t := range e.Tests {
		places = appendNew(places, cell(t))
	}
	line := "Running " + text.Count(len(e.Tests), "test")
	if len(places) > 0 {
		line += " on " + text.Shorten(strings.Join(places, ", "), 200)
	}
	if shard := e.Run.Shard; shard != nil {
		line += fmt.Sprintf(", shard %d of %d", shard.Index, shard.Count)
	}
	return line
}

// remark is what a test's own line says after its name.
func remark(r evidence.Result) string {
	if r.Attempts == 0 {
		return r.Note
	}
	parts := []string{text.Duration(r.DurationMS)}
	if r.Attempts > 1 {
		parts = append(parts, text.Count(r.Attempts, "attempt"))
	}
	if r.Latency {
		parts = append(parts, "latency")
	}
	if slices.ContainsFunc(r.Heals, func(h evidence.Heal) bool { return h.Renamed }) {
		parts = append(parts, "renamed")
	}
	if excused(r) {
		parts = append(parts, "quarantined")
	}
	return strings.Join(parts, ", ")
}
