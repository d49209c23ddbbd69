package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/golden"
)

func written(t rapid.TB, write func(io.Writer, evidence.Report) error, r evidence.Report) string {
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", filepath.FromSlash("/repo"))
	r := sample()
	r.Run.Root = filepath.FromSlash("/repo/web")
	golden.Check(t, "junit.xml", written(t, JUnit, r))
	golden.Check(t, "annotations.txt", written(t, GitHubAnnotations, r))
	golden.Check(t, "summary.md", written(t, GitHubSummary, r))
}

func TestJUnitNamesStayApartAcrossShardsAndJobs(t *testing.T) {
	for want, change := range map[string]func(*evidence.Report){
		`name="pays" classname="e2e.checkout"`:            func(*evidence.Report) {},
		`name="pays [chromium]" classname="e2e.checkout"`: func(r *evidence.Report) { r.Run.Shard = &evidence.Shard{Index: 1, Count: 2} },
		`name="pays [firefox]" classname="e2e.checkout"`:  func(r *evidence.Report) { r.Results[0].Browser = "firefox" },
		`classname="e2e.checkout › v1_2"`:                 func(r *evidence.Report) { r.Results[0].Suite = []string{"v1.2"} },
		`classname="e2e.checkout_spec_yaml"`:              func(r *evidence.Report) { r.Results[1].File = "e2e/checkout.spec.yml" },
	} {
		r := reportOf(result(test("pays"), pass()), result(test("buys"), pass()))
		r.Run.Shard = nil
		change(&r)
		if got := written(t, JUnit, r); !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestJSONHasItsPromisedFields(t *testing.T) {
	var got struct {
		Version int `json:"schema_version"`
		Results []map[string]any
	}
	if err := json.Unmarshal([]byte(written(t, JSON, evidence.Report{Results: []evidence.Result{{}}})), &got); err != nil || got.Version != 1 {
		t.Fatal(got, err)
	}
	for field := range strings.FieldsSeq("file name browser device verdict reason attempts retry_attempt latency signature heals evidence") {
		if got.Results[0][field] == nil {
			t.Errorf("%s is missing or null", field)
		}
	}
}

func TestJUnitAgreesWithTheExitCode(t *testing.T) {
	attempts := []evidence.Attempt{pass(), fail(classify.Finding, 1, "a"), fail(classify.Finding, 2, "b"), fail(classify.Crash, 3, "c"),
		fail(classify.Timeout, 4, "d"), {Attempt: classify.Attempt{Status: classify.StatusSkipped}}}
	rapid.Check(t, func(t *rapid.T) {
		var results []evidence.Result
		for i := range rapid.IntRange(0, 3).Draw(t, "tests") {
			facts := classify.Test{Marked: rapid.Bool().Draw(t, "marked")}
			r := decide(test(fmt.Sprint(i)), facts, rapid.SliceOfN(rapid.SampledFrom(attempts), 0, 3).Draw(t, "attempts")...)
			if r.Verdict == classify.Flaky && rapid.Bool().Draw(t, "fail on") {
				r.FailedOn, r.ExitCode = "flaky", classify.ExitFinding
			}
			if rapid.Bool().Draw(t, "quarantined") {
				r.Quarantine, r.ExitCode = &evidence.Quarantine{}, classify.ExitOK
			}
			results = append(results, r)
		}
		r := reportOf(results...)
		for _, code := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 2, 3}), 0, 1).Draw(t, "errors") {
			r.Errors = append(r.Errors, evidence.RunError{Message: "trouble", ExitCode: code})
		}
		if r.Tally(); rapid.Bool().Draw(t, "signal") {
			r.ExitCode = classify.ExitSignal
		}
		out := written(t, JUnit, r)
		failures, errors := strings.Count(out, "<failure "), strings.Count(out, "<error ")
		if (failures+errors == 0) != (r.ExitCode == 0) || r.ExitCode == 1 && failures == 0 || r.ExitCode == 3 && failures > 0 ||
			!strings.Contains(out, fmt.Sprintf(`failures="%d" errors="%d"`, failures, errors)) ||
			strings.Count(out, `<property name="verdict"`) != len(results) {
			t.Fatalf("exit %d:\n%s", r.ExitCode, out)
		}
	})
}

var hostileText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n", "\r", " ", "\u0085", "\u00a0", "::", ":", "error::forged", "#", "##[",
		"\x1b[0m", "\x1b[2J", "\x00", "\xff", "\ufffe", "]]>", "<script>", "```", "%0A", "|", "\t"}))
	return strings.Join(rapid.SliceOfN(piece, 1, 8).Draw(t, "pieces"), "")
})

func TestTextFromAPageStaysText(t *testing.T) {
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	command := regexp.MustCompile(`^::(error|warning) (file=[^:,]*,)?(line=\d+,)?(col=\d+,)?title=[^:,]*::.*\n$`)
	rapid.Check(t, func(t *rapid.T) {
		r := hostile(hostileText.Draw(t, "text"))
		for line := range strings.Lines(shown(terminal{}, r)) {
			if strings.ContainsFunc(line, control) || !utf8.ValidString(line) || strings.Contains(line, "##[") ||
				strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Fatalf("the console printed %q", line)
			}
		}
		for line := range strings.Lines(written(t, GitHubAnnotations, r)) {
			if !command.MatchString(line) || strings.ContainsFunc(line, control) {
				t.Fatalf("an annotation is %q", line)
			}
		}
		var parsed junitReport
		if out := written(t, JUnit, r); xml.Unmarshal([]byte(out), &parsed) != nil || len(parsed.Suites[0].Cases) != len(r.Results) {
			t.Fatalf("invalid XML: %q", out)
		}
		if !json.Valid([]byte(written(t, JSON, r))) {
			t.Fatal("invalid JSON")
		}
	})
}

func TestGitHubsLimitsAreKept(t *testing.T) {
	var results []evidence.Result
	for i := range 300 {
		results = append(results, result(test(fmt.Sprint(i)), fail(classify.Finding, i+1, strings.Repeat("x", 5000))))
	}
	r := reportOf(results...)
	if out := written(t, GitHubSummary, r); len(out) > maxSummaryBytes+200 || !strings.Contains(out, "Left out for size") {
		t.Errorf("the summary has %d bytes", len(out))
	}
	if out := written(t, GitHubAnnotations, r); strings.Count(out, "\n") != maxAnnotations || !strings.Contains(out, "291 more") {
		t.Errorf("got %d annotations", strings.Count(out, "\n"))
	}
}
