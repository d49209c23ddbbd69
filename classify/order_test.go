package classify

import (
	"slices"
	"testing"
)

func TestEveryVerdictHasOnePlaceAndAMeaning(t *testing.T) {
	if len(worstFirst) != len(Verdicts()) {
		t.Fatalf("%d rows for %d verdicts", len(worstFirst), len(Verdicts()))
	}
	for _, v := range Verdicts() {
		if v.Label() == "" || v.Meaning() == "" || !slices.Contains(Families(), v.Family()) {
			t.Errorf("%s has the row %+v", v, v.row())
		}
		if v.Passed() && v.ExitCode() != ExitOK || v.Broken() && v.ExitCode() != ExitFinding ||
			(v.Family() == FamilyInconclusive) != (v.ExitCode() == ExitEnvironment) {
			t.Errorf("%s is %s, and exits with %d", v, v.Family(), v.ExitCode())
		}
	}
}

func TestAWorseExitCodeSortsFirst(t *testing.T) {
	sorted := slices.SortedFunc(slices.Values(Verdicts()), WorstFirst)
	for i, v := range sorted[1:] {
		if before := sorted[i]; Worst(before.ExitCode(), v.ExitCode()) != before.ExitCode() {
			t.Errorf("%s sorts before %s", before, v)
		}
	}
}

func TestAPassSpeaksForRepeatsThatWereNotJudged(t *testing.T) {
	got := slices.SortedFunc(slices.Values([]Verdict{Skipped, Interrupted, Crashed, Secure, UnexpectedPass, Flaky, BreachedFlaky}), RepresentativeFirst)
	if want := []Verdict{BreachedFlaky, Flaky, Secure, UnexpectedPass, Crashed, Interrupted, Skipped}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
