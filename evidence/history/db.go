// Package history keeps one row for each result of each run, in SQLite, and answers what changed and which tests
// to distrust.
//
// Nothing derived is stored but a packed copy of each run's results. Trends, strips and the ranking are replayed from
// those copies in time order when they are asked for, so it does not matter in which order runs arrive.
package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the database's name in the state folder.
const FileName = "history.db"

// The errors that callers tell apart.
var (
	ErrNotFound = errors.New("not in the history")
	ErrDamaged  = errors.New("it is damaged")
	ErrNewer    = errors.New("a newer retrial wrote it")
)

// checkedSize is the size up to which Open checks every page. A larger file would slow down each run's start.
const checkedSize = 256 << 10

// checkpointEvery is how many writes the log holds before it is moved into the file, and its space used again.
// Each adds a page or more, which Close would have to sync.
const checkpointEvery = 200

// DB is the history of one state folder. It is safe for concurrent use, and by several processes.
type DB struct {
	dir string

	mu      sync.Mutex
	c       *connection
	known   map[seriesKey]*series // the tests that this process has read or written
	live    liveRun
	writes  int
	refusal error // once set, nothing more is read or written
}

// Open opens the history in a state folder for reading and writing, and creates both if need be.
// A damaged or newer database is left as it is, with ErrDamaged or ErrNewer.
func Open(stateDir string) (*DB, error) { return open(stateDir, migrations) }

func open(stateDir string, steps []string) (*DB, error) {
	dir, err := filepath.Abs(stateDir)
	if err != nil {
		return nil, err
	}
	db := &DB{dir: dir, known: map[seriesKey]*series{}}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, db.explain(err)
	}
	// Closing a writer folds a leftover log into the file, so a reader has to look first.
	if db.hasLog() {
		c, _, err := db.inspect("mode=ro", len(steps))
		if err == nil {
			c.close()
		} else if err = db.explain(err); db.refusal != nil {
			return nil, err
		}
	}
	// Writes go to the log with no fsync, which survives a kill. Close syncs the log before it touches the file.
	c, version, err := db.inspect("_pragma=synchronous(OFF)&_pragma=wal_autocheckpoint(0)", len(steps))
	if err != nil {
		return nil, db.explain(err)
	}
	if onNetwork(dir) {
		err = c.useRollbackJournal()
	} else if version < len(steps) {
		err = c.setJournal("WAL")
	}
	if err == nil && version < len(steps) {
		err = c.migrate(steps)
	}
	if err != nil {
		c.close()
		return nil, db.explain(err)
	}
	db.c = c
	return db, nil
}

// OpenReadOnly opens the history for queries, and creates nothing. Where there is none yet it gives an empty one,
// which stays empty: a server should open the history for each request.
func OpenReadOnly(stateDir string) (*DB, error) {
	dir, err := filepath.Abs(stateDir)
	if err != nil {
		return nil, err
	}
	db := &DB{dir: dir, known: map[seriesKey]*series{}}
	if db.c, err = db.reader(); err != nil {
		return nil, db.explain(err)
	}
	return db, nil
}

func (db *DB) reader() (*connection, error) {
	info, err := os.Stat(db.path())
	if errors.Is(err, fs.ErrNotExist) {
		return emptyHistory()
	} else if err != nil {
		return nil, err
	}
	// A connection in mode ro would leave the log files that it made behind; one in mode rw removes them.
	const frozen = "mode=ro&immutable=1"
	options := "mode=rw&_pragma=query_only(1)"
	if db.hasLog() {
		options = "mode=ro"
	} else if info.Mode().Perm()&0o200 == 0 {
		options = frozen
	}
	c, version, err := db.inspect(options, len(migrations))
	if hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY) && !db.hasLog() { // a read-only folder
		c, version, err = db.inspect(frozen, len(migrations))
	}
	if err != nil || version == len(migrations) {
		return c, err
	}
	c.close()
	if version == 0 { // another process is creating it
		return emptyHistory()
	}
	return nil, errors.New("an older retrial wrote it; the next run upgrades it")
}

func emptyHistory() (*connection, error) {
	c, err := connect(":memory:")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(c.migrate(migrations), c.script("PRAGMA query_only = 1")); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// inspect connects, and returns the version of a database that is fit for use.
func (db *DB) inspect(options string, latest int) (c *connection, version int, err error) {
	var size int64
	if info, err := os.Stat(db.path()); err == nil {
		size = info.Size()
	}
	if size == 1 { // SQLite would take it for empty
		return nil, 0, fmt.Errorf("%w (it is not a database)", ErrDamaged)
	}
	uri := fileURI(db.path(), fmt.Sprintf("_pragma=busy_timeout(%d)&%s", patience.Milliseconds(), options))
	err = whileBusy(func() error {
		if c, err = connect(uri); err != nil {
			return err
		}
		if version, err = c.version(latest); err == nil && version > 0 && size <= checkedSize && !db.hasLargeLog() {
			err = c.check()
		}
		if err != nil {
			c.close()
		}
		return err
	})
	return c, version, err
}

func (c *connection) check() error {
	var answer string
	if err := c.one("PRAGMA quick_check(1)", nil, &answer); err != nil || answer == "ok" {
		return err
	}
	return fmt.Errorf("%w (it fails SQLite's integrity check)", ErrDamaged)
}

func (db *DB) path() string { return filepath.Join(db.dir, FileName) }

func (db *DB) hasLog() bool {
	_, err := os.Stat(db.path() + "-wal")
	return err == nil
}

func (db *DB) hasLargeLog() bool {
	info, err := os.Stat(db.path() + "-wal")
	return err == nil && info.Size() > 16*checkedSize
}

// Close makes what was saved durable, and releases the database.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.c == nil {
		return nil
	}
	err := db.c.script("PRAGMA synchronous = NORMAL")
	if db.refusal != nil {
		err = nil
	} else if err == nil && db.writes > 0 { // closing does this only when no other process has the database open
		err = db.c.script("PRAGMA wal_checkpoint(PASSIVE)")
	}
	err = db.explain(errors.Join(err, db.c.close()))
	db.c, db.refusal = nil, errors.New("the history is closed")
	return err
}

// read runs queries on one snapshot.
func (db *DB) read(work func() error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.refusal != nil {
		return db.refusal
	}
	return db.explain(db.c.transact("BEGIN", work))
}

// write stores all that work does, or nothing.
func (db *DB) write(work func() error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.refusal != nil {
		return db.refusal
	}
	err := db.c.transact("BEGIN IMMEDIATE", work)
	if err != nil {
		// They may hold what was rolled back.
		clear(db.known)
		db.live = liveRun{}
	} else if db.writes++; db.writes%checkpointEvery == 0 {
		err = db.c.script("PRAGMA synchronous = NORMAL; PRAGMA wal_checkpoint(PASSIVE); PRAGMA synchronous = OFF")
	}
	return db.explain(err)
}

// explain names the file and the fix, and remembers damage, so that nothing is written after it was seen.
func (db *DB) explain(err error) error {
	if hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) {
		err = fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	const prefix = "cannot use the history in %s: %w"
	switch {
	case err == nil, errors.Is(err, ErrNotFound):
		return err
	case errors.Is(err, ErrDamaged):
		db.refusal = fmt.Errorf(prefix+"; restore it, or move it away to start a new history", db.path(), err)
		return db.refusal
	case errors.Is(err, ErrNewer):
		db.refusal = fmt.Errorf(prefix+"; upgrade retrial, or choose another --state-dir", db.path(), err)
		return db.refusal
	}
	return fmt.Errorf(prefix, db.path(), err)
}
