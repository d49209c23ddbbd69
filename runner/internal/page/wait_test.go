package page_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

func TestNavigatingIsReported(t *testing.T) {
	next := serve("next")
	file := handle(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "application/zip") })
	click := verb("click")
	for _, c := range []struct {
		name, markup string
		action       page.Action
		want         bool
	}{
		{"link", `<a id="t" href="NEXT">x</a>`, click, true},
		{"script", `<button id="t" onclick="location.href = 'NEXT'">x</button>`, click, true},
		{"reload", `<button id="t" onclick="location.reload()">x</button>`, click, true},
		{"form", `<form action="NEXT"><button id="t">x</button></form>`, click, true},
		{"Enter in a form", `<form action="NEXT" method="post"><input id="t"></form>`, enter("press", "Enter"), true},
		{"select that submits", `<form action="NEXT"><select id="t" onchange="form.submit()"><option>a<option>b</select></form>`, choose("select", "b"), true},
		{"checkbox that submits", `<form action="NEXT"><input id="t" type="checkbox" onclick="form.submit(); return false"></form>`, verb("check"), true},
		{"link out of a frame", iframe("", `<a id="t" target="_top" href="`+next+`">x</a>`), click, true},
		{"link in a frame", iframe("", `<a id="t" href="`+next+`">x</a>`), click, false},
		{"prevented link", `<a id="t" href="NEXT">x</a><script>onclick = () => false</script>`, click, false},
		{"prevented form", `<form action="NEXT" onsubmit="return false"><button id="t">x</button></form>`, click, false},
		{"invalid form", `<form action="NEXT"><input required><button id="t">x</button></form>`, click, false},
		{"dialog form", `<dialog open><form method="dialog"><button id="t">x</button></form></dialog>`, click, false},
		{"fragment", `<a id="t" href="#more">x</a>`, click, false},
		{"pushState", `<button id="t" onclick="history.pushState(0, '', 'NEXT')">x</button>`, click, false},
		{"intercepted", `<a id="t" href="NEXT">x</a><script>navigation.onnavigate = e => e.intercept()</script>`, click, false},
		{"javascript link", `<a id="t" href="javascript:void 0">x</a>`, click, false},
		{"download", `<a id="t" download href="` + file + `">x</a>`, click, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			tab, target := open(t, strings.ReplaceAll(c.markup, "NEXT", next)+`<script>document.title = "first"</script>`), css("#t")
			if strings.Contains(c.name, "frame") {
				target = inFrames(target, "#f")
			}
			outcome, err := page.Act(within(t, patient), tab, target, c.action)
			if err != nil || outcome.Navigating != c.want {
				t.Fatalf("got %+v, %v", outcome, err)
			}
			if c.want && c.name != "reload" {
				must(t, page.Expect(within(t, patient), tab, by("text", "next"), []page.Matcher{matcher("toBeVisible")}))
			}
		})
	}
}

