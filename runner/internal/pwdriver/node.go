package pwdriver

import (
	"bufio"
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	pw "github.com/mxschmitt/playwright-go"
	"github.com/rs/zerolog"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/tempdir"
)

//go:embed node/*.cjs
var nodeScripts embed.FS

// node is a running Playwright driver.
type node struct {
	*pw.Playwright
	scratch string        // all temporary files, of the browser too
	exited  chan struct{} // closed when the process has ended, for whatever reason
	stderr  []byte        // the start of what it printed; complete once it has exited
}

func startNode(ctx context.Context, in Installation, l driver.Launch) (*node, error) {
	started := make(chan *node, 1)
	n, err := await(ctx, nil, func() (*node, error) {
		defer close(started)
		n, err := runNode(in, l)
		if err == nil {
			started <- n
		}
		return n, err
	})
	if err != nil {
		go func() {
			for late := range started {
				late.stop()
			}
		}()
	}
	return n, err
}

func runNode(in Installation, l driver.Launch) (*node, error) {
	scratch, err := writeScratch(in, l)
	if err != nil {
		return nil, fmt.Errorf("no temporary folder for the Playwright driver: %w", err)
	}
	// playwright-go says nothing when its driver dies, but the driver's standard error ends then.
	reader, writer, err := os.Pipe()
	if err != nil {
		tempdir.Remove(scratch)
		return nil, err
	}
	n := &node{scratch: scratch, exited: make(chan struct{})}
	go func() {
		defer close(n.exited)
		defer reader.Close()
		n.readStderr(reader, l.Log)
	}()
	restore := useNode(in.Node)
	n.Playwright, err = pw.Run(runOptions(scratch, writer))
	restore()
	writer.Close()
	if err != nil {
		n.awaitExit()
		tempdir.Remove(scratch)
		return nil, fmt.Errorf("the Playwright driver did not start (%w%s): delete %s and %w", err, n.exitOutput(), in.Dir, ErrNoDriver)
	}
	return n, nil
}

// protocolLine is how Playwright's debug log begins a message to or from the browser.
var protocolLine = regexp.MustCompile(`^\S+ pw:protocol (SEND ►|◀ RECV) `)

// readStderr logs the protocol, and keeps the start of whatever else the driver prints.
func (n *node) readStderr(from io.Reader, log zerolog.Logger) {
	const kept = 4096
	for reader := bufio.NewReader(from); ; {
		line, err := reader.ReadBytes('\n')
		if start := protocolLine.FindSubmatch(line); start == nil {
			n.stderr = append(n.stderr, line[:min(len(line), kept-len(n.stderr))]...)
		} else if message := bytes.TrimSpace(line[len(start[0]):]); start[1][0] == 'S' {
			driver.Trace(log, "send", message)
		} else {
			driver.Trace(log, "receive", message)
		}
		if err != nil {
			return
		}
	}
}

func writeScratch(in Installation, l driver.Launch) (string, error) {
	likelyBrowser := l.Path
	if likelyBrowser == "" && l.Name == "firefox" {
		likelyBrowser, _ = FindFirefox()
	}
	scratch, err := driver.MakeTempFolder(likelyBrowser, "pw")
	if err != nil {
		return "", err
	}
	cli := Installation{Dir: scratch}.cli()
	settings, _ := json.Marshal(map[string]any{
		"cli": in.cli(), "version": Version, "maxBody": driver.MaxBodyRead, "trace": l.Log.Trace().Enabled(),
	})
	sources, _ := fs.Sub(nodeScripts, "node") // the name is valid
	err = errors.Join(
		os.CopyFS(filepath.Dir(cli), sources),
		os.Rename(filepath.Join(filepath.Dir(cli), "launcher.cjs"), cli),
		os.WriteFile(filepath.Join(scratch, "package.json"), []byte(`{"type": "commonjs"}`), 0o600),
		os.WriteFile(filepath.Join(scratch, "driver.json"), settings, 0o600),
	)
	if err != nil {
		tempdir.Remove(scratch)
	}
	return scratch, err
}

var environment sync.Mutex

// useNode points playwright-go, which takes this only from the environment, at a Node.js until restore is called.
func useNode(path string) (restore func()) {
	environment.Lock()
	var undo []func()
	for name, value := range map[string]string{"PLAYWRIGHT_NODEJS_PATH": path, "PLAYWRIGHT_CLI_PATH": ""} {
		if old, set := os.LookupEnv(name); set {
			undo = append(undo, func() { _ = os.Setenv(name, old) })
		} else {
			undo = append(undo, func() { _ = os.Unsetenv(name) })
		}
		_ = os.Setenv(name, value)
	}
	return func() {
		defer environment.Unlock()
		for _, f := range undo {
			f()
		}
	}
}

// stop ends the driver, and with it the browser.
func (n *node) stop() {
	go func() { _ = n.Stop() }()
	if !n.awaitExit() {
		if process, err := os.FindProcess(n.Pid()); err == nil {
			_ = process.Kill()
		}
	}
	tempdir.Remove(n.scratch)
}

func (n *node) awaitExit() bool {
	select {
	case <-n.exited:
		return true
	case <-time.After(2 * time.Second):
		return false
	}
}

// exitOutput is what a dead driver printed, ready to follow other text.
func (n *node) exitOutput() string {
	if !closed(n.exited) || len(n.stderr) == 0 {
		return ""
	}
	return ": " + firstLines(string(n.stderr), 6)
}
