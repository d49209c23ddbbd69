package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/repair"
)

// redesign is one page before and after a change, with the steps of its test. Every button "works", so a wrong
// heal would pass. An @ in the steps marks the one whose locator dies, and gives it a short wait after the change.
type redesign struct {
	before, after, steps string
	status               int    // after the change
	to                   string // the healed locator, or
	refusal              string // part of the reason; with neither, the test fails with no word on healing
}

const (
	oldApply   = `<button id="apply">Apply</button>`
	newApply   = `<button id="redeem">Apply</button>`
	clickApply = `click: {css: "#apply"@}`
	applyRole  = `{role: button, name: Apply}`
	lateScript = `<script>fetch("/never")</script>`
	dragging   = `<div id="%s" draggable="true">Card</div><p id="%s" ondragover="return false" ondrop="done()">Bin</p>`
	noteList   = `<input aria-label="Note" onchange="notes.insertAdjacentHTML('afterbegin', '<li>' + value + ' <button class=%[1]s>Delete</button>')">` +
		`<ul id="notes"><li>Tea <button class="%[1]s" disabled>Delete</button></ul>`
)

func framed(content string) string {
	return `<iframe id="pay" srcdoc='<body onclick="parent.done()">` + content + `'></iframe>`
}

var redesigns = map[string]redesign{
	"renamed": {before: oldApply, after: newApply, steps: clickApply, to: applyRole},
	"reworded": {before: oldApply, after: `<button id="apply">Redeem</button>`, steps: `click: {role: button, name: Apply@}`,
		to: `{role: button, name: Redeem}`},
	"framed": {before: framed(oldApply), after: framed(newApply), steps: `click: {css: "#apply", frame: {css: "#pay"}@}`,
		to: `{role: button, name: Apply, frame: {css: "#pay"}}`},
	"dragged": {before: fmt.Sprintf(dragging, "card", "bin"), after: fmt.Sprintf(dragging, "card", "trash"),
		steps: `drag: {css: "#card", to: {css: "#bin"}@}`, to: `{text: Bin}`},
	"variable": {before: fmt.Sprintf(noteList, "x"), after: fmt.Sprintf(noteList, "y"),
		steps: `fill: {label: Note, value: "${NOTE}"}` + "\npress: Enter\n" + `click: {css: .x, within: {css: li, hasText: "${NOTE}"}@}`,
		to:    `{role: button, name: Delete, within: {role: listitem, hasText: "${NOTE}"}}`},
	"ambiguous": {before: oldApply, after: oldApply + `<button>Apply all</button>`, steps: `click: {role: button, name: Apply@}`,
		to: `{role: button, name: Apply, exact: true}`},
	"checked": {before: oldApply + `<p>Sum <b id="sum">9</b>`, after: oldApply + `<p>Sum <b id="amount">9</b>`,
		steps: `expect: {css: "#sum", toHaveText: "9"@}` + "\nclick: Apply", to: `{css: "#amount"}`},

	"doubled": {before: oldApply, after: oldApply + oldApply, steps: `click: {role: button, name: Apply@}`, refusal: "drawn twice"},
	"wrong": {before: oldApply + `<p>Sum <b id="sum">9</b>`, after: oldApply + `<p>Sum <b id="amount">8</b><p>Tip <b>9</b>`,
		steps: `expect: {css: "#sum", toHaveText: "9"@}` + "\nclick: Apply"},
	// The click used to remove its button. The old locator alone would now find it gone.
	"lingering": {before: `<button id="apply" onclick="done(); this.remove()">Apply</button>`, after: newApply,
		steps: clickApply + "\n" + `expect: {css: "#apply", toBeHidden: true@}`},
	"covered":   {before: oldApply, after: newApply + `<div style="position:fixed;inset:0"></div>`, steps: clickApply, refusal: "stayed covered"},
	"failed":    {before: oldApply, after: newApply, status: 500, steps: "click: {text: Next}\n" + clickApply},
	"off":       {before: oldApply, after: newApply, steps: `click: {css: "#apply", heal: off@}`, refusal: "off for this step"},
	"assertion": {before: oldApply, after: newApply, steps: `expect: {css: "#apply", toBeVisible: true@}` + "\nclick: Apply"},
	"shortened": {before: `<button class="x">One</button><button class="x">Two</button>`, after: `<button class="x">Two</button>`,
		steps: `click: {css: .x, nth: 1@}`, refusal: "fewer elements than its nth"},
	"frameless": {before: framed(oldApply), after: oldApply, steps: `click: {css: "#apply", frame: {css: "#pay"}@}`, refusal: "frame is missing"},
	"unsettled": {before: oldApply, after: newApply + lateScript, steps: clickApply},
}

