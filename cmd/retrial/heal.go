package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner/repair"
)

func healCommand(a *app) *cobra.Command {
	var apply bool
	var accepted []int
	cmd := &cobra.Command{
		Use:   "heal",
		Short: "Show the last run's repairs as a diff, or apply them",
		Long: "Shows each locator that the last run healed, with its replacement, as a diff.\n" +
			"--apply rewrites those locators and nothing else. It exits with 1 if any is left to do by hand.\n" +
			"Where a heal was refused, the closest element is offered with a number and a picture. --accept takes such an offer.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			run, err := evidence.LastRun(a.stateDir)
			if err != nil {
				return err
			}
			edits := repair.Plan(run, a.config.Root, accepted...)
			if err := checkAccepted(edits, accepted); err != nil {
				return err
			}
			return showRepairs(a.stdout, run, edits, apply || len(accepted) > 0)
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "rewrite the locators in their files")
	cmd.Flags().IntSliceVar(&accepted, "accept", nil, "as --apply, and also take the offers with these `numbers`")
	return cmd
}

func checkAccepted(edits []*repair.Edit, accepted []int) error {
	offers := 0
	for _, edit := range edits {
		for _, r := range edit.Repairs {
			offers = max(offers, r.Number)
		}
	}
	for _, number := range accepted {
		if number < 1 || number > offers {
			return fmt.Errorf("there is no offer %d: the last run left %s, which `retrial heal` lists", number, english.Plural(offers, "offer", ""))
		}
	}
	return nil
}

func showRepairs(w io.Writer, run evidence.Report, edits []*repair.Edit, apply bool) error {
	say := func(format string, args ...any) { fmt.Fprintln(w, report.Printable(fmt.Sprintf(format, args...))) }
	if len(edits) == 0 {
		say("The last run (%s) healed no locator: there is nothing to repair.", run.Run.ID)
		return nil
	}
	counts := map[repair.State]int{}
	for _, edit := range edits {
		if apply {
			edit.Apply()
		}
		for _, r := range edit.Repairs {
			counts[r.State]++
			say("%s  %s → %s  (score %.2f)", r.Place, r.From, r.To, r.Score)
			if r.Renamed {
				say("  its name changed from %q to %q: make sure that this is meant", r.OldName, r.NewName)
			}
			if r.Note != "" {
				say("  %s", r.Note)
			}
			if r.State == repair.Offered {
				say("  if it is meant to find the %s, take it with `retrial heal --accept %d`", r.Element, r.Number)
				say("  its picture: %s", cmp.Or(r.Picture, "none was kept"))
			}
		}
		for line := range strings.Lines(edit.Diff()) {
			say("%s", strings.TrimRight(line, "\r\n"))
		}
		say("")
	}
	total := counts[repair.Editable] + counts[repair.ByHand] + counts[repair.Applied]
	switch {
	case total == 0:
		say("Nothing is rewritten unless you accept an offer.")
	case counts[repair.Applied] == total:
		say("All of the last run's repairs have been applied.")
	case apply:
		say("Rewrote %d of %d healed locators.", counts[repair.Editable], total)
	case counts[repair.Editable] > 0:
		say("`retrial heal --apply` rewrites %d of %d healed locators.", counts[repair.Editable], total)
	default:
		say("None of these can be rewritten automatically.")
	}
	if apply && counts[repair.ByHand] > 0 {
		return exitError{code: classify.ExitFinding}
	}
	return nil
}
