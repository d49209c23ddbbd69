package heal

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"retrial/healing"
)

// cleaner makes a description of a page the same from run to run. Fingerprints and candidates go through it alike.
type cleaner struct {
	*scrubber
	// spelled holds the locator's own words. Those are never volatile: the author asked for them.
	spelled []string
}

func (s *scrubber) forLocator(locator string) cleaner {
	return cleaner{s, token.FindAllString(locator, -1)}
}

const (
	month   = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	weekday = `(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?`
)

var (
	token       = regexp.MustCompile(`‹\d+›|[A-Za-z0-9]+`)
	digits      = regexp.MustCompile(`‹\d+›|\d+(?:[.,]\d+)*`)
	timesAndIDs = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`,
		`\b\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?`,
		`\b\d{1,4}[/.]\d{1,2}[/.]\d{1,4}(?:\.\d+)?(?::\d+)?\b`,
		`\blocalhost:\d+`,
		`\b\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?:[\s\x{202F}]?[ap]m\b)?`,
		`\b` + weekday + `(?:` + month + ` \d{1,2}(?:st|nd|rd|th)?|\d{1,2} ` + month + `)(?:,? \d{4})?\b`,
		`\b(?:\d+|an?|a few) ?[a-z]+ ago\b|\bjust now\b`,
		`\b\d+(?:\.\d+)? ?ms\b|\b0\.\d{6,}`,
		`\(\d+\)`,
	}, "|"))
	reactID    = regexp.MustCompile(`[:«_][rR]_?[0-9a-zA-Z]+[:»_]`)
	stateClass = regexp.MustCompile(`(?i)^(ng|is|has|css|sc|jsx|svelte)-|hover|focus|active|dirty|touched|valid(ated)?\b|ripple|animat|enter|leave|loading|:`)
	// libraryPrefix matches the start of a class such as "select2-choice", whose digit is no counter.
	libraryPrefix = regexp.MustCompile(`^[a-z]{4,}\d[-_]`)
)

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// generated reports whether a word looks like a hash, a timestamp or a token.
func generated(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if unicode.IsDigit(rune(word[i])) != unicode.IsDigit(rune(word[i-1])) {
			changes++
		}
	}
	return len(word) >= 32 || len(word) >= 6 && changes >= 2 || len(word) >= 8 && hasDigit(word) && (changes == 0 || len(word) >= 12)
}

// hide replaces the matches of pattern that volatile accepts, unless the locator spells them.
func (c cleaner) hide(text string, pattern *regexp.Regexp, volatile func(string) bool) string {
	return pattern.ReplaceAllStringFunc(text, func(found string) string {
		numbers := slices.DeleteFunc(token.FindAllString(found, -1), func(word string) bool { return !hasDigit(word) })
		asked := len(numbers) > 0 && !slices.ContainsFunc(numbers, func(word string) bool { return !slices.Contains(c.spelled, word) })
		if asked || strings.HasPrefix(found, "‹") || !volatile(found) {
			return found
		}
		return healing.Volatile
	})
}

// isSteady reports whether a text holds no secret, and nothing that will differ in the next run.
func (c cleaner) isSteady(text string) bool {
	return !strings.Contains(c.text(text), healing.Volatile) && c.mask(text) == text
}

func always(string) bool { return true }

// text hides times, dates, counters in brackets and generated words. Other numbers stay.
func (c cleaner) text(text string) string {
	// Times go first: a typed "10" is no part of "10:42", and would be only at that hour.
	if hasDigit(text) || len(text) >= 36 || strings.Contains(text, " ago") || strings.Contains(text, "ust now") {
		text = c.hide(c.mask(text), timesAndIDs, func(found string) bool { return !c.whollySupplied(found) })
	}
	if text = c.values(text); hasDigit(text) || len(text) >= 32 {
		text = c.hide(text, token, generated)
	}
	return cut(text, 80)
}

// whollySupplied reports whether text, such as a date, is a value that the test supplied.
func (c cleaner) whollySupplied(text string) bool {
	return !strings.ContainsFunc(standIn.ReplaceAllString(c.values(text), ""), isLetter)
}

// title keeps small numbers, which tell the steps of a wizard apart, and hides those of records.
func (c cleaner) title(text string) string {
	return c.hide(c.text(text), digits, func(number string) bool { return len(number) > 2 })
}

func (c cleaner) prose(text string) string { return c.hide(c.text(text), digits, always) }

// code cleans an id or a name attribute, in which every word with a digit is suspect.
func (c cleaner) code(text string) string {
	if text == "" {
		return ""
	}
	text = c.hide(c.hide(c.values(text), reactID, always), timesAndIDs, always)
	return cut(c.hide(text, token, func(word string) bool { return hasDigit(word) || generated(word) }), 80)
}

func (c cleaner) classes(list string) string {
	kept := slices.DeleteFunc(strings.Fields(c.values(list)), func(class string) bool {
		return hasDigit(libraryPrefix.ReplaceAllString(class, "")) || stateClass.MatchString(class)
	})
	slices.Sort(kept)
	return cut(strings.Join(kept[:min(len(kept), 6)], " "), 100)
}

var recordNumber = regexp.MustCompile(`^\S*\d{3}\S*$`)

// cell keeps the numbers that say which row this is: those in its first cell, and a cell that is a record's number.
func (c cleaner) cell(text string, first bool) string {
	if first || recordNumber.MatchString(text) && !strings.ContainsAny(text, "$€£¥.,%") {
		return c.text(text)
	}
	return c.prose(text)
}

func each(texts []string, clean func(string) string) []string {
	var cleaned []string
	for _, text := range texts {
		cleaned = append(cleaned, clean(text))
	}
	return cleaned
}

func (c cleaner) screen(s healing.Screen) healing.Screen {
	s.Path, s.Title = c.title(s.Path), c.title(s.Title)
	s.Headings, s.Fields = each(s.Headings, c.title), each(s.Fields, c.code)
	s.Fields = slices.DeleteFunc(s.Fields, func(field string) bool { return !strings.ContainsFunc(field, isLetter) })
	return s
}

// stored cleans an element for a fingerprint, which also leaves out the numbers in a row that may change.
func (c cleaner) stored(e healing.Element) healing.Element {
	cleaned := c.element(e)
	cleaned.RowShared = nil
	for i, cell := range e.Row {
		cleaned.Row[i] = c.cell(cell, i == 0)
		if slices.Contains(e.RowShared, cell) {
			cleaned.RowShared = append(cleaned.RowShared, cleaned.Row[i])
		}
	}
	return cleaned
}

func (c cleaner) element(e healing.Element) healing.Element {
	e.Name, e.Text, e.Href, e.Icon = c.text(e.Name), c.text(e.Text), c.text(e.Href), c.values(e.Icon)
	e.ID, e.TestID, e.Field, e.Class = c.code(e.ID), c.code(e.TestID), c.code(e.Field), c.classes(e.Class)
	e.Sections, e.Row, e.Near = each(e.Sections, c.title), each(e.Row, c.text), c.prose(e.Near)
	e.Wrapper = c.classes(e.Wrapper)
	e.Keys = slices.DeleteFunc(each(e.Keys, c.code), func(key string) bool { return strings.Contains(key, healing.Volatile) })
	e.RowShared, e.Action, e.Caption = each(e.RowShared, c.text), c.code(e.Action), c.title(e.Caption)
	return e
}
