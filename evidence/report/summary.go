package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

const (
	maxGroupLines = 10 // of tests that share a failure or a warning
	maxErrorLines = 40
)

// summary is the lines that end a run. The worst comes last, where the eye lands.
type summary struct {
	terminal
	lines    []string
	confined map[string]string
}

func summarize(t terminal, r evidence.Report, notices []string) []string {
	s := summary{terminal: t, confined: confined(r.Results)}
	s.warnings(r.Results)
	s.lapsed(r.Results)
	for _, group := range slices.Backward(failureGroups(r.Results)) {
		s.group(group)
	}
	s.interruptions(only(r.Results, interrupted))
	for _, e := range r.Errors {
		message := excerpt(e.Message, maxErrorLines)
		s.heading(red, "ERROR", e.String(), strings.Join(message[:min(1, len(message))], ""))
		s.facts(append(message[min(1, len(message)):], excerpt(e.Detail, maxErrorLines)...)...)
	}
	s.rates(failureRates(r.Results))
	if len(notices) > 0 {
		s.lines = append(append(s.lines, ""), notices...)
	}
	s.totals(r)
	return s.lines
}

func (s *summary) heading(colour style, label, title string, rest ...string) {
	s.lines = append(s.lines, "", columns(s.paint(colour, label), s.paint(bold, text.Line(title)),
		text.Line(text.Shorten(columns(rest...), maxLineBytes))))
}

var factLabel = regexp.MustCompile(`^ *(just before|not healed|closest|chosen|runner-up|renamed|marked|refused|quarantined|` +
	`quarantine lapsed|evidence|reproduce|find the cause|screenshot|repair|same failure|same heal|attempt \d+ \(\w+\)):`)

// facts adds indented lines.
func (s *summary) facts(lines ...string) {
	for _, line := range indent(lines) {
		line = text.Line(text.Shorten(line, maxLineBytes))
		label, colour := factLabel.FindString(line), dim
		if slices.Contains([]string{"renamed:", "refused:", "quarantine lapsed:"}, strings.TrimSpace(label)) {
			colour = yellow
		}
		s.lines = append(s.lines, s.paint(colour, label)+line[len(label):])
	}
}

// list gives the lines of the first few items, and counts the rest.
func list(count int, item func(i int) []string) []string {
	var lines []string
	for i := range count {
		if i == maxGroupLines && count > maxGroupLines+1 {
			return append(lines, fmt.Sprintf("… and %d more", count-i))
		}
		lines = append(lines, item(i)...)
	}
	return lines
}

func (s *summary) group(group []evidence.Result) {
	first := group[0]
	colour := styleOf(first.Verdict)
	if excused(first) || first.Latency {
		colour = yellow
	}
	s.heading(colour, string(first.Verdict), first.Title(), where(first.Test), first.Reason)
	s.facts(story(first)...)
	if phrase := s.confinedTo(first); phrase != "" {
		s.facts(phrase)
	}
	for _, h := range first.Heals {
		if path := first.HealScreenshot(h); path != "" {
			s.facts("screenshot: " + text.ShellQuote(text.Relative(path)))
		}
	}
	if len(first.Heals) > 0 {
		s.facts("repair: retrial heal --apply")
	}
	s.facts(evidenceLines(first)...)
	if first.ExitCode != classify.ExitOK && first.Reproduce != "" {
		s.facts("reproduce: " + first.Reproduce)
	}
	if first.Verdict.Disagreed() {
		s.facts("find the cause: " + diagnoseCommand(first))
	}
	if len(group) == 1 {
		return
	}
	label := "same failure"
	if len(first.Heals) > 0 {
		label = "same heal"
	} else if first.Signature == "" {
		label = "likewise"
	}
	s.facts(label + ": " + text.Count(len(group)-1, "more test"))
	s.facts(indent(list(len(group)-1, func(i int) []string { return s.member(group[i+1], first) }))...)
}

// member tells of one more test in a group only what sets it apart from the first.
func (s *summary) member(r, first evidence.Result) []string {
	var lines []string
	if message := messageOf(keyAttempt(r)); message != messageOf(keyAttempt(first)) {
		lines = append(lines, columns(placeOf(r).String(), message))
	}
	if r.Verdict.ExitCode() != classify.ExitEnvironment { // one outage needs one piece of evidence
		lines = append(lines, evidenceLines(r)...)
	}
	return append([]string{columns(r.Title(), where(r.Test), s.confinedTo(r))}, indent(lines)...)
}

