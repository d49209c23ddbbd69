package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/evidence/mask"
	"retrial/specs"
)

// noConfig, as a key of a command's Annotations, keeps retrial.yaml from being read for it.
const noConfig = "no-config"

// configure completes the flags that were not given from RETRIAL_* variables, and reads retrial.yaml. A command
// then takes what is still missing from a.config, with fromConfig.
func (a *app) configure(cmd *cobra.Command) error {
	if cmd.Name() == "help" || strings.HasPrefix(cmd.Name(), "__") || strings.Contains(cmd.CommandPath(), " completion") {
		return nil
	}
	if err := errors.Join(useVariables(cmd), a.startLog()); err != nil {
		return err
	}
	if _, skip := cmd.Annotations[noConfig]; skip {
		return nil
	}
	return a.loadConfig(cmd)
}

func (a *app) loadConfig(cmd *cobra.Command) (err error) {
	a.config, err = specs.LoadConfig(a.configPath)
	fromConfig(cmd, "state-dir", &a.stateDir, a.config.StateDir)
	if a.config.Path != "" {
		fromConfig(cmd, "state-dir", &a.stateDir, filepath.Join(filepath.Dir(a.config.Path), defaultStateDir))
	}
	return err
}

func useVariables(cmd *cobra.Command) error {
	ignored := []string{"help", "version"}
	if !writesReports(cmd) {
		ignored = append(ignored, "json", "browser", "device") // these settings are about runs, not about listings
	}
	var failures []error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		variable := "RETRIAL_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(variable)
		if flag.Changed || value == "" || slices.Contains(ignored, flag.Name) {
			return
		}
		if err := cmd.Flags().Set(flag.Name, value); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", variable, err))
		}
	})
	return errors.Join(failures...)
}

func writesReports(cmd *cobra.Command) bool { return cmd.Flags().Lookup("junit") != nil }

// fromConfig gives a flag that is still unset its value from retrial.yaml, where the zero value is none.
func fromConfig[T comparable](cmd *cobra.Command, flag string, value *T, configured T) {
	var none T
	if configured != none {
		optionalFromConfig(cmd, flag, value, &configured)
	}
}

func listFromConfig(cmd *cobra.Command, flag string, value *[]string, configured []string) {
	if len(configured) > 0 {
		optionalFromConfig(cmd, flag, value, &configured)
	}
}

// optionalFromConfig is for a setting whose zero value means something, such as retries: 0. From then on the
// flag counts as given.
func optionalFromConfig[T any](cmd *cobra.Command, flag string, value, configured *T) {
	if f := cmd.Flags().Lookup(flag); f != nil && !f.Changed && configured != nil {
		*value, f.Changed = *configured, true
	}
}

func (a *app) startLog() error {
	if a.logLevel == "off" {
		a.log = zerolog.Nop()
		return nil
	}
	level, err := zerolog.ParseLevel(a.logLevel)
	if err != nil || level == zerolog.NoLevel {
		return fmt.Errorf("--log-level %q is unknown: use off, error, warn, info, debug or trace", a.logLevel)
	}
	a.logWriter = &mask.LogWriter{Out: a.stderr, Delay: level == zerolog.TraceLevel}
	a.log = zerolog.New(a.logWriter).Level(level).Hook(zerolog.HookFunc(
		func(e *zerolog.Event, _ zerolog.Level, _ string) { e.Str("time", time.Now().Format("15:04:05.000")) }))
	return nil
}
