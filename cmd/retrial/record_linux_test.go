package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"retrial/classify"
)

const recording = "recording: "

// patience is for a replay in which no wait is the point.
var patience = []string{"--retries=0", "--heal=off", "--step-timeout=30s", "--navigation-timeout=1m", "--timeout=3m"}

// replays runs the workspace's specs as they are, and wants every result to be a clean pass.
func (w *workspace) replays(times int, args ...string) {
	w.t.Helper()
	run := w.run(0, append(append(args, "--repeat-each", fmt.Sprint(times), "--workers=1"), patience...)...)
	passes := map[string]int{}
	for _, r := range run.report().Results {
		if r.Verdict == classify.Secure && r.Attempts == 1 {
			passes[r.Browser+", "+r.Name]++
		}
	}
	for _, r := range run.report().Results {
		if got := passes[r.Browser+", "+r.Name]; got != times {
			w.t.Fatalf("%s passed %d times of %d on %s\n%s", r.Name, got, times, r.Browser, run.output())
		}
	}
	w.t.Logf("passes of %d: %v", times, passes)
}

// hasRecorded compares a spec with one in testdata/record.
func (w *workspace) hasRecorded(spec, name string) {
	w.t.Helper()
	want := w.read(repositoryPath(w.t, "cmd", "retrial", "testdata", "record", name+".yaml"))
	if got := w.read(spec); got != want {
		w.t.Error(udiff.Unified(name, spec, want, got))
	}
}

func useTodoMVC(p *person) {
	p.turnTo("TodoMVC")
	p.click("#new-todo")
	p.write("Milk\nTeax")
	p.press("BackSpace", "Return")
	p.write("Bread\n")
	p.click("#info p") // does nothing
	p.click("#todo-list li:nth-child(2) .toggle")
	p.doubleClick("label=Milk")
	p.find(".editing .edit")
	p.press("ctrl+a")
	p.write("Oat milk\n")
	p.hover("label=Bread")
	p.awaitToolbar("#pointed", "{text: Bread}")
	p.click("#todo-list li:nth-child(3) .destroy")
	p.click("a=Active")
	p.pick("Text", "#todo-count strong")
	p.pick("Snapshot", "label=Oat milk")
	p.recorded("toMatchAriaSnapshot")
	p.photograph("recorded")
}

func TestRecordTodoMVC(t *testing.T) {
	w := newWorkspace(t, map[string]string{"retrial.yaml": "baseURL: " + serveTodoMVC(t), "e2e/.keep": ""})
	p := w.sitDown(virtualDisplay(t), recording, "record", "/vanillajs/", "--replay=yes", "--step-timeout=15s")
	useTodoMVC(p)
	p.useToolbar("Finish")
	p.run.exits(0).prints("saved 17 steps in e2e/recorded.spec.yaml:2", "1 SECURE")
	w.hasRecorded("e2e/recorded.spec.yaml", "todos")
	if prints, _ := filepath.Glob(w.path(".retrial-fingerprints", "*")); len(prints) == 0 {
		t.Error("the replay took no fingerprints")
	}
	w.replays(1, "--browser=firefox")
}

