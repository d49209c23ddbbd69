package specs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one file. They are far above real use, and keep a mistake from taking all memory.
const (
	maxFileBytes = 8 << 20
	maxDepth     = 64
	maxAliased   = 1_000_000 // values that aliases may add
	maxSteps     = 250_000   // once flows and examples are expanded
	maxTextBytes = 64 << 20  // likewise
	maxMockBytes = 32 << 20
)

// source is the decoded text of one file.
type source struct {
	name   string
	text   string
	starts []int // the offset of each line
	// The last place that was looked up. Lookups come in order, so a very long line is walked only once.
	cursor struct{ line, column, offset int }
	// faulty holds the nodes that have an error already, so that one mistake gives one message.
	faulty map[*yaml.Node]bool
}

func newSource(name string, data []byte) *source {
	// Without a byte order mark the bytes pass unchanged, so that a wrong encoding can be pointed at.
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	s := &source{name: name, text: string(data), starts: []int{0}, faulty: map[*yaml.Node]bool{}}
	for i, c := range s.text {
		if isBreak(c) && !strings.HasPrefix(s.text[i:], "\r\n") {
			s.starts = append(s.starts, i+utf8.RuneLen(c))
		}
	}
	return s
}

// isBreak reports whether the YAML parser counts c as the end of a line.
func isBreak(c rune) bool {
	return c == '\n' || c == '\r' || c == '\u0085' || c == '\u2028' || c == '\u2029'
}

var errTooLarge = errors.New("is larger than the limit")

// readLimited reads a file. Its error is a phrase that can follow the file's name.
func readLimited(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%w of %d MiB", errTooLarge, limit>>20)
	}
	return data, nil
}

func unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("does not exist")
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}

// line returns a line without its line break.
func (s *source) line(number int) string {
	if number < 1 || number > len(s.starts) {
		return ""
	}
	end := len(s.text)
	if number < len(s.starts) {
		end = s.starts[number]
	}
	return strings.TrimRightFunc(s.text[s.starts[number-1]:end], isBreak)
}

// restOfLine returns the text from an offset to the end of its line.
func (s *source) restOfLine(offset int) string {
	number := sort.SearchInts(s.starts, offset+1)
	line := s.line(number)
	return line[min(offset-s.starts[number-1], len(line)):]
}

// offset returns where a node begins.
func (s *source) offset(n *yaml.Node) int {
	if n.Line < 1 || n.Line > len(s.starts) {
		return len(s.text)
	}
	c := &s.cursor
	if c.line != n.Line || c.column > n.Column {
		c.line, c.column, c.offset = n.Line, 1, s.starts[n.Line-1]
	}
	for ; c.column < n.Column && c.offset < len(s.text); c.column++ {
		_, size := utf8.DecodeRuneInString(s.text[c.offset:])
		c.offset += size
	}
	return c.offset
}

func (s *source) positionAt(offset int) Position {
	line := sort.SearchInts(s.starts, offset+1)
	return Position{s.name, line, utf8.RuneCountInString(s.text[s.starts[line-1]:offset]) + 1}
}

func (s *source) position(n *yaml.Node) Position { return Position{s.name, n.Line, n.Column} }

// end returns the offset after a scalar or after a collection in brackets.
func (s *source) end(n *yaml.Node) int {
	at := s.offset(n)
	if n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		for at < len(s.text) && (s.text[at] == '&' || s.text[at] == '!') {
			at = skip(s.text, at, func(c byte) bool { return !isSpace(c) })
			at = skip(s.text, at, isSpace)
		}
	}
	switch {
	case at >= len(s.text):
		return len(s.text)
	case n.Kind == yaml.AliasNode:
		return min(at+1+len(n.Value), len(s.text))
	case n.Kind != yaml.ScalarNode:
		return max(at, closingBracket(s.text, at))
	case isQuoted(n):
		return max(at, closingQuote(s.text, at))
	}
	// A plain scalar differs from its source only in the spaces at which it was folded.
	for word := range strings.FieldsFuncSeq(n.Value, func(c rune) bool { return c == ' ' || c == '\t' || isBreak(c) }) {
		if i := strings.Index(s.text[at:], word); i >= 0 {
			at += i + len(word)
		}
	}
	return at
}

// typed returns a node as it stands in the file.
func (s *source) typed(n *yaml.Node) string { return s.text[s.offset(n):s.end(n)] }

func isQuoted(n *yaml.Node) bool {
	return n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
}

func isPlain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 }

// isBlank reports whether nothing at all was written. A null or a ~ is text, like any other word.
func isBlank(n *yaml.Node) bool { return isPlain(n) && n.Value == "" }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isGap(c byte) bool { return c == ' ' || c == '\t' }

// skip returns the first offset from at whose byte does not match.
func skip(text string, at int, match func(byte) bool) int {
	for at < len(text) && match(text[at]) {
		at++
	}
	return at
}

// closingQuote returns the offset after the quoted text that begins at start, or -1.
func closingQuote(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return -1
}

// closingBracket returns the offset after the [ ] or { } that begins at start, or -1.
func closingBracket(text string, start int) int {
	depth, previous := 0, byte('[')
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '[' || c == '{':
			depth++
		case depth == 0:
			return -1
		case c == ']' || c == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case c == '#' && isSpace(text[i-1]):
			i = skip(text, i, func(c byte) bool { return c != '\n' && c != '\r' }) - 1
			continue
		case (c == '"' || c == '\'') && strings.IndexByte("[{,:", previous) >= 0:
			if i = closingQuote(text, i) - 1; i < 0 {
				return -1
			}
		}
		if !isSpace(text[i]) {
			previous = text[i]
		}
	}
	return -1
}
