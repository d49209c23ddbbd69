// Package evidence holds the record of a run: its results, each attempt's files, and the folders that keep them.
package evidence

import (
	"fmt"
	"strings"
	"time"

	"retrial/classify"
)

// SchemaVersion is the version of every JSON document that this package writes.
const SchemaVersion = 1

// Test identifies one test on one browser and device.
type Test struct {
	// ID stays the same when lines move. It is "id:" and the author's id, or else what TestID makes.
	ID      string   `json:"id" mask:"never"`
	File    string   `json:"file" mask:"never"` // with forward slashes, relative to the project's root
	Name    string   `json:"name" mask:"never"`
	Suite   []string `json:"suite,omitempty" mask:"never"` // the titles of the groups around it, outermost first
	Line    int      `json:"line,omitempty"`
	Tags    []string `json:"tags,omitempty" mask:"never"`
	Browser string   `json:"browser" mask:"never"`
	Device  string   `json:"device" mask:"never"` // for a Playwright suite, the project's name
	Repeat  int      `json:"repeat,omitempty"`    // from 0, under --repeat-each
	// SerialGroup is the same for the tests of one run that Playwright runs and retries together, and otherwise 0.
	SerialGroup int `json:"serial_group,omitempty"`
}

// TestID is the identity of a test that has no id of its own.
func TestID(file string, suite []string, name string) string {
	return strings.Join(append(append([]string{file}, suite...), name), " › ")
}

// Key is unique among the tests of one run.
func (t Test) Key() string {
	return fmt.Sprintf("%s\x00%s\x00%s\x00%d", t.ID, t.Browser, t.Device, t.Repeat)
}

// SeriesKey is Key whatever the repeat: what the history knows the test by.
func (t Test) SeriesKey() string {
	t.Repeat = 0
	return t.Key()
}

// Result is the verdict of one test and all that led to it.
type Result struct {
	Test
	Verdict      classify.Verdict `json:"verdict" mask:"never"`
	Reason       string           `json:"reason" mask:"sentence"`
	Attempts     int              `json:"attempts"`
	RetryAttempt int              `json:"retry_attempt"`
	Latency      bool             `json:"latency"`
	Signature    string           `json:"signature" mask:"never"`
	Heals        []Heal           `json:"heals"`                 // of the passing attempt; never nil
	Evidence     string           `json:"evidence" mask:"never"` // its folder; empty when nothing is kept
	// ExitCode is what this test does to the run, after --fail-on and quarantine: 0, 1 or 3.
	ExitCode    int         `json:"exit_code"`
	FailedOn    string      `json:"failed_on,omitempty" mask:"never"` // the --fail-on setting that refused this pass
	Quarantine  *Quarantine `json:"quarantine,omitempty"`
	Note        string      `json:"note,omitempty"` // the author's reason for a skip or a known issue
	Reproduce   string      `json:"reproduce,omitempty" mask:"command"`
	StartedAt   time.Time   `json:"started_at,omitzero"`
	DurationMS  int64       `json:"duration_ms"` // of all attempts
	KeyAttempt  int         `json:"key_attempt"` // the attempt that matters; -1 when there is none
	AttemptList []Attempt   `json:"attempt_list"`
}

// NewResult joins a test's attempts and the decision that was made from them.
func NewResult(t Test, attempts []Attempt, d classify.Decision, failOn classify.FailOn) Result {
	r := Result{
		Test: t, Verdict: d.Verdict, Reason: d.Reason, Latency: d.Latency, Signature: d.Signature, KeyAttempt: d.Key,
		Attempts: len(attempts), RetryAttempt: max(0, len(attempts)-1), AttemptList: append([]Attempt{}, attempts...),
		Heals: []Heal{}, ExitCode: d.Verdict.ExitCode(), FailedOn: failOn.Refuses(d),
	}
	if r.FailedOn != "" {
		r.ExitCode = classify.ExitFinding
	}
	for i, a := range attempts {
		r.AttemptList[i].Attempt = d.Attempts[i]
		r.DurationMS += a.DurationMS
		if i == 0 {
			r.StartedAt = a.StartedAt
		}
		if a.Status == classify.StatusPassed && len(a.Heals) > 0 {
			r.Heals = a.Heals
		}
	}
	return r
}

