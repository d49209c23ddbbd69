package healing

import (
	"regexp"
	"slices"
	"strings"
)

// missingValue matches what a missing value or an unfilled template leaves in a label or an address.
var missingValue = regexp.MustCompile(`\b(undefined|null|NaN)\b|\[object \w+\]|\{\{.*?\}\}|[$#%]\{.*?\}|\{\w+\}`)

// garbledLabel holds a pattern for each way in which a page can fail to render a label.
var garbledLabel = []*regexp.Regexp{
	missingValue,
	regexp.MustCompile(`%(\d\$)?[sd@]\B|%[sd]\b|%\(\w+\)|<%.*|\[\[.*?\]\]|\bInvalid Date\b|\bInfinity\b`),
	// A key in place of its translation.
	regexp.MustCompile(`(?i:translation missing|missing translation)|^\[?[a-zA-Z][\w-]*([.:_][a-zA-Z][\w-]*)+\]?$|^[a-z]{2,}([A-Z][a-z]+)+$`),
	// Text that was escaped once too often.
	regexp.MustCompile(`&(#\d+|#[xX][[:xdigit:]]+|[a-zA-Z]\w+);|&(amp|nbsp|quot|lt|gt)\b`),
	regexp.MustCompile(`\\(u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[nrt'"])|%[2-9A-F][0-9A-F]`),
	// Markup that shows.
	regexp.MustCompile(`</?[a-zA-Z][^<>]*>|\*\*.+\*\*|__.+__`),
	// Bytes that were read in the wrong encoding.
	regexp.MustCompile(`\x{FFFD}|[ÃÂ][\x{80}-\x{BF}]|Â\s|â[€‚„†œ]|ðŸ|ï¿½|\pL\?\pL|\?\?|[\x00-\x08\x{80}-\x{9F}]`),
}

// garbled returns the sign of a rendering fault that now has and was did not have, or "".
func garbled(was, now Element) string {
	if fault := missingValue.FindString(now.Href); fault != "" && !missingValue.MatchString(was.Href) {
		return fault
	}
	for _, pattern := range garbledLabel {
		if pattern.MatchString(was.Name) || pattern.MatchString(was.Text) {
			continue
		}
		for _, label := range []string{now.Name, now.Text} {
			if fault := pattern.FindString(label); fault != "" {
				return fault
			}
		}
	}
	if label := words(was.Label()); len(label) > 0 && strings.Join(words(now.Label()), "") == strings.Join(slices.Concat(label, label), "") {
		return now.Label()
	}
	return ""
}
