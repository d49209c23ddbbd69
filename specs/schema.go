package specs

import (
	"encoding/json"
	"fmt"
	"maps"

	"retrial/classify"
)

// Schema returns the JSON Schema for one kind of file: spec, flow, config or quarantine. It describes the documented
// spellings, for editors; the parser accepts more, and checks more.
func Schema(kind string) ([]byte, error) {
	var root schema
	definitions := valueDefinitions()
	if kind != "quarantine" {
		maps.Copy(definitions, targetDefinitions())
	}
	switch kind {
	case "spec":
		root = specSchema()
		maps.Copy(definitions, stepDefinitions())
	case "flow":
		root = flowSchema(fileKeys())
		maps.Copy(definitions, stepDefinitions())
	case "config":
		root = configSchema()
	case "quarantine":
		root = quarantineSchema()
	default:
		return nil, fmt.Errorf("there is no schema for %s; %s", mention(kind), suggest(kind, []string{"spec", "flow", "config", "quarantine"}))
	}
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "retrial "+kind, definitions
	data, err := json.MarshalIndent(root, "", "  ")
	return append(data, '\n'), err
}

type (
	schema     map[string]any
	properties map[string]schema
)

func ref(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func anyOf(options ...schema) schema { return schema{"anyOf": options} }

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func oneOrMore(item schema) schema { return anyOf(item, listOf(item)) }

func mapOf(item schema) schema { return schema{"type": "object", "additionalProperties": item} }

func enum(names ...string) schema { return anyOf(schema{"enum": names}, ref("variable")) }

func integer(least, most int) schema {
	return anyOf(schema{"type": "integer", "minimum": least, "maximum": most}, ref("variable"))
}

// object allows only the given keys.
func object(groups ...properties) schema {
	all := properties{}
	for _, group := range groups {
		maps.Copy(all, group)
	}
	return schema{"type": "object", "properties": all, "additionalProperties": false}
}

func (s schema) with(keyword string, v any) schema {
	s[keyword] = v
	return s
}

// says adds a description. Draft 7 ignores what stands beside a $ref, so that is wrapped.
func (s schema) says(description string) schema {
	if _, isRef := s["$ref"]; isRef {
		s = schema{"allOf": []schema{s}}
	}
	return s.with("description", description)
}

func (s schema) requires(keys ...string) schema { return s.with("required", keys) }

// requiresOne asks for exactly one of the keys.
func (s schema) requiresOne(keys ...string) schema { return s.with("oneOf", eachRequired(keys)) }

func eachRequired(keys []string) []schema {
	var options []schema
	for _, key := range keys {
		options = append(options, schema{}.requires(key))
	}
	return options
}

// topLevel also allows the keys that hold anchors.
func (s schema) topLevel() schema { return s.with("patternProperties", properties{"^x-": {}}) }

func fileKeys() properties {
	return properties{"$schema": {"type": "string"}, "version": schema{"const": 1}.says("The version of the format.")}
}

func valueDefinitions() properties {
	return properties{
		"text":     {"type": []string{"string", "number", "boolean"}},
		"filled":   {"type": []string{"string", "number", "boolean"}, "minLength": 1},
		"variable": {"type": "string", "pattern": `\$\{`},
		"flag":     anyOf(schema{"type": "boolean"}, enum("on", "off", "yes", "no")),
		"duration": anyOf(schema{"type": "string", "pattern": `^([0-9.]+ *[a-zµ]+ *)+$`, "examples": []string{"500ms", "5s", "2m"}}, ref("variable")),
		"regex": object(properties{
			"regex": ref("filled").says("A JavaScript regular expression. Single quotes keep its backslashes."),
			"flags": {"type": "string", "pattern": "^[imsuv]+$"},
		}).requires("regex"),
		"pattern":       anyOf(ref("text"), ref("regex")),
		"filledPattern": anyOf(ref("filled"), ref("regex")),
	}
}

func specSchema() schema {
	shared := properties{
		"description": ref("text"),
		"tags":        oneOrMore(ref("filled")).says("Labels for --tag."),
		"retries":     integer(0, maxRetries).says("How often a failed attempt is tried again."),
		"timeout":     ref("duration").says("The time that one attempt may take."),
		"skip":        ref("filled").says("Why it is not run."),
		"knownIssue":  ref("filled").says("Why it is expected to fail."),
		"login":       anyOf(ref("filled"), object(callKeys()).requires("flow")).says("A flow that runs once, and whose storage state the test starts from; false for none."),
		"browsers":    oneOrMore(enum(browsers...)).says("The only browsers that it runs on."),
		"devices":     oneOrMore(ref("filled")).says("The devices that it runs on, in place of the project's."),
		"before":      listOf(ref("step")).says("Steps that run before each test."),
		"after":       listOf(ref("step")).says("Steps that run after each test."),
	}
	test := object(shared, properties{
		"name":     ref("filled"),
		"id":       ref("filled").says("Keeps the test's history across a rename."),
		"steps":    ref("steps"),
		"examples": listOf(mapOf(ref("text"))).with("minItems", 1).says("The test runs once for each row; ${column} is that row's value."),
	}).requires("name", "steps")
	return object(fileKeys(), shared, properties{
		"name":  ref("text"),
		"flows": mapOf(flowSchema(nil)).says("Lists of steps that tests share, by name."),
		"tests": listOf(test),
	}).requires("tests").topLevel()
}

func flowSchema(header properties) schema {
	defaults := mapOf(anyOf(ref("text"), schema{"type": "null"}))
	return anyOf(ref("steps"), object(header, properties{
		"name":        ref("text"),
		"description": ref("text"),
		"params":      anyOf(defaults, listOf(anyOf(ref("filled"), defaults))).says("The parameters, each with an optional default."),
		"steps":       ref("steps"),
	}).requires("steps").topLevel())
}

func configSchema() schema {
	path, retries := ref("filled"), integer(0, maxRetries)
	byCause := properties{"default": retries}
	for _, cause := range causes {
		byCause[cause] = retries
	}
	screen := properties{
		"width": integer(1, maxPixels), "height": integer(1, maxPixels), "scale": anyOf(schema{"type": "number"}, ref("variable")),
		"mobile": ref("flag"), "touch": ref("flag"), "userAgent": ref("filled"),
	}
	named := object(screen, properties{"name": ref("filled")}).requires("name", "width", "height")
	server := object(properties{
		"command": ref("filled"), "url": ref("filled").says("Tests begin once this answers."), "dir": path,
		"env": mapOf(ref("text")), "timeout": ref("duration"),
		"reuseExisting": ref("flag").says("Use a server that answers at the URL already."),
		"gracefulShutdown": object(properties{"signal": enum("SIGTERM", "SIGINT"), "timeout": anyOf(ref("duration"), schema{"const": 0})}).
			says("The signal that asks it to end, and how long it has before it is killed."),
	}).requires("command", "url")
	orZero := anyOf(ref("duration"), schema{"const": 0})
	return object(fileKeys(), visitorKeys(), properties{
		"specs":             oneOrMore(path).says("Files, folders and globs to run when none are given."),
		"baseURL":           schema{"type": "string", "pattern": `^(https?|file)://|\$\{`}.says("What relative URLs are resolved against."),
		"browsers":          oneOrMore(enum(browsers...)),
		"browserPath":       ref("filled").says("The browser's executable."),
		"connect":           ref("filled").says("A CDP endpoint or a Playwright server to use instead of a local browser."),
		"devices":           oneOrMore(anyOf(ref("filled"), named)).says("The devices to run on: names, or definitions."),
		"customDevices":     mapOf(object(screen).requires("width", "height")).says("Devices that devices and --device may name."),
		"locale":            ref("filled"),
		"timezone":          ref("filled"),
		"colorScheme":       enum("light", "dark"),
		"workers":           integer(1, maxWorkers),
		"retries":           anyOf(retries, object(byCause)).says("How often a failed attempt is tried again: a number, or one for each cause."),
		"backoff":           anyOf(orZero).says("The pause before a retry that follows trouble in the environment."),
		"timeout":           ref("duration").says("The time that one attempt of a test may take."),
		"stepTimeout":       ref("duration").says("The time that any wait but a navigation may take."),
		"navigationTimeout": ref("duration"),
		"globalTimeout":     anyOf(orZero).says("The time that the whole run may take."),
		"maxFailures":       integer(0, unbounded).says("Stop after this many failed tests."),
		"verdictRule":       enum("signature", "attempt-count"),
		"failOn":            oneOrMore(enum(classify.FailOnNames()...)).says("Passes that fail the build all the same."),
		"heal":              ref("flag"),
		"stateDir":          ref("filled").says("Where runs and history are kept."),
		"json":              schema{"type": "string"}.says("The file for the JSON report."),
		"junit":             schema{"type": "string"}.says("The file for the JUnit report."),
		"quarantine":        ref("filled").says("The file of the quarantine list."),
		"testIdAttribute":   ref("filled").says("The attribute that testId reads."),
		"headers":           mapOf(ref("text")).says("Extra headers for requests to the app's own origins."),
		"headerOrigins":     oneOrMore(ref("filled")).says("Origins that get the headers, besides the base URL's and the web servers'."),
		"basicAuth":         object(properties{"username": ref("filled"), "password": ref("text")}).requires("username", "password"),
		"ignoreHTTPSErrors": ref("flag"),
		"storageState":      ref("filled").says("A file of cookies and local storage, in Playwright's format."),
		"secrets":           oneOrMore(ref("filled")).says("The names of variables whose values are masked."),
		"background":        oneOrMore(ref("filledPattern")).says("Globs or regexes of URLs whose requests explain no failure."),
		"webServer":         oneOrMore(server).says("A command that serves the app while the tests run."),
		"evidence": object(properties{
			"all":           ref("flag").says("Keep the evidence of passing tests too."),
			"video":         enum("on-failure", "always", "off"),
			"keepRecovered": ref("flag").says("Keep the evidence of flaky, healed and slow passes."),
			"maxAge":        ref("duration"),
			"maxSize":       schema{"type": "string", "examples": []string{"500MB", "2GiB"}},
		}),
	}).topLevel().with("type", []string{"object", "null"})
}

func quarantineSchema() schema {
	entry := object(properties{
		"test":      ref("filled").says("The test's name or id."),
		"reason":    ref("filled"),
		"until":     schema{"type": "string", "pattern": `^\d{4}-`}.says("The last day on which the entry holds, as year-month-day."),
		"signature": ref("filled").says("Cover only the failure with this signature."),
		"file":      ref("filled"), "browser": enum(browsers...), "device": ref("filled"),
	}).requires("test", "reason", "until")
	return anyOf(listOf(entry), object(fileKeys(), properties{"quarantine": listOf(entry)}).topLevel(), schema{"type": "null"})
}
