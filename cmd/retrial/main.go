// Command retrial runs browser tests and says of each whether it is flaky or a real bug.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/classify"
	"retrial/evidence/mask"
	"retrial/evidence/report"
	"retrial/specs"
)

const defaultStateDir = ".retrial"

// version is set by the linker in a release.
var version string

// app is what every command has. Before a command runs, its flags have been completed from RETRIAL_* variables
// and retrial.yaml.
type app struct {
	stdout, stderr io.Writer
	log            zerolog.Logger
	logWriter      *mask.LogWriter // nil when the log is off
	config         specs.Config
	configPath     string
	stateDir       string
	logLevel       string
	reported       bool // the command has written its reports, or has none to write
}

// exitError ends the program with a code other than that of bad usage. With no error, nothing more is printed.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

func main() { os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr)) }

func execute(args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := rootCommand(a)
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return classify.ExitOK
	}
	printError(stderr, err)
	exit := exitError{code: classify.ExitUsage}
	if errors.As(err, &exit); exit.code == classify.ExitUsage && !a.reported {
		a.refuseCommandLine(cmd, args, err)
	}
	return exit.code
}

func printError(w io.Writer, err error) {
	if text := strings.TrimRight(err.Error(), "\n"); text != "" {
		fmt.Fprintln(w, report.Printable(text))
	}
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "retrial",
		Short: "Run browser tests, and learn of each: flaky, or a real bug?",
		Long: "retrial runs browser tests and answers for each: is this flaky, or a real bug?\n\n" +
			"Try it with `retrial demo`; start a suite of your own with `retrial init`.\n" +
			"Each flag can also be set by a variable, such as RETRIAL_BASE_URL for --base-url, or in retrial.yaml.",
		Version:           ownVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.configure(cmd) },
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(flagError)
	a.addFlags(root.PersistentFlags())
	addGroup(root, "Run tests:", runCommand(a), playwrightCommand(a), patrolCommand(a), demoCommand(a))
	addGroup(root, "Use the results:", diagnoseCommand(a), lockerCommand(a), historyCommand(a), riskCommand(a), healCommand(a), mergeCommand(a))
	addGroup(root, "Set up:", initCommand(a), recordCommand(a), checkCommand(a), doctorCommand(a))
	return root
}

func (a *app) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.configPath, "config", "", "the `file` of settings (default: the nearest retrial.yaml)")
	flags.StringVar(&a.stateDir, "state-dir", defaultStateDir, "the `folder` of history and evidence")
	flags.StringVar(&a.logLevel, "log-level", "off", "diagnostics on standard error: off, error, warn, info, debug or trace")
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

func ownVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
