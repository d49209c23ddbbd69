package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

const (
	// GitHub shows ten errors and ten warnings for each step, and drops the rest.
	maxAnnotations = 10
	// GitHub refuses a step's summary above 1 MiB. This leaves room for other commands of the same step.
	maxSummaryBytes = 256 << 10
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

type annotation struct {
	level, title string
	place        evidence.Place
	lines        []string
}

// GitHubAnnotations writes the workflow commands that mark lines on GitHub Actions, the worst first: an error for what
// fails the run, and a warning for the other results that deserve a look. Tests that fail alike at one line share one.
func GitHubAnnotations(w io.Writer, r evidence.Report) error {
	var out strings.Builder
	for _, level := range groupBy(annotations(r), func(a annotation) string { return a.level }) {
		if hidden := len(level) - maxAnnotations; hidden > 0 {
			level = append(level[:maxAnnotations-1], annotation{level: level[0].level, title: "retrial",
				lines: []string{fmt.Sprintf("%d more are in the job summary and in the log", hidden+1)}})
		}
		for _, a := range level {
			out.WriteString(a.command(r.Run.Root, os.Getenv("GITHUB_WORKSPACE")))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func annotations(r evidence.Report) []annotation {
	var all []annotation
	for _, e := range r.Errors {
		all = append(all, annotation{"error", "retrial", e.Place,
			append(excerpt(e.Message, maxErrorLines), excerpt(e.Detail, maxErrorLines)...)})
	}
	for _, group := range failureGroups(r.Results) {
		for _, here := range groupBy(group, placeOf) {
			first := here[0]
			a := annotation{"error", fmt.Sprintf("%s: %s (%s)", first.Verdict, first.Title(), where(first.Test)), placeOf(first),
				slices.Concat(story(first), []string{first.Reason}, evidenceLines(first))}
			if len(here) > 1 {
				a.title += " and " + text.Count(len(here)-1, "more test")
			}
			if first.ExitCode == classify.ExitOK {
				a.level = "warning"
			}
			if first.Verdict != classify.KnownIssue {
				all = append(all, a)
			}
		}
	}
	if stopped := only(r.Results, func(r evidence.Result) bool { return interrupted(r) && !excused(r) }); len(stopped) > 0 {
		all = append(all, annotation{level: "error", title: "INTERRUPTED: " + text.Count(len(stopped), "test"),
			lines: []string{stopped[0].Reason}})
	}
	return all
}

func (a annotation) command(root, workspace string) string {
	var properties []string
	if file := workspacePath(a.place.File, root, workspace); file != "" {
		properties = append(properties, "file="+commandProperty.Replace(text.Line(file)))
		if a.place.Line > 0 {
			properties = append(properties, fmt.Sprint("line=", a.place.Line))
		}
		if a.place.Column > 0 {
			properties = append(properties, fmt.Sprint("col=", a.place.Column))
		}
	}
	properties = append(properties, "title="+commandProperty.Replace(text.Line(text.Shorten(a.title, 250))))
	message := text.Shorten(joinLines(a.lines), 4000)
	return fmt.Sprintf("::%s %s::%s\n", a.level, strings.Join(properties, ","), commandData.Replace(message))
}

// workspacePath turns a path from the project's root into one from the repository's, which is what GitHub wants.
func workspacePath(file, root, workspace string) string {
	if file == "" || workspace == "" {
		return file
	}
	full := filepath.FromSlash(file)
	if !filepath.IsAbs(full) {
		full, _ = filepath.Abs(filepath.Join(root, full))
	}
	if relative, err := filepath.Rel(workspace, full); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}

// GitHubSummary writes a job summary in Markdown, the worst first, and stops well short of GitHub's size limit.
func GitHubSummary(w io.Writer, r evidence.Report) error {
	var out strings.Builder
	sections := summarySections(r)
	for i, section := range sections {
		if out.Len()+len(section) > maxSummaryBytes {
			fmt.Fprintf(&out, "Left out for size: %s. The log and the reports have everything.\n\n", text.Count(len(sections)-i, "more section"))
			break
		}
		out.WriteString(section + "\n\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func summarySections(r evidence.Report) []string {
	heading := "## retrial"
	if shard := r.Run.Shard; shard != nil {
		heading += fmt.Sprintf(", shard %d of %d", shard.Index, shard.Count)
	}
	counts := countVerdicts(r.Results)
	table := [][]string{{"Tests", "Time"}, {fmt.Sprint(len(r.Results)), text.Duration(r.Run.DurationMS)}}
	for _, v := range worstFirst(counts) {
		table[0], table[1] = append(table[0], string(v)), append(table[1], fmt.Sprint(counts[v]))
	}
	sections := []string{heading, "**" + conclusion(r) + "**", text.Table(table)}
	for _, e := range r.Errors {
		lines := append(excerpt(columns(e.String(), e.Message), maxErrorLines), excerpt(e.Detail, maxErrorLines)...)
		sections = append(sections, "### Error outside the tests\n\n"+text.Block("text", joinLines(lines)))
	}
	confinedTo := confined(r.Results)
	for _, group := range failureGroups(r.Results) {
		sections = append(sections, groupSection(group, confinedTo))
	}
	var notes []string
	for _, notice := range r.Notices {
		notes = append(notes, "- "+text.Markdown(oneLine(notice)))
	}
	for _, result := range r.Results {
		for _, warning := range warningsOf(result) {
			notes = append(notes, "- "+text.Markdown(oneLine(result.Title()+": "+warning)))
		}
	}
	if len(notes) > 0 {
		sections = append(sections, "### Notes\n\n"+strings.Join(notes[:min(len(notes), 50)], "\n"))
	}
	return sections
}

func groupSection(group []evidence.Result, confinedTo map[string]string) string {
	first := group[0]
	parts := []string{fmt.Sprintf("### %s: %s", first.Verdict, text.Markdown(oneLine(first.Title()))), text.Markdown(oneLine(first.Reason))}
	if told := story(first); len(told) > 0 {
		parts = append(parts, text.Block("text", text.Shorten(joinLines(told), 8000)))
	}
	table := [][]string{{"Test", "On", "Evidence"}}
	for _, r := range group[:min(len(group), maxGroupLines)] {
		on := where(r.Test)
		if neverPassed(r) && confinedTo[r.ID] != "" {
			on += " (" + confinedTo[r.ID] + ")"
		}
		table = append(table, []string{text.Markdown(oneLine(r.Title())), text.Markdown(oneLine(on)), cmp.Or(text.Cell(text.Relative(r.Evidence)), "none")})
	}
	if hidden := len(group) - maxGroupLines; hidden > 0 {
		table = append(table, []string{fmt.Sprintf("… and %d more", hidden), "", ""})
	}
	return strings.Join(append(parts, text.Table(table)), "\n\n")
}
