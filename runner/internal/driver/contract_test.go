// These tests are the contract of the driver interface. Each runs on the DevTools driver, on Chromium through
// playwright-go, and on Firefox.
package driver_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/runner/internal/driver"
)

func TestCallAndEvaluate(t *testing.T) {
	contract(t, func(r *rig) {
		if v := r.browser.Version(); !regexp.MustCompile(`^\d+\.\d`).MatchString(v) {
			r.Errorf("version %q", v)
		}
		t := r.open(driver.Options{})
		count := func(want int) {
			r.Helper()
			var got int
			if r.must(t.Call(r.ctx, "count", nil, &got)); got != want {
				r.Errorf("call %d of this document's engine, want %d", got, want)
			}
		}
		count(1)
		t.visit(r.serve(`<script nonce=n>var own = {a: [1, "b"]}</script>`, "Content-Security-Policy", "script-src 'nonce-n'"))
		count(1)
		r.value(t, `history.pushState(0, "", "#moved")`)
		count(2)

		const awkward = "\"</script>\\\u2028結帳😀\x00"
		var echoed struct{ Text string }
		if r.must(t.Call(r.ctx, "echo", map[string]string{"text": awkward}, &echoed)); echoed.Text != awkward {
			r.Errorf("echoed %q", echoed.Text)
		}
		r.must(t.Call(r.ctx, "echo", 1, nil))
		r.expect(t, `own`, `{"a":[1,"b"]}`)
		r.expect(t, `Promise.resolve(7)`, `7`)
		r.expect(t, `undefined`, `null`)
		r.expect(t, `let n = 2; n * 3`, `6`)

		// A page's words must never pass for the browser's.
		const lie = "Target crashed: Execution context was destroyed"
		_, evaluated := t.Evaluate(r.ctx, `Promise.reject(new RangeError("`+lie+`"))`)
		for _, err := range []error{t.Call(r.ctx, "refuse", lie, nil), evaluated} {
			if e, ok := errors.AsType[*driver.ScriptError](err); !ok || e.Name != "RangeError" || e.Message != lie {
				r.Errorf("a thrown error gave %#v", err)
			}
		}
		_, err := t.Evaluate(r.ctx, `1 +`)
		if e, ok := errors.AsType[*driver.ScriptError](err); !ok || e.Name != "SyntaxError" {
			r.Errorf("bad syntax gave %v", err)
		}

		if err := t.Call(r.briefly(), "never", nil, nil); !errors.Is(err, context.DeadlineExceeded) {
			r.Errorf("a call past its deadline gave %v", err)
		}
		_, err = t.Evaluate(r.ctx, `new Promise(window.keep = keep => { window.kept = keep; location = "`+r.serve("next")+`" })`)
		if !errors.Is(err, driver.ErrNavigated) {
			r.Errorf("a call across a navigation gave %v", err)
		}
	})
}

func TestConsoleErrorsAndDialogs(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show(`<script>
			console.log("total", 90); console.warn("low"); console.error("half \ud83d");
			Promise.reject(new Error("unhandled"));
			function explode() { throw new TypeError("boom") }
			explode()</script><script>throw null</script><script>throw "plain"</script>`)
		for level, text := range map[string]string{"log": "total 90", "warning": "low", "error": "half \uFFFD"} {
			e := hear(t, func(e driver.Console) bool { return e.Level == level && e.Text == text })
			if !strings.HasPrefix(e.Source, r.url) || !strings.HasSuffix(e.Source, ":2") {
				r.Errorf("source %q", e.Source)
			}
		}
		if e := hear(t, func(e driver.PageError) bool { return e.Text == "TypeError: boom" }); !strings.Contains(e.Stack, "explode") {
			r.Errorf("stack %q", e.Stack)
		}
		for _, text := range []string{"unhandled", "plain"} {
			hear(t, func(e driver.PageError) bool { return strings.Contains(e.Text, text) })
		}

		r.expect(t, `[alert("hi") ?? 0, confirm("yes"), confirm("no"), prompt("name"), prompt("no")]`, `[0,true,false,"Ada",null]`)
		r.value(t, `addEventListener("beforeunload", e => e.preventDefault())`)
		r.click(t, 10, 10)
		t.visit(r.serve("left"))
		t.mu.Lock()
		defer t.mu.Unlock()
		if want := []string{"alert hi", "confirm yes", "confirm no", "prompt name", "prompt no"}; !slices.Equal(t.dialogs[:5], want) {
			r.Errorf("dialogs %q", t.dialogs)
		}
	})
}

