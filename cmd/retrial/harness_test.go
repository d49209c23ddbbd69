package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"retrial/classify"
	"retrial/evidence"
)

// TestMain puts this test binary on the PATH as retrial, so that tests run the real program as a process.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GITHUB_") || name == "FORCE_COLOR" {
			_ = os.Unsetenv(name)
		}
	}
	testscript.Main(m, map[string]func(){"retrial": main})
}

// hangLimit ends a test that would otherwise hang. Nothing is expected to come near it.
const hangLimit = 4 * time.Minute

// withEnoughTime is for a test of a time limit that must run out at a certain point. A slow machine may not get
// there in time, so try is called with longer and longer limits until it reports that it did.
func withEnoughTime(t *testing.T, try func(limit string) bool) {
	t.Helper()
	for _, limit := range []string{"2s", "6s", "20s", "60s"} {
		if try(limit) {
			return
		}
	}
	t.Error("the run never got to the point under test")
}

// oneFirefox spares a test several seconds: each worker starts a Firefox of its own.
const oneFirefox = "--workers=1"

// workspace is a user's project in a temporary folder.
type workspace struct {
	t     testing.TB
	dir   string
	env   []string
	limit time.Duration // of each process
}

func newWorkspace(t testing.TB, files map[string]string) *workspace {
	t.Helper()
	w := &workspace{t: t, dir: t.TempDir(), limit: hangLimit}
	for name, content := range files {
		w.write(name, content)
	}
	return w
}

func (w *workspace) write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
		w.t.Fatal(err)
	}
}

// path resolves a path that is absolute or leads from the workspace.
func (w *workspace) path(parts ...string) string {
	if filepath.IsAbs(parts[0]) {
		return filepath.Join(parts...)
	}
	return filepath.Join(append([]string{w.dir}, parts...)...)
}

func (w *workspace) read(path ...string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(path...))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(data)
}

// invocation is retrial as a process. Its standard output and error are joined.
type invocation struct {
	t       testing.TB
	cmd     *exec.Cmd
	mu      sync.Mutex
	buffer  bytes.Buffer
	wrote   chan struct{}
	done    chan struct{}
	code    int
	results string // the path of results.json
}

func (i *invocation) Write(p []byte) (int, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	select {
	case i.wrote <- struct{}{}:
	default:
	}
	return i.buffer.Write(p)
}

func (i *invocation) output() string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.buffer.String()
}

// notQuick leaves a test out of `make quick`.
func notQuick(t testing.TB) {
	if testing.Short() {
		t.Skip("it needs a browser, or builds or starts another program")
	}
}

// command prepares retrial; launch starts it.
func (w *workspace) command(args ...string) *invocation {
	browserless := []string{"check", "heal", "history", "init", "locker", "merge", "risk"}
	if len(args) == 0 || !slices.Contains(browserless, args[0]) {
		notQuick(w.t)
	}
	ctx, cancel := context.WithTimeout(context.Background(), w.limit)
	w.t.Cleanup(cancel)
	i := &invocation{
		t: w.t, cmd: exec.CommandContext(ctx, "retrial", args...), results: filepath.Join(w.dir, "results.json"),
		wrote: make(chan struct{}, 1), done: make(chan struct{}),
	}
	i.cmd.Dir, i.cmd.Env, i.cmd.Stdout, i.cmd.Stderr = w.dir, append(os.Environ(), w.env...), i, i
	i.cmd.WaitDelay = time.Second
	return i
}

func (i *invocation) launch() *invocation {
	i.t.Helper()
	if err := i.cmd.Start(); err != nil {
		i.t.Fatal(err)
	}
	go func() {
		_ = i.cmd.Wait()
		i.code = i.cmd.ProcessState.ExitCode()
		close(i.done)
	}()
	i.t.Cleanup(func() {
		_ = i.cmd.Process.Kill()
		<-i.done
	})
	return i
}

// start runs retrial in the background.
func (w *workspace) start(args ...string) *invocation { return w.command(args...).launch() }

// retrial runs retrial to its end, and checks its exit code.
func (w *workspace) retrial(code int, args ...string) *invocation {
	w.t.Helper()
	return w.start(args...).exits(code)
}

// run is `retrial run --json results.json`.
func (w *workspace) run(code int, args ...string) *invocation {
	w.t.Helper()
	return w.retrial(code, append([]string{"run", "--json=results.json"}, args...)...)
}

func (i *invocation) exits(code int) *invocation {
	i.t.Helper()
	if <-i.done; i.code != code {
		i.t.Fatalf("%v: exit %d, want %d\n%s", i.cmd.Args, i.code, code, i.output())
	}
	return i
}

// awaitOutput returns when the text has been printed this often.
func (i *invocation) awaitOutput(text string, times int) {
	i.t.Helper()
	for strings.Count(i.output(), text) < times {
		select {
		case <-i.wrote:
		case <-i.done:
			if strings.Count(i.output(), text) < times {
				i.t.Fatalf("it ended without printing %q %d times:\n%s", text, times, i.output())
			}
		}
	}
}

func (i *invocation) prints(texts ...string) *invocation {
	i.t.Helper()
	for _, text := range texts {
		if !strings.Contains(i.output(), text) {
			i.t.Errorf("%v did not print %q:\n%s", i.cmd.Args, text, i.output())
		}
	}
	return i
}

// report reads results.json.
func (i *invocation) report() evidence.Report {
	i.t.Helper()
	data, err := os.ReadFile(i.results)
	var r evidence.Report
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		i.t.Fatalf("%v\n%s", err, i.output())
	}
	return r
}

// result returns the first result with this name, after checking its verdict.
func (i *invocation) result(name string, want classify.Verdict) evidence.Result {
	i.t.Helper()
	results := i.report().Results
	n := slices.IndexFunc(results, func(r evidence.Result) bool { return r.Name == name })
	if n < 0 {
		i.t.Fatalf("no result for %q\n%s", name, i.output())
	}
	if r := results[n]; r.Verdict != want {
		i.t.Fatalf("%q is %s (%s), want %s\n%s", name, r.Verdict, r.Reason, want, i.output())
	}
	return results[n]
}

// repositoryPath leads from the module's root.
func repositoryPath(t testing.TB, path ...string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join(append([]string{"..", ".."}, path...)...))
	if err == nil {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		t.Fatalf("%v: run make setup", err)
	}
	return absolute
}
