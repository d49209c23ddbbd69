package history

import (
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"retrial/classify"
)

// verdictCodes gives each verdict its number in a packed run. The order is part of the stored format.
var verdictCodes = [...]classify.Verdict{
	classify.Secure, classify.AutoRecover, classify.Flaky, classify.Breached, classify.BreachedFlaky,
	classify.HarnessError, classify.Crashed, classify.Blocked, classify.NotReachable, classify.TimedOut,
	classify.KnownIssue, classify.UnexpectedPass, classify.Skipped, classify.Interrupted,
}

const (
	verdictMask     = 0x1f
	firstFailedFlag = 0x20
)

// mark is as much of a result as trends, strips and the ranking need.
type mark struct {
	series   int32
	duration int32 // in milliseconds
	flags    byte
}

func newMark(series int, verdict classify.Verdict, firstFailed bool, duration int64) (mark, error) {
	code := slices.Index(verdictCodes[:], verdict)
	if code < 0 {
		return mark{}, fmt.Errorf("%q is not a verdict", verdict)
	}
	if firstFailed {
		code |= firstFailedFlag
	}
	return mark{int32(series), int32(min(max(duration, 0), math.MaxInt32)), byte(code)}, nil
}

func (m mark) verdict() classify.Verdict { return verdictCodes[m.flags&verdictMask] }
func (m mark) firstFailed() bool         { return m.flags&firstFailedFlag != 0 }

// passed and broken are the two standings that a test can have. Any other result leaves its standing as it was.
func (m mark) passed() bool { return standings[m.flags&verdictMask].passed }
func (m mark) broken() bool { return standings[m.flags&verdictMask].broken }

// standings holds classify's answers by verdict code, because a query asks them of millions of results.
var standings = func() (table [len(verdictCodes)]struct{ passed, broken bool }) {
	for code, v := range verdictCodes {
		table[code].passed, table[code].broken = v.Passed(), v.Broken()
	}
	return table
}()

// clean is a pass at the first attempt with nothing healed: the only kind whose duration can be compared.
func (m mark) clean() bool { return m.flags == 0 }

// pack encodes marks that are sorted by series: the step to each series, its flags and its duration.
func pack(marks []mark) []byte {
	packed, previous := make([]byte, 0, 4*len(marks)), int32(0)
	for _, m := range marks {
		packed = append(binary.AppendUvarint(packed, uint64(m.series-previous)), m.flags)
		packed, previous = binary.AppendUvarint(packed, uint64(m.duration)), m.series
	}
	return packed
}

var errBadPacking = fmt.Errorf("%w (a run's results cannot be read)", ErrDamaged)

// unpack appends the marks of a packed run.
func unpack(marks []mark, packed []byte) ([]mark, error) {
	var series uint64
	for len(packed) > 0 {
		step, n := binary.Uvarint(packed)
		if n <= 0 || n >= len(packed) || step > math.MaxInt32-series || int(packed[n]&verdictMask) >= len(verdictCodes) {
			return nil, errBadPacking
		}
		duration, m := binary.Uvarint(packed[n+1:])
		if m <= 0 || duration > math.MaxInt32 {
			return nil, errBadPacking
		}
		series += step
		marks, packed = append(marks, mark{int32(series), int32(duration), packed[n]}), packed[n+1+m:]
	}
	return marks, nil
}

// marksOf appends a run's marks: from its packed copy, or from its rows while that is stale.
func (db *DB) marksOf(marks []mark, run int64, packed []byte, fresh bool) ([]mark, error) {
	if fresh {
		return unpack(marks, packed)
	}
	var series int
	var verdict string
	var firstFailed bool
	var duration int64
	err := db.c.each("SELECT test, verdict, first_failed, duration_ms FROM results WHERE run = ? ORDER BY test, repeat",
		[]any{run}, []any{&series, &verdict, &firstFailed, &duration}, func() error {
			m, err := newMark(series, classify.Verdict(verdict), firstFailed, duration)
			marks = append(marks, m)
			return err
		})
	return marks, err
}

// packStale renews the packed copy of every run that lacks one, which takes in runs that were killed.
func (db *DB) packStale() error {
	var stale []int64
	var run int64
	err := db.c.each("SELECT id FROM runs WHERE packed IS NULL", nil, []any{&run}, func() error {
		stale = append(stale, run)
		return nil
	})
	if err != nil {
		return err
	}
	for _, run := range stale {
		marks, err := db.marksOf(nil, run, nil, false)
		if err != nil {
			return err
		}
		if _, err := db.c.exec("UPDATE runs SET packed = coalesce(?, x'') WHERE id = ?", pack(marks), run); err != nil {
			return err
		}
	}
	return nil
}

// runTime is a run's place in time. Runs that started together are in the order in which they were stored.
type runTime struct{ at, run int64 }

// The orders in which replay can go. Those with a parameter take a branch, or a runTime.
const (
	oldestFirst = "ORDER BY started_at, id"
	newestFirst = "ORDER BY started_at DESC, id DESC"
	onBranch    = "WHERE branch = ? " + oldestFirst
	backFromRun = "WHERE (started_at, id) < (?, ?) " + newestFirst
)

// replay visits runs with their marks, which are sorted by series and are valid only during the call.
// visit may return errEnough.
func (db *DB) replay(catalog []*series, order string, args []any, visit func(runTime, []mark) error) error {
	var when runTime
	var packed sql.RawBytes
	var fresh bool
	var marks []mark
	return db.c.each("SELECT id, started_at, packed, packed IS NOT NULL FROM runs "+order, args,
		[]any{&when.run, &when.at, &packed, &fresh}, func() (err error) {
			if marks, err = db.marksOf(marks[:0], when.run, packed, fresh); err != nil {
				return err
			}
			if err := checkMarks(catalog, marks); err != nil {
				return err
			}
			return visit(when, marks)
		})
}

func checkMarks(catalog []*series, marks []mark) error {
	for _, m := range marks {
		if int(m.series) >= len(catalog) || catalog[m.series] == nil {
			return fmt.Errorf("%w (a result belongs to no test)", ErrDamaged)
		}
	}
	return nil
}

// eachTest visits the marks of one test at a time: one, or several under --repeat-each.
func eachTest(marks []mark, visit func(series int, repeats []mark)) {
	for start, end := 0, 0; start < len(marks); start = end {
		for end = start + 1; end < len(marks) && marks[end].series == marks[start].series; {
			end++
		}
		visit(int(marks[start].series), marks[start:end])
	}
}

// worst is the repeat that speaks for a test in a run.
func worst(repeats []mark) mark {
	chosen := repeats[0]
	for _, m := range repeats[1:] {
		if order := classify.RepresentativeFirst(m.verdict(), chosen.verdict()); order < 0 || order == 0 && m.firstFailed() {
			chosen = m
		}
	}
	return chosen
}

func (m mark) ran() bool { return m.verdict().Ran() }

// tally counts verdicts.
type tally [len(verdictCodes)]int

func (t *tally) add(marks []mark) {
	for _, m := range marks {
		t[m.flags&verdictMask]++
	}
}

func (t *tally) counts() (counts map[classify.Verdict]int, total int) {
	counts = map[classify.Verdict]int{}
	for code, n := range t {
		if n > 0 {
			counts[verdictCodes[code]] = n
			total += n
		}
	}
	return counts, total
}
