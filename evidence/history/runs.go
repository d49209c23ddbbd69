package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retrial/classify"
)

// Page selects part of a list. A Limit of 0 means all of it.
type Page struct{ Offset, Limit int }

func pageOf[T any](all []T, p Page) []T {
	all = all[min(max(p.Offset, 0), len(all)):]
	if p.Limit > 0 && p.Limit < len(all) {
		all = all[:p.Limit]
	}
	return all
}

// Run is a run and how many of each verdict it gave.
type Run struct {
	ID         string                   `json:"id"`
	Kind       string                   `json:"kind"`
	StartedAt  time.Time                `json:"started_at"`
	DurationMS int64                    `json:"duration_ms"`
	Commit     string                   `json:"commit,omitempty"`
	Branch     string                   `json:"branch,omitempty"`
	Shard      string                   `json:"shard,omitempty"` // such as 2/4
	Finished   bool                     `json:"finished"`        // false while it runs, and after it was killed
	ExitCode   int                      `json:"exit_code"`
	Error      string                   `json:"error,omitempty"` // the first error outside any test
	Total      int                      `json:"total"`
	Summary    map[classify.Verdict]int `json:"summary"`
}

// RunPage is part of the list of runs, newest first. Total counts the whole list.
type RunPage struct {
	Total int   `json:"total"`
	Runs  []Run `json:"runs"`
}

// Runs lists runs, newest first.
func (db *DB) Runs(p Page) (page RunPage, err error) {
	err = db.read(func() error {
		page.Runs, err = db.readRuns(newestFirst+" LIMIT ? OFFSET ?", cmp.Or(p.Limit, -1), p.Offset)
		if err != nil {
			return err
		}
		return db.c.one("SELECT count(*) FROM runs", nil, &page.Total)
	})
	return page, err
}

// Run returns one run, or ErrNotFound.
func (db *DB) Run(id string) (run Run, err error) {
	err = db.read(func() error {
		run, err = db.readRun(id)
		return err
	})
	return run, err
}

func (db *DB) readRun(id string) (Run, error) {
	runs, err := db.readRuns("WHERE name = ?", id)
	if len(runs) == 0 || err != nil {
		return Run{}, cmp.Or(err, fmt.Errorf("run %q is %w", id, ErrNotFound))
	}
	return runs[0], nil
}

func (db *DB) readRuns(clauses string, args ...any) ([]Run, error) {
	runs := []Run{}
	var r Run
	var when runTime
	var packed []byte
	var fresh bool
	err := db.c.each(`SELECT id, name, kind, started_at, duration_ms, git_commit, branch, shard, exit_code IS NOT NULL,
		coalesce(exit_code, 0), error, packed, packed IS NOT NULL FROM runs `+clauses, args,
		[]any{&when.run, &r.ID, &r.Kind, &when.at, &r.DurationMS, &r.Commit, &r.Branch, &r.Shard, &r.Finished,
			&r.ExitCode, &r.Error, &packed, &fresh}, func() error {
			marks, err := db.marksOf(nil, when.run, packed, fresh)
			var t tally
			t.add(marks)
			r.Summary, r.Total = t.counts()
			r.StartedAt = timeOf(when.at)
			runs = append(runs, r)
			return err
		})
	return runs, err
}

func timeOf(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }

// StoredResult is what the history keeps of one result.
type StoredResult struct {
	Repeat       int              `json:"repeat,omitempty"`
	Verdict      classify.Verdict `json:"verdict"`
	Attempts     int              `json:"attempts"`
	RetryAttempt int              `json:"retry_attempt"`
	FirstFailed  bool             `json:"first_attempt_failed"`
	DurationMS   int64            `json:"duration_ms"`
	Signature    string           `json:"signature,omitempty"`
	Message      string           `json:"message,omitempty"` // one line
	// Evidence is the result's folder, which may have been pruned since. One inside the state folder is relative
	// to that, with forward slashes: runs/<run>/<test>.
	Evidence string `json:"evidence,omitempty"`
}

const outcomeColumns = "repeat, verdict, attempts, retry_attempt, first_failed, results.duration_ms, signature, message, evidence"

func (o *StoredResult) columns() []any {
	return []any{&o.Repeat, (*string)(&o.Verdict), &o.Attempts, &o.RetryAttempt, &o.FirstFailed, &o.DurationMS,
		&o.Signature, &o.Message, &o.Evidence}
}

// Result is a test and its outcome in one run.
type Result struct {
	Test
	StoredResult
}