// redesignedSite serves each redesign under its name. Its status applies to the page behind the link "Next".
type redesignedSite struct {
	*workspace
	url     string
	changed atomic.Bool
}

func newRedesignedSite(t *testing.T) *redesignedSite {
	s := &redesignedSite{workspace: newWorkspace(t, nil)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/never" {
			<-r.Context().Done()
			return
		}
		c := redesigns[r.URL.Path[1:]]
		content := c.before
		if s.changed.Load() {
			if content = c.after; c.status != 0 && r.URL.RawQuery != "" {
				w.WriteHeader(c.status)
			}
		}
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Cart</title><main><h1>Cart</h1><a href="?next">Next</a>`, content,
			`<output></output></main><script>function done() { document.querySelector("output").value = "done" }
			addEventListener("click", event => event.target.matches("button") && done())</script>`)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *redesignedSite) spec(names ...string) string {
	wait := map[bool]string{true: ", timeout: 2s"}[s.changed.Load()]
	text := "# Café\ntests:\n"
	for _, name := range names {
		text += fmt.Sprintf("  - name: %q\n    steps:\n      - goto: /%[2]s\n", name, name)
		for step := range strings.SplitSeq(strings.ReplaceAll(redesigns[name].steps, "@", wait), "\n") {
			text += "      - " + step + "   # keep\n"
		}
		text += "      - expect: {css: output, toHaveText: done}\n"
	}
	return text
}

func (s *redesignedSite) visit(code int, args ...string) *invocation {
	s.t.Helper()
	return s.run(code, append([]string{"--base-url", s.url, "--retries=0", "--workers=4", "--step-timeout=30s"}, args...)...)
}

func (s *redesignedSite) fingerprints() string {
	files, _ := filepath.Glob(filepath.Join(s.dir, ".retrial-fingerprints", "*"))
	var all string
	for _, file := range files {
		all += s.read(file)
	}
	return all
}

func TestHealsAndRefusals(t *testing.T) {
	s := newRedesignedSite(t)
	names := slices.Sorted(maps.Keys(redesigns))
	s.write("shop.spec.yaml", s.spec(names...))
	s.env = []string{"NOTE=first note"}
	s.visit(0)
	stored := s.fingerprints()
	if strings.Contains(stored, "first note") {
		t.Errorf("a typed value was stored:\n%s", stored)
	}

	s.changed.Store(true)
	s.write("shop.spec.yaml", s.spec(names...))
	s.env = []string{"NOTE=another one"}
	run := s.visit(1).prints(applyRole, "Redeem", "stayed covered")
	for _, result := range run.report().Results {
		c, failure := redesigns[result.Name], result.AttemptList[0].Failure
		switch {
		case c.to != "" && (result.Verdict != classify.AutoRecover || len(result.Heals) != 1 || result.Heals[0].To != c.to):
			t.Errorf("%s: want a heal to %s, got %s %+v %+v", result.Name, c.to, result.Verdict, result.Heals, failure)
		case c.to == "" && (failure == nil || !strings.Contains(refusalOf(failure), c.refusal) || c.refusal == "" && refusalOf(failure) != ""):
			t.Errorf("%s: want a refusal with %q, got %s %+v", result.Name, c.refusal, result.Verdict, failure)
		}
	}
	if closest := run.result("assertion", classify.Breached).AttemptList[0].Failure.Refusal.Closest; len(closest) == 0 || closest[0].Locator != applyRole {
		t.Errorf("closest to the assertion's target: %+v", closest)
	}
	if heal := run.result("reworded", classify.AutoRecover).Heals[0]; !heal.Renamed || heal.OldName != "Apply" || heal.NewName != "Redeem" {
		t.Errorf("got %+v", heal)
	}
	wantOutline(t, s.workspace, run.result("framed", classify.AutoRecover))
	if s.fingerprints() != stored {
		t.Error("a run with no clean pass changed the fingerprints")
	}
}

func refusalOf(f *evidence.Failure) string {
	if f.Refusal == nil {
		return ""
	}
	return f.Refusal.Reason
}

func TestALocatorThatIsKnownToBeDeadCostsNoSecondWait(t *testing.T) {
	var changed atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><h1>Cart</h1>`, map[bool]string{false: oldApply, true: newApply}[changed.Load()])
		if changed.Load() && r.URL.Path == "/late" {
			fmt.Fprint(w, `<script>setTimeout(() => redeem.id = "apply", 700)</script>`)
		}
	}))
	t.Cleanup(server.Close)
	const test = "  - {name: %s, steps: [{goto: /%s}, {click: {css: '#apply', timeout: 4s}}]}\n"
	w := newWorkspace(t, nil)
	w.write("shop.spec.yaml", "tests:\n"+fmt.Sprintf(test, "first", "cart")+fmt.Sprintf(test, "second", "cart")+fmt.Sprintf(test, "third", "late"))
	args := []string{"--base-url", server.URL, "--retries=0", "--workers=1", "--order=file", "--log-level=debug"}
	w.run(0, args...)
	changed.Store(true)
	run := w.run(0, args...).prints(`"early":false`, `"early":true`)
	run.result("second", classify.AutoRecover)
	run.result("third", classify.Secure)
}