func TestClickThatLeadsToASilentServerSucceeds(t *testing.T) {
	url, _ := silentAddress(t)
	tab := ownTab(t, desktop, `<a id="t" href="`+url+`">x</a>`)
	if outcome, err := page.Act(within(t, brief), tab, css("#t"), verb("click")); err != nil || !outcome.Navigating {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestClickThatClosesItsPageSucceeds(t *testing.T) {
	session := newSession(t, *browserName, desktop)
	defer session.Close()
	opener := session.Pages()[0]
	must(t, opener.Goto(within(t, patient), serve(`<button id="t" onclick="window.open('`+serve(`<button id="t" onclick="opener.document.title = 'closed'; window.close()">x</button>`)+`')">x</button>`)))
	_, err := page.Act(within(t, patient), opener, css("#t"), verb("click"))
	must(t, err)
	for ctx := within(t, patient); len(session.Pages()) < 2 && ctx.Err() == nil; {
		evaluate(t, opener, "0")
	}
	_, err = page.Act(within(t, patient), session.Pages()[1], css("#t"), verb("click"))
	must(t, err)
	must(t, page.Expect(within(t, patient), opener, nil, []page.Matcher{matcher("toHaveTitle", "closed")}))
}

func redirecting(to string) string {
	return `<script>soon(() => location.href = "` + to + `")</script>`
}

func TestWaitsSurviveNavigations(t *testing.T) {
	first := redirecting(crossSite(serve(redirecting(serve(button)))))
	tab := open(t, first)
	_, err := page.Act(within(t, patient), tab, css("#t"), verb("click"))
	must(t, err)
	if got := logged(t, tab); got != "click" {
		t.Errorf("the page has %q", got)
	}
	must(t, page.Expect(within(t, patient), open(t, first), css("#t"), []page.Matcher{matcher("toHaveText", "Go")}))
}

// watched lists the round trips to a page.
type watched struct {
	driver.Page
	calls []string
}

func (w *watched) Call(ctx context.Context, method string, argument, result any) error {
	w.calls = append(w.calls, method)
	return w.Page.Call(ctx, method, argument, result)
}

func (w *watched) Mouse(ctx context.Context, events ...driver.Mouse) error {
	w.calls = append(w.calls, "Mouse")
	return w.Page.Mouse(ctx, events...)
}

func TestRoundTrips(t *testing.T) {
	tab := &watched{Page: open(t, button)}
	_, err := page.Act(within(t, patient), tab, by("role", "button"), verb("click"))
	must(t, err)
	must(t, page.Expect(within(t, patient), tab, css("#t"), []page.Matcher{matcher("toBeVisible"), matcher("toHaveText", "Go")}))
	failureOf(t, page.Expect(within(t, 0), tab, css("#none"), []page.Matcher{matcher("toBeVisible")}), page.Missing)
	if want := []string{"ready", "Mouse", "finish", "expect", "expect"}; !slices.Equal(tab.calls, want) {
		t.Errorf("got %v, want %v", tab.calls, want)
	}
}

func TestNeverSeen(t *testing.T) {
	const show = `const t = document.body.appendChild(document.createElement("p")); t.id = "t"; `
	leave := `location.href = "` + serve("empty") + `"`
	for name, c := range map[string]struct {
		script string
		never  bool
	}{
		"there for one task":             {show + `setTimeout(() => t.remove())`, false},
		"there just before a navigation": {show + leave, false},
		"in neither of two documents":    {leave, true},
	} {
		script := `<body><script>addEventListener("waiting", () => {` + c.script + `}, {once: true})</script>`
		for step, run := range map[string]func(driver.Page) error{
			"action": func(tab driver.Page) error {
				_, err := page.Act(within(t, 2*brief), tab, css("#t"), verb("click"))
				return err
			},
			"assertion": func(tab driver.Page) error {
				return page.Expect(within(t, 2*brief), tab, css("#t"), []page.Matcher{matcher("toHaveText", "x")})
			},
		} {
			tab := open(t, script)
			must(t, tab.Call(within(t, patient), "announceWaits", nil, nil))
			var failure *page.Failure
			if err := run(tab); !errors.As(err, &failure) || failure.NeverSeen != c.never {
				t.Errorf("%s, %s: got %#v", name, step, err)
			}
			if strings.Contains(c.script, leave) {
				must(t, page.Expect(within(t, patient), tab, css("body"), []page.Matcher{matcher("toHaveText", "empty")}))
			}
		}
	}
}

func TestExpiredDeadlineStillLooksOnce(t *testing.T) {
	tab := open(t, button)
	ctx := within(t, -time.Minute)
	must(t, page.Expect(ctx, tab, css("#t"), []page.Matcher{matcher("toBeVisible")}))
	if f := failureOf(t, page.Expect(ctx, tab, css("#t"), []page.Matcher{matcher("toBeHidden")}), page.Mismatch); !f.Waited || f.NeverSeen {
		t.Errorf("got %+v", f)
	}
	_, err := page.Act(ctx, tab, css("#t"), verb("click"))
	if got := logged(t, tab); err != nil || got != "click" {
		t.Errorf("the page has %q, %v", got, err)
	}
}

func TestFrozenPageIsNoAnswer(t *testing.T) {
	tab := ownTab(t, desktop, `<button id="t" onclick="for (;;);">x</button>`)
	defer tab.Halt(within(t, patient))
	_, err := page.Act(within(t, brief), tab, css("#t"), verb("click"))
	failureOf(t, err, page.NoAnswer)
	if f := failureOf(t, page.Expect(within(t, 0), tab, css("#none"), []page.Matcher{matcher("toBeHidden")}), page.NoAnswer); f.NeverSeen {
		t.Errorf("got %+v", f)
	}
}

func TestActsInABackgroundTab(t *testing.T) {
	session := newSession(t, *browserName, desktop)
	defer session.Close()
	back := session.Pages()[0]
	must(t, back.Goto(within(t, patient), serve(button)))
	front, err := session.NewPage(within(t, patient))
	must(t, err)
	must(t, front.Activate(within(t, patient)))
	_, err = page.Act(within(t, patient), back, css("#t"), verb("click"))
	if got := logged(t, back); err != nil || got != "click" {
		t.Errorf("the page has %q, %v", got, err)
	}
}

func TestActsWithoutAnimationFrames(t *testing.T) {
	tab := open(t, button)
	must(t, tab.Call(within(t, patient), "stopFrames", nil, nil))
	_, err := page.Act(within(t, patient), tab, css("#t"), verb("click"))
	if got := logged(t, tab); err != nil || got != "click" {
		t.Errorf("the page has %q, %v", got, err)
	}
}
