// Package bridge runs a Playwright Test suite, unchanged, on the project's own Playwright. The scripts in node/
// report facts from Playwright's runner and workers; retries, causes, heals and verdicts are decided here.
package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/trial"
)

// Command is one invocation of Playwright.
type Command struct {
	Dir            string   // where it runs; empty is the working directory
	Args           []string // as for npx playwright, from "test" on
	Stdout, Stderr io.Writer
	// OnDataOutput, which may be nil, is called on learning that a reporter of the suite writes JSON or XML to
	// Stdout, so that nothing else should.
	OnDataOutput func()
}

// Judged reports whether the command runs tests to their verdicts. Any other, such as one with --list, --ui or
// --debug, is for PassThrough.
func (c Command) Judged() bool {
	debugging := !slices.Contains([]string{"", "0", "false"}, os.Getenv("PWDEBUG"))
	if len(c.Args) == 0 || c.Args[0] != "test" || debugging || os.Getenv("PWTEST_WATCH") != "" {
		return false
	}
	return !slices.ContainsFunc(c.Args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return slices.Contains([]string{"--list", "--ui", "--ui-host", "--ui-port", "--debug", "--help", "-h"}, flag)
	})
}

// PassThrough runs Playwright as npx would, and returns its exit code. When ctx ends, Playwright is interrupted.
func PassThrough(ctx context.Context, c Command) (int, error) {
	found, err := c.find()
	if err != nil {
		return 0, err
	}
	cmd := exec.CommandContext(ctx, found.node, append([]string{found.cli}, c.Args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, os.Stdin, c.Stdout, c.Stderr
	cmd.Env = found.environment(cmd)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, stopGrace
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, fmt.Errorf("could not start Playwright: %w", err)
	}
	return exitCode(cmd.ProcessState), nil
}

func (c *Command) find() (installation, error) {
	if c.Dir == "" {
		dir, err := os.Getwd()
		if err != nil {
			return installation{}, err
		}
		c.Dir = dir
	}
	c.Dir = realPath(c.Dir)
	return find(c.Dir)
}

// run is one run of a suite.
type run struct {
	ctx          context.Context
	command      Command
	settings     runner.Settings
	found        installation
	token        string
	scripts      scripts
	sources      *sources
	fingerprints *heal.Project // nil when healing is off
	// workerLimit is the workers' part of teardownLimit. The rest is kept for the global teardown.
	workerLimit time.Duration

	planned  chan struct{} // closed once session and tests are set
	stopping chan struct{}
	stop     func()
	peers    sync.WaitGroup

	// The reporter's goroutine sets these; others read them after planned is closed.
	session  *trial.Session
	plan     plan
	tests    map[string]*test
	order    []*test
	groups   map[int][]*test
	projects map[string][]*test

	mu       sync.Mutex
	reporter *peer
	attempts map[string]*activeAttempt
	children map[int]bool
	early    []func(*trial.Session) // what came before the session was opened
	missing  map[string]bool        // hooks
	failures int                    // errors outside any test
	status   string                 // Playwright's own, once it has ended
}

// Run runs the suite once and judges it. The suite's own retries are the budget, in place of
// Settings.Retries.Budget. An error means that Playwright was not started.
func Run(ctx context.Context, settings runner.Settings, c Command) (evidence.Report, error) {
	found, err := c.find()
	if err != nil {
		return evidence.Report{}, err
	}
	if settings.Experiment != nil {
		c.Args = slices.Concat(c.Args, experimentArgs(*settings.Experiment, settings.Run.Root))
	}
	return newRun(ctx, settings, c, found).complete()
}

func (r *run) complete() (evidence.Report, error) {
	defer context.AfterFunc(r.ctx, r.stop)()

	// Node has no Unix sockets on Windows. The token keeps other programs out.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return r.couldNotStart(fmt.Errorf("could not listen on loopback for Playwright's results: %w", err)), nil
	}
	r.scripts, err = r.writeScripts(listener.Addr().(*net.TCPAddr).Port)
	defer r.scripts.remove()
	if err != nil {
		return r.couldNotStart(errors.Join(err, listener.Close())), nil
	}
	hangUp := r.serve(listener)
	ending, err := r.execute()
	hangUp()
	if err != nil {
		return evidence.Report{}, err
	}
	return r.finish(ending), nil
}

// couldNotStart is the report of a run for which this machine lacked something.
func (r *run) couldNotStart(why error) evidence.Report {
	r.begin(plan{})
	r.session.Error(evidence.RunError{Message: why.Error(), ExitCode: classify.ExitEnvironment})
	return r.session.Finish()
}

func newRun(ctx context.Context, settings runner.Settings, c Command, found installation) *run {
	r := &run{
		ctx: ctx, command: c, settings: settings, found: found, token: rand.Text(), workerLimit: teardownLimit / 2,
		sources: newSources(settings.Run.Root, found.home, found.core),
		planned: make(chan struct{}), stopping: make(chan struct{}),
		tests: map[string]*test{}, groups: map[int][]*test{}, attempts: map[string]*activeAttempt{}, children: map[int]bool{},
		projects: map[string][]*test{}, missing: map[string]bool{},
	}
	r.stop = sync.OnceFunc(func() { close(r.stopping) })
	if settings.Fingerprints != "" {
		r.fingerprints = heal.Open(settings.Fingerprints, settings.StateDir)
	}
	return r
}

// withSession calls f now, or as soon as the session has been opened.
func (r *run) withSession(f func(*trial.Session)) {
	r.mu.Lock()
	session := r.session
	if session == nil {
		r.early = append(r.early, f)
	}
	r.mu.Unlock()
	if session != nil {
		f(session)
	}
}

func (r *run) notice(text string) {
	r.withSession(func(s *trial.Session) { s.Notice(text) })
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
