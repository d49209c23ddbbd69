package evidence

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retrial/classify"
)

// killedRun leaves a run with a test in each state that a kill can find one in.
func killedRun(t *testing.T, state string, run Run) *bench {
	b := openRun(t, state, run, Settings{KeepRecovered: true})
	b.Plan([]Test{named("passed"), named("flaky"), named("failing"), named("down"), named("torn"), named("waiting")})
	b.play(named("passed"), pass())
	b.play(named("flaky"), finding(), pass())
	b.attempts(named("failing"), finding())
	b.attempts(named("down"), failure(classify.Facts{Document: classify.Document{Status: 503}}))
	_, err := b.journal.WriteString("\n" + `{"id":"shop.spec.yaml › torn","verdict":"SECURE","rea`)
	must(t, err)
	b.die()
	return b
}

const killedVerdicts = "passed=SECURE flaky=FLAKY failing=BREACHED down=INTERRUPTED torn=INTERRUPTED waiting=INTERRUPTED"

func TestAKilledRunIsRebuilt(t *testing.T) {
	withoutFFmpeg(t)
	b := killedRun(t, t.TempDir(), Run{ID: runID(noon, 1), StartedAt: noon})
	report, err := LastRun(b.state)
	must(t, err)
	if verdicts(report) != killedVerdicts || report.ExitCode != 1 || !report.Run.Killed || report.Run.DurationMS != 5600 {
		t.Fatalf("got %s, exit %d, %+v", verdicts(report), report.ExitCode, report.Run)
	}

	Gather(b.state, &report, Settings{}, nil).Close(&report)
	again, err := ReadRun(b.Dir())
	must(t, err)
	failing := again.Results[2].Evidence
	if verdicts(again) != killedVerdicts || !strings.HasSuffix(failing, "[BREACHED]") {
		t.Fatalf("got %s in %q", verdicts(again), failing)
	}
	wantTree(t, failing, "metadata.json raw-data.json report.md screenshot.png video.html "+
		"attempt-0/raw-data.json attempt-0/screenshot.png attempt-0/video.html")
}

// The process runs this test again, which then stops in the middle of a run and waits to be killed.
func TestKillingARealProcess(t *testing.T) {
	if state := os.Getenv("EVIDENCE_TEST_STATE"); state != "" {
		b := openRun(t, state, Run{ID: runID(noon, 1)}, noVideo)
		b.Plan([]Test{named("passed"), named("failing"), named("waiting")})
		b.play(named("passed"), pass())
		b.attempts(named("failing"), finding())
		fmt.Println("ready")
		_, _ = io.ReadAll(os.Stdin)
		return
	}
	state := t.TempDir()
	process := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	process.Env = append(os.Environ(), "EVIDENCE_TEST_STATE="+state)
	_, err := process.StdinPipe()
	must(t, err)
	out, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the process said %q", line)
	}
	_, err = LastRun(state)
	wantError(t, err, "still going")
	must(t, process.Process.Kill())
	_ = process.Wait()
	if report, err := LastRun(state); err != nil || verdicts(report) != "passed=SECURE failing=BREACHED waiting=INTERRUPTED" {
		t.Errorf("got %s, %v", verdicts(report), err)
	}
}

func TestAKilledRunIsNeverGreenWithTestsLeft(t *testing.T) {
	for name, act := range map[string]func(*bench){
		"before its plan":   func(*bench) {},
		"before its result": func(b *bench) { b.Plan([]Test{named("t")}); b.attempts(named("t"), finding(), pass()) },
	} {
		b := openBench(t, noVideo)
		act(b)
		if report, err := ReadRun(b.Dir()); err != nil || report.ExitCode != classify.ExitEnvironment {
			t.Errorf("%s: exit %d, %v", name, report.ExitCode, err)
		}
	}
}

func TestARunIsReadWhereverItWasMoved(t *testing.T) {
	b := openBench(t, noVideo)
	b.end(b.play(named("t"), finding()))
	moved := filepath.Join(t.TempDir(), "artifact")
	must(t, os.Rename(b.Dir(), moved))
	report, err := ReadRun(moved)
	must(t, err)
	if got := report.Results[0].Evidence; filepath.Dir(got) != moved || !exists(got) || exists(filepath.Join(moved, journalFile)) {
		t.Errorf("the evidence is %q", got)
	}
}

func TestLastRunPassesOverARunThatIsGoing(t *testing.T) {
	_, err := LastRun(t.TempDir())
	wantError(t, err, "run some tests first")
	first := openBench(t, noVideo)
	_, err = LastRun(first.state)
	wantError(t, err, "still going")
	first.end()
	openRun(t, first.state, Run{ID: runID(noon.Add(time.Hour), 1)}, noVideo)
	if report, err := LastRun(first.state); err != nil || report.Run.ID != first.run().ID {
		t.Errorf("got run %s, %v", report.Run.ID, err)
	}
}

func TestUnreadableReportsAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		`{"schema_version": 2, "results": 7}`: "use a newer retrial",
		`{"schema_version": 1, "resu`:         "is damaged",
		`{"suites": []}`:                      "no schema_version",
		`{"schema_version": 1}`:               "not the report of a run",
		`{"schema_version": 1, "run": {"id": "r"}, "results": [{"verdict": "FINE"}]}`: `the verdict "FINE"`,
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, resultsFile), []byte(content), 0o666))
		_, err := ReadRun(dir)
		wantError(t, err, want)
	}
}
