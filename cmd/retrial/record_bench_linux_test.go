package main

import "testing"

// BenchmarkRecordedSpecs records real apps with real input, and wants each spec to pass as it is, ten times of ten
// on Chromium and on Firefox.
func BenchmarkRecordedSpecs(b *testing.B) {
	recordAndReplay := func(b *testing.B, w *workspace, address string, use func(*person)) {
		p := w.sitDown(virtualDisplay(b), recording, "record", address)
		use(p)
		p.photograph("recorded")
		p.useToolbar("Finish")
		b.Log(p.run.exits(0).output())
		for _, browser := range []string{"chromium", "firefox"} {
			w.replays(10, "--browser", browser)
		}
	}
	b.Run("TodoMVC", func(b *testing.B) {
		recordAndReplay(b, newWorkspace(b, nil), serveTodoMVC(b)+"/vanillajs/", useTodoMVC)
	})
	b.Run("Node-RED", func(b *testing.B) {
		w := newWorkspace(b, map[string]string{".env": "ADMIN_PASSWORD=" + nodeREDPassword})
		recordAndReplay(b, w, w.startNodeRED(true).String(), useNodeRED)
	})
}

func useNodeRED(p *person) {
	p.turnTo("Node-RED")
	p.click("#node-dialog-login-username")
	p.write("admin\t" + nodeREDPassword + "\n")
	p.find(".red-ui-palette-node[data-palette-type=inject]")
	p.click(".red-ui-tab-label=Garden")
	p.click("#red-ui-palette-search input")
	p.write("delay")
	p.until("the palette is filtered", func() (filtered bool) {
		p.look(`!middleOf(".red-ui-palette-node[data-palette-type=inject]")`, &filtered)
		return filtered
	})
	p.drag(p.find(".red-ui-palette-node[data-palette-type=delay]"), spot{500, 300})
	p.recorded("drag")
	p.doubleClick(".red-ui-flow-node-group")
	p.click("#node-input-timeout")
	p.press("ctrl+a")
	p.write("12\tMinutes")
	p.click("#node-input-name")
	p.write("Steep the tea")
	p.click("#node-dialog-ok")
	p.pick("Text", ".red-ui-flow-node-group")
	p.doubleClick(".red-ui-flow-node-group")
	p.find("#node-input-timeout")
	p.pick("Value", "#node-input-timeout")
	p.click("#node-dialog-cancel")
	p.click("#red-ui-header-button-sidemenu")
	p.click("#menu-item-search")
	p.find(".red-ui-search input")
	p.write("Steep")
	p.pick("Visible", ".red-ui-search-result-node-label")
}
