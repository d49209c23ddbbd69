package history

import (
	_ "embed"
	"fmt"
)

// applicationID marks a SQLite file as ours. It spells "rtrl".
const applicationID = 0x7274726c

//go:embed schema/1.sql
var schema1 string

// migrations[n] takes a database from version n to version n+1. A released step is never edited: add another.
var migrations = []string{schema1}

// version reads the schema version, and refuses a file that is not ours or that is newer than latest.
func (c *connection) version(latest int) (int, error) {
	var id, version, objects int
	err := c.one(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`, nil, &id, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case version > latest:
		return 0, fmt.Errorf("%w (its format is %d, and this one reads up to %d)", ErrNewer, version, latest)
	case id != applicationID && (objects > 0 || version != 0), version < 0:
		return 0, fmt.Errorf("%w (it is another program's database)", ErrDamaged)
	}
	return version, nil
}

// migrate applies the steps that are missing, all or none.
func (c *connection) migrate(steps []string) error {
	return c.transact("BEGIN IMMEDIATE", func() error {
		version, err := c.version(len(steps)) // again: another process may have come first
		if err != nil {
			return err
		}
		for _, step := range steps[version:] {
			if err := c.script(step); err != nil {
				return err
			}
		}
		return c.script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps)))
	})
}
