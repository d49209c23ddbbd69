package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"retrial/evidence/report"
	"retrial/runner"
	"retrial/specs"
)

var (
	//go:embed starter/retrial.yaml
	starterConfig string
	//go:embed starter/spec.yaml
	starterSpec string
)

const starterURL = "http://localhost:3000"

var schemaKinds = []string{"spec", "flow", "config", "quarantine"}

func initCommand(a *app) *cobra.Command {
	var baseURL string
	cmd := &cobra.Command{
		Use:   "init [folder]",
		Short: "Start a suite: write retrial.yaml, a first spec and schemas for editors",
		Long: "Start a suite: write retrial.yaml, a first spec and schemas for editors, and add the state folder and .env to .gitignore.\n" +
			"No file is overwritten.",
		Args:              cobra.MaximumNArgs(1),
		Annotations:       map[string]string{noConfig: ""},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			if _, err := runner.List(specs.Suite{}, runner.Options{BaseURL: baseURL}); err != nil {
				return err
			}
			dir := "."
			if len(args) > 0 {
				dir = filepath.Clean(args[0])
			}
			if err := a.startSuite(dir, baseURL); err != nil {
				return fmt.Errorf("%w\n  name a folder that you can write to: retrial init FOLDER", err)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&baseURL, "base-url", starterURL, "the `URL` of the app")
	return cmd
}

func (a *app) startSuite(dir, baseURL string) error {
	config := filepath.Join(dir, "retrial.yml")
	if _, err := os.Lstat(config); err != nil {
		config = filepath.Join(dir, "retrial.yaml")
	}
	if baseURL = cmp.Or(baseURL, starterURL); strings.Contains(baseURL, " ") || strings.HasSuffix(baseURL, ":") {
		baseURL = strconv.Quote(baseURL)
	}
	fresh, err := a.createFile(config, []byte(strings.ReplaceAll(starterConfig, starterURL, baseURL)))
	if fresh && err == nil { // a suite that exists has no use for a first spec
		_, err = a.createFile(filepath.Join(dir, "e2e", "home.spec.yaml"), []byte(starterSpec))
	}
	if err != nil {
		return err
	}
	for _, kind := range schemaKinds {
		schema, err := specs.Schema(kind)
		if err == nil {
			_, err = a.createFile(filepath.Join(dir, ".retrial-schemas", kind+".json"), schema)
		}
		if err != nil {
			return err
		}
	}
	for _, pattern := range []string{defaultStateDir + "/", ".env"} {
		if err := a.ignore(filepath.Join(dir, ".gitignore"), pattern); err != nil {
			return err
		}
	}
	next := "retrial run"
	if dir != "." {
		next = "cd " + report.ShellQuote(dir) + " && " + next
	}
	fmt.Fprintf(a.stdout, "\nStart your app, check baseURL in %s, and run:\n  %s\n", filepath.Base(config), report.Printable(next))
	return nil
}

// createFile writes a file unless there is one, and says which it did.
func (a *app) createFile(path string, content []byte) (created bool, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		fmt.Fprintf(a.stdout, "kept     %s, which exists\n", report.Printable(path))
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return false, errors.Join(err, os.Remove(path)) // or the next try would keep half a file
	}
	fmt.Fprintf(a.stdout, "wrote    %s\n", report.Printable(path))
	return true, nil
}

// ignore adds a pattern to a .gitignore that lacks it.
func (a *app) ignore(path, pattern string) error {
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A line that ends with a slash covers only a folder, as for a Python environment called .env.
	covers := func(line string) bool {
		line = strings.TrimRight(strings.Trim(line, "\ufeff \r"), "*")
		line = strings.TrimLeft(line, "/*")
		return line == pattern || line+"/" == pattern
	}
	if slices.ContainsFunc(strings.Split(string(existing), "\n"), covers) {
		return nil
	}
	lineEnd := "\n"
	if bytes.Contains(existing, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	addition := pattern + lineEnd
	if len(existing) > 0 && !bytes.HasSuffix(existing, []byte("\n")) {
		addition = lineEnd + addition
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintf(a.stdout, "added    %s to %s\n", pattern, report.Printable(path))
	}
	return err
}
