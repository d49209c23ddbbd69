package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retrial/classify"
)

// Period is the span of one bucket of a trend.
type Period string

// The periods. A week begins on Monday.
const (
	ByRun  Period = "run"
	ByDay  Period = "day"
	ByWeek Period = "week"
)

// TrendQuery selects trends. Its zero value gives the last 30 runs.
type TrendQuery struct {
	By         Period
	Last       int            // how many buckets; 0 means 30
	Branch     string         // only this branch's runs
	Location   *time.Location // where days begin; nil means the local zone
	MaxChanges int            // how many changes of each kind a bucket lists; 0 means all
}

// Bucket is a run, or the runs of a day or a week.
type Bucket struct {
	Start      time.Time                `json:"start"`
	LastRun    RunRef                   `json:"last_run"`
	Runs       int                      `json:"runs"`
	Total      int                      `json:"total"`
	Summary    map[classify.Verdict]int `json:"summary"`
	DurationMS int64                    `json:"duration_ms"`  // the wall time of its mean run
	TestTimeMS int64                    `json:"test_time_ms"` // the time of all its results together
	// ChangeCounts counts tests, each under its last change in the bucket, however few Changes lists.
	ChangeCounts map[Kind]int `json:"change_counts"`
	Changes      []Change     `json:"changes"`
}

// Trends returns the last buckets that hold a run, oldest first.
func (db *DB) Trends(q TrendQuery) (buckets []Bucket, err error) {
	q.By, q.Last, q.Location = cmp.Or(q.By, ByRun), cmp.Or(max(q.Last, 0), 30), cmp.Or(q.Location, time.Local)
	if !slices.Contains([]Period{ByRun, ByDay, ByWeek}, q.By) {
		return nil, fmt.Errorf("%q is not a period; use run, day or week", q.By)
	}
	err = db.read(func() error {
		t := trend{db: db, q: q, names: db.runNames(), buckets: []Bucket{}}
		err := t.build()
		buckets = t.buckets
		return err
	})
	return buckets, err
}

// periodStart returns the start of the day or week around a time.
func (q TrendQuery) periodStart(at int64) int64 {
	t := time.UnixMilli(at).In(q.Location)
	year, month, day := t.Date()
	if q.By == ByWeek {
		day -= (int(t.Weekday()) + 6) % 7
	}
	start := time.Date(year, month, day, 0, 0, 0, 0, q.Location)
	if start.Hour() == 23 { // the clocks skipped this midnight
		start = start.Add(time.Hour)
	}
	return min(start.UnixMilli(), at)
}

// trend replays the history into buckets. The runs before the first only set the scene.
type trend struct {
	db       *DB
	q        TrendQuery
	names    *runNames
	catalog  []*series
	trackers []changeTracker
	buckets  []Bucket

	plans    []bucketPlan // the buckets to come
	open     *bucketPlan
	counts   tally
	testTime int64
	touched  []int // the series that have a result in the open period
	inPeriod []bool
}

type bucketPlan struct {
	start, wallTime int64
	first, last     int64 // runs
	runs            int
}

// plan goes back from the last run until it has enough buckets.
func (t *trend) plan() error {
	var when runTime
	var duration int64
	err := t.db.c.each("SELECT id, started_at, duration_ms FROM runs WHERE ?1 = '' OR branch = ?1 "+newestFirst,
		[]any{t.q.Branch}, []any{&when.run, &when.at, &duration}, func() error {
			if t.q.By == ByRun || len(t.plans) == 0 || when.at < t.plans[len(t.plans)-1].start {
				if len(t.plans) == t.q.Last {
					return errEnough
				}
				start := when.at
				if t.q.By != ByRun {
					start = t.q.periodStart(when.at)
				}
				t.plans = append(t.plans, bucketPlan{start: start, last: when.run})
			}
			p := &t.plans[len(t.plans)-1]
			p.first, p.runs, p.wallTime = when.run, p.runs+1, p.wallTime+duration
			return nil
		})
	slices.Reverse(t.plans)
	return err
}

func (t *trend) build() (err error) {
	if t.catalog, err = t.db.catalog(); err != nil {
		return err
	}
	if err := t.plan(); err != nil {
		return err
	}
	t.trackers, t.inPeriod = make([]changeTracker, len(t.catalog)), make([]bool, len(t.catalog))
	order, args := oldestFirst, []any(nil)
	if t.q.Branch != "" {
		order, args = onBranch, []any{t.q.Branch}
	}
	return t.db.replay(t.catalog, order, args, t.addRun)
}

func (t *trend) addRun(when runTime, marks []mark) error {
	if len(t.plans) > 0 && when.run == t.plans[0].first {
		t.open, t.plans = &t.plans[0], t.plans[1:]
	}
	eachTest(marks, func(series int, repeats []mark) {
		t.trackers[series].add(when.run, repeats)
		if t.open == nil {
			t.trackers[series].close(false)
		} else if !t.inPeriod[series] {
			t.inPeriod[series], t.touched = true, append(t.touched, series)
		}
	})
	if t.open == nil {
		return nil
	}
	t.counts.add(marks)
	for _, m := range marks {
		t.testTime += int64(m.duration)
	}
	if when.run == t.open.last {
		return t.closeBucket()
	}
	return nil
}

func (t *trend) closeBucket() (err error) {
	b := Bucket{Start: time.UnixMilli(t.open.start).In(t.q.Location), LastRun: t.names.of(t.open.last), Runs: t.open.runs,
		DurationMS: t.open.wallTime / int64(t.open.runs), TestTimeMS: t.testTime, ChangeCounts: map[Kind]int{}}
	b.Summary, b.Total = t.counts.counts()
	var found []rawChange
	for _, series := range t.touched {
		t.inPeriod[series] = false
		if s := t.trackers[series].close(true); s.kind != "" {
			b.ChangeCounts[s.kind]++
			found = append(found, t.trackers[series].rawChange(&t.catalog[series].Test, s))
		}
	}
	b.Changes, err = t.db.describe(found, t.q.MaxChanges, t.names)
	t.buckets, t.counts, t.testTime, t.touched = append(t.buckets, b), tally{}, 0, t.touched[:0]
	return err
}
