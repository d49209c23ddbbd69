// Package mask hides secrets in text, in files and in records.
//
// A secret is known in one of three ways. By its place: it was typed into a password field, or declared, and the
// caller passes it to Add. By its name: it is the value of a header, a parameter or a field named like a credential.
// By its shape: it is a JWT, a private key or the like. Mask hides the last two where they stand, and Learn
// remembers them, so that they are also hidden where they are repeated without a name.
package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// Masked stands in for a secret.
const Masked = "***"

// maxLearnt bounds the memory for an app that signs each request anew. At least this many of the latest learnt
// values are remembered.
const maxLearnt = 50_000

// Redactor masks secrets. The zero value is ready, a nil one knows names and shapes only, and it is safe for
// concurrent use.
type Redactor struct {
	mu            sync.RWMutex
	added         index
	learnt, older index
	generation    int
}

// Add makes a secret known: as it is, URL-encoded, JSON-escaped, HTML-escaped and in base64.
func (r *Redactor) Add(secret string) {
	plain := strings.TrimSpace(secret)
	// One box of a one-time code holds no secret by itself, and masking its digit everywhere would ruin the report.
	if r == nil || plain == "" || len(plain) <= 2 && consistsOf(plain, unicode.IsDigit) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.added.admit(secret) {
		return
	}
	r.generation++
	for _, writing := range append(cardWritings(plain), plain) {
		r.added.add(formsOf(writing, couldBeInnocent(writing)))
	}
	encodings := base64Forms(secret)
	if latin1, err := charmap.ISO8859_1.NewEncoder().String(secret); err == nil && latin1 != secret {
		encodings = append(encodings, base64Forms(latin1)...) // as a page's btoa writes it
	}
	for _, encoded := range encodings {
		r.added.add(formsOf(encoded, len(encoded) < 6))
	}
}

// remember is Add for the tokens that an app issues, of which a run can meet very many.
func (r *Redactor) remember(token string) {
	if r == nil || strings.Contains(token, Masked) || isJWT(token) { // a JWT is found by its shape anyway
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.learnt.secrets) >= maxLearnt {
		r.older, r.learnt = r.learnt, index{}
	}
	if r.learnt.admit(token) {
		r.learnt.add(formsOf(token, couldBeInnocent(token)))
		r.generation++
	}
}

// Generation grows with each new secret. What was masked in an earlier generation may have to be masked again.
func (r *Redactor) Generation() int {
	if r == nil {
		return 0
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.generation
}

// Mask replaces the known secrets in text, and also what is secret by its name or its shape.
func (r *Redactor) Mask(text string) string { return r.mask(text, true) }

// mask is Mask, but leaves the secrets that could be innocent words unless words is set.
func (r *Redactor) mask(text string, words bool) string {
	if text == "" {
		return ""
	}
	spans := shapesIn(text)
	for p := range pairsIn(text) {
		if p.isSecret() {
			spans = append(spans, p.span)
		}
	}
	if r != nil {
		r.mu.RLock()
		spans = slices.Concat(spans, r.added.find(text, words), r.learnt.find(text, words), r.older.find(text, words),
			r.added.findCut(text, 4), r.learnt.findCut(text, 8), r.older.findCut(text, 8))
		r.mu.RUnlock()
	}
	return blank(text, spans)
}

var quotationStart = regexp.MustCompile(`: |"| '|\S*[/=]`)

// sentence masks one of retrial's own sentences. A password that is a common word is masked only from where the
// sentence starts to quote something: in a fixed phrase, anyone could tell which word is missing.
func (r *Redactor) sentence(text string) string {
	text = r.mask(text, false)
	if at := quotationStart.FindStringIndex(text); at != nil {
		return text[:at[0]] + r.Mask(text[at[0]:])
	}
	return text
}

// span is a stretch of a text that is to be masked.
type span struct {
	start, end int
	quote      string // put around the mask, so that JSON stays valid when a number is masked
}

// blank replaces each stretch of overlapping spans with one mask, so that no end of a secret is left over.
func blank(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start])
			out.WriteString(s.quote + Masked + s.quote)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}
