package page_test

import (
	"strings"
	"testing"
	"time"

	"retrial/runner/internal/page"
)

// ordinaryScenes are pages on which a person has no trouble, and a pointer at the middle of a still box does.
func ordinaryScenes() []scene {
	const (
		ticked = "t.checked"
		label  = `<label for="t" style="padding:10px">Gift wrap</label>`
		hit    = `onclick="log('click'); return false"`
		image  = `<img usemap="#m" width="200" height="100" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`
		bars   = `<p style="position:fixed;inset:0 0 auto;height:80px;margin:0"><p style="position:fixed;inset:130px 0 0;margin:0"></p>`
	)
	click, check := verb("click"), verb("check")
	box := func(style string) string { return `<input id="t" type="checkbox" style="` + style + `">` }
	svg := func(content string) string {
		return `<svg width="300" height="200" fill="none" stroke="black" stroke-width="6">` + content + `</svg>`
	}
	at := func(x, y float64) page.Action { return page.Action{Verb: "click", Position: &page.Point{X: x, Y: y}} }
	const canvas = `<canvas id="t" style="margin:3.4px;border:7px solid;width:3000px;height:3000px" onclick="log(event.offsetX + ',' + event.offsetY)"></canvas>`
	return []scene{
		{name: "check a clipped box", markup: box("position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)") + label, action: check, read: ticked, want: "true", firefox: true},
		{name: "check a box that is not displayed", markup: box("display:none") + gap + label, action: check, read: ticked, want: "true"},
		{name: "click a box off the screen", markup: box("position:fixed;left:-999px") + label, action: click, read: ticked, want: "true"},
		{name: "check a box under its picture", markup: `<label>` + box("") + `<b style="position:absolute;inset:0"></b></label>`, action: check, read: ticked, want: "true"},
		{name: "check a hidden box whose label is covered", markup: box("display:none") + label + veil, action: check, fails: page.Obscured, read: ticked, want: "false"},
		{name: "check beside a link in the label", markup: `<label id="t"><input id="c" type="checkbox"> I accept <a href="#" onclick="log('link')">the general terms of sale</a> now</label>`,
			action: check, read: "words + c.checked", want: "true"},

		{name: "pulses", markup: `<style>#t{animation:p .3s infinite alternate}@keyframes p{to{scale:1.2}}</style>` + button, action: click, want: "click"},
		{name: "shaken by a script", markup: button + `<script>(function step(now) { t.style.translate = Math.sin(now / 50) * 3 + 'px'; requestAnimationFrame(step) })(0)</script>`, action: click, want: "click"},
		{name: "a straight line", markup: svg(`<path id="t" d="M10 50H290" ` + hit + `/>`), action: click, want: "click", firefox: true},
		{name: "a group with a bent line", markup: gap + svg(`<g id="t" transform="scale(.5)" `+hit+`><path d="M10 10V190H290"/></g>`), action: click, want: "click"},
		{name: "a line that is not drawn", markup: svg(`<path id="t" d="M10 50H290" stroke="none"/>`), action: click, fails: page.Hidden},
		{name: "an image map", markup: gap + image + `<map name="m"><area id="t" shape="circle" coords="150,30,10" href="#" ` + hit + `></map>`, action: click, want: "click", firefox: true},
		{name: "a hollow part of an image map", markup: image + `<map name="m"><area id="t" shape="poly" coords="0,0,20,0,20,80,200,80,200,100,0,100" href="#" ` + hit + `></map>`, action: click, want: "click"},
		{name: "between two fixed bars", markup: bars + gap + button + gap, action: click, want: "click"},
		{name: "in a frame between two fixed bars", markup: bars + gap + `<iframe id="f" srcdoc="<input id=t type=checkbox>"></iframe>` + gap,
			locator: inFrames(css("#t"), "#f"), action: check, read: "f.contentDocument.all.t.checked", want: "true"},
		{name: "in a lazy frame", markup: strings.Repeat(gap, 6) + `<iframe id="f" loading="lazy" src="` + serve(button) + `"></iframe>`,
			locator: inFrames(css("#t"), "#f"), action: click, read: "f.contentWindow.eval('words.join()')", want: "click", firefox: true},
		{name: "at a position", markup: canvas, action: at(30, 40), want: "30,40", firefox: true},
		{name: "at a position out of view", markup: canvas, action: at(2500, 2000), want: "2500,2000"},
		{name: "at a position beside the element", markup: button, action: at(300, 0), fails: page.Obscured},
		{name: "drag between positions", markup: `<p id="t" style="height:200px" onmousedown="log(event.offsetX)" onmouseup="log(event.offsetY)"></p>`,
			action: page.Action{Verb: "drag", To: css("#t"), Position: &page.Point{X: 20, Y: 20}, ToPosition: &page.Point{X: 90, Y: 150}}, want: "20 150"},

		{name: "fill a field that focus reformats", markup: `<input id="t" value="1,200" onfocus="queueMicrotask(() => value = '1200')">`, action: enter("fill", "45"), read: "t.value", want: "45", firefox: true},
		{name: "clear a field that focus reformats", markup: `<input id="t" value="1,200" onfocus="queueMicrotask(() => value = '1200')">`, action: enter("fill", ""), read: "t.value"},
		{name: "fill a field that focus locks", markup: `<input id="t" onfocus="readOnly = true">`, action: enter("fill", "x"), fails: page.ReadOnly, firefox: true},
		{name: "fill a field that focus unlocks", markup: `<input id="t" readonly onfocus="readOnly = false">`, action: enter("fill", "x"), read: "t.value", want: "x"},
		{name: "fill a field that hands the focus to a button", markup: `<input id="t" onfocus="queueMicrotask(() => { getSelection().empty(); b.focus() })"><button id="b"></button>`,
			action: enter("fill", "x"), fails: page.Unfit, received: "did not take"},
		{name: "fill a field that filters its text", markup: `<input id="t" onbeforeinput="log(event.data); return false">`, action: enter("fill", "x"), want: "x"},
		{name: "fill a time with zero seconds", markup: `<input id="t" type="datetime-local">`, action: enter("fill", "2030-01-31T10:15:00"), read: "t.value", want: "2030-01-31T10:15"},
		{name: "fill a range beyond its end", markup: `<input id="t" type="range">`, action: enter("fill", "150"), fails: page.Unfit, atOnce: true},
		{name: "type into a read-only field", markup: `<textarea id="t" readonly></textarea>`, action: enter("type", "x"), fails: page.ReadOnly},
		{name: "type into text while a field has the focus", markup: `<p id="t">x</p><input id="i"><script>i.focus()</script>`, action: enter("type", "x"), fails: page.Unfit, read: "i.value"},
	}
}

