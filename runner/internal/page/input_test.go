package page

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitChordUndoesJoining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.SampledFrom([]string{"Control", "Shift", "+", "a", "é", " ", "F1"}), 1, 4).Draw(t, "keys")
		if got := splitChord(strings.Join(keys, "+")); !slices.Equal(got, keys) {
			t.Fatalf("got %q", got)
		}
	})
}
