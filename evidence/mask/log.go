package mask

import (
	"io"
	"maps"
	"slices"
	"sync"
)

// LogWriter masks a log that is written a line at a time. It is safe for concurrent use, and a nil one does nothing.
//
// A protocol's trace shows a secret before it is known to be one: a text is sent to the page before the page says
// that its field is a password's. With Delay set, a line therefore waits until the attempts that were under way when
// it was written have ended.
type LogWriter struct {
	Out   io.Writer
	Delay bool

	mu       sync.Mutex
	redactor *Redactor
	waiting  []string
	written  int            // the number of lines before waiting[0]
	open     map[string]int // the number of lines before each attempt that is under way
}

// Use has lines masked by a run's redactor from now on. Until then they are masked by name and shape alone.
func (w *LogWriter) Use(r *Redactor) {
	w.change(func() { w.redactor, w.open = r, map[string]int{} })
}

// AttemptBegan takes a key that no other attempt under way has.
func (w *LogWriter) AttemptBegan(key string) {
	w.change(func() {
		if w.Delay {
			w.open[key] = w.written + len(w.waiting)
		}
	})
}

// AttemptEnded says that the attempt's secrets are known.
func (w *LogWriter) AttemptEnded(key string) { w.change(func() { delete(w.open, key) }) }

// Flush writes the lines that still wait.
func (w *LogWriter) Flush() { w.change(func() { clear(w.open) }) }

// Write never fails: a log that cannot be written must not stop a run.
func (w *LogWriter) Write(line []byte) (int, error) {
	w.change(func() { w.waiting = append(w.waiting, string(line)) })
	return len(line), nil
}

// change applies a change, and then writes the lines that wait for no attempt.
func (w *LogWriter) change(apply func()) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	apply()
	ready := slices.Min(append(slices.Collect(maps.Values(w.open)), w.written+len(w.waiting))) - w.written
	for _, line := range w.waiting[:ready] {
		_, _ = io.WriteString(w.Out, w.redactor.document(line))
	}
	w.waiting, w.written = w.waiting[ready:], w.written+ready
}
