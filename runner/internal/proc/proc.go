// Package proc starts a program together with its descendants, so that all of them can be stopped as one.
package proc

import (
	"os/exec"
	"syscall"
	"time"
)

// Group is a running program and whatever it started. A Ctrl-C at the terminal does not reach it.
type Group struct {
	cmd    *exec.Cmd
	handle handle
	done   chan struct{}
	err    error
}

// Start runs cmd in a group of its own. With tied set, the group is killed when this process dies, even by
// SIGKILL; a program that exits by itself once its pipes close does not need that.
func Start(cmd *exec.Cmd, tied bool) (*Group, error) {
	g := &Group{cmd: cmd, done: make(chan struct{})}
	if cmd.WaitDelay == 0 {
		// A descendant that keeps the output pipes open must not hide the program's exit.
		cmd.WaitDelay = 200 * time.Millisecond
	}
	if err := g.start(tied); err != nil {
		return nil, err
	}
	go func() {
		g.err = cmd.Wait()
		close(g.done)
	}()
	return g, nil
}

// Done is closed when the program itself has exited.
func (g *Group) Done() <-chan struct{} { return g.done }

// Err is how the program exited. It is valid once Done is closed.
func (g *Group) Err() error { return g.err }

// Stop asks the group to end, waits up to grace for all of it, and kills what is left. Call it once.
func (g *Group) Stop(grace time.Duration) { g.StopWith(syscall.SIGTERM, grace) }

// StopWith is Stop with a signal of the caller's choice. Windows has only one way to ask.
func (g *Group) StopWith(signal syscall.Signal, grace time.Duration) {
	if grace > 0 && g.signal(signal) {
		// The program is often a shell, which ends at once while the server that it started is still saving.
		for deadline := time.Now().Add(grace); g.running() && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
	}
	g.kill()
	<-g.done
}
