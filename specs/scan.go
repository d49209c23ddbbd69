package specs

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// scanner looks through a file that YAML refused for the mistakes that people make. The parser stops at the first,
// and names neither its column nor its cause.
type scanner struct {
	*source
	problems *problems
	at       int
	open     []int  // the offsets of the brackets that are not closed yet
	key      string // the key whose value comes next
	keyAt    int
	anchors  map[string]bool
	masks    [][2]int // stretches that were meant as text, or as nothing
	broken   bool     // a mistake that masking cannot mend
}

func (s *scanner) run() {
	s.indentation()
	for s.at < len(s.text) && !s.problems.overflow {
		s.token()
	}
	s.unclosed()
}

func (s *scanner) masked() string {
	var b strings.Builder
	done := 0
	for _, mask := range s.masks {
		b.WriteString(s.text[done:mask[0]])
		if text := s.text[mask[0]:mask[1]]; strings.TrimSpace(text) != "" {
			b.WriteString(strings.Map(maskRune, text))
		}
		done = mask[1]
	}
	return b.String() + s.text[done:]
}

func (s *scanner) fail(at int, title, label, fix string) {
	s.broken = true
	s.problems.addAt(s.source, s.positionAt(at), title, label, fix)
}

func (s *scanner) inBrackets() bool { return len(s.open) > 0 }

// spaceAt reports whether a word ends at this offset.
func (s *scanner) spaceAt(at int) bool { return at >= len(s.text) || isSpace(s.text[at]) }

// indentation checks the start of a line.
func (s *scanner) indentation() {
	line := s.restOfLine(s.at)
	content := strings.TrimLeftFunc(line, unicode.IsSpace)
	if s.inBrackets() && (strings.HasPrefix(content, "- ") || s.key == "" && s.leavesBrackets(line, content)) {
		s.unclosed()
	}
	if s.inBrackets() {
		return
	}
	s.key = ""
	indent := line[:len(line)-len(content)]
	odd := strings.IndexFunc(indent, func(c rune) bool { return c != ' ' })
	switch {
	case odd < 0:
	case content == "" || content[0] == '#':
		s.masks = append(s.masks, [2]int{s.at, s.at + len(indent)}) // the line means nothing, however it is indented
	case indent[odd] == '\t':
		s.fail(s.at+odd, "this line is indented with a tab", "YAML allows only spaces here", "replace each tab with spaces")
	default:
		s.fail(s.at+odd, "this line is indented with a special space", falseSpaceLabel, "retype the indentation")
	}
	s.at += len(indent)
}

// leavesBrackets reports whether a line is indented too little to belong to the brackets that are open.
func (s *scanner) leavesBrackets(line, content string) bool {
	opening := s.line(s.positionAt(s.open[0]).Line)
	return content != "" && !strings.ContainsAny(content[:1], "]}#") && s.open[0] > 0 &&
		len(line)-len(content) <= skip(opening, 0, isGap) && closingBracket(s.text, s.open[0]) < 0
}

func (s *scanner) unclosed() {
	if s.inBrackets() {
		at := s.open[len(s.open)-1]
		// In ASCII, each closing bracket is two after its opening one.
		s.fail(at, fmt.Sprintf("this %c is never closed", s.text[at]), "", fmt.Sprintf("add the %c that ends it", s.text[at]+2))
	}
	s.open = nil
}

func (s *scanner) token() {
	switch c := s.text[s.at]; {
	case c == '\n' || c == '\r':
		s.at++
		s.indentation()
	case s.key == "" && strings.HasPrefix(s.text[s.at:], "-\t"):
		s.fail(s.at+1, "a tab follows this dash", "YAML allows only spaces here", "replace each tab with spaces")
		s.at++
	case isGap(c), c == '-' && s.key == "" && s.spaceAt(s.at+1):
		s.at++
	case c == '#' && (!s.inBrackets() || s.key == "" || s.spaceAt(s.at+1)):
		s.at += len(s.restOfLine(s.at))
	case s.key == "" && strings.HasPrefix(s.text[s.at:], "```"):
		s.fail(s.at, "this is a Markdown code fence, not YAML", "", "remove this line")
		s.at += len(s.restOfLine(s.at))
	case c == '"' || c == '\'':
		s.quoted()
	case c == '[' || c == '{':
		s.bracket()
	case s.inBrackets() && (c == ']' || c == '}'):
		if s.text[s.open[len(s.open)-1]]+2 != c {
			s.unclosed()
		} else {
			s.open = s.open[:len(s.open)-1]
		}
		s.at, s.key = s.at+1, ""
	case s.inBrackets() && c == ',':
		s.at, s.key = s.at+1, ""
	case c == ']' || c == '}':
		s.fail(s.at, fmt.Sprintf("this %c closes nothing", c), "", "remove it, or put the text that it belongs to in quotes")
		s.at++
	case c == '&' || c == '*':
		s.anchor()
	case (c == '|' || c == '>') && !s.inBrackets() && s.endsValue(skip(s.text, s.at+1, isBlockOption)):
		s.block()
	case strings.IndexByte("@`%#|>,", c) >= 0, (c == '-' || c == '?') && s.key != "" && s.spaceAt(s.at+1):
		s.needsQuotes(s.at, fmt.Sprintf("unquoted text cannot begin with %c", c))
	default:
		s.plain()
	}
}

