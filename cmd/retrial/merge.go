package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

func mergeCommand(a *app) *cobra.Command {
	var o outputs
	cmd := &cobra.Command{
		Use:   "merge [paths]",
		Short: "Join shards into one report, or rebuild the reports of a killed run",
		Long: "Join shards into one report, one run in the history and one exit code.\n\n" +
			"A path is a JSON report, a run's folder, a state folder, or a folder that holds several of these.\n" +
			"With no path, merge rebuilds the last run of the state folder, even one that was killed.",
		Example: "  retrial merge artifacts --junit junit.xml\n  retrial merge shard-1.json shard-2.json\n  retrial merge",
		PreRun:  func(cmd *cobra.Command, _ []string) { o.useConfig(cmd, a.config) },
		RunE:    func(_ *cobra.Command, paths []string) error { return a.merge(o, paths) },
	}
	o.addFlags(cmd)
	return cmd
}

func (a *app) merge(o outputs, paths []string) error {
	parts, err := a.findParts(paths)
	var r evidence.Report
	var missing []int
	if err == nil {
		r, missing, err = evidence.Merge(parts)
	}
	for _, p := range parts {
		o.inputs = append(o.inputs, p.Path)
	}
	if err = cmp.Or(o.check(), err); err == nil && len(paths) > 0 {
		err = spareOtherParts(o.json, parts)
	}
	if err != nil {
		a.refuseMerge(o, err)
		return err
	}
	o.removeOld()
	keepOutOfGit(a.stateDir)
	if len(paths) == 0 && len(missing) > 0 && parts[0].Run.Killed {
		// A shard's own job is rebuilding its reports; the other shards are elsewhere.
		r, parts, missing = parts[0].Report, parts[:1], nil
	}
	printParts(o.terminal(a), parts)

	console := report.NewConsole(o.terminal(a))
	settings := evidence.Settings{MaxAge: a.config.Evidence.MaxAge, MaxBytes: a.config.Evidence.MaxBytes}
	store := evidence.Gather(a.stateDir, &r, settings, func(text string) { console.Observe(evidence.Notice{Text: text}) })
	store.Close(&r)
	record := &historyWriter{stateDir: a.stateDir, console: console}
	defer record.close()
	if len(missing) == 0 && !r.Refused() { // half a run would read as a whole one
		record.db, err = history.Open(a.stateDir)
		record.check(err)
	}
	return a.conclude(o, console, record, r)
}

// spareOtherParts refuses to write over a report that could have been meant as an input, as in merge --json a.json b.json.
func spareOtherParts(output string, parts []evidence.Part) error {
	old, isPart := mergeableReport(output)
	if !isPart {
		return nil
	}
	joined, _, err := evidence.Merge(append(slices.Clone(parts), old))
	if fitsIn := err == nil && len(joined.Run.MergedFrom) > len(parts); fitsIn || old.Run.Shard != nil {
		return fmt.Errorf("--json %s would overwrite the report of %s\n  --json takes the file to write: give the merged report a name of its own",
			output, old.Label())
	}
	return nil
}

// mergeableReport reads the file at an output's path, if it holds the results of a run and not of an earlier merge.
func mergeableReport(path string) (evidence.Part, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return evidence.Part{}, false
	}
	parts, err := evidence.FindParts(path)
	if err != nil {
		return evidence.Part{}, false
	}
	return parts[0], parts[0].Run.Kind != "merge" && len(parts[0].Results) > 0
}

// refuseMerge replaces an earlier merge's reports. Unlike a refused run, it leaves the state folder as it is.
func (a *app) refuseMerge(o outputs, why error) {
	if _, isPart := mergeableReport(o.json); isPart {
		o.json = ""
	}
	_ = o.writable().write(a, refusal(evidence.NewRun("merge", ownVersion(), a.config.Root), why))
}

func (a *app) findParts(paths []string) ([]evidence.Part, error) {
	if len(paths) == 0 {
		return evidence.LastParts(a.stateDir)
	}
	var parts []evidence.Part
	var failures []error
	for _, path := range paths {
		found, err := evidence.FindParts(path)
		parts, failures = append(parts, found...), append(failures, err)
	}
	return parts, errors.Join(failures...)
}

// printParts shows which runs were picked, because a state folder holds many.
func printParts(w io.Writer, parts []evidence.Part) {
	index := func(p evidence.Part) int { return cmp.Or(p.Run.Shard, &evidence.Shard{}).Index }
	for _, p := range slices.SortedStableFunc(slices.Values(parts), func(a, b evidence.Part) int { return index(a) - index(b) }) {
		fmt.Fprintln(w, report.Printable(fmt.Sprintf("Read %s, started %s: %s",
			p.Label(), p.Run.StartedAt.UTC().Format(time.DateTime+" MST"), report.ShellQuote(p.Path))))
	}
}
