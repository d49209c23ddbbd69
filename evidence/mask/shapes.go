package mask

import (
	"regexp"
	"strings"
	"unicode"
)

const jwtPattern = `eyJ[\w-]{6,}\.[\w-]*(?:\.[\w-]+){1,3}|eyJ[\w-]{6,}\.eyJ[\w-]*` // the second has been cut short

var wholeJWT = regexp.MustCompile(`^(?:` + jwtPattern + `)$`)

func isJWT(text string) bool { return strings.HasPrefix(text, "eyJ") && wholeJWT.MatchString(text) }

// shape is a kind of text that is secret whatever it is called.
type shape struct {
	starts  []string       // it is tried only where one of these stands, which keeps the search fast
	pattern *regexp.Regexp // from there on; its group is the secret
	accepts func(secret string) bool
}

func newShape(starts, pattern string, accepts func(string) bool) shape {
	return shape{strings.Fields(starts), regexp.MustCompile(`^` + pattern), accepts}
}

func always(string) bool { return true }

var shapes = []shape{
	newShape("eyJ", `(`+jwtPattern+`)`, always),
	newShape("://", `://([^\s/?#"<>:]*:[^\s/?#"<>]*)@`, always),
	newShape("-----BEGIN", `-----BEGIN[A-Z ]* PRIVATE KEY-----(?:\s|\\[rn])*([\w+/=](?:[\w+/=\s]|\\[rn/])*[\w+/=])`, always),
	newShape("Bearer", `Bearer +([\w.~+/=-]+)`, isDistinctive),
	// The keys of GitHub, GitLab, npm, Stripe, Slack, Google and others say what they are.
	newShape("ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- npm_ sk_live_ sk_test_ rk_live_ whsec_ sk- xox AIza", `([\w-]{24,})`, hasRandomPart),
	newShape("AKIA ASIA", `([A-Z2-7]{20})\b`, always),
	// A link that signs in or resets a password has its token in the path.
	newShape("/reset /password /magic /token /invit /activat /verify", `/[a-z_-]+/([\w.~=-]{20,})`, looksRandom),
}

func hasRandomPart(key string) bool {
	return hasDigit(key) && looksRandom(key) && len(key)-strings.Count(key, "-")*6 >= 16 // a slug has many dashes
}

// shapesIn finds what is secret by its shape.
func shapesIn(text string) []span {
	const longest = 16 << 10
	spans := groupedCardsIn(text)
	for _, s := range shapes {
		for _, start := range s.starts {
			done := 0
			for at := range occurrences(text, start) {
				if at < done || isAlphanumeric(rune(start[0])) && !startsAWord(text, at) {
					continue
				}
				found := s.pattern.FindStringSubmatchIndex(text[at:min(len(text), at+longest)])
				if found == nil {
					continue
				}
				if done = at + found[1]; s.accepts(text[at+found[2] : at+found[3]]) {
					spans = append(spans, span{start: at + found[2], end: at + found[3]})
				}
			}
		}
	}
	return spans
}

var (
	cardIssuer  = regexp.MustCompile(`^(?:4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$`)
	groupedCard = regexp.MustCompile(`^\d{4}[ -](?:\d{4}[ -]\d{4}[ -]\d{4}|\d{6}[ -]\d{4,5})\b`)
	ungroup     = strings.NewReplacer(" ", "", "-", "")
)

// IsCardNumber reports whether text is the number of a payment card: its issuer, length and check digit all fit.
func IsCardNumber(text string) bool {
	digits := ungroup.Replace(text)
	if !cardIssuer.MatchString(digits) {
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// groupedCardsIn finds card numbers that are written as on a card. A bare run of digits may be an order's number.
func groupedCardsIn(text string) []span {
	var spans []span
	for i := 4; i < len(text); i++ {
		isGroupEnd := (text[i] == ' ' || text[i] == '-') && consistsOf(text[i-4:i], unicode.IsDigit)
		if !isGroupEnd || !startsAWord(text, i-4) || i > 4 && text[i-5] == '-' {
			continue
		}
		if number := groupedCard.FindString(text[i-4 : min(len(text), i+16)]); IsCardNumber(number) {
			spans = append(spans, span{start: i - 4, end: i - 4 + len(number)})
		}
	}
	return spans
}

// cardWritings returns a card number without its spaces, as a form sends it. It returns nothing for any other text.
func cardWritings(text string) []string {
	if !IsCardNumber(text) {
		return nil
	}
	return []string{ungroup.Replace(text)}
}
