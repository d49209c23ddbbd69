package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/specs"
)

// noConfig, as a key of a command's Annotations, keeps retrial.yaml from being read for it.
const noConfig = "no-config"

// configure completes the flags that were not given: from RETRIAL_* variables, then from retrial.yaml.
func (a *app) configure(cmd *cobra.Command) error {
	if cmd.Name() == "help" || strings.HasPrefix(cmd.Name(), "__") || strings.Contains(cmd.CommandPath(), " completion") {
		return nil
	}
	err := completeFlags(cmd, func(name string) (value, source string) {
		source = "RETRIAL_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		return os.Getenv(source), source
	})
	if err != nil {
		return err
	}
	if err := a.startLog(); err != nil {
		return err
	}
	if _, skip := cmd.Annotations[noConfig]; skip {
		return nil
	}
	if a.config, err = specs.LoadConfig(a.configPath); err != nil {
		return err
	}
	values := flagValues(a.config)
	return completeFlags(cmd, func(name string) (value, source string) { return values[name], a.config.Path })
}

func completeFlags(cmd *cobra.Command, lookup func(flag string) (value, source string)) error {
	ignored := []string{"help", "version"}
	if cmd.Flags().Lookup("junit") == nil {
		ignored = append(ignored, "json", "browser", "device") // these settings are about runs, not about listings
	}
	var failure error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		value, source := lookup(flag.Name)
		if flag.Changed || value == "" || failure != nil || slices.Contains(ignored, flag.Name) {
			return
		}
		if err := cmd.Flags().Set(flag.Name, value); err != nil {
			failure = fmt.Errorf("%s: %w", source, err)
		}
	})
	return failure
}

// flagValues spells retrial.yaml's settings as the flags that they stand in for.
func flagValues(c specs.Config) map[string]string {
	values := map[string]string{
		"base-url": c.BaseURL, "browser": strings.Join(c.Browsers, ","), "browser-path": c.BrowserPath,
		"connect": c.Connect, "device": strings.Join(c.Devices, ","), "locale": c.Locale, "timezone": c.Timezone,
		"color-scheme": c.ColorScheme, "verdict-rule": c.VerdictRule, "fail-on": strings.Join(c.FailOn, ","),
		"state-dir": c.StateDir, "json": c.JSON, "junit": c.JUnit, "quarantine": c.Quarantine, "video": c.Evidence.Video,
	}
	for name, d := range map[string]time.Duration{
		"timeout": c.Timeout, "step-timeout": c.StepTimeout, "navigation-timeout": c.NavigationTimeout,
		"global-timeout": c.GlobalTimeout,
	} {
		if d > 0 {
			values[name] = d.String()
		}
	}
	for name, n := range map[string]int{"workers": c.Workers, "max-failures": c.MaxFailures} {
		if n > 0 {
			values[name] = strconv.Itoa(n)
		}
	}
	if c.Retries != nil {
		values["retries"] = strconv.Itoa(*c.Retries)
	}
	if c.Backoff != nil {
		values["backoff"] = c.Backoff.String()
	}
	if c.Heal != nil && !*c.Heal {
		values["heal"] = "off"
	}
	if c.Evidence.All {
		values["evidence"] = "all"
	}
	if c.StateDir == "" && c.Path != "" {
		values["state-dir"] = filepath.Join(filepath.Dir(c.Path), ".retrial")
	}
	return values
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
	a.log = zerolog.New(zerolog.SyncWriter(a.stderr)).Level(level).Hook(zerolog.HookFunc(
		func(e *zerolog.Event, _ zerolog.Level, _ string) { e.Str("time", time.Now().Format("15:04:05.000")) }))
	return nil
}
