package playwright

import (
	"context"
	_ "embed" // the launcher
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	pw "github.com/mxschmitt/playwright-go"
)

var (
	//go:embed node/launcher.cjs
	launcher []byte
	//go:embed node/bidi.cjs
	bidi []byte
)

// node is a running Playwright driver.
type node struct {
	*pw.Playwright
	scratch string        // all temporary files, of the browser too
	exited  chan struct{} // closed when the process has ended, for whatever reason
	stderr  []byte        // the start of what it printed; complete once it has exited
}

func startNode(ctx context.Context, in Installation) (*node, error) {
	started := make(chan *node, 1)
	n, err := await(ctx, nil, func() (*node, error) {
		defer close(started)
		n, err := runNode(in)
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

func runNode(in Installation) (*node, error) {
	scratch, err := writeScratch(in)
	if err != nil {
		return nil, fmt.Errorf("no temporary folder for the Playwright driver: %w", err)
	}
	// playwright-go says nothing when its driver dies, but the driver's standard error ends then.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	n := &node{scratch: scratch, exited: make(chan struct{})}
	go func() {
		defer close(n.exited)
		defer reader.Close()
		n.stderr, _ = io.ReadAll(io.LimitReader(reader, 4096))
		_, _ = io.Copy(io.Discard, reader)
	}()
	restore := useNode(in.Node)
	n.Playwright, err = pw.Run(runOptions(scratch, writer))
	restore()
	writer.Close()
	if err != nil {
		n.awaitExit()
		_ = os.RemoveAll(scratch)
		return nil, fmt.Errorf("the Playwright driver did not start (%w%s): delete %s and %w", err, n.lastWords(), in.Dir, ErrNoDriver)
	}
	return n, nil
}

func writeScratch(in Installation) (string, error) {
	scratch, err := os.MkdirTemp("", "retrial-pw-")
	if err != nil {
		return "", err
	}
	cli := Installation{Dir: scratch}.cli()
	settings, _ := json.Marshal(map[string]string{"cli": in.cli(), "version": Version})
	err = errors.Join(
		os.Mkdir(filepath.Dir(cli), 0o700),
		os.WriteFile(cli, launcher, 0o600),
		os.WriteFile(filepath.Join(filepath.Dir(cli), "bidi.cjs"), bidi, 0o600),
		os.WriteFile(filepath.Join(scratch, "package.json"), []byte(`{"type": "commonjs"}`), 0o600),
		os.WriteFile(filepath.Join(scratch, "driver.json"), settings, 0o600),
	)
	if err != nil {
		_ = os.RemoveAll(scratch)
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
	_ = os.RemoveAll(n.scratch)
}

func (n *node) awaitExit() bool {
	select {
	case <-n.exited:
		return true
	case <-time.After(2 * time.Second):
		return false
	}
}

// lastWords is what a dead driver printed, ready to follow other text.
func (n *node) lastWords() string {
	if !closed(n.exited) || len(n.stderr) == 0 {
		return ""
	}
	return ": " + firstLines(string(n.stderr), 6)
}
