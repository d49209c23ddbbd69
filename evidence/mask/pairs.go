package mask

import (
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// notation is how a value is written after its name.
type notation int

const (
	quoted  notation = iota // "name": "value", name='value', <name>value</name>, a part of a multipart form
	inQuery                 // ?name=value&, also in a form's body and in a cookie
	loose                   // name: value, which may as well be the middle of a sentence
)

// pair is a value in a text that has a suspect name.
type pair struct {
	span
	kind         nameKind
	value        string // with its escapes undone
	notation     notation
	isJSONMember bool
	before       string // what comes just before the name, such as a URL's path
	after        string // what comes just after the value
}

const (
	longestName = 80
	// contextBytes is how far around a pair its URL, its object or its tag is looked for.
	contextBytes = 400
)

var (
	signInPath    = regexp.MustCompile(`(?i)/(?:o?auth\w*|callback|sso|oidc|sign-?in[\w-]*|log-?in|verify)(?:/[\w-]*)?\?\S*$`)
	signInFields  = regexp.MustCompile(`[?&]state=|grant_type|redirect_uri|code_verifier`)
	shoppingPath  = regexp.MustCompile(`(?i)/[^\s?]*(?:coupon|promo|discount|voucher|order|product|cart|checkout)[^\s?]*\?\S*$`)
	readableCodes = regexp.MustCompile(`^(?:[A-Z_-]+\d{0,4}|[a-z_-]+|\d{1,3})$`)
)

// isSecret reports whether the pair's name, value and place make it one.
func (p pair) isSecret() bool {
	switch {
	case p.kind == codeName:
		return p.isSignInCode()
	case p.kind == keyName && p.notation != inQuery && uuid.MatchString(p.value):
		return false // the key of a row
	case !isSecretValue(p.kind, p.value):
		return false
	case p.notation != loose, p.kind == cookieName:
		return true
	}
	_, hasScheme := withoutScheme(p.value)
	isCode := strings.ContainsAny(p.value, "([{") // of a program, as in: token = lines[0]
	return hasScheme || !isCode && (isDistinctive(p.value) || hasDigit(p.value) && (p.kind == passwordName || p.kind == pinName))
}

// isSignInCode tells the code of an OAuth redirect or of an emailed link from a coupon and from an error's code.
func (p pair) isSignInCode() bool {
	if isNoCredential(p.value) || readableCodes.MatchString(p.value) {
		return false
	}
	amongSignInFields := signInFields.MatchString(p.before) || signInFields.MatchString(p.after)
	if p.notation != inQuery {
		return amongSignInFields && isDistinctive(p.value)
	}
	return signInPath.MatchString(p.before) || !shoppingPath.MatchString(p.before) && (amongSignInFields || looksRandom(p.value))
}

// pairsIn yields the values that have suspect names. It needs no valid document, so it serves for a URL, a log line,
// HTML, and JSON that was cut short or stands inside another text.
func pairsIn(text string) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for at := 0; at < len(text); at++ {
			separator := separatorAt(text, at)
			if separator == "" {
				continue
			}
			for _, p := range pairsAt(text, at, separator) {
				if !yield(p) {
					return
				}
				if p.isSecret() {
					at = max(at, p.end-1)
				}
			}
		}
	}
}

func separatorAt(text string, at int) string {
	switch text[at] {
	case '=':
		if strings.HasPrefix(text[at:], "=>") {
			return "=>"
		}
		return "="
	case ':', '>':
		return text[at : at+1]
	case '%': // a URL inside a URL
		if escape := text[at:min(len(text), at+3)]; strings.EqualFold(escape, "%3D") || strings.EqualFold(escape, "%3A") {
			return escape
		}
	}
	return ""
}

