package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

// TestQuery selects among all tests.
type TestQuery struct {
	Filter
	Page
	Strip int // the length of each strip; 0 means 30
}

// Cell is a test's verdict in one run. Of several repeats it is the worst.
type Cell struct {
	Run       string           `json:"run"`
	StartedAt time.Time        `json:"started_at"`
	Verdict   classify.Verdict `json:"verdict"`
}

// TestRow is a test and its last verdicts.
type TestRow struct {
	Test
	Runs    int    `json:"runs"`
	Retired bool   `json:"retired"` // as in Ranked
	Strip   []Cell `json:"strip"`   // oldest first
}

// TestPage is part of the list of tests: those whose last verdict is worst first, then by file and name. The retired
// come last.
type TestPage struct {
	Total    int       `json:"total"`
	Tests    []TestRow `json:"tests"`
	Browsers []string  `json:"browsers"` // of all tests, to choose a filter from
	Devices  []string  `json:"devices"`
}

type strip struct {
	test    *Test
	runs    int
	last    classify.Verdict
	retired bool
	cells   []stripCell
}

// compareStrips puts the worst last verdict first, and retired tests at the end.
func compareStrips(a, b *strip) int {
	switch {
	case a.retired && !b.retired:
		return 1
	case b.retired && !a.retired:
		return -1
	case !a.retired && a.last != b.last:
		return classify.WorstFirst(a.last, b.last)
	}
	return compareTests(a.test, b.test)
}

type stripCell struct {
	run  int64
	mark mark
}

// Tests lists tests with a strip of their last verdicts.
func (db *DB) Tests(q TestQuery) (page TestPage, err error) {
	err = db.read(func() error {
		all, err := db.strips(cmp.Or(max(q.Strip, 0), 30))
		if err != nil {
			return err
		}
		var places places
		words := newSearch(q.Search)
		all = slices.DeleteFunc(all, func(s *strip) bool {
			places.add(s.test)
			return !q.admits(s.test, s.last) || !words.finds(s.test)
		})
		slices.SortFunc(all, compareStrips)
		page = TestPage{Total: len(all), Tests: []TestRow{}}
		page.Browsers, page.Devices = places.sorted()
		names := db.runNames()
		for _, s := range pageOf(all, q.Page) {
			row := TestRow{Test: *s.test, Runs: s.runs, Retired: s.retired}
			for _, cell := range slices.Backward(s.cells) {
				run := names.of(cell.run)
				row.Strip = append(row.Strip, Cell{run.ID, run.StartedAt, cell.mark.verdict()})
			}
			page.Tests = append(page.Tests, row)
		}
		return names.err
	})
	return page, err
}

// strips returns the last verdicts of each test that has any, newest first.
func (db *DB) strips(length int) ([]*strip, error) {
	catalog, err := db.catalog()
	if err != nil {
		return nil, err
	}
	strips := make([]strip, len(catalog))
	var all []*strip
	var gap absence
	err = db.replay(catalog, newestFirst, nil, func(when runTime, marks []mark) error {
		gap.back(when)
		eachTest(marks, func(series int, repeats []mark) {
			s := &strips[series]
			if s.runs++; s.runs == 1 {
				s.test, s.last = &catalog[series].Test, worst(repeats).verdict()
				s.retired, all = gap.retired(), append(all, s)
			}
			if len(s.cells) < length {
				s.cells = append(s.cells, stripCell{when.run, worst(repeats)})
			}
		})
		return nil
	})
	return all, err
}

// RunRef names a run.
type RunRef struct {
	ID        string    `json:"run"`
	StartedAt time.Time `json:"started_at"`
	Commit    string    `json:"commit,omitempty"`
	Branch    string    `json:"branch,omitempty"`
}

// runNames looks up each run once, and keeps the first error for the end.
type runNames struct {
	c    *connection
	seen map[int64]RunRef
	err  error
}

func (db *DB) runNames() *runNames { return &runNames{c: db.c, seen: map[int64]RunRef{}} }

func (n *runNames) of(run int64) RunRef {
	ref, seen := n.seen[run]
	if !seen && n.err == nil {
		var at int64
		n.err = n.c.one("SELECT name, started_at, git_commit, branch FROM runs WHERE id = ?", []any{run},
			&ref.ID, &at, &ref.Commit, &ref.Branch)
		ref.StartedAt = timeOf(at)
		n.seen[run] = ref
	}
	return ref
}

// Find returns the tests that some words name. A test with exactly that name or id hides those that only contain them.
func (db *DB) Find(words string) (found []Test, err error) {
	var exact []Test
	search := newSearch(words)
	err = db.read(func() error {
		return db.readSeries("ORDER BY file, suite, name, id", nil, func(s *series) {
			if slices.Contains([]string{s.Name, s.ID, strings.TrimPrefix(s.ID, "id:"), s.Title(), s.Label()}, words) {
				exact = append(exact, s.Test)
			} else if search.finds(&s.Test) {
				found = append(found, s.Test)
			}
		})
	})
	if exact != nil {
		return exact, err
	}
	return found, err
}

