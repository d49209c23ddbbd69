package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/specs"
)

// outputs are the reports that a command writes besides the terminal's.
type outputs struct {
	json, junit      string
	inputs           []string // files that the command reads
	failuresAreMeant bool     // as in the demo, so no CI system is told of them
}

func (o *outputs) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.json, "json", "", "write the results as JSON to this `file`; - is standard output")
	cmd.Flags().StringVar(&o.junit, "junit", "", "write the results as JUnit XML to this `file`; - is standard output")
}

func (o *outputs) useConfig(cmd *cobra.Command, c specs.Config) {
	fromConfig(cmd, "json", &o.json, c.JSON)
	fromConfig(cmd, "junit", &o.junit, c.JUnit)
}

// check refuses, before any test runs, a path that cannot take a report or that holds something else.
func (o outputs) check() error {
	if o.json != "" && o.junit != "" && sameFile(o.json, o.junit) && o.json != os.DevNull {
		return fmt.Errorf("--json and --junit both name %s: give each a file of its own", o.json)
	}
	return errors.Join(jsonReport.checkPath("--json", o.json, o.inputs...), junitReport.checkPath("--junit", o.junit, o.inputs...))
}

// writable leaves out the reports that check refuses.
func (o outputs) writable() outputs {
	if jsonReport.checkPath("--json", o.json, o.inputs...) != nil {
		o.json = ""
	}
	if o.check() != nil {
		o.junit = ""
	}
	return o
}

// removeOld keeps an earlier run's reports from passing for this one's, should this one be killed.
func (o outputs) removeOld() {
	for _, path := range []string{o.json, o.junit} {
		info, err := os.Lstat(path)
		if err == nil && path != "-" && (!info.Mode().IsRegular() || os.Remove(path) != nil) {
			_ = os.Truncate(path, 0) // what a link leads to, or a file in a folder that cannot be changed
		}
	}
}

// terminal is where the words for people go: standard error when a report has standard output.
func (o outputs) terminal(a *app) io.Writer {
	if o.json == "-" || o.junit == "-" {
		return a.stderr
	}
	return a.stdout
}

// write writes every report, and returns the error that gives the program the report's exit code.
func (o outputs) write(a *app, r evidence.Report) error {
	a.reported = true
	failures := []error{
		a.writeReport(o.json, os.O_TRUNC, r, report.JSON),
		a.writeReport(o.junit, os.O_TRUNC, r, report.JUnit),
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" && !o.failuresAreMeant {
		_ = report.GitHubAnnotations(o.terminal(a), r)
		if err := a.writeReport(os.Getenv("GITHUB_STEP_SUMMARY"), os.O_APPEND, r, report.GitHubSummary); err != nil {
			fmt.Fprintln(a.stderr, err)
		}
	}
	if err := errors.Join(failures...); err != nil {
		return exitError{classify.Worst(r.ExitCode, classify.ExitEnvironment), err}
	}
	if r.ExitCode != classify.ExitOK {
		return exitError{code: r.ExitCode}
	}
	return nil
}

func (a *app) writeReport(path string, mode int, r evidence.Report, format func(io.Writer, evidence.Report) error) error {
	switch path {
	case "":
		return nil
	case "-":
		// A reader that has seen enough, such as head, changes no exit code.
		if err := format(a.stdout, r); !errors.Is(err, syscall.EPIPE) {
			return err
		}
		return nil
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // opening the file gives the better error
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err == nil {
		buffered := bufio.NewWriter(file)
		err = errors.Join(format(buffered, r), buffered.Flush(), file.Close())
	}
	if err != nil {
		return fmt.Errorf("the report could not be written: %w", err)
	}
	return nil
}
