package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// The wording that all reports share. Nothing here is escaped yet: each report does that in its own way.

const (
	maxDetailLines = 12
	maxLineBytes   = 1000
)

// cell names a place in the matrix of browsers and devices.
func cell(t evidence.Test) string {
	if t.Browser == "" || t.Device == "" || t.Device == "desktop" || t.Device == t.Browser {
		return cmp.Or(t.Browser, t.Device)
	}
	return t.Browser + "/" + t.Device
}

func where(t evidence.Test) string {
	if t.Repeat > 0 {
		return fmt.Sprintf("%s, repeat %d", cell(t), t.Repeat)
	}
	return cell(t)
}

func appendNew(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// excused reports whether quarantine keeps a result from failing the run.
func excused(r evidence.Result) bool {
	return r.Quarantine != nil && r.Quarantine.Lapsed == "" && r.ExitCode == classify.ExitOK &&
		(r.Verdict.ExitCode() != classify.ExitOK || r.FailedOn != "")
}

func keyAttempt(r evidence.Result) evidence.Attempt {
	if r.KeyAttempt < 0 || r.KeyAttempt >= len(r.AttemptList) {
		return evidence.Attempt{}
	}
	return r.AttemptList[r.KeyAttempt]
}

// placeOf is where a result went wrong, or else where its test is.
func placeOf(r evidence.Result) evidence.Place {
	if f := keyAttempt(r).Failure; f != nil && f.File != "" {
		return f.Place
	}
	if len(r.Heals) > 0 && r.Heals[0].File != "" {
		return r.Heals[0].Place
	}
	return evidence.Place{File: r.File, Line: r.Line}
}

func messageOf(a evidence.Attempt) string {
	if a.Failure != nil {
		return cmp.Or(a.Failure.Message, a.Event)
	}
	return a.Event
}

// headline says in one line what happened to a test.
func headline(r evidence.Result) string {
	if r.FailedOn != "" {
		return fmt.Sprintf("refused by --fail-on %s: %s", r.FailedOn, r.Reason)
	}
	return cmp.Or(messageOf(keyAttempt(r)), r.Reason)
}

func attemptOutcome(a evidence.Attempt) string {
	if a.Status != classify.StatusFailed {
		return fmt.Sprintf("attempt %d %s", a.Number, a.Status)
	}
	return fmt.Sprintf("attempt %d (%s): %s", a.Number, a.Cause, messageOf(a))
}

// story tells what happened to a test, a line for each fact. Attempts that failed in the same way are told once.
func story(r evidence.Result) []string {
	key := keyAttempt(r)
	told := []evidence.Attempt{key}
	for _, a := range r.AttemptList {
		same := func(b evidence.Attempt) bool { return a.Signature == b.Signature && a.Cause == b.Cause }
		if a.Status == classify.StatusFailed && !slices.ContainsFunc(told, same) {
			told = append(told, a)
		}
	}
	told = slices.DeleteFunc(told, func(a evidence.Attempt) bool { return messageOf(a) == "" })
	slices.SortFunc(told, func(a, b evidence.Attempt) int { return a.Number - b.Number })
	var lines []string
	for _, a := range told {
		failure := failureLines(a)
		if len(told) > 1 {
			failure = append([]string{fmt.Sprintf("attempt %d (%s): %s", a.Number, a.Cause, failure[0])}, indent(failure[1:])...)
		}
		lines = append(lines, failure...)
	}
	for _, h := range r.Heals {
		lines = append(lines, healLines(h)...)
	}
	return append(lines, standing(r)...)
}

func failureLines(a evidence.Attempt) []string {
	f := cmp.Or(a.Failure, &evidence.Failure{})
	lines := []string{columns(f.String(), messageOf(a))}
	lines = append(lines, indent(excerpt(f.Detail, maxDetailLines))...)
	for _, event := range f.JustBefore {
		lines = append(lines, "just before: "+event)
	}
	if f.Refusal == nil {
		return lines
	}
	if f.Refusal.Reason != "" {
		lines = append(lines, "not healed: "+f.Refusal.Reason)
	}
	for _, c := range f.Refusal.Closest {
		lines = append(lines, "  closest: "+candidate(c))
	}
	return lines
}

func candidate(c evidence.Candidate) string {
	return columns(c.Element, c.Locator, fmt.Sprintf("score %.2f", c.Score))
}

func healLines(h evidence.Heal) []string {
	lines := []string{columns(h.String(), fmt.Sprintf("healed %s → %s", h.From, h.To)),
		"  chosen: " + candidate(evidence.Candidate{Element: h.Element, Score: h.Score})}
	if h.RunnerUp != nil {
		lines = append(lines, "  runner-up: "+candidate(*h.RunnerUp))
	}
	if h.Renamed {
		lines = append(lines, fmt.Sprintf(`  renamed: "%s" is now "%s"; check that this was meant`, h.OldName, h.NewName))
	}
	return lines
}

// standing says what, beside its verdict, decides whether a result fails the run.
func standing(r evidence.Result) []string {
	var lines []string
	if r.Note != "" {
		lines = append(lines, "marked: "+r.Note)
	}
	if r.FailedOn != "" {
		lines = append(lines, "refused: --fail-on "+r.FailedOn+" counts this pass as a failure")
	}
	switch q := r.Quarantine; {
	case q == nil:
	case q.Lapsed != "":
		lines = append(lines, fmt.Sprintf("quarantine lapsed: %s (%s)", q.Lapsed, q.Reason))
	default:
		lines = append(lines, fmt.Sprintf("quarantined: until %s (%s)", q.Until, q.Reason))
	}
	return lines
}

// excerpt splits text into lines, and leaves out the middle of a long one.
func excerpt(s string, limit int) []string {
	if s = strings.TrimRight(strings.TrimLeft(s, "\r\n"), " \t\r\n"); s == "" {
		return nil
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(s), "\n")
	if len(lines) <= limit+1 {
		return lines
	}
	head := limit * 2 / 3
	return slices.Concat(lines[:head], []string{fmt.Sprintf("… %d more lines …", len(lines)-limit)}, lines[len(lines)-limit+head:])
}

func indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = strings.TrimRight("  "+line, " ")
	}
	return indented
}