func TestTypingGoesOnInDesignMode(t *testing.T) {
	tab := open(t, `<iframe id="f"></iframe><script>f.contentDocument.body.innerHTML = "<p>old</p>"; f.contentDocument.designMode = "on"</script>`)
	for _, action := range []page.Action{enter("fill", "Hello"), enter("type", " there")} {
		_, err := page.Act(within(t, patient), tab, inFrames(css("body"), "#f"), action)
		must(t, err)
	}
	if got := evaluate(t, tab, "f.contentDocument.body.textContent"); got != "Hello there" {
		t.Errorf("the editor has %q", got)
	}
}

func TestACheckThatLeavesThePageMustStillTick(t *testing.T) {
	elsewhere, ticked := serve("elsewhere"), serve(`<input id="t" type="checkbox" checked>`)
	for handler, passes := range map[string]bool{
		`onchange="location = '` + elsewhere + `'"`:              true,
		`onclick="location = '` + ticked + `'; return false"`:    true,
		`onclick="location = '` + elsewhere + `'; return false"`: false,
	} {
		tab := open(t, `<input id="t" type="checkbox" `+handler+`>`)
		if passes {
			_, err := page.Act(within(t, patient), tab, css("#t"), verb("check"))
			must(t, err)
		} else if _, err := page.Act(within(t, 1500*time.Millisecond), tab, css("#t"), verb("check")); !failureOf(t, err, page.Unfit).Acted {
			t.Errorf("got %v", err)
		}
		must(t, page.Expect(within(t, patient), tab, css("#t:not([checked])"), []page.Matcher{matcher("toBeHidden")}))
	}
}

func TestFieldsNamedLikeTheFormsMembers(t *testing.T) {
	for _, browser := range []string{"chromium", "firefox"} {
		tab := visit(t, browser, serve(`<form name="body" aria-label="Scores" onsubmit="log(n.value); return false">
			<label>Played <input id="n"></label><button>Save</button></form><script>
			for (const name in document.createElement("form")) n.before(Object.assign(document.createElement("input"), {name, type: "hidden"}))</script>`))
		field := inside(by("role", "form"), by("label", "Played"))[0]
		_, err := page.Act(within(t, patient), tab, field, page.Action{Verb: "fill", Text: "3", Snapshot: true})
		must(t, err)
		_, err = page.Act(within(t, patient), tab, by("text", "Save"), page.Action{Verb: "click", Snapshot: true})
		must(t, err)
		must(t, page.Expect(within(t, patient), tab, css("form:visible"), []page.Matcher{matcher("toHaveText", "Played Save"), matcher("toBeEnabled")}))
		outline, err := page.AriaSnapshot(within(t, patient), tab, nil)
		if got := logged(t, tab); got != "3" || !strings.Contains(outline, `form "Scores"`) {
			t.Errorf("%s: the page has %q, and reads %s (%v)", browser, got, outline, err)
		}
	}
}

