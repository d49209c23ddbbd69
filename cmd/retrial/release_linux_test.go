package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func mustRun(t testing.TB, dir string, command ...string) string {
	t.Helper()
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

func TestTheDemoRunsFromAReleaseArchive(t *testing.T) {
	dir := t.TempDir()
	mustRun(t, repositoryPath(t), "go", "run", "./cmd/internal/dist", "-version=v9.8.7", "-out="+dir, "-platforms=linux/"+runtime.GOARCH)
	mustRun(t, dir, "sha256sum", "--check", "--strict", "checksums.txt")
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

func TestTheDemoRunsAfterCloneAndInstall(t *testing.T) {
	dir := t.TempDir()
	origin, clone := filepath.Join(dir, "origin.git"), filepath.Join(dir, "clone")
	// The files as they are now, which need not be committed, or in a repository at all.
	mustRun(t, dir, "git", "init", "--quiet", "--bare", origin)
	git := []string{"git", "--git-dir=" + origin, "--work-tree=.", "-c", "user.name=test", "-c", "user.email=test@example.com"}
	mustRun(t, repositoryPath(t), append(git, "add", "--all")...)
	mustRun(t, repositoryPath(t), append(git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=all")...)
	mustRun(t, dir, "git", "clone", "--quiet", "file://"+origin, clone)
	mustRun(t, clone, "env", "GOBIN="+dir, "go", "install", "./cmd/retrial")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	checkDemo(t, filepath.Join(dir, "retrial"))
}
