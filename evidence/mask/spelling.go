package mask

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// pieceRunes is the most characters in one form. A longer secret, such as a key file, is looked for in pieces.
	pieceRunes = 256
	// longestSpelling is the most bytes that one byte of a secret is expected to take once it is escaped.
	longestSpelling = 16
)

// form is a text to look for. Each of its characters may be escaped in any way, because no two encoders agree on
// which ones to escape.
type form struct {
	literal string
	// anchor is a run of letters and digits in the literal. No encoder changes it, so every match contains it.
	anchor       string
	anchorOffset int
	// wholeWord is set for a secret that could be part of innocent text, and so counts only as a whole word.
	wholeWord bool
	pattern   func() *regexp.Regexp // compiled on first use, which for most forms never comes
}

func formsOf(secret string, wholeWord bool) []*form {
	runes := []rune(secret)
	var forms []*form
	for start := 0; start < len(runes); start += pieceRunes {
		literal := string(runes[max(0, min(start, len(runes)-pieceRunes)):min(start+pieceRunes, len(runes))])
		pattern := sync.OnceValue(func() *regexp.Regexp {
			var source strings.Builder
			for i, r := range literal {
				source.WriteString(spellings(r, i == 0))
			}
			return regexp.MustCompile(source.String())
		})
		runs := strings.FieldsFunc(literal, func(r rune) bool { return !isAlphanumeric(r) })
		anchor := slices.MaxFunc(append(runs, ""), func(a, b string) int { return cmp.Compare(rarity(a), rarity(b)) })
		forms = append(forms, &form{literal, anchor, strings.Index(literal, anchor), wholeWord, pattern})
	}
	return forms
}

// rarity ranks anchors. A run with a digit is less likely to be a word, or a prefix that many tokens share.
func rarity(run string) int {
	if len(run) >= keyBytes && hasDigit(run) {
		return pieceRunes + len(run)
	}
	return len(run)
}

// matchesAround returns the matches of a form whose anchor was found at text[at].
func (f *form) matchesAround(text string, at int) []span {
	start := at - f.anchorOffset
	if start >= 0 && strings.HasPrefix(text[start:], f.literal) && f.hasPlainEnds() {
		return f.accept(nil, text, span{start: start, end: start + len(f.literal)})
	}
	after := len(f.literal) - f.anchorOffset - len(f.anchor)
	return f.matchesIn(text, max(0, at-f.anchorOffset*longestSpelling), min(len(text), at+len(f.anchor)+after*longestSpelling))
}

// hasPlainEnds reports whether the literal's first and last characters cannot be parts of an escape sequence.
func (f *form) hasPlainEnds() bool {
	return isAlphanumeric(rune(f.literal[0])) && isAlphanumeric(rune(f.literal[len(f.literal)-1]))
}

func (f *form) matchesIn(text string, from, to int) []span {
	var spans []span
	for from < to {
		at := f.pattern().FindStringIndex(text[from:to])
		if at == nil {
			break
		}
		spans = f.accept(spans, text, span{start: from + at[0], end: from + at[1]})
		_, width := utf8.DecodeRuneInString(text[from+at[0]:])
		from += at[0] + width // a secret can overlap itself
	}
	return spans
}

func (f *form) accept(spans []span, text string, s span) []span {
	if f.wholeWord && !isWholeWord(text, s) {
		return spans
	}
	return append(spans, s)
}

// couldBeInnocent reports whether a secret is short, a common word or a small number.
func couldBeInnocent(secret string) bool {
	length := utf8.RuneCountInString(secret)
	return length < 6 || length <= 8 && (consistsOf(secret, unicode.IsLower) || consistsOf(secret, unicode.IsDigit))
}

var endsInEscape = regexp.MustCompile(`(%(25)?[[:xdigit:]]{2}|\\[nrt]|\\u[[:xdigit:]]{4})$`)

func isWholeWord(text string, s span) bool {
	return startsAWord(text, s.start) && (s.end == len(text) || !isAlphanumeric(rune(text[s.end])))
}

// startsAWord reports whether no letter or digit comes right before text[at], other than the end of an escape such as %3D.
func startsAWord(text string, at int) bool {
	return at == 0 || !isAlphanumeric(rune(text[at-1])) || endsInEscape.MatchString(text[max(0, at-6):at])
}

// isAlphanumeric is for ASCII only: no encoder touches these, and scripts without spaces have no words to tell apart.
func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

var namedSpellings = map[rune]string{
	'&': `&amp;`, '<': `&lt;`, '>': `&gt;`, '"': `&quot;`, '\'': `&apos;|'\\''`, '\u00a0': `&nbsp;`,
	' ': `\+|%2[bB]`, '\n': `\\+n|\r\n|%0D%0A| `, '\r': `\\+r`, '\t': `\\+t| `, '\b': `\\+b`, '\f': `\\+f`,
}

func spellings(r rune, first bool) string {
	if isAlphanumeric(r) {
		return string(r)
	}
	var percent, escaped string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf(`%%(?:25)*%02x`, b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\\+u%04x`, unit)
	}
	ways := fmt.Sprintf(`(?i:%s|%s|(?:\\+x|%%)%02x|&#0*%[3]d;|&#x0*%[3]x;)|`, percent, escaped, r)
	if named := namedSpellings[r]; named != "" {
		ways += named + "|"
	}
	if first {
		return fmt.Sprintf(`(?:%s\\?\x{%x})`, ways, r)
	}
	return fmt.Sprintf(`(?:%s\\*\x{%x})`, ways, r)
}

// base64Forms returns the secret encoded by itself, and as the middle of a longer text at each of the three offsets.
func base64Forms(secret string) []string {
	var forms []string
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		if whole := encoding.EncodeToString([]byte(secret)); len(whole) >= 4 {
			forms = append(forms, whole)
		}
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), secret...))
			// The characters at either end also hold bits of the neighbouring bytes.
			if start, end := (offset*8+5)/6, (offset+len(secret))*8/6; end-start >= 6 {
				forms = append(forms, encoded[start:end])
			}
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
