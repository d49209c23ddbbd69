package history

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"retrial/evidence"
)

// Test is one test on one browser and device, under the name that it had last.
type Test struct {
	// Series is its number in this database. Links that must outlive the database use ID, Browser and Device.
	Series  int      `json:"series"`
	ID      string   `json:"id"`
	File    string   `json:"file"`
	Suite   []string `json:"suite,omitempty"`
	Name    string   `json:"name"`
	Browser string   `json:"browser"` // empty while the test is known from other tools' JUnit files alone
	Device  string   `json:"device"`
}

// Key is the key of the same test in a run: evidence.Test.Key with Repeat 0.
func (t Test) Key() string {
	return evidence.Test{ID: t.ID, Browser: t.Browser, Device: t.Device}.Key()
}

// Title is the file, the groups and the name.
func (t Test) Title() string {
	return strings.TrimPrefix(evidence.TestID(t.File, t.Suite, t.Name), " › ")
}

// Where is the browser and the device, as far as they are known.
func (t Test) Where() string {
	if t.Browser == "" || t.Device == "" || t.Device == "desktop" || t.Device == t.Browser {
		return cmp.Or(t.Browser, t.Device)
	}
	return t.Browser + "/" + t.Device
}

// Label is the title and where the test ran, which tells it from every other.
func (t Test) Label() string {
	if t.Where() == "" {
		return t.Title()
	}
	return t.Title() + " [" + t.Where() + "]"
}

func compareTests(a, b *Test) int {
	if c := strings.Compare(a.File, b.File); c != 0 {
		return c
	}
	return cmp.Or(slices.Compare(a.Suite, b.Suite), strings.Compare(a.Name, b.Name), a.Series-b.Series)
}

const titleSeparator = "\x1f"

func splitTitles(joined string) []string {
	if joined == "" {
		return nil
	}
	return strings.Split(joined, titleSeparator)
}

type seriesKey struct{ id, device, browser string }

// series is a row of the table of tests.
type series struct {
	Test
	firstAt int64
}

// readSeries visits the tests that a condition selects.
func (db *DB) readSeries(where string, args []any, visit func(*series)) error {
	var s series
	var suite string
	return db.c.each("SELECT id, identity, device, browser, file, suite, name, first_at FROM tests "+where, args,
		[]any{&s.Series, &s.ID, &s.Device, &s.Browser, &s.File, &suite, &s.Name, &s.firstAt}, func() error {
			copied := s
			copied.Suite = splitTitles(suite)
			visit(&copied)
			return nil
		})
}

// catalog returns every test, at the index of its series number. Numbers that are not in use hold nil.
func (db *DB) catalog() ([]*series, error) {
	var all []*series
	err := db.readSeries("ORDER BY id", nil, func(s *series) {
		all = append(append(all, make([]*series, s.Series-len(all))...), s)
	})
	return all, err
}

// remember spares the writes that follow a look-up each.
func (db *DB) remember(catalog []*series) {
	for _, s := range catalog {
		if s != nil && s.Browser != "" {
			db.known[seriesKey{s.ID, s.Device, s.Browser}] = s
		}
	}
}

// findSeries looks a test up; it returns nil for a new one. JUnit files do not name the browser, so a test with
// none is the same as the only one with its id and device, in whichever order the two arrive.
func (db *DB) findSeries(t evidence.Test) (*series, error) {
	if s := db.known[seriesKey{t.ID, t.Device, t.Browser}]; s != nil {
		return s, nil
	}
	var found []*series
	err := db.readSeries("WHERE identity = ? AND device = ?", []any{t.ID, t.Device}, func(s *series) {
		found = append(found, s)
	})
	if i := slices.IndexFunc(found, func(s *series) bool { return s.Browser == t.Browser }); i >= 0 {
		return found[i], err
	}
	if len(found) == 1 && (t.Browser == "" || found[0].Browser == "") {
		return found[0], err
	}
	return nil, err
}

// seriesOf returns the number of a test that ran at a given time, and keeps its row up to date.
func (db *DB) seriesOf(t evidence.Test, at int64) (int, error) {
	s, err := db.findSeries(t)
	if err != nil {
		return 0, err
	}
	if s == nil {
		s = &series{Test{0, t.ID, t.File, t.Suite, t.Name, t.Browser, t.Device}, at}
		err = db.c.one(`INSERT INTO tests (identity, device, browser, file, suite, name, first_at)
			VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			[]any{t.ID, t.Device, t.Browser, t.File, strings.Join(t.Suite, titleSeparator), t.Name, at}, &s.Series)
	} else {
		err = errors.Join(db.widen(s, t.Browser, at), db.rename(s, t, at))
	}
	if t.Browser != "" {
		db.known[seriesKey{t.ID, t.Device, t.Browser}] = s
	}
	return s.Series, err
}

// widen records a browser that was unknown, and a run before the first.
func (db *DB) widen(s *series, browser string, at int64) error {
	if at >= s.firstAt && (s.Browser != "" || browser == "") {
		return nil
	}
	s.Browser, s.firstAt = cmp.Or(s.Browser, browser), min(s.firstAt, at)
	_, err := db.c.exec("UPDATE tests SET browser = ?, first_at = min(first_at, ?) WHERE id = ?", s.Browser, at, s.Series)
	return err
}

// rename gives a test the name that it has in this run, unless a later run holds it.
func (db *DB) rename(s *series, t evidence.Test, at int64) error {
	if s.Name == t.Name && s.File == t.File && slices.Equal(s.Suite, t.Suite) {
		return nil
	}
	err := db.c.one(`SELECT 1 FROM runs CROSS JOIN results ON run = runs.id AND test = ? WHERE runs.started_at > ? LIMIT 1`,
		[]any{s.Series, at}, new(int))
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	s.File, s.Suite, s.Name = t.File, t.Suite, t.Name
	_, err = db.c.exec("UPDATE tests SET file = ?, suite = ?, name = ? WHERE id = ?",
		t.File, strings.Join(t.Suite, titleSeparator), t.Name, s.Series)
	return err
}

// search holds the words that must all occur, in any letter case.
type search []string

func newSearch(text string) search { return strings.Fields(strings.ToLower(text)) }

func (words search) finds(t *Test, more ...string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join(append(more, t.ID, t.Title(), t.Browser, t.Device), " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
