package specs

import (
	"fmt"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// explainSyntax says why YAML refused a file. Where all that is wrong is missing quotes, it also returns the
// documents as they were meant, so that the file's other mistakes are found in the same go.
func explainSyntax(s *source, ps *problems, err error) (documents []*yaml.Node, mended bool) {
	if strings.Contains(err.Error(), "exceeded max depth") {
		ps.addAt(s, Position{s.name, max(1, lineOf(err)), 1},
			fmt.Sprintf("this file is nested deeper than the limit of %d levels", maxDepth), "", "flatten it")
		return nil, false
	}
	scan := scanner{source: s, problems: ps, anchors: map[string]bool{}}
	scan.run()
	if scan.broken || ps.overflow {
		return nil, false
	}
	text := scan.masked()
	documents, err = decodeAll(text)
	if err != nil {
		reportSyntax(s, ps, text, err)
		return nil, false
	}
	for _, document := range documents {
		unmask(document)
	}
	return documents, true
}

// maskBase is a private-use page that stands in for ASCII characters. One character replaces one, so columns hold.
const maskBase = 0x10ff00

func maskRune(c rune) rune {
	if c > ' ' && c < 0x7f {
		return maskBase + c
	}
	return c
}

func unmaskText(text string) string {
	return strings.Map(func(c rune) rune {
		if c > maskBase+' ' && c < maskBase+0x7f {
			return c - maskBase
		}
		return c
	}, text)
}

func unmask(n *yaml.Node) {
	n.Value = unmaskText(n.Value)
	for _, child := range n.Content {
		unmask(child)
	}
}

func lineOf(err error) (line int) {
	_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line) // some messages name no line
	return line
}

// reportSyntax words the parser's own error. The parser names the line on which the enclosing block began, so
// the faulty line is found as the end of the shortest part of the file that fails in the same way.
func reportSyntax(s *source, ps *problems, text string, err error) {
	masked := newSource(s.name, []byte(text))
	line := 1 + sort.Search(len(masked.starts)-1, func(i int) bool {
		_, partial := decodeAll(masked.text[:masked.starts[i+1]])
		return partial != nil && partial.Error() == err.Error()
	})
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), fmt.Sprintf("line %d: ", lineOf(err)))
	title, fix := "this is not valid YAML", "put text that holds punctuation in quotes, and check the line above too"
	switch message {
	case "did not find expected key", "did not find expected '-' indicator", "did not find expected <document start>",
		"mapping values are not allowed in this context", "block sequence entries are not allowed in this context":
		title = "this line does not fit the lines above it"
		fix = "line it up with its neighbours, and check that the key above ends in a colon"
	case "could not find expected ':'":
		line = min(line, max(1, lineOf(err)))
		title, fix = "this line is not a key with a value", "write a colon and a space after the key, or # before a comment"
	}
	ps.addAt(s, Position{s.name, line, skip(s.line(line), 0, isGap) + 1}, title, unmaskText(message), fix)
}
