package specs

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

// validator returns a function that checks YAML as an editor would.
func validator(t *testing.T, kind string) func(text string) error {
	t.Helper()
	data, err := Schema(kind)
	if err != nil {
		t.Fatal(err)
	}
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", document); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		var problems problems
		var tree any
		if root := parseYAML(newSource("a", []byte(text)), &problems); root == nil || root.Decode(&tree) != nil {
			t.Fatalf("not YAML: %s", text)
		}
		data, _ := json.Marshal(tree)
		instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		return compiled.Validate(instance)
	}
}

// samples are files that use every key, and that the parser accepts.
var samples = map[string]string{
	"spec": "shop.spec.yaml", "flow": "flows/log-in.flow.yaml", "config": "retrial.yaml", "quarantine": quarantineName,
}

func TestSchemasAcceptWhatTheParserAccepts(t *testing.T) {
	for kind, path := range samples {
		if err := validator(t, kind)(read(t, "testdata/project/"+path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// A key that a schema offers is in a sample, so the parser knows it.
func TestSchemasOfferNoKeyThatTheSamplesLack(t *testing.T) {
	for kind, path := range samples {
		sample := read(t, "testdata/project/"+path) + read(t, "testdata/project/shop.spec.yaml") + " $schema: quarantine:"
		data, _ := Schema(kind)
		var tree any
		if err := json.Unmarshal(data, &tree); err != nil {
			t.Fatal(err)
		}
		for _, key := range offeredKeys(tree) {
			if !regexp.MustCompile(`[\s{]` + regexp.QuoteMeta(key) + ":").MatchString(sample) {
				t.Errorf("%s lacks %s", path, key)
			}
		}
	}
}

func offeredKeys(tree any) (keys []string) {
	children, _ := tree.([]any)
	if mapping, ok := tree.(map[string]any); ok {
		offered, _ := mapping["properties"].(map[string]any)
		keys, children = slices.Collect(maps.Keys(offered)), slices.Collect(maps.Values(mapping))
	}
	for _, child := range children {
		keys = append(keys, offeredKeys(child)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Each key of the samples is misspelt in turn. Where the parser objects, so must the schema, and the other way round.
func TestSchemasAndParserRefuseTheSameUnknownKeys(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "hunter2")
	t.Chdir("testdata/project")
	for _, kind := range []string{"spec", "config", "quarantine"} {
		validate, refused := validator(t, kind), 0
		var ps problems
		root := parseYAML(newSource("a", []byte(read(t, samples[kind]))), &ps)
		for _, key := range keysOf(root) {
			key.Value += "Zz"
			changed, _ := yaml.Marshal(root)
			key.Value = strings.TrimSuffix(key.Value, "Zz")
			parsed := parseAs(kind, changed)
			unknown := parsed != nil && strings.Contains(parsed.Error(), ": unknown ")
			if invalid := validate(string(changed)) != nil; invalid != unknown && key.Value != "value" {
				t.Errorf("%s:%d with %sZz: the schema refuses it: %v; the parser says: %v", samples[kind], key.Line, key.Value, invalid, parsed)
			}
			if unknown {
				refused++
			}
		}
		if refused < 5 {
			t.Errorf("only %d changes of %s were refused", refused, samples[kind])
		}
	}
}

// keysOf returns one node for each key under each parent key.
func keysOf(root *yaml.Node) (keys []*yaml.Node) {
	seen := map[string]bool{}
	var walk func(n *yaml.Node, parent string)
	walk = func(n *yaml.Node, parent string) {
		for i, child := range n.Content {
			switch {
			case n.Kind != yaml.MappingNode:
				walk(child, parent)
			case i%2 == 1:
				walk(child, n.Content[i-1].Value)
			case !seen[parent+"."+child.Value]:
				seen[parent+"."+child.Value], keys = true, append(keys, child)
			}
		}
	}
	walk(root, "")
	return keys
}

func parseAs(kind string, data []byte) error {
	s := newSession(Config{env: &dotEnv{}})
	switch r, root := s.parse("a.yaml", data); {
	case root.absent():
	case kind == "spec":
		r.specFile(root)
	case kind == "flow":
		s.checkFlow(r.declareFlow("a", root))
	case kind == "config":
		r.configFile(root, new(Config))
	default:
		r.quarantineFile(root)
	}
	return s.err()
}

func TestSchemasAndParserRefuseTheSameValues(t *testing.T) {
	for kind, texts := range map[string][]string{
		"spec": {
			"tags: [a]", "tests: [{name: a}]", "tests: [{name: a, steps: []}]", "version: 2\ntests: []",
			specWith("click: {}"), specWith("click: {text: a, css: a}"), specWith("click: {role: buton}"),
			specWith("click: a\n        hover: a"), specWith("click: {text: a, timeout: 5000}"), specWith("reload: false"),
			specWith("fill: a"), specWith("fill: {label: a}"), specWith("goto: {url: /, status: 99}"), specWith("tab: next"),
			specWith("expect: {text: a}"), specWith("expect: {text: a, not: true}"), specWith(`expect: {text: a, toContainText: ""}`),
			specWith("expect: {text: a, toHaveCount: -1}"), specWith("drag: {from: a}"), specWith("dialog: {message: a}"),
		},
		"flow":       {"params: [a]", "steps: []", "[{clik: a}]"},
		"config":     {"workers: 0", "timeout: 30", "browsers: [safari]", "baseURL: localhost", "webServer: {command: a}", "evidence: {maxSize: 5}"},
		"quarantine": {"[{test: a, reason: b}]", "[{test: a, until: 2030-01-31}]", "[{test: a, reason: b, until: 01/02/2030}]"},
	} {
		validate := validator(t, kind)
		for _, text := range texts {
			if bySchema, byParser := validate(text), parseAs(kind, []byte(text)); bySchema == nil || byParser == nil {
				t.Errorf("%s\nthe schema says: %v\nthe parser says: %v", text, bySchema, byParser)
			}
		}
	}
}
