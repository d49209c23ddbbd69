package pwdriver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
)

// ErrNoWebKit means that Playwright's WebKit is missing. No other build of it can be driven.
var ErrNoWebKit = errors.New("WebKit is not installed: run `retrial doctor --install webkit`")

// Builds returns the executables of Playwright's own browsers that are installed, by name.
func (in Installation) Builds(ctx context.Context) (map[string]string, error) {
	n, err := startNode(ctx, in, driver.Launch{})
	if err != nil {
		return nil, err
	}
	defer n.stop()
	builds := map[string]string{}
	for _, name := range []string{"chromium", "firefox", "webkit"} {
		if path := n.browserType(name).ExecutablePath(); exists(path) {
			builds[name] = path
		}
	}
	return builds, nil
}

func (n *node) browserType(name string) pw.BrowserType {
	switch name {
	case "firefox":
		return n.Firefox
	case "webkit":
		return n.WebKit
	}
	return n.Chromium
}

// executable prefers the user's path, then Playwright's build, then the system's browser.
func (n *node) executable(l driver.Launch) (string, error) {
	if l.Path != "" {
		path, err := exec.LookPath(l.Path)
		if err != nil {
			return "", fmt.Errorf("the browser path is not usable: %w", err)
		}
		return filepath.Abs(path)
	}
	if kind := n.browserType(l.Name); kind.Name() == l.Name && exists(kind.ExecutablePath()) {
		return kind.ExecutablePath(), nil
	}
	switch l.Name {
	case "firefox":
		return FindFirefox()
	case "webkit":
		return "", ErrNoWebKit
	}
	return chromium.Find(l.Name, l.Headed)
}

// FindFirefox returns the system's Firefox.
func FindFirefox() (string, error) {
	for _, candidate := range firefoxPlaces(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Firefox was found: install it (on Debian, `apt install firefox-esr`), " +
		"run `retrial doctor --install firefox`, or give its path with --browser-path")
}

func firefoxPlaces(system string, env func(string) string) []string {
	places := []string{"firefox", "firefox-esr"}
	switch system {
	case "darwin":
		for _, root := range []string{"", env("HOME")} {
			for _, app := range []string{"Firefox", "Firefox Developer Edition", "Firefox Nightly"} {
				places = append(places, root+"/Applications/"+app+".app/Contents/MacOS/firefox")
			}
		}
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			if root := env(variable); root != "" {
				places = append(places, root+`\Mozilla Firefox\firefox.exe`)
			}
		}
	default:
		places = append(places, "/opt/firefox/firefox", "/usr/lib/firefox/firefox", "/usr/lib64/firefox/firefox")
	}
	return places
}

// isPlaywrightBuild tells Playwright's patched Firefox from a stock one; they speak different protocols.
// The path may be on another machine.
func isPlaywrightBuild(path string) bool {
	dir := filepath.Dir(path)
	return strings.Contains(path, "ms-playwright") ||
		exists(filepath.Join(dir, "playwright.cfg")) || exists(filepath.Join(dir, "..", "Resources", "playwright.cfg"))
}
