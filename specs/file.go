package specs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// loaded is a test with what is needed to report on it once all files are read.
type loaded struct {
	Test
	variables *variables
	src       *source
	idNode    *yaml.Node
}

// shared holds the keys that both a file and a test may have.
type shared struct{ tags, retries, timeout, skip, knownIssue, login, before, after, browsers, devices value }

func (f *fields) shared() shared {
	return shared{
		f.take("tags", "tag"), f.take("retries"), f.take("timeout"), f.take("skip"), f.take("knownIssue"),
		f.take("login"), f.take("before", "beforeEach"), f.take("after", "afterEach"),
		f.take("browsers", "browser"), f.take("devices", "device"),
	}
}

// specFile reads all the tests of a file.
func (r *reader) specFile(root value) []loaded {
	const example = "tests: [{name: opens, steps: [{goto: /}]}]"
	r.steps, r.bytes, r.exhausted = 0, 0, false
	if root.Kind != yaml.MappingNode {
		title := "a spec begins with the key tests"
		if isBlank(root.Node) {
			title = "no tests found: this file is empty"
		}
		r.fail(root.Node, title, "write: "+example)
		return nil
	}
	f := r.fields(root)
	if !f.header() {
		return nil
	}
	list, file := f.need("tests", example), f.shared()
	r.declareFlows(f.take("flows"))
	f.notes()
	f.done()
	if !list.absent() && list.Kind == yaml.MappingNode {
		r.fail(list.Node, "tests takes a list", "begin each test with a dash: - name: …")
		return nil
	}
	var tests []loaded
	names := map[string]int{}
	for _, n := range items(list.Node) {
		tests = append(tests, r.test(n, file, names)...)
	}
	for _, name := range slices.Sorted(maps.Keys(r.flows)) {
		r.checkFlow(r.flows[name])
	}
	return tests
}

// test reads one entry of tests, which gives a test for each of its examples. Names holds the line of each name so far.
func (r *reader) test(n *yaml.Node, file shared, names map[string]int) []loaded {
	f := r.fields(value{n, "this test"})
	name, steps, id := f.need("name", "name: applies a coupon"), f.need("steps", "steps: [{goto: /}]"), f.take("id")
	own, examples := f.shared(), f.take("examples")
	f.scalar(f.take("description"))
	f.done()
	if !steps.absent() && len(items(steps.Node)) == 0 {
		r.fail(steps.Node, "this test has no steps, so it cannot fail", "add a step, such as: - goto: /")
	}
	var tests []loaded
	endLine := lastLine(n, n.Line)
	for _, row := range r.rows(examples) {
		if !r.spend(n, 0, 256) {
			break
		}
		in := &reader{session: r.session, src: r.src, flows: r.flows, variables: &variables{}}
		in.scope = in.columns(row)
		t := in.settings(file, own)
		t.Position, t.EndLine, t.Name, t.ID = r.src.position(n), endLine, in.label(name), in.label(id)
		if t.Name == "" && !name.absent() {
			r.fail(name.Node, "this name is empty for a row of examples", "add words that do not come from a column")
		}
		t.Before = in.appendSteps(in.appendSteps(nil, file.before), own.before)
		t.Steps = in.appendSteps(nil, steps)
		t.After = in.appendSteps(in.appendSteps(nil, own.after), file.after)
		t.arguments = in.variables.arguments
		tests = append(tests, loaded{t, in.variables, r.src, id.Node})
	}
	if !examples.absent() {
		number(tests, "%s (example %d)", func(t *loaded) *string { return &t.Name })
		number(tests, "%s-%d", func(t *loaded) *string { return &t.ID })
	}
	for _, t := range tests {
		if line, taken := names[t.Name]; taken && t.Name != "" {
			r.explain(name.Node, "duplicate test name "+mention(t.Name), fmt.Sprintf("the test on line %d has it too", line),
				"rename one: history and evidence tell tests apart by name")
		} else {
			names[t.Name] = n.Line
		}
	}
	return tests
}

// settings folds a file's settings into a test's own.
func (r *reader) settings(file, own shared) Test {
	t := Test{
		Retries: cmp.Or(r.optionalNumber(own.retries, 0, maxRetries), r.optionalNumber(file.retries, 0, maxRetries)),
		Timeout: cmp.Or(r.limit(own.timeout), r.limit(file.timeout)),
	}
	either := func(own, file value) value {
		if own.absent() {
			return file
		}
		return own
	}
	t.Skip, t.KnownIssue = r.reason(either(own.skip, file.skip)), r.reason(either(own.knownIssue, file.knownIssue))
	t.Browsers = r.browserNames(either(own.browsers, file.browsers))
	for _, v := range r.words(either(own.devices, file.devices)) {
		t.Devices = append(t.Devices, v.Value)
	}
	t.Login = r.login(either(own.login, file.login))
	for _, v := range append(r.words(file.tags), r.words(own.tags)...) {
		if tag := strings.TrimPrefix(v.Value, "@"); !slices.Contains(t.Tags, tag) {
			t.Tags = append(t.Tags, tag)
		}
	}
	return t
}

const maxRetries = 100

// rows reads a table of examples. Without one, a test has a single row with no columns.
func (r *reader) rows(v value) [][]named {
	if v.absent() {
		return [][]named{nil}
	}
	if v.Kind != yaml.SequenceNode || len(v.Content) == 0 {
		r.fail(v.Node, "examples takes a list with at least one row", "write: examples: [{code: SAVE10, total: $90.00}]")
		return nil
	}
	var rows [][]named
	var first []string
	for _, n := range v.Content {
		row := r.dictionary(value{n, "a row of examples"}, verbatim)
		var columns []string
		for _, cell := range row {
			r.checkName(cell.name, cell.name.Value)
			columns = append(columns, cell.name.Value)
		}
		if slices.Sort(columns); rows == nil {
			first = columns
		}
		switch {
		case n.Kind != yaml.MappingNode && !isBlank(n):
		case len(row) == 0:
			r.fail(n, "this row is empty", "give each column a value: {code: SAVE10}")
		case !slices.Equal(columns, first):
			r.fail(n, "this row has other columns than the first", "give each row: "+brief(strings.Join(first, ", ")))
		default:
			rows = append(rows, row)
		}
	}
	return rows
}

func (r *reader) columns(row []named) map[string]binding {
	scope := make(map[string]binding, len(row))
	for _, cell := range row {
		scope[cell.name.Value] = r.bind(cell.value)
	}
	r.variables.noteArguments(scope)
	return scope
}

// number adds the row's number to each name, or id, that rows of examples share.
func number(tests []loaded, format string, field func(*loaded) *string) {
	count := map[string]int{}
	for i := range tests {
		count[*field(&tests[i])]++
	}
	for i := range tests {
		if text := field(&tests[i]); *text != "" && count[*text] > 1 {
			*text = fmt.Sprintf(format, *text, i+1)
		}
	}
}

// lastLine returns the line on which a node ends. What an alias brought in from above a line is passed over.
func lastLine(n *yaml.Node, line int) int {
	if n.Line < line {
		return line
	}
	line = n.Line
	if n.Style&yaml.LiteralStyle != 0 {
		line += strings.Count(strings.TrimRight(n.Value, "\n"), "\n") + 1
	}
	for _, child := range n.Content {
		line = lastLine(child, line)
	}
	return line
}
