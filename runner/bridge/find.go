package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// environment is what npx would give the command: a webServer may name a package's program, such as vite.
func (i installation) environment(cmd *exec.Cmd) []string {
	var programs []string
	for dir := range ancestors(cmd.Dir) {
		programs = append(programs, filepath.Join(dir, "node_modules", ".bin"))
	}
	env := append(cmd.Environ(), prepended("PATH", programs))
	// pnpm's launcher lets tests import what they have not declared, such as playwright-core.
	var modules []string
	for dir := range ancestors(filepath.Dir(i.cli)) {
		if filepath.Base(dir) == "node_modules" {
			modules = append(modules, dir)
		} else if filepath.Base(dir) == ".pnpm" {
			return append(env, prepended("NODE_PATH", append(modules, filepath.Join(dir, "node_modules"))))
		}
	}
	return env
}

// prepended returns an assignment that puts folders at the front of a search path.
func prepended(variable string, dirs []string) string {
	if old := os.Getenv(variable); old != "" {
		dirs = append(dirs, old)
	}
	return variable + "=" + strings.Join(dirs, string(os.PathListSeparator))
}

// ancestors yields a folder and all those above it.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

// resolve returns the real folder of the nearest package with one of the names, or "".
func resolve(from string, names ...string) string {
	for dir := range ancestors(from) {
		for _, name := range names {
			if manifest, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules", name, "package.json")); err == nil {
				return filepath.Dir(manifest)
			}
		}
	}
	return ""
}