func (s *summary) confinedTo(r evidence.Result) string {
	if !neverPassed(r) {
		return ""
	}
	return s.confined[r.ID]
}

// interruptions names the tests that were cut short, and only counts those that never started.
func (s *summary) interruptions(results []evidence.Result) {
	for _, group := range groupBy(results, func(r evidence.Result) string { return r.Reason }) {
		title := text.Count(len(group), "test")
		if len(group) == 1 {
			s.heading(magenta, string(classify.Interrupted), group[0].Title(), where(group[0].Test), group[0].Reason)
			s.facts(append(story(group[0]), evidenceLines(group[0])...)...)
			continue
		}
		s.heading(magenta, string(classify.Interrupted), title, "each: "+group[0].Reason)
		started := only(group, func(r evidence.Result) bool { return r.Attempts > 0 })
		s.facts(list(len(started), func(i int) []string {
			r := started[i]
			return append([]string{columns(r.Title(), where(r.Test))}, indent(append(story(r), evidenceLines(r)...))...)
		})...)
	}
}

// maxWarnings keeps the summary of a noisy app readable.
const maxWarnings = 8

func (s *summary) warnings(results []evidence.Result) {
	type warned struct {
		text string
		test evidence.Test
	}
	var all []warned
	for _, r := range results {
		for _, warning := range warningsOf(r) {
			all = append(all, warned{warning, r.Test})
		}
	}
	groups := groupBy(all, func(w warned) string { return w.text })
	slices.SortStableFunc(groups, func(a, b []warned) int { return len(b) - len(a) })
	for i, group := range groups {
		if i == maxWarnings && len(groups) > maxWarnings+1 {
			s.heading(yellow, "WARNING", "", fmt.Sprintf("… and %d more kinds: the JSON report and the Locker have them all", len(groups)-i))
			break
		}
		s.heading(yellow, "WARNING", "", group[0].text)
		s.facts(list(len(group), func(i int) []string { return []string{columns(group[i].test.Title(), where(group[i].test))} })...)
	}
}

// lapsed points out the lapsed quarantine entries of tests that are not listed for another reason.
func (s *summary) lapsed(results []evidence.Result) {
	stale := only(results, func(r evidence.Result) bool {
		return !noteworthy(r) && r.Quarantine != nil && r.Quarantine.Lapsed != ""
	})
	for _, test := range groupBy(stale, func(r evidence.Result) string { return r.ID }) {
		r := test[0]
		s.heading(styleOf(r.Verdict), string(r.Verdict), r.Title(), where(r.Test))
		s.facts(standing(r)...)
	}
}

func (s *summary) rates(rates []rate) {
	if len(rates) == 0 {
		return
	}
	s.heading(bold, "Failure rate", "", "runs with a failed attempt")
	failing := only(rates, func(r rate) bool { return r.failed > 0 })
	if len(rates) <= maxGroupLines {
		failing = rates
	}
	for _, r := range failing {
		share := fmt.Sprintf("%5.1f%%  %*d of %d", 100*float64(r.failed)/float64(r.runs), len(fmt.Sprint(r.runs)), r.failed, r.runs)
		s.facts(columns(share, r.test.Title(), cell(r.test)))
	}
	if steady := len(rates) - len(failing); steady > 0 {
		s.facts(fmt.Sprintf("%5.1f%%  %s", 0.0, text.Count(steady, "test")))
	}
}

func (s *summary) totals(r evidence.Report) {
	line := text.Count(len(r.Results), "test") + " in " + text.Duration(r.Run.DurationMS)
	counts := countVerdicts(r.Results)
	for i, v := range worstFirst(counts) {
		separator := ", "
		if i == 0 {
			separator = ": "
		}
		line += separator + s.paint(styleOf(v), fmt.Sprintf("%d %s", counts[v], v))
		if slow := len(only(r.Results, func(r evidence.Result) bool { return r.Latency })); v == classify.Secure && slow > 0 {
			line += fmt.Sprintf(" (%d with latency)", slow)
		}
	}
	colour := magenta
	switch r.ExitCode {
	case classify.ExitOK:
		colour = green
	case classify.ExitFinding, classify.ExitUsage:
		colour = red
	}
	s.lines = append(s.lines, "", line, s.paint(colour, conclusion(r)))
}
