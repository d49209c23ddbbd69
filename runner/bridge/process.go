package bridge

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"retrial/classify"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/proc"
	"retrial/runner/internal/pwdriver"
	"retrial/runner/internal/tempdir"
)

//go:embed node/*.cjs
var scriptFiles embed.FS

const (
	// healAfter is how long a locator must match nothing before a heal, where its action has no timeout.
	healAfter = 5 * time.Second
	// stopGrace is how long Playwright has to write its own reports and stop its web servers.
	stopGrace = 2500 * time.Millisecond
	// teardownLimit takes its place when the run has stopped by itself, for an outage or --max-failures.
	teardownLimit = time.Minute
)

// scripts is a temporary folder with the Node side in it.
type scripts struct {
	made string // as tempdir named it
	root string // the same with links followed, as Node names it
}

// path lies below node_modules, where Playwright compiles nothing.
func (s scripts) path(name string) string { return filepath.Join(s.root, "node_modules", name) }

func (s scripts) remove() { tempdir.Remove(s.made) }

// pause has a test's next attempt wait. A pause that cannot be written is left out.
func (s scripts) pause(test string, until time.Time) {
	_ = os.WriteFile(filepath.Join(s.path("pauses"), test), strconv.AppendInt(nil, until.UnixMilli(), 10), 0o600)
}

func (s scripts) endPauses() { _ = os.RemoveAll(s.path("pauses")) }

func (r *run) writeScripts(port int) (scripts, error) {
	root, err := tempdir.Make("", "playwright")
	if err != nil {
		return scripts{}, fmt.Errorf("retrial needs a temporary folder that it can write to (see TMPDIR): %w", err)
	}
	s := scripts{root, realPath(root)}
	// A program that is not found stays empty, and Playwright's own error about its absence stands.
	headless, _ := chromium.Find("chromium", false)
	headed, _ := chromium.Find("chromium", true)
	firefox, _ := pwdriver.FindFirefox()
	ffmpeg, _ := exec.LookPath("ffmpeg")
	settings, _ := json.Marshal(map[string]any{
		"maxBody": driver.MaxBodyRead, "port": port, "token": r.token, "home": r.found.home, "core": r.found.core,
		"heal": r.fingerprints != nil, "healAfter": healAfter.Milliseconds(),
		"video": r.settings.Evidence.Video != "off", "frozenAfter": attempt.FrozenAfter.Milliseconds(), "renderTime": attempt.RenderTime.Milliseconds(),
		"experiment":       r.settings.Experiment != nil,
		"skipFirstPicture": r.settings.Evidence.FilmsOnlyFailures(),
		"keepAll":          r.settings.Evidence.All,
		"cutSockets":       driver.CutSockets, "chromium": headless, "headedChromium": headed, "firefox": firefox, "ffmpeg": ffmpeg,
	})
	files, _ := fs.Sub(scriptFiles, "node")
	err = errors.Join(
		os.CopyFS(s.path(""), files),
		os.Mkdir(s.path("pauses"), 0o700),
		os.WriteFile(s.path("sent-bodies.cjs"), pwdriver.SentBodiesScript(), 0o600),
		os.WriteFile(s.path("engine.js"), []byte(page.Engine()), 0o600),
		os.WriteFile(s.path("sockets.js"), []byte(driver.SocketScript()), 0o600),
		os.WriteFile(s.path("settings.json"), settings, 0o600),
	)
	if err != nil {
		return s, fmt.Errorf("retrial needs a temporary folder that it can write to (see TMPDIR): %w", err)
	}
	return s, nil
}

// ending is how Playwright's process ended.
type ending struct {
	code    int
	state   string // in words
	stderr  string // its last lines
	stopped bool   // retrial asked it to stop
}

// execute runs Playwright until it exits or the run stops, and leaves none of its processes behind.
func (r *run) execute() (ending, error) {
	s := r.scripts
	var tail proc.Tail
	cmd := exec.Command(r.found.node, append([]string{"--require", s.path("preload.cjs"), r.found.cli}, r.command.Args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.command.Dir, r.command.Stdout, io.MultiWriter(&tail, r.command.Stderr)
	if own := os.Getenv("PW_TEST_REPORTER"); own != "" {
		r.notice("PW_TEST_REPORTER is retrial's way into Playwright, so " + own + " is not loaded: name it in the config")
	}
	// Serving the HTML report would keep the run from ending. The variable has had two names.
	cmd.Env = append(r.found.environment(cmd),
		"PW_TEST_REPORTER="+s.path("entry.cjs"), "PLAYWRIGHT_HTML_OPEN=never", "PW_TEST_HTML_REPORT_OPEN=never")
	// Not tied: when retrial is killed, the runner needs a moment to take its web servers with it. See thread.cjs.
	group, err := proc.Start(cmd, false)
	if err != nil {
		return ending{}, fmt.Errorf("could not start Playwright: %w", err)
	}
	stopped := false
	select {
	case <-group.Done():
	case <-r.stopping:
		stopped = true
		listening := r.interrupt()
		s.endPauses()
		if listening {
			r.awaitTeardown(group.Done())
		}
	}
	group.Stop(0)
	return ending{exitCode(cmd.ProcessState), cmd.ProcessState.String(), tail.String(), stopped}, nil
}

// awaitTeardown gives a Playwright that was asked to stop its time. Only a signal or a deadline is in a hurry.
func (r *run) awaitTeardown(exited <-chan struct{}) {
	select {
	case <-exited:
	case <-r.ctx.Done():
	case <-time.After(teardownLimit - stopGrace):
	}
	select {
	case <-exited:
	case <-time.After(stopGrace):
	}
}

// interrupt has Playwright stop, and reports whether it was listening.
func (r *run) interrupt() bool {
	stop := reply{Stop: true}
	if r.ctx.Err() == nil {
		stop.WorkerLimit = r.workerLimit.Milliseconds()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reporter != nil {
		r.reporter.send(stop)
	}
	return r.reporter != nil
}

// killStrays ends the web servers of a runner that did not live to end them.
func (r *run) killStrays() {
	for pid := range r.children {
		killGroup(pid)
	}
}

func exitCode(state *os.ProcessState) int {
	if code := state.ExitCode(); code >= 0 {
		return code
	}
	return classify.ExitSignal
}
