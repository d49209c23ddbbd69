package mask

import (
	"slices"
	"strings"
	"unicode"
)

// nameKind is what the name of a field, a header, a parameter or a variable says about its value.
// A later kind says more than an earlier one.
type nameKind int

const (
	ordinaryName nameKind = iota
	cardName              // "number", "card": secret if the value is a card number
	codeName              // "code", "ticket": an OAuth code in a sign-in, and a coupon elsewhere
	keyName               // "key", "X-Shop-Key": secret if the value looks random
	storedCookie          // any cookie of a storage state
	sessionName           // "session", "auth", "signature": secret unless the value is a plain word or a small number
	cookieName            // "Cookie", "Set-Cookie": the value is a list of cookies
	pinName               // "otp", "cvc", "card_number": secret if the value has a digit
	tokenName             // "access_token", "X-Api-Key"
	passwordName          // "password", "client_secret"
)

var (
	// A name that ends in one of these tells something about a secret, and is not the secret: token_type, passwordHint.
	descriptions = wordSet(`type kind url uri link endpoint path file dir length count limit min max name label placeholder
		title text hint help description error errors message policy rules strength required enabled valid expires expiry
		expiration ttl at in field input form button submit method methods mode format prefix provider status id ids
		color class selector supported usage used symbol address`)
	// A name that starts with one of these is a switch or an action: showPassword, hasToken.
	switches = wordSet("show hide remember has is use uses require requires allow enable forgot need needs")
	// These follow a name without changing what it means: password_confirmation, tokenValue.
	fillers = wordSet("confirmation confirm repeat again value values string header hash")

	sessionWords = wordSet(`session sid sessid sessionid jsessionid phpsessid auth authorization authentication credential
		credentials signature sig hmac bypass csrf xsrf bearer assertion samlresponse verifier pass`)
	pinWords     = wordSet("pin otp totp cvv cvc csc cardnumber ccnumber")
	tokenEndings = []string{"token", "tokens", "apikey", "jwt"}
	// passwordEndings also end words that are written without a separator, such as "newpassword".
	passwordEndings = []string{"password", "passwords", "passwd", "passphrase", "passcode", "secret", "secrets"}

	// The words before "key", "code", "number", "token" or "pass" that settle what it is.
	secretKeys   = wordSet("api access secret private auth app application master admin subscription license signing encryption session")
	ordinaryKeys = wordSet("idempotency public publishable site cache sort primary foreign partition row object storage websocket order product")
	secretCodes  = wordSet("verification verify security auth authorization mfa 2fa otp totp sms time recovery backup reset login device pin")
	cardWords    = wordSet("card cc creditcard")
	pagingTokens = wordSet("page next continuation cursor sync")
	accounts     = wordSet("user admin db smtp login auth basic test new old")
)

func kindOfName(name string) nameKind {
	words := wordsOf(name)
	for len(words) > 1 && (fillers[words[len(words)-1]] || consistsOf(words[len(words)-1], unicode.IsDigit)) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || len(words) > 1 && switches[words[0]] && !endsInAny(words[len(words)-1], tokenEndings) {
		return ordinaryName
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	if kind, settled := kindOfEnding(before, last); settled {
		return kind
	}
	switch {
	case descriptions[last]:
		return ordinaryName
	case slices.ContainsFunc(words, func(word string) bool { return endsInAny(word, passwordEndings) }):
		return passwordName
	case slices.ContainsFunc(words, func(word string) bool { return endsInAny(word, tokenEndings) }), hasSecretKey(words):
		return tokenName
	case last == "key":
		return keyName
	}
	return ordinaryName
}

// kindOfEnding judges a name by its last two words, where those are enough.
func kindOfEnding(before, last string) (kind nameKind, settled bool) {
	isCode := last == "code" || last == "codes"
	switch {
	case last == "token" && pagingTokens[before], last == "key" && ordinaryKeys[before]:
		return ordinaryName, true
	case last == "pwd", last == "pw", last == "pass" && (before == "" || accounts[before]):
		return passwordName, true
	case pinWords[last], isCode && secretCodes[before], last == "number" && cardWords[before]:
		return pinName, true
	case last == "cookie", last == "cookies":
		return cookieName, true
	case sessionWords[last], last == "id" && before == "session", last == "response" && before == "saml":
		return sessionName, true
	case before == "" && (last == "code" || last == "ticket"):
		return codeName, true
	case cardWords[last], last == "pan", last == "number" && before == "":
		return cardName, true
	}
	return ordinaryName, false
}

func hasSecretKey(words []string) bool {
	for i, word := range words[1:] {
		if (word == "key" || word == "keys") && secretKeys[words[i]] {
			return true
		}
	}
	return false
}

func endsInAny(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// wordsOf splits a name in any style into lower-case words: X-CSRF-Token, user[new_password2], APIKey.
func wordsOf(name string) []string {
	words := make([]string, 0, 4)
	start := 0
	for i := range len(name) + 1 {
		separator := i == len(name) || !isAlphanumeric(rune(name[i]))
		if !separator && (i == start || !startsWord(name, i)) {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; separator {
			start++
		}
	}
	return words
}

// startsWord reports whether a new word starts at name[i], which follows a letter or a digit.
func startsWord(name string, i int) bool {
	previous, this := rune(name[i-1]), rune(name[i])
	if unicode.IsUpper(this) {
		return unicode.IsLower(previous) || i+1 < len(name) && unicode.IsLower(rune(name[i+1]))
	}
	return unicode.IsDigit(this) && !unicode.IsDigit(previous)
}
