package specs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/mattn/go-runewidth"
)

const (
	maxProblems = 200
	shownWidth  = 120 // characters of a long line
)

// problem is one mistake in the input.
type problem struct {
	Position        // Line is 0 for a whole file, and File is empty for the whole run
	title    string // what is wrong
	label    string // why, beside the caret
	fix      string
	line     string // the source line; empty when it must not be shown
}

// problems collects mistakes, so that a user sees all of them in one go.
type problems struct {
	list     []problem
	overflow bool
}

func (ps *problems) add(p problem) {
	// A flow or a row of examples brings the parser past the same mistake many times.
	if ps.overflow || slices.ContainsFunc(ps.list, func(q problem) bool { return q.Position == p.Position && q.title == p.title }) {
		return
	}
	if ps.overflow = len(ps.list) == maxProblems; !ps.overflow {
		ps.list = append(ps.list, p)
	}
}

func (ps *problems) addAt(s *source, at Position, title, label, fix string) {
	ps.add(problem{at, title, label, fix, s.line(at.Line)})
}

// err returns an error whose text is every problem in the order of the files, or nil.
func (ps *problems) err() error {
	if len(ps.list) == 0 {
		return nil
	}
	slices.SortStableFunc(ps.list, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	var texts []string
	for _, p := range ps.list {
		texts = append(texts, p.String())
	}
	if ps.overflow {
		texts = append(texts, fmt.Sprintf("these are the first %d errors; there are more", maxProblems))
	}
	return errors.New(strings.Join(texts, "\n\n"))
}

func (p problem) String() string {
	lines := []string{p.title}
	switch {
	case p.Line > 0:
		lines[0] = p.where() + ": " + p.title
	case p.File != "":
		lines[0] = p.File + ": " + p.title
	}
	if p.line != "" {
		shown, before := excerpt(p.line, p.Column)
		number := fmt.Sprintf("%5d", p.Line)
		lines = append(lines, number+" | "+shown,
			strings.TrimRight(strings.Repeat(" ", len(number))+" | "+strings.Repeat(" ", before)+"^ "+p.label, " "))
	}
	if p.fix != "" {
		lines = append(lines, "  "+p.fix)
	}
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func (p Position) where() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// excerpt cuts a long line around a column, and says how many terminal cells come before that column.
func excerpt(line string, column int) (shown string, cellsBefore int) {
	runes := []rune(line)
	at := min(max(column-1, 0), len(runes))
	if cut := at - shownWidth*2/3; cut > 0 && len(runes) > shownWidth {
		runes, at = append([]rune{'…'}, runes[cut:]...), at-cut+1
	}
	if len(runes) > shownWidth {
		runes = append(runes[:shownWidth], '…')
	}
	return string(runes), runewidth.StringWidth(string(runes[:at]))
}

// printable makes control characters visible, so that a file cannot send commands to a terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == '\t':
			return '→'
		case unicode.IsControl(c), unicode.Is(unicode.Cf, c), isBreak(c):
			return unicode.ReplacementChar
		}
		return c
	}, text)
}

// brief shortens a user's text for a message.
func brief(text string) string {
	const limit = 80
	if len(text) > limit {
		if runes := []rune(text[:min(len(text), 4*limit+4)]); len(runes) > limit {
			return string(runes[:limit]) + "…"
		}
	}
	return text
}

// mention quotes a user's text for a message.
func mention(text string) string { return strconv.Quote(brief(text)) }

// closest returns the name that was probably meant, or "".
func closest(typed string, names []string) string {
	typed = fold(brief(typed))
	best, bestDistance := "", max(1, (len(typed)+2)/3)+1
	for _, name := range names {
		folded := fold(brief(name))
		distance := levenshtein.ComputeDistance(typed, folded)
		if distance == 2 && sameLetters(typed, folded) {
			distance = 1 // two letters changed places
		}
		if distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	if best != "" || len(typed) < 4 {
		return best
	}
	for _, name := range names {
		if strings.Contains(fold(name), typed) {
			return name
		}
	}
	return ""
}

func sameLetters(a, b string) bool {
	x, y := []byte(a), []byte(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}

// suggest is the fix for a word that is none of the names.
func suggest(typed string, names []string) string {
	if name := closest(typed, names); name != "" {
		return "did you mean " + name + "?"
	}
	if len(names) > 32 {
		return "use one of: " + strings.Join(names[:32], ", ") + ", …"
	}
	return "use one of: " + strings.Join(names, ", ")
}
