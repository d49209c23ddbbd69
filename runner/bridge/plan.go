package bridge

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner/internal/trial"
)

// unnamedProject is the device of a test whose project has no name.
const unnamedProject = "desktop"

// test is one test of the suite on its way to a verdict.
type test struct {
	plannedTest
	identities sync.Map // of its failures so far, by their kind and place

	mu         sync.Mutex // of the trial, required and suspects, which workers use too
	trial      *trial.Trial
	suspects   []suspect
	required   []string // locators whose absence has failed the test, whatever the code around them looks like
	rounds     int      // results so far, counting those for which it did not run
	failures   int
	retrying   bool // its latest result is to be followed by another
	unexpected bool // Playwright counts it as failed
	finished   bool
}

// begin opens the session, now that Playwright has read its config and its tests.
func (r *run) begin(p plan) {
	if closed(r.planned) {
		return
	}
	r.plan = p
	if p.Shard != nil {
		r.settings.Run.Shard = &evidence.Shard{Index: p.Shard.Current, Count: p.Shard.Total}
	}
	r.settings.Run.AppURL, r.settings.Run.TimeZone = p.baseURLs(), cmp.Or(p.TimeZone, r.settings.Run.TimeZone)
	if p.FailOnFlaky {
		// To Playwright, a pass after a timeout is as flaky as any other.
		r.settings.Run.FailOn.Flaky, r.settings.Run.FailOn.Latency = true, true
	}
	if p.OwnsStdout && r.command.OnDataOutput != nil {
		r.command.OnDataOutput()
	}
	session, ctx := trial.Open(r.ctx, r.settings)
	context.AfterFunc(ctx, r.stop)
	for i, t := range session.Plan(r.cases(p)) {
		planned := &test{plannedTest: p.Tests[i], trial: t}
		r.tests[planned.ID], r.order = planned, append(r.order, planned)
		r.groups[planned.Group] = append(r.groups[planned.Group], planned)
		r.projects[planned.Project] = append(r.projects[planned.Project], planned)
	}
	if err := r.checkQuarantine(); err != nil {
		session.Refuse(err)
	}
	r.mu.Lock()
	r.session = session
	early := r.early
	r.mu.Unlock()
	for _, f := range early {
		f(session)
	}
	close(r.planned)
	r.giveTurns(ctx)
}

func (r *run) cases(p plan) []trial.Case {
	cases := make([]trial.Case, len(p.Tests))
	taken := map[string]bool{}
	for i, planned := range p.Tests {
		t := evidence.Test{
			ID:   evidence.TestID(filepath.ToSlash(planned.Classname), planned.Suite, planned.Title),
			File: r.sources.relative(planned.Place).File, Line: planned.Place.Line, Name: planned.Title, Suite: planned.Suite,
			Browser: planned.Browser, Device: cmp.Or(planned.Project, unnamedProject), Repeat: planned.Repeat,
		}
		if planned.Serial {
			t.SerialGroup = planned.Group + 1
		}
		for _, tag := range planned.Tags {
			t.Tags = append(t.Tags, strings.TrimPrefix(tag, "@"))
		}
		if id := described(planned.Annotations, "id"); id != "" {
			named := t
			if named.ID = "id:" + id; taken[named.Key()] {
				r.notice(fmt.Sprintf("several tests have the id %q: only the first is known by it", id))
			} else {
				t = named
			}
		}
		for id, n := t.ID, 2; taken[t.Key()]; n++ {
			t.ID = fmt.Sprintf("%s (%d)", id, n)
		}
		taken[t.Key()] = true
		cases[i] = trial.Case{Test: t, BaseURL: planned.BaseURL, Reproduce: r.reproduce(planned)}
		mark(&cases[i], planned.Expected, planned.Annotations)
	}
	return cases
}

// mark notes test.skip, test.fixme and test.fail, which a test may also call while it runs.
func mark(c *trial.Case, expected string, annotations []annotation) {
	c.Skip, c.Marked, c.Note = expected == skipped, expected == failed, ""
	if c.Skip {
		c.Note = described(annotations, "skip", "fixme")
	} else if c.Marked {
		c.Note = described(annotations, "fail")
	}
}

func described(annotations []annotation, types ...string) string {
	for _, a := range annotations {
		if slices.Contains(types, a.Type) && a.Description != "" {
			return a.Description
		}
	}
	return ""
}

func (r *run) reproduce(t plannedTest) string {
	words := []string{"retrial", "playwright", "test"}
	if config := r.plan.ConfigFile; config != "" && !strings.HasPrefix(config, filepath.Join(r.command.Dir, "playwright.config.")) {
		words = append(words, "--config="+relativeTo(r.command.Dir, config))
	}
	// Playwright takes the file as a pattern, and a serial test needs those before it.
	file := patternSigns.Replace(filepath.ToSlash(t.Classname))
	if !t.Serial && strings.HasSuffix(t.Place.File, t.Classname) {
		file += fmt.Sprintf(":%d", t.Place.Line)
	}
	words = append(words, file)
	if t.Project != "" {
		words = append(words, "--project="+t.Project)
	}
	for i, word := range words {
		words[i] = report.ShellQuote(word)
	}
	return strings.Join(words, " ")
}

var patternSigns = strings.NewReplacer("(", `\(`, ")", `\)`, "[", `\[`, "]", `\]`, "+", `\+`, "$", `\$`)

// baseURLs joins the base URLs of the projects that have tests.
func (p plan) baseURLs() string {
	var urls []string
	for _, t := range p.Tests {
		if t.BaseURL != "" && !slices.Contains(urls, t.BaseURL) {
			urls = append(urls, t.BaseURL)
		}
	}
	return strings.Join(urls, ", ")
}
