package specs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

// RewriteTarget replaces the target at a Target's Position, and keeps all else in the file: comments, layout, line
// ends, encoding, and the step's other keys. From and to are as Target.String writes them. It refuses if the file no
// longer has from at that place.
func RewriteTarget(source []byte, line, column int, from, to string) ([]byte, error) {
	replacement, err := ParseTarget(to)
	if err != nil {
		return nil, err
	}
	r, n, err := targetNode(source, line, column)
	if err != nil {
		return nil, err
	}
	old, keys := r.writtenTarget(n, from)
	if old == nil {
		return nil, fmt.Errorf("line %d does not spell out %s: the file has changed, or the target comes from a parameter, an example or an alias", line, from)
	}
	text := r.src.replaceTarget(n, keys, *replacement)
	rewritten, err := encodeLike(source, text)
	if err != nil {
		return nil, err
	}
	// An edit is only as good as what the file means afterwards.
	if r, n, err = targetNode(rewritten, line, column); err == nil {
		if now, _ := r.writtenTarget(n, replacement.String()); now != nil {
			return rewritten, nil
		}
	}
	return nil, fmt.Errorf("the target on line %d is laid out in a way that cannot be edited safely", line)
}

// ParseTarget reads a target as a spec would have it, such as {role: button, name: Apply}.
func ParseTarget(syntax string) (*Target, error) {
	r, root := newSession(Config{env: &dotEnv{}}).parse("the target", []byte(syntax))
	t := r.element(root, "text")
	return t, r.err()
}

// targetNode finds the value that begins at a place, in the tree as it was written.
func targetNode(data []byte, line, column int) (*reader, *yaml.Node, error) {
	r, _ := newSession(Config{env: &dotEnv{}}).parse("the spec", data)
	if err := r.err(); err != nil {
		return nil, nil, err
	}
	var found *yaml.Node
	var search func(n *yaml.Node)
	search = func(n *yaml.Node) {
		for i, child := range n.Content {
			// A target with an anchor may be an assertion's too, and those are never healed.
			if n.Kind == yaml.MappingNode && i%2 == 1 && child.Line == line && child.Column == column && child.Anchor == "" {
				found = child
			}
			search(child)
		}
	}
	search(parseYAML(r.src, &r.problems))
	if found == nil {
		return nil, nil, fmt.Errorf("no target of its own begins at %d:%d: the file has changed, or the target is shared through an anchor", line, column)
	}
	return r, found, nil
}

// writtenTarget reads the target in a node, and returns it with its keys if it is the wanted one.
func (r *reader) writtenTarget(n *yaml.Node, wanted string) (*Target, []*yaml.Node) {
	if n.Kind == yaml.AliasNode {
		return nil, nil
	}
	for _, bare := range []string{"text", "css"} {
		f := r.arguments(value{n, "the target"}, bare)
		if t := f.target(); t != nil && t.String() == wanted {
			var keys []*yaml.Node
			for _, e := range f.entries {
				if e.taken {
					keys = append(keys, e.key)
				}
			}
			return t, keys
		}
	}
	return nil, nil
}

// replaceTarget returns the file's text with t in the place of the first of the keys, and without the others.
func (s *source) replaceTarget(n *yaml.Node, keys []*yaml.Node, t Target) string {
	if n.Kind == yaml.ScalarNode {
		return s.text[:s.offset(n)] + t.String() + s.text[s.end(n):]
	}
	inBraces := n.Style&yaml.FlowStyle != 0
	separator := ", "
	if !inBraces {
		separator = s.lineBreak() + strings.Repeat(" ", n.Column-1)
	}
	var b strings.Builder
	done, previousEnd := 0, 0
	for key, v := range pairs(n) {
		start, end := s.offset(key), s.endOfBlock(v)
		switch i := slices.Index(keys, key); {
		case i == 0:
			b.WriteString(s.text[done:start] + strings.Join(t.entries(), separator))
			done = end
		case i > 0:
			b.WriteString(s.text[done:previousEnd] + keptBetween(s.text[previousEnd:start], inBraces))
			done = end
		}
		previousEnd = end
	}
	return b.String() + s.text[done:]
}

// keptBetween returns what stays of the gap before an entry that is taken out: its comments.
func keptBetween(gap string, inBraces bool) string {
	switch {
	case !strings.Contains(gap, "#"):
		return ""
	case inBraces:
		return strings.Replace(gap, ",", "", 1)
	}
	return strings.TrimRight(gap, " \t\r\n")
}

func (s *source) endOfBlock(n *yaml.Node) int {
	for len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0 {
		n = n.Content[len(n.Content)-1]
	}
	return s.end(n)
}

func (s *source) lineBreak() string {
	if len(s.starts) == 1 {
		return "\n"
	}
	return s.text[len(s.line(1)):s.starts[1]]
}

// encodeLike encodes text as the original file was.
func encodeLike(original []byte, text string) ([]byte, error) {
	switch {
	case bytes.HasPrefix(original, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(original, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(original, []byte("\ufeff")):
		return []byte("\ufeff" + text), nil
	}
	return []byte(text), nil
}
