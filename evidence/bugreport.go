package evidence

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence/internal/text"
)

// A bug report is for reading; raw-data.json has the rest.
const (
	maxReportEvents = 15
	maxReportLine   = 400
	maxReportBlock  = 4000
)

// document is Markdown, paragraph by paragraph.
type document []string

func (d *document) add(paragraphs ...string) {
	for _, p := range paragraphs {
		if p != "" {
			*d = append(*d, p)
		}
	}
}

// section adds a heading only if something stands under it.
func (d *document) section(heading string, paragraphs ...string) {
	if cmp.Or(paragraphs...) != "" {
		d.add("## " + heading)
		d.add(paragraphs...)
	}
}

// bullets is a list of "label: value" items, without those that have no value.
func bullets(pairs ...string) string {
	var lines []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			lines = append(lines, "- "+pair[0]+": "+pair[1])
		}
	}
	return strings.Join(lines, "\n")
}

func prose(s string) string { return text.Markdown(text.Shorten(s, maxReportLine)) }
func code(s string) string  { return text.Code(text.Shorten(s, maxReportLine)) }

func block(language, s string) string {
	if s == "" {
		return ""
	}
	return text.Block(language, text.Shorten(s, maxReportBlock))
}

// opening is the report's first sentence.
func opening(verdict classify.Verdict, key Attempt) string {
	if f := key.Failure; f != nil && f.Kind == "ambiguous" && verdict.Broken() {
		return "A locator of the test matches several elements. Either it must be narrowed, or the page shows something twice."
	}
	return verdict.Meaning()
}

// bugReport writes report.md. raw is the key attempt's timeline.
func bugReport(run Run, r Result, raw RawData) []byte {
	key := *cmp.Or(r.keyAttempt(), &Attempt{})
	var d document
	d.add(fmt.Sprintf("# %s: %s", r.Verdict, prose(r.Title())))
	d.add(strings.TrimSpace(fmt.Sprintf("%s Why %s: %s.", opening(r.Verdict, key), r.Verdict, prose(r.Reason))))
	d.add(bullets("The author's note", prose(r.Note), "Fails the run because of", failOn(r), "Quarantine", quarantineNote(r)))
	if f := key.Failure; f != nil {
		d.section("What went wrong", prose(f.Message), bullets("At", code(f.String()), "Step", code(f.Step),
			"Expected", code(f.Expected), "Received", code(f.Received), "Just before", codes(f.JustBefore)), block("text", f.Detail))
		title := "Why the locator was not healed"
		if f.Refusal != nil && f.Refusal.Reason == "" {
			title = "The closest elements"
		}
		d.section(title, refusalNote(f.Refusal)...)
	}
	d.section("Requests that went wrong", refusedRequests(raw.Requests)...)
	if slices.Contains(key.Files, screenshotFile) {
		d.add(fmt.Sprintf("![The page at the end of attempt %d](%s)", key.Number, screenshotFile))
	}
	d.add(bullets("The page as it was", keptLinks(key, FailurePageFile, FailureAriaFile), "Playwright's trace", traceCommand(key)))
	d.section("Steps", stepList(raw.Steps))
	d.section("Reproduce", block("sh", r.Reproduce))
	d.section("Healed locators", healList(r))
	d.section("Errors in the browser", block("text", browserErrors(raw)))
	d.section("Output of the web server", serverOutput(raw.ServerOutput))
	d.section("Attempts", attemptTable(r))
	d.section(fmt.Sprintf("How attempt %d was judged", key.Number), checkTable(key.Checks))
	d.section("Environment", bullets(append(runLabels(run),
		"Test", code(Place{File: r.File, Line: r.Line}.String()),
		"Browser", prose(strings.TrimSpace(r.Browser+" "+key.BrowserVersion)), "Device", prose(r.Device),
		"Commit", code(run.Commit), "Branch", code(run.Branch), "Started", r.StartedAt.UTC().Format(time.DateTime+" MST"),
		"Run", code(run.ID), "retrial", prose(strings.TrimSpace(run.Version+" "+run.Platform)))...))
	d.section("Gaps and warnings", gapList(r, raw))
	return []byte(strings.Join(d, "\n\n") + "\n")
}

func runLabels(run Run) []string {
	var pairs []string
	for _, label := range run.Labels() {
		pairs = append(pairs, prose(label[0]), prose(label[1]))
	}
	return pairs
}

// keptLinks links to those of the named files that an attempt has.
func keptLinks(a Attempt, names ...string) string {
	names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(a.Files, name) })
	return strings.Join(each(names, func(name string) string { return fileLink(a, name) }), ", ")
}

func traceCommand(a Attempt) string {
	if a.PlaywrightTrace == "" {
		return ""
	}
	return text.Code("npx playwright show-trace " + text.ShellQuote(a.PlaywrightTrace))
}

func codes(items []string) string { return strings.Join(each(items, code), ", ") }

func failOn(r Result) string {
	if r.FailedOn == "" {
		return ""
	}
	return code("--fail-on " + r.FailedOn)
}

func quarantineNote(r Result) string {
	switch q := r.Quarantine; {
	case q == nil:
		return ""
	case q.Lapsed != "":
		return prose(fmt.Sprintf("lapsed: %s (%s)", q.Lapsed, q.Reason))
	default:
		return prose(fmt.Sprintf("until %s (%s)", q.Until, q.Reason))
	}
}

func refusalNote(refusal *Refusal) []string {
	if refusal == nil {
		return nil
	}
	if len(refusal.Closest) == 0 {
		return []string{prose(refusal.Reason)}
	}
	rows := [][]string{{"Closest element", "Locator", "Score"}}
	for _, c := range refusal.Closest {
		rows = append(rows, []string{prose(c.Element), text.Cell(c.Locator), fmt.Sprintf("%.2f", c.Score)})
	}
	return []string{prose(refusal.Reason), text.Table(rows)}
}

