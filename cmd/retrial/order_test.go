package main

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"retrial/evidence"
)

func TestDurationsComeFromAReportHoweverItWasSaved(t *testing.T) {
	const report = `{"schema_version": 1, "run": {"id": "r"}, "results": [
		{"id": "flaky", "verdict": "FLAKY", "duration_ms": 9000, "attempt_list": [{"failure": {}}, {"duration_ms": 2000}]},
		{"id": "down", "verdict": "UNREACHABLE", "duration_ms": 30}]}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(report)
	w := newWorkspace(t, nil)
	for _, content := range []string{report, "\ufeff" + report, wide} {
		w.write("times", content)
		got, err := readDurations(w.path("times"))
		if err != nil || len(got) != 1 || got[evidence.Test{ID: "flaky"}.Key()] != 2*time.Second {
			t.Errorf("got %v, %v", got, err)
		}
	}
	for content, want := range map[string]string{
		`{"schema_version": 1, "tests": []}`: "not the report of a run",
		`{"schema_version": 2}`:              "use a newer retrial",
		"<testsuites/>":                      "is not JSON",
	} {
		w.write("times", content)
		if _, err := readDurations(w.path("times")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