// Filter narrows a list of results or tests. Its zero value lets everything through.
type Filter struct {
	Search   string             // words that must all occur in the id, title, browser or device, or in a result's message
	Verdicts []classify.Verdict // any of these; for a test, its last
	Browser  string
	Device   string
}

func (f Filter) admits(t *Test, verdict classify.Verdict) bool {
	return (f.Browser == "" || f.Browser == t.Browser) && (f.Device == "" || f.Device == t.Device) &&
		(len(f.Verdicts) == 0 || slices.Contains(f.Verdicts, verdict))
}

// ResultQuery selects among one run's results.
type ResultQuery struct {
	Filter
	Signature string
	Page
}

// Group is the results of a run that failed in the same way, if only in one attempt.
type Group struct {
	Signature string                   `json:"signature"`
	Message   string                   `json:"message"` // of the worst of them
	Count     int                      `json:"count"`
	Summary   map[classify.Verdict]int `json:"summary"`
}

// ResultPage is part of a run's results, worst first.
type ResultPage struct {
	Run     Run      `json:"run"`
	Total   int      `json:"total"` // of the results that the query selects, on all pages
	Results []Result `json:"results"`
	// Groups covers all that the filter selects, whatever the page and the signature; the largest come first.
	Groups   []Group  `json:"groups"`
	Browsers []string `json:"browsers"` // all of the run's, to choose a filter from
	Devices  []string `json:"devices"`
}

// Results lists one run's results, or returns ErrNotFound.
func (db *DB) Results(runID string, q ResultQuery) (page ResultPage, err error) {
	var all []*Result
	err = db.read(func() error {
		if page.Run, err = db.readRun(runID); err != nil {
			return err
		}
		all, err = db.readResults(runID)
		return err
	})
	if err != nil {
		return ResultPage{}, err
	}
	var places places
	words := newSearch(q.Search)
	all = slices.DeleteFunc(all, func(r *Result) bool {
		places.add(&r.Test)
		return !q.admits(&r.Test, r.Verdict) || !words.finds(&r.Test, r.Message, r.Signature)
	})
	slices.SortFunc(all, func(a, b *Result) int {
		if a.Verdict != b.Verdict {
			return classify.WorstFirst(a.Verdict, b.Verdict)
		}
		return cmp.Or(compareTests(&a.Test, &b.Test), a.Repeat-b.Repeat)
	})
	page.Browsers, page.Devices = places.sorted()
	page.Groups = groupBySignature(all)
	if q.Signature != "" {
		all = slices.DeleteFunc(all, func(r *Result) bool { return r.Signature != q.Signature })
	}
	page.Total, page.Results = len(all), []Result{}
	for _, r := range pageOf(all, q.Page) {
		page.Results = append(page.Results, *r)
	}
	return page, nil
}

func (db *DB) readResults(runID string) (all []*Result, err error) {
	var r Result
	var suite string
	err = db.c.each(`SELECT test, identity, device, browser, file, suite, tests.name, `+outcomeColumns+`
		FROM results CROSS JOIN tests ON tests.id = test WHERE run = (SELECT id FROM runs WHERE name = ?)`, []any{runID},
		append([]any{&r.Series, &r.ID, &r.Device, &r.Browser, &r.File, &suite, &r.Name}, r.columns()...), func() error {
			r.Suite = splitTitles(suite)
			all = append(all, new(r))
			return nil
		})
	return all, err
}

func groupBySignature(results []*Result) []Group {
	groups, index := []Group{}, map[string]int{}
	for _, r := range results {
		if r.Signature == "" {
			continue
		}
		i, seen := index[r.Signature]
		if !seen {
			i, index[r.Signature] = len(groups), len(groups)
			groups = append(groups, Group{Signature: r.Signature, Message: r.Message, Summary: map[classify.Verdict]int{}})
		}
		groups[i].Count++
		groups[i].Summary[r.Verdict]++
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return b.Count - a.Count })
	return groups
}

// places collects the browsers and devices of some tests.
type places struct{ browsers, devices []string }

func (p *places) add(t *Test) {
	p.browsers, p.devices = insertSorted(p.browsers, t.Browser), insertSorted(p.devices, t.Device)
}

func (p *places) sorted() (browsers, devices []string) {
	return append([]string{}, p.browsers...), append([]string{}, p.devices...)
}

func insertSorted(names []string, name string) []string {
	if i, found := slices.BinarySearch(names, name); !found && name != "" {
		return slices.Insert(names, i, name)
	}
	return names
}
