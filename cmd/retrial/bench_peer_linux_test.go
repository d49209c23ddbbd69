package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"retrial/specs"
)

// The Playwright Test that retrial is measured against.
const peerVersion = "1.64.1"

// writePeerSuite writes the workspace's specs again as a Playwright Test suite, step for step, and returns the
// command that runs it.
func (w *workspace) writePeerSuite(use map[string]any) []string {
	suite, err := specs.Load(specs.Selection{Paths: []string{w.dir}}, specs.Config{Root: w.dir})
	if err != nil {
		w.t.Fatal(err)
	}
	p := peer{w.t, suite.Variables}
	code := "import { test, expect } from '@playwright/test';\n"
	for _, test := range suite.Tests {
		code += fmt.Sprintf("test(%s, async ({ page }) => {\n", literal(test.Name))
		for _, step := range append(test.Before, test.Steps...) {
			code += p.statements(step)
		}
		code += "});\n"
	}
	w.write("peer.spec.ts", code)
	w.write("playwright.config.ts", "export default "+literal(map[string]any{"fullyParallel": true, "reporter": "dot", "use": use}))
	modules := repositoryPath(w.t, ".cache", "playwright-"+peerVersion, "node_modules")
	if err := os.Symlink(modules, w.path("node_modules")); err != nil {
		w.t.Fatal(err)
	}
	w.lendFFmpeg(modules)
	return []string{"node", "node_modules/@playwright/test/cli.js", "test"}
}

// lendFFmpeg puts the system's ffmpeg where Playwright looks for its own.
func (w *workspace) lendFFmpeg(modules string) {
	var registry struct {
		Browsers []struct{ Name, Revision string }
	}
	_ = json.Unmarshal([]byte(w.read(modules, "playwright-core", "browsers.json")), &registry)
	for _, b := range registry.Browsers {
		if b.Name == "ffmpeg" {
			w.write(filepath.Join(".browsers", "ffmpeg-"+b.Revision, "INSTALLATION_COMPLETE"), "")
			_ = os.Symlink(program(w.t, "ffmpeg"), w.path(".browsers", "ffmpeg-"+b.Revision, "ffmpeg-linux"))
		}
	}
	w.env = append(w.env, "PLAYWRIGHT_BROWSERS_PATH="+w.path(".browsers"))
}

func program(t testing.TB, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("%s is missing: run make setup", names[0])
	return ""
}

func literal(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// peer translates the steps that the benchmarks use.
type peer struct {
	t         testing.TB
	variables map[string]string
}

func (p peer) text(t specs.Text) string { return literal(t.Expand(p.variables)) }

func (p peer) locator(t *specs.Target) string {
	code := "page"
	if t.Within != nil {
		code = p.locator(t.Within)
	}
	method, options := "getBy"+strings.ToUpper(t.Kind[:1])+t.Kind[1:], ""
	if t.Kind == "css" {
		method = "locator"
	}
	if t.Name != nil {
		options = ", {name: " + p.text(*t.Name) + "}"
	}
	code += "." + method + "(" + p.text(t.Value) + options + ")"
	if t.HasText != nil {
		code += ".filter({hasText: " + p.text(*t.HasText) + "})"
	}
	return code
}

func (p peer) statements(s specs.Step) string {
	switch s.Verb {
	case "goto":
		return "await page.goto(" + p.text(s.Value) + ");\n"
	case "reload":
		return "await page.reload();\n"
	case "press":
		return "await page.keyboard.press(" + p.text(s.Value) + ");\n"
	case "fill":
		return "await " + p.locator(s.Target) + ".fill(" + p.text(s.Value) + ");\n"
	case "click", "dblclick", "hover", "check", "uncheck":
		return "await " + p.locator(s.Target) + "." + s.Verb + "();\n"
	case "expect":
	default:
		p.t.Fatalf("%s has no translation", s.Verb)
	}
	code := ""
	for _, m := range s.Matchers {
		var values []string
		for _, expected := range m.Expected {
			values = append(values, p.text(expected))
		}
		argument, name := strings.Join(values, ", "), m.Name
		if m.List {
			argument = "[" + argument + "]"
		}
		if m.Not {
			name = "not." + name
		}
		code += "await expect(" + p.locator(s.Target) + ")." + name + "(" + argument + ");\n"
	}
	return code
}
