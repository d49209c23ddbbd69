package runner

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner/internal/steps"
	"retrial/runner/internal/trial"
	"retrial/specs"
)

// job is one test in one cell.
type job struct {
	test  evidence.Test
	spec  *specs.Test
	cell  *cell
	trial *trial.Trial
}

// List returns the tests that Run would run, or the error with which it would refuse. They are in the order of
// the specs, unless a random one is asked for.
func List(suite specs.Suite, options Options) ([]evidence.Test, error) {
	jobs, err := plan(suite, &options)
	if options.Order == OrderRandom {
		jobs = inStartOrder(jobs, options.priority)
	}
	tests := make([]evidence.Test, len(jobs))
	for i, j := range jobs {
		tests[i] = j.test
	}
	return tests, err
}

// plan completes and checks the options, and returns the jobs in the order of the specs.
func plan(suite specs.Suite, o *Options) ([]*job, error) {
	o.BaseURL = o.baseURL()
	if len(o.Browsers) == 0 {
		o.Browsers = []string{"chromium"}
	}
	optionsErr := o.check()
	var backgroundErr error
	o.Background, backgroundErr = Background(o.Config.Background, o.BaseURL)
	cells, cellsErr := matrix(suite, *o)
	if err := errors.Join(optionsErr, cellsErr, backgroundErr, o.chooseOrder(), o.checkQuarantine(suite)); err != nil {
		return nil, err
	}
	if count := len(cells) * max(o.Repeat, 1) * len(suite.Tests); count > maxJobs {
		return nil, fmt.Errorf("this would be %d results, and the limit of a run is %d: lower --repeat-each, or choose fewer tests", count, maxJobs)
	}
	var jobs []*job
	for _, c := range cells {
		for repeat := range max(o.Repeat, 1) {
			for i := range suite.Tests {
				spec := c.variantOf(&suite.Tests[i])
				if spec == nil {
					continue
				}
				test := identify(spec, o.Config.Root)
				test.Browser, test.Device, test.Repeat = c.browser, c.device, repeat
				jobs = append(jobs, &job{test: test, spec: spec, cell: c})
			}
		}
	}
	if o.Run.Shard != nil {
		shard := *o.Run.Shard
		jobs, shard.Suite = jobsOfShard(jobs, shard, o.Durations)
		o.Run.Shard = &shard
	}
	if o.LastFailed {
		return lastFailed(jobs, o.StateDir)
	}
	return jobs, nil
}

// inStartOrder sorts jobs by their priority, which may be nil.
func inStartOrder(jobs []*job, priority func(evidence.Test) float64) []*job {
	if priority == nil {
		return jobs
	}
	priorities := map[*job]float64{}
	for _, j := range jobs {
		priorities[j] = priority(j.test)
	}
	return slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int { return cmp.Compare(priorities[b], priorities[a]) })
}

func identify(spec *specs.Test, root string) evidence.Test {
	test := evidence.Test{File: steps.Relative(root, spec.File), Name: spec.Name, Line: spec.Line, Tags: spec.Tags}
	test.ID = evidence.TestID(test.File, nil, test.Name)
	if spec.ID != "" {
		test.ID = "id:" + spec.ID
	}
	return test
}

func (j *job) asCase(o Options) trial.Case {
	return trial.Case{
		Test: j.test, BaseURL: o.BaseURL, Budget: j.spec.Retries, Skip: j.spec.Skip != "", Marked: steps.Marked(j.spec),
		Note: cmp.Or(j.spec.Skip, steps.KnownIssue(j.spec)), Reproduce: j.command(o),
	}
}

// command runs this job alone, with the settings that shape what the page does.
func (j *job) command(o Options) string {
	file, name := j.spec.File, ""
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if j.spec.SharesLine() {
		name = "^" + regexp.QuoteMeta(j.spec.Name) + "$"
	}
	words := []string{"retrial", "run", report.ShellQuote(fmt.Sprintf("%s:%d", file, j.spec.Line))}
	for _, flag := range [][2]string{
		{"grep", name}, {"base-url", o.BaseURL}, {"browser", j.cell.browser}, {"device", j.cell.device},
		{"locale", o.Locale}, {"timezone", o.Timezone}, {"color-scheme", o.ColorScheme},
	} {
		if flag[1] != "" {
			words = append(words, "--"+flag[0], report.ShellQuote(flag[1]))
		}
	}
	return strings.Join(words, " ")
}
