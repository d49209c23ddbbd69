package driver_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"retrial/runner/internal/driver"
)

func TestIsolationAndState(t *testing.T) {
	contract(t, func(r *rig) {
		const stored = `document.cookie.split("; ").sort() + "|" + (localStorage.who ?? "")`
		url := r.handle(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			_, err := request.Cookie("token")
			fmt.Fprintf(w, "<title>%v</title>", err == nil)
		})
		first := r.open(driver.Options{})
		first.visit(crossSite(url))
		r.value(first, `localStorage.who = "Grace"`)
		first.visit(r.serve(`<script>localStorage.who = "Adä"; document.cookie = "a=1"</script>`, "Set-Cookie", "token=t; HttpOnly; SameSite=Strict"))
		expires := float64(time.Now().Add(time.Hour).Unix())
		r.must(first.session.SetCookies(r.ctx, []driver.Cookie{{Name: "b", Value: "2", Domain: "127.0.0.1", Path: "/", Expires: expires}}))
		r.must(first.session.SetCookies(r.ctx, nil))
		r.expect(first, stored, "a=1,b=2|Adä")

		cookies, err := first.session.Cookies(r.ctx)
		r.must(err)
		token := driver.Cookie{Name: "token", Value: "t", Domain: "127.0.0.1", Path: "/", Expires: -1, HTTPOnly: true, SameSite: "Strict"}
		if len(cookies) != 3 || !slices.Contains(cookies, token) ||
			!slices.ContainsFunc(cookies, func(c driver.Cookie) bool { return c.Name == "b" && c.Expires == expires }) {
			r.Errorf("cookies %+v", cookies)
		}

		stranger := r.open(driver.Options{})
		stranger.visit(url)
		r.expect(stranger, stored+" + document.title", "|false")

		requests := len(heard[driver.RequestStarted](first))
		state, err := first.session.State(r.ctx)
		r.must(err)
		if len(first.session.Pages()) != 1 || len(heard[driver.PageOpened](first)) > 0 || len(heard[driver.RequestStarted](first)) > requests {
			r.Error("reading the state showed in the session")
		}
		stranger.session.Close()
		heir := r.open(driver.Options{State: &state})
		if started := heard[driver.RequestStarted](heir); len(started) > 0 {
			r.Errorf("restoring the state showed in the session: %+v", started)
		}
		heir.visit(url)
		r.expect(heir, stored+" + document.title", "a=1,b=2|Adätrue")
		heir.visit(crossSite(url))
		r.expect(heir, stored, "|Grace")
	})
}

func TestSessionsSideBySide(t *testing.T) {
	contract(t, func(r *rig) {
		url := r.serve(`<input id=field>` + logs("focusin focusout visibilitychange", "type"))
		tabs := []*tab{r.open(driver.Options{Locale: "de-DE"}), r.open(driver.Options{Locale: "de-DE"})}
		for _, t := range tabs {
			t.visit(url)
			r.value(t, "field.focus()")
		}
		var typing sync.WaitGroup
		for i, t := range tabs {
			typing.Go(func() {
				for range 3 {
					if err := errors.Join(t.InsertText(r.ctx, fmt.Sprint(i)), t.Key(r.ctx, "a", true), t.Key(r.ctx, "a", false)); err != nil {
						r.Error(err)
					}
				}
			})
		}
		typing.Wait()
		for i, t := range tabs {
			r.expect(t, `field.value + (1.5).toLocaleString()`, strings.Repeat(fmt.Sprint(i, "a"), 3)+"1,5")
			r.expect(t, `[log, document.hasFocus(), document.visibilityState].join(" ")`, "focusin true visible")
		}
	})
}

