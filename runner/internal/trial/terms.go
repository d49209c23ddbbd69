package trial

import (
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/specs"
)

// quarantineOf returns the entry that names a test, preferring one that excuses its result, or nil.
func quarantineOf(entries []specs.QuarantineEntry, test evidence.Test, d classify.Decision, now time.Time) *evidence.Quarantine {
	var found *evidence.Quarantine
	for _, entry := range entries {
		if !entry.Names(test.ID, test.File, test.Suite, test.Name, test.Browser, test.Device) {
			continue
		}
		q := &evidence.Quarantine{Reason: entry.Reason, Until: entry.Until.Format(time.DateOnly), Signature: entry.Signature}
		switch {
		case now.UTC().Format(time.DateOnly) > q.Until:
			q.Lapsed = "it expired on " + q.Until
		case d.Verdict == classify.Interrupted:
			q.Lapsed = "the test did not finish"
		case entry.Signature != "" && !failedOnlyAs(entry.Signature, d):
			q.Lapsed = "it is pinned to signature " + entry.Signature + ", and this failure is another"
		default:
			return q
		}
		found = q
	}
	return found
}

// failedOnlyAs reports whether no finding, nor the failure that gave the verdict, has another signature.
func failedOnlyAs(signature string, d classify.Decision) bool {
	if d.Signature == "" {
		return d.Verdict.ExitCode() == classify.ExitOK
	}
	return d.Signature == signature && !slices.ContainsFunc(d.Attempts, func(a classify.Attempt) bool {
		return a.Cause == classify.Finding && a.Signature != signature
	})
}
