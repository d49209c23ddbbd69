package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/bridge"
)

// refuse reports a run that never began, so that nothing of an earlier run is left to say that all is well.
func (a *app) refuse(o outputs, run evidence.Run, why error) (evidence.Report, error) {
	r := refusal(run, why)
	evidence.RecordRefusal(a.stateDir, r)
	_ = o.writable().write(a, r)
	return r, why
}

func refusal(run evidence.Run, why error) evidence.Report {
	message, detail, _ := strings.Cut(why.Error(), "\n")
	r := evidence.Report{Run: run, Errors: []evidence.RunError{{Message: message, Detail: detail, ExitCode: classify.ExitUsage}}}
	r.Tally()
	return r
}

// refuseCommandLine does the same for a command that was refused before it knew its reports. Parsing stops at the
// first mistake, so the few flags that matter here are read again, whatever stands around them.
func (a *app) refuseCommandLine(refused *cobra.Command, args []string, why error) {
	if refused.HasParent() && !writesReports(refused) {
		return
	}
	var o outputs
	var durations string
	cmd := &cobra.Command{}
	o.addFlags(cmd)
	a.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&durations, "durations", "", "")
	list := cmd.Flags().Bool("list", false, "")
	cmd.Flags().SetOutput(io.Discard)
	cmd.Flags().ParseErrorsAllowlist = pflag.ParseErrorsAllowlist{UnknownFlags: true}
	underPlaywright := refused.Name() == playwrightName
	if underPlaywright {
		own := slices.Index(args, "test")
		if own < 0 || !(bridge.Command{Args: args[own:]}).Judged() {
			return
		}
		args = args[:own]
	}
	if _ = cmd.Flags().Parse(args); *list {
		return
	}
	if !refused.HasParent() { // a mistyped command: only what it names itself is known to be meant
		o.writable().removeOld()
		return
	}
	_ = useVariables(cmd)
	_ = a.loadConfig(cmd)
	o.useConfig(cmd, a.config)
	o.inputs = []string{durations}
	switch {
	case refused.Name() == "merge":
		a.refuseMerge(o, why)
	case underPlaywright:
		_, _ = a.refuse(o, evidence.NewRun(playwrightName, ownVersion(), a.config.Root), why)
	default:
		_, _ = a.refuse(o, evidence.NewRun("specs", ownVersion(), a.config.Root), why)
	}
}
