package runner

import (
	"errors"
	"path/filepath"
	"slices"

	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// ExperimentFiles lists the spec files that an experiment's tests are in.
func ExperimentFiles(e specs.Experiment, root string) []string {
	var files []string
	for _, name := range conditions.Tests(e) {
		if file := filepath.Join(root, filepath.FromSlash(name.File)); !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// planRun is plan for a run that may have an experiment.
func planRun(suite specs.Suite, o *Options) ([]*job, error) {
	if o.Experiment == nil {
		return plan(suite, o)
	}
	if err := o.useExperiment(); err != nil {
		return nil, err
	}
	jobs, err := plan(suite, o)
	return jobsOf(*o.Experiment, jobs), err
}

// useExperiment gives the run the browsers, the devices and the workers that its experiment needs.
func (o *Options) useExperiment() error {
	e := o.Experiment
	if o.Repeat > 1 && len(e.Neighbours()) > 0 {
		return errors.New("--repeat-each cannot repeat an experiment with several tests: run the command again instead")
	}
	var browsers, devices []string
	for _, name := range conditions.Tests(*e) {
		if name.Browser != "" && !slices.Contains(browsers, name.Browser) {
			browsers = append(browsers, name.Browser)
		}
		if name.Device != "" {
			devices = append(devices, name.Device)
		}
	}
	if len(browsers) > 0 {
		o.Browsers = browsers
	}
	if len(devices) > 0 {
		o.Devices = devices
	}
	// A test that runs during a pause needs a worker while the paused one keeps its own.
	o.Workers, o.Order, o.priority = 1+len(e.Neighbours())-len(e.After), OrderFile, nil
	return nil
}

// jobsOf picks an experiment's tests, in the order in which they start.
func jobsOf(e specs.Experiment, jobs []*job) []*job {
	var picked []*job
	for _, name := range conditions.Tests(e) {
		for _, j := range jobs {
			if conditions.Names(name, j.test) && !slices.Contains(picked, j) {
				picked = append(picked, j)
			}
		}
	}
	return picked
}
