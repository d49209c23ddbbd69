package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/locker"
	"retrial/evidence/report"
)

func lockerExportCommand(a *app) *cobra.Command {
	var output string
	run := &runChoice{idAt: -1}
	cmd := &cobra.Command{
		Use:   "export [TEST...] [--run [ID]]",
		Short: "Write one test's evidence, or a whole run's, as a zip",
		Long: "Write one test's evidence as a zip, with an index.html that shows its attempts side by side.\n\n" +
			"TEST is an evidence folder, or words from the test's name, file, browser, device or verdict.\n" +
			"With --run and no TEST, the zip holds the whole run. Each zip lists its files' SHA-256 sums in SHA256SUMS.",
		Example: "  retrial locker export coupon firefox -o coupon.zip\n  retrial locker export --run -o release-2.4.zip",
		RunE: func(cmd *cobra.Command, args []string) error {
			runID, words := run.take(args)
			if cmd.Flags().Changed("run") && len(words) == 0 {
				dir, whole, err := a.runToExport(runID)
				if err != nil {
					return err
				}
				return a.writeExport(output, locker.RunExportName(whole.Run), func(w io.Writer) error { return locker.ExportRun(w, dir, whole) })
			}
			of, result, err := a.testToExport(runID, words)
			if err != nil {
				return err
			}
			return a.writeExport(output, locker.ExportName(result), func(w io.Writer) error { return locker.Export(w, of, result) })
		},
	}
	run.flags = cmd.Flags()
	cmd.Flags().VarPF(run, "run", "", "the run's `id` or folder; with no TEST, all of it is exported").NoOptDefVal = lastRun
	cmd.Flags().StringVarP(&output, "output", "o", "", "the zip `file`, or - for standard output (default: named after the test or run)")
	return cmd
}

const lastRun = "last"

// runChoice is --run, whose value may be left out. For such a flag, pflag takes the word after it for an argument.
type runChoice struct {
	flags *pflag.FlagSet
	id    string
	idAt  int // the index of the argument that follows a bare --run, or -1
}

func (c *runChoice) String() string { return c.id }
func (c *runChoice) Type() string   { return "string" }

func (c *runChoice) Set(value string) error {
	if c.id, c.idAt = value, -1; value == lastRun {
		c.id, c.idAt = "", c.flags.NArg()
	}
	return nil
}

// take returns the run's id, which is empty for the last run, and the other arguments.
func (c *runChoice) take(args []string) (id string, words []string) {
	if c.idAt < 0 || c.idAt >= len(args) {
		return c.id, args
	}
	return args[c.idAt], slices.Delete(slices.Clone(args), c.idAt, c.idAt+1)
}

func (a *app) testToExport(runID string, words []string) (evidence.Run, evidence.Result, error) {
	var folder string
	if len(words) == 1 && fileExists(filepath.Join(words[0], "metadata.json")) {
		folder, _ = filepath.Abs(words[0])
		runID = filepath.Dir(folder)
	}
	_, run, err := a.runToExport(runID)
	if err != nil {
		return evidence.Run{}, evidence.Result{}, err
	}
	if i := slices.IndexFunc(run.Results, func(r evidence.Result) bool { return folder != "" && r.Evidence == folder }); i >= 0 {
		return run.Run, run.Results[i], nil
	}
	result, err := oneTestToExport(run, words)
	return run.Run, result, err
}

func (a *app) runToExport(id string) (dir string, run evidence.Report, err error) {
	switch dir = evidence.RunDir(a.stateDir, id); {
	case id == "":
		return evidence.FindLastRun(a.stateDir)
	case fileExists(dir):
	case fileExists(id):
		dir = id
	default:
		return "", run, fmt.Errorf("%s has no run %q: its folder may have been pruned\n  give the name of a folder in %s", a.stateDir, id, filepath.Dir(dir))
	}
	if run, err = evidence.ReadRun(dir); evidence.Progress(dir) != nil {
		err = fmt.Errorf("run %s is still going: wait for it to end", run.Run.ID)
	}
	return dir, run, err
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

func (a *app) writeExport(output, defaultName string, export func(io.Writer) error) error {
	if output == "" {
		if output = defaultName; fileExists(output) {
			return fmt.Errorf("%s exists already: name the file with --output", output)
		}
	}
	if err := zipArchive.checkPath("--output", output); err != nil {
		return err
	}
	if err := a.deliverZip(output, export); err != nil {
		return exitError{classify.ExitEnvironment, fmt.Errorf("cannot export: %w", err)}
	}
	if output != "-" {
		fmt.Fprintln(a.stdout, "wrote", report.ShellQuote(report.Printable(output)))
	}
	return nil
}

// deliverZip has the zip whole before it makes the output, which may be inside the very folder that is read.
func (a *app) deliverZip(output string, export func(io.Writer) error) error {
	archive, err := os.CreateTemp("", "retrial-export-")
	if err != nil {
		return err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	if err := export(archive); err != nil {
		return err
	}
	whole := io.NewSectionReader(archive, 0, math.MaxInt64)
	if output == "-" {
		_, err = io.Copy(a.stdout, whole)
		return err
	}
	_ = os.MkdirAll(filepath.Dir(output), 0o777) // making the file gives the better error
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, whole)
	return errors.Join(err, file.Close())
}
