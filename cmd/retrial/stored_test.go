package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/classify"
)

// testdata/version1 is a project as the first release left it after a Playwright run and one round of a patrol
// whose webhook was down. Only its root was renamed, and the runs' index.html left out. Never write it again with
// a newer retrial: it stands for what users have on their disks.
func storedProject(t *testing.T) *workspace {
	w := newWorkspace(t, nil)
	if err := os.CopyFS(w.dir, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestVersion1HistoryAndEvidenceOpen(t *testing.T) {
	const run = "20261230-002211-639f3d1"
	w := storedProject(t)
	w.retrial(0, "check").prints("No mistakes: 2 tests")
	w.retrial(0, "history", "shows the total").prints("1 run: 1 BREACHED", `got "$100.00"`)
	w.retrial(0, "risk").prints("applies a coupon", "adds up")
	w.retrial(0, "locker", "export", "total", "-o", "total.zip")
	if archive := w.read("total.zip"); !strings.Contains(archive, "attempt-0/screenshot.png") {
		t.Error("the export lacks the attempt's screenshot")
	}

	merged := w.retrial(1, "merge", "--json=results.json")
	merged.result("applies a coupon", classify.Secure)
	total := merged.result("shows the total", classify.Breached)
	if total.Signature != "1c7e0b585cd5" || !strings.Contains(w.read(total.Evidence, "report.md"), "$100.00") {
		t.Errorf("got %+v", total)
	}
	if page := w.read("state/runs", run, "index.html"); !strings.Contains(page, "screenshot.png") || !strings.Contains(page, "$100.00") {
		t.Error("the run's page does not show the stored failure")
	}
}

func TestVersion1FingerprintsQuarantineAndPatrolStateStillWork(t *testing.T) {
	w := storedProject(t)
	w.write("site/index.html", strings.Replace(w.read("site/index.html"), `id="apply"`, `id="redeem"`, 1))
	shop := httptest.NewServer(http.FileServer(http.Dir(w.path("site"))))
	defer shop.Close()

	hook := newMockWebhook(t, 0)
	patrol := w.retrial(0, "patrol", "--rounds=1", "--base-url", shop.URL, "--webhook", hook.url, "--json=results.json", "--evidence=all")
	hook.received(t, "New and broken: shop.spec.yaml › shows the total") // what it still owed, and nothing again
	patrol.result("applies a coupon", classify.AutoRecover)
	if total := patrol.result("shows the total", classify.Breached); total.ExitCode != 0 {
		t.Errorf("the pinned entry no longer covers its failure: %+v", total.Quarantine)
	}
	w.retrial(0, "history", "shows the total").prints("2 runs: 2 BREACHED")

	if err := os.Symlink(repositoryPath(t, ".cache", "playwright-1.64.1", "node_modules"), w.path("node_modules")); err != nil {
		t.Fatal(err)
	}
	w.env = []string{"SHOP_URL=" + shop.URL}
	w.write("retrial.yaml", "stateDir: state\nevidence: {maxSize: 1kB}\n")
	last := w.retrial(0, "playwright", "--json=results.json", "test")
	last.result("adds up", classify.Breached)

	// Pruning knows every file of version 1, and of the patrol's round above.
	left, _ := filepath.Glob(w.path("state", "runs", "2*"))
	if len(left) != 1 || filepath.Base(left[0]) != last.report().Run.ID {
		t.Errorf("pruning left %v", left)
	}
}
