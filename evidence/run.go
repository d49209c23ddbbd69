package evidence

import (
	"maps"
	"slices"
	"time"

	"retrial/classify"
)

// Run describes one invocation.
type Run struct {
	ID         string    `json:"id" mask:"never"`   // also its folder's name; sorts by time
	Kind       string    `json:"kind" mask:"never"` // "specs", "playwright", "merge" or "import"
	Version    string    `json:"retrial_version" mask:"never"`
	Platform   string    `json:"platform,omitempty" mask:"never"`
	Root       string    `json:"root,omitempty" mask:"never"` // the folder that test files are relative to
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	Commit     string    `json:"commit,omitempty" mask:"never"`
	Branch     string    `json:"branch,omitempty" mask:"never"`
	AppURL     string    `json:"app_url,omitempty"` // the base URL; several are joined by ", "
	Build      string    `json:"build,omitempty"`
	TimeZone   string    `json:"time_zone,omitempty"` // the browser's, such as "Europe/Paris" or "CET (UTC+01:00)"
	// Meta holds what --meta said.
	Meta  map[string]string `json:"meta,omitempty"`
	Shard *Shard            `json:"shard,omitempty"`
	// MergedFrom holds the ids of the runs that a run of kind "merge" stands for.
	MergedFrom []string `json:"merged_from,omitempty" mask:"never"`
	// Killed marks a run that never reached its end, and was rebuilt from its folder.
	Killed bool            `json:"killed,omitempty"`
	Rule   classify.Rule   `json:"verdict_rule,omitempty" mask:"never"`
	FailOn classify.FailOn `json:"fail_on,omitzero"`
}

// Shard is one part of a suite that was split.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Suite is a digest of all shards' tests and of how they were dealt, where that is known.
	Suite string `json:"suite,omitempty" mask:"never"`
}

// RunError is trouble outside any test: a web server that did not start, a file that does not compile.
type RunError struct {
	Place
	Message  string `json:"message"`
	Detail   string `json:"detail,omitempty"`
	ExitCode int    `json:"exit_code"`
}

// Report is a finished run. It is what --json writes, and what every other report is made from.
type Report struct {
	SchemaVersion int                      `json:"schema_version"`
	Run           Run                      `json:"run"`
	ExitCode      int                      `json:"exit_code"`
	Summary       map[classify.Verdict]int `json:"summary" mask:"never"`
	Results       []Result                 `json:"results"`
	Errors        []RunError               `json:"errors,omitempty"`
	Notices       []string                 `json:"notices,omitempty" mask:"sentence"`
}

// Tally sets the schema version, the summary and the exit code from the results and the errors.
func (r *Report) Tally() {
	r.SchemaVersion, r.ExitCode, r.Summary = SchemaVersion, classify.ExitOK, map[classify.Verdict]int{}
	if r.Results == nil {
		r.Results = []Result{}
	}
	for _, result := range r.Results {
		r.Summary[result.Verdict]++
		r.ExitCode = classify.Worst(r.ExitCode, result.ExitCode)
	}
	for _, e := range r.Errors {
		r.ExitCode = classify.Worst(r.ExitCode, e.ExitCode)
	}
}

// Labels lists what a run says about the app and itself, as names and values.
func (r Run) Labels() [][2]string {
	labels := [][2]string{{"App", r.AppURL}, {"Build", r.Build}, {"Time zone", r.TimeZone}}
	for _, key := range slices.Sorted(maps.Keys(r.Meta)) {
		labels = append(labels, [2]string{key, r.Meta[key]})
	}
	return slices.DeleteFunc(labels, func(label [2]string) bool { return label[1] == "" })
}
