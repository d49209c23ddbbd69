package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"retrial/cmd/internal/listing"
	"retrial/evidence/history"
	"retrial/evidence/risk"
	"retrial/specs"
)

func riskCommand(a *app) *cobra.Command {
	top, column, quarantine := 20, "risk", ""
	var output listingJSON
	cmd := &cobra.Command{
		Use:   "risk",
		Short: "Rank tests by their chance of failing next, and suggest what to quarantine",
		Long: "Predicts the chance that each test's next first attempt fails, and shows how often it flips and breaks and\n" +
			"how much time it takes. Risk never changes a verdict; `retrial run --order risk` runs the likeliest failures first.",
		RunE: func(_ *cobra.Command, args []string) error {
			if args = output.take(args); len(args) > 0 {
				return fmt.Errorf("risk takes no argument, and was given %q\n  for one test, write: retrial history NAME", args[0])
			}
			ranking, err := fromHistory(a.stateDir, (*history.DB).Ranking)
			if err != nil {
				return err
			}
			ranking.Sort(column)
			document := struct {
				versioned
				history.Ranking
			}{currentVersion, ranking}
			return output.show(a, document, func(w io.Writer) {
				if len(ranking.Tests) == 0 {
					printNoHistory(w, a.stateDir)
					return
				}
				printRanking(w, ranking, top)
				printCandidates(w, a.notQuarantined(ranking.Tests, quarantine), time.Now())
			})
		},
	}
	countFlag(cmd, &top, 0, "top", "how many tests to show; 0 shows all, as JSON always does")
	choiceFlag(cmd, &column, "sort", "the column to rank by", "risk", "flips", "breaks", "time")
	cmd.Flags().StringVar(&quarantine, "quarantine", "", "the quarantine list's `file` (default retrial-quarantine.yaml)")
	output.addFlag(cmd)
	return cmd
}

func printRanking(w io.Writer, ranking history.Ranking, top int) {
	current := ranking.Current()
	listing.Ranking(w, current, top)
	if retired := len(ranking.Tests) - len(current); retired > 0 {
		fmt.Fprintf(w, "Left out: %s that recent runs no longer have; --json holds all.\n", english.Plural(retired, "test", ""))
	}
	fmt.Fprintf(w, "\nRisk is the chance that the next first attempt fails. Flips, breaks and time cover a test's last %d runs.\n", risk.Window)
	fmt.Fprintf(w, "Predicted by %s.\n", ranking.Explanation)
}

// notQuarantined returns the candidates for quarantine that the list does not hold yet.
func (a *app) notQuarantined(tests []history.Ranked, path string) (candidates []history.Ranked) {
	entries, err := specs.LoadQuarantine(cmp.Or(path, a.config.Quarantine))
	if err != nil {
		fmt.Fprintln(a.stderr, "notice: the quarantine list cannot be read, so its tests may be suggested again; see `retrial check`")
	}
	for _, t := range tests {
		listed := slices.ContainsFunc(entries, func(e specs.QuarantineEntry) bool {
			return e.Until.After(time.Now()) && e.Names(t.ID, t.File, t.Suite, t.Name, t.Browser, t.Device)
		})
		if t.Quarantine && !listed {
			candidates = append(candidates, t)
		}
	}
	return candidates
}

// printCandidates writes entries that are ready to paste.
func printCandidates(w io.Writer, candidates []history.Ranked, now time.Time) {
	const shown, days = 10, 14
	if len(candidates) == 0 {
		return
	}
	fmt.Fprintln(w, "\nCandidates for retrial-quarantine.yaml (unstable, and not failing steadily):")
	for _, t := range candidates[:min(len(candidates), shown)] {
		name, file := strings.Join(append(slices.Clone(t.Suite), t.Name), " › "), t.File
		if id, own := strings.CutPrefix(t.ID, "id:"); own {
			name, file = id, ""
		}
		fmt.Fprintf(w, "\n- test: %s\n", yamlText(name))
		for _, field := range [][2]string{{"file", file}, {"browser", t.Browser}, {"device", t.Device}, {"signature", t.Signature},
			{"reason", "unstable: " + t.Why}} {
			if field[1] != "" {
				fmt.Fprintf(w, "  %s: %s\n", field[0], yamlText(field[1]))
			}
		}
		fmt.Fprintf(w, "  until: %s\n", now.AddDate(0, 0, days).Format(time.DateOnly))
	}
	if more := len(candidates) - shown; more > 0 {
		fmt.Fprintf(w, "\n# and %d more, marked quarantine_candidate in --json\n", more)
	}
}

// yamlText quotes as Go does, which YAML reads too, and keeps ${…} from being a variable and ##[…] from being a CI command.
func yamlText(s string) string {
	return strings.NewReplacer("${", "$${", "##", `#\x23`).Replace(strconv.Quote(s))
}
