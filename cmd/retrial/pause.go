package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"sync"

	"retrial/evidence/report"
	"retrial/runner"
)

// typedLines delivers each line of standard input, and is closed at its end, so that nothing waits in CI.
var typedLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
})

func (f *runFlags) pauses() bool { return f.pausing.OnFailure || f.pausing.EachStep }

// atTerminal has each pause told in the terminal, where Enter ends it.
func atTerminal(pausing runner.Pausing, out io.Writer, console *report.Console) *runner.Pausing {
	pausing.Enter = typedLines()
	pausing.Announce = func(title, detail string) (over func()) {
		over = console.Pause()
		fmt.Fprintf(out, "paused: %s\n  %s\n  Look at the browser, then press Enter to go on.\n", report.Printable(title), report.Printable(detail))
		return over
	}
	return &pausing
}
