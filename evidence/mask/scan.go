package mask

import (
	"strings"
	"unicode"
)

// This file finds where the name and the value of a pair start and end.

// name is what stands before a separator.
type name struct {
	text   string
	start  int
	quote  string // the quotation mark that closes it, if any
	spaced bool   // a space stands between it and the separator
	inURL  bool   // it follows ?, & or #
}

// quotationMarks are the ways to write one: in a program, in JSON inside JSON, in HTML and in a URL.
var quotationMarks = []string{`\\\"`, `\"`, `"`, `'`, "&quot;", "&#34;", "%22"}

func nameBefore(text string, separator int) name {
	before := strings.TrimRight(text[max(0, separator-longestName):separator], " ")
	offset := max(0, separator-longestName)
	n := name{spaced: offset+len(before) < separator}
	for _, mark := range quotationMarks {
		if rest, found := strings.CutSuffix(before, mark); found {
			before, n.quote = rest, mark
			break
		}
	}
	start := len(before)
	for start > 0 && (isNameByte(before[start-1]) || n.quote != "" && before[start-1] == ' ') {
		start--
	}
	n.text, n.start = before[start:], offset+start
	n.inURL = start > 0 && strings.ContainsRune("?&#", rune(before[start-1]))
	if strings.Contains(n.text, "%") {
		n.text = unescapeURL(n.text)
		if cut := strings.LastIndexAny(n.text, `?&#"`); cut >= 0 {
			n.text, n.inURL = n.text[cut+1:], true
		}
	}
	if start > 0 && before[start-1] == '\\' && len(n.text) > 1 {
		n.text = n.text[1:] // the n of a \n
	}
	return n
}

func isNameByte(b byte) bool { return isAlphanumeric(rune(b)) || strings.IndexByte("_-.[]%", b) >= 0 }

func skipSpaces(text string, at int) int { return len(text) - len(strings.TrimLeft(text[at:], " \t")) }

func quoteAt(text string, at int) string {
	for _, mark := range quotationMarks {
		if strings.HasPrefix(text[at:], mark) {
			return mark
		}
	}
	return ""
}

// closingQuote finds the end of a quoted value. One that was cut short ends with its line.
func closingQuote(text string, start int, quote string) int {
	ownBackslashes := strings.Count(quote, `\`)
	mark := quote[ownBackslashes:]
	backslashes := 0
	for i := start; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			backslashes++
			continue
		case text[i] == '\n':
			return i
		case strings.HasPrefix(text[i:], mark) && backslashes%(2*ownBackslashes+2) == ownBackslashes:
			return i - ownBackslashes
		}
		backslashes = 0
	}
	return len(strings.TrimSuffix(text, ellipsis))
}

// endOfParameter finds the end of a value in a query. nested says that the query is itself URL-encoded.
func endOfParameter(text string, start int, nested bool) int {
	end := start
	for end < len(text) && !endsValue(text, end) && text[end] != '&' && text[end] != '#' {
		if nested && (strings.HasPrefix(text[end:], "%26") || strings.HasPrefix(text[end:], "%23")) {
			break
		}
		end++
	}
	return start + len(strings.TrimRight(text[start:end], ".:)]}"))
}

func endOfWord(text string, start int) int {
	end := start
	for end < len(text) && !endsValue(text, end) && strings.IndexByte(",}]", text[end]) < 0 {
		end++
	}
	return start + len(strings.TrimRight(text[start:end], ".:)"))
}

func isNumberAt(text string, start int) bool {
	return consistsOf(text[start:endOfWord(text, start)], unicode.IsDigit)
}

// endsValue reports whether text[at] cannot belong to a value that has no quotes.
func endsValue(text string, at int) bool {
	switch text[at] {
	case ' ', '\t', '\r', '\n', '"', '`', '<', '>', '\\', ';':
		return true
	case '\'', ',':
		return at+1 == len(text) || !isAlphanumeric(rune(text[at+1]))
	}
	return strings.HasPrefix(text[at:], ellipsis)
}

// endOfLooseValue finds the end of one word, or of a header's value as a log prints it.
func endOfLooseValue(text string, start int, kind nameKind) int {
	end := endOfWord(text, start)
	word := strings.ToLower(text[start:end])
	restOfLine := func(stops string) int {
		if length := strings.IndexAny(text[start:], stops); length >= 0 {
			return start + length
		}
		return len(text)
	}
	switch {
	case kind == cookieName && strings.Contains(word, "="):
		return restOfLine("\r\n\"'\\")
	case word == "digest", word == "oauth", word == "aws4-hmac-sha256":
		return restOfLine("\r\n")
	case authSchemes[word] && strings.HasPrefix(text[end:], " "):
		return endOfWord(text, end+1)
	}
	return end
}
