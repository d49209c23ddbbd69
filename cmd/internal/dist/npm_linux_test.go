package main

import (
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestVersionsForNpm(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3": "1.2.3", "v1.2.3-4-g0abc-dirty": "1.2.3-4-g0abc-dirty", "0123456": "0.0.0-g0123456", "v1.2": "0.0.0-gv1-2",
	} {
		if got := npmVersion(described); got != want {
			t.Errorf("%s gives %s, want %s", described, got, want)
		}
	}
}

// The programs here are stand-ins, since cross-compiling takes minutes. cmd/retrial's tests install the real one.
func TestNpmInstallsThisPlatformAloneAndLocksThemAll(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs npm")
	}
	log.SetOutput(io.Discard)
	project, own := t.TempDir(), platform{runtime.GOOS, runtime.GOARCH}
	r := release{version: "v1.2.3", out: filepath.Join(project, "vendor")}
	platforms := []platform{own, {"windows", "arm64"}, {"aix", "ppc64"}}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(command ...string) string {
		t.Helper()
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Env = project, append(os.Environ(), "npm_config_offline=true", "npm_config_audit=false", "npm_config_cache="+t.TempDir())
		output, _ := cmd.CombinedOutput()
		return string(output) + cmd.ProcessState.String()
	}
	check(os.Mkdir(r.out, 0o777))
	check(os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o666))
	for _, p := range platforms {
		check(r.packProgram(p, file{"retrial", []byte("#!/bin/sh\neval \"$1\"\n"), executable}))
	}
	check(r.packLauncher(platforms, nil))

	for _, install := range [][]string{{"npm", "install", "-D", "./vendor/retrial-1.2.3.tgz"}, {"npm", "ci"}} {
		output := run(install...)
		installed, _ := filepath.Glob(filepath.Join(project, "node_modules", "retrial-*"))
		if !slices.Equal(installed, []string{filepath.Join(project, "node_modules", own.npmName())}) {
			t.Fatalf("%v installed %v:\n%s", install, installed, output)
		}
	}
	if lock := run("cat", "package-lock.json"); !strings.Contains(lock, `"resolved": "file:vendor/retrial-win32-arm64-1.2.3.tgz"`) {
		t.Errorf("a colleague on another system could not install from this lock file:\n%s", lock)
	}
	const launch = "node_modules/.bin/retrial"
	for script, want := range map[string]string{
		`printf '%s' "a  'b"; exit 7`: "a  'bexit status 7",
		`kill -KILL $$`:               "signal: killed",
		`sleep 60 >/dev/null 2>&1 & trap 'kill $!; exit 9' HUP; kill -HUP $PPID; wait`: "exit status 9",
	} {
		if got := run(launch, script); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
	// The fourth field of stat is the parent: here, of the launcher.
	const stopsNpx = `sleep 60 >/dev/null 2>&1 & trap 'kill $!; echo stopped; exit' TERM; kill $(cut -d' ' -f4 /proc/$PPID/stat); wait`
	if got := run("npx", "retrial", stopsNpx); !strings.Contains(got, "stopped") {
		t.Errorf("the program outlived npx: %s", got)
	}
	run("npm", "ci", "--omit=optional")
	if got := run(launch); !strings.Contains(got, own.npmName()+", which is not installed") || !strings.HasSuffix(got, "exit status 3") {
		t.Errorf("without the program: %s", got)
	}
}
