package classify

import "slices"

// Family is a group of verdicts that summaries count together. Its value is the label that follows the count.
type Family string

// The families of verdicts.
const (
	FamilyBroken         Family = "broken"
	FamilyUnexpectedPass Family = "passed unexpectedly"
	FamilyInconclusive   Family = "inconclusive"
	FamilyFlaky          Family = "flaky"
	FamilyHealed         Family = "healed"
	FamilyPassed         Family = "passed"
	FamilySetAside       Family = "skipped or known"
)

// Families lists the families in the order in which they need attention.
func Families() []Family {
	return []Family{FamilyBroken, FamilyUnexpectedPass, FamilyInconclusive, FamilyFlaky, FamilyHealed, FamilyPassed, FamilySetAside}
}

// CountFamilies adds up counts of verdicts by family.
func CountFamilies(counts map[Verdict]int) map[Family]int {
	families := map[Family]int{}
	for v, n := range counts {
		families[v.Family()] += n
	}
	return families
}

type verdictRow struct {
	verdict Verdict
	family  Family
	label   string
	meaning string
}

// worstFirst has every verdict, in the order in which they need attention.
var worstFirst = []verdictRow{
	{Breached, FamilyBroken, "failed", "The app did the wrong thing, and nothing in the environment explains it."},
	{BreachedFlaky, FamilyBroken, "failed in different ways", "The app did the wrong thing, and the test never passed."},
	{UnexpectedPass, FamilyUnexpectedPass, "passed, but marked to fail", "If the issue is fixed, take the mark off the test."},
	{HarnessError, FamilyInconclusive, "the test is at fault", "The test or its tooling is at fault, so the app was not judged."},
	{Crashed, FamilyInconclusive, "the browser died", "The browser or the page died, so the app was not judged."},
	{Blocked, FamilyInconclusive, "turned away", "The browser was turned away, so the app was not judged."},
	{NotReachable, FamilyInconclusive, "the app was down", "The app could not be reached, so it was not judged."},
	{TimedOut, FamilyInconclusive, "too slow to judge", "Time ran out while work was still in progress, so the app was not judged."},
	{Interrupted, FamilyInconclusive, "not finished", "The run stopped before the test had a result."},
	{Flaky, FamilyFlaky, "failed, then passed", "The test failed, and then passed unchanged."},
	{AutoRecover, FamilyHealed, "passed with a repair", "The test passed, but only with a repaired locator."},
	{KnownIssue, FamilySetAside, "failed as expected", "The test is marked as a known issue, and it still fails."},
	{Secure, FamilyPassed, "passed", "The test passed."},
	{Skipped, FamilySetAside, "not run", "The test was skipped on purpose."},
}

// rank is a verdict's place in worstFirst, or -1 for a word that is no verdict.
func (v Verdict) rank() int {
	return slices.IndexFunc(worstFirst, func(row verdictRow) bool { return row.verdict == v })
}

func (v Verdict) row() verdictRow {
	if rank := v.rank(); rank >= 0 {
		return worstFirst[rank]
	}
	return verdictRow{family: FamilyInconclusive}
}

// WorstFirst orders verdicts for sorting: it is negative when a needs more attention than b.
func WorstFirst(a, b Verdict) int { return a.rank() - b.rank() }

// Family is the group that the verdict is counted in.
func (v Verdict) Family() Family { return v.row().family }

// Label is the verdict in a few plain words, to stand beside its name.
func (v Verdict) Label() string { return v.row().label }

// Meaning is the verdict in one plain sentence.
func (v Verdict) Meaning() string { return v.row().meaning }

// Passed reports whether the test passed as it was meant to, at any attempt.
func (v Verdict) Passed() bool {
	family := v.Family()
	return family == FamilyPassed || family == FamilyHealed || family == FamilyFlaky
}

// Broken reports whether the app did the wrong thing and the test never passed.
func (v Verdict) Broken() bool { return v.Family() == FamilyBroken }

// Disagreed reports whether the attempts ended in different ways, which is what `retrial diagnose` explains.
func (v Verdict) Disagreed() bool { return v == Flaky || v == BreachedFlaky }

// Ran reports whether the test was run to a result.
func (v Verdict) Ran() bool { return v != Skipped && v != Interrupted }

// Routine reports whether the verdict needs no more than to be counted.
func (v Verdict) Routine() bool { return v == Secure || v == Skipped }

// RepresentativeFirst orders the verdicts of one test's repeats: it is negative when a says more about the test than b.
// It is WorstFirst, except that a pass comes before any verdict that judged the app neither right nor broken.
func RepresentativeFirst(a, b Verdict) int {
	tier := func(v Verdict) int { return slices.Index([]bool{v.Broken(), v.Passed(), v.Ran(), true}, true) }
	if tier(a) != tier(b) {
		return tier(a) - tier(b)
	}
	return WorstFirst(a, b)
}
