package pwdriver

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"retrial/runner/internal/driver"
)

// What needs a browser is tested by the contract suite in package driver.

func TestLeadingClick(t *testing.T) {
	move := driver.Mouse{Action: "move", X: 1, Y: 2}
	button := func(action string, x float64, clicks int) driver.Mouse {
		return driver.Mouse{Action: action, X: x, Y: 2, Button: "left", Clicks: clicks}
	}
	down, up := button("down", 1, 1), button("up", 1, 1)
	for name, c := range map[string]struct {
		events         []driver.Mouse
		length, clicks int
	}{
		"hover":             {[]driver.Mouse{move}, 0, 0},
		"click":             {[]driver.Mouse{move, down, up, move}, 3, 1},
		"click in place":    {[]driver.Mouse{down, up}, 2, 1},
		"double click":      {[]driver.Mouse{move, down, up, button("down", 1, 2), button("up", 1, 2)}, 5, 2},
		"two single clicks": {[]driver.Mouse{move, down, up, down, up}, 3, 1},
		"drag":              {[]driver.Mouse{move, down, button("up", 9, 1)}, 0, 0},
	} {
		if length, clicks := leadingClick(c.events); length != c.length || clicks != c.clicks {
			t.Errorf("%s: %d events, %d clicks", name, length, clicks)
		}
	}
}

func TestFirefoxPlaces(t *testing.T) {
	env := func(name string) string { return map[string]string{"HOME": "/Users/a", "ProgramFiles": `C:\P`}[name] }
	for system, want := range map[string]string{
		"linux":   "firefox-esr",
		"darwin":  "/Users/a/Applications/Firefox.app/Contents/MacOS/firefox",
		"windows": `C:\P\Mozilla Firefox\firefox.exe`,
	} {
		if places := firefoxPlaces(system, env); !slices.Contains(places, want) {
			t.Errorf("%s: %q", system, places)
		}
	}
}

func TestCallsLeftBehindAndPanics(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stuck := valueless(func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	if _, err := await(ctx, nil, stuck); !errors.Is(err, context.Canceled) {
		t.Errorf("a stuck call gave %v", err)
	}
	if _, err := await(t.Context(), nil, func() (int, error) { panic("nil map") }); err == nil {
		t.Error("a panic gave no error")
	}
}

// fakeNpm puts an npm on the PATH that runs a line of shell, with its --prefix as $3.
func fakeNpm(t *testing.T, line string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for npm is a shell script")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\n"+line+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("RETRIAL_DRIVER_DIR", t.TempDir())
}

func TestStartInstallsTheDriverOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	core, _ := filepath.Abs("../../../.cache/playwright-" + Version + "/node_modules/playwright-core")
	if _, err := exec.LookPath("node"); err != nil || !exists(core) {
		t.Fatal("run make setup")
	}
	fakeNpm(t, `mkdir "$3/node_modules" && cp -R "$CORE" "$3/node_modules/"`)
	t.Setenv("CORE", core)
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", t.TempDir())
	var notices []string
	for range 2 {
		_, err := Start(t.Context(), driver.Launch{Name: "webkit", Notice: func(text string) { notices = append(notices, text) }})
		if !errors.Is(err, ErrNoWebKit) {
			t.Fatalf("got %v, want the driver to run and to miss WebKit", err)
		}
	}
	if len(notices) != 1 || !strings.Contains(notices[0], "installing") {
		t.Errorf("notices %q", notices)
	}
}

func TestFailedInstallationSaysWhatToDo(t *testing.T) {
	fakeNpm(t, "echo npm error code ENOTFOUND; exit 1")
	_, err := Start(t.Context(), driver.Launch{Name: "firefox"})
	if !errors.Is(err, ErrNoDriver) || !strings.Contains(err.Error(), "ENOTFOUND") {
		t.Errorf("got %v", err)
	}
}