func TestRepairsFromFailedTests(t *testing.T) {
	const spec = "tests:\n  - name: t\n    steps:\n      - click: {css: .a}\n      - expect: {css: .a, toBeVisible: true}\n      - click: {css: .b}\n"
	w := newWorkspace(t, nil)
	w.write("a.yaml", spec)
	at := func(line, column int) evidence.SourcePlace {
		return evidence.SourcePlace{Place: evidence.Place{File: "a.yaml", Line: line, Column: column}, FileDigest: fmt.Sprintf("%x", sha256.Sum256([]byte(spec)))}
	}
	heal := func(at evidence.SourcePlace, from, to string) evidence.Heal {
		return evidence.Heal{Place: at.Place, FileDigest: at.FileDigest, Syntax: "spec", From: from, To: to}
	}
	failed := func(id string, attempt evidence.Attempt) evidence.Result {
		return evidence.Result{Test: evidence.Test{ID: id}, Verdict: classify.Breached, AttemptList: []evidence.Attempt{attempt}}
	}
	assertion, offer := at(5, 17), heal(at(6, 16), `{css: ".b"}`, "{text: B}")
	run := evidence.Report{Results: []evidence.Result{
		failed("1", evidence.Attempt{Heals: []evidence.Heal{heal(at(4, 16), `{css: ".a"}`, "{text: A}")}, Failure: &evidence.Failure{}}),
		failed("2", evidence.Attempt{Failure: &evidence.Failure{Step: "expect", Kind: "missing", Locator: `{css: ".a"}`, LocatorAt: &assertion}}),
		failed("3", evidence.Attempt{Failure: &evidence.Failure{Refusal: &evidence.Refusal{Reason: "too unlike", Offer: &offer}}}),
	}}
	var output bytes.Buffer
	err := showRepairs(&output, run, repair.Plan(run, w.dir), true)
	want := strings.ReplaceAll(spec, "css: .a", "text: A")
	if got := w.read("a.yaml"); err != nil || got != want || !strings.Contains(output.String(), "--accept 1") {
		t.Fatalf("got %v and\n%s\n%s", err, got, &output)
	}
	if checkAccepted(repair.Plan(run, w.dir, 2), []int{2}) == nil {
		t.Error("an offer that does not exist was accepted")
	}
	err = showRepairs(&output, run, repair.Plan(run, w.dir, 1), true)
	if got := w.read("a.yaml"); err != nil || got != strings.ReplaceAll(want, "css: .b", "text: B") {
		t.Errorf("got %v and\n%s\n%s", err, got, &output)
	}
}

