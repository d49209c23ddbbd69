package page_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

// scene is an action on the element #t of a page, and what must come of it.
type scene struct {
	name     string
	markup   string
	action   page.Action
	locator  *page.Locator // in place of #t
	want     string        // the page's log afterwards
	read     string        // an expression to compare with want, in place of the log
	fails    string        // the kind of failure
	atOnce   bool          // that failure comes without a wait
	received string        // part of what it reports
	firefox  bool          // part of the subset that always runs on Firefox too
}

func verb(name string) page.Action        { return page.Action{Verb: name} }
func enter(name, text string) page.Action { return page.Action{Verb: name, Text: text} }

func choose(name string, values ...string) page.Action {
	return page.Action{Verb: name, Values: values}
}

func allScenes(t *testing.T) (scenes []scene) {
	for _, group := range [][]scene{pointerScenes(), frameScenes(), fieldScenes(), dragScenes(), uploadScenes(t), ordinaryScenes()} {
		scenes = append(scenes, group...)
	}
	return scenes
}

func TestActions(t *testing.T) {
	for _, s := range allScenes(t) {
		t.Run(s.name, func(t *testing.T) { s.play(t, *browserName) })
	}
}

func TestActionsOnFirefox(t *testing.T) {
	for _, s := range allScenes(t) {
		if s.firefox {
			t.Run(s.name, func(t *testing.T) { s.play(t, "firefox") })
		}
	}
}

func (s scene) play(t *testing.T, browser string) {
	tab := visit(t, browser, serve(s.markup))
	if s.locator == nil {
		s.locator = css("#t")
	}
	wait := patient
	if s.fails != "" && !s.atOnce {
		wait = brief
	}
	outcome, err := page.Act(within(t, wait), tab, s.locator, s.action)
	if s.fails == "" {
		must(t, err)
	} else if f := failureOf(t, err, s.fails); f.Waited == s.atOnce || !strings.Contains(f.Received, s.received) || f.NeverSeen != (s.fails == page.Missing && !f.Frame) {
		t.Errorf("got %+v", f)
	}
	if outcome.Navigating {
		t.Error("it reports a navigation")
	}
	got := logged(t, tab)
	if s.read != "" {
		got = evaluate(t, tab, s.read)
	}
	if got != s.want {
		t.Errorf("the page has %q, want %q", got, s.want)
	}
}

const (
	button = `<button id="t" onclick="log(event.isTrusted ? 'click' : 'fake')">Go</button>`
	veil   = `<div id="veil" style="position:fixed;inset:0" onmousedown="log('veil')" onclick="log('veil')"></div>`
	gap    = `<div style="height:2000px"></div>`
)

