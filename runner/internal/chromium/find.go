package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"retrial/runner/internal/driver"
)

// flavour is where one of the Chromium family installs itself.
type flavour struct {
	name     string
	commands []string
	mac      string // under /Applications
	windows  string // under Program Files or the user's local application data
}

var flavours = []flavour{
	{"chromium", []string{"chromium", "chromium-browser"},
		"Chromium.app/Contents/MacOS/Chromium", `Chromium\Application\chrome.exe`},
	{"chrome", []string{"google-chrome", "google-chrome-stable", "chrome", "/opt/google/chrome/chrome"},
		"Google Chrome.app/Contents/MacOS/Google Chrome", `Google\Chrome\Application\chrome.exe`},
	{"edge", []string{"microsoft-edge", "microsoft-edge-stable", "msedge", "/opt/microsoft/msedge/msedge"},
		"Microsoft Edge.app/Contents/MacOS/Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`},
}

// Find returns the executable of "chrome" or "edge", or for "chromium" of any browser of the family.
// The headless shell starts fastest, so it comes first unless a window is wanted.
func Find(name string, headed bool) (string, error) {
	paths, err := findAll(name, headed)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}

// findAll returns every such executable once, the best first. A snap is confined, so it comes last.
func findAll(name string, headed bool) ([]string, error) {
	var paths, snaps []string
	seen := map[string]bool{}
	for _, candidate := range candidates(name, headed, runtime.GOOS) {
		path, err := exec.LookPath(candidate)
		program, _ := filepath.EvalSymlinks(path)
		switch {
		case err != nil || seen[program]:
			continue
		case driver.SnapFolder(path) != "":
			snaps = append(snaps, path)
		default:
			paths = append(paths, path)
		}
		seen[program] = true
	}
	if paths = append(paths, snaps...); len(paths) > 0 {
		return paths, nil
	}
	what := map[string]string{"chrome": "Google Chrome", "edge": "Microsoft Edge"}[name]
	if what != "" {
		return nil, fmt.Errorf("%s was not found: install it, or name its executable with --browser-path", what)
	}
	install := map[string]string{
		"darwin":  "brew install --cask google-chrome",
		"windows": "winget install Google.Chrome",
	}[runtime.GOOS]
	if install == "" {
		install = "sudo apt-get install chromium"
	}
	return nil, fmt.Errorf("no Chrome, Chromium or Edge was found: install one (%s), run `retrial doctor --install`, "+
		"or name its executable with --browser-path", install)
}

func candidates(name string, headed bool, system string) []string {
	var paths []string
	if name == "chromium" && !headed {
		paths = append(paths, "chromium-headless-shell", "chrome-headless-shell", "headless_shell")
	}
	home, _ := os.UserHomeDir()
	for _, f := range flavours {
		if name != "chromium" && name != f.name {
			continue
		}
		paths = append(paths, f.commands...)
		switch system {
		case "darwin":
			paths = append(paths, "/Applications/"+f.mac, home+"/Applications/"+f.mac)
		case "windows":
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, os.Getenv(variable)+`\`+f.windows)
			}
		}
	}
	if name == "chromium" {
		paths = append(paths, playwrightBuilds(headed)...)
	}
	return paths
}

// playwrightBuilds lists the builds that Playwright has downloaded, newest first.
func playwrightBuilds(headed bool) []string {
	root := os.Getenv("PLAYWRIGHT_BROWSERS_PATH")
	if root == "" {
		cache, _ := os.UserCacheDir()
		root = filepath.Join(cache, "ms-playwright")
	}
	patterns := []string{"chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*"}
	if !headed {
		patterns = append([]string{"chromium_headless_shell-*/*/*headless?shell*"}, patterns...)
	}
	var paths []string
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(root, pattern))
		slices.Reverse(found)
		paths = append(paths, found...)
	}
	return paths
}
