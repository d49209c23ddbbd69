package text

import (
	"regexp"
	"strings"
)

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#@]|^[-+=]")
	numbered  = regexp.MustCompile(`^(\d+)([.)] )`)
	backticks = regexp.MustCompile("`+")
)

// Markdown makes s one line of literal text, also inside a table.
func Markdown(s string) string {
	s = markup.ReplaceAllString(strings.TrimSpace(Visible(flatten.Replace(s))), `\$0`)
	return numbered.ReplaceAllString(s, `$1\$2`)
}

// Code makes s a code span. Inside a table, use Cell.
func Code(s string) string {
	s = Visible(flatten.Replace(s))
	if s == "" {
		return ""
	}
	if strings.Contains(s, "`") {
		s = " " + s + " "
	}
	return fenceFor(s, 1) + s + fenceFor(s, 1)
}

// Cell makes s a code span for a table.
func Cell(s string) string {
	if strings.Contains(s, "|") {
		return Markdown(s) // renderers disagree about an escaped bar in a code span
	}
	return Code(s)
}

// Block makes s a fenced code block that it cannot break out of.
func Block(language, s string) string {
	s = strings.TrimRight(Visible(s), "\n")
	return fenceFor(s, 3) + language + "\n" + s + "\n" + fenceFor(s, 3)
}

func fenceFor(s string, length int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}

// Table lays out cells that are Markdown already. The first row is the header.
func Table(rows [][]string) string {
	var lines []string
	for i, row := range rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(row))+"|")
		}
	}
	return strings.Join(lines, "\n")
}
