package history

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// maxMessage is the most bytes kept of a failure's message.
const maxMessage = 300

// liveRun is the run that this process began last, and the results of it that are stored.
type liveRun struct {
	id    string
	when  runTime
	saved map[resultKey]string // the message that each was stored with
}

type resultKey struct {
	seriesKey
	repeat int
}

func keyOf(r *evidence.Result) resultKey {
	return resultKey{seriesKey{r.ID, r.Device, r.Browser}, r.Repeat}
}

// Begin records that a run has started.
func (db *DB) Begin(run evidence.Run) error {
	return db.write(func() error {
		when, err := db.begin(run)
		db.live = liveRun{run.ID, when, map[resultKey]string{}}
		return err
	})
}

// Save records one result of a run that has begun. Once it returns, the result survives a kill of the process.
func (db *DB) Save(runID string, result evidence.Result) error {
	return db.write(func() (err error) {
		if db.live.saved == nil || db.live.id != runID {
			when, err := db.runTimeOf(runID)
			if err != nil {
				return err
			}
			db.live = liveRun{runID, when, map[resultKey]string{}}
		}
		db.live.saved[keyOf(&result)] = message(&result)
		_, err = db.insert(db.live.when, &result)
		return err
	})
}

// End records how a run ended, and any of its results that were not saved.
func (db *DB) End(report evidence.Report) error {
	if _, err := db.Add(report); err != nil {
		return err
	}
	return db.replaceMessages(report)
}

// Add records a whole run, all or nothing, and counts the results that were new. Adding a run again adds nothing.
// A merged run takes the place of its parts.
func (db *DB) Add(report evidence.Report) (added int, err error) {
	err = db.write(func() error {
		added, err = db.add(report)
		return err
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

func (db *DB) add(report evidence.Report) (added int, err error) {
	if covered, err := db.isMerged(report.Run); covered || err != nil {
		return 0, err
	}
	replaced, err := db.replaceParts(report.Run)
	if err != nil {
		return 0, err
	}
	when, err := db.begin(report.Run)
	if err != nil {
		return 0, err
	}
	if len(db.known) == 0 && len(report.Results) > 100 {
		catalog, err := db.catalog()
		if err != nil {
			return 0, err
		}
		db.remember(catalog)
	}
	for i := range report.Results {
		if _, saved := db.live.saved[keyOf(&report.Results[i])]; saved && db.live.when == when {
			continue
		}
		n, err := db.insert(when, &report.Results[i])
		if err != nil {
			return 0, err
		}
		added += n
	}
	moved, err := db.supersede(when, report.Run)
	if err != nil {
		return 0, err
	}
	var problem string
	if len(report.Errors) > 0 {
		problem = oneLine(report.Errors[0].Message)
	}
	// A second copy of a run, such as its JUnit file, may know less than the first.
	_, err = db.c.exec(`UPDATE runs SET duration_ms = max(duration_ms, ?), exit_code = ?, error = ?
		WHERE id = ? AND (exit_code IS NULL OR ?)`, report.Run.DurationMS, report.ExitCode, problem, when.run, added > 0)
	if err != nil {
		return 0, err
	}
	return max(added-replaced-moved, 0), db.packStale()
}

func (db *DB) begin(run evidence.Run) (runTime, error) {
	if run.ID == "" {
		return runTime{}, errors.New("the run has no id")
	}
	var shard string
	if run.Shard != nil {
		shard = fmt.Sprintf("%d/%d", run.Shard.Index, run.Shard.Count)
	}
	_, err := db.c.exec(`INSERT INTO runs (name, kind, started_at, git_commit, branch, shard) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO NOTHING`, run.ID, run.Kind, run.StartedAt.UnixMilli(), run.Commit, run.Branch, shard)
	if err != nil {
		return runTime{}, err
	}
	return db.runTimeOf(run.ID)
}

func (db *DB) runTimeOf(runID string) (when runTime, err error) {
	err = db.c.one("SELECT id, started_at FROM runs WHERE name = ?", []any{runID}, &when.run, &when.at)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("run %q is %w", runID, ErrNotFound)
	}
	return when, err
}

// insert stores a result unless the run has it already, and counts it.
func (db *DB) insert(when runTime, r *evidence.Result) (int, error) {
	if !slices.Contains(verdictCodes[:], r.Verdict) {
		return 0, fmt.Errorf("test %q: %q is not a verdict", r.Name, r.Verdict)
	}
	series, err := db.seriesOf(r.Test, when.at)
	if err != nil {
		return 0, err
	}
	var startedAt int64
	if !r.StartedAt.IsZero() {
		startedAt = r.StartedAt.UnixMilli()
	}
	return db.c.exec(`INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		when.run, series, r.Repeat, string(r.Verdict), r.Attempts, r.RetryAttempt, firstFailed(r), startedAt,
		r.DurationMS, r.Signature, message(r), db.relative(r.Evidence))
}

func firstFailed(r *evidence.Result) bool {
	if len(r.AttemptList) > 0 {
		return r.AttemptList[0].Status == classify.StatusFailed
	}
	switch r.Verdict {
	case classify.Secure:
		return r.Latency
	case classify.AutoRecover:
		return r.Attempts > 1
	case classify.UnexpectedPass, classify.Skipped, classify.Interrupted:
		return false
	}
	return true
}

// refusedPass begins the message of a pass that --fail-on refused. It is part of the stored format.
const refusedPass = "refused by --fail-on "

// message is the failure of the attempt that matters, or else the reason for a verdict that needs one.
func message(r *evidence.Result) string {
	if r.FailedOn != "" {
		return oneLine(refusedPass + r.FailedOn + ": " + r.Reason)
	}
	if r.KeyAttempt >= 0 && r.KeyAttempt < len(r.AttemptList) && r.AttemptList[r.KeyAttempt].Failure != nil {
		return oneLine(r.AttemptList[r.KeyAttempt].Failure.Message)
	}
	if r.Verdict == classify.Secure && !r.Latency {
		return ""
	}
	return oneLine(r.Reason)
}

func oneLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return text.Shorten(strings.TrimSpace(line), maxMessage)
}

// relative keeps the path of evidence true when the state folder moves, as it does in a CI cache.
func (db *DB) relative(folder string) string {
	if folder == "" {
		return ""
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		if inside, err := filepath.Rel(db.dir, absolute); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
	}
	return folder
}
