// Package pattern compiles the globs and regular expressions that URLs are matched with.
package pattern

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"retrial/specs/jsregex"
)

// Matcher is a compiled pattern for URLs.
type Matcher interface{ MatchString(url string) bool }

// URL compiles a pattern for whole URLs: a regex, or a glob in which * stops at a slash, ** does not, and
// {a,b} is a choice. A glob that is a path is resolved against the base URL, or without one matches on any host.
// A glob without a query matches whatever query the URL has.
func URL(text string, regex bool, flags, baseURL string) (Matcher, error) {
	if regex {
		return jsregex.Compile(text, flags)
	}
	prefix := ""
	if !strings.HasPrefix(text, "*") && !strings.Contains(text, "://") {
		prefix, text = resolve(text, baseURL)
	}
	suffix := `(\?.*)?$`
	if strings.Contains(text, "?") {
		suffix = "$"
	}
	re, err := regexp.Compile("^" + prefix + glob(text) + suffix)
	if err != nil {
		return nil, fmt.Errorf("the glob %q has a { that is not closed", text)
	}
	return re, nil
}

// resolve returns the expression for what comes before a path, and the path without its leading slash.
func resolve(path, baseURL string) (prefix, rest string) {
	rest = strings.TrimPrefix(strings.TrimPrefix(path, "./"), "/")
	base, err := url.Parse(baseURL)
	if err != nil || base.Host == "" {
		return `[a-z]+://[^/]+/`, rest
	}
	folder := "./"
	if strings.HasPrefix(path, "/") {
		folder = "/"
	}
	base.User = nil
	return regexp.QuoteMeta(base.ResolveReference(&url.URL{Path: folder}).String()), rest
}

func glob(text string) string {
	var out strings.Builder
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "/**/"):
			out.WriteString("(/.*)?")
			i += 2
		case strings.HasPrefix(text[i:], "**"):
			out.WriteString(".*")
			i++
		case c == '*':
			out.WriteString("[^/]*")
		case c == '{':
			depth++
			out.WriteString("(")
		case c == '}' && depth > 0:
			depth--
			out.WriteString(")")
		case c == ',' && depth > 0:
			out.WriteString("|")
		case c == '\\' && i+1 < len(text):
			i++
			fallthrough
		default:
			out.WriteString(regexp.QuoteMeta(text[i : i+1]))
		}
	}
	return out.String()
}
