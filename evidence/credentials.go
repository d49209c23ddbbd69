package evidence

import (
	"regexp"
	"slices"
	"strings"
)

const headerValueStart = `\\?["']?\s*:\s*\\?["']?`

// credentials are secret whatever their value. Each pattern's group is masked.
var credentials = []struct {
	hint    string
	pattern *regexp.Regexp
}{
	{"@", regexp.MustCompile(`://([^\s/?#"<>:]*:[^\s/?#"<>]*)@`)},
	{"authorization", regexp.MustCompile(`(?i)authorization` + headerValueStart +
		`((?:basic|bearer|token|negotiate|ntlm) +[\w.~+/=-]+|(?:digest|oauth|aws4-hmac-sha256) +[^\r\n]+|[\w.~+/=-]{20,})`)},
	{"cookie", regexp.MustCompile(`(?i)cookie` + headerValueStart + `([\w.-]+=[^\r\n"'\\]*)`)},
	{"key", regexp.MustCompile(`(?i)api-?key` + headerValueStart + `([\w.~+/=-]{12,})`)},
}

func credentialSpans(text string) []span {
	if !strings.Contains(text, ":") {
		return nil
	}
	var spans []span
	lower := strings.ToLower(text)
	for _, c := range credentials {
		if strings.Contains(lower, c.hint) {
			for _, at := range c.pattern.FindAllStringSubmatchIndex(text, -1) {
				spans = append(spans, span{at[2], at[3]})
			}
		}
	}
	return spans
}

var secretHeader = regexp.MustCompile(`(?i)cookie$|authorization|api[-_]?key|token|secret|password|-auth$|-key$|-jwt`)

const (
	// A shorter value is a setting, such as a theme or a currency, and masking it would hide what a test received.
	shortestCredential = 16
	// maxCredentials bounds the work for an app that signs each request anew.
	maxCredentials = 50
)

// knowing returns a redactor that also masks the credentials in the headers of one attempt's latest requests,
// wherever its page repeats them. They stay out of the run's redactor, which would slow down with each new session.
func (r *Redactor) knowing(requests []Request) *Redactor {
	own := &Redactor{forms: slices.Clip(r.snapshot())}
	for _, q := range slices.Backward(requests) {
		for _, headers := range []map[string]string{q.RequestHeaders, q.ResponseHeaders} {
			for name, value := range headers {
				for _, credential := range credentialsOf(name, value) {
					if len(credential) >= shortestCredential && len(own.known) < maxCredentials {
						own.Add(credential)
					}
				}
			}
		}
	}
	return own
}

// credentialsOf returns the secret parts of a header's value.
func credentialsOf(name, value string) []string {
	var pairs []string
	switch strings.ToLower(name) {
	case "cookie":
		pairs = strings.Split(value, ";")
	case "set-cookie":
		for line := range strings.Lines(value) {
			pair, _, _ := strings.Cut(line, ";")
			pairs = append(pairs, pair)
		}
	default:
		if secretHeader.MatchString(name) {
			return []string{value[strings.LastIndex(value, " ")+1:]} // without a scheme such as Bearer
		}
	}
	for i, pair := range pairs {
		_, pairs[i], _ = strings.Cut(strings.TrimSpace(pair), "=")
	}
	return pairs
}