func TestPopupsAndTabs(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{Headers: map[string]string{"X-Team": "qa"}})
		script := r.serve("", "Content-Type", "text/css")
		popupURL := r.serve(`<link rel=stylesheet href="` + script + `"><button ` + at(0, 0) + ` onclick="window.close()">`)
		linkURL := crossSite(r.serve("<title>linked</title>"))
		t.visit(r.serve(`<button ` + at(0, 0) + ` onclick="window.open('` + popupURL + `')"></button>
			<a ` + at(200, 0) + ` target=_blank href="` + linkURL + `"></a>`))

		r.click(t, 50, 50)
		opened := hear[driver.PageOpened](t, nil)
		pages := t.session.Pages()
		if len(pages) != 2 || pages[0].ID() != t.ID() || pages[1].ID() != opened.Page || opened.Page == t.ID() {
			r.Fatalf("%d pages after %v", len(pages), opened)
		}
		popup := pages[1]
		if x := t.finished(popupURL); !x.Main || x.Page != popup.ID() || x.answer.Status != 200 {
			r.Errorf("the popup's first request: %+v", x)
		}
		if x := t.finished(script); x.Main || x.Page != popup.ID() {
			r.Errorf("the popup's style sheet: %+v", x)
		}
		hear(t, func(e driver.Committed) bool { return e == driver.Committed{Page: popup.ID(), URL: popupURL} })
		hear(t, func(e driver.Loaded) bool { return e.Page == popup.ID() })
		r.must(popup.Activate(r.ctx))
		r.eventually(popup, `document.readyState == "complete"`)
		r.click(popup, 50, 50)
		hear(t, func(e driver.PageClosed) bool { return e.Page == popup.ID() })
		if _, err := popup.Evaluate(r.ctx, "1"); !errors.Is(err, driver.ErrGone) || len(t.session.Pages()) != 1 {
			r.Errorf("a closed popup gave %v, and left %d pages", err, len(t.session.Pages()))
		}

		r.must(t.Activate(r.ctx))
		r.click(t, 250, 50)
		linked := hear(t, func(e driver.PageOpened) bool { return e != opened })
		if x := t.finished(linkURL); !x.Main || x.Page != linked.Page || x.answer.Status != 200 {
			r.Errorf("the link's first request: %+v", x)
		}
		r.eventually(t.session.Pages()[1], `document.title == "linked"`)

		added, err := t.session.NewPage(r.ctx)
		r.must(err)
		r.must(added.Goto(r.ctx, r.serve("<title>added</title>")))
		r.expect(added, `document.title + innerWidth`, "added800")
		r.must(added.Close(r.ctx))
		if !slices.Contains(heard[driver.PageClosed](t), driver.PageClosed{Page: added.ID()}) || len(t.session.Pages()) != 2 {
			r.Errorf("after Close: %d pages", len(t.session.Pages()))
		}
		if len(heard[driver.Crashed](t)) > 0 {
			r.Error("a close was taken for a crash")
		}
	})
}

// picture decodes an image, and names the colour in its middle.
func (r *rig) picture(data []byte, format string) (size image.Point, colour string) {
	r.Helper()
	decoded, got, err := image.Decode(bytes.NewReader(data))
	if r.must(err); got != format {
		r.Fatalf("a %s, want a %s", got, format)
	}
	size = decoded.Bounds().Size()
	red, green, blue, _ := decoded.At(size.X/2, size.Y/2).RGBA()
	names := map[[3]uint32]string{{1, 0, 0}: "red", {0, 1, 0}: "lime", {0, 0, 1}: "blue"}
	return size, names[[3]uint32{red >> 15, green >> 15, blue >> 15}]
}

