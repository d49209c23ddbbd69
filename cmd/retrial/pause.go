package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"retrial/evidence"
	"retrial/evidence/report"
)

// enter delivers each line of standard input, and is closed at its end, so that nothing waits in CI.
var enter = sync.OnceValue(func() <-chan struct{} {
	lines := make(chan struct{})
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
			lines <- struct{}{}
		}
	}()
	return lines
})

// pauser holds a failed page open until the user presses Enter.
type pauser struct {
	mu      sync.Mutex // one prompt at a time
	out     io.Writer
	console *report.Console
}

func newPauser(out io.Writer, console *report.Console) *pauser {
	return &pauser{out: out, console: console}
}

func (p *pauser) pause(ctx context.Context, test evidence.Test, failure evidence.Failure) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.console.Pause()()
	fmt.Fprintf(p.out, "paused: %s\n  %s  %s\n  Look at the browser, then press Enter to go on.\n",
		report.Printable(test.Title()), report.Printable(failure.String()), report.Printable(failure.Message))
	select {
	case <-enter():
	case <-ctx.Done():
	}
}
