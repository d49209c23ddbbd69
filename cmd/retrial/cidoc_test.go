package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"retrial/evidence"
	"retrial/specs"
)

// docExample saves the YAML block of a page under docs/ that starts with the given text, and returns the file.
func docExample(t *testing.T, page, start string) string {
	t.Helper()
	doc, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)```yaml\n(" + regexp.QuoteMeta(start) + ".*?)```").FindSubmatch(doc)
	if block == nil {
		t.Fatalf("docs/%s has no example that starts with %q", page, start)
	}
	if err := yaml.Unmarshal(block[1], new(any)); err != nil {
		t.Fatalf("docs/%s, %s: %v", page, start, err)
	}
	file := filepath.Join(t.TempDir(), "example.yml")
	if err := os.WriteFile(file, block[1], 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheDocumentedWorkflowsPassActionlint(t *testing.T) {
	actionlint := filepath.Join("..", "..", ".cache", "bin", "actionlint")
	if _, err := exec.LookPath(actionlint); err != nil {
		t.Fatal("actionlint is missing: run make setup")
	}
	simple, sharded := docExample(t, "ci.md", "# .github/workflows/e2e.yml"), docExample(t, "ci.md", "# .github/workflows/e2e-shards.yml")
	if out, err := exec.Command(actionlint, simple, sharded).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheDocumentedPipelinesUseRealFlags(t *testing.T) {
	for _, start := range []string{"# .github/workflows/e2e.yml", "# .github/workflows/e2e-shards.yml", "# .gitlab-ci.yml\n", "# .gitlab-ci.yml, with shards", "apiVersion:"} {
		example, _ := os.ReadFile(docExample(t, "ci.md", start))
		calls := regexp.MustCompile(`(?m)retrial (run|merge) (.*)$`).FindAllStringSubmatch(string(example), -1)
		if len(calls) == 0 {
			t.Errorf("%s never calls retrial", start)
		}
		for _, call := range calls {
			command, _, err := rootCommand(&app{}).Find(call[1:2])
			if err != nil {
				t.Fatal(err)
			}
			for word := range strings.FieldsSeq(call[2]) {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag && command.Flag(name) == nil {
					t.Errorf("%s: retrial %s has no %s", start, call[1], word)
				}
			}
		}
	}
}

func TestTheDocumentedSettingsLoad(t *testing.T) {
	if entries, err := specs.LoadQuarantine(docExample(t, "ci.md", "- test:")); err != nil || len(entries) != 1 {
		t.Errorf("the quarantine list: %v, %v", entries, err)
	}
	config, err := specs.LoadConfig(docExample(t, "evidence.md", "# retrial.yaml"))
	if e := config.Evidence; err != nil || e.MaxAge != evidence.DefaultMaxAge || e.MaxBytes != evidence.DefaultMaxBytes {
		t.Errorf("the example is not the defaults: %+v, %v", e, err)
	}
}
