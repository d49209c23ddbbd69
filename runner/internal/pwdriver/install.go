package pwdriver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/proc"
)

// Version is the release of Playwright that playwright-go speaks to.
const Version = "1.64.1"

const oldestNode = 20

// ErrNoDriver means that Playwright's driver, or the Node.js that runs it, is not installed.
var ErrNoDriver = errors.New("run `retrial doctor --install`")

// Installation is where Playwright's driver and its Node.js are, or would be.
type Installation struct {
	Dir         string
	Node        string // empty when there is none that is new enough
	NodeVersion string
}

// Locate looks for the driver. It returns what it found, and an error that wraps ErrNoDriver if that is not all.
func Locate(ctx context.Context) (Installation, error) {
	dir := os.Getenv("RETRIAL_DRIVER_DIR")
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return Installation{}, fmt.Errorf("no folder for Playwright's driver (%w): set RETRIAL_DRIVER_DIR", err)
		}
		dir = filepath.Join(cache, "retrial")
	}
	dir, err := filepath.Abs(filepath.Join(dir, "playwright-"+Version))
	if err != nil {
		return Installation{}, err
	}
	in := Installation{Dir: dir}
	in.Node, in.NodeVersion = findNode(ctx, in.ownNode(), "node")
	switch {
	case ctx.Err() != nil:
		return in, ctx.Err()
	case in.Node == "":
		return in, fmt.Errorf("the Playwright driver needs Node.js %d or newer: install that, or %w", oldestNode, ErrNoDriver)
	case !exists(in.cli()):
		return in, fmt.Errorf("the Playwright driver is not installed: %w", ErrNoDriver)
	}
	return in, nil
}

func (in Installation) cli() string { return filepath.Join(in.Dir, "package", "cli.js") }

func (in Installation) ownNode() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(in.Dir, "node.exe")
	}
	return filepath.Join(in.Dir, "node")
}

func findNode(ctx context.Context, candidates ...string) (path, version string) {
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		output, _ := exec.CommandContext(ctx, path, "--version").Output()
		version = strings.TrimPrefix(strings.TrimSpace(string(output)), "v")
		first, _, _ := strings.Cut(version, ".")
		if major, _ := strconv.Atoi(first); major >= oldestNode {
			return path, version
		}
	}
	return "", ""
}

// locateOrInstall installs a missing driver where npm can do that. It never fetches Node.js unasked.
func locateOrInstall(ctx context.Context, notice func(string)) (Installation, error) {
	in, err := Locate(ctx)
	if !errors.Is(err, ErrNoDriver) || in.Node == "" || !hasNpm() {
		return in, err
	}
	if notice != nil {
		notice(fmt.Sprintf("installing the Playwright driver %s with npm, once, in %s", Version, in.Dir))
	}
	if in, err = Install(ctx); err != nil {
		return in, fmt.Errorf("%w; when that is mended, %w", err, ErrNoDriver)
	}
	return in, nil
}

// Install fetches the driver unless it is there, and Node.js if the system has none. The folder appears whole
// or not at all, so installations may run at the same time, or be killed.
func Install(ctx context.Context) (Installation, error) {
	in, err := Locate(ctx)
	if !errors.Is(err, ErrNoDriver) {
		return in, err
	}
	if err := in.install(ctx); err != nil {
		return in, fmt.Errorf("the Playwright driver could not be installed: %w", err)
	}
	return Locate(ctx)
}

func (in Installation) install(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(in.Dir), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(in.Dir), "installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	staged := Installation{Dir: filepath.Join(work, "driver"), Node: in.Node}
	if err := os.Mkdir(staged.Dir, 0o755); err != nil {
		return err
	}
	// npm knows the user's registry, proxy and credentials.
	if in.Node != "" && hasNpm() {
		if err := npmInstall(ctx, work, filepath.Dir(staged.cli())); err != nil {
			return err
		}
	}
	// playwright-go downloads what is still missing, then checks the driver and patches it.
	_, err = await(ctx, nil, func() (any, error) {
		defer useNode(in.Node)()
		d, err := pw.NewDriver(runOptions(staged.Dir, io.Discard))
		if err != nil {
			return nil, err
		}
		return nil, d.DownloadDriver()
	})
	if err != nil {
		return err
	}
	if _, err := Locate(ctx); !errors.Is(err, ErrNoDriver) {
		return err // another process was faster
	}
	if err := os.RemoveAll(in.Dir); err != nil {
		return err
	}
	if err := os.Rename(staged.Dir, in.Dir); err != nil && !exists(in.cli()) {
		return err
	}
	return nil
}

func hasNpm() bool {
	_, err := exec.LookPath("npm")
	return err == nil
}

func npmInstall(ctx context.Context, work, target string) error {
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", work, "--ignore-scripts", "--no-audit", "--no-fund",
		"--loglevel=error", "playwright-core@"+Version)
	npm.WaitDelay = time.Second
	if output, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install playwright-core@%s: %w: %s", Version, err, firstLines(string(output), 3))
	}
	return os.Rename(filepath.Join(work, "node_modules", "playwright-core"), target)
}

// InstallBrowser downloads Playwright's build of chromium, firefox or webkit, and writes Playwright's progress to w.
// It stops at the first error, where Playwright would ask again and again.
func (in Installation) InstallBrowser(ctx context.Context, name string, w io.Writer) error {
	// Without --no-remove, Playwright deletes builds that it believes no project uses.
	install := exec.Command(in.Node, in.cli(), "install", "--no-remove", name)
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	install.Stdout, install.Stderr = writer, writer
	group, err := proc.Start(install, true)
	writer.Close()
	if err != nil {
		return err
	}
	defer group.Stop(0)
	defer context.AfterFunc(ctx, func() { reader.Close() })()
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		line := colours.ReplaceAllString(lines.Text(), "")
		if reason, failed := strings.CutPrefix(line, "Error: "); failed {
			return errors.New(reason)
		}
		fmt.Fprintln(w, " ", line)
	}
	select {
	case <-group.Done():
		return group.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

func runOptions(dir string, stderr io.Writer) *pw.RunOptions {
	return &pw.RunOptions{DriverDirectory: dir, Stdout: io.Discard, Stderr: stderr, Logger: quiet}
}

var quiet = slog.New(slog.DiscardHandler)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func firstLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[:min(n, len(lines))], "; ")
}
