package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"retrial/classify"
)

// visualShop has a page with a spinner, a fade, a caret and a clock. Its button is as far right as shift says.
func visualShop(t testing.TB) (w *workspace, url string, shift *atomic.Int32) {
	shift = new(atomic.Int32)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><style>@keyframes spin { to { rotate: 1turn } } @keyframes fade { from { opacity: 0 } }</style>
			<main style="animation: fade 3s"><h1>Cart</h1><p style="width: 2em; animation: spin 0.7s infinite">Busy</p>
			<input aria-label="Coupon" autofocus><p id="clock">now</p><button style="margin-left: %dpx">Pay</button></main>
			<script>setInterval(() => clock.textContent = Date.now(), 30)</script>`, shift.Load())
	}))
	t.Cleanup(site.Close)
	return newWorkspace(t, map[string]string{"cart.spec.yaml": `tests:
  - name: looks right
    steps:
      - goto: /
      - expect:
          toHaveScreenshot: {name: cart, mask: {css: "#clock"}}
          toMatchAriaSnapshot: |
            - heading "Cart" [level=1]
            - button "Pay"
`}), "--base-url=" + site.URL, shift
}

func TestAVisualCheckFromNoBaselineToAShiftedButton(t *testing.T) {
	w, url, shift := visualShop(t)
	const name, patient = "looks right", "--step-timeout=1m"
	baseline := "cart.spec.yaml-snapshots/cart-chromium-desktop-" + runtime.GOOS + ".png"
	w.run(3, url, patient).prints(baseline+" does not exist", "--update-snapshots").result(name, classify.HarnessError)
	if _, err := os.Stat(w.path(baseline)); err == nil {
		t.Fatal("a run without --update-snapshots wrote a baseline")
	}
	w.run(0, url, patient, "--retries=0", "--update-snapshots", "--repeat-each=3").prints("wrote the baseline " + baseline)

	written := w.read(baseline)
	shift.Store(2)
	var run *invocation
	withEnoughTime(t, func(limit string) bool {
		run = w.start("run", "--json=results.json", url, "--retries=0", "--step-timeout="+limit)
		<-run.done
		return !strings.Contains(run.output(), "did not answer")
	})
	run.exits(1).prints(`expected the page to look like the baseline "cart", got `)
	files := run.result(name, classify.Breached).AttemptList[0].Files
	for kind := range strings.FieldsSeq("expected actual diff") {
		if !slices.Contains(files, "cart-"+kind+".png") {
			t.Errorf("the evidence lacks the %s picture: %v", kind, files)
		}
	}
	if w.read(baseline) != written {
		t.Error("a failing run changed the baseline")
	}
}

// BenchmarkSteadyScreenshot checks an unchanged animated page 50 times against a baseline from another run.
func BenchmarkSteadyScreenshot(b *testing.B) {
	w, url, _ := visualShop(b)
	w.run(0, url, "--update-snapshots")
	for b.Loop() {
		b.ReportMetric(float64(w.run(0, url, "--retries=0", "--repeat-each=50").report().Summary[classify.Secure]), "passes")
	}
}
