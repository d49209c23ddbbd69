package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence"
	"retrial/runner/internal/browsers"
	"retrial/runner/internal/inspector"
	"retrial/runner/internal/steps"
	"retrial/specs"
)

// Recording says what Record is to record.
type Recording struct {
	Draft *specs.Draft
	// URL is where the first recorded step goes. Without one, a test that has no page open yet starts at the base URL.
	URL string
	// Tell gets what the person should read in the terminal.
	Tell func(string)
}

// Recorded is a test that has been saved.
type Recorded struct {
	File  string
	Line  int // on which the test begins
	Steps []specs.Step
	// Variables holds the secrets that the person entered, by the names that stand for them in the steps.
	Variables map[string]string
}

// NotOpened is the error of a recording that never began, since what comes before it failed.
type NotOpened struct{ Report evidence.Report }

func (NotOpened) Error() string { return "nothing was recorded" }

// recorder takes a run over after its last step.
type recorder struct {
	Recording
	stateDir string // where bug reports go
	start    string
	finish   context.CancelFunc
	began    bool
	result   inspector.Recorded
	err      error
}

// Record runs what comes before the draft's steps in a headed browser, hands the page to the person, and saves what
// they do. It also saves when ctx ends. With no steps to save, no file is touched.
func Record(ctx context.Context, recording Recording, options Options) (Recorded, error) {
	suite, err := recording.Draft.Opening()
	if err != nil {
		return Recorded{}, err
	}
	rec := &recorder{Recording: recording, stateDir: options.StateDir}
	test := &suite.Tests[0]
	if err := rec.addStart(test, options); err != nil {
		return Recorded{}, err
	}
	// The opening is no test of the app, so it is tried once, and it is not the project's last run.
	if options.StateDir, err = os.MkdirTemp("", "retrial-record-"); err != nil {
		return Recorded{}, err
	}
	defer os.RemoveAll(options.StateDir)
	test.Retries, test.Browsers, test.Devices = new(0), nil, test.Devices[:min(len(test.Devices), 1)]
	options.Headed, options.Workers, options.Order, options.attendant = true, 1, OrderFile, rec
	ctx, rec.finish = context.WithCancel(ctx)
	defer rec.finish()
	report, err := Run(ctx, suite, options.ForRecording())
	switch {
	case err != nil || rec.err != nil:
		return Recorded{}, cmp.Or(err, rec.err)
	case !rec.began:
		return Recorded{}, NotOpened{report}
	}
	return rec.save(options.Config)
}

// ForRecording narrows the options to the one browser and device on which a test is recorded.
func (o Options) ForRecording() Options {
	o.Browsers = append(slices.DeleteFunc(slices.Clone(o.Browsers), func(name string) bool { return !browsers.IsChromium(name) }), "chromium")[:1]
	o.Devices, o.Connect = o.Devices[:min(len(o.Devices), 1)], ""
	return o
}

var hostAndPort = regexp.MustCompile(`^(localhost|[\d.]+|[\w.-]+:\d+)(/|$)`)

// addStart ends the opening with a visit to the first page.
func (rec *recorder) addStart(test *specs.Test, o Options) (err error) {
	address := rec.URL
	switch {
	case hostAndPort.MatchString(address):
		address = "http://" + address
	case address == "" && (len(test.Before)+len(test.Steps) > 0 || o.baseURL() == ""):
		return nil
	}
	if rec.start, err = steps.Resolve(o.baseURL(), address); err != nil {
		return err
	}
	test.Steps = append(test.Steps, specs.Step{Position: specs.Position{File: test.File}, Verb: "goto", Value: specs.Literal(rec.start)})
	return nil
}

func (rec *recorder) pause(ctx context.Context, r *run, at steps.Pause) {
	if at.Next != nil || at.Failure != nil {
		return
	}
	defer rec.finish() // a part of a test has not passed, and must leave no fingerprints
	toolbar, err := inspector.OpenToolbar(ctx, at.Browser)
	if err != nil {
		rec.err = err
		return
	}
	defer toolbar.Close()
	rec.result, rec.err = toolbar.Record(ctx, inspector.Session{
		Subject: r.subjectOf(at), Draft: rec.Draft, Config: r.Config, Variables: r.steps.Variables,
		BaseURL: r.BaseURL, Start: rec.start, Film: at.Recorder.Film, Tell: rec.Tell,
		Began: func() {
			rec.began = true
			rec.Tell("recording: use the app, and add checks with the toolbar. Close the window or press Ctrl-C to finish.")
		},
		Report: func(ctx context.Context, bug inspector.Bug) string {
			if rec.start != "" && len(bug.Steps) > 0 && bug.Steps[0].Verb == "goto" {
				bug.Steps = bug.Steps[1:] // the run has logged this one itself
			}
			return r.reportBug(ctx, rec.stateDir, at, bug)
		},
	})
}

func (*recorder) leave() {}

// save writes the test. If its file has been broken since recording began, the error holds the steps.
func (rec *recorder) save(config specs.Config) (Recorded, error) {
	draft := rec.Draft
	saved := Recorded{File: draft.Path, Variables: rec.result.Variables}
	var lines []string
	for _, s := range rec.result.Steps {
		saved.Steps, lines = append(saved.Steps, s.Step), append(lines, "- "+strings.ReplaceAll(s.Source(), "\n", "\n  "))
	}
	if len(saved.Steps) == 0 {
		return saved, nil
	}
	for _, path := range slices.Sorted(maps.Keys(rec.result.Files)) {
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err = cmp.Or(err, os.WriteFile(path, rec.result.Files[path], 0o666)); err != nil {
			rec.Tell("an upload could not be copied: " + err.Error())
		} else {
			rec.Tell("copied an upload to " + steps.Relative(config.Root, path))
		}
	}
	draft.Name = cmp.Or(rec.result.Name, draft.Name)
	var err error
	if saved.Line, err = draft.Save(saved.Steps); err != nil {
		return saved, errors.Join(err, fmt.Errorf("these steps were recorded, and are in no file:\n%s", strings.Join(lines, "\n")))
	}
	return saved, nil
}
