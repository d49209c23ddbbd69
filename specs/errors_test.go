package specs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestErrorsSayWhereWhatAndHowToFixIt(t *testing.T) {
	const path = "testdata/errors.txtar"
	t.Setenv("EMPTY", "")
	archive := txtar.Parse([]byte(read(t, path)))
	for i := 0; i < len(archive.Files); i += 2 {
		name := archive.Files[i].Name
		t.Run(name, func(t *testing.T) {
			inProject(t, map[string]string{name: string(archive.Files[i].Data)})
			var err error
			switch name {
			case "retrial.yaml":
				_, err = LoadConfig("")
			case quarantineName:
				_, err = LoadQuarantine(name)
			default:
				_, err = Load(Selection{}, Config{})
			}
			if err == nil {
				t.Fatal("it was accepted")
			}
			archive.Files[i+1].Data = []byte(err.Error() + "\n")
		})
	}
	golden(t, path, string(txtar.Format(archive)))
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got: %.600v", want, err)
	}
}

func TestBytesThatAreNotTextAreRefusedWithTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		specWith("click: Caf\xe9"):      "a.spec.yaml:4:19: this file's encoding is not UTF-8",
		"t\x00e\x00s\x00t\x00s\x00":     "a.spec.yaml:1:2: this file's encoding is not UTF-8",
		specWith("click: a\x1b[2Jb"):    "a.spec.yaml:4:17: the invisible character U+001B",
		specWith(`"\e[2J\u009b": Save`): "unknown verb",
	} {
		_, err := parseSpec(text)
		if wantError(t, err, want); err != nil && strings.ContainsAny(err.Error(), "\x1b\x00\u009b") {
			t.Errorf("a control character would reach the terminal: %q", err)
		}
	}
}

func TestLimits(t *testing.T) {
	aliases, flows, texts := "x-0: &a0 [a, a]\n", "flows:\n  f0: [{goto: /}]\n", "flows:\n  f0: {params: [p], steps: [{goto: /}]}\n"
	for i := 1; i < 50; i++ {
		aliases += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		flows += fmt.Sprintf("  f%d: [{use: f%d}, {use: f%[2]d}]\n", i, i-1)
		texts += fmt.Sprintf("  f%d: {params: [p], steps: [{use: f%d, with: {p: '${p}${p}'}}]}\n", i, i-1)
	}
	for name, c := range map[string]struct{ text, want string }{
		"size":           {specWith("goto: /") + strings.Repeat("\n", maxFileBytes), "larger than the limit of 8 MiB"},
		"nesting":        {"tests: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "limit of 64 levels"},
		"deeper nesting": {"tests: " + strings.Repeat("[", 20_000), "limit of 64 levels"},
		"aliases":        {aliases, "limit of 1000000 values"},
		"flows":          {flows + specWith("use: f49"), "limit of 250000 steps"},
		"parameters":     {texts + specWith("use: {flow: f49, with: {p: a}}"), "64 MiB of text"},
		"errors":         {specWith(strings.Repeat("x: a\n      - ", 300) + "x: a"), "these are the first 200 errors"},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, map[string]string{"a.spec.yaml": c.text})
			_, err := Load(Selection{}, Config{})
			wantError(t, err, c.want)
		})
	}
}

func TestALongLineIsCutAroundItsError(t *testing.T) {
	_, err := parseSpec(specWith("click: {text: " + strings.Repeat("é", 500) + ", nht: 1}"))
	lines := strings.Split(fmt.Sprint(err), "\n")
	if len(lines) != 4 || len(lines[1]) > 300 {
		t.Fatalf("got %v", err)
	}
	if under := string([]rune(lines[1])[strings.Index(lines[2], "^"):]); under != "nht: 1}" {
		t.Errorf("the caret is under %q", under)
	}
}

func FuzzSpec(f *testing.F) {
	for _, file := range txtar.Parse([]byte(read(f, "testdata/errors.txtar"))).Files {
		if file.Name != "errors" {
			f.Add(string(file.Data))
		}
	}
	f.Add("\t") // not YAML, and yet only an empty file
	f.Add(read(f, "testdata/project/shop.spec.yaml"))
	f.Add(read(f, "testdata/project/retrial.yaml"))
	f.Add(specWith("click: &t {role: button, name: 'a \"b\"', within: {css: li, nth: 1}}", "hover: {<<: *t, name: c}"))
	f.Fuzz(func(t *testing.T, text string) {
		s := newSession(Config{env: &dotEnv{}})
		r, root := s.parse("a.spec.yaml", []byte(text))
		if root.absent() && s.err() == nil {
			t.Fatal("it was refused without a reason")
		}
		if root.absent() {
			return
		}
		tests := r.specFile(root)
		if s.err() == nil {
			checkAccepted(t, tests)
		}
		r.configFile(root, new(Config))
		r.quarantineFile(root)
		for _, p := range s.list {
			if p.Line < 1 || p.Column < 1 || p.fix == "" || strings.Contains(p.String(), "\x1b") {
				t.Fatalf("this error lacks a place or a fix, or is not printable: %q", p)
			}
		}
	})
}

// checkAccepted checks what the runner relies on.
func checkAccepted(t *testing.T, tests []loaded) {
	for _, test := range tests {
		if len(test.variables.uses) > 0 {
			continue // it may lack a variable
		}
		if test.Name == "" || len(test.Steps) == 0 {
			t.Fatalf("accepted a test without a name or steps: %+v", test.Test)
		}
		for _, step := range test.Steps {
			if strings.Contains(step.Title(), "\n") || step.Verb == "expect" && len(step.Matchers) == 0 {
				t.Fatalf("accepted %q", step.Title())
			}
		}
	}
}
