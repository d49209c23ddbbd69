// Package jssource reads just enough JavaScript and TypeScript to find a call, tell what handles its failure, and
// replace a locator. It takes any text, also one that does not parse.
package jssource

import (
	"regexp"
	"strings"
	"unicode/utf16"
)

// File is the source of one file. Lines count from 1. Columns count UTF-16 units from 1, as in a stack.
type File struct {
	text string
	// code is text with its comments, strings and regular expressions blanked out, so that every bracket in it is one.
	code string
}

// Parse prepares a file's text for the questions below.
func Parse(text string) File { return File{text, blankOut(text)} }

// Text is the file as it was given.
func (f File) Text() string { return f.text }

// The literals of the language.
const (
	quotedString = `'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"`
	template     = "`(?:[^`\\\\]|(?s:\\\\.))*`"
	regexClass   = `\[(?:[^\]\\\n]|\\.)*\]`
	regexLiteral = `/(?:[^/*\\\n\[]|\\.|` + regexClass + `)(?:[^/\\\n\[]|\\.|` + regexClass + `)*/`
)

var (
	lastInChain = regexp.MustCompile(`([\w$#]+(<[^()]*>)?|!)$`)
	memberDot   = regexp.MustCompile(`(?:^|[^.\s?])(\s*\??\.\s*)$`)
	nextInChain = regexp.MustCompile(`^\s*(?:(?:(?:await|return|void|new)\b\s*)+|!|\??\.\s*)?([\w$#]*)\s*(?:<[^()]*>)?`)
	// lineBreak matches one with the sign on either side that needs no space in its place.
	lineBreak = regexp.MustCompile(`([(\[]?)(,?)\s*\n\s*([.)\]}]?)`)
)

// Call returns the chain that ends with the call at a place, on one line and without comments, or "".
func (f File) Call(line, column int) string {
	source, code, at := f.text, f.code, offsetOf(f.text, line, column)
	if at < 0 {
		return ""
	}
	open := at + len(nextInChain.FindString(code[at:]))
	if !strings.HasPrefix(code[open:], "(") {
		return ""
	}
	start := chainStart(code, at)
	text := []byte(source[start:closing(code, open)])
	for i := range text {
		if code[start+i] == ' ' && text[i] != '\n' {
			text[i] = ' '
		}
	}
	return lineBreak.ReplaceAllStringFunc(string(text), func(found string) string {
		signs := lineBreak.FindStringSubmatch(found)
		switch {
		case signs[3] == "}":
			return " }"
		case signs[1]+signs[3] != "":
			return signs[1] + signs[3]
		}
		return signs[2] + " "
	})
}

// chainStart returns the beginning of the chain of members and calls that leads to a position.
func chainStart(code string, at int) int {
	for at > 0 {
		before := code[max(0, at-200):at]
		if last := code[at-1]; last == ')' || last == ']' {
			at = max(0, enclosing(code, at-1))
		} else if dot := memberDot.FindStringSubmatch(before); dot != nil {
			at -= len(dot[1])
		} else if name := lastInChain.FindString(before); name != "" && name != "await" && name != "return" {
			at -= len(name)
		} else {
			break
		}
	}
	return at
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
var literal = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|` + quotedString + `|` + template +
	`|([(,=:\[!&|?]|=>|\breturn)\s*` + regexLiteral)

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
