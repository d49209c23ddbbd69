package healing

import (
	"cmp"
	"fmt"
	"regexp"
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

func isWordless(text string) bool { return len(words(text)) == 0 }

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

// nameWords is words with fillers dropped and plain synonyms made one. A name such as "+" is its own word.
func nameWords(name string) []string {
	all := words(cmp.Or(glyphs[name], name))
	if len(all) == 0 {
		return strings.Fields(name)
	}
	all = strings.Fields(synonyms.Replace(" " + strings.Join(all, "  ") + " "))
	if kept := without(all, fillers); len(kept) > 0 {
		return kept
	}
	return all
}

var glyphs = spellings("close × ✕ ✖ ⨯", "previous ‹ ← ❮ ◀ ◄", "next › → ❯ ▶ ►", "menu ☰")

var fillers = []string{"a", "an", "the", "my", "your", "our", "now", "please", "here", "and", "us", "›", "‹"}

var synonyms = strings.NewReplacer(
	" log  in ", " login ", " sign  in ", " login ", " signin ", " login ", " log  on ", " login ", " sign  on ", " login ",
	" log  out ", " logout ", " sign  out ", " logout ", " signout ", " logout ", " log  off ", " logout ",
	" sign  up ", " register ", " signup ", " register ", " create  account ", " register ", " create  an  account ", " register ",
	" check  out ", " checkout ", " e  mail ", " email ",
	" basket ", " cart ", " bag ", " cart ", " don  t ", " not ", " user  name ", " username ", " support ", " help ", " prev ", " previous ",
)

var (
	shortcut = regexp.MustCompile(`(?i)[(\[]?(\b(ctrl|cmd|alt|shift|meta) ?[-+] ?|[⌘⌥⇧])+\w+[)\]]?|\((\pL|enter|esc|escape|[\w ]+ key|opens [\w ]+)\)`)
	// numbering counts the questions of a form or the entries of a list.
	numbering  = regexp.MustCompile(`^\d{1,2}[.)] +(\D|$)`)
	stuckUnit  = regexp.MustCompile(`(\d)(\pL)`)
	qualifiers = regexp.MustCompile(`^((click|press|tap|go) to )?((show( hide)?|open|view|display|toggle|enter|insert (remove|edit)) )?|( this)? (button|dialog|modal|popup|menu)$`)
)

// coreWords is nameWords for a control, without its shortcut key and the words that only say that it is one: "Show
// history (Ctrl+H)" says what "History" does.
func coreWords(label string) []string {
	all := nameWords(stuckUnit.ReplaceAllString(shortcut.ReplaceAllString(label, " "), "$1 $2"))
	for i := 1; i < len(all); i++ {
		if hasDigit(all[i-1]) {
			all[i] = cmp.Or(units[all[i]], units[all[i]+"?"], all[i])
		}
	}
	return strings.Fields(qualifiers.ReplaceAllString(strings.Join(all, " "), ""))
}

func unnumbered(label string) string { return numbering.ReplaceAllString(label, "$1") }

// prompts are the words of a label or a placeholder that say nothing about which field it is.
var prompts = strings.Fields("enter type input write provide choose select pick for required optional field")

var fieldSynonyms = strings.NewReplacer(
	" email  address ", " email ", " phone  number ", " phone ", " telephone ", " phone ", " full  name ", " name ",
	" given  name ", " first  name ", " family  name ", " last  name ", " surname ", " last  name ",
	" zip  code ", " postcode ", " postal  code ", " postcode ", " post  code ", " postcode ", " zip ", " postcode ",
	" coupon  code ", " coupon ", " voucher  code ", " coupon ", " voucher ", " coupon ", " promo  code ", " coupon ", " discount  code ", " coupon ",
	" retype ", " repeat ", " re  enter ", " repeat ", " confirm ", " repeat ", " qty ", " quantity ", " town ", " city ",
	" find ", " search ", " organisation ", " company ", " organization ", " company ",
	" show  entries ", " page  size ", " entries  per  page ", " page  size ", " rows  per  page ", " page  size ",
	" items  per  page ", " page  size ", " results  per  page ", " page  size ",
)

var exampleAddress = regexp.MustCompile(`^(e\.g\.,? )?\S+@\S+\.\w+$`)

// fieldWords is nameWords for the label of a field or a value: "Enter your e-mail address..." says what "Email" does.
func fieldWords(label string) []string {
	if exampleAddress.MatchString(label) {
		return []string{"email"}
	}
	all := strings.Fields(fieldSynonyms.Replace(" " + strings.Join(nameWords(unnumbered(label)), "  ") + " "))
	for i, word := range all {
		all[i] = cmp.Or(units[word], word)
	}
	if kept := without(all, slices.Concat(prompts, []string{"in"})); len(kept) > 0 {
		return kept
	}
	return all
}

// singular takes the English plural's ending off each word.
func singular(all []string) []string {
	var stems []string
	for _, word := range all {
		if stem, ok := strings.CutSuffix(word, "ies"); ok {
			word = stem + "y"
		}
		stems = append(stems, strings.TrimSuffix(word, "s"))
	}
	return stems
}

// stems cuts each word to its first four letters, which makes one of "edit" and "editor".
func stems(all []string) []string {
	var cut []string
	for _, word := range all {
		letters := []rune(word)
		cut = append(cut, string(letters[:min(4, len(letters))]))
	}
	return cut
}

// without returns the words that are not in drop.
func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(drop, word) })
}

// first is the first of the texts, or "".
func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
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

// turningWords make a heading that gains one of them the heading of something else.
var turningWords = strings.Fields(`error failed failure unavailable expired denied forbidden not no login logout confirm confirmed
	delete deleted remove removed cancel cancelled canceled archive archived refund deactivate`)

// sameTitle reports whether two headings name the same thing, as "Orders" and "All orders" do.
func sameTitle(was, now string) bool {
	a, b := nameWords(was), nameWords(now)
	if steady := func(all []string) []string { return slices.DeleteFunc(slices.Clone(all), hasVolatile) }; len(steady(a)) > 0 && slices.Equal(steady(a), steady(b)) {
		return true
	}
	if slices.Equal(a, []string{"login"}) && slices.Equal(b, []string{"welcome", "back"}) {
		return true // the two usual titles of a login form
	}
	if len(a) > 0 && len(data(a)) == 0 && strings.Join(a, "") == strings.Join(b, "") {
		return true
	}
	renumbered := len(data(a)) > 0 && len(data(b)) > 0 && !slices.Equal(data(a), data(b))
	reworded := min(len(a), len(b)) >= 5 && overlap(a, b) >= 0.6 && !opposes(a, b)
	return (includes(a, b) || reworded) && !renumbered && shared(without(b, a), turningWords) == 0 && !unitReplaced(was, now)
}

// quoted formats a sentence with each text in quotes.
func quoted(format string, texts ...string) string {
	var arguments []any
	for _, text := range texts {
		arguments = append(arguments, fmt.Sprintf("%q", text))
	}
	return fmt.Sprintf(format, arguments...)
}
