package evidence

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"retrial/evidence/internal/text"
)

var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// SafeName turns text into a file name of at most maxBytes that Windows, macOS, Linux and artifact uploads all take.
// It is never empty and never hidden.
func SafeName(name string, maxBytes int) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '"':
			return '\''
		case strings.ContainsRune(`<>:/\|?*`, r), r == unicode.ReplacementChar, !unicode.IsPrint(r):
			return '_'
		}
		return r
	}, norm.NFC.String(name))
	fit := func(s string) string { return strings.TrimRight(text.Cut(s, maxBytes), ". ") }
	name = fit(strings.TrimLeft(strings.Join(strings.Fields(name), " "), ". "))
	if name == "" || deviceName.MatchString(name) {
		return fit("_" + name)
	}
	return name
}

// nameSet hands out names that differ even on a disk that ignores case and Unicode composition.
type nameSet map[string]bool

func (s nameSet) take(stem, suffix string) string {
	name := stem + suffix
	for n := 2; s[foldName(name)]; n++ {
		name = fmt.Sprintf("%s %d%s", stem, n, suffix)
	}
	s[foldName(name)] = true
	return name
}

func foldName(name string) string { return norm.NFC.String(cases.Fold().String(strings.ToUpper(name))) }

// folderStem is a test's folder name without its verdict. It is short enough for Windows' 260-character paths.
func folderStem(t Test) string {
	var where []string
	for _, part := range []string{t.Browser, t.Device} {
		if part != "" {
			where = append(where, SafeName(part, 30))
		}
	}
	if t.Repeat > 0 {
		where = append(where, fmt.Sprintf("repeat %d", t.Repeat))
	}
	if len(where) == 0 {
		return SafeName(t.Name, 80)
	}
	return fmt.Sprintf("%s (%s)", SafeName(t.Name, 80), strings.Join(where, ", "))
}

// baseName is the last element of a path that may have been written on another system.
func baseName(anywhere string) string { return path.Base(strings.ReplaceAll(anywhere, `\`, "/")) }

func attemptFolder(number int) string { return fmt.Sprintf("attempt-%d", number) }

var testFileEnding = regexp.MustCompile(`(?i)(\.(spec|test))?\.(ya?ml|[cm]?[jt]sx?)$`)

// Title names a test for people: "checkout › applies a coupon".
func (t Test) Title() string {
	parts := slices.Concat([]string{testFileEnding.ReplaceAllString(baseName(t.File), "")}, t.Suite, []string{t.Name})
	if t.File == "" || len(t.Suite) > 0 && strings.EqualFold(parts[0], t.Suite[0]) { // a group is often named like its file
		parts = parts[1:]
	}
	return strings.Join(parts, " › ")
}

// keyAttempt is the attempt that matters, or nil when the test has none.
func (r Result) keyAttempt() *Attempt {
	if r.KeyAttempt < 0 || r.KeyAttempt >= len(r.AttemptList) {
		return nil
	}
	return &r.AttemptList[r.KeyAttempt]
}

// HealScreenshot is the path of a heal's screenshot, or "" when it was not kept.
func (r Result) HealScreenshot(h Heal) string {
	for _, passing := range []bool{true, false} {
		for _, a := range r.AttemptList {
			if r.Evidence != "" && (a.Failure == nil) == passing && slices.Contains(a.Files, h.Screenshot) {
				return filepath.Join(r.Evidence, attemptFolder(a.Number), h.Screenshot)
			}
		}
	}
	return ""
}
