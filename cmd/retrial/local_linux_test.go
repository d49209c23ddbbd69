package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"retrial/classify"
)

// virtualDisplay starts Xvfb, and returns its DISPLAY.
func virtualDisplay(t testing.TB) string {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24")
	out, _ := xvfb.StdoutPipe()
	if err := xvfb.Start(); err != nil {
		t.Fatalf("%v: run make setup", err)
	}
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}

func TestHeadedRunPausesOnAFailure(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"broken": {wrong}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("broken") + `  - name: has a window
    steps: [{goto: /a/}, {evaluate: {script: navigator.userAgent.includes("Headless"), equals: "false"}}]`})
	w.env = []string{"DISPLAY=" + virtualDisplay(t)}
	f := w.family()
	run := w.command("run", "--base-url", site.URL, "--pause-on-failure", "--slow-mo=10ms", "--retries=0", "--json=results.json")
	keyboard, _ := run.cmd.StdinPipe()
	run.launch().awaitOutput("press Enter", 1)
	if site.loadsOf("a") != 0 || len(f.members()) < 2 {
		t.Error("the run went on, or its browser is gone")
	}
	_, _ = keyboard.Write([]byte("\n"))
	run.exits(1).result("has a window", classify.Secure)
	if video := w.read(run.result("broken", classify.Breached).Evidence, "video.webm"); video == "" {
		t.Error("no video")
	}
	f.awaitNone()
}

func TestWatchRunsWhatChanged(t *testing.T) {
	site := newScriptedSite(t, nil)
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("a"), "b.spec.yaml": specOf("b"), "src/app.js": ""})
	run := w.start("run", "--base-url", site.URL, "--watch", "--json=results.json")
	for round, change := range []func(){
		func() { w.write("b.spec.yaml", "tests: [") },
		func() { w.write("b.spec.yaml", specOf("b")) },
		func() { w.write("src/app.js", "changed") },
		func() { _ = run.cmd.Process.Signal(os.Interrupt) },
	} {
		run.awaitOutput("Watching for changes", round+1)
		change()
	}
	run.exits(130).prints("b.spec.yaml:1")
	if a, b := site.loadsOf("a"), site.loadsOf("b"); a != 2 || b != 3 {
		t.Errorf("a ran %d times and b %d, want 2 and 3", a, b)
	}
}

func TestRepeatEachAndLastFailed(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"shaky": {works, wrong, works}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": specOf("shaky", "sound")})
	w.env = []string{"RETRIAL_BASE_URL=" + site.URL, "RETRIAL_RETRIES=0"}
	w.run(1, "--repeat-each=4", "--workers=1").prints("25.0%  1 of 4")
	if results := w.run(0, "--last-failed").report().Results; len(results) != 1 || results[0].Name != "shaky" {
		t.Errorf("--last-failed ran %+v", results)
	}
	if results := w.run(0, "--last-failed").report().Results; len(results) != 0 {
		t.Errorf("with nothing left to mend, --last-failed ran %+v", results)
	}
}

func TestMatrixAndEvidenceOfPasses(t *testing.T) {
	site := newScriptedSite(t, map[string][]act{"a": {{html: `<meta name=viewport content="width=device-width"><button>Save</button>
		<style>@media (width < 500px) { output { display: none } }</style>`}}})
	w := newWorkspace(t, map[string]string{"a.spec.yaml": "tests: [{name: a, steps: [{goto: /a/}, {click: {role: button}}, {expect: {text: saved, exact: true, toBeVisible: true, timeout: 2s}}]}]"})
	run := w.run(1, "--base-url", site.URL, "--device=desktop,iPhone 15", "--retries=0", "--evidence=all").prints("only on iPhone 15")
	pass := run.result("a", classify.Secure)
	shots, _ := os.ReadDir(w.path(pass.Evidence, "attempt-0"))
	steps := 0
	for _, file := range shots {
		if strings.HasSuffix(file.Name(), "step.png") {
			steps++
		}
	}
	if steps != 3 || w.read(pass.Evidence, "video.webm") == "" {
		t.Errorf("a pass kept %v", shots)
	}
}
