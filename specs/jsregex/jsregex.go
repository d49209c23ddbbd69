// Package jsregex runs JavaScript regular expressions outside a browser, so that one means the same everywhere in a spec.
package jsregex

import (
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// timeout ends a match that backtracks without end, such as that of (a+)+$.
const timeout = 2 * time.Second

var options = map[rune]regexp2.RegexOptions{
	'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline, 'u': regexp2.Unicode, 'v': regexp2.Unicode,
}

// Regex is a compiled expression. It is safe for concurrent use.
type Regex struct{ compiled *regexp2.Regexp }

// Compile reads an expression with its flags. The flag v counts as u.
func Compile(source, flags string) (*Regex, error) {
	chosen := regexp2.ECMAScript
	for _, flag := range flags {
		chosen |= options[flag]
	}
	compiled, err := regexp2.Compile(source, chosen)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = timeout
	return &Regex{compiled}, nil
}

// Match reports whether the expression matches anywhere in text. It fails if that takes too long to tell.
func (r *Regex) Match(text string) (bool, error) {
	found, err := r.compiled.MatchString(text)
	if err != nil { // the library's own message holds the whole text
		return false, fmt.Errorf("/%s/ could not be matched within %s: write it without a repeat inside a repeat", r.compiled, timeout)
	}
	return found, nil
}

// MatchString is Match for a caller that can do nothing about a match that takes too long, which counts as none.
func (r *Regex) MatchString(text string) bool {
	found, _ := r.Match(text)
	return found
}