func isBlockOption(c byte) bool { return c == '+' || c == '-' || c >= '1' && c <= '9' }

// block passes over an indented block of text.
func (s *scanner) block() {
	line := s.positionAt(s.at).Line
	indent := skip(s.line(line), 0, isGap)
	if s.key != "" {
		indent = s.positionAt(s.keyAt).Column - 1
	}
	for line < len(s.starts) {
		next := s.line(line + 1)
		if margin := skip(next, 0, isGap); margin < len(next) && margin <= indent {
			break
		}
		line++
	}
	s.at = s.starts[line-1] + len(s.line(line))
}

func (s *scanner) anchor() {
	end := skip(s.text, s.at+1, func(c byte) bool { return c == '-' || c < 0x80 && isName("_"+string(c)) })
	name := s.text[s.at+1 : end]
	switch {
	case s.text[s.at] == '&' && name != "" && s.spaceAt(end):
		s.anchors[name], s.at = true, end
	case s.text[s.at] == '&':
		s.needsQuotes(s.at, "YAML reads & as the start of an anchor")
	case s.anchors[name] && s.endsValue(end):
		s.at, s.key = end, ""
	default:
		s.needsQuotes(s.at, "YAML reads * as an alias, and no anchor above has this name")
	}
}

func (s *scanner) bracket() {
	if s.text[s.at] == '[' && s.key != "" {
		if length := closingBracket(s.restOfLine(s.at), 0); length > 0 && !s.endsValue(s.at+length) {
			s.needsQuotes(s.at, "YAML reads [ as the start of a list")
			return
		}
	}
	s.open, s.at, s.key = append(s.open, s.at), s.at+1, ""
}

// endsValue reports whether a value may end at this offset.
func (s *scanner) endsValue(at int) bool {
	next := skip(s.text, at, isGap)
	return s.spaceAt(next) || s.text[next] == '#' && next > at || strings.IndexByte(",]}", s.text[next]) >= 0
}

func (s *scanner) quoted() {
	start, end := s.at, closingQuote(s.text, s.at)
	lineEnd := start + len(s.restOfLine(start))
	colon := skip(s.text, max(end, start), isGap)
	isKey := end > 0 && end <= lineEnd && s.key == "" && strings.HasPrefix(s.text[colon:], ":")
	switch {
	case end < 0, end > lineEnd && !s.endsValue(end):
		s.fail(start, "this quote is never closed", "", fmt.Sprintf("add the %c that ends the text", s.text[start]))
		s.at, s.open = lineEnd, nil
	case isKey:
		s.key, s.keyAt, s.at = s.text[start:end], start, colon+1
	case !s.endsValue(end) && s.inBrackets() && s.spaceAt(end) && startsWithKey(s.text[colon:]):
		s.fail(end, "a comma is missing here", "", "write a comma between the entries of { }")
		s.at, s.key = end, ""
	case !s.endsValue(end):
		s.requote(end-1, s.textEnd(end), "the quoted text ends here, but the value goes on")
	case badEscape(s.text[start:end]) > 0:
		s.requote(start+badEscape(s.text[start:end]), end, `inside double quotes, YAML reads \ as an escape`)
	default:
		s.at, s.key = end, ""
	}
}

func startsWithKey(text string) bool {
	end := skip(text, 0, func(c byte) bool { return c != ':' && !isSpace(c) })
	return isName(text[:end]) && strings.HasPrefix(text[end:], ": ")
}

