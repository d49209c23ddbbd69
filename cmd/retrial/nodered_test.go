package main

import (
	"net/url"
	"os/exec"
	"regexp"
)

// nodeREDPassword is that of the user admin.
const nodeREDPassword = "open sesame"

// startNodeRED runs Node-RED, the real single-page app of the benchmarks, on loopback and with nothing that would
// reach out. Its one flow has three nodes: pressing Tea sets a global, and sends "green" to the debug sidebar.
func (w *workspace) startNodeRED(withLogin bool) *url.URL {
	auth := "undefined"
	if withLogin {
		auth = `{type: "credentials", users: async username => ({username, permissions: "*"}),
  authenticate: async (username, password) => password === "` + nodeREDPassword + `" ? {username, permissions: "*"} : null}`
	}
	w.write("app/settings.js", `module.exports = {uiHost: "127.0.0.1", uiPort: 0, flowFile: "flows.json", credentialSecret: false,
  telemetry: {enabled: false, updateNotification: false}, externalModules: {palette: {allowInstall: false}},
  editorTheme: {tours: false, palette: {catalogues: []}, codeEditor: {lib: "ace"}, markdownEditor: {mermaid: {enabled: false}}},
  nodesIncludes: ["20-inject.js", "21-debug.js", "15-change.js", "89-delay.js"], adminAuth: `+auth+`}`)
	w.write("app/flows.json", `[{"id": "kitchen", "type": "tab", "label": "Kitchen"},
  {"id": "tea", "z": "kitchen", "type": "inject", "name": "Tea", "props": [{"p": "payload"}], "payload": "green", "payloadType": "str",
    "repeat": "", "crontab": "", "once": false, "onceDelay": 0.1, "topic": "", "x": 120, "y": 80, "wires": [["count"]]},
  {"id": "count", "z": "kitchen", "type": "change", "rules": [{"t": "set", "p": "cups", "pt": "global", "to": "1", "tot": "num"}], "x": 320, "y": 80, "wires": [["log"]]},
  {"id": "log", "z": "kitchen", "type": "debug", "active": true, "tosidebar": true, "complete": "payload", "x": 520, "y": 80, "wires": []},
  {"id": "garden", "type": "tab", "label": "Garden"}]`)
	app := w.command()
	app.cmd = exec.CommandContext(w.t.Context(), "node",
		repositoryPath(w.t, ".cache", "node-red-4.1.18", "node_modules", "node-red", "red.js"), "--userDir", w.path("app"))
	app.cmd.Stdout, app.cmd.Stderr = app, app
	app.launch().awaitOutput("Started flows", 1)
	address, _ := url.Parse(regexp.MustCompile(`http://127.0.0.1:\d+`).FindString(app.output()))
	return address
}
