package text

import (
	"regexp"
	"strings"
)

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#@]|^[-+=]")
	numbered  = regexp.MustCompile(`^(\d+)([.)] )`)
	backticks = regexp.MustCompile("`+")
	// address is what renderers turn into a link by themselves. Some do so in spite of a backslash, but none in a code span.
	address = regexp.MustCompile("(?i)(?:[a-z][a-z0-9+.-]*://|www\\.|[\\w.+-]+@[\\w-]+\\.)[^\\s`|<>\"]*[^\\s`|<>\"'.,:;)]")
)

// Markdown makes s one line of literal text with no link in it, also inside a table.
func Markdown(s string) string {
	s = strings.TrimSpace(Visible(flatten.Replace(s)))
	var out strings.Builder
	done := 0
	for _, at := range address.FindAllStringIndex(s, -1) {
		out.WriteString(markup.ReplaceAllString(s[done:at[0]], `\$0`) + Code(s[at[0]:at[1]]))
		done = at[1]
	}
	return numbered.ReplaceAllString(out.String()+markup.ReplaceAllString(s[done:], `\$0`), `$1\$2`)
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