// badEscape returns the offset of the first backslash in a quoted text that YAML does not know, or -1.
func badEscape(quoted string) int {
	for i := 1; quoted[0] == '"' && i+1 < len(quoted); i++ {
		if quoted[i] == '\\' {
			if i++; strings.IndexByte("0abtnvfre \"'/\\N_LPxuU\t\r\n", quoted[i]) < 0 {
				return i - 1
			}
		}
	}
	return -1
}

// requote reports a value whose quotes do not work.
func (s *scanner) requote(at, end int, label string) {
	text := s.text[s.at:end]
	if len(text) > 1 && text[0] == text[len(text)-1] {
		text = text[1 : len(text)-1]
	}
	s.fail(at, "this text needs other quotes", label, writeQuoted(s.keyNode(), text))
	s.at, s.key = end, ""
}

func (s *scanner) keyNode() *yaml.Node {
	if s.key == "" {
		return nil
	}
	return &yaml.Node{Value: s.key}
}

// textEnd returns where unquoted text ends as a person reads it: brackets inside it belong to it.
func (s *scanner) textEnd(from int) int {
	end, depth := from, 0
	for i := from; i < len(s.text) && s.text[i] != '\n' && s.text[i] != '\r'; i++ {
		switch c := s.text[i]; {
		case c == '#' && i > from && isGap(s.text[i-1]) && s.spaceAt(i+1):
			return end
		case c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ']' || c == '}'):
			depth--
		case depth == 0 && s.inBrackets() && strings.IndexByte(",]}", c) >= 0:
			return end
		}
		if !isGap(s.text[i]) {
			end = i + 1
		}
	}
	return end
}

func (s *scanner) needsQuotes(at int, label string) {
	end := max(s.textEnd(s.at), s.at+1)
	text := s.text[s.at:end]
	fix := writeQuoted(s.keyNode(), text)
	if v := findVerb(s.keyNode()); v != nil && !s.inBrackets() {
		if kind, _, _ := strings.Cut(text, ": "); slices.Contains(targetKinds, kind) {
			s.fail(at, "this target needs braces", label, fmt.Sprintf("write: %s: {%s}", v.name, brief(text)))
			s.at, s.key = end, ""
			return
		}
		if v.short == nil && text[0] == '[' {
			fix = fmt.Sprintf("write: %s: {css: %s}", v.name, quote(brief(text)))
		}
	}
	if s.inBrackets() && s.text[at] == ':' {
		fix += ", or a comma before the next key"
	}
	s.problems.addAt(s.source, s.positionAt(at), "this text needs quotes", label, fix)
	s.masks, s.at, s.key = append(s.masks, [2]int{s.at, end}), end, ""
}

// plain passes over unquoted text, which may be a key.
func (s *scanner) plain() {
	end := max(s.textEnd(s.at), s.at+1)
	if i := falseSpace(s.text[s.at:end]); i > 0 && s.key == "" {
		s.fail(s.at+i, falseSpaceTitle, falseSpaceLabel, falseSpaceFix)
		s.at = end
		return
	}
	for i := s.at; i < end; i++ {
		c := s.text[i]
		switch colon := c == ':' && s.spaceAt(i+1); {
		case colon && s.key == "":
			s.key, s.keyAt, s.at = s.text[s.at:i], s.at, i+1
			return
		case colon:
			s.needsQuotes(i, "YAML reads a colon and a space as the end of a key")
			return
		case !s.inBrackets():
			if c == '#' && isGap(s.text[i-1]) {
				i = end // a comment, to YAML; it is refused once the file parses
			}
		case c == '#' && isGap(s.text[i-1]):
			s.needsQuotes(i, "YAML reads an unquoted # as a comment")
			return
		case strings.HasPrefix(s.text[i:], "${"):
			s.needsQuotes(i, "inside { } or [ ], YAML reads the braces of ${…} as its own")
			return
		case c == '[' || c == '{':
			s.needsQuotes(i, fmt.Sprintf("inside { } or [ ], YAML reads %c as its own", c))
			return
		}
	}
	// {url: /search?q=milk} is valid YAML, which the parser refuses.
	if s.inBrackets() && strings.Contains(s.text[s.at:end], "?") {
		s.masks = append(s.masks, [2]int{s.at, end})
	}
	s.at, s.key = end, ""
}
