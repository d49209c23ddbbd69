package trial

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/specs"
)

// CheckQuarantine refuses each entry in force that fits more than one of the tests, since it would excuse a
// failure that nobody has looked at.
func CheckQuarantine(entries []specs.QuarantineEntry, tests []evidence.Test) error {
	var problems []error
	for _, entry := range entries {
		named := NamedBy(entry, tests)
		if len(named) == 0 || time.Now().After(entry.Until) {
			continue
		}
		if other := slices.IndexFunc(named, func(t evidence.Test) bool { return t.ID != named[0].ID }); other >= 0 {
			a, b := named[0], named[other]
			fix := "file: " + strconv.Quote(a.File)
			if a.File == b.File || strings.HasSuffix(b.File, "/"+a.File) {
				fix = "test: " + strconv.Quote(strings.TrimPrefix(a.ID, "id:"))
			}
			problems = append(problems, entry.Refuse(
				fmt.Sprintf("this entry is ambiguous: it fits the tests at %s:%d and %s:%d", a.File, a.Line, b.File, b.Line),
				"say which one is meant, or give each an entry; for the first, write: "+fix))
		}
	}
	return errors.Join(problems...)
}

// NamedBy returns the tests that an entry is about, whichever browser and device they are on.
func NamedBy(entry specs.QuarantineEntry, tests []evidence.Test) (named []evidence.Test) {
	for _, t := range tests {
		if entry.Names(t.ID, t.File, t.Suite, t.Name, entry.Browser, entry.Device) {
			named = append(named, t)
		}
	}
	return named
}

// Excuse gives the test its verdict, and quarantines it for this run alone.
func (t *Trial) Excuse(reason string) {
	t.Finish()
	t.session.saving.Wait()
	now := time.Now()
	t.result.Apply(evidence.RunContext{
		Note: t.result.Note, Reproduce: t.result.Reproduce,
		Quarantine: []evidence.Quarantine{{Reason: reason, Until: now.UTC().Format(time.DateOnly)}},
	}, now)
}

// Refuse stops a run whose tests were not known, and so could not be checked, before it began.
func (s *Session) Refuse(why error) {
	message, detail, _ := strings.Cut(why.Error(), "\n")
	s.Error(evidence.RunError{Message: message, Detail: detail, ExitCode: classify.ExitUsage})
	s.stop(Stop{"the run stopped at that mistake", classify.ExitUsage})
}
