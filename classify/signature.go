package classify

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

var volatile = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(://[^/\s:]+|://\[[0-9a-fA-F:]+\]):\d+`), "$1"},
	{regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), "<id>"},
	{regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?`), "<time>"},
	{regexp.MustCompile(`\b\d\d?:\d\d:\d\d(\.\d+)?\b`), "<time>"},
	{regexp.MustCompile(`(?i)\b[0-9a-f]{16,}\b|\d{8,}`), "<id>"},
}

// WithoutIDs takes out of a text what changes from run to run: ports, times and generated ids.
func WithoutIDs(text string) string {
	for _, v := range volatile {
		text = v.pattern.ReplaceAllString(text, v.with)
	}
	return text
}

// Signature identifies a failure across attempts and runs, as twelve hex digits. It is made of the step, the
// kind of failure, the author's locator and what was expected; times, ports and generated ids are taken out.
func Signature(step, kind, locator, expected string) string {
	sum := sha256.Sum256([]byte(WithoutIDs(strings.Join([]string{step, kind, locator, expected}, "\x00"))))
	return hex.EncodeToString(sum[:6])
}
