package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/report"
)

func healCommand(a *app) *cobra.Command {
	var apply bool
	cmd := &cobra.Command{
		Use:   "heal",
		Short: "Show the last run's repairs as a diff, or apply them",
		Long: "Shows each locator that the last run healed, with its replacement, as a diff.\n" +
			"--apply rewrites those locators and nothing else. It exits with 1 if any is left to do by hand.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			run, err := evidence.LastRun(a.stateDir)
			if err != nil {
				return err
			}
			return showRepairs(a.stdout, run, planEdits(run, a.config.Root), apply)
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "rewrite the locators in their files")
	return cmd
}

func showRepairs(w io.Writer, run evidence.Report, edits []*fileEdit, apply bool) error {
	say := func(format string, args ...any) { fmt.Fprintln(w, report.Printable(fmt.Sprintf(format, args...))) }
	if len(edits) == 0 {
		say("No test of the last run (%s) passed by a heal: there is nothing to repair.", run.Run.ID)
		return nil
	}
	counts := map[repairState]int{}
	for _, edit := range edits {
		if apply {
			edit.write()
		}
		for _, r := range edit.repairs {
			counts[r.state]++
			say("%s  %s → %s  (score %.2f)", r.Place, r.From, r.To, r.Score)
			if r.Renamed {
				say("  its name changed from %q to %q: make sure that this is meant", r.OldName, r.NewName)
			}
			if r.state != editable {
				say("  %s", r.note)
			}
		}
		for line := range strings.Lines(udiff.Unified("a/"+edit.name, "b/"+edit.name, readable(edit.before), readable(edit.after))) {
			say("%s", strings.TrimRight(line, "\r\n"))
		}
		say("")
	}
	total := counts[editable] + counts[byHand] + counts[applied]
	switch {
	case counts[applied] == total:
		say("All of the last run's repairs have been applied.")
	case apply:
		say("Rewrote %d of %d healed locators.", counts[editable], total)
	case counts[editable] > 0:
		say("`retrial heal --apply` rewrites %d of %d healed locators.", counts[editable], total)
	default:
		say("None of these can be rewritten automatically.")
	}
	if apply && counts[byHand] > 0 {
		return exitError{code: classify.ExitFinding}
	}
	return nil
}

// readable gives a file's text in UTF-8, whatever its byte order mark says.
func readable(source []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	return string(text)
}

// write saves the edit. If that fails, its repairs are left to do by hand.
func (e *fileEdit) write() {
	if bytes.Equal(e.before, e.after) {
		return
	}
	if err := replaceSource(e.path, e.after); err != nil {
		e.after = e.before
		for _, r := range e.repairs {
			r.refuse("the file could not be written: %v", err)
		}
	}
}

// replaceSource puts new content in a file's place in one step, so that a full disk cannot cost the author a test.
func replaceSource(path string, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// A rename alone would get past a file that is marked read-only.
	original, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := original.Stat()
	if err = cmp.Or(err, original.Close()); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".retrial-heal-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	if err = cmp.Or(err, temporary.Chmod(info.Mode()), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