// serveWorkshop serves a page whose policy would refuse any inline style or script of a toolbar.
func serveWorkshop(t testing.TB) (url string) {
	files := http.FileServer(http.Dir("testdata/record"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-src *; require-trusted-types-for 'script'")
		if r.URL.Path == "/api/join" {
			http.Error(w, "full", http.StatusConflict)
			return
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestRecordEachKindOfStep(t *testing.T) {
	const before, password = "# Ours.\ntests:\n- name: opens # first\n  steps: [goto: /]\n", "c0rrect h#rse"
	site := serveWorkshop(t)
	w := newWorkspace(t, map[string]string{"retrial.yaml": "baseURL: " + site, "a.spec.yaml": before})
	photo := filepath.Join(t.TempDir(), "photo.txt")
	if err := os.WriteFile(photo, []byte("a cat"), 0o666); err != nil {
		t.Fatal(err)
	}
	p := w.sitDown(virtualDisplay(t), recording, "record", "-o", "a.spec.yaml", "--name", "does it all", "--device=960x700")
	p.turnTo("Workshop")
	p.look("clockTicks()", new(any))
	p.click("#blurb")
	p.click("[name=email]")
	p.write("ada@example.com\t" + password + "\tL")
	p.click(".styled")
	p.click("[name=plan]")
	p.press("Tab", "Return")
	p.recorded("Join")
	p.inToolbar(func() {
		p.click("[aria-label='What went wrong']")
		p.write("cannot join\n")
	})
	p.awaitToolbar("#notice", "report.md")

	p.click("#filter")
	p.write("ab")
	p.click("#photo")
	p.chooseFile(photo)
	p.recorded("upload")
	p.click("a=Get the terms")
	p.recorded("download")
	p.click("#rename")
	p.answerPrompt("Bo")
	p.hover("#more span")
	p.click("button=Archive")
	p.hover("#blurb") // which closes the menu, and moves what is below it
	p.click("x-counter >> button")
	p.click("[contenteditable]")
	p.press("End")
	p.write("er")
	p.drag(p.find("[draggable]"), p.find("#van"))
	p.recorded("drag")
	middle := p.find("canvas")
	p.moveTo(spot{middle.X - 80, middle.Y})
	p.xdotool("click", "1")
	p.click("iframe >> input")
	elsewhere := p.find("#elsewhere")
	p.moveTo(spot{elsewhere.X, elsewhere.Y - 20})
	p.xdotool("click", "1")
	p.hover("#list")
	p.until("the last row shows", func() (shows bool) {
		p.xdotool("click", "5")
		p.look(`!!middleOf("button=Row 8")`, &shows)
		return shows
	})
	p.click("button=Row 8")
	p.recorded("Row 8")

	p.click("iframe >> input")
	p.recorded("uncheck")
	p.useToolbar("Undo")
	p.recorded("Row 8")
	p.useToolbar("Pause")
	p.awaitToolbar("#status", "Paused")
	p.click("iframe >> input")
	p.useToolbar("Resume")
	p.pick("Text", "output")
	p.pick("Value", "[name=password]")

	p.click("a=Read the terms")
	p.turnTo("Terms")
	p.click("input")
	p.pick("Visible", "label")
	p.takeFocus()
	p.press("ctrl+w")
	p.turnTo("Workshop")
	p.click("#sign-in")
	p.turnTo("Terms")
	p.click("button")
	p.turnTo("Workshop")

	p.click("a=Leave")
	p.click("button=Go back")
	p.click("a=Leave")
	p.find("button=Go back")
	p.press("alt+Left")
	p.recorded("back")
	p.find("#blurb")
	p.press("F5")
	p.recorded("reload")
	p.enterAddress(site + "/terms.html?typed")
	p.recorded("goto")
	p.photograph("recorded")
	_ = p.run.cmd.Process.Signal(syscall.SIGINT)
	p.run.exits(0).prints("${PASSWORD} stands for a secret", "run it with: retrial run a.spec.yaml:6")

	w.hasRecorded("a.spec.yaml", "workshop")
	reports, _ := filepath.Glob(w.path(".retrial", "reported", "runs", "*", "cannot join*", "report.md"))
	if len(reports) != 1 {
		t.Fatalf("the reports are %q", reports)
	}
	for _, want := range []string{"cannot join", "ada@example.com", "could not join with ***", "/api/join", "409"} {
		if report := w.read(reports[0]); !strings.Contains(report, want) {
			t.Errorf("report.md lacks %q:\n%s", want, report)
		}
	}
	w.read(filepath.Dir(reports[0]), "video.webm")
	_ = filepath.WalkDir(w.dir, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && strings.Contains(w.read(path)+p.run.output(), "c0rrect") {
			t.Errorf("the password is in %s, or in the terminal", path)
		}
		return nil
	})
	w.env = []string{"PASSWORD=" + password}
	w.replays(1, "a.spec.yaml:6")
}

func TestRecordGoesOnFromALine(t *testing.T) {
	const first = `login: join
flows:
  join: [goto: /, evaluate: localStorage.member = 1]
tests:
  - name: counts
    steps:
      - goto: /
      - evaluate: {script: localStorage.member, equals: 1}
      - click: Count # once
`
	const last = "      - expect: {testId: log, toHaveText: counted; counted;}\n"
	w := newWorkspace(t, map[string]string{"retrial.yaml": "baseURL: " + serveWorkshop(t), "a.spec.yaml": first + last})
	p := w.sitDown(virtualDisplay(t), recording, "record", "--from", "a.spec.yaml:9", "--replay=yes", "--device=800x450", "--step-timeout=15s")
	p.turnTo("Workshop")
	p.click("x-counter >> button")
	p.pick("Screenshot", "#blurb")
	p.takeFocus()
	p.photograph("recorded")
	p.press("ctrl+w") // the last tab, and with it the window
	p.run.exits(0).prints("wrote the baseline", "1 SECURE")
	const added = "      - click: {role: button, name: Count}\n      - expect: {css: form, hasText: Sign up, toHaveScreenshot: picture-1}\n"
	if got := w.read("a.spec.yaml"); got != first+added+last {
		t.Errorf("the spec is\n%s", got)
	}
}

func TestRecordSaysWhyItCannotBegin(t *testing.T) {
	w := newWorkspace(t, nil)
	w.retrial(2, "record", "/cart").prints("there is no base URL")
	w.retrial(2, "record", "--from", "a.spec.yaml:3", "-o", "b.spec.yaml").prints("[from output]")
	w.env = []string{"DISPLAY=", "WAYLAND_DISPLAY="}
	w.retrial(3, "record", "localhost:1").prints("needs a display", "nothing was recorded")
	if left, _ := filepath.Glob(w.path("*.yaml")); len(left) > 0 {
		t.Errorf("it wrote %q", left)
	}
}

func TestStepAndPickAtAFailure(t *testing.T) {
	w := newWorkspace(t, map[string]string{"retrial.yaml": "baseURL: " + serveWorkshop(t), "a.spec.yaml": `tests:
  - name: counts
    steps:
      - goto: /
      - click: Count
      - expect: {testId: log, toHaveText: counted;}
      - expect: {role: button, toHaveText: Join}
`})
	p := w.sitDown(virtualDisplay(t), "next: goto", "run", "--step", "--pause-on-failure", "--device=900x600", "--retries=0", "--step-timeout=30s")
	p.useToolbar("Next step")
	p.awaitToolbar("#about", "next: click")
	p.turnTo("Workshop")
	p.pick("Pick", "x-counter >> button") // which must not count
	p.awaitToolbar("#locator", "{role: button, name: Count}")
	p.useToolbar("Pick")
	p.useToolbar("Continue")
	p.awaitToolbar("#about", "a.spec.yaml:7  ")
	for _, try := range [][2]string{
		{"{role: checkbox, frame: iframe#elsewhere}", "1 match"}, {"{role: button, name: Row}", "4 matches"},
		{"{rol: button}", "did you mean role?"}, {"Absent", "Nothing matches"}, {"Join", "1 match"},
	} {
		p.inToolbar(func() {
			p.click("#locator")
			p.press("ctrl+a")
			p.write(try[0] + "\n")
		})
		p.awaitToolbar("#notice", try[1])
	}
	p.photograph("failure")
	p.useToolbar("Continue")
	p.run.exits(1).prints("1 BREACHED")
}
