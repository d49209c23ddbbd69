package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"retrial/classify"
	"retrial/runner"
)

// forceQuitAfter is how long after a signal another one ends the program at once. Wrappers such as npm and make
// pass on a signal that the terminal has delivered already, so an immediate second one means nothing.
const forceQuitAfter = time.Second

// untilSignal returns a context that ends at SIGINT, SIGTERM or SIGHUP.
func untilSignal() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A closed terminal or `| head` must not end the run before its reports are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		var first time.Time
		for received := range signals {
			if first.IsZero() {
				first = time.Now()
				cancel(runner.Stop{Message: "the run was stopped by a signal: " + received.String(), ExitCode: classify.ExitSignal})
			} else if time.Since(first) > forceQuitAfter {
				os.Exit(classify.ExitSignal)
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel(nil)
	}
}