func pointerScenes() []scene {
	click := verb("click")
	return []scene{
		{name: "click", markup: button, action: click, want: "click", firefox: true},
		{name: "double click", markup: `<p id="t" onclick="log(event.detail)" ondblclick="log('double')">x</p>`, action: verb("dblclick"), want: "1 2 double", firefox: true},
		{name: "right click with a modifier", markup: `<p id="t" oncontextmenu="log(event.ctrlKey); return false">x</p><script>onkeyup = e => log(e.key)</script>`,
			action: page.Action{Verb: "click", Button: "right", Modifiers: []string{"Control"}}, want: "true Control"},
		{name: "hover over what is disabled", markup: `<p id="t" role="button" aria-disabled="true" onmouseenter="log('over')" onclick="log('click')">x</p>`, action: verb("hover"), want: "over"},
		{name: "appears late", markup: "<body><script>soon(() => document.body.innerHTML = `" + button + "`)</script>", action: click, want: "click"},
		{name: "appears late in a shadow root", markup: "<p id=h></p><script>const root = h.attachShadow({mode: 'open'}); soon(() => root.innerHTML = `" + button + "`)</script>", action: click, want: "click"},
		{name: "shown late by a style sheet", markup: `<style>#t{display:none}</style>` + button + `<script>soon(() => document.styleSheets[0].deleteRule(0))</script>`, action: click, want: "click"},
		{name: "enabled late", markup: `<fieldset id="f" disabled>` + button + `</fieldset><script>soon(() => f.disabled = false)</script>`, action: click, want: "click"},
		{name: "uncovered late", markup: button + veil + `<script>soon(() => veil.remove())</script>`, action: click, want: "click"},
		{name: "moves and then rests", markup: `<div id="m" style="position:relative">` + button + `</div><script>let x = 0;
			(function step() { m.style.left = (x += 1) + 'px'; x < 15 ? requestAnimationFrame(step) : log('rests') })()</script>`, action: click, want: "rests click"},
		{name: "replaced in each frame for a while", markup: `<div id="m">` + button + `</div><script>let n = 0;
			(function step() { m.innerHTML += ''; ++n < 15 ? requestAnimationFrame(step) : log('rests') })()</script>`, action: click, want: "rests click"},
		{name: "replaced as the pointer arrives", markup: `<div id="m" onmousemove="m.onmousemove = null; m.innerHTML += ''">` + button + `</div>`, action: click, want: "click"},
		{name: "covered as the pointer arrives", markup: button + veil + `<script>veil.hidden = true;
			t.onmousemove = () => { t.onmousemove = null; veil.hidden = false; soon(() => veil.remove()) }</script>`, action: click, want: "click", firefox: true},
		{name: "covered by its own press", markup: `<button id="t" onmousedown="log('down'); veil.hidden = false">x</button>` + veil + `<script>veil.hidden = true</script>`, action: click, want: "down"},
		{name: "removed by its click", markup: `<button id="t" onclick="log('click'); t.outerHTML += ''">x</button>`, action: click, want: "click"},
		{name: "events are kept from the window", markup: button + `<script>for (const type of ['pointerdown', 'mousedown', 'click'])
			addEventListener(type, e => { e.stopImmediatePropagation(); log(type) }, true)</script>`, action: click, want: "pointerdown mousedown click"},
		{name: "far below", markup: `<style>html{scroll-behavior:smooth}</style>` + gap + button + gap, action: click, want: "click"},
		{name: "deep in a scrolling box", markup: `<div style="height:100px;overflow:auto"><div style="height:300px"></div>` + button + gap + `</div>`, action: click, want: "click"},
		{name: "under a tall sticky bar", markup: `<div style="position:fixed;inset:0 0 100px" onclick="log('bar')"></div>` + gap + button + gap, action: click, want: "click"},
		{name: "under a tall sticky footer", markup: `<div style="position:fixed;inset:100px 0 0" onclick="log('bar')"></div>` + gap + button + gap, action: click, want: "click"},
		{name: "larger than the window", markup: `<div id="t" style="width:3000px;height:3000px" onclick="log('click')"></div>`, action: click, want: "click"},
		{name: "one pixel", markup: `<div id="t" style="margin:10.5px;width:1px;height:1px" onclick="log('click')"></div>`, action: click, want: "click"},
		{name: "a link over two lines", markup: `<p style="width:200px;line-height:4"><b style="padding-left:160px"></b><span id="t" onclick="log('click')">one two</span></p>`, action: click, want: "click"},
		{name: "text in a button that takes no events", markup: `<button onclick="log('click')"><b id="t" style="pointer-events:none">x</b></button>`, action: click, want: "click"},
		{name: "no box of its own", markup: `<div><span id="t" style="display:contents" onclick="log('click')">text</span></div>`, action: click, want: "click"},
		{name: "slotted text in a shadow button", markup: `<div><template shadowrootmode="open"><button id="t" onclick="log('click')"><slot></slot></button></template>Some text</div>`, action: click, want: "click", firefox: true},
		{name: "disabled as the pointer arrives", markup: button + `<script>t.onmousemove = () => { t.onmousemove = null; t.disabled = true; soon(() => t.disabled = false) }</script>`, action: click, want: "click"},
		{name: "covered by an iframe as the pointer arrives", markup: button + `<iframe id="f" hidden style="position:fixed;inset:0"></iframe><script>
			t.onmousemove = () => { t.onmousemove = null; f.hidden = false; f.contentWindow.onmouseup = () => f.remove(); setTimeout(() => f.remove(), 500) }</script>`, action: click, want: "click"},
		{name: "an iframe as the target", markup: `<iframe id="t"></iframe><script>t.contentWindow.onclick = () => log('click')</script>`, action: click, want: "click"},
		{name: "globals with well-known names", markup: button + `<script>var parent = 1, navigation = {}; function Node() {}</script>`, locator: by("text", "Go"), action: click, want: "click", firefox: true},

		{name: "missing", action: click, fails: page.Missing},
		{name: "hidden", markup: `<div hidden>` + button + `</div>`, action: click, fails: page.Hidden},
		{name: "out of reach", markup: `<div style="position:fixed;left:-500px">` + button + `</div>`, action: click, fails: page.Hidden, received: "outside the viewport"},
		{name: "disabled by ARIA", markup: `<div aria-disabled="true">` + button + `</div>`, action: click, fails: page.Disabled},
		{name: "label of a disabled field", markup: `<label id="t">x <input disabled></label>`, action: click, fails: page.Disabled},
		{name: "covered", markup: button + veil, action: click, fails: page.Obscured, received: `<div id="veil">`},
		{name: "behind a modal dialog", markup: button + `<dialog id="d">Wait</dialog><script>d.showModal()</script>`, action: click, fails: page.Obscured, received: "dialog"},
		{name: "always covered as the pointer arrives", markup: `<div id="w">` + button + `</div>` + veil + `<script>veil.hidden = true; w.onmousemove = () => veil.hidden = false</script>`, action: click, fails: page.Obscured, received: "veil"},
		{name: "never rests", markup: `<style>#t{animation:m 3s linear infinite}@keyframes m{to{translate:700px}}</style>` + button + `<script>t.getAnimations()[0].startTime = -1000</script>`, action: click, fails: page.Unstable},
		{name: "several", markup: button + button, action: click, fails: page.Ambiguous, atOnce: true, received: "2 elements"},
		{name: "bad selector", locator: css("button:::["), action: click, fails: page.Invalid, atOnce: true, received: "button:::["},
		{name: "bad selector in what is missing", locator: inside(css("#none"), css("a >> b"))[0], action: click, fails: page.Invalid, atOnce: true, received: "within"},
		{name: "unknown role", locator: by("role", "buton"), action: click, fails: page.Invalid, atOnce: true, received: "buton"},
		{name: "bad regex", locator: &page.Locator{Kind: "text", Value: regex("(", "")}, action: click, fails: page.Invalid, atOnce: true, received: "/(/"},
		{name: "unknown verb", markup: button, action: verb("survey"), fails: page.Invalid, atOnce: true},
	}
}