// Attempt is one run of a test's steps.
type Attempt struct {
	Number int `json:"number"` // from 0
	classify.Attempt
	StartedAt      time.Time `json:"started_at"`
	DurationMS     int64     `json:"duration_ms"`
	BrowserVersion string    `json:"browser_version,omitempty" mask:"never"`
	Failure        *Failure  `json:"failure,omitempty"`
	Heals          []Heal    `json:"heals,omitempty"`
	Warnings       []string  `json:"warnings,omitempty"`
	Files          []string  `json:"files,omitempty" mask:"never"` // the names of the files kept in its attempt-N folder
	Missing        []Missing `json:"missing,omitempty"`
	// FailedRequests names the first few requests that went wrong, so that a result can be searched by them.
	FailedRequests []string `json:"failed_requests,omitempty"`
	// PlaywrightTrace is the path of the trace that Playwright itself kept, relative to the project's root.
	PlaywrightTrace string `json:"playwright_trace,omitempty" mask:"never"`
}

// Place is a position in a spec or a test file. File is relative to the project's root.
type Place struct {
	File   string `json:"file,omitempty" mask:"never"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String is file:line.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Failure is what went wrong in an attempt.
type Failure struct {
	Place
	Step     string `json:"step"`
	Kind     string `json:"kind" mask:"never"` // such as missing, mismatch, ambiguous, disabled, status
	Locator  string `json:"locator,omitempty"`
	Expected string `json:"expected,omitempty"`
	Received string `json:"received,omitempty"`
	Message  string `json:"message"`          // one line
	Detail   string `json:"detail,omitempty"` // more lines: the matches of an ambiguous locator, a stack
	// JustBefore holds the failed requests and page errors that came shortly before the failure.
	JustBefore []string `json:"just_before,omitempty"`
	Refusal    *Refusal `json:"refusal,omitempty"`
	// LocatorAt is where a locator that matched nothing is written.
	LocatorAt *SourcePlace `json:"locator_at,omitempty"`
}

// SourcePlace is a place in a file, with the file's SHA-256 at the time.
type SourcePlace struct {
	Place
	FileDigest string `json:"file_digest,omitempty" mask:"never"`
}

// Heal is a dead locator and the element that took its place.
type Heal struct {
	Place
	Step    string `json:"step"`
	Syntax  string `json:"syntax" mask:"never"` // of From and To: "spec" or "playwright"
	From    string `json:"from"`
	To      string `json:"to"`
	Element string `json:"element"` // the chosen element in a few words
	// OldName and NewName are set when the element's visible name changed.
	OldName    string     `json:"old_name,omitempty"`
	NewName    string     `json:"new_name,omitempty"`
	Renamed    bool       `json:"renamed"`
	Score      float64    `json:"score"`
	RunnerUp   *Candidate `json:"runner_up,omitempty"`
	Screenshot string     `json:"screenshot,omitempty" mask:"never"` // a file in the attempt's folder
	// FileDigest is the SHA-256 of the file at Place, by which a later edit knows that it is still the same.
	FileDigest string `json:"file_digest,omitempty" mask:"never"`
}

// Candidate is an element that was scored against a fingerprint.
type Candidate struct {
	Element string  `json:"element"`
	Locator string  `json:"locator,omitempty"`
	Score   float64 `json:"score"`
}

// Refusal says why a dead locator was not healed. For a missing element whose locator is not dead it has no Reason.
type Refusal struct {
	Reason  string      `json:"reason" mask:"sentence"`
	Closest []Candidate `json:"closest,omitempty"`
	// Offer is the heal onto the closest element, which a person may accept: see `retrial heal --accept`.
	Offer *Heal `json:"offer,omitempty"`
}

// Missing is a file that could not be captured or kept.
type Missing struct {
	File   string `json:"file" mask:"never"`
	Reason string `json:"reason" mask:"sentence"`
}

// Quarantine is the entry of the quarantine list that names a test.
type Quarantine struct {
	Reason    string `json:"reason"`
	Until     string `json:"until" mask:"never"` // the last day on which it holds, as YYYY-MM-DD
	Signature string `json:"signature,omitempty" mask:"never"`
	// Lapsed says why the entry does not excuse this result; it is empty when it does.
	Lapsed string `json:"lapsed,omitempty" mask:"sentence"`
}
