package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"retrial/evidence"
	"retrial/specs"
)

func TestDurationsComeFromAReportHoweverItWasSaved(t *testing.T) {
	const report = `{"schema_version": 1, "run": {"id": "r"}, "results": [
		{"id": "flaky", "verdict": "FLAKY", "duration_ms": 9000, "attempt_list": [{"failure": {}}, {"duration_ms": 2000}]},
		{"id": "down", "verdict": "UNREACHABLE", "duration_ms": 30}]}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(report)
	read := func(content string) (map[string]time.Duration, error) {
		path := filepath.Join(t.TempDir(), "times")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		return ReadDurations(path)
	}
	for _, content := range []string{report, "\ufeff" + report, wide} {
		got, err := read(content)
		if err != nil || len(got) != 1 || got[evidence.Test{ID: "flaky"}.Key()] != 2*time.Second {
			t.Errorf("got %v, %v", got, err)
		}
	}
	for content, want := range map[string]string{
		`{"schema_version": 1, "tests": []}`: "not the report of a run",
		`{"schema_version": 2}`:              "use a newer retrial",
		"<testsuites/>":                      "is not JSON",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func suiteOf(count int) (suite specs.Suite) {
	for i := range count {
		suite.Tests = append(suite.Tests, specs.Test{Name: fmt.Sprint(i)})
	}
	return suite
}

func listed(t *testing.T, suite specs.Suite, o Options) (names []string) {
	t.Helper()
	tests, err := List(suite, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		names = append(names, test.Name)
	}
	return names
}

func TestASeedRepeatsARandomOrder(t *testing.T) {
	suite := suiteOf(30)
	order := listed(t, suite, Options{Order: OrderRandom, Seed: 7})
	if again := listed(t, suite, Options{Order: OrderAuto, Seed: 7}); !slices.Equal(order, again) {
		t.Errorf("one seed gave %v and %v", order, again)
	}
	for _, other := range []Options{{Seed: 8}, {}} {
		if slices.Equal(order, listed(t, suite, other)) {
			t.Errorf("seed %d gives the order of seed 7", other.Seed)
		}
	}
	fewer := listed(t, suiteOf(10), Options{Seed: 7})
	if kept := slices.DeleteFunc(order, func(name string) bool { return len(name) > 1 }); !slices.Equal(kept, fewer) {
		t.Errorf("leaving tests out turned %v into %v", kept, fewer)
	}
	if _, err := List(suite, Options{Order: OrderRisk, Seed: 7}); err == nil {
		t.Error("a seed was accepted for an order that has none")
	}
}
