package trial

import (
	"time"

	"retrial/evidence"
	"retrial/specs"
)

// terms picks from the quarantine list the entries that name the test.
func (c Case) terms(quarantine []specs.QuarantineEntry) evidence.Terms {
	terms, t := evidence.Terms{Note: c.Note, Reproduce: c.Reproduce}, c.Test
	for _, entry := range quarantine {
		if entry.Names(t.ID, t.File, t.Suite, t.Name, t.Browser, t.Device) {
			terms.Quarantine = append(terms.Quarantine,
				evidence.Quarantine{Reason: entry.Reason, Until: entry.Until.Format(time.DateOnly), Signature: entry.Signature})
		}
	}
	return terms
}
