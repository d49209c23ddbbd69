package trial

import (
	"time"

	"retrial/evidence"
	"retrial/specs"
)

// runContext picks from the quarantine list the entries that name the test.
func (c Case) runContext(quarantine []specs.QuarantineEntry) evidence.RunContext {
	runContext, t := evidence.RunContext{Note: c.Note, Reproduce: c.Reproduce}, c.Test
	for _, entry := range quarantine {
		if entry.Names(t.ID, t.File, t.Suite, t.Name, t.Browser, t.Device) {
			runContext.Quarantine = append(runContext.Quarantine,
				evidence.Quarantine{Reason: entry.Reason, Until: entry.Until.Format(time.DateOnly), Signature: entry.Signature})
		}
	}
	return runContext
}
