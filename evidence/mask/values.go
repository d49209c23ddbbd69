package mask

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// nonValues stand where a secret is absent. Seeing one is often what explains a failure.
	nonValues = wordSet("true false null nil none undefined nan yes no on off")
	// messageWords mark a value as a message about a secret: "is too short", "expired".
	messageWords = wordSet(`is are must not cannot can't should too least does doesn't required invalid missing expired
		incorrect wrong failed blank empty your please`)
	// authSchemes come before the credential in an Authorization header.
	authSchemes = wordSet("basic bearer token negotiate ntlm digest oauth aws4-hmac-sha256 apikey")

	uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	date = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T|$)`)
)

// isSecretValue reports whether a value is secret under a name of this kind.
func isSecretValue(kind nameKind, value string) bool {
	credential, hasScheme := withoutScheme(value)
	if kind == ordinaryName || isNoCredential(credential) {
		return false
	}
	isNumber := consistsOf(value, unicode.IsDigit)
	switch kind {
	case cardName:
		return IsCardNumber(value)
	case codeName, keyName:
		return looksRandom(value)
	case cookieName:
		return strings.Contains(value, "=") || isDistinctive(value)
	case storedCookie, sessionName:
		return hasScheme || !hasSpace(value) && (len(value) >= 16 || len(value) >= 6 && hasDigit(value))
	case pinName:
		return len(value) >= 3 && hasDigit(value) || looksRandom(value)
	case tokenName:
		return !isNumber || len(value) >= 6
	default:
		return !isNumber || len(value) >= 4
	}
}

// withoutScheme takes "Bearer" or the like off the start of a value.
func withoutScheme(value string) (credential string, hasScheme bool) {
	if scheme, rest, found := strings.Cut(value, " "); found && authSchemes[strings.ToLower(scheme)] {
		return strings.TrimSpace(rest), true
	}
	return value, false
}

// isNoCredential reports whether a value is plainly something else: nothing, a template, a link, a date or a message.
func isNoCredential(value string) bool {
	if strings.Trim(value, "*•… ") == "" || nonValues[strings.ToLower(value)] || date.MatchString(value) {
		return true
	}
	for _, start := range []string{"${", "{{", "http://", "https://"} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	for word := range strings.FieldsSeq(value) {
		if messageWords[strings.ToLower(strings.TrimRight(word, ".!"))] {
			return true
		}
	}
	return false
}

// isDistinctive reports whether a value can be masked wherever it stands, without the risk of hitting ordinary text.
func isDistinctive(value string) bool {
	if hasSpace(value) || !hasDigit(value) {
		return looksRandom(value)
	}
	return len(value) >= 16 || len(value) >= 8 && strings.ContainsFunc(value, unicode.IsLetter)
}

// looksRandom tells a generated token from a code that people read and type, such as SUMMER-SALE-2026.
func looksRandom(value string) bool {
	if len(value) < 16 || hasSpace(value) {
		return false
	}
	isHex := func(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) }
	if len(value) >= 20 && consistsOf(value, isHex) && strings.ContainsFunc(value, unicode.IsLetter) || uuid.MatchString(value) {
		return true
	}
	hasLower, hasUpper := strings.ContainsFunc(value, unicode.IsLower), strings.ContainsFunc(value, unicode.IsUpper)
	changes := classChanges(value)
	switch {
	case !hasLower:
		return len(value) >= 26 && changes >= 6
	case !hasDigit(value):
		return len(value) >= 20 && changes*4 > len(value)
	default:
		return changes >= 5 || changes >= 4 && hasUpper
	}
}

// classChanges counts the places where a digit, a small letter and a capital meet, but for a capital that starts a word.
func classChanges(value string) int {
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := rune(value[i-1]), rune(value[i])
		if isAlphanumeric(a) && isAlphanumeric(b) && (unicode.IsDigit(a) != unicode.IsDigit(b) || unicode.IsLower(a) && unicode.IsUpper(b)) {
			changes++
		}
	}
	return changes
}