// iframe shows markup from another site, in a frame #f that has a border and padding.
func iframe(style, markup string) string {
	return `<iframe id="f" style="border:15px solid;padding:20px;width:400px;height:300px;` + style + `" src="` + crossSite(serve(markup)) + `"></iframe>`
}

func frameScenes() []scene {
	// What happens in a frame of another site comes to the main page's log as a message, so it is awaited.
	const (
		small  = `<button id="t" style="margin:40px;width:8px;height:8px;padding:0" onclick="top.postMessage('click', '*')"></button>`
		listen = `<script>const heard = new Promise(resolve => onmessage = e => resolve(log(e.data)))</script>`
		heard  = `heard.then(() => words.join(" "))`
	)
	in := func(frames ...string) *page.Locator { return inFrames(css("#t"), frames...) }
	click := verb("click")
	nested := gap + `<iframe id="g" style="margin-left:50px;border:9px solid" src="` + serve(gap+small+gap) + `"></iframe>` + gap
	return []scene{
		{name: "in a frame", markup: listen + iframe("margin:50px", small), locator: in("#f"), action: click, read: heard, want: "click"},
		{name: "in nested frames far below", markup: listen + gap + iframe("", nested) + gap, locator: in("#f", "#g"), action: click, read: heard, want: "click", firefox: true},
		{name: "in a scaled frame", markup: listen + iframe("scale:0.5", small), locator: in("#f"), action: click, read: heard, want: "click"},
		{name: "in a frame taller than the window", markup: listen + iframe("height:5000px", gap+gap+small), locator: in("#f"), action: click, read: heard, want: "click"},
		{name: "in a frame that is uncovered late", markup: listen + iframe("", small) + veil + `<script>onload = () => soon(() => veil.remove())</script>`, locator: in("#f"), action: click, read: heard, want: "click"},
		{name: "in a frame that comes late", markup: listen + "<body><script>soon(() => document.body.innerHTML = `" + iframe("", small) + "`)</script>", locator: in("#f"), action: click, read: heard, want: "click"},
		{name: "in a frame that is replaced", markup: listen + iframe("", "empty") + "<script>onload = () => soon(() => f.outerHTML = `" + iframe("", small) + "`)</script>", locator: in("#f"), action: click, read: heard, want: "click"},
		{name: "fill in a frame", markup: listen + iframe("", `<input id="t" oninput="top.postMessage(t.value, '*')">`), locator: in("#f"), action: enter("fill", "text"), read: heard, want: "text", firefox: true},
		{name: "in a frame without scripts", markup: `<iframe id="f" sandbox="allow-same-origin" srcdoc="<input id=t type=checkbox>"></iframe>`, locator: in("#f"), action: verb("check"), read: "f.contentDocument.all.t.checked", want: "true"},
		{name: "missing in a frame without scripts", markup: `<iframe id="f" sandbox srcdoc="mail"></iframe>`, locator: in("#f"), action: click, fails: page.Missing},
		{name: "in a covered frame", markup: listen + iframe("", small) + veil, locator: in("#f"), action: click, fails: page.Obscured, received: "veil"},
		{name: "missing in a frame", markup: iframe("", "empty"), locator: in("#f"), action: click, fails: page.Missing},
		{name: "frame is missing", markup: button, locator: in("#f"), action: click, fails: page.Missing},
		{name: "frame is no iframe", markup: `<p id="f">` + button, locator: in("#f"), action: click, fails: page.Unfit, atOnce: true},
		{name: "bad selector in a missing frame", locator: inFrames(css("["), "#f"), action: click, fails: page.Invalid, atOnce: true},
	}
}

