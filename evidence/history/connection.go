package history

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// patience is how long to wait for another process that is writing.
const patience = 15 * time.Second

// connection is one SQLite connection that prepares each statement once.
type connection struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

// fileURI escapes a path, so that ?, # and % in it mean nothing to SQLite.
func fileURI(path, query string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // C:/ needs one too
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String()
}

func connect(uri string) (*connection, error) {
	pool, err := sql.Open("sqlite", uri)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &connection{pool, conn, map[string]*sql.Stmt{}}, nil
}

func (c *connection) close() error {
	for _, statement := range c.statements {
		statement.Close()
	}
	return errors.Join(c.conn.Close(), c.pool.Close())
}

func (c *connection) prepare(query string) (*sql.Stmt, error) {
	if statement := c.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := c.conn.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

// script runs statements that take no arguments and are not worth keeping.
func (c *connection) script(statements string) error {
	_, err := c.conn.ExecContext(context.Background(), statements)
	return err
}

// exec runs a statement and counts the rows that it changed.
func (c *connection) exec(query string, args ...any) (int, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// one reads a single row, or returns sql.ErrNoRows.
func (c *connection) one(query string, args []any, into ...any) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	return statement.QueryRow(args...).Scan(into...)
}

// errEnough ends a call of each early, without an error.
var errEnough = errors.New("enough")

// each scans every row into the same destinations, and calls visit after each.
func (c *connection) each(query string, args, into []any, visit func() error) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

func (c *connection) transact(begin string, work func() error) error {
	if _, err := c.exec(begin); err != nil {
		return err
	}
	err := work()
	if err == nil {
		_, err = c.exec("COMMIT")
	}
	if err != nil {
		_, _ = c.exec("ROLLBACK") // SQLite has already rolled back after some errors
	}
	return err
}

// hasCode reports whether err is one of these primary result codes of SQLite.
func hasCode(err error, codes ...int) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		for _, code := range codes {
			if e.Code()&0xff == code {
				return true
			}
		}
	}
	return false
}

// whileBusy repeats an operation for which SQLite does not wait by itself.
func whileBusy(operation func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		if err := operation(); !hasCode(err, sqlite3.SQLITE_BUSY) || time.Now().After(deadline) {
			return err
		}
	}
}

// setJournal waits for the lock that the change needs, which SQLite does not.
func (c *connection) setJournal(mode string) error {
	return whileBusy(func() error { return c.script("PRAGMA journal_mode = " + mode) })
}

// useRollbackJournal is for a shared volume. A write-ahead log is indexed in memory that the processes share, so
// two machines would corrupt it. This journal needs only file locks, and each write has to reach the server.
func (c *connection) useRollbackJournal() error {
	return errors.Join(c.setJournal("DELETE"), c.script("PRAGMA synchronous = NORMAL"))
}
