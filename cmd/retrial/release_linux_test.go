package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"retrial/classify"
)

func mustRun(t testing.TB, dir string, command ...string) string {
	t.Helper()
	notQuick(t)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

// checkDemo runs the demo in an empty folder. It exits 0 only when each verdict is the intended one.
func checkDemo(t *testing.T, program string) {
	t.Helper()
	output := mustRun(t, t.TempDir(), program, "demo")
	for _, word := range strings.Fields("SECURE AUTO_RECOVER FLAKY BREACHED BREACHED_FLAKY BLOCKED UNREACHABLE TIMED_OUT index.html") {
		if !strings.Contains(output, word) {
			t.Errorf("the demo did not print %s:\n%s", word, output)
		}
	}
}

// freshClone has the files as they are now, which need not be committed, or in a repository at all.
func freshClone(t *testing.T) string {
	dir := t.TempDir()
	origin, clone := filepath.Join(dir, "origin.git"), filepath.Join(dir, "clone")
	mustRun(t, dir, "git", "init", "--quiet", "--bare", origin)
	git := []string{"git", "--git-dir=" + origin, "--work-tree=.", "-c", "user.name=test", "-c", "user.email=test@example.com"}
	mustRun(t, repositoryPath(t), append(git, "add", "--all")...)
	mustRun(t, repositoryPath(t), append(git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=all")...)
	mustRun(t, dir, "git", "clone", "--quiet", "file://"+origin, clone)
	return clone
}

func TestAReleaseFromAFreshCloneRunsWithoutIt(t *testing.T) {
	dir, clone := t.TempDir(), freshClone(t)
	mustRun(t, clone, "go", "run", "./cmd/internal/dist", "-version=v9.8.7", "-out="+dir, "-platforms=linux/"+runtime.GOARCH)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	mustRun(t, dir, "sha256sum", "--check", "--strict", "checksums.txt")
	t.Run("archive", func(t *testing.T) { checkArchive(t, dir) })
	t.Run("npm", func(t *testing.T) { checkNpmPackages(t, dir) })
}

// checkNpmPackages migrates a Playwright suite as the docs say.
func checkNpmPackages(t *testing.T, dist string) {
	w := newSuite(t, "", `test('passes', () => {}); test('fails', () => expect(1).toBe(2));
		test('hangs', () => { require('fs').writeSync(2, 'hanging\n'); return new Promise(() => {}); });`)
	// Playwright lies one folder above the project, where npm leaves it alone.
	w.write("app/package.json", "{}")
	mustRun(t, w.dir, "mv", "a.spec.js", "playwright.config.js", "app")
	w.dir = w.path("app")
	mustRun(t, w.dir, "npm", "install", "--offline", "--no-audit", "--cache="+t.TempDir(), "-D", filepath.Join(dist, "retrial-9.8.7.tgz"))
	start := func(command string) *invocation {
		run := w.command()
		run.cmd.Path, run.cmd.Args = "/bin/sh", []string{"sh", "-c", "exec " + command}
		return run.launch()
	}
	start("npx --offline retrial --version").exits(0).prints("v9.8.7")
	start("npx --offline retrial playwright --json=results.json test --grep 'passes|fails'").exits(1).result("fails", classify.Breached)
	stopped := start("node_modules/.bin/retrial playwright --json=results.json test --grep 'passes|hangs'")
	stopped.awaitOutput("hanging\n", 1)
	_ = stopped.cmd.Process.Signal(syscall.SIGTERM)
	stopped.exits(130).result("hangs", classify.Interrupted)
}

func checkArchive(t *testing.T, dir string) {
	mustRun(t, dir, "tar", "-xzf", "retrial_v9.8.7_linux_"+runtime.GOARCH+".tar.gz")
	program := filepath.Join(dir, "retrial")
	if version := mustRun(t, dir, program, "--version"); version != "retrial version v9.8.7\n" {
		t.Errorf("--version printed %q", version)
	}
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if file.Section(".interp") != nil {
		t.Error("the program is not static")
	}
	checkDemo(t, program)
}
