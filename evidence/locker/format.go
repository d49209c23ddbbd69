package locker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// A tone is the colour and icon of a family of verdicts.
const (
	toneBug         = "bug"
	toneBusy        = "busy"
	toneEnvironment = "env"
	toneFlaky       = "flaky"
	toneHealed      = "healed"
	toneQuiet       = "quiet"
	tonePass        = "pass"
)

var familyTones = map[classify.Family]string{
	classify.FamilyBroken: toneBug, classify.FamilyUnexpectedPass: toneBug, classify.FamilyInconclusive: toneEnvironment,
	classify.FamilyFlaky: toneFlaky, classify.FamilyHealed: toneHealed, classify.FamilyPassed: tonePass,
	classify.FamilySetAside: toneQuiet,
}

func tone(v classify.Verdict) string {
	if isUnjudged(v) {
		return toneBusy
	}
	return familyTones[v.Family()]
}

func attemptTone(a evidence.Attempt) string {
	switch {
	case a.Status == classify.StatusPassed && a.Healed:
		return toneHealed
	case a.Status == classify.StatusPassed:
		return tonePass
	case a.Status == classify.StatusSkipped:
		return toneQuiet
	case a.Status == classify.StatusFailed && a.Cause == classify.Finding:
		return toneBug
	}
	return toneEnvironment
}

// attemptOutcome is an attempt's end in a word or two.
func attemptOutcome(a evidence.Attempt) string {
	switch {
	case a.Status == classify.StatusPassed && a.Healed:
		return "passed, healed"
	case a.Status == classify.StatusFailed && a.Cause != "":
		return "failed: " + string(a.Cause)
	}
	return string(a.Status)
}

// number groups the digits of a count by thousands.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string { return number(n) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", share*100)
}

func shortCommit(commit string) string { return text.Cut(commit, 7) }

// All times are in the zone of the machine that draws the page, and say so.

// stamp is a time with its year.
func stamp(t time.Time) string {
	if t.IsZero() {
		return "an unknown time"
	}
	return t.Local().Format("2 Jan 2006, 15:04 MST")
}

// shortStamp is a time for a chart or a tooltip.
func shortStamp(t time.Time) string { return t.Local().Format("2 Jan, 15:04 MST") }

// clip bounds text from a page to about limit bytes, and spells out its control characters.
func clip(limit int, s string) string { return text.Visible(text.Shorten(s, limit)) }

// slug names a test within a run in links. It is the same in every run.
func slug(t evidence.Test) string {
	sum := sha256.Sum256([]byte(t.Key()))
	return hex.EncodeToString(sum[:6])
}

// escapePath makes a link of a slash-separated path.
func escapePath(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		// A colon would make the start of a relative link a scheme.
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	return strings.Join(segments, "/")
}

// title is a test's name after those of its groups.
func title(t evidence.Test) string {
	if len(t.Suite) == 0 {
		return t.Name
	}
	return strings.Join(t.Suite, " › ") + " › " + t.Name
}

// target is where a test ran.
func target(t evidence.Test) string {
	var parts []string
	if t.Browser != "" {
		parts = append(parts, t.Browser)
	}
	if t.Device != "" && t.Device != t.Browser {
		parts = append(parts, t.Device)
	}
	if t.Repeat > 0 {
		parts = append(parts, fmt.Sprintf("repeat %d", t.Repeat))
	}
	return strings.Join(parts, " · ")
}
