package page_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/snapshot"
)

// looks is where things are on the page, and what its fields hold.
const looks = `[...document.querySelectorAll("h1, form, input:not([type=hidden]), #list p, x-card, b, iframe, a, #menu li")]
	.map(e => { const b = e.getBoundingClientRect(); return [e.tagName, b.x, b.y, b.width, b.height].map(n => n.toFixed?.(0) ?? n).join() })
	.concat([...document.querySelectorAll("input:not([type]), textarea, select")].map(e => e.value), document.querySelector(":checked").name).join(" ")`

func TestACopyLooksLikeThePage(t *testing.T) {
	markup, err := os.ReadFile("testdata/pages/copy.html")
	must(t, err)
	sheet := handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		_, _ = io.WriteString(w, "body { margin: 40px } iframe { margin-left: 25px } a::before { content: 'go '; display: block }")
	})
	frame := crossSite(serve(`<button>Pay</button><input type=password value='frame"secret'><p>frame"secret`))
	asFile := func(text string) string {
		return handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	for _, browser := range []string{"chromium", "firefox"} {
		for name, sheet := range map[string]string{"own styles": sheet, "another site's styles": crossSite(sheet)} {
			t.Run(browser+", "+name, func(t *testing.T) {
				tab := visit(t, browser, asFile(strings.NewReplacer("SHEET", sheet, "FRAME", frame).Replace(string(markup))))
				must(t, page.Expect(within(t, patient), tab, inFrames(css("button"), "iframe"), []page.Matcher{matcher("toBeVisible")}))
				awaitValue(t, tab, "scrollY", "850")
				must(t, tab.Mouse(within(t, patient), driver.Mouse{Action: "move", X: 700, Y: 8}))
				must(t, page.Expect(within(t, patient), tab, css("#menu li"), []page.Matcher{matcher("toBeVisible")}))
				want := evaluate(t, tab, looks)

				series := snapshot.New(false, false, &mask.Redactor{}, func() time.Duration { return 0 })
				series.AtFailure(within(t, patient), snapshot.OnDriver(tab, inFrames(css("button"), "iframe")))
				_, files, caps := series.Finish()
				if len(files) != 2 || files[0].Name != evidence.FailurePageFile || len(caps) > 0 {
					t.Fatalf("got %d files, and the caps %q", len(files), caps)
				}
				copied, aria := string(files[0].Data), string(files[1].Data)
				for _, unwanted := range []string{"secret", "unused-rule", "ran()", "never.png", "no scripts"} {
					if strings.Contains(copied+aria, unwanted) {
						t.Errorf("the copy holds %q", unwanted)
					}
				}
				if !strings.Contains(aria, `- heading "Cart" [level=1]`) {
					t.Errorf("the accessibility snapshot is %s", aria)
				}

				must(t, tab.Mouse(within(t, patient), driver.Mouse{Action: "move", X: 5, Y: 500}))
				must(t, tab.Goto(within(t, patient), asFile(copied)))
				awaitValue(t, tab, looks, want)
				must(t, page.Expect(within(t, patient), tab, css("x-card p"), []page.Matcher{matcher("toContainText", "inside")}))
				if framed := evaluate(t, tab, `document.querySelector("iframe").srcdoc`); !strings.Contains(framed, `<button data-retrial-target="">Pay`) {
					t.Errorf("the frame's button is not marked: %s", framed)
				}
			})
		}
	}
}

func awaitValue(t *testing.T, frame driver.Frame, expression, want string) {
	t.Helper()
	ctx := within(t, patient/4)
	for got := ""; got != want; got = evaluate(t, frame, expression) {
		if ctx.Err() != nil {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	}
}