// pairsAt reads the pair around a separator. A list gives one pair for each of its items.
func pairsAt(text string, at int, separator string) []pair {
	n := nameBefore(text, at)
	if n.text == "" {
		return nil
	}
	from := at + len(separator)
	p := pair{kind: kindOfName(n.text), isJSONMember: n.quote == `"` && separator == ":", before: text[max(0, n.start-contextBytes):n.start]}
	switch {
	case separator == ">":
		return p.element(text, from)
	case n.text == "name" && strings.HasSuffix(p.before, "form-data; "):
		return p.formPart(text, from)
	case n.text == "value", n.text == "content" && separator == "=":
		p.kind = kindOfOwner(p.before, text[from:min(len(text), from+contextBytes)])
	}
	if p.kind == ordinaryName {
		return nil
	}
	start := skipSpaces(text, from)
	isEquals := separator == "=" || strings.EqualFold(separator, "%3D")
	switch quote := quoteAt(text, start); {
	case isEquals && n.quote == "" && !n.spaced && (quote == "" || n.inURL):
		p.notation = inQuery
		return p.holding(text, from, endOfParameter(text, from, separator != "="), unescapeURL)
	case quote != "":
		return p.quotedAt(text, start, quote)
	case n.quote != "" && strings.HasPrefix(text[start:], "["):
		return p.list(text, start+1)
	case n.quote != "" && start < len(text) && unicode.IsDigit(rune(text[start])) && isNumberAt(text, start):
		p.quote = n.quote
		return p.holding(text, start, endOfWord(text, start), nil)
	case start > from || isEquals: // without the space, it is file.js:12 or host:8080
		p.notation, p.isJSONMember = loose, false
		return p.holding(text, start, endOfLooseValue(text, start, p.kind), nil)
	}
	return nil
}

// holding completes a pair with the value at text[start:end].
func (p pair) holding(text string, start, end int, unescape func(string) string) []pair {
	if end <= start {
		return nil
	}
	p.start, p.end, p.value, p.after = start, end, text[start:end], text[end:min(len(text), end+contextBytes)]
	if unescape != nil {
		p.value = unescape(p.value)
	}
	return []pair{p}
}

func (p pair) quotedAt(text string, at int, quote string) []pair {
	start := at + len(quote)
	return p.holding(text, start, closingQuote(text, start, quote), unescapeQuoted)
}

// list reads the strings at the start of an array.
func (p pair) list(text string, at int) []pair {
	var items []pair
	for {
		at = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n,"))
		quote := quoteAt(text, at)
		if quote == "" {
			return items
		}
		items = append(items, p.quotedAt(text, at, quote)...)
		at = min(len(text), closingQuote(text, at+len(quote), quote)+len(quote))
	}
}

var openingTag = regexp.MustCompile(`<(?:\w+:)?$`)

// element reads <password>value</password>.
func (p pair) element(text string, from int) []pair {
	if p.kind < sessionName || !openingTag.MatchString(p.before) {
		return nil
	}
	length := strings.IndexAny(text[from:], "<\n")
	if length < 0 || !strings.HasPrefix(text[from+length:], "</") {
		return nil
	}
	return p.holding(text, from, from+length, html.UnescapeString)
}

var formPart = regexp.MustCompile(`^"([^"\r\n]*)"\r?\n(?:[\w-]+:.*\n)*\r?\n([^\r\n]*)`)

// formPart reads a field of a multipart form, from its name on.
func (p pair) formPart(text string, from int) []pair {
	found := formPart.FindStringSubmatchIndex(text[from:])
	if found == nil {
		return nil
	}
	if p.kind = kindOfName(text[from+found[2] : from+found[3]]); p.kind == ordinaryName {
		return nil
	}
	return p.holding(text, from+found[4], from+found[5], nil)
}

var ownerLabel = regexp.MustCompile(`\b(?:name|key|id|type|autocomplete)\\*["']?\s*[:=]\s*\\*["']?([\w.:\[\]-]+)`)

// kindOfOwner names a "value" by the tag or the object that holds it: <input name="csrf_token" value="…">,
// {"name": "Authorization", "value": "…"}, {"token": {"value": "…"}}, or a cookie of a storage state.
func kindOfOwner(before, after string) nameKind {
	opening := strings.LastIndexAny(before, "<{")
	if opening < 0 {
		return ordinaryName
	}
	if closing := strings.IndexAny(after, ">}"); closing >= 0 {
		after = after[:closing]
	}
	owner, kind := before[opening:]+" "+after, ordinaryName
	if outer := strings.TrimRight(before[:opening], " "); strings.HasSuffix(outer, ":") {
		kind = kindOfName(nameBefore(outer, len(outer)-1).text)
	}
	if strings.Contains(owner, "httpOnly") || strings.Contains(owner, "sameSite") {
		kind = max(kind, storedCookie)
	}
	for _, label := range ownerLabel.FindAllStringSubmatch(owner, -1) {
		kind = max(kind, kindOfName(label[1]))
	}
	return kind
}

func unescapeURL(value string) string {
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}

func unescapeQuoted(value string) string {
	var plain string
	if strings.Contains(value, `\`) && json.Unmarshal([]byte(`"`+value+`"`), &plain) == nil {
		return plain
	}
	return value
}