func wantOutline(t *testing.T, w *workspace, result evidence.Result) {
	picture, err := png.Decode(strings.NewReader(w.read(result.Evidence, "attempt-0", result.Heals[0].Screenshot)))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r>>8 == 0xe6 && g == 0 && b>>8 == 0x7e {
				return
			}
		}
	}
	t.Error("the heal's screenshot has no outline")
}

func TestHealThenApply(t *testing.T) {
	s := newRedesignedSite(t)
	s.retrial(2, "heal").prints("run some tests first")
	save := func(text string) string {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		s.write("shop.spec.yaml", saved)
		return saved
	}
	save(s.spec("renamed", "framed"))
	s.visit(0)
	stored := s.fingerprints()
	if s.visit(0, "--browser=firefox", oneFirefox); s.fingerprints() != stored {
		t.Errorf("Firefox changed the fingerprints of the same page:\n%s\n%s", stored, s.fingerprints())
	}
	s.retrial(0, "heal").prints("nothing to repair")

	s.changed.Store(true)
	text := s.spec("renamed", "framed")
	saved := save(text)
	s.visit(1, "--heal=off", "--grep=renamed").result("renamed", classify.Breached)
	s.visit(0, "--browser=chromium,firefox", oneFirefox)
	s.retrial(0, "heal").prints(`shop.spec.yaml:6  {css: "#apply"} → `+applyRole, `+      - click: {role: button, name: Apply, timeout: 2s}   # keep`, "2 of 2")
	if s.read("shop.spec.yaml") != saved {
		t.Fatal("showing the repairs changed the file")
	}
	save(text + "# edited\n")
	s.retrial(1, "heal", "--apply").prints("the file has changed since the run")

	want := save(strings.ReplaceAll(text, `css: "#apply"`, "role: button, name: Apply"))
	save(text)
	s.retrial(0, "heal", "--apply").prints("Rewrote 2 of 2")
	if got := s.read("shop.spec.yaml"); got != want {
		t.Fatalf("got\n%q", got)
	}
	s.retrial(0, "heal", "--apply").prints("already applied")
	run := s.visit(0)
	run.result("renamed", classify.Secure)
	run.result("framed", classify.Secure)
}

func TestRepairsThatBrowsersDisagreeOn(t *testing.T) {
	const from = `{css: "#apply"}`
	on := func(browser string, verdict classify.Verdict, attempt evidence.Attempt) evidence.Result {
		return evidence.Result{Test: evidence.Test{ID: "t", Name: "t", Browser: browser}, Verdict: verdict, Heals: attempt.Heals, AttemptList: []evidence.Attempt{attempt}}
	}
	passed := classify.Attempt{Status: classify.StatusPassed}
	healed := func(browser, to string) evidence.Result {
		return on(browser, classify.AutoRecover, evidence.Attempt{Attempt: passed, Heals: []evidence.Heal{{Place: evidence.Place{File: "a.yaml", Line: 4}, From: from, To: to}}})
	}
	for want, other := range map[string]evidence.Result{
		"firefox healed it to {text: Go}": healed("firefox", "{text: Go}"),
		"firefox passed without that":     on("firefox", classify.Secure, evidence.Attempt{Attempt: passed}),
		"firefox refused to":              on("firefox", classify.Breached, evidence.Attempt{Failure: &evidence.Failure{Locator: from, Refusal: &evidence.Refusal{Reason: "unlike"}}}),
	} {
		var output bytes.Buffer
		run := evidence.Report{Results: []evidence.Result{healed("chromium", applyRole), other}}
		if err := showRepairs(&output, run, repair.Plan(run, t.TempDir()), true); err == nil || !strings.Contains(output.String(), want) {
			t.Errorf("want an error and %q, got %v and\n%s", want, err, &output)
		}
	}
}
