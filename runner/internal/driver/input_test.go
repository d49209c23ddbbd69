package driver_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"retrial/runner/internal/driver"
)

// logs is a script that keeps what describe says of each real event of some types.
func logs(types, describe string) string {
	return `<script>var log = []; for (const type of "` + types + `".split(" "))
		addEventListener(type, e => e.isTrusted && log.push(` + describe + `), true)</script>`
}

const takeLog = `log.splice(0).join(" ")`

func (t *tab) press(keys ...string) {
	t.Helper()
	for _, key := range keys {
		t.must(t.Key(t.ctx, key, true))
	}
	for _, key := range slices.Backward(keys) {
		t.must(t.Key(t.ctx, key, false))
	}
}

func TestAPageCanTimeADoubleClick(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show(`<p ` + at(300, 300) + `></p><script>let last; onmousedown = e => e.detail == 1 && (last = Date.now())</script>` +
			logs("mousedown", `e.detail == 1 ? "first" : Date.now() > last ? "later" : "at once"`))
		r.click(t, 290, 10)
		r.expect(t, takeLog, "first")
		for x := 10.0; x < 250; x += 30 {
			r.must(t.Mouse(r.ctx, clickAt(x, 10, "left", 2)...))
			r.expect(t, takeLog, "first later")
		}
	})
}

func TestMouse(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show(`<body oncontextmenu="return false"><p ` + at(300, 300) + `></p>` +
			logs("mousedown mouseup click dblclick contextmenu", `type + e.button + (e.shiftKey ? "+shift" : "") + "@" + e.clientX`))
		r.click(t, 10, 10)
		r.expect(t, takeLog, "mousedown0@10 mouseup0@10 click0@10")
		r.click(t, 10, 10)
		r.expect(t, takeLog, "mousedown0@10 mouseup0@10 click0@10")
		r.must(t.Mouse(r.ctx, clickAt(50, 10, "left", 2)...))
		r.expect(t, takeLog, "mousedown0@50 mouseup0@50 click0@50 mousedown0@50 mouseup0@50 click0@50 dblclick0@50")
		r.must(t.Mouse(r.ctx, clickAt(90, 10, "right", 1)...))
		r.expect(t, `log.splice(0).sort().join(" ")`, "contextmenu2@90 mousedown2@90 mouseup2@90")
		r.must(t.Mouse(r.ctx, clickAt(110, 10, "middle", 1)...))
		r.expect(t, takeLog, "mousedown1@110 mouseup1@110")
		r.must(t.Key(r.ctx, "Shift", true))
		r.click(t, 130, 10)
		r.must(t.Key(r.ctx, "Shift", false))
		r.expect(t, takeLog, "mousedown0+shift@130 mouseup0+shift@130 click0+shift@130")
		r.must(t.Mouse(r.ctx, driver.Mouse{Action: "move", X: 350.5, Y: 350.5}))
		r.eventually(t, `document.querySelector("p").matches(":hover")`)
		r.expect(t, `matchMedia("(hover: hover)").matches`, "true")
	})
}

func (t *tab) exerciseDrag() {
	t.visit(t.serve(`<div ` + at(0, 0) + ` draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">card</div>
			<div ` + at(300, 0) + ` ondragover="return false"
				ondrop="event.preventDefault(); log.push('drop ' + event.dataTransfer.getData('text/plain'))"></div>
			<script>var log = []; ondragend = () => log.push("end"); onclick = () => log.push("click")</script>`))
	t.click(t, 600, 300)
	t.expect(t, takeLog, "click")
	t.must(t.Mouse(t.ctx, driver.Mouse{Action: "move", X: 50, Y: 50}, driver.Mouse{Action: "down", X: 50, Y: 50, Button: "left", Clicks: 1}))
	for _, x := range []float64{70, 200, 340, 350} {
		t.must(t.Mouse(t.ctx, driver.Mouse{Action: "move", X: x, Y: 50}))
	}
	t.must(t.Mouse(t.ctx, driver.Mouse{Action: "up", X: 350, Y: 50, Button: "left", Clicks: 1}))
	t.eventually(t, `log.includes("end")`)
	t.expect(t, takeLog, "drop card end")
	t.click(t, 600, 300)
	t.expect(t, takeLog, "click")
}

func TestNativeDrag(t *testing.T) {
	contract(t, func(r *rig) { r.open(driver.Options{}).exerciseDrag() })
}