func evidenceLines(r evidence.Result) []string {
	if r.Evidence == "" {
		return nil
	}
	return []string{"evidence: " + text.ShellQuote(text.Relative(r.Evidence))}
}

func warningsOf(r evidence.Result) []string {
	var warnings []string
	for _, a := range r.AttemptList {
		for _, warning := range a.Warnings {
			warnings = appendNew(warnings, warning)
		}
	}
	return warnings
}

func worstFirst(counts map[classify.Verdict]int) []classify.Verdict {
	verdicts := slices.DeleteFunc(classify.Verdicts(), func(v classify.Verdict) bool { return counts[v] == 0 })
	slices.SortFunc(verdicts, classify.WorstFirst)
	return verdicts
}

func countVerdicts(results []evidence.Result) map[classify.Verdict]int {
	counts := map[classify.Verdict]int{}
	for _, r := range results {
		counts[r.Verdict]++
	}
	return counts
}

// conclusion puts the exit code in words.
func conclusion(r evidence.Report) string {
	var failed, unjudged, quarantined int
	for _, result := range r.Results {
		switch {
		case result.ExitCode == classify.ExitFinding:
			failed++
		case result.ExitCode != classify.ExitOK:
			unjudged++
		case excused(result):
			quarantined++
		}
	}
	var parts []string
	for _, part := range []struct {
		n          int
		noun, rest string
	}{
		{failed, "test", " failed"}, {unjudged, "test", " could not be judged"},
		{len(r.Errors), "error", " outside the tests"}, {quarantined, "failure", " in quarantine"},
	} {
		if part.n > 0 {
			parts = append(parts, text.Count(part.n, part.noun)+part.rest)
		}
	}
	word := map[int]string{classify.ExitOK: "Passed", classify.ExitFinding: "Failed", classify.ExitUsage: "Not run",
		classify.ExitSignal: "Stopped"}[r.ExitCode]
	line := fmt.Sprintf("%s (exit %d)", cmp.Or(word, "Inconclusive"), r.ExitCode)
	if len(parts) > 0 {
		line += ": " + strings.Join(parts, ", ")
	}
	return line
}
