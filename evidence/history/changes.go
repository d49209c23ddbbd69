package history

import (
	"cmp"
	"slices"

	"retrial/classify"
)

// Change is something that happened to a test.
type Change struct {
	Kind      Kind             `json:"kind"`
	Test      Test             `json:"test"`
	Run       string           `json:"run"` // the run that Verdict, Signature and Message are from
	Verdict   classify.Verdict `json:"verdict"`
	Signature string           `json:"signature,omitempty"`
	Message   string           `json:"message,omitempty"`
	// Since is the run in which it broke. Only trends give it.
	Since RunRef `json:"since,omitzero"`
	// DurationMS and UsualMS are set for Slower.
	DurationMS int64 `json:"duration_ms,omitempty"`
	UsualMS    int64 `json:"usual_ms,omitempty"`
}

// Title names the test that changed.
func (c Change) Title() string { return c.Test.Label() }

// rawChange is a change before its names are looked up.
type rawChange struct {
	periodChange
	test       *Test
	verdict    classify.Verdict
	run, since int64
}

func (c *changeTracker) rawChange(test *Test, s periodChange) rawChange {
	seen := rawChange{periodChange: s, test: test, verdict: c.last.verdict(), run: c.lastRun}
	if s.kind != Slower {
		seen.since = c.since
	}
	return seen
}

// describe sorts raw changes by kind and name, and makes changes of the first few of each kind; 0 means all.
func (db *DB) describe(found []rawChange, few int, names *runNames) ([]Change, error) {
	order := Kinds()
	slices.SortFunc(found, func(a, b rawChange) int {
		return cmp.Or(slices.Index(order, a.kind)-slices.Index(order, b.kind), compareTests(a.test, b.test))
	})
	changes := []Change{}
	for i, s := range found {
		if few > 0 && i >= few && found[i-few].kind == s.kind {
			continue
		}
		c := Change{Kind: s.kind, Test: *s.test, Run: names.of(s.run).ID, Verdict: s.verdict,
			DurationMS: int64(s.took), UsualMS: int64(s.usual)}
		if s.since != 0 {
			c.Since = names.of(s.since)
		}
		if s.kind != Recovered && s.kind != Slower {
			err := db.c.one("SELECT signature, message FROM results WHERE run = ? AND test = ? AND verdict = ?",
				[]any{s.run, s.test.Series, string(s.verdict)}, &c.Signature, &c.Message)
			if err != nil {
				return nil, err
			}
		}
		changes = append(changes, c)
	}
	return changes, names.err
}

// Changes says how each test of a run differs from its own results before. All kinds but StillBroken are news.
func (db *DB) Changes(runID string) (changes []Change, err error) {
	err = db.read(func() error {
		when, err := db.runTimeOf(runID)
		if err != nil {
			return err
		}
		catalog, err := db.catalog()
		if err != nil {
			return err
		}
		var marks []mark
		err = db.replay(catalog, "WHERE id = ?", []any{when.run}, func(_ runTime, these []mark) error {
			marks = slices.Clone(these)
			return nil
		})
		if err != nil {
			return err
		}
		trackers, err := db.trackersBefore(catalog, when, marks)
		if err != nil {
			return err
		}
		var found []rawChange
		eachTest(marks, func(series int, repeats []mark) {
			c := &trackers[series]
			c.add(when.run, repeats)
			if s := c.close(true); s.kind != "" {
				c.since = 0
				found = append(found, c.rawChange(&catalog[series].Test, s))
			}
		})
		changes, err = db.describe(found, 0, db.runNames())
		return err
	})
	return changes, err
}

// trackersBefore goes back from a run only until it knows enough of that run's tests, since every run ends with it.
func (db *DB) trackersBefore(catalog []*series, when runTime, marks []mark) ([]changeTracker, error) {
	trackers := make([]changeTracker, len(catalog))
	needs := make([]int, len(catalog)) // the size of the baseline that a test needs
	var waiting []int
	eachTest(marks, func(series int, repeats []mark) {
		if m := worst(repeats); m.passed() || m.broken() {
			waiting = append(waiting, series)
			if m.passed() && slices.ContainsFunc(repeats, mark.clean) {
				needs[series] = baselineSize
			}
		}
	})
	err := db.replay(catalog, backFromRun, []any{when.at, when.run}, func(then runTime, marks []mark) error {
		eachTest(marks, func(series int, repeats []mark) {
			c := &trackers[series]
			if m := worst(repeats); c.lastRun == 0 && (m.passed() || m.broken()) {
				c.last, c.lastRun = m, then.run
			}
			for _, m := range slices.Backward(repeats) {
				if m.clean() && len(c.baseline) < needs[series] {
					c.baseline = append(c.baseline, m.duration) // backwards, which a comparison does not mind
				}
			}
		})
		for ; len(waiting) > 0; waiting = waiting[1:] {
			series := waiting[0]
			if c := &trackers[series]; then.at >= catalog[series].firstAt && (c.lastRun == 0 || len(c.baseline) < needs[series]) {
				return nil
			}
		}
		return errEnough
	})
	return trackers, err
}
