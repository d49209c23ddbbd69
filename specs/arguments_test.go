package specs

import (
	"maps"
	"testing"
)

func TestNamedValuesAreThoseKnownBeforeTheRun(t *testing.T) {
	t.Setenv("PIN", "4711")
	inProject(t, map[string]string{"a.spec.yaml": `
flows:
  sign-in:
    params: [password, later, {user: ann}]
    steps: [{goto: "/${user}/${password}/${later}"}]
tests:
  - name: t
    examples: [{coupon: SAVE10}]
    steps:
      - save: {css: p, as: seen}
      - use: {flow: sign-in, with: {password: "pw-${PIN}", later: "x-${seen}"}}
`})
	suite, err := Load(Selection{}, Config{})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"PIN": "4711", "coupon": "SAVE10", "password": "pw-4711", "user": "ann"}
	if got := maps.Collect(suite.NamedValues()); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
