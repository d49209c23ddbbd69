package diagnose

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner"
	"retrial/runner/internal/browsers"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// DefaultBudget is how many runs one test may take.
const DefaultBudget = 40

// Lab is where a test is diagnosed.
type Lab struct {
	// Settings are those of an ordinary run. Experiments are saved in their StateDir.
	Settings runner.Settings
	// Suite runs the suite once with the settings that it is given, which name an experiment.
	Suite    func(context.Context, runner.Settings) (evidence.Report, error)
	Budget   int
	Progress func(Progress)
}

// Progress is a run that is about to begin or, with its Outcome, one that has ended.
type Progress struct {
	Run, Budget int
	Trying      string
	Outcome     string
}

// Diagnose searches for the cause of a test's failures, and saves the experiment that brings it about. The diagnosis
// holds what is known also when there is an error, which says that the suite could not be run or ctx has ended.
func (l Lab) Diagnose(ctx context.Context, c Case) (evidence.Diagnosis, error) {
	var trouble error
	s := &search{subject: c.subject(), budget: l.Budget, progress: l.Progress, seeds: rand.New(rand.NewPCG(rand.Uint64(), 0))}
	s.lab = func(e specs.Experiment) (a *attempt, err error) {
		a, trouble = l.run(ctx, e)
		return a, trouble
	}
	if !browsers.IsChromium(c.Browser) {
		s.stopped = fmt.Errorf("experiments need Chromium, and this test ran on %s; run it on Chromium, and diagnose that run", c.Browser)
	}
	d := s.diagnose()
	d.Test, d.Verdict = c.Test, c.Verdict
	if errors.Is(s.stopped, errFailsOtherwise) {
		trouble = s.stopped
	}
	if e, found := s.experiment(d); found {
		var err error
		if d.Experiment, err = l.save(e); err != nil {
			trouble = errors.Join(trouble, fmt.Errorf("the experiment could not be saved: %w", err))
		}
	}
	return d, trouble
}

// run makes one run of the suite, and reads the attempt back from its evidence, as that of any run is read.
func (l Lab) run(ctx context.Context, e specs.Experiment) (*attempt, error) {
	settings := l.Settings
	settings.StateDir = filepath.Join(evidence.ExperimentsDir(l.Settings.StateDir), fmt.Sprintf("scratch-%x", rand.Uint32()))
	defer os.RemoveAll(settings.StateDir)
	settings.Experiment, settings.Run.StartedAt = &e, time.Now()
	settings.Evidence.All, settings.Evidence.Video = false, "off"
	report, err := l.Suite(ctx, settings)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(report.Results, func(r evidence.Result) bool { return conditions.Names(e.Test, r.Test) })
	if i < 0 || len(report.Results[i].AttemptList) == 0 || !hasOutcome(report.Results[i].AttemptList[0]) {
		return nil, whyNotRun(report, i)
	}
	result := report.Results[i]
	raw, err := result.RawData(0)
	if err != nil {
		return nil, fmt.Errorf("the evidence of an experiment could not be read: %w", err)
	}
	var trace conditions.Trace
	if data, err := os.ReadFile(result.AttemptFile(0, conditions.TraceFile)); err != nil || json.Unmarshal(data, &trace) != nil {
		return nil, fmt.Errorf("the evidence of an experiment has no readable %s", conditions.TraceFile)
	}
	return newAttempt(result.AttemptList[0], raw, &trace), nil
}

func hasOutcome(a evidence.Attempt) bool {
	return a.Status == classify.StatusPassed || a.Status == classify.StatusFailed && a.Failure != nil
}

func whyNotRun(report evidence.Report, result int) error {
	switch {
	case len(report.Errors) > 0:
		return errors.New(strings.TrimSpace(report.Errors[0].Message + "\n" + report.Errors[0].Detail))
	case result >= 0:
		return fmt.Errorf("the test did not run: %s", report.Results[result].Reason)
	}
	return errors.New("the test is no longer in the suite")
}

var notInFileName = regexp.MustCompile(`[^\pL\pN]+`)

// save names an experiment after its test. It replaces only an earlier experiment with the same test.
func (l Lab) save(e specs.Experiment) (string, error) {
	dir := evidence.ExperimentsDir(l.Settings.StateDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	stem := evidence.SafeName(strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(e.Test.Name), "-"), "-"), 80)
	path := filepath.Join(dir, stem+".yaml")
	for n := 2; ; n++ {
		_, absent := os.Lstat(path)
		if earlier, err := specs.LoadExperiment(path); absent != nil || err == nil && earlier.Test == e.Test {
			return path, maybe.WriteFile(path, []byte(e.Source()), 0o666)
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.yaml", stem, n))
	}
}
