package specs

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		write(t, path, got)
	}
	if want := read(t, path); got != want {
		t.Errorf("run with -update if this is right:\n%s", udiff.Unified(path, "got", want, got))
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// inProject makes a folder with these files the working directory.
func inProject(t testing.TB, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, content := range files {
		write(t, path, content)
	}
}

// parseSpec reads a spec that is not on disk.
func parseSpec(text string) ([]Test, error) {
	s := newSession(Config{env: &dotEnv{}})
	var tests []Test
	if r, root := s.parse("a.spec.yaml", []byte(text)); !root.absent() {
		for _, t := range r.specFile(root) {
			s.resolve(t.variables, map[string]string{})
			tests = append(tests, t.Test)
		}
	}
	return tests, s.err()
}

func specWith(steps ...string) string {
	return "tests:\n  - name: a\n    steps:\n      - " + strings.Join(steps, "\n      - ") + "\n"
}

func mustSteps(t testing.TB, steps ...string) []Step {
	t.Helper()
	tests, err := parseSpec(specWith(steps...))
	if err != nil {
		t.Fatal(err)
	}
	return tests[0].Steps
}

// MarshalJSON lets meaning see into a body.
func (b Body) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct{ ContentType, Text string }{b.ContentType, b.text.Typed})
}

// meaning writes a value as JSON, without positions and zero values.
func meaning(v any) string {
	data, _ := json.Marshal(v)
	var tree any
	_ = json.Unmarshal(data, &tree)
	data, _ = json.Marshal(prune(tree))
	return string(data)
}

func prune(tree any) any {
	switch tree := tree.(type) {
	case []any:
		for i := range tree {
			tree[i] = prune(tree[i])
		}
	case map[string]any:
		for key, child := range tree {
			pointer := key == "Nth" || key == "Index" || key == "Retries" || key == "Heal" || key == "KeepRecovered"
			zero := child == "" || child == false || child == 0.0
			if tree[key] = prune(child); tree[key] == nil || zero && !pointer || slices.Contains([]string{"File", "Line", "Column", "EndLine"}, key) {
				delete(tree, key)
			}
		}
		if len(tree) == 0 {
			return nil
		}
		if typed, ok := tree["Typed"]; ok && len(tree) == 1 {
			return typed
		}
	}
	return tree
}
