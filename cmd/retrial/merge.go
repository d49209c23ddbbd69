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
	if err := errors.Join(o.check(), spareInputs(o, paths)); err != nil {
		return err
	}
	parts, err := a.findParts(paths)
	var r evidence.Report
	var missing []int
	if err == nil {
		r, missing, err = evidence.Merge(parts)
	}
	if err != nil {
		_, err = a.refuse(o, evidence.NewRun("merge", ownVersion(), a.config.Root), err)
		return err
	}
	if len(paths) == 0 && len(missing) > 0 && parts[0].Run.Killed {
		// A shard's own job is rebuilding its reports; the other shards are elsewhere.
		r, parts, missing = parts[0].Report, parts[:1], nil
	}
	printParts(o.terminal(a), parts)

	console := report.NewConsole(o.terminal(a))
	settings := evidence.Settings{MaxAge: a.config.Evidence.MaxAge, MaxBytes: a.config.Evidence.MaxBytes}
	store := evidence.Gather(a.stateDir, &r, settings, func(text string) { console.Observe(evidence.Notice{Text: text}) })
	store.Close(&r)
	past := &historian{stateDir: a.stateDir, console: console}
	defer past.close()
	if len(missing) == 0 { // half a run would read as a whole one
		past.db, err = history.Open(a.stateDir)
		past.check(err)
	}
	return a.conclude(o, console, past, r)
}

// spareInputs refuses to write a report over one that is to be read.
func spareInputs(o outputs, paths []string) error {
	for _, output := range []string{o.json, o.junit} {
		written, err := os.Stat(output)
		if err == nil && slices.ContainsFunc(paths, func(path string) bool {
			read, err := os.Stat(path)
			return err == nil && os.SameFile(read, written)
		}) {
			return fmt.Errorf("%s is both an input and an output: give the merged report a name of its own", output)
		}
	}
	return nil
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