// TestEmulation looks in the page for each option: it must be honoured, or else named by Ignores.
func TestEmulation(t *testing.T) {
	contract(t, func(r *rig) {
		for _, scheme := range []string{"dark", "light"} {
			o := driver.Options{
				Width: 393, Height: 659, Scale: 3, Mobile: true, Touch: true, UserAgent: "Phone/1.0",
				Locale: "de-DE", Timezone: "Asia/Tokyo", ColorScheme: scheme,
			}
			t := r.open(o)
			t.visit(r.serve("a page made for desktops"))
			laidOutWide := r.value(t, "innerWidth") == "980"
			url := r.handle(func(w http.ResponseWriter, request *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				fmt.Fprintf(w, `<meta name=viewport content="width=device-width"><title>%s %.5s</title><button %s></button>%s`,
					request.UserAgent(), request.Header.Get("Accept-Language"), at(0, 0), logs("touchstart click", "type"))
			})
			t.visit(url)
			r.must(t.Tap(r.ctx, 50, 50))
			r.eventually(t, `log.includes("click")`)
			holds := func(expression string) bool { return r.value(t, expression) == "true" }
			honoured := map[string]bool{
				"mobile viewport": laidOutWide,
				"touch":           holds(`log[0] == "touchstart" && navigator.maxTouchPoints > 0`),
				"colour scheme":   holds(`matchMedia("(prefers-color-scheme: ` + scheme + `)").matches`),
				"size":            holds(`innerWidth == 393 && innerHeight == 659 && screen.width == 393`),
				"scale":           holds(`devicePixelRatio == 3`),
				"user agent":      holds(`navigator.userAgent == "Phone/1.0" && document.title.startsWith("Phone/1.0")`),
				"locale":          holds(`navigator.language == "de-DE" && (1.5).toLocaleString() == "1,5" && document.title.endsWith("de-DE")`),
				"time zone":       holds(`new Date(0).getHours() == 9`),
			}
			if outer := r.value(t, "outerWidth * 1000 + outerHeight"); r.subject.browserName == "chromium" && outer != "393659" {
				r.Errorf("the window's outer size is %s", outer)
			}
			ignored := r.browser.Ignores(o)
			for option, works := range honoured {
				named := func(text string) bool { return strings.HasPrefix(text, option) }
				if works == slices.ContainsFunc(ignored, named) {
					r.Errorf("%s: honoured is %v, and Ignores says %q", option, works, r.browser.Ignores(o))
				}
				ignored = slices.DeleteFunc(ignored, named)
			}
			if len(ignored) > 0 {
				r.Errorf("Ignores names %q, which is no option", ignored)
			}
			t.session.Close()
		}
		if ignored := r.browser.Ignores(driver.Options{Width: 800, Height: 600, ColorScheme: "dark"}); len(ignored) > 0 {
			r.Errorf("a desktop: %q", ignored)
		}

		mouseOnly := r.show(`<button ` + at(0, 0) + `></button>` + logs("click", "type"))
		r.must(mouseOnly.Tap(r.ctx, 50, 50))
		r.eventually(mouseOnly, `log.includes("click")`)

		if s, err := r.browser.NewSession(r.ctx, driver.Options{Timezone: "Mars/Olympus"}, &tab{}); err == nil {
			s.Close()
			r.Error("an unknown time zone was accepted")
		}
	})
}

func TestAddScript(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show("<iframe></iframe>")
		r.must(t.session.AddScript(r.ctx, `window.runs = (window.runs ?? 0) + 1`))
		r.expect(t, "[runs, frames[0].runs]", "[1,1]")
		second, err := t.session.NewPage(r.ctx)
		r.must(err)
		for _, p := range []driver.Page{t.Page, second} {
			r.must(p.Goto(r.ctx, r.serve("<script>document.title = runs</script>")))
			r.expect(p, "document.title", "1")
		}
	})
}

