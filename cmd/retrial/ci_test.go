package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"retrial/classify"
)

func TestUsage(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/usage", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"refused": func(ts *testscript.TestScript, _ bool, args []string) {
			if exit, ok := ts.Exec("retrial", args...).(*exec.ExitError); !ok || exit.ExitCode() != classify.ExitUsage { //nolint:errorlint // not wrapped
				ts.Fatalf("want exit 2, got %v", exit)
			}
		},
	}})
}

func TestAnAppThatIsDownEndsTheRunEarly(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf(strings.Fields("a b c d e f g h i j k l")...)})
	run := w.run(3, "--base-url", closedAddress(t), "--workers=1", "--retries=0", "--video=off").prints("is down")
	if summary := run.report().Summary; summary[classify.NotReachable] != 5 || summary[classify.Interrupted] != 7 {
		t.Errorf("got %v", summary)
	}
}

func TestRetryBudgetsByCauseAndMaxFailures(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"deploying": {gateway, gateway, works}, "broken": {wrong, works}})
	w := newWorkspace(t, map[string]string{
		"a.spec.yaml":  specOf("deploying", "broken", "last"),
		"retrial.yaml": "retries: {default: 0, unreachable: 2}\nbackoff: 1ms\nmaxFailures: 1",
	})
	run := w.run(1, "--base-url", site.URL, "--workers=1")
	run.result("deploying", classify.Flaky)
	run.result("broken", classify.Breached)
	run.result("last", classify.Interrupted)
}

func TestQuarantineExcusesOnlyWhatItNames(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"broken": {wrong}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("broken")})
	w.env = []string{"RETRIAL_BASE_URL=" + site.URL, "RETRIAL_RETRIES=0"}
	list := func(until, signature string) {
		w.write("retrial-quarantine.yaml", fmt.Sprintf("- {test: broken, reason: being mended, until: %s, signature: %q}", until, signature))
	}
	list("2999-01-01", "0123456789ab")
	signature := w.run(1).prints("pinned").result("broken", classify.Breached).Signature
	list("2999-01-01", signature)
	if r := w.run(0, "--junit=junit.xml").prints("being mended").result("broken", classify.Breached); r.Evidence == "" || strings.Contains(w.read("junit.xml"), "<failure") {
		t.Errorf("evidence %q, JUnit %s", r.Evidence, w.read("junit.xml"))
	}
	list("2001-01-01", signature)
	w.run(1).prints("expired")
}

func TestShardsRunEachTestOnceAndMerge(t *testing.T) {
	names := strings.Fields("a b c d e")
	site := newScriptedSite(t, nil)
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf(names...)})
	for _, i := range []string{"1", "2"} {
		w.retrial(0, "run", "--base-url", site.URL, "--shard", i+"/2", "--state-dir", "state"+i, "--json", i+".json")
	}
	if slices.ContainsFunc(names, func(name string) bool { return site.loadsOf(name) != 1 }) {
		t.Errorf("loads: %v", site.loads)
	}
	if summary := w.retrial(0, "merge", "1.json", "2.json", "--json=results.json").report().Summary; summary[classify.Secure] != 5 {
		t.Errorf("merged: %v", summary)
	}
	listed := ""
	for _, i := range []string{"1", "2"} {
		listed += w.retrial(0, "run", "--list", "--shard", i+"/2", "--durations=results.json").output()
	}
	if strings.Count(listed, "a.spec.yaml") != 5 {
		t.Errorf("balanced shards list:\n%s", listed)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func TestFloodsAreCappedAndChangeNoVerdict(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{
		"chatty": {{wrongly: true, script: `for (let i = 0; i < 100000; i++) console.log("\x1b[31m\0 line", i)`}},
		"bulky": {{html: `<a href="api">Export</a>`, api: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=all.bin")
			_, _ = io.CopyN(w, zeros{}, 1<<30)
		}}},
	})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("chatty") +
		"  - {name: bulky, steps: [{goto: /bulky/}, {download: {text: Export, filename: all.bin}}]}"})
	run := w.run(1, "--base-url", site.URL, "--retries=0", "--workers=1", "--navigation-timeout=3m", "--timeout=3m")
	raw := w.read(run.result("chatty", classify.Breached).Evidence, "raw-data.json")
	if len(raw) > 1<<20 || !strings.Contains(raw, "were left out") || !strings.Contains(raw, "line 99999") {
		t.Errorf("raw data of %d bytes, which ends %s", len(raw), raw[len(raw)-300:])
	}
	run.prints("cancelled at the cap").result("bulky", classify.Secure)
}

func TestTroubleWithEvidenceChangesNoVerdict(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"broken": {wrong}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("broken", "sound"), "blocked": "a file", ".retrial-fingerprints": "a file"})
	w.env = []string{"RETRIAL_BASE_URL=" + site.URL, "RETRIAL_RETRIES=0"}
	run := w.run(1, "--state-dir=blocked/state").prints("note:")
	run.result("broken", classify.Breached)
	run.result("sound", classify.Secure)

	// A PATH with everything but ffmpeg.
	bin := t.TempDir()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Name() != "ffmpeg" {
				_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(bin, entry.Name()))
			}
		}
	}
	w.env = append(w.env, "PATH="+bin, "PLAYWRIGHT_BROWSERS_PATH="+bin)
	if video := w.read(w.run(1).result("broken", classify.Breached).Evidence, "video.html"); !strings.Contains(video, "base64") {
		t.Error("video.html holds no frame")
	}
}

func TestAProgramThatIsNoBrowserIsAHarnessError(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("first"), "impostor": "#!/bin/sh\necho missing libnss3 >&2\n"})
	run := w.run(3, "--base-url", closedAddress(t), "--browser-path=./impostor").prints("missing libnss3")
	if r := run.result("first", classify.HarnessError); r.Attempts != 1 {
		t.Errorf("%d attempts", r.Attempts)
	}
}
