package bridge

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

var (
	racing      = regexp.MustCompile(`\bPromise\s*\.\s*(race|any|allSettled)\s*$`)
	trying      = regexp.MustCompile(`\btry\s*$`)
	catching    = regexp.MustCompile(`^\s*catch\b`)
	keeping     = regexp.MustCompile(`\b(const|let|var)\s+[\w$]+\s*=[^;{]*$`)
	awaiting    = regexp.MustCompile(`\bawait\b|=>`)
	nextInChain = regexp.MustCompile(`^\s*(?:await\b\s*|return\b\s*|void\b\s*|!|\??\.\s*)?([\w$]*)\s*`)
)

// guardAt names the JavaScript or TypeScript construct that handles a failure of the call at a position, or
// returns "". A plain try counts only if the call expires: otherwise it has no timeout to catch.
func guardAt(source string, line, column int, expires bool) string {
	at := offsetOf(source, line, column)
	if at < 0 {
		return ""
	}
	code := blankOut(source)
	if guard := chainGuard(code, at); guard != "" {
		return guard
	}
	statement := code[strings.LastIndexByte(source[:at], '\n')+1 : at]
	if keeping.MatchString(statement) && !awaiting.MatchString(statement+code[at:min(at+6, len(code))]) {
		return "a promise kept for later"
	}
	for open := enclosing(code, at); open >= 0; open = enclosing(code, open) {
		before, end := code[max(0, open-80):open], closing(code, open)
		switch {
		case code[open] == '{' && expires && trying.MatchString(before) && catching.MatchString(code[end:]):
			return "try/catch"
		case code[open] != '(':
		case racing.MatchString(before):
			return "Promise." + racing.FindStringSubmatch(before)[1]
		case chainGuard(code, end) != "":
			return chainGuard(code, end)
		}
	}
	return ""
}

// chainGuard follows the chain of members and calls that goes on from a position.
func chainGuard(code string, at int) string {
	for first := true; at < len(code); first = false {
		rest := strings.TrimLeft(code[at:], " \t\r\n")
		if !first && !strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "?.") && !strings.HasPrefix(rest, "!") {
			return ""
		}
		match := nextInChain.FindStringSubmatch(code[at:])
		name := match[1]
		if at += len(match[0]); slices.Contains([]string{"catch", "rejects", "toPass"}, name) {
			return "." + name
		}
		for at < len(code) && (code[at] == '(' || code[at] == '[') {
			if name == "then" && hasTwoArguments(code, at) {
				return ".then"
			}
			at = closing(code, at)
		}
	}
	return ""
}

func hasTwoArguments(code string, open int) bool {
	end := closing(code, open) - 1
	for at := open + 1; at < end; at++ {
		switch code[at] {
		case '(', '[', '{':
			at = closing(code, at) - 1
		case ',':
			return strings.TrimSpace(code[at+1:end]) != ""
		}
	}
	return false
}

// enclosing returns the innermost bracket that is open at a position, or -1.
func enclosing(code string, at int) int {
	depth := 0
	for i := at - 1; i >= 0; i-- {
		switch code[i] {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// closing returns the position after the bracket that closes the one at open.
func closing(code string, open int) int {
	depth := 0
	for i := open; i < len(code); i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(code)
}

// literal matches a comment, a string, a template, or a regular expression with the sign that lets one begin.
var literal = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|` +
	"`(?:[^`\\\\]|(?s:\\\\.))*`" +
	`|([(,=:\[!&|?]|=>|\breturn)\s*/(?:[^/*\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])*/`)

// blankOut replaces all that may hold a bracket without being code, and keeps positions as they are.
func blankOut(source string) string {
	code := []byte(source)
	for _, match := range literal.FindAllStringSubmatchIndex(source, -1) {
		from, filler := max(match[0], match[3]), byte('0')
		if source[match[0]] == '/' {
			filler = ' '
		}
		for i := from; i < match[1]; i++ {
			code[i] = filler
		}
	}
	return string(code)
}

// offsetOf turns a stack's position, whose column counts UTF-16 units from 1, into bytes. It is -1 outside the text.
func offsetOf(source string, line, column int) int {
	offset := 0
	for text := range strings.Lines(source) {
		if line--; line > 0 {
			offset += len(text)
			continue
		}
		for i, r := range text {
			if column <= 1 {
				return offset + i
			}
			column -= utf16.RuneLen(r)
		}
		break
	}
	return -1
}