func TestScroll(t *testing.T) {
	tab := open(t, `<div id="list"><div id="box" style="height:200px;overflow:auto"><div id="rows" style="height:2000px;position:relative"></div></div></div>`+
		gap+`<p id="end">End</p><script>
		(box.onscroll = () => rows.innerHTML = [0, 1, 2, 3, 4, 5].map(i => i + (box.scrollTop / 40 | 0))
			.map(n => '<p style="position:absolute;margin:0;top:' + n * 40 + 'px">Row ' + n + '.</p>').join(""))()
		onscroll = () => scrollY > 1500 && soon(() => end.insertAdjacentHTML("afterend", "<p>More</p>"))</script>`)
	inView := func(locator *page.Locator) error {
		return page.Expect(within(t, 0), tab, locator, []page.Matcher{matcher("toBeInViewport")})
	}
	for _, c := range []struct{ sought, edge string }{{"Row 30.", ""}, {"Row 20.", "top"}, {"Row 2.", ""}} {
		must(t, page.Scroll(within(t, patient), tab, css("#list"), by("text", c.sought), c.edge))
		must(t, inView(by("text", c.sought)))
	}
	must(t, page.Scroll(within(t, patient), tab, css("#box"), nil, "bottom"))
	must(t, inView(by("text", "Row 49.")))
	if f := failureOf(t, page.Scroll(within(t, brief), tab, css("#box"), css("#end"), ""), page.Missing); !f.To {
		t.Errorf("what lies outside the list: %+v", f)
	}
	if f := failureOf(t, page.Scroll(within(t, brief), tab, css("#none"), css("#end"), ""), page.Missing); f.To {
		t.Errorf("a missing list: %+v", f)
	}
	failureOf(t, inView(css("#end")), page.Mismatch)
	must(t, page.Scroll(within(t, patient), tab, nil, by("text", "More"), ""))
	must(t, page.Scroll(within(t, patient), tab, css("#box"), nil, ""))
	must(t, inView(css("#box")))
}

func TestBannersAreDismissedOnlyWhenInTheWay(t *testing.T) {
	const accept = `<button id="ok" onclick="log('accept'); b.remove()">Accept</button>`
	dismissed := 0
	banners := page.Banners{Buttons: []*page.Locator{css("#ok"), inFrames(css("#ok"), "#b")}, Dismissed: func(int) { dismissed++ }}
	for _, c := range []struct{ markup, want string }{
		{button + `<p id="b">` + accept + `</p>`, "click"},
		{button + `<p id="b" style="position:fixed;inset:0;margin:0">` + accept + `</p>`, "accept click"},
		{`<p id="m" aria-hidden="true">` + button + `</p><p id="b" role="dialog" onclick="m.ariaHidden = null">` + accept + `</p>`, "accept click"},
		{button + `<iframe id="b" style="position:fixed;inset:0" srcdoc="<button id=ok onclick='parent.b.remove()'>Accept</button>"></iframe>`, "click"},
	} {
		tab := open(t, c.markup)
		_, err := page.Act(page.WithBanners(within(t, patient), banners), tab, &page.Locator{Kind: "role", Value: literal("button"), Name: new(literal("Go"))}, verb("click"))
		if got := logged(t, tab); err != nil || got != c.want {
			t.Errorf("%s: the page has %q (%v)", c.markup, got, err)
		}
	}
	tab := open(t, `<p id="b" role="dialog">`+accept+`</p>`)
	failureOf(t, page.Expect(page.WithBanners(within(t, 400*time.Millisecond), banners), tab, css("#b"), []page.Matcher{matcher("toBeHidden")}), page.Mismatch)
	if dismissed != 3 {
		t.Errorf("%d dismissals were told", dismissed)
	}
}

func TestStylesAndRanges(t *testing.T) {
	tab := open(t, `<p id="t" style="color:#f00">x</p><p>y</p>`)
	for _, c := range []struct {
		selector string
		matcher  page.Matcher
		fails    string
	}{
		{"#t", style("color", "red"), ""}, {"#t", not(style("color", "#f00")), page.Mismatch}, {"#t", not(style("colour", "red")), page.Invalid},
		{"p", matcher("toHaveCount", "2", ""), ""}, {"p", matcher("toHaveCount", "", "2"), ""},
		{"p", matcher("toHaveCount", "3", "9"), page.Mismatch}, {"p", matcher("toHaveCount", "", "0"), page.Mismatch},
	} {
		if err := page.Expect(within(t, 0), tab, css(c.selector), []page.Matcher{c.matcher}); c.fails == "" {
			must(t, err)
		} else {
			failureOf(t, err, c.fails)
		}
	}
}