func fieldScenes() []scene {
	const (
		events   = `<script>for (const type of ['input', 'change']) addEventListener(type, () => log(type + ':' + (t.value ?? t.textContent)))</script>`
		keys     = `<script>onkeydown = e => log('+' + e.key); onkeyup = e => log('-' + e.key)</script>`
		options  = `<option value="a">Apple</option><option value="b">Big  pear</option><option disabled>Cherry</option></select>`
		checkbox = `<input id="t" type="checkbox" onclick="log('click')"`
	)
	return []scene{
		{name: "fill replaces", markup: `<input id="t" value="old">` + events, action: enter("fill", "né 結"), want: "input:né 結", firefox: true},
		{name: "fill clears", markup: `<input id="t" type="email" value="a@b">` + events, action: enter("fill", ""), want: "input:", firefox: true},
		{name: "fill a textarea", markup: `<textarea id="t">old</textarea>`, action: enter("fill", "a\nb"), read: "t.value", want: "a\nb"},
		{name: "fill rich text", markup: `<div id="t" contenteditable>old <b>text</b></div>`, action: enter("fill", "new"), read: "t.textContent", want: "new"},
		{name: "fill part of rich text", markup: `<div id="e" contenteditable><p>keep </p><p id="t">old</p></div>`, action: enter("fill", "new"), read: "e.textContent", want: "keep new"},
		{name: "fill through a label", markup: `<label id="t" for="i">Name</label><input id="i">`, action: enter("fill", "Ann"), read: "i.value", want: "Ann"},
		{name: "fill a number", markup: `<input id="t" type="number" value="7">`, action: enter("fill", " -1.5 "), read: "t.value", want: "-1.5", firefox: true},
		{name: "fill a date", markup: `<input id="t" type="date">` + events, action: enter("fill", "2024-02-29"), want: "input:2024-02-29 change:2024-02-29"},
		{name: "fill a range", markup: `<input id="t" type="range" max="200">`, action: enter("fill", "150"), read: "t.value", want: "150"},
		{name: "fill a colour", markup: `<input id="t" type="color">`, action: enter("fill", "#FF0000"), read: "t.value", want: "#ff0000"},
		{name: "fill when no longer read-only", markup: `<input id="t" readonly><script>soon(() => t.readOnly = false)</script>`, action: enter("fill", "x"), read: "t.value", want: "x"},
		{name: "fill a field that focus replaces", markup: `<p><input id="t" onfocus="t.outerHTML = '<input id=t>'">`, action: enter("fill", "x"), read: "t.value", want: "x"},
		{name: "fill a field that is redrawn before the text arrives", markup: `<p><input id="t" onfocus="queueMicrotask(() => t.outerHTML = '<input id=t>')">`,
			action: enter("fill", "x"), read: "t.value", want: "x", firefox: true},
		{name: "fill a field that its text redraws", markup: `<p><input id="t" oninput="log(value); t.outerHTML += ''">`, action: enter("fill", "x"), want: "x"},
		{name: "fill a read-only field", markup: `<input id="t" readonly>`, action: enter("fill", "x"), fails: page.ReadOnly},
		{name: "fill behind a modal dialog", markup: `<input id="t"><dialog id="d"><input oninput="log('wrong')"></dialog><script>d.showModal()</script>`, action: enter("fill", "x"), fails: page.Unfit, received: "focus"},
		{name: "fill a bad date", markup: `<input id="t" type="date" value="2020-01-01">`, action: enter("fill", "2023-02-29"), fails: page.Invalid, received: "2030-01-31", atOnce: true, read: "t.value", want: "2020-01-01"},
		{name: "fill words into a number", markup: `<input id="t" type="number">`, action: enter("fill", "ten"), fails: page.Invalid, atOnce: true},
		{name: "fill a paragraph", markup: `<p id="t">x</p>`, action: enter("fill", "x"), fails: page.Unfit, atOnce: true},
		{name: "fill a checkbox", markup: checkbox + ">", action: enter("fill", "x"), fails: page.Unfit, atOnce: true},

		{name: "type", markup: `<textarea id="t"></textarea>` + keys, action: enter("type", "a+é\nB😀"), read: `t.value + words.join("")`, want: "a+é\nB😀+a-a++-++Enter-Enter+B-B", firefox: true},
		{name: "type into a disabled field", markup: `<input autofocus oninput="log('wrong')"><input id="t" disabled>`, action: enter("type", "x"), fails: page.Disabled},
		{name: "press a chord", markup: `<input id="t">` + keys, action: enter("press", "Shift++"), want: "+Shift ++ -+ -Shift"},
		{name: "press to select all", markup: `<input id="t" value="text">`, action: enter("press", "ControlOrMeta+a"), read: "t.selectionEnd - t.selectionStart", want: "4", firefox: true},
		{name: "press an unknown key", markup: `<input id="t">` + keys, action: enter("press", "Shift+Entr"), fails: page.Invalid, atOnce: true, received: "Entr", want: "+Shift -Shift"},

		{name: "check", markup: checkbox + ">", action: verb("check"), read: `words + t.checked`, want: "clicktrue", firefox: true},
		{name: "check what is checked", markup: checkbox + " checked hidden>", action: verb("check")},
		{name: "uncheck through a label", markup: `<label id="t">Agree<input id="c" type="checkbox" checked hidden></label>`, action: verb("uncheck"), read: "c.checked", want: "false"},
		{name: "check a slow switch", markup: `<p id="t" role="switch" onclick="log('click'); soon(() => t.ariaChecked = 'true')">x</p>`, action: verb("check"), read: `words + t.ariaChecked`, want: "clicktrue"},
		{name: "check a box that then goes", markup: `<input type="checkbox" onchange="log('one'); this.remove()"><input type="checkbox" onchange="log('two')">`,
			locator: &page.Locator{Kind: "role", Value: literal("checkbox"), Nth: new(0)}, action: verb("check"), want: "one"},
		{name: "check a box that refuses", markup: `<input id="t" type="checkbox" onclick="log('click'); return false">`, action: verb("check"), fails: page.Unfit, received: "still unchecked", want: "click"},
		{name: "uncheck a radio button", markup: `<input id="t" type="radio" checked>`, action: verb("uncheck"), fails: page.Unfit, atOnce: true},
		{name: "check a button", markup: button, action: verb("check"), fails: page.Unfit, atOnce: true},

		{name: "select by value", markup: `<select id="t">` + options + events, action: choose("select", "b"), want: "input:b change:b", firefox: true},
		{name: "select by label", markup: `<select id="t">` + options, action: choose("select", "Big pear"), read: "t.value", want: "b"},
		{name: "select several", markup: `<select id="t" multiple><option selected>x</option>` + options, action: choose("select", "b", "Apple"), read: "[...t.selectedOptions].map(o => o.value).join()", want: "a,b"},
		{name: "select an option that comes late", markup: `<select id="t">` + options + `<script>soon(() => t.add(new Option('Date')))</script>`, action: choose("select", "Date"), read: "t.value", want: "Date"},
		{name: "select what is not there", markup: `<select id="t">` + options + events, action: choose("select", "Fig"), fails: page.NoOption, received: `"Apple", "Big pear"`},
		{name: "select a disabled option", markup: `<select id="t">` + options + events, action: choose("select", "Cherry"), fails: page.Disabled},
		{name: "select two of one", markup: `<select id="t">` + options + events, action: choose("select", "a", "b"), fails: page.Unfit, atOnce: true},
	}
}

