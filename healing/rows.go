package healing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// recordNumber matches a cell such as "#1042" or "INV-2207", and any cell with a value that the test supplied.
	recordNumber = regexp.MustCompile(`^[^\s\p{Sc}.,%]*\d{3}[^\s\p{Sc}.,%]*$|‹\d+›`)
	// pageCount matches a cell such as "2 of 6" or "1-50/200", which stands in a toolbar and not in a record.
	pageCount   = regexp.MustCompile(`^[\d＃]+( ?[-–] ?[\d＃]+ ?/ ?| of |( ?[-–] ?| to )[\d＃]+ of )[\d＃]+$`)
	statusWords = strings.Fields(`new paid unpaid pending active inactive open closed done draft failed passed shipped delivered
		queued running processing approved rejected online offline enabled disabled sale featured popular in stock low high medium yes no`)
)

var formInRow = regexp.MustCompile(`(^|/)form(\[\d+\])?(/(div|p|span|label|fieldset)(\[\d+\])?)*/[^/]+$`)

// rowIsForm reports whether a named field's row is only a box of fields: no other row has such a field, and the row's
// first text is a label, or the field is in a form with others.
func (s *search) rowIsForm() bool {
	was := s.target
	inAnotherRow := func(other *profile) bool {
		return other.kind() == was.kind() && sameName(other, was) && len(other.Row) > 0
	}
	if !was.kind().isField() || len(was.name) == 0 || len(was.Row) == 0 || slices.ContainsFunc(s.others, inAnotherRow) {
		return false
	}
	return was.kind().takesValue() && namedAmong(s.before.Fields, was.Row[0]) || len(s.before.Fields) >= 3 && formInRow.MatchString(was.Path) && len(was.Row) > 1
}

// rowIdentity picks the cells that say which row the target is in. The others may change.
//
// They are the cells up to the first with wording that no other row has, on the old page or the new one, but for
// statuses and for what every row says; any record number; and any cell that the locator spells. If no cell is the
// row's alone, they all count.
func (s *search) rowIdentity() []string {
	row := slices.DeleteFunc(slices.Clone(s.target.Row), pageCount.MatchString)
	first := slices.IndexFunc(row, func(cell string) bool {
		return (isWording(cell) && !hasVolatile(cell) || recordNumber.MatchString(cell)) && !s.inOtherRows(cell)
	})
	if first < 0 && len(data(s.target.name)) > 0 && s.wasAlone() && !strings.ContainsFunc(s.target.Name+strings.Join(row, ""), unicode.IsLetter) {
		return nil // a number among numbers, as in a calendar, says itself which one it is
	}
	if first < 0 {
		return row
	}
	var identity []string
	for i, cell := range row {
		leads := i < first && isWording(cell) && !s.inEveryRow(cell)
		spelled := slices.ContainsFunc(s.demands.Texts, func(text string) bool { return includes(words(cell), words(text)) })
		if i == first || leads || spelled || recordNumber.MatchString(cell) {
			identity = append(identity, cell)
		}
	}
	return identity
}

func isWording(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsLetter) && len(without(words(cell), statusWords)) > 0
}

// inEveryRow reports whether there were other rows with such a control, and all of them showed a cell.
func (s *search) inEveryRow(cell string) bool {
	rows := slices.DeleteFunc(slices.Clone(s.others), func(other *profile) bool { return len(other.Row) == 0 })
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(other *profile) bool { return !hasCell(other.Row, cell) })
}

// inOtherRows reports whether rows other than the target's show a cell too.
func (s *search) inOtherRows(cell string) bool {
	if slices.Contains(s.target.RowShared, cell) {
		return true
	}
	if slices.ContainsFunc(s.others, func(other *profile) bool { return !slices.Equal(other.Row, s.target.Row) && hasCell(other.Row, cell) }) {
		return true
	}
	return slices.ContainsFunc(s.candidates, func(c *candidate) bool { return hasCell(c.RowShared, cell) })
}

var number = regexp.MustCompile(`‹\d+›|\d+(?:[.,]\d+)*`)

func hideNumbers(text string) string {
	return number.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "‹") {
			return found
		}
		return Volatile
	})
}

// hasCell reports whether a row has a cell. One whose numbers were hidden is found with any numbers.
func hasCell(row []string, cell string) bool {
	numberless := hasVolatile(cell)
	if numberless {
		cell = hideNumbers(cell)
	}
	wanted := nameWords(cell)
	return slices.ContainsFunc(row, func(other string) bool {
		if numberless {
			other = hideNumbers(other)
		}
		return strings.EqualFold(cell, other) || slices.Equal(wanted, nameWords(other)) && sameAmounts(cell, other)
	})
}

// cellsKept counts the cells that are still with the candidate: in its row, as its heading, or as a field's label.
func cellsKept(cells []string, now *profile) int {
	around := append(slices.Clone(now.Row), now.section())
	if now.kind().isField() {
		around = append(around, now.Name)
	}
	kept := 0
	for _, cell := range cells {
		if hasCell(around, cell) {
			kept++
		}
	}
	return kept
}

// inRow reports whether the candidate's row has the cells that identified the element's row.
func inRow(was, now *profile) bool { return cellsKept(was.rowIdentity, now) == len(was.rowIdentity) }

// rowLikeness is 0 in another row, and otherwise grows to 1 with the cells that are unchanged.
func rowLikeness(was, now *profile) float64 {
	if len(was.Row) == 0 || !inRow(was, now) {
		return 0
	}
	return 0.6 + 0.4*float64(cellsKept(was.Row, now))/float64(len(was.Row))
}

// otherRow refuses the same control in another row.
func (s *search) otherRow(c *candidate) string {
	was := s.target
	switch {
	case !inRow(was, c.profile):
		return fmt.Sprintf("it was in the box or row %q, and the closest element is not", strings.Join(was.rowIdentity, " | "))
	case was.Ordinal != "" && was.Ordinal != c.Ordinal && !s.keepsRank(c):
		return fmt.Sprintf("the locator counts rows, and the list has changed: it was row %s", strings.Replace(was.Ordinal, "/", " of ", 1))
	}
	return ""
}
