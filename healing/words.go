package healing

import (
	"slices"
	"strings"
	"unicode"
)

// words cuts text into lower-case words and numbers. Stand-ins for volatile and supplied values are words too.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && !strings.ContainsRune(Volatile+"‹›", r)
	})
}

// codeWords cuts an id, a class list or a URL into words, also where camel case or a number begins one.
func codeWords(code string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range code {
		if unicode.IsLower(before) && (unicode.IsUpper(r) || unicode.IsDigit(r)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		before = r
	}
	return words(spaced.String())
}

// nameWords is words with fillers dropped and plain synonyms made one. A name such as "+" or "›" is its own word.
func nameWords(name string) []string {
	all := words(name)
	if len(all) == 0 {
		return strings.Fields(name)
	}
	all = strings.Fields(synonyms.Replace(" " + strings.Join(all, "  ") + " "))
	if kept := without(all, fillers); len(kept) > 0 {
		return kept
	}
	return all
}

var fillers = []string{"a", "an", "the", "my", "your", "our", "now", "please", "here", "and", "us", "›", "‹"}

var synonyms = strings.NewReplacer(
	" log  in ", " login ", " sign  in ", " login ", " signin ", " login ", " log  on ", " login ", " sign  on ", " login ",
	" log  out ", " logout ", " sign  out ", " logout ", " signout ", " logout ", " log  off ", " logout ",
	" sign  up ", " register ", " signup ", " register ", " check  out ", " checkout ", " e  mail ", " email ",
	" basket ", " cart ", " bag ", " cart ", " don  t ", " not ", " user  name ", " username ",
)

// without returns the words that are not in drop.
func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(drop, word) })
}

func shared(a, b []string) int {
	n := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			n++
		}
	}
	return n
}

// overlap is the share of words that two lists have in common, from 0 to 1.
func overlap(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	return float64(shared(a, b)+shared(b, a)) / float64(len(a)+len(b))
}

// includes reports whether one list, not empty, is wholly in the other.
func includes(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && (shared(a, b) == len(a) || shared(b, a) == len(b))
}

// data picks the words that are values, not wording: numbers, and what the test supplied.
func data(all []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(word string) bool {
		return !strings.ContainsFunc(word, unicode.IsDigit)
	})
}

// sameTitle reports whether two headings name the same thing, as "Cart" and "Your shopping cart" do.
func sameTitle(was, now string) bool {
	a, b := nameWords(was), nameWords(now)
	return includes(a, b) && slices.Equal(data(a), data(b)) && !contradicts(a, b)
}
