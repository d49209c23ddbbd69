package bridge

import (
	"testing"

	"retrial/classify"
	"retrial/specs"
)

func TestAQuarantineEntryMustFitOneTestAndOneProject(t *testing.T) {
	for want, entry := range map[string]specs.QuarantineEntry{
		"a.spec.js:2 and b.spec.js:2": {Test: "BREACHED"},
		`no project "shpo"`:           {Test: "BREACHED", File: "a.spec.js", Device: "shpo"},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			p := inline(t, "projects: [{ name: 'shop' }]", failing)
			p.write("b.spec.js", p.read("a.spec.js"))
			settings := p.settings()
			entry.Until = settings.Run.StartedAt.AddDate(0, 0, 2)
			settings.Quarantine = []specs.QuarantineEntry{entry}
			report := p.runWith(settings)
			equal(t, "exit code", report.ExitCode, classify.ExitUsage)
			contains(t, "the error", report.Errors[0].Message, want)
		})
	}
}
