package steps

import (
	"fmt"
	"strings"

	"retrial/runner/internal/page"
	"retrial/runner/internal/pattern"
	"retrial/specs"
)

// contains checks a text that is not in the page.
func (a *activeAttempt) contains(what, got string, want specs.Text) error {
	return a.compare(what, "contain", got, want, strings.Contains)
}

func (a *activeAttempt) equals(what, got string, want specs.Text) error {
	return a.compare(what, "be", got, want, func(got, want string) bool { return got == want })
}

func (a *activeAttempt) compare(what, relation, got string, want specs.Text, holds func(got, want string) bool) error {
	value := a.expand(want)
	authored, shown := quote(want.Typed), quote(value)
	if want.Regex {
		re, err := pattern.Regex(value, want.Flags)
		if err != nil {
			return invalid("%v", err)
		}
		relation, authored, shown = "match", "/"+want.Typed+"/", "/"+value+"/"
		holds = func(got, _ string) bool { return re.MatchString(got) }
	}
	if holds(got, value) {
		return nil
	}
	return &failure{
		kind: page.Mismatch, expected: fmt.Sprintf("%s to %s %s", what, relation, authored),
		shown: fmt.Sprintf("%s to %s %s", what, relation, shown), received: quote(got),
		message: fmt.Sprintf("expected %s to %s %s, got %s", what, relation, shown, quote(got)),
	}
}
