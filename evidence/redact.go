package evidence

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

	"golang.org/x/text/encoding/charmap"
)

// Masked stands in for a secret.
const Masked = "***"

// Redactor masks secrets in text. The zero value is ready, and it is safe for concurrent use.
type Redactor struct {
	mu    sync.RWMutex
	known map[string]bool
	forms []form // only ever appended to
}

// form is one way in which a secret can appear.
type form struct {
	pattern func() *regexp.Regexp // compiled on first use: most forms never show up
	anchor  string                // in every match, and far cheaper to look for
	literal string
	word    bool // it could be part of innocent text, so it counts only as a whole token
}

// Add makes secret known: as it is, URL-encoded, JSON-escaped, HTML-escaped and in base64.
func (r *Redactor) Add(secret string) {
	plain := strings.TrimSpace(secret)
	r.mu.Lock()
	defer r.mu.Unlock()
	if plain == "" || r.known[secret] {
		return
	}
	if r.known == nil {
		r.known = map[string]bool{}
	}
	r.known[secret] = true
	r.forms = append(r.forms, formsOf(plain, isWordlike(plain))...)
	encodings := base64Forms(secret)
	if latin1, err := charmap.ISO8859_1.NewEncoder().String(secret); err == nil && latin1 != secret {
		encodings = append(encodings, base64Forms(latin1)...) // as a page's btoa writes it
	}
	for _, encoded := range encodings {
		r.forms = append(r.forms, formsOf(encoded, len(encoded) < 6)...)
	}
}

// Mask replaces the known secrets in text, and also credentials in URLs and in quoted headers.
func (r *Redactor) Mask(text string) string { return r.mask(text, true) }

func (r *Redactor) mask(text string, words bool) string {
	spans := credentialSpans(text)
	shortened := strings.Contains(text, ellipsis)
	for _, f := range r.snapshot() {
		if shortened && !f.word {
			spans = append(spans, f.findCut(text)...)
		}
		if (words || !f.word) && strings.Contains(text, f.anchor) {
			spans = append(spans, f.find(text)...)
		}
	}
	return blank(text, spans)
}

func (r *Redactor) snapshot() []form {
	if r == nil {
		return nil
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.forms
}

// generation grows with each new secret.
func (r *Redactor) generation() int { return len(r.snapshot()) }

type span struct{ start, end int }

// blank replaces each stretch of overlapping spans with one mask, so that no end of a secret is left over.
func blank(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start])
			out.WriteString(Masked)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

func (f form) find(text string) []span {
	var spans []span
	for from := 0; from < len(text); {
		at := f.pattern().FindStringIndex(text[from:])
		if at == nil {
			break
		}
		s := span{from + at[0], from + at[1]}
		if !f.word || isToken(text, s) {
			spans = append(spans, s)
		}
		_, width := utf8.DecodeRuneInString(text[s.start:])
		from = s.start + width // a secret can overlap itself
	}
	return spans
}

const ellipsis = "…"

// findCut finds the start of the secret where a text was shortened before it came here.
func (f form) findCut(text string) []span {
	var spans []span
	end := 0
	for piece := range strings.SplitAfterSeq(text, ellipsis) {
		end += len(piece)
		before, cut := strings.CutSuffix(piece, ellipsis)
		for length := min(len(f.literal), len(before)); cut && length >= 4; length-- {
			if strings.HasSuffix(before, f.literal[:length]) {
				spans = append(spans, span{end - len(ellipsis) - length, end - len(ellipsis)})
				break
			}
		}
	}
	return spans
}

func isWordlike(secret string) bool {
	length := utf8.RuneCountInString(secret)
	return length < 6 || length <= 8 && !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLower(r) })
}

var endsInEscape = regexp.MustCompile(`(%(25)?[[:xdigit:]]{2}|\\[nrt]|\\u[[:xdigit:]]{4})$`)

func isToken(text string, s span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:s.start])
	after, _ := utf8.DecodeRuneInString(text[s.end:])
	return !isAlphanumeric(after) && (!isAlphanumeric(before) || endsInEscape.MatchString(text[max(0, s.start-6):s.start]))
}

// isAlphanumeric is for ASCII only: no encoder touches these, and scripts without spaces have no tokens to tell apart.
func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// formsOf lets each character be spelt in any encoding, because no two encoders agree on which ones to escape.
// A long secret, such as a key file, is looked for in pieces.
func formsOf(secret string, word bool) []form {
	const piece = 256
	runes := []rune(secret)
	var forms []form
	for start := 0; start < len(runes); start += piece {
		part := runes[max(0, min(start, len(runes)-piece)):min(start+piece, len(runes))]
		pattern := sync.OnceValue(func() *regexp.Regexp {
			var source strings.Builder
			for i, r := range part {
				source.WriteString(spellings(r, i == 0))
			}
			return regexp.MustCompile(source.String())
		})
		runs := strings.FieldsFunc(string(part), func(r rune) bool { return !isAlphanumeric(r) })
		anchor := slices.MaxFunc(append(runs, ""), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		forms = append(forms, form{pattern, anchor, string(part), word})
	}
	return forms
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
