package mask

import (
	"encoding/base64"
	"strings"
)

// Learn remembers what is secret in a text by its name or its shape. It passes over a value that could also be an
// ordinary word: a reply that says {"password": "Password"} holds a label.
func (r *Redactor) Learn(text string) { r.learn(text, false) }

// LearnSent is Learn for what a test or a page has sent, where a password is one whatever it looks like.
func (r *Redactor) LearnSent(text string) { r.learn(text, true) }

func (r *Redactor) learn(text string, sent bool) {
	for _, s := range shapesIn(text) {
		secret := text[s.start:s.end]
		if strings.HasSuffix(text[:s.start], "://") {
			_, secret, _ = strings.Cut(unescapeURL(secret), ":")
		}
		r.learnValue(passwordName, secret, false)
	}
	for p := range pairsIn(text) {
		// A passphrase can read like a message about a password, but a page sends no such messages.
		if isPassphrase := sent && p.kind == passwordName && p.notation != loose && hasSpace(p.value); !isPassphrase && !p.isSecret() {
			continue
		}
		if p.notation == inQuery && strings.Contains(text[p.start:p.end], "+") { // in a form, a plus is a space
			r.learnValue(p.kind, unescapeURL(strings.ReplaceAll(text[p.start:p.end], "+", " ")), sent)
		}
		r.learnValue(p.kind, p.value, sent && p.notation != loose)
	}
}

// AddNamed makes the value of a variable, a parameter or a header known, if its name or its shape says that it is secret.
func (r *Redactor) AddNamed(name, value string) {
	kind := kindOfName(name)
	switch {
	case strings.EqualFold(name, "PWD"): // the shell's working directory
	case kind == passwordName && strings.TrimSpace(value) != "" && !nonValues[strings.ToLower(value)], IsCardNumber(value) && kind != ordinaryName:
		r.Add(value)
	case kind == tokenName && len(value) >= 6 && !hasSpace(value) && !isDistinctive(value) && isSecretValue(kind, value):
		r.Add(value) // someone chose it
	case kind != codeName && isSecretValue(kind, value):
		r.learnValue(kind, value, true)
	default:
		r.Learn(value)
	}
}

// LearnNamed is AddNamed for a value that the tests may never use, such as one of the whole environment. A database's
// password "test" is not worth masking that word in every report.
func (r *Redactor) LearnNamed(name, value string) {
	if isDistinctive(value) {
		r.AddNamed(name, value)
	} else {
		r.Learn(value)
	}
}

// learnValue remembers a value that is secret where it stands.
func (r *Redactor) learnValue(kind nameKind, value string, sent bool) {
	credential, hasScheme := withoutScheme(value)
	switch {
	case strings.Contains(value, Masked):
	case kind == cookieName && strings.Contains(value, "="):
		r.learnCookies(value)
	case kind == storedCookie:
		r.learnCookies("=" + value) // its name says nothing, or it would have another kind
	case IsCardNumber(value), sent && kind == passwordName, sent && kind == pinName && len(value) >= 4:
		r.Add(value)
	case hasScheme && strings.HasPrefix(strings.ToLower(value), "basic "):
		decoded, _ := base64.StdEncoding.DecodeString(credential)
		_, password, _ := strings.Cut(string(decoded), ":")
		r.Add(password)
	case isDistinctive(credential), kind == pinName && len(value) >= 6, sent && hasScheme && len(credential) >= 10:
		r.remember(credential)
	}
}

var cookieAttributes = wordSet("path domain expires max-age samesite priority")

// learnCookies reads a Cookie header, or Set-Cookie headers with one to a line. It passes over settings such as a theme.
func (r *Redactor) learnCookies(header string) {
	for cookie := range strings.FieldsFuncSeq(header, func(r rune) bool { return r == ';' || r == '\n' }) {
		name, value, _ := strings.Cut(strings.TrimSpace(cookie), "=")
		value = unescapeURL(strings.Trim(value, `"`))
		if cookieAttributes[strings.ToLower(name)] || !looksRandom(value) && !isLoginCookie(name, value) {
			continue
		}
		r.remember(value)
		if isJWT(value) {
			continue
		}
		// A signed cookie holds the session's id and a signature, and a server may print the id alone.
		for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(".:|", r) }) {
			if looksRandom(part) {
				r.remember(part)
			}
		}
	}
}

func isLoginCookie(name, value string) bool {
	isNamedSo := kindOfName(name) >= sessionName || strings.Contains(strings.ToLower(name), "login")
	return isNamedSo && !hasSpace(value) && !isNoCredential(value) && (isDistinctive(value) || len(value) >= 12)
}

// hidesWholeValue reports whether the value of a header, or of another entry of a map, is masked whatever it is.
func hidesWholeValue(name, value string) bool {
	kind := kindOfName(name)
	credential, _ := withoutScheme(value)
	isBareKey := strings.EqualFold(name, "key") // as in --meta key=SHOP-12
	return kind >= keyName && !isBareKey && credential != "" && !nonValues[strings.ToLower(credential)]
}
