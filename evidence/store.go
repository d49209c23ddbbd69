package evidence

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"retrial/evidence/internal/text"
	"retrial/evidence/mask"
)

// How long and how much evidence is kept, unless Settings says otherwise.
const (
	DefaultMaxAge   = 14 * 24 * time.Hour
	DefaultMaxBytes = 2_000_000_000
)

// hurryGrace is how long slow work may go on after Hurry. What follows it is only small files.
const hurryGrace = time.Second

// Settings say what is kept, and for how long.
type Settings struct {
	All           bool   // keep everything, of passing tests too
	Video         string // "on-failure" (also ""), "always" or "off"
	KeepRecovered bool   // keep evidence of FLAKY, AUTO_RECOVER, KNOWN_ISSUE and latency results
	MaxAge        time.Duration
	MaxBytes      int64 // of all runs together
}

// FilmsOnlyFailures reports whether the video of a test that passes is thrown away.
func (s Settings) FilmsOnlyFailures() bool { return !s.All && s.Video != "always" }

// Store writes one run's folder. It is safe for concurrent use, given that the calls for any one test come in order.
// It returns no errors, because trouble with evidence must not change a verdict: it gives one notice, and each
// attempt's Missing says what was lost.
type Store struct {
	dir      string
	settings Settings
	redactor *mask.Redactor
	notice   func(string)
	lock     *flock.Flock
	encoders chan struct{}
	hurried  atomic.Bool
	grace    context.Context // ends soon after Hurry
	endGrace context.CancelCauseFunc

	mu      sync.Mutex
	tests   map[string]*testFolder // those without a verdict, by Test.Key
	kept    map[string]int         // for each finished folder, its testFolder.firstGeneration
	names   nameSet
	noticed map[string]bool

	logMu   sync.Mutex
	plan    plan
	journal *os.File
}

// RunDir is the folder of a run.
func RunDir(stateDir, runID string) string {
	return filepath.Join(runsDir(stateDir), SafeName(runID, 100))
}

func runsDir(stateDir string) string { return filepath.Join(stateDir, "runs") }

// Open starts a run's folder. The redactor and notice may be nil.
func Open(stateDir string, run Run, settings Settings, r *mask.Redactor, notice func(string)) *Store {
	s := newStore(RunDir(stateDir, run.ID), settings, r, notice)
	s.begin(run, nil)
	return s
}

func (s *Store) begin(run Run, tests []Test) {
	s.plan = plan{SchemaVersion: SchemaVersion, Run: run}
	if !s.check(os.MkdirAll(s.dir, 0o777)) {
		return
	}
	// The lock comes before the plan, which is what lets another run prune this folder.
	_, _ = s.lock.TryLock()
	s.Plan(tests)
	journal, err := os.OpenFile(filepath.Join(s.dir, journalFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if s.check(err) {
		s.journal = journal
	}
}

func newStore(dir string, settings Settings, r *mask.Redactor, notice func(string)) *Store {
	settings.MaxAge, settings.MaxBytes = cmp.Or(settings.MaxAge, DefaultMaxAge), cmp.Or(settings.MaxBytes, DefaultMaxBytes)
	s := &Store{
		dir: absolute(dir), settings: settings, redactor: r, notice: notice,
		encoders: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)),
		tests:    map[string]*testFolder{}, kept: map[string]int{}, names: nameSet{}, noticed: map[string]bool{},
	}
	s.lock = flock.New(filepath.Join(s.dir, lockFile), flock.SetPermissions(0o666))
	s.grace, s.endGrace = context.WithCancelCause(context.Background())
	return s
}

// Dir is the run's folder, as an absolute path.
func (s *Store) Dir() string { return s.dir }

// Hurry says that the process is about to end. Within a second, encoding and copying give way to what is quick.
func (s *Store) Hurry() {
	s.hurried.Store(true)
	time.AfterFunc(hurryGrace, func() { s.endGrace(errHurried) })
}

// Close masks the report in place, and the run's folder, with all the secrets that are known by now. It writes the
// report as results.json, and prunes old runs.
func (s *Store) Close(report *Report) {
	results := report.Results
	report.Results = nil
	*report = mask.Record(s.redactor, *report)
	for i, result := range results {
		results[i] = maskResult(s.redactor, result)
		s.remaskResult(&results[i])
	}
	report.Results = results
	report.SchemaVersion = SchemaVersion
	s.writeResults(*report)
	if !s.hurried.Load() {
		prune(s.dir, s.settings, time.Now())
	}
}

// writeResults writes results.json. It then drops the journal and the plan's list of tests, which results.json replaces.
func (s *Store) writeResults(report Report) {
	written := s.check(writeJSON(filepath.Join(s.dir, resultsFile), report))
	s.logMu.Lock()
	defer s.logMu.Unlock()
	if s.journal != nil {
		_ = s.journal.Close()
		s.journal = nil
	}
	if written {
		_ = writeJSON(filepath.Join(s.dir, planFile), plan{SchemaVersion: SchemaVersion, Run: report.Run})
		_ = os.Remove(filepath.Join(s.dir, journalFile))
	}
	_ = s.lock.Close()
	_ = os.Remove(s.lock.Path())
}

// check reports whether a write succeeded. The first that does not gives the notice.
func (s *Store) check(err error) bool {
	if err != nil {
		s.noticeOnce("disk", fmt.Sprintf("evidence is incomplete: cannot write in %s: %s. No verdict is affected; "+
			"--state-dir chooses another folder", text.Relative(s.dir), why(err)))
	}
	return err == nil
}

// keep notes the outcome of writing one of an attempt's files.
func (s *Store) keep(a *Attempt, name string, err error) bool {
	if !s.check(err) {
		a.miss(name, "it could not be written: "+why(err))
		return false
	}
	a.Files = append(a.Files, name)
	return true
}

// miss notes why a file is absent. The first reason stands.
func (a *Attempt) miss(name, reason string) {
	if !slices.ContainsFunc(a.Missing, func(m Missing) bool { return m.File == name }) {
		a.Missing = append(a.Missing, Missing{name, reason})
	}
}

func (s *Store) noticeOnce(topic, message string) {
	s.mu.Lock()
	said := s.noticed[topic]
	s.noticed[topic] = true
	s.mu.Unlock()
	if !said && s.notice != nil {
		s.notice(message)
	}
}
