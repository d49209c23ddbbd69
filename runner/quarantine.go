package runner

import (
	"errors"
	"slices"

	"retrial/evidence"
	"retrial/runner/internal/devices"
	"retrial/runner/internal/trial"
	"retrial/specs"
)

// checkQuarantine refuses the entries for the suite's tests that are ambiguous or name no device, and spells
// their devices as results do. Other entries may be for a Playwright suite, whose devices are its projects.
func (o *Options) checkQuarantine(suite specs.Suite) error {
	identifyAll := func(all []specs.Test) (tests []evidence.Test) {
		for i := range all {
			tests = append(tests, identify(&all[i], o.Config.Root))
		}
		return tests
	}
	selected := identifyAll(suite.Tests)
	o.Quarantine = slices.DeleteFunc(slices.Clone(o.Quarantine), func(e specs.QuarantineEntry) bool {
		return len(trial.NamedBy(e, selected)) == 0
	})
	if len(o.Quarantine) == 0 {
		return nil
	}
	// A namesake counts also when this run leaves it out: the entry may have been written for that one.
	problems := []error{trial.CheckQuarantine(o.Quarantine, append(selected, identifyAll(specs.AllTests(o.Config))...))}
	for i, entry := range o.Quarantine {
		if entry.Device == "" {
			continue
		}
		name, _, err := devices.Lookup(entry.Device, "", o.Config.Custom)
		if refusal, ok := errors.AsType[*devices.Refusal](err); ok {
			problems = append(problems, entry.Refuse(refusal.Title, refusal.Fix))
		}
		o.Quarantine[i].Device = name
	}
	return errors.Join(problems...)
}