// Entry is one result on a test's timeline.
type Entry struct {
	RunRef
	StoredResult
	Change Kind `json:"change,omitempty"`
}

// Timeline is one test's results, newest first. Total and Summary cover all its results, and a page counts runs.
type Timeline struct {
	Test    Test                     `json:"test"`
	Runs    int                      `json:"runs"`
	Total   int                      `json:"total"`
	Summary map[classify.Verdict]int `json:"summary"`
	Entries []Entry                  `json:"entries"`
}

// Timeline lists the results of the test with this ID, Browser and Device, or returns ErrNotFound.
func (db *DB) Timeline(id, browser, device string, p Page) (timeline Timeline, err error) {
	err = db.read(func() error {
		catalog, err := db.catalog()
		if err != nil {
			return err
		}
		s, err := db.findSeries(evidence.Test{ID: id, Browser: browser, Device: device})
		if s == nil || err != nil {
			return cmp.Or(err, fmt.Errorf("test %q is %w", id, ErrNotFound))
		}
		timeline = Timeline{Test: catalog[s.Series].Test, Entries: []Entry{}}
		return db.fillTimeline(&timeline, catalog, p)
	})
	return timeline, err
}

func (db *DB) fillTimeline(timeline *Timeline, catalog []*series, p Page) error {
	type step struct {
		run    int64
		change Kind
	}
	var steps []step
	var changeTracker changeTracker
	var counts tally
	err := db.replay(catalog, oldestFirst, nil, func(when runTime, marks []mark) error {
		eachTest(marks, func(series int, repeats []mark) {
			if series == timeline.Test.Series {
				counts.add(repeats)
				changeTracker.add(when.run, repeats)
				steps = append(steps, step{when.run, changeTracker.close(true).kind})
			}
		})
		return nil
	})
	if err != nil {
		return err
	}
	timeline.Runs = len(steps)
	timeline.Summary, timeline.Total = counts.counts()
	slices.Reverse(steps)
	names := db.runNames()
	for _, step := range pageOf(steps, p) {
		entry := Entry{RunRef: names.of(step.run), Change: step.change}
		err := db.c.each("SELECT "+outcomeColumns+" FROM results WHERE run = ? AND test = ? ORDER BY repeat DESC",
			[]any{step.run, timeline.Test.Series}, entry.columns(), func() error {
				timeline.Entries = append(timeline.Entries, entry)
				entry.Change = ""
				return nil
			})
		if err != nil {
			return err
		}
	}
	return names.err
}

// Known is what a run wants to know of a test before it starts.
type Known struct {
	Failed   bool          // its last result that was not skipped would fail a run: by its verdict, or under --fail-on
	Duration time.Duration // of its last result that ran to the end, with its retries
}

// Latest looks back this far, so that it stays quick however long the history is.
const (
	latestRuns    = 500
	latestResults = 100_000
)

// Latest returns what is known of the tests that ran recently, by evidence.Test.Key with Repeat 0.
func (db *DB) Latest() (map[string]Known, error) {
	latest := map[string]Known{}
	err := db.read(func() error {
		catalog, err := db.catalog()
		if err != nil {
			return err
		}
		db.remember(catalog)
		seen := make([]bool, len(catalog))
		runs, results, finished := 0, 0, 0
		return db.replay(catalog, newestFirst, nil, func(when runTime, marks []mark) error {
			refused, err := db.refusedPasses(when.run)
			if err != nil {
				return err
			}
			eachTest(marks, func(series int, repeats []mark) {
				if seen[series] {
					return
				}
				key, speaker := catalog[series].Key(), worst(repeats)
				failed := refused[series] || slices.ContainsFunc(repeats, func(m mark) bool { return m.verdict().ExitCode() != 0 })
				if speaker.ran() {
					seen[series], finished = true, finished+1
					latest[key] = Known{failed || latest[key].Failed, time.Duration(speaker.duration) * time.Millisecond}
				} else if failed { // interrupted: an earlier run gives the duration, but its pass does not count
					latest[key] = Known{Failed: true}
				}
			})
			runs, results = runs+1, results+len(marks)
			if finished == len(catalog)-1 || runs >= latestRuns || results >= latestResults {
				return errEnough
			}
			return nil
		})
	})
	return latest, err
}

// refusedPasses returns the tests of a run that passed, and failed the run all the same.
func (db *DB) refusedPasses(run int64) (map[int]bool, error) {
	refused := map[int]bool{}
	var series int
	return refused, db.c.each(`SELECT test FROM runs JOIN results ON run = id
		WHERE id = ? AND exit_code IS NOT 0 AND instr(message, ?) = 1`, []any{run, refusedPass}, []any{&series}, func() error {
		refused[series] = true
		return nil
	})
}
