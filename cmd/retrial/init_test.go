package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestInitWritesASuiteThatPasses(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.retrial(2, "init", "--base-url=localhost:3000").prints("http://localhost:3000")
	if left, _ := os.ReadDir(w.dir); len(left) > 0 {
		t.Errorf("a refused init left %v", left)
	}
	w.retrial(0, "init", "--base-url="+serveTodoMVC(t)+"/vanillajs/").prints("wrote    retrial.yaml", "retrial run")
	w.retrial(0, "check").prints("No mistakes: 1 test in 1 file, retrial.yaml")
	w.run(0, "--step-timeout=30s").result("the home page opens", "SECURE")
	if printed := w.retrial(0, "check", "--schema=spec").output(); printed != w.read(".retrial-schemas", "spec.json") || !json.Valid([]byte(printed)) {
		t.Errorf("check prints another schema than init wrote:\n%.300s", printed)
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	mine := map[string]string{"app/retrial.yml": "not even: [valid", "app/.retrial-schemas/spec.json": "mine", "app/.gitignore": "dist\r\nout"}
	w := newWorkspace(t, mine)
	for range 2 {
		if output := w.retrial(0, "init", "app").prints("kept", "cd app && retrial run").output(); strings.Contains(output, ".yaml") {
			t.Errorf("it added to a suite that exists:\n%s", output)
		}
	}
	mine["app/.gitignore"] += "\r\n.retrial/\r\n.env\r\n"
	for name, want := range mine {
		if got := w.read(name); got != want {
			t.Errorf("%s is %q", name, got)
		}
	}
}
