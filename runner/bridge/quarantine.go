package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"retrial/evidence"
	"retrial/runner/internal/trial"
)

// checkQuarantine refuses the entries for the suite's tests that are ambiguous, or whose device is no project.
func (r *run) checkQuarantine() error {
	var tests []evidence.Test
	for _, t := range r.order {
		tests = append(tests, t.trial.Test)
	}
	var projects []string
	for _, name := range r.plan.Projects {
		projects = append(projects, cmp.Or(name, unnamedProject))
	}
	problems := []error{trial.CheckQuarantine(r.settings.Quarantine, tests)}
	for _, entry := range r.settings.Quarantine {
		isProject := slices.ContainsFunc(projects, func(name string) bool { return strings.EqualFold(name, entry.Device) })
		if entry.Device != "" && !isProject && len(trial.NamedBy(entry, tests)) > 0 {
			problems = append(problems, entry.Refuse(fmt.Sprintf("the suite has no project %q", entry.Device),
				"in a Playwright suite, device is one of its projects: "+strings.Join(projects, ", ")))
		}
	}
	return errors.Join(problems...)
}