func dragScenes() []scene {
	const (
		card = `<p id="t" draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')" onmousedown="log('down')">Card</p>`
		bin  = `<p id="to" style="height:50px" ondragover="return false" ondrop="log(event.dataTransfer.getData('text')); return false">Bin</p>`
	)
	drag := page.Action{Verb: "drag", To: css("#to")}
	return []scene{
		{name: "drag natively", markup: card + bin, action: drag, want: "down card", firefox: true},
		{name: "drag to far below", markup: card + gap + bin, action: drag, want: "down card"},
		{name: "drag to what only dragging shows", markup: card + bin + `<script>to.hidden = true; addEventListener('dragstart', () => soon(() => to.hidden = false))</script>`, action: drag, want: "down card"},
		{name: "drag by mouse events", markup: `<p id="t" style="position:absolute;margin:0;width:300px;height:300px;user-select:none"></p><p id="to" style="margin:200px 0 0 280px;width:50px;height:50px"></p><script>
			t.onmousedown = () => { onmousemove = e => { t.style.left = e.x - 150 + 'px'; t.style.top = e.y - 150 + 'px' }
			onmouseup = e => log(document.elementsFromPoint(e.x, e.y).includes(to)) }</script>`, action: drag, want: "true", firefox: true},
		{name: "drag to a covered place", markup: card + `<div style="position:relative">` + bin + `<p style="position:absolute;inset:0;margin:0"></div>`, action: drag, fails: page.Obscured},
	}
}

