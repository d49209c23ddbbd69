package jssource

import (
	"regexp"
	"slices"
	"strings"
)

var (
	racing    = regexp.MustCompile(`\bPromise\s*\.\s*(race|any|allSettled)\s*$`)
	trying    = regexp.MustCompile(`\btry\s*$`)
	catching  = regexp.MustCompile(`^\s*catch\b`)
	awaiting  = regexp.MustCompile(`^(await|return|for await)\b`)
	handingOn = regexp.MustCompile(`(\b(await|return|yield)|=>|[?:&|])\s*(new\s+)?$`)
	inList    = regexp.MustCompile(`([(\[,]|\.\.\.)\s*(new\s+)?$`)
)

// Guard names the construct that handles a failure of the call at a place, or returns "".
// A plain try counts only if the call expires: otherwise it has no timeout to catch.
func (f File) Guard(line, column int, expires bool) string {
	code, at := f.code, offsetOf(f.text, line, column)
	if at < 0 {
		return ""
	}
	if guard := chainGuard(code, at); guard != "" {
		return guard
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
	if !handedOn(code, at) {
		return "a promise kept for later"
	}
	return ""
}

// handedOn reports whether the call at a position, or one that it is an argument of, is awaited or returned.
func handedOn(code string, at int) bool {
	if awaiting.MatchString(code[at:]) {
		return true
	}
	for at >= 0 {
		at = chainStart(code, at)
		if before := code[max(0, at-200):at]; !inList.MatchString(before) {
			return handingOn.MatchString(before)
		}
		at = enclosing(code, at)
	}
	return false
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
