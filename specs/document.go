package specs

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// parseDocument turns a file into a tree without aliases. It refuses whatever YAML would read otherwise than it
// was meant. The tree is nil when the file cannot be read at all, and a blank scalar when it is empty.
func parseDocument(s *source, ps *problems) *yaml.Node {
	root := parseYAML(s, ps)
	if root == nil {
		return nil
	}
	d := document{source: s, problems: ps, anchors: map[*yaml.Node]*anchor{}}
	d.walk(root, nil, 1)
	if d.refused {
		return nil
	}
	for n, a := range d.anchors {
		if !a.used && isPlain(n) {
			d.cut(n, "YAML reads a word after & as the name of an anchor", a.key)
		}
	}
	return root
}

// parseYAML returns the tree of a file's only document, as it was written.
func parseYAML(s *source, ps *problems) *yaml.Node {
	if !checkCharacters(s, ps) {
		return nil
	}
	documents, err := decodeAll(s.text)
	if err != nil {
		var mended bool
		if documents, mended = explainSyntax(s, ps, err); !mended {
			return nil
		}
	}
	documents = slices.DeleteFunc(documents, func(d *yaml.Node) bool { return len(d.Content) == 0 || isBlank(d.Content[0]) })
	if len(documents) == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Line: 1, Column: 1}
	}
	for _, extra := range documents[1:] {
		ps.addAt(s, s.position(extra), "a second document begins here", "whatever follows would be ignored",
			"remove the --- and join the two parts, or move this part to a file of its own")
	}
	return documents[0].Content[0]
}

func decodeAll(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// checkCharacters points at the first character that YAML forbids, as its parser does not say where that is.
func checkCharacters(s *source, ps *problems) bool {
	for i, c := range s.text {
		switch {
		case c >= ' ' && c < 0x7f, c == '\t', isBreak(c):
			continue
		case c == 0, c == utf8.RuneError && !strings.HasPrefix(s.text[i:], "\ufffd"):
			ps.addAt(s, s.positionAt(i), "this file's encoding is not UTF-8", "this byte is not text",
				"save the file as UTF-8 (or as UTF-16 with a byte order mark)")
			return false
		case unicode.IsControl(c), c == 0xfeff, c == 0xfffe, c == 0xffff:
			ps.addAt(s, s.positionAt(i), fmt.Sprintf("the invisible character %U is not allowed", c), "",
				fmt.Sprintf(`remove it, or write \u%04x inside double quotes`, c))
			return false
		}
	}
	return true
}

// document checks a tree, and replaces its aliases.
type document struct {
	*source
	problems *problems
	anchors  map[*yaml.Node]*anchor
	aliased  int
	refused  bool
}

type anchor struct {
	extent // zero until its node has been walked to the end
	key    *yaml.Node
	used   bool
}

// extent is the number of values in a tree, and its height, with aliases expanded.
type extent struct{ values, height int }

func (d *document) fail(n *yaml.Node, at Position, title, label, fix string) {
	d.faulty[n] = true
	d.problems.addAt(d.source, at, title, label, fix)
}

func (d *document) refuse(n *yaml.Node, title, fix string) {
	if !d.refused {
		d.fail(n, d.position(n), title, "", fix)
	}
	d.refused = true
}

// walk visits a node. Its key is that of the nearest mapping above it.
func (d *document) walk(n, key *yaml.Node, depth int) extent {
	size := extent{1, 1}
	if n.Kind == yaml.AliasNode {
		size = d.follow(n)
	}
	if depth+size.height-1 > maxDepth {
		d.refuse(n, fmt.Sprintf("this is nested deeper than the limit of %d levels", maxDepth), "flatten it")
	}
	if d.refused {
		return size
	}
	if n.Anchor != "" {
		d.anchors[n] = &anchor{key: key}
		defer func() { d.anchors[n].extent = size }()
	}
	d.checkValue(n, key)
	if n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && (key == nil || fold(key.Value) != "params") {
		d.checkCommas(n, key)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			key = n.Content[i-1]
		}
		below := d.walk(child, key, depth+1)
		size = extent{size.values + below.values, max(size.height, below.height+1)}
		if child.Kind == yaml.AliasNode {
			n.Content[i] = child.Alias
		}
	}
	if n.Kind == yaml.MappingNode && !d.refused {
		d.merge(n)
	}
	return size
}

func (d *document) follow(alias *yaml.Node) extent {
	a := d.anchors[alias.Alias]
	if a == nil || a.values == 0 {
		d.refuse(alias, "this alias does not lead to a finished value", "move it out of the value that it names")
		return extent{}
	}
	a.used = true
	if d.aliased += a.values; d.aliased > maxAliased {
		d.refuse(alias, fmt.Sprintf("aliases expand this file past the limit of %d values", maxAliased),
			"nest fewer aliases inside each other")
	}
	return a.extent
}

// merge replaces each << key with the entries that the mapping does not have itself.
func (d *document) merge(n *yaml.Node) {
	if !slices.ContainsFunc(n.Content, func(key *yaml.Node) bool { return key.Tag == "!!merge" }) {
		return
	}
	var own, bases []*yaml.Node
	has := map[string]bool{}
	for key, value := range pairs(n) {
		if key.Tag == "!!merge" {
			bases = append(bases, items(value)...)
		} else {
			own, has[fold(key.Value)] = append(own, key, value), true
		}
	}
	for _, base := range bases {
		if base.Kind != yaml.MappingNode {
			d.fail(base, d.position(base), "<< takes a mapping", "", "write: <<: *name")
			continue
		}
		for key, value := range pairs(base) {
			if !has[fold(key.Value)] {
				own, has[fold(key.Value)] = append(own, key, value), true
			}
		}
	}
	n.Content = own
}