func stepList(steps []Step) string {
	var lines []string
	for i, step := range steps {
		sentence := step.Sentence()
		line := fmt.Sprintf("%d. %s", i+1, prose(sentence))
		if step.Value != "" && !strings.Contains(sentence, inQuotes(step.Value)) {
			line += " with " + code(step.Value)
		}
		if step.Saw != "" {
			line += ": saw " + code(step.Saw)
		}
		if step.Status != "passed" {
			line += fmt.Sprintf(" **%s** after %s", prose(step.Status), text.Duration(step.DurationMS))
		}
		if step.Screenshot != "" {
			line += fmt.Sprintf(" (%s)", code(step.Screenshot))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func healList(r Result) string {
	var lines []string
	for _, a := range r.AttemptList {
		for _, h := range a.Heals {
			line := fmt.Sprintf("- Attempt %d, %s: %s → %s, score %.2f", a.Number, code(h.String()), code(h.From), code(h.To), h.Score)
			if h.RunnerUp != nil {
				line += fmt.Sprintf("; runner-up %s, %.2f", prose(h.RunnerUp.Element), h.RunnerUp.Score)
			}
			if h.Renamed {
				line += fmt.Sprintf("; **renamed** from %s to %s", code(h.OldName), code(h.NewName))
			}
			if h.Screenshot != "" {
				line += "; " + fileLink(a, h.Screenshot)
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// browserErrors is the last things that went wrong in the page, in order of time.
func browserErrors(raw RawData) string {
	var events []Message
	for _, m := range raw.Console {
		if m.Kind == "error" {
			events = append(events, Message{AtMS: m.AtMS, Kind: "console", Text: m.Text})
		}
	}
	for _, m := range raw.PageErrors {
		events = append(events, Message{AtMS: m.AtMS, Kind: "uncaught", Text: m.Text})
	}
	for _, m := range raw.Events {
		if m.Kind == "crash" {
			events = append(events, m)
		}
	}
	for _, q := range raw.Requests {
		if outcome := requestTrouble(q); outcome != "" {
			line := fmt.Sprintf("%s %s → %s", q.Method, text.Shorten(q.URL, 160), outcome)
			events = append(events, Message{AtMS: q.AtMS, Kind: "request", Text: line})
		}
	}
	slices.SortStableFunc(events, func(a, b Message) int { return cmp.Compare(a.AtMS, b.AtMS) })
	var lines []string
	first := max(0, len(events)-maxReportEvents)
	if first > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier ones are in %s)", first, rawDataFile))
	}
	for _, m := range events[first:] {
		lines = append(lines, fmt.Sprintf("%6.2fs  %-8s  %s", float64(m.AtMS)/1000, m.Kind, text.Shorten(text.Line(m.Text), 220)))
	}
	return strings.Join(lines, "\n")
}

func requestTrouble(q Request) string {
	switch {
	case classify.IsErrorStatus(q.Status):
		return fmt.Sprint(q.Status)
	case q.Background:
		return ""
	case q.Pending:
		return "no answer in " + text.Duration(q.DurationMS)
	}
	return q.Error
}

func attemptTable(r Result) string {
	if len(r.AttemptList) == 0 {
		return ""
	}
	rows := [][]string{{""}, {"Outcome"}, {"Step"}, {"Failure"}, {"Signature"}, {"Time"}, {"Files"}, {"Playwright's trace"}}
	for _, a := range r.AttemptList {
		outcome, f := string(a.Status), cmp.Or(a.Failure, &Failure{})
		if a.Cause != "" {
			outcome += ": " + string(a.Cause)
		}
		var links []string
		for _, name := range a.Files {
			if !slices.ContainsFunc(a.Heals, func(h Heal) bool { return h.Screenshot == name }) {
				links = append(links, fileLink(a, name))
			}
		}
		for i, cell := range []string{fmt.Sprintf("Attempt %d", a.Number), prose(outcome), text.Cell(text.Shorten(f.Step, maxReportLine)),
			prose(f.Message), text.Cell(a.Signature), text.Duration(a.DurationMS), strings.Join(links, ", "), text.Cell(a.PlaywrightTrace)} {
			rows[i] = append(rows[i], cell)
		}
	}
	return text.Table(slices.DeleteFunc(rows, func(row []string) bool { return cmp.Or(row[1:]...) == "" }))
}

func fileLink(a Attempt, name string) string {
	return fmt.Sprintf("[%s](%s/%s)", prose(name), attemptFolder(a.Number), url.PathEscape(name))
}

func checkTable(checks []classify.Check) string {
	if len(checks) == 0 {
		return ""
	}
	rows := [][]string{{"Cause", "Fits", "What was seen"}}
	for _, c := range checks {
		fits := "no"
		if c.Matched {
			fits = "**yes**"
		}
		rows = append(rows, []string{prose(string(c.Cause)), fits, prose(c.Saw)})
	}
	return text.Table(rows)
}

func gapList(r Result, raw RawData) string {
	var pairs []string
	for _, a := range r.AttemptList {
		for _, warning := range a.Warnings {
			pairs = append(pairs, fmt.Sprintf("Attempt %d", a.Number), prose(warning))
		}
	}
	for _, m := range allMissing(r) {
		pairs = append(pairs, "No "+code(m.File), prose(m.Reason))
	}
	for _, limit := range raw.Caps {
		pairs = append(pairs, "Capped", prose(limit))
	}
	return bullets(pairs...)
}
