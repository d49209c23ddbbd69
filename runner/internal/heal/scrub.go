package heal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scrubber takes secrets and the values that a test supplied out of text. The nth value becomes ‹n›.
type scrubber struct {
	mask     func(string) string
	supplied []supplied // longest first
}

type supplied struct {
	number  int
	value   string
	letters []rune // in lower case, with all but letters and digits left out
}

const (
	maxSupplied = 1000
	// An echo this long counts even inside a word, and a page may cut a value short after as many letters as cutEcho.
	longEcho = 6
	cutEcho  = 10
)

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func (s *scrubber) supply(value string) {
	if len(s.supplied) < maxSupplied {
		s.add(len(s.supplied)+1, value)
	}
}

// with returns a scrubber that also knows the computed words of one locator. They are numbered apart, so that they
// leave the numbers of typed values as they are.
func (s *scrubber) with(computed []string) *scrubber {
	if len(computed) == 0 {
		return s
	}
	more := &scrubber{mask: s.mask, supplied: slices.Clone(s.supplied)}
	for i, value := range computed {
		if untyped := standIn.ReplaceAllString(s.values(value), ""); strings.ContainsFunc(untyped, isLetter) {
			more.add(maxSupplied+i+1, value)
		}
	}
	return more
}

func (s *scrubber) add(number int, value string) {
	letters := slices.DeleteFunc([]rune(strings.ToLower(value[:min(len(value), 2000)])), func(r rune) bool { return !isLetter(r) })
	s.supplied = append(s.supplied, supplied{number, value, letters})
	slices.SortStableFunc(s.supplied, func(a, b supplied) int { return cmp.Compare(len(b.letters), len(a.letters)) })
}

// values replaces echoes in any letter case and with any punctuation, so also in a slug or a formatted number.
func (s *scrubber) values(text string) string {
	if text == "" {
		return ""
	}
	if len(s.supplied) == 0 {
		return s.mask(text)
	}
	var out strings.Builder
	runes := []rune(text)
	for i := 0; i < len(runes); {
		if number, length := s.echoAt(runes, i); length > 0 {
			fmt.Fprintf(&out, "‹%d›", number)
			i += length
			continue
		}
		out.WriteRune(runes[i])
		i++
	}
	return s.mask(out.String())
}

func (s *scrubber) echoAt(text []rune, start int) (number, length int) {
	first := unicode.ToLower(text[start])
	// Scripts that have no letter case mostly have no spaces either, so a word can begin anywhere.
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsUpper(text[i]) || unicode.IsLower(text[i]) || unicode.IsDigit(text[i]))
	}
	for _, v := range s.supplied {
		if len(v.letters) == 0 || v.letters[0] != first {
			continue
		}
		matched, end := 0, start
		for i := start; i < len(text) && matched < len(v.letters); i++ {
			if !isLetter(text[i]) {
				continue
			}
			if unicode.ToLower(text[i]) != v.letters[matched] {
				break
			}
			matched, end = matched+1, i+1
		}
		whole := matched == len(v.letters)
		cutShort := matched >= cutEcho && !slices.ContainsFunc(text[end:], isLetter)
		if cutShort || whole && (matched >= longEcho || !inWord(start-1) && !inWord(end)) {
			return v.number, end - start
		}
	}
	return 0, 0
}

var standIn = regexp.MustCompile(`‹\d+›`)

// restore puts this attempt's values back in place of their stand-ins.
func (s *scrubber) restore(text string) string {
	return standIn.ReplaceAllStringFunc(text, func(found string) string {
		number, _ := strconv.Atoi(strings.Trim(found, "‹›"))
		if i := slices.IndexFunc(s.supplied, func(v supplied) bool { return v.number == number }); i >= 0 {
			return s.supplied[i].value
		}
		return found
	})
}

// cut shortens text to a number of characters.
func cut(text string, characters int) string {
	if utf8.RuneCountInString(text) <= characters {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:characters]))
}
