package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence"
)

// shopWithSecrets is a project with the same two failing tests as specs and as a Playwright suite.
func shopWithSecrets(t *testing.T) *workspace {
	w := newWorkspace(t, nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	w.env = []string{fmt.Sprint("PORT=", listener.Addr().(*net.TCPAddr).Port)}
	if err := os.CopyFS(w.dir, os.DirFS("testdata/recorded")); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestWhatSpecsRecordAndMask(t *testing.T) {
	w := shopWithSecrets(t)
	w.env = append(w.env, "LICENCE=declared-4711x")
	checkRecordedAndMasked(t, w, w.run(1, "--retries=0", "--workers=1", "--step-timeout=1m", "--junit=results.xml"))
}

func TestWhatPlaywrightSuitesRecordAndMask(t *testing.T) {
	w := shopWithSecrets(t)
	if err := os.Symlink(repositoryPath(t, ".cache", "playwright-1.66.1", "node_modules"), w.path("node_modules")); err != nil {
		t.Fatal(err)
	}
	run := w.retrial(1, "playwright", "--retries=0", "--json=results.json", "--junit=results.xml", "test", "--grep-invert=replays")
	orders := checkRecordedAndMasked(t, w, run)
	if trace := orders.AttemptList[0].PlaywrightTrace; !strings.HasPrefix(w.read(trace), "PK") || !strings.Contains(w.read(orders.Evidence, "report.md"), trace) {
		t.Errorf("the report does not lead to the trace %q", trace)
	}
	w.env = append(w.env, "HAR="+w.path(orders.Evidence, "attempt-0", "network.har"))
	w.retrial(0, "playwright", "--retries=0", "test", "--grep=replays") // with no server
}

func checkRecordedAndMasked(t *testing.T, w *workspace, run *invocation) evidence.Result {
	t.Helper()
	run.prints("`secrets` names MISSPELT, which has no value")
	if strings.Contains(run.output(), "names LICENCE") {
		t.Error("the value that the tests saw was not taken")
	}
	if got := run.result("early", classify.Breached).AttemptList[0].Failure.Received; !strings.Contains(got, "***") {
		t.Errorf("the first test received %q", got)
	}
	written := []string{w.path("results.json"), w.path("results.xml")}
	_ = filepath.WalkDir(w.path(".retrial"), func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			written = append(written, path)
		}
		return nil
	})
	for _, path := range written {
		if before, _, found := strings.Cut(w.read(path), "4711x"); found {
			t.Errorf("%s has a secret after %q", path, before[max(0, len(before)-60):])
		}
	}

	orders := run.result("orders", classify.Breached)
	report := w.read(orders.Evidence, "report.md")
	for _, want := range []string{"two kettles", `"error": "ORD-20260001 is out of stock"`, "RangeError: no stock for ***"} {
		if !strings.Contains(report, want) {
			t.Errorf("report.md lacks %q:\n%s", want, report)
		}
	}
	var raw evidence.RawData
	if err := json.Unmarshal([]byte(w.read(orders.Evidence, "raw-data.json")), &raw); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, q := range raw.Requests {
		if q.RequestBody != nil && q.ResponseBody != nil {
			texts = append(texts, q.RequestBody.Text+" → "+q.ResponseBody.Text)
		}
		for _, frame := range q.Frames {
			texts = append(texts, fmt.Sprint(frame.Sent, " ", frame.Text))
		}
	}
	const signedIn = ` → {"access_token":"***","user":"Ann"}`
	for _, want := range []string{`{"clave":"***","payment":"***"}` + signedIn, "own" + signedIn, `true {"auth":"***"}`, "false welcome"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
	if !slices.ContainsFunc(raw.Console, func(m evidence.Message) bool { return strings.Contains(m.Text, "coupon=SAVE10#id_token=***&for=Ann") }) {
		t.Errorf("the console has %+v", raw.Console)
	}
	return orders
}
