package jssource

import (
	"regexp"
	"strings"
)

var number = regexp.MustCompile(`-?\b\d[\d.]*`)

// LiteralsOfCall returns the strings, regular expressions and numbers that are written in the chain which ends with
// the call at a place, without their delimiters.
func (f File) LiteralsOfCall(line, column int) []string {
	call := Parse(f.Call(line, column))
	values := call.literals(func(int) bool { return true })
	for _, at := range number.FindAllStringIndex(call.code, -1) {
		if call.code[at[0]:at[1]] == call.text[at[0]:at[1]] { // and no blanked-out string
			values = append(values, call.text[at[0]:at[1]])
		}
	}
	return values
}

var (
	keyOrKeyword = regexp.MustCompile(`[\w$]+\s*:|\b(true|false|null|undefined)\b`)
	onlyLiterals = regexp.MustCompile(`^[\d\s.,_\[\]{}()-]*$`)
)

// HasLiteralArguments reports whether the call at a place is given nothing but literals, and arrays and objects of them.
func (f File) HasLiteralArguments(line, column int) bool {
	call := Parse(f.Call(line, column))
	if !strings.HasSuffix(call.code, ")") {
		return false
	}
	open := max(0, enclosing(call.code, len(call.code)-1))
	return !strings.Contains(call.text[open:], "${") && onlyLiterals.MatchString(keyOrKeyword.ReplaceAllString(call.code[open:], ""))
}

// isBranch matches the code before either value of a conditional expression.
var isBranch = regexp.MustCompile(`[^?]\?(\s*0+\s*:)?$`)

var namedNumber = regexp.MustCompile(`(?:const|let|var|readonly)\s+[\w$]+\s*=\s*(-?\d[\d.]*)\s*[;\n]`)

// Constants returns the file's literals that stand for one value: those outside any array or conditional, which
// is where a test keeps the data that it picks from. Every number on the given line counts too.
func (f File) Constants(line int) []string {
	values := f.literals(func(at int) bool {
		if before := strings.TrimSpace(f.code[strings.LastIndex(f.code[:at], "\n")+1 : at]); isBranch.MatchString(before) {
			return false
		}
		open := enclosing(f.code, at)
		if open >= 0 && f.code[open] == '{' {
			open = enclosing(f.code, open) // a row of a table
		}
		return open < 0 || f.code[open] != '['
	})
	for _, match := range namedNumber.FindAllStringSubmatch(f.text, -1) {
		values = append(values, match[1])
	}
	if start := offsetOf(f.text, line, 1); start >= 0 {
		text, _, _ := strings.Cut(f.text[start:], "\n")
		values = append(values, number.FindAllString(text, -1)...)
	}
	return values
}

func (f File) literals(keep func(at int) bool) []string {
	var values []string
	for _, match := range literal.FindAllStringSubmatchIndex(f.text, -1) {
		from := max(match[0], match[3])
		if isComment := f.text[match[0]] == '/'; !isComment && keep(from) {
			written := strings.TrimSpace(f.text[from:match[1]])
			values = append(values, written[1:len(written)-1])
		}
	}
	return values
}
