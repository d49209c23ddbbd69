package specs

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// writtenFile is a spec as it was written, with its aliases in place. Steps and tests are added to it as text.
type writtenFile struct {
	*source
	data []byte
	root *yaml.Node
}

func parseWritten(name string, data []byte) (*writtenFile, error) {
	var ps problems
	f := &writtenFile{source: newSource(name, data), data: data}
	f.root = parseYAML(f.source, &ps)
	return f, ps.err()
}

func (f *writtenFile) tests() *yaml.Node { return valueOf(f.root, "tests") }

// valueOf returns what a mapping has under a key, or nil.
func valueOf(mapping *yaml.Node, name string) *yaml.Node {
	for key, v := range pairs(mapping) {
		if mapping.Kind == yaml.MappingNode && sameKey(key.Value, name) {
			return v
		}
	}
	return nil
}

func isInBrackets(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// withSteps returns the file with steps after the first few of a test's own.
func (f *writtenFile) withSteps(test, after int, steps []Step) ([]byte, error) {
	listIn := func(f *writtenFile) *yaml.Node { return valueOf(items(f.tests())[test], "steps") }
	list := listIn(f)
	if list == nil || list.Kind != yaml.SequenceNode || list.Anchor != "" || len(list.Content) < after {
		return nil, fmt.Errorf("%s:%d: steps can be added only to a list that this test has to itself, with no anchor or alias",
			f.name, items(f.tests())[test].Line)
	}
	previous := list.Content[after-1]
	var text string
	if isInBrackets(list) {
		text = f.inserted(f.endInBrackets(previous), ", "+stepsInBraces(steps))
	} else {
		dash := f.dashOf(previous)
		text = f.withLines(f.lastLineOf(dash), stepLines(steps, dash.Column-1))
	}
	return f.checked(text, func(edited *writtenFile) { removeItems(listIn(edited), after, len(steps)) })
}

// withTest returns the file with one more test, which has these keys and then the steps.
func (f *writtenFile) withTest(keys []string, steps []Step) ([]byte, error) {
	list := f.tests()
	count := len(items(list))
	var text string
	switch {
	case isBlank(f.root), list == nil && f.root.Kind == yaml.MappingNode:
		text = f.withLines(len(f.starts), append([]string{"tests:"}, testLines(keys, steps, 2, 2)...))
	case list == nil || list.Kind != yaml.SequenceNode && !isBlank(list):
		return nil, fmt.Errorf("%s is not a spec with a list of tests: name another file", f.name)
	case isBlank(list):
		text = f.withLines(list.Line, testLines(keys, steps, 2, 2))
	case isInBrackets(list):
		test := braces(append(keys, "steps: ["+stepsInBraces(steps)+"]"))
		if count == 0 {
			text = f.inserted(f.end(list)-1, test)
		} else {
			text = f.inserted(f.end(list.Content[count-1]), ", "+test)
		}
	default:
		text = f.withLastTest(list.Content, keys, steps)
	}
	return f.checked(text, func(edited *writtenFile) { removeItems(edited.tests(), count, 1) })
}

// withLastTest lays a test out like the one before it.
func (f *writtenFile) withLastTest(tests []*yaml.Node, keys []string, steps []Step) string {
	last := tests[len(tests)-1]
	dash, stepIndent := f.dashOf(last), 2
	if list := valueOf(last, "steps"); list != nil && list.Kind == yaml.SequenceNode && !isInBrackets(list) {
		stepIndent = max(0, f.dashOf(list.Content[0]).Column-last.Column)
	}
	lines := testLines(keys, steps, dash.Column-1, stepIndent)
	if len(tests) == 1 || strings.TrimSpace(f.line(f.lastLineOf(f.dashOf(tests[len(tests)-2]))+1)) == "" {
		lines = append([]string{""}, lines...)
	}
	return f.withLines(f.lastLineOf(dash), lines)
}

func testLines(keys []string, steps []Step, indent, stepIndent int) []string {
	return append(itemLines(strings.Join(keys, "\n")+"\nsteps:", indent), stepLines(steps, indent+2+stepIndent)...)
}

func stepLines(steps []Step, indent int) []string {
	var lines []string
	for _, s := range steps {
		lines = append(lines, itemLines(s.Source(), indent)...)
	}
	return lines
}

// itemLines makes text an entry of a list.
func itemLines(text string, indent int) []string {
	margin := strings.Repeat(" ", indent)
	return strings.Split(margin+"- "+strings.ReplaceAll(text, "\n", "\n  "+margin), "\n")
}

func stepsInBraces(steps []Step) string {
	written := make([]string, len(steps))
	for i, s := range steps {
		written[i] = "{" + s.oneLine() + "}"
	}
	return strings.Join(written, ", ")
}

// dashOf finds the dash of a list's entry, which may stand on a line above it.
func (f *writtenFile) dashOf(item *yaml.Node) Position {
	line := item.Line
	for line > 1 && !strings.HasPrefix(strings.TrimSpace(f.line(line)), "-") {
		line--
	}
	return Position{Line: line, Column: indentOf(f.line(line)) + 1}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// lastLineOf returns the last line of the entry that begins at a dash. Comments that are indented below it are its own.
func (f *writtenFile) lastLineOf(dash Position) int {
	last := dash.Line
	for number := last + 1; number <= len(f.starts); number++ {
		switch text := strings.TrimSpace(f.line(number)); {
		case text == "":
		case indentOf(f.line(number)) >= dash.Column, text[0] == '}', text[0] == ']':
			last = number
		case text[0] != '#':
			return last
		}
	}
	return last
}

// endInBrackets returns the offset after an entry of a list in brackets, where a step needs no braces: [click: Pay].
func (f *writtenFile) endInBrackets(item *yaml.Node) int {
	if item.Kind == yaml.MappingNode && f.text[f.offset(item)] != '{' {
		return f.end(item.Content[len(item.Content)-1])
	}
	return f.end(item)
}

func (f *writtenFile) inserted(at int, text string) string { return f.text[:at] + text + f.text[at:] }

// withLines returns the file's text with lines below the one of that number.
func (f *writtenFile) withLines(below int, lines []string) string {
	text := strings.Join(lines, f.lineBreak()) + f.lineBreak()
	if below < len(f.starts) {
		return f.inserted(f.starts[below], text)
	}
	if f.line(below) != "" {
		text = f.lineBreak() + text
	}
	return f.text + text
}

// checked encodes an edited text, if it means what the file did once undo has taken the new entries out of its tree.
func (f *writtenFile) checked(text string, undo func(*writtenFile)) ([]byte, error) {
	data, err := encodeLike(f.data, text)
	if err != nil {
		return nil, err
	}
	if edited, err := parseWritten(f.name, data); err == nil && edited.tests() != nil {
		if undo(edited); len(items(f.tests())) == 0 || sameTree(f.root, edited.root) {
			return data, nil
		}
	}
	return nil, fmt.Errorf("%s is laid out in a way that cannot be edited safely: name another file", f.name)
}

func removeItems(list *yaml.Node, from, count int) {
	if from+count > len(list.Content) {
		list.Content = nil
		return
	}
	list.Content = slices.Delete(list.Content, from, from+count)
}

// sameTree overlooks the line break that a block of text gains when it is no longer the end of its file.
func sameTree(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && strings.TrimRight(a.Value, "\n") == strings.TrimRight(b.Value, "\n") &&
		slices.EqualFunc(a.Content, b.Content, sameTree)
}