func TestSessionStorageIsPartOfTheState(t *testing.T) {
	contract(t, func(r *rig) {
		var loads atomic.Int32
		r.mux.HandleFunc("/{$}", func(http.ResponseWriter, *http.Request) { loads.Add(1) })
		url := r.serve(`<script>document.title = sessionStorage.who ?? "guest"</script>`)
		first := r.open(driver.Options{})
		first.visit(url)
		r.value(first, `sessionStorage.who = "Adä"`)
		state, err := first.session.State(r.ctx)
		r.must(err)
		first.session.Close()

		heir := r.open(driver.Options{State: &state})
		if started := heard[driver.RequestStarted](heir); len(started) > 0 || loads.Load() > 0 {
			r.Errorf("restoring the state showed: %+v, and the server had %d requests", started, loads.Load())
		}
		heir.visit(url)
		r.expect(heir, "document.title", "Adä")
		r.value(heir, "sessionStorage.clear()") // logging out must last
		r.must(heir.Reload(r.ctx))
		r.expect(heir, "document.title", "guest")
	})
}

func TestEachSessionHasAClipboardOfItsOwn(t *testing.T) {
	contract(t, func(r *rig) {
		url := r.serve(`<button ` + at(0, 0) + ` onclick="window.copying = navigator.clipboard.writeText('by button')"></button><input id=field>`)
		chord := func(t *tab, key string) {
			r.must(errors.Join(t.Key(r.ctx, "Control", true), t.Key(r.ctx, key, true), t.Key(r.ctx, key, false), t.Key(r.ctx, "Control", false)))
		}
		paste := func(t *tab) string {
			r.value(t, `field.value = ""; field.focus()`)
			chord(t, "v")
			return r.value(t, "field.value")
		}
		one, other := r.open(driver.Options{Permissions: []string{"clipboard-read"}}), r.open(driver.Options{})
		one.visit(url)
		other.visit(url)
		r.click(one, 50, 50)
		r.expect(one, "copying.then(() => navigator.clipboard.readText())", "by button")
		r.expect(other, "navigator.clipboard.readText().catch(e => e.name)", "NotAllowedError")
		if got := paste(other); got != "" {
			r.Errorf("a session that copied nothing pastes %q", got)
		}
		r.value(other, `field.value = "by keys"; field.select()`)
		chord(other, "x")
		one.visit(crossSite(url))
		if got := paste(one) + ", " + paste(other); got != "by button, by keys" {
			r.Errorf("the sessions paste %q", got)
		}
	})
}

func TestPermissionsAndGeolocation(t *testing.T) {
	contract(t, func(r *rig) {
		const granted = `navigator.permissions.query({name: "notifications"}).then(p => p.state == "granted")`
		t := r.open(driver.Options{Permissions: []string{"geolocation", "notifications"}, Geolocation: &driver.Geolocation{Latitude: 48.85, Longitude: -2.5}})
		t.visit(r.serve(""))
		r.expect(t, `new Promise(r => navigator.geolocation.getCurrentPosition(p => r([p.coords.latitude, p.coords.longitude]), e => r(e.message)))`, "[48.85,-2.5]")
		r.expect(t, granted, "true")
		t.session.Close()
		r.expect(r.show(""), granted, "false")
	})
}

func TestClientHintsAndLanguage(t *testing.T) {
	contract(t, func(r *rig) {
		if r.subject != cdp {
			return // Playwright makes its own
		}
		url := r.handle(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprintf(w, "<title>%.2s</title>", request.Header.Get("Accept-Language"))
		})
		const hints = `navigator.userAgentData.getHighEntropyValues(["model"]).then(h => [document.title, h.brands.length > 0, h.mobile, h.model, !!h.platform].join())`
		for want, o := range map[string]driver.Options{
			"en,true,false,,true":       {},
			"de,true,false,,true":       {Locale: "de-DE"},
			"en,true,true,Pixel 7,true": {Mobile: true, UserAgent: "Mozilla/5.0 (Linux; Android 14; Pixel 7) Chrome/156.0 Mobile"},
		} {
			t := r.open(o)
			t.visit(url)
			r.expect(t, hints, want)
		}
	})
}