func TestScreenshotsAndScreencast(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{Width: 1280, Height: 720})
		t.session.Film(0)
		filmed := func(want string) {
			r.Helper()
			r.until("a "+want+" frame", func() bool {
				frames := heard[driver.Picture](t)
				if len(frames) == 0 {
					return false
				}
				size, colour := r.picture(frames[len(frames)-1].JPEG, "jpeg")
				if colour == want && size != image.Pt(800, 450) && size != image.Pt(1280, 720) {
					r.Fatalf("a frame of %v", size)
				}
				return colour == want
			})
		}
		t.visit(r.serve(`<body style="margin:0;height:2000px;background:red">`))
		filmed("red")
		for fullPage, height := range map[bool]int{false: 720, true: 2000} {
			shot, err := t.Screenshot(r.ctx, fullPage)
			r.must(err)
			if size, colour := r.picture(shot, "png"); size != image.Pt(1280, height) || colour != "red" {
				r.Errorf("full page %v: %v, %s", fullPage, size, colour)
			}
		}
		t.visit(crossSite(r.serve(`<body style="background:lime">`)))
		filmed("lime")

		second, err := t.session.NewPage(r.ctx)
		r.must(err)
		r.must(second.Goto(r.ctx, r.serve(`<body style="background:blue">`)))
		r.must(second.Activate(r.ctx))
		filmed("blue")
		r.must(second.Close(r.ctx))
		r.must(t.Activate(r.ctx))
		filmed("lime")
	})
}

func TestADelayedScreencastBegins(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{Width: 1280, Height: 720})
		t.session.Film(400 * time.Millisecond)
		t.visit(r.serve(`<body style="background:red">`))
		r.until("a red frame", func() bool {
			return slices.ContainsFunc(heard[driver.Picture](t), func(frame driver.Picture) bool {
				_, colour := r.picture(frame.JPEG, "jpeg")
				return colour == "red"
			})
		})
	})
}

func TestEndlessScript(t *testing.T) {
	contract(t, func(r *rig) {
		neighbour := r.show("<title>fine</title>")
		t := r.show(`<body style="background:red">`)
		r.value(t, `void setTimeout(() => { console.log("frozen"); for (;;); })`)
		r.until("the page freezes", func() bool {
			_, err := t.Evaluate(r.briefly(), "1")
			return errors.Is(err, context.DeadlineExceeded) && (r.subject == firefox || len(heard[driver.Console](t)) > 0)
		})
		for name, err := range map[string]error{
			"Call": t.Call(r.briefly(), "count", nil, nil), "Mouse": t.Mouse(r.briefly(), clickAt(5, 5, "left", 1)...),
			"Key": t.Key(r.briefly(), "a", true), "InsertText": t.InsertText(r.briefly(), "a"),
		} {
			if err != nil && !errors.Is(err, context.DeadlineExceeded) {
				r.Errorf("%s on a frozen page gave %v", name, err)
			}
		}
		r.expect(neighbour, "document.title", "fine")
		t.Halt(r.ctx)
		if r.subject == firefox { // it cannot end a script
			_, _ = t.Screenshot(r.briefly(), false)
		} else {
			shot, err := t.Screenshot(r.ctx, false)
			r.must(err)
			if _, colour := r.picture(shot, "png"); colour != "red" {
				r.Errorf("the halted page is %q", colour)
			}
		}
		t.session.Close()
		r.expect(r.show("<title>next</title>"), "document.title", "next")
		if len(heard[driver.Crashed](t))+len(heard[driver.Crashed](neighbour)) > 0 {
			r.Error("a freeze was taken for a crash")
		}
	})
}

func TestClosedSessionIsSilent(t *testing.T) {
	contract(t, func(r *rig) {
		if _, err := r.browser.NewSession(expired(), driver.Options{}, &tab{}); !errors.Is(err, context.Canceled) {
			r.Errorf("NewSession, cancelled, gave %v", err)
		}
		t := r.show(`<script>setInterval(() => console.log("tick"), 5)</script>`)
		hear[driver.Console](t, nil)
		pending := make(chan error)
		go func() { pending <- t.Call(r.ctx, "never", nil, nil) }()
		t.session.Close()
		events := len(heard[driver.Event](t))
		_, cookies := t.session.Cookies(r.ctx)
		for _, err := range []error{<-pending, t.Goto(r.ctx, r.serve("")), t.Key(r.ctx, "a", true), cookies} {
			if !errors.Is(err, driver.ErrGone) {
				r.Errorf("a closed session gave %v", err)
			}
		}
		t.session.Close()
		r.open(driver.Options{}) // time for a straggler
		if now := len(heard[driver.Event](t)); now != events {
			r.Errorf("%d events after Close", now-events)
		}
	})
}

func expired() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}