func uploadScenes(t *testing.T) []scene {
	one, two := filepath.Join(t.TempDir(), "one.txt"), filepath.Join(t.TempDir(), "two.txt")
	must(t, errors.Join(os.WriteFile(one, []byte("1"), 0o600), os.WriteFile(two, []byte("22"), 0o600)))
	const (
		picker = `<script>const input = Object.assign(document.createElement('input'), {type: 'file', id: 'i', hidden: true})
			const picked = new Promise(resolve => input.onchange = () => resolve([...input.files].map(f => f.name + f.size).join()))</script>`
		placed = picker + `<body><script>document.body.append(input)</script>`
		native = `picked.then(files => files + Object.hasOwn(HTMLInputElement.prototype, 'click'))`
	)
	upload := choose("upload", one)
	return []scene{
		{name: "upload to a hidden input", markup: placed + `<script>input.multiple = true</script>`, locator: css("#i"), action: choose("upload", one, two), read: "picked", want: "one.txt1,two.txt2"},
		{name: "upload through a label", markup: placed + `<label id="t" for="i">Pick</label>`, action: upload, read: "picked", want: "one.txt1"},
		{name: "upload through a button", markup: placed + `<button id="t" onclick="soon(() => input.click())">Pick</button>`, action: upload, read: native, want: "one.txt1false", firefox: true},
		{name: "upload to an input outside the document", markup: picker + `<button id="t" onclick="input.click()">Pick</button>`, action: upload, read: native, want: "one.txt1false"},
		{name: "upload through showPicker", markup: placed + `<button id="t" onclick="input.showPicker()">Pick</button>`, action: upload, read: "picked", want: "one.txt1"},
		{name: "upload through a button that opens nothing", markup: button, action: upload, fails: page.Unfit, received: "no file chooser", want: "click"},
		{name: "upload two to an input for one", markup: placed, locator: css("#i"), action: choose("upload", one, two), fails: page.Unfit, atOnce: true},
		{name: "upload a file that is not there", markup: placed, locator: css("#i"), action: choose("upload", one+"x"), fails: page.Invalid, atOnce: true},
	}
}

