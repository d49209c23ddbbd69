// Package text keeps the words of users and pages from acting as anything but text: in terminals, CI logs,
// Markdown and shells.
package text

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

var (
	colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	// GitHub obeys a line that starts with "::", and "##[" anywhere; Azure and TeamCity have their own "##" forms.
	lineCommand   = regexp.MustCompile(`(?m)^([\s\p{Z}]*):(:+)`)
	inlineCommand = regexp.MustCompile(`##((?:vso|teamcity)?\[)`)
)

// Visible drops colour codes and spells out every other control character but newline and tab.
func Visible(s string) string {
	s = strings.ReplaceAll(colourCode.ReplaceAllString(s, ""), "\r\n", "\n")
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '\n', r == '\t':
			out.WriteRune(r)
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		case unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp), r == 0xFFFE, r == 0xFFFF:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Printable is Visible, and also breaks up what a CI service would obey as a command.
func Printable(s string) string {
	s = lineCommand.ReplaceAllString(Visible(s), "$1: $2")
	return inlineCommand.ReplaceAllString(s, "## $1")
}

// Line is Printable on one line.
func Line(s string) string {
	return Printable(flatten.Replace(s))
}

var flatten = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// Cut returns at most maxBytes of s, and never splits a character.
func Cut(s string, maxBytes int) string {
	if len(s) <= maxBytes {
		return s
	}
	end := max(maxBytes, 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// Shorten is Cut, with an ellipsis where something was left out.
func Shorten(s string, maxBytes int) string {
	if len(s) <= maxBytes {
		return s
	}
	return Cut(s, maxBytes-len("…")) + "…"
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// ShellQuote makes s one word for a POSIX shell.
func ShellQuote(s string) string {
	if plainWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Relative shortens a path inside the working directory, and leaves any other as it is.
func Relative(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// Count is "1 test" or "2 tests".
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// Duration writes milliseconds for people: 840ms, 1.2s, 2m5s.
func Duration(ms int64) string {
	switch {
	case ms < 1000:
		return fmt.Sprintf("%dms", ms)
	case ms < 59_950:
		return fmt.Sprintf("%.1fs", float64(ms)/1000)
	}
	return (time.Duration(ms) * time.Millisecond).Round(time.Second).String()
}
