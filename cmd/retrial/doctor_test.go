package main

import (
	"archive/tar"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

func (i *invocation) reportsTool(pattern string) {
	i.t.Helper()
	if !regexp.MustCompile("(?m)^" + strings.ReplaceAll(pattern, " ", " +")).MatchString(i.output()) {
		i.t.Errorf("no line like %q:\n%s", pattern, i.output())
	}
}

// onlyOnPath returns a PATH that holds just these commands.
func onlyOnPath(t *testing.T, commands ...string) string {
	dir := t.TempDir()
	for _, command := range commands {
		path, err := exec.LookPath(command)
		if err == nil {
			err = os.Symlink(path, filepath.Join(dir, command))
		}
		if err != nil {
			t.Fatalf("%v: run make setup", err)
		}
	}
	return "PATH=" + dir
}

func TestDoctorOnABareMachine(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.spec.yaml": "tests:\n  - name: a\n    steps:\n      - goto: about:blank\n"})
	w.env = []string{onlyOnPath(t), "RETRIAL_DRIVER_DIR=" + t.TempDir(), "PLAYWRIGHT_BROWSERS_PATH=" + t.TempDir()}
	w.write("broken", "#!/bin/sh\necho libnss3 is missing >&2\n")
	w.write("retrial.yaml", "browserPath: ./broken\n")
	doctor := w.start("doctor")
	<-doctor.done
	doctor.prints("libnss3 is missing", "retrial doctor --install")
	for _, line := range []string{"unusable chromium", "missing driver", "missing node", "missing ffmpeg .*HTML"} {
		doctor.reportsTool(line)
	}
	// Chrome and Edge are also looked for away from the PATH.
	if strings.Contains(doctor.output(), "Specs can run on") {
		doctor.exits(0)
	} else {
		doctor.exits(3).prints("specs cannot run")
	}
	w.write("retrial.yaml", "retries: 0\n")
	w.run(3, "--browser=firefox").prints("needs Node.js", "retrial doctor --install")
}

func TestDoctorCarriesOnWhenDownloadsAreRefused(t *testing.T) {
	var requests atomic.Int32
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		http.Error(w, "no", http.StatusForbidden)
	}))
	defer mirror.Close()
	w := newWorkspace(t, nil)
	w.env = []string{"PLAYWRIGHT_DOWNLOAD_HOST=" + mirror.URL, "PLAYWRIGHT_BROWSERS_PATH=" + t.TempDir(), "no_proxy=*"}

	doctor := w.retrial(0, "doctor", "--install").prints("firefox: the download failed", "403", "webkit: not downloaded", "Specs can run on: chromium")
	for _, line := range []string{`ok chromium \d+\.\S+ /`, `ok firefox \d+\.\S+ /`, "missing webkit", `ok driver \d`, `ok node \d`, "ok ffmpeg"} {
		doctor.reportsTool(line)
	}
	if requests.Load() != 1 {
		t.Errorf("%d requests for a download that was refused", requests.Load())
	}
	w.env = append(w.env, onlyOnPath(t, "node")) // no browser need start again
	w.retrial(3, "doctor", "--install", "webkit").prints("still not usable: webkit")
}

func TestDoctorInstallsTheDriverWithoutNpm(t *testing.T) {
	modules := repositoryPath(t, ".cache", "playwright-1.64.1", "node_modules")
	unpacked := t.TempDir()
	if err := os.CopyFS(filepath.Join(unpacked, "package"), os.DirFS(filepath.Join(modules, "playwright-core"))); err != nil {
		t.Fatal(err)
	}
	var down atomic.Bool
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			http.NotFound(w, r)
			return
		}
		zipped, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		defer zipped.Close()
		archive := tar.NewWriter(zipped)
		defer archive.Close()
		_ = archive.AddFS(os.DirFS(unpacked))
	}))
	defer registry.Close()
	dir := t.TempDir()
	w := newWorkspace(t, nil)
	w.env = []string{onlyOnPath(t, "node"), "RETRIAL_DRIVER_DIR=" + dir, "PLAYWRIGHT_GO_NPM_REGISTRY=" + registry.URL}

	down.Store(true)
	w.retrial(3, "doctor", "--install", "driver").prints("could not be installed", "404")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a failed installation left %v", left)
	}
	down.Store(false)
	w.retrial(0, "doctor", "--install", "driver").prints("driver: installing", "driver: ready")
	down.Store(true)
	w.retrial(0, "doctor", "--install", "driver").prints("driver: ready")
}

func TestDoctorUsage(t *testing.T) {
	w := newWorkspace(t, nil)
	w.retrial(0, "doctor", "--devices").reportsTool("iPhone 17 landscape 756x352 3 touch")
	w.retrial(2, "doctor", "firefox").prints("write --install")
	w.retrial(2, "doctor", "--install", "opera").prints(`"opera"`, "driver, chromium, firefox, webkit")
}
