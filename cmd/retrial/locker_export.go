package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/locker"
	"retrial/evidence/report"
)

func lockerExportCommand(a *app) *cobra.Command {
	var runID, output string
	cmd := &cobra.Command{
		Use:   "export [TEST...]",
		Short: "Write one test's evidence as a zip for a bug tracker",
		Long: "Write one test's evidence as a zip, with an index.html that shows its attempts side by side.\n\n" +
			"TEST is an evidence folder, or words from the test's name, file, browser, device or verdict.",
		Example: "  retrial locker export coupon firefox -o coupon.zip",
		RunE: func(_ *cobra.Command, words []string) error {
			run, result, err := a.testToExport(runID, words)
			if err != nil {
				return err
			}
			return a.writeExport(run, result, output)
		},
	}
	cmd.Flags().StringVar(&runID, "run", "", "the run's `id` or folder (default: the last run)")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the zip `file`, or - for standard output (default: named after the test)")
	return cmd
}

func (a *app) testToExport(runID string, words []string) (evidence.Run, evidence.Result, error) {
	var folder string
	if len(words) == 1 && fileExists(filepath.Join(words[0], "metadata.json")) {
		folder, _ = filepath.Abs(words[0])
		runID = filepath.Dir(folder)
	}
	run, err := a.runToExport(runID)
	if err != nil {
		return evidence.Run{}, evidence.Result{}, err
	}
	if i := slices.IndexFunc(run.Results, func(r evidence.Result) bool { return folder != "" && r.Evidence == folder }); i >= 0 {
		return run.Run, run.Results[i], nil
	}
	result, err := oneTestToExport(run, words)
	return run.Run, result, err
}

func (a *app) runToExport(id string) (evidence.Report, error) {
	switch dir := evidence.RunDir(a.stateDir, id); {
	case id == "":
		return evidence.LastRun(a.stateDir)
	case fileExists(dir):
		return evidence.ReadRun(dir)
	case fileExists(id):
		return evidence.ReadRun(id)
	default:
		return evidence.Report{}, fmt.Errorf("%s has no run %q: its folder may have been pruned\n  give the name of a folder in %s",
			a.stateDir, id, filepath.Dir(dir))
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// oneTestToExport finds the only test with evidence that the words fit. A whole name outranks a part of one.
func oneTestToExport(run evidence.Report, words []string) (evidence.Result, error) {
	query := strings.Join(words, " ")
	matches := slices.DeleteFunc(slices.Clone(run.Results), func(r evidence.Result) bool {
		about := strings.ToLower(strings.Join([]string{evidence.TestID(r.File, r.Suite, r.Name), r.Browser, r.Device, string(r.Verdict)}, " "))
		return slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool { return !strings.Contains(about, word) })
	})
	if named := func(r evidence.Result) bool { return slices.Contains(words, r.Name) }; slices.ContainsFunc(matches, named) {
		matches = slices.DeleteFunc(matches, func(r evidence.Result) bool { return !named(r) })
	}
	lacksEvidence := func(r evidence.Result) bool { return r.Evidence == "" }
	switch kept := slices.DeleteFunc(slices.Clone(matches), lacksEvidence); {
	case len(kept) == 1:
		return kept[0], nil
	case len(kept) > 1:
		return evidence.Result{}, fmt.Errorf("%d tests of run %s fit: add a word, or give one of these folders%s",
			len(kept), run.Run.ID, evidenceFolders(kept))
	case len(matches) > 0:
		return evidence.Result{}, fmt.Errorf("run %s kept no evidence of %q (%s)\n  --evidence all keeps it for passes too",
			run.Run.ID, matches[0].Name, matches[0].Verdict)
	}
	return evidence.Result{}, fmt.Errorf("no test of run %s fits %q: use other words, or --run for another run%s",
		run.Run.ID, query, evidenceFolders(slices.DeleteFunc(run.Results, lacksEvidence)))
}

func evidenceFolders(results []evidence.Result) string {
	const most = 10
	var list strings.Builder
	here, _ := os.Getwd()
	for _, r := range results[:min(len(results), most)] {
		if near, err := filepath.Rel(here, r.Evidence); err == nil && filepath.IsLocal(near) {
			r.Evidence = near
		}
		list.WriteString("\n  " + report.ShellQuote(r.Evidence))
	}
	if len(results) > most {
		fmt.Fprintf(&list, "\n  and %d more", len(results)-most)
	}
	return list.String()
}

func (a *app) writeExport(run evidence.Run, result evidence.Result, output string) error {
	if output == "" {
		if output = locker.ExportName(result); fileExists(output) {
			return fmt.Errorf("%s exists already: name the file with --output", output)
		}
	}
	if err := zipArchive.checkPath("--output", output); err != nil {
		return err
	}
	// The zip is whole before its file is made, which may be inside the very folder that is read.
	var archive bytes.Buffer
	err := locker.Export(&archive, run, result)
	switch {
	case err != nil:
	case output == "-":
		_, err = archive.WriteTo(a.stdout)
	default:
		_ = os.MkdirAll(filepath.Dir(output), 0o777) // writing the file gives the better error
		if err = os.WriteFile(output, archive.Bytes(), 0o666); err == nil {
			fmt.Fprintln(a.stdout, "wrote", report.ShellQuote(report.Printable(output)))
		}
	}
	if err != nil {
		return exitError{classify.ExitEnvironment, fmt.Errorf("cannot export: %w", err)}
	}
	return nil
}
