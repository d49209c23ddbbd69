package heal

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence"
)

var binaryPath = flag.String("retrial", "", "the binary that BenchmarkUpgrades measures; by default it builds one")

// BenchmarkUpgrades counts the tests that healing saves when an app is upgraded, and the bugs that it would hide.
// docs/healing.md has the method. With -v it lists each heal and each refusal.
//
// The tests are written for the old version. A step that the upgrade breaks ends in "# now: SELECTOR", which finds the
// same element in the new one.
func BenchmarkUpgrades(b *testing.B) {
	binary := *binaryPath
	if binary == "" {
		binary = filepath.Join(b.TempDir(), "retrial")
		if output, err := exec.Command("go", "build", "-o", binary, "retrial/cmd/retrial").CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
	for _, u := range upgrades {
		b.Run(u.use+"/"+u.name, func(b *testing.B) {
			text, err := os.ReadFile(filepath.Join("testdata", "upgrades", u.name+".spec.yaml"))
			must(b, err)
			s := upgradeSuite{B: b, binary: binary, dir: b.TempDir(), lines: strings.Split(string(text), "\n")}
			oldSite, newSite := u.serve(b, u.old), u.serve(b, u.new)
			for b.Loop() {
				s.mustPass("on the old version", s.run(s.lines, oldSite, "--step-timeout=10s"))
				s.mustPass("with their selectors for the new version", s.run(repaired(s.lines), newSite, "--step-timeout=10s", "--heal=off"))
				s.measure(newSite)
			}
		})
	}
}

type upgradeSuite struct {
	*testing.B
	binary, dir string
	lines       []string
}

func (s upgradeSuite) run(lines []string, site string, flags ...string) []evidence.Result {
	must(s, os.WriteFile(filepath.Join(s.dir, "app.spec.yaml"), []byte(strings.Join(lines, "\n")), 0o666))
	report := filepath.Join(s.TempDir(), "results.json")
	command := exec.Command(s.binary, append([]string{"run", "--base-url=" + site, "--json=" + report, "--retries=0", "--workers=3", "--step-timeout=5s"}, flags...)...)
	command.Dir = s.dir
	output, _ := command.CombinedOutput() // tests are meant to fail
	text, err := os.ReadFile(report)
	if err != nil {
		s.Fatalf("%s", output)
	}
	var run struct{ Results []evidence.Result }
	must(s, json.Unmarshal(text, &run))
	return run.Results
}

func (s upgradeSuite) mustPass(when string, results []evidence.Result) {
	for _, r := range results {
		if r.Verdict != classify.Secure {
			s.Errorf("the tests must pass %s, but %q is %s: %s", when, r.Name, r.Verdict, whyFailed(r))
		}
	}
}

func (s upgradeSuite) measure(site string) {
	var broken, saved, spoiled, green float64
	var rounds [][]int // the lines of healed steps, with at most one of each test in a round
	for _, r := range s.run(s.lines, site) {
		if r.Verdict == classify.Secure {
			continue
		}
		broken++
		if r.Verdict == classify.AutoRecover {
			saved++
		}
		logIfVerbose("%s %s: %s", r.Verdict, r.Name, whyFailed(r))
		healed := map[string]bool{}
		for _, heal := range r.Heals {
			if healed[heal.From] {
				continue // a later use stays with the element of the first, so it makes no choice to spoil
			}
			logIfVerbose("    %s is now %s", heal.From, heal.To)
			round := len(healed)
			if healed[heal.From] = true; round == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[round] = append(rounds[round], heal.Line)
		}
	}
	for _, lines := range rounds {
		for _, remove := range []bool{true, false} {
			text := s.spoiled(lines, remove)
			for _, r := range s.run(text, site) {
				switch f := r.AttemptList[0].Failure; {
				case r.Verdict == classify.Secure:
					logIfVerbose("%q needs no heal once its element is spoiled: its locator was ambiguous, and one match is left", r.Name)
				case r.Verdict.Passed():
					spoiled, green = spoiled+1, green+1
					s.Logf("%q is %s, though its element was spoiled (removed: %v): %+v", r.Name, r.Verdict, remove, r.Heals)
				case f != nil && f.Line > 1 && strings.HasSuffix(text[f.Line-2], spoilMark):
					spoiled++
				default:
					s.Errorf("%q did not get as far as its spoiled element: %s", r.Name, whyFailed(r))
				}
			}
		}
	}
	s.ReportMetric(0, "ns/op")
	for unit, n := range map[string]float64{"broken": broken, "saved": saved, "spoiled": spoiled, "spoiled-green": green} {
		s.ReportMetric(n, unit)
	}
}

func whyFailed(r evidence.Result) string {
	failure := r.AttemptList[0].Failure
	switch {
	case failure == nil:
		return r.Reason
	case failure.Refusal == nil:
		return failure.Message
	}
	return failure.Locator + ": " + failure.Refusal.Reason
}

func logIfVerbose(format string, args ...any) {
	if testing.Verbose() {
		fmt.Printf(format+"\n", args...)
	}
}

const nowMark, spoilMark = " # now: ", " # spoils"

var brokenTarget = regexp.MustCompile(`\{(role: \w+, name|\w+): "[^"]*"(, within: \{[^}]*\}|, hasText: [^,}]*)?`)

// repaired gives each broken step its selector for the new version.
func repaired(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if step, selector, ok := strings.Cut(line, nowMark); ok {
			kind := map[bool]string{false: "css", true: "xpath"}[strings.HasPrefix(selector, "/")]
			lines[i] = strings.Replace(step, brokenTarget.FindString(step), "{"+kind+": "+strconv.Quote(selector), 1)
		}
	}
	return lines
}

// spoiled keeps the tests that have one of the lines, and has each spoil that step's element just before it. The test
// ends with that step, so that any heal of it is green.
func (s upgradeSuite) spoiled(chosen []int, remove bool) []string {
	script, err := os.ReadFile(filepath.Join("testdata", "upgrades", "spoil.js"))
	must(s, err)
	kept := slices.Clone(s.lines[:slices.Index(s.lines, "tests:")+1])
	for _, number := range chosen {
		first := number - 1
		for !strings.HasPrefix(s.lines[first], "  - name:") {
			first--
		}
		step := s.lines[number-1]
		_, selector, _ := strings.Cut(step, nowMark)
		call, _ := json.Marshal(fmt.Sprintf("%s(%q, %v)", script, cmp.Or(selector, "no selector"), remove))
		kept = append(append(kept, s.lines[first:number-1]...), fmt.Sprintf("      - evaluate: {script: %s, timeout: 20s}%s", call, spoilMark), step)
	}
	return kept
}
