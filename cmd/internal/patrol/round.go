package patrol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
)

// roundResult is what one round came to. Its report is empty if its process wrote none.
type roundResult struct {
	evidence.Report
	failure string // why there is no report, or why it was cut short
	refused bool   // bad usage or an invalid spec
	output  string // the end of what it printed
}

// runRound runs a round in a process of its own, which can neither leak memory into the patrol nor take it down.
func (p *patrol) runRound(ctx context.Context) roundResult {
	program, err := os.Executable()
	if err != nil {
		return roundResult{failure: err.Error()}
	}
	ctx, cancel := context.WithTimeout(ctx, p.RoundTimeout)
	defer cancel()
	var document bytes.Buffer
	var output lastOutput
	cmd := exec.CommandContext(ctx, program, p.RoundArgs...)
	cmd.Stdout, cmd.Stderr = &document, &output
	if p.ShowRounds {
		cmd.Stderr = io.MultiWriter(&output, p.Stderr)
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "RETRIAL_WEBHOOK=") })
	// A run needs 5 s to close its browsers and write its reports. Where it cannot be signalled, it is killed after the delay.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	err = cmd.Run()

	round := roundResult{output: strings.TrimSpace(string(output))}
	if json.Unmarshal(document.Bytes(), &round.Report) != nil {
		round.Report = evidence.Report{}
		first, _, _ := strings.Cut(round.output, "\n")
		round.failure = strings.TrimSuffix(fmt.Sprintf("it ended without a report (%v): %s", err, first), ": ")
	}
	if ctx.Err() != nil {
		round.failure = "it took longer than --round-timeout, which is " + asTyped(p.RoundTimeout)
	}
	round.refused = cmd.ProcessState.ExitCode() == classify.ExitUsage && len(round.Results) == 0 && round.output != ""
	return round
}

// among picks the round's tests from a ranking, which also has those of other suites and of the past.
func (r roundResult) among(ranked []history.Ranked) []history.Ranked {
	own := map[string]bool{}
	for _, result := range r.Results {
		own[result.SeriesKey()] = true
	}
	return slices.DeleteFunc(slices.Clone(ranked), func(t history.Ranked) bool { return !own[t.Key()] })
}

// lastOutput keeps the end of a program's output.
type lastOutput []byte

func (o *lastOutput) Write(p []byte) (int, error) {
	const kept = 16 << 10
	*o = append(*o, p...)
	*o = slices.Delete(*o, 0, max(len(*o)-kept, 0))
	return len(p), nil
}

// The troubles that keep a round from telling much.
const (
	troubleDown   = "The app is down"
	troubleFailed = "Rounds cannot run"
)

// trouble says what kept the round from judging its tests, if anything did.
func (r roundResult) trouble() (trouble, why string) {
	var judged, unjudged int
	var outage, other string
	for _, result := range r.Results {
		switch {
		case result.Verdict == classify.Skipped:
		case result.Verdict.ExitCode() != classify.ExitEnvironment:
			judged++
		case result.Verdict == classify.NotReachable || result.Verdict == classify.Blocked:
			unjudged, outage = unjudged+1, cmp.Or(outage, result.Reason)
		case result.Verdict != classify.Interrupted:
			unjudged, other = unjudged+1, cmp.Or(other, string(result.Verdict)+": "+result.Reason)
		case r.ExitCode != classify.ExitFinding: // else --max-failures stopped it, or a test that it depends on
			unjudged++
		}
	}
	if len(r.Errors) > 0 {
		other = r.Errors[0].Message
	}
	switch {
	case r.failure != "":
		return troubleFailed, r.failure
	case unjudged > judged && outage != "":
		return troubleDown, outage
	case unjudged > judged || judged == 0 && len(r.Errors) > 0:
		return troubleFailed, cmp.Or(other, "the tests were interrupted")
	}
	return "", ""
}