func TestKeysAndText(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show(`<form onsubmit="log.push('submit'); return false"><input id=a ` + at(0, 0) + `></form>
			<input id=b type=email maxlength=5 ` + at(200, 0) + `><div id=c contenteditable ` + at(400, 0) + `></div>` +
			logs("keydown", `e.key + "/" + e.code`) + `<script>var inputs = []; oninput = e => inputs.push(e.isTrusted)</script>`)
		r.click(t, 50, 50)
		for _, chord := range [][]string{{"a"}, {"Shift", "KeyB"}, {"Digit1"}, {"Space"}, {"$"}, {"ArrowLeft"}, {"Backspace"}, {"Enter"}} {
			t.press(chord...)
		}
		r.expect(t, "a.value", "aB1$")
		r.expect(t, takeLog, "a/KeyA Shift/ShiftLeft B/KeyB 1/Digit1  /Space $/Digit4 ArrowLeft/ArrowLeft Backspace/Backspace Enter/Enter submit")

		command := map[bool]string{true: "Meta", false: "Control"}[runtime.GOOS == "darwin"]
		t.press(command, "a")
		r.value(t, "inputs = []")
		r.must(t.InsertText(r.ctx, "結帳 😀"))
		r.expect(t, "a.value + inputs", "結帳 😀true")
		t.press(command, "a")
		t.press("Delete")
		r.expect(t, "a.value", "")

		t.press("Tab")
		r.must(t.InsertText(r.ctx, "a@b.example"))
		r.expect(t, "b.value", "a@b.e")
		r.click(t, 450, 50)
		r.must(t.InsertText(r.ctx, "<b>rich</b>"))
		r.expect(t, "c.textContent", "<b>rich</b>")

		if err := t.Key(r.ctx, "Entre", true); !errors.Is(err, driver.ErrUnsupported) {
			r.Errorf("an unknown key gave %v", err)
		}
	})
}

func (t *tab) expectUpload(f driver.Frame) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "résumé.txt")
	t.must(os.WriteFile(path, []byte("hello"), 0o600))
	input := t.hold(f, "[type=file]")
	t.value(f, `void (onchange = e => window.files = [...e.target.files])`)
	t.must(f.SetFiles(t.ctx, input, []string{path}))
	t.eventually(f, `window.files?.length == 1`)
	t.expect(f, `files[0].text().then(text => files[0].name + text)`, "résumé.txthello")
	t.must(f.SetFiles(t.ctx, input, nil))
	t.expect(f, `document.querySelector("[type=file]").files.length`, "0")
}

// exerciseFrames uses a same-site frame inside a cross-site one.
func (t *tab) exerciseFrames() {
	api := crossSite(t.serve("data"))
	innermost := t.serve(`<title>innermost</title><input type=file>`)
	inner := crossSite(t.serve(`<title>inner</title><input id=field ` + at(0, 0) + `><iframe src="` + innermost + `"></iframe>`))
	t.visit(t.serve(`<p></p><iframe src="` + inner + `" style="position:absolute;left:200px;top:200px;width:400px;height:300px"></iframe>`))
	child, err := t.Child(t.ctx, t.hold(t, "iframe"))
	t.must(err)
	t.expect(child, "document.title", "inner")
	// A frame in another process gets clicks only once it has been drawn.
	t.until("a click reaches the frame", func() bool {
		t.click(t, 250, 250)
		return t.value(child, "document.activeElement.id") == "field"
	})
	t.must(t.InsertText(t.ctx, "typed"))
	t.press("x")
	t.expect(child, "field.value", "typedx")
	t.value(child, `fetch("`+api+`").then(r => r.text()).then(console.log)`)
	if x := t.finished(api); x.Page != t.ID() || x.Main {
		t.Errorf("a frame's request: %+v", x)
	}
	if x := t.finished(inner); x.Main || x.end.Error != "" {
		t.Errorf("a frame's document: %+v", x)
	}
	hear(t, func(e driver.Console) bool { return strings.HasSuffix(e.Text, "data") })

	grandchild, err := child.Child(t.ctx, t.hold(child, "iframe"))
	t.must(err)
	t.expect(grandchild, "document.title", "innermost")
	t.expectUpload(grandchild)

	t.value(t, `void (document.querySelector("iframe").src = "`+t.serve("<title>home</title>")+`")`)
	t.eventually(child, `document.title == "home"`)
	t.must(child.Call(t.ctx, "count", nil, nil))

	t.value(t, `document.querySelector("iframe").remove()`)
	_, noFrame := t.Child(t.ctx, t.hold(t, "p"))
	for _, err := range []error{child.Call(t.ctx, "never", nil, nil), grandchild.Call(t.ctx, "never", nil, nil), noFrame} {
		if !errors.Is(err, driver.ErrNavigated) {
			t.Errorf("a frame that is not there gave %v", err)
		}
	}
}

func TestFramesAndFiles(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show("<input type=file>")
		t.expectUpload(t)
		t.exerciseFrames()
	})
}
