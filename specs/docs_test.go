package specs

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// An example begins with a comment that names its file, or else it is a list of steps.
func TestTheExamplesInTheDocsAreAccepted(t *testing.T) {
	docs := read(t, "../docs/specs.md") + read(t, "../docs/visual.md") + read(t, "../docs/configuration.md")
	examples := regexp.MustCompile("(?s)```yaml\n(?:# (\\S+)\n)?(.*?)```").FindAllStringSubmatch(docs, -1)
	if len(examples) < 10 {
		t.Fatalf("only %d examples were found", len(examples))
	}
	inProject(t, map[string]string{".env": "COUPON=a\nPASSWORD=a\nNOTE=a\nSTAGING_PASSWORD=a\n"})
	t.Setenv("PORT", "")
	validators := map[string]func(string) error{"spec": validator(t, "spec"), "flow": validator(t, "flow"), "config": validator(t, "config")}
	for _, example := range examples {
		name, text, kind := example[1], example[2], "spec"
		if name == "" {
			name, text = "steps.spec.yaml", "tests:\n- name: a\n  steps:\n  "+strings.ReplaceAll(text, "\n", "\n  ")
		}
		write(t, name, text)
		var err error
		switch {
		case name == "retrial.yaml":
			kind = "config"
			_, err = LoadConfig(name)
		case strings.HasSuffix(name, ".flow.yaml"):
			kind = "flow"
			err = parseAs(kind, []byte(text))
		default:
			_, err = Load(Selection{Paths: []string{name}}, Config{})
		}
		if invalid := validators[kind](text); err != nil || invalid != nil {
			t.Errorf("%s\nthe parser says: %v\nthe schema says: %v", text, err, invalid)
		}
	}
}

func TestTheDocsNameEveryKey(t *testing.T) {
	for kind, page := range map[string]string{"spec": "specs.md", "config": "configuration.md"} {
		docs := read(t, "../docs/"+page)
		data, _ := Schema(kind)
		var tree any
		if err := json.Unmarshal(data, &tree); err != nil {
			t.Fatal(err)
		}
		missing := map[string]bool{}
		for _, key := range offeredKeys(tree) {
			if kind == "config" && targetKeys()[key] != nil {
				continue // specs.md describes targets
			}
			if !strings.Contains(docs, "`"+key+"`") && !strings.Contains(docs, key+":") && key != "$schema" && key != "flags" {
				missing[key] = true
			}
		}
		if len(missing) > 0 {
			t.Errorf("%s lacks %v", page, slices.Sorted(maps.Keys(missing)))
		}
	}
}
