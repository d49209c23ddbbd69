package heal

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"retrial/runner/internal/page"
)

// swaggerScreens gives what to click to reach each screen, and the part of the page that is new on it.
var swaggerScreens = []struct {
	clicks []string
	part   string
}{
	{nil, ".swagger-ui:has(.opblock)"},
	{[]string{".opblock-get .opblock-summary-method"}, ".opblock-body:has(.tab)"},
	{[]string{".opblock-get .opblock-summary-method", ".try-out__btn"}, ".opblock-body:has(.execute)"},
	{[]string{".opblock-post .opblock-summary-method", ".try-out__btn"}, ".opblock-body:has(textarea)"},
	{[]string{".btn.authorize"}, ".modal-ux"},
}

// BenchmarkSwagger fingerprints every visible control of one major version of a real UI, and seeks it in another as
// if its locator had died. With -v it lists each decision, since only a reader can say whether a heal is right.
func BenchmarkSwagger(b *testing.B) {
	tab := openTab(b)
	for b.Loop() {
		var controls, healed, healedAgain float64
		for _, screen := range swaggerScreens {
			dir := b.TempDir()
			tab.showSwagger(b, "3.25.0", screen.clicks, screen.part)
			keys := tab.rememberControls(b, attempt(dir), screen.part)
			tab.showSwagger(b, "5.36.0", screen.clicks, screen.part)
			for _, key := range keys {
				controls++
				known, _ := attempt(dir).load()
				was := inWords(known[attempt(dir).slot(PlaywrightUse(key))].Element)
				held, heal, refusal := attempt(dir).Heal(key, Playwright, tab.call)
				if heal == nil {
					logIfVerbose("refused %s: %s", was, refusal.Reason)
					continue
				}
				healed++
				logIfVerbose("healed  %s as %s", was, heal.Element)
				tab.without(b, held, func() {
					if _, again, _ := attempt(dir).Heal(key, Playwright, tab.call); again != nil {
						healedAgain++
						logIfVerbose("  and, with that removed, as %s", again.Element)
					}
				})
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(healed, "healed")
		b.ReportMetric(controls-healed, "refused")
		b.ReportMetric(healedAgain, "healed-when-removed")
	}
}

func logIfVerbose(format string, args ...any) {
	if testing.Verbose() {
		fmt.Printf(format+"\n", args...)
	}
}

func css(selector string) *page.Locator {
	return &page.Locator{Kind: "css", Value: page.Pattern{Text: selector}}
}

func (b *tab) showSwagger(t testing.TB, version string, clicks []string, part string) {
	ui := filepath.Join("..", "..", "..", ".cache", "swagger-"+version, "node_modules", "swagger-ui-dist")
	if _, err := os.Stat(ui); err != nil {
		t.Fatalf("%v: run .ci/setup bench", err)
	}
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir("testdata/swagger")))
	site.Handle("/ui/", http.StripPrefix("/ui", http.FileServer(http.Dir(ui))))
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	must(t, b.Goto(b.ctx, server.URL))
	for _, selector := range clicks {
		_, err := page.Act(b.ctx, b.Page, css(selector), page.Action{Verb: "click"})
		must(t, err)
	}
	must(t, page.Expect(b.ctx, b.Page, css(part), []page.Matcher{{Name: "toBeVisible"}}))
}

const swaggerControls = "a, button, input, select, textarea"

func (b *tab) rememberControls(t testing.TB, a *Attempt, part string) (keys []string) {
	answer, err := b.Evaluate(b.ctx, fmt.Sprintf(`[...document.querySelector(%q).querySelectorAll(%q)]
		.filter(e => e.offsetWidth).map((e, i) => e.dataset.n = i).length`, part, swaggerControls))
	must(t, err)
	var count int
	must(t, json.Unmarshal(answer, &count))
	for i := range count {
		keys = append(keys, fmt.Sprintf("locator('#old-%d')", i))
		b.remember(t, a, keys[i], fmt.Sprintf(`[data-n="%d"]`, i))
	}
	must(t, a.Commit())
	return keys
}

// without takes a held element out of the page for a while.
func (b *tab) without(t testing.TB, held int, do func()) {
	_, err := page.Act(b.ctx, b.Page, &page.Locator{Kind: "held", Value: page.Pattern{Text: strconv.Itoa(held)}}, page.Action{Verb: "hover"})
	must(t, err)
	_, err = b.Evaluate(b.ctx, fmt.Sprintf(`(() => {
		const hovered = [...document.querySelectorAll(":hover")].pop();
		const element = hovered.closest(%q) ?? hovered, gap = new Comment();
		element.replaceWith(gap);
		window.putBack = () => gap.replaceWith(element);
	})()`, swaggerControls))
	must(t, err)
	do()
	_, err = b.Evaluate(b.ctx, "putBack()")
	must(t, err)
}