func TestDragSaysWhichEndFailed(t *testing.T) {
	tab := open(t, `<p id="here" onmousedown="log('down')">x</p>`)
	for _, ends := range [][2]string{{"#here", "#gone"}, {"#gone", "#here"}, {"#gone", "#gone"}} {
		_, err := page.Act(within(t, brief), tab, css(ends[0]), page.Action{Verb: "drag", To: css(ends[1])})
		if f := failureOf(t, err, page.Missing); f.To != (ends[0] == "#here") || !f.NeverSeen {
			t.Errorf("%v: got %+v", ends, f)
		}
	}
	if got := logged(t, tab); got != "" {
		t.Errorf("the page had input: %s", got)
	}
}

func TestOnAPhone(t *testing.T) {
	phone := driver.Options{Width: 390, Height: 660, Scale: 3, Mobile: true, Touch: true}
	const far = `<div style="width:2500px;height:2000px"></div><div id="t" style="margin:0 0 500px 2000px;width:10px;height:10px" onclick="log('click')"></div>`
	tab := ownTab(t, phone, "")
	for _, viewport := range []string{"", `<meta name="viewport" content="width=device-width,initial-scale=1">`} {
		for _, name := range []string{"tap", "click"} {
			must(t, tab.Goto(within(t, patient), serve(viewport+far+`<script>const clicked = new Promise(r => t.addEventListener('click', r))</script>`)))
			_, err := page.Act(within(t, patient), tab, css("#t"), verb(name))
			must(t, err)
			if got := evaluate(t, tab, `clicked.then(() => words.join())`); got != "click" {
				t.Errorf("%s with %q: the page has %q", name, viewport, got)
			}
		}
	}
}

func TestKeysWithoutATargetGoToTheFocus(t *testing.T) {
	tab := open(t, `<input id="t" type="password"><script>t.focus()</script>`)
	var found page.Found
	_, err := page.Act(within(t, patient), tab, nil, page.Action{Verb: "press", Text: "a", Before: func(f page.Found) { found = f }})
	must(t, err)
	if got := evaluate(t, tab, "t.value"); got != "a" || !found.Password {
		t.Errorf("the field has %q, and Found is %+v", got, found)
	}
}

func TestBeforeComesBeforeTheInput(t *testing.T) {
	for markup, secret := range map[string]bool{
		`<input id="i" class="t">`:                                         false,
		`<input id="i" class="t" type="password">`:                         true,
		`<label class="t" for="i">PIN</label><input id="i" type=PASSWORD>`: true,
		`<input id="i" class="t" autocomplete="section-a new-password">`:   true,
		`<input id="i" class="t" autocomplete="one-time-code">`:            true,
		`<input id="i" class="t" style="-webkit-text-security:disc">`:      true,
	} {
		tab, calls := open(t, markup), 0
		_, err := page.Act(within(t, patient), tab, css(".t"), page.Action{Verb: "fill", Text: "x", Before: func(f page.Found) {
			if calls++; f.Password != secret || f.Snapshot != nil || evaluate(t, tab, "i.value") != "" {
				t.Errorf("%s: got %+v", markup, f)
			}
		}})
		if err != nil || calls != 1 {
			t.Errorf("%s: %d calls, %v", markup, calls, err)
		}
	}
}

func TestPointerHeldBackWhenTheParentCoversAFrame(t *testing.T) {
	tab := open(t, iframe("", button)+veil+`<script>veil.hidden = true</script>`)
	target, calls := inFrames(css("#t"), "#f"), 0
	_, err := page.Act(within(t, patient), tab, target, page.Action{Verb: "click", Before: func(page.Found) {
		if calls++; calls == 1 {
			evaluate(t, tab, `veil.hidden = false; setTimeout(() => veil.remove(), 300);
				new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))`)
		}
	}})
	must(t, err)
	frame, err := page.FrameOf(within(t, patient), tab, *target)
	must(t, err)
	if outer, inner := logged(t, tab), logged(t, frame); outer != "" || inner != "click" {
		t.Errorf("the page has %q and the frame %q", outer, inner)
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	url, asked := silentAddress(t)
	tab := ownTab(t, desktop, `<script>soon(() => fetch("`+url+`"))</script>`)
	ctx, cancel := context.WithCancel(context.Background()) // and no deadline
	go func() { <-asked; cancel() }()
	if _, err := page.Act(ctx, tab, css("#t"), verb("click")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
