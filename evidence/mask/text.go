package mask

import (
	"iter"
	"strings"
	"unicode"
)

// occurrences yields each position at which part stands in text.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from++ {
			at := strings.Index(text[from:], part)
			if from += at; at < 0 || !yield(from) {
				return
			}
		}
	}
}

func consistsOf(text string, is func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !is(r) })
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
func hasSpace(text string) bool { return strings.ContainsFunc(text, unicode.IsSpace) }

// wordSet is a set of the words in a list that spaces separate.
func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
