package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/specs"
)

func checkCommand(a *app) *cobra.Command {
	var asJSON bool
	var schema string
	cmd := &cobra.Command{
		Use:   "check [file | folder | glob | file:line]...",
		Short: "Check retrial.yaml, the specs and the quarantine list, without a browser",
		Example: "  retrial check\n  retrial check checkout.spec.yaml --json\n" +
			"  retrial check --schema spec > .retrial-schemas/spec.json",
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		// It reads retrial.yaml itself, so that a mistake there does not hide those in the specs.
		Annotations: map[string]string{noConfig: ""},
		RunE: func(_ *cobra.Command, paths []string) error {
			if schema != "" {
				data, err := specs.Schema(schema)
				if err == nil {
					_, err = a.stdout.Write(data)
				}
				return err
			}
			p, err := readProject(a.configPath, paths)
			if err != nil {
				return err
			}
			a.noteQuarantine(p, len(paths) == 0)
			if asJSON {
				return p.writeJSON(a.stdout)
			}
			fmt.Fprintln(a.stdout, report.Printable(p.summary()))
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what was understood, as JSON")
	choiceFlag(cmd, &schema, "schema", "print the JSON Schema for one kind of file, and check nothing", schemaKinds...)
	return cmd
}

// project is all that a user has written.
type project struct {
	config     specs.Config
	suite      specs.Suite
	quarantine []specs.QuarantineEntry
	planned    []evidence.Test // the tests on each browser and device
}

func readProject(configPath string, paths []string) (project, error) {
	var p project
	var configErr, specsErr, quarantineErr error
	p.config, configErr = specs.LoadConfig(configPath)
	p.suite, specsErr = specs.Load(specs.Selection{Paths: paths}, p.config)
	p.quarantine, quarantineErr = specs.LoadQuarantine(p.config.Quarantine)
	if c := p.config; configErr == nil {
		// Only the runner knows the devices, locales and time zones. What is installed here is for doctor to say.
		p.planned, configErr = runner.List(p.suite, runner.Options{
			Settings: runner.Settings{Quarantine: p.quarantine},
			Config:   c, BaseURL: c.BaseURL, Browsers: c.Browsers, Connect: c.Connect,
			Devices: c.Devices, Locale: c.Locale, Timezone: c.Timezone,
		})
	}
	var all error
	for _, err := range []error{configErr, specsErr, quarantineErr} {
		if all != nil && err != nil {
			err = fmt.Errorf("\n%w", err)
		}
		all = errors.Join(all, err)
	}
	return p, all
}

// noteQuarantine points out the entries that do nothing. They are no error: a run would not stop for them.
func (a *app) noteQuarantine(p project, wholeSuite bool) {
	for _, entry := range p.quarantine {
		// An entry may be for a browser or device that only a flag asks for.
		named := slices.ContainsFunc(p.planned, func(t evidence.Test) bool {
			return entry.Names(t.ID, t.File, t.Suite, t.Name, entry.Browser, entry.Device)
		})
		note := ""
		if time.Now().After(entry.Until) {
			note = "expired on " + entry.Until.Format(time.DateOnly)
		} else if wholeSuite && !named {
			note = "names no test in the specs"
		}
		if note != "" {
			fmt.Fprintln(a.stderr, report.Printable(fmt.Sprintf("%s:%d:%d: note: the entry for %q %s",
				entry.Position.File, entry.Line, entry.Column, entry.Test, note)))
		}
	}
}

func (p project) summary() string {
	files := map[string]bool{}
	for _, test := range p.suite.Tests {
		files[test.File] = true
	}
	text := "No mistakes: " + english.Plural(len(p.suite.Tests), "test", "") + " in " + english.Plural(len(files), "file", "")
	if p.config.Path != "" {
		text += ", " + p.config.Path
	}
	if len(p.quarantine) > 0 {
		text += ", " + p.config.Quarantine
	}
	return text
}