// checkValue refuses a value of which YAML dropped a part without a word.
func (d *document) checkValue(n, key *yaml.Node) {
	at := d.offset(n)
	switch {
	case n.Kind == yaml.AliasNode:
	case n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str",
		isPlain(n) && n.Value != "" && strings.HasPrefix(d.text[at:], "!"):
		d.cut(n, "YAML reads a word that begins with ! as a type", key)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && n.Value == "":
		d.cut(n, "YAML reads > and | as the start of an indented block of text", key)
	case isPlain(n):
		d.checkComment(n, key)
		if i := falseSpace(n.Value); i > 0 && (key == nil || key.Line != n.Line) {
			d.fail(n, d.positionAt(min(at+i, len(d.text))), falseSpaceTitle, falseSpaceLabel, falseSpaceFix)
		}
		if inner, ok := curlyQuoted(n.Value); ok {
			d.fail(n, d.position(n), "these are typographic quotes", "YAML takes them as part of the text",
				fmt.Sprintf("write: %s, or %s if the page shows them", quote(brief(inner)), quote(brief(n.Value))))
		}
	}
}

const (
	falseSpaceTitle = "this is a no-break space, as in text copied from a web page"
	falseSpaceLabel = "it only looks like a space"
	falseSpaceFix   = "retype it as a plain space"
)

// falseSpace returns the offset of a no-break space after the key or the dash that text begins with, or -1.
func falseSpace(text string) int {
	before, _, found := strings.Cut(text, "\u00a0")
	if name, isKey := strings.CutSuffix(before, ":"); found && (before == "-" || isKey && isName(name)) {
		return len(before)
	}
	return -1
}

func curlyQuoted(text string) (inner string, ok bool) {
	for _, marks := range [][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}} {
		if rest, found := strings.CutPrefix(text, marks[0]); found && strings.HasSuffix(rest, marks[1]) {
			return strings.TrimSuffix(rest, marks[1]), true
		}
	}
	return "", false
}

func (d *document) cut(n *yaml.Node, label string, key *yaml.Node) {
	typed := d.restOfLine(d.offset(n))
	if n.Value != "" && n.Kind == yaml.ScalarNode {
		typed = d.typed(n)
	}
	d.fail(n, d.position(n), "YAML would drop the start of this text", label, writeQuoted(key, typed))
}

// checkComment refuses a # that follows an unquoted value and is not followed by a space.
func (d *document) checkComment(n, key *yaml.Node) {
	hash := skip(d.text, d.end(n), isGap)
	if hash+1 >= len(d.text) || d.text[hash] != '#' || isSpace(d.text[hash+1]) {
		return
	}
	const label = "YAML reads an unquoted # as a comment"
	rest, _, _ := strings.Cut(d.restOfLine(hash), " # ")
	typed := strings.Join(strings.Fields(d.text[d.offset(n):hash]+rest), " ")
	title, fix := "this text is cut short at the #", writeQuoted(key, typed)+" (or put a space after the # of a comment)"
	if n.Value == "" {
		title, fix = "this value is empty", writeQuoted(key, typed)
		if v := findVerb(key); v != nil && v.short == nil {
			title, fix = "this step has no target", fmt.Sprintf("write: %s: {css: %s}", v.name, quote(brief(typed)))
		}
	}
	d.fail(n, d.positionAt(hash), title, label, fix)
}

// checkCommas refuses, and takes out, a key without a colon: the second half of {text: Hello, world}.
func (d *document) checkCommas(n, outer *yaml.Node) {
	var kept []*yaml.Node
	for key, value := range pairs(n) {
		if key.Kind != yaml.ScalarNode || !isBlank(value) || strings.HasPrefix(d.text[skip(d.text, d.end(key), isSpace):], ":") {
			kept = append(kept, key, value)
			continue
		}
		name, rest, tight := strings.Cut(key.Value, ":")
		switch last := len(kept) - 1; {
		case tight && isName(name):
			d.fail(n, d.position(key), "this colon needs a space after it", "YAML reads all of this as one key",
				fmt.Sprintf("write: %s: %s", name, brief(rest)))
		case strings.HasPrefix(fold(name), "tobe") || sameKey(name, "exact"):
			d.fail(n, d.position(key), brief(name)+" has no value", "", "write: "+brief(name)+": true")
		case last > 0 && isPlain(kept[last]) && !isBlank(kept[last]):
			d.fail(key, d.position(key), "this text is cut at the comma", "inside { }, YAML reads this as another key",
				writeQuoted(kept[last-1], d.text[d.offset(kept[last]):d.end(key)]))
		default:
			d.fail(n, d.position(key), mention(key.Value)+" has no value", "inside { }, YAML reads this as a key",
				fmt.Sprintf("write: %s: …, or if it is text, %s", brief(key.Value), writeQuoted(outer, d.typed(n))))
		}
	}
	n.Content = kept
}

// writeQuoted is the fix for text that needs quotes.
func writeQuoted(key *yaml.Node, text string) string {
	if key == nil {
		return "write: " + quote(brief(text))
	}
	return fmt.Sprintf("write: %s: %s", brief(key.Value), quote(brief(text)))
}

// pairs yields a mapping's keys and values.
func pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// items returns a list's entries. A single value counts as a list of one.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case n == nil || isBlank(n):
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}
