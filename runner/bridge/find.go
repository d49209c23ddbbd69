package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// installation is a project's own Playwright.
type installation struct {
	node    string
	cli     string
	version string
	home    string // the package that holds the test runner
	core    string // the package that drives browsers; empty when it was not found
}

// find looks for Playwright as Node would from dir, which covers npm, pnpm and workspaces.
func find(dir string) (installation, error) {
	front := resolve(dir, "@playwright/test", "playwright")
	if front == "" {
		return installation{}, fmt.Errorf("no Playwright is installed in %s or above it\n"+
			"  install the project's packages (npm ci), and run retrial where you would run npx playwright.\n"+
			"  Yarn's Plug'n'Play is not supported: set nodeLinker: node-modules", dir)
	}
	node, err := exec.LookPath("node")
	if err != nil {
		return installation{}, errors.New("a Playwright suite needs Node.js, and there is no node on the PATH")
	}
	found := installation{node: node, cli: filepath.Join(front, "cli.js"), home: front}
	// Before 1.38, @playwright/test was the runner itself.
	if _, err := os.Stat(filepath.Join(front, "lib")); err != nil {
		if home := resolve(front, "playwright"); home != "" {
			found.home = home
		}
	}
	found.core = resolve(found.home, "playwright-core")
	var manifest struct{ Version string }
	if data, err := os.ReadFile(filepath.Join(front, "package.json")); err == nil && json.Unmarshal(data, &manifest) == nil {
		found.version = manifest.Version
	}
	return found, nil
}

// resolve returns the real folder of the nearest package with one of the names, or "".
func resolve(dir string, names ...string) string {
	for {
		for _, name := range names {
			if manifest, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules", name, "package.json")); err == nil {
				return filepath.Dir(manifest)
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
