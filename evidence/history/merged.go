package history

import (
	"database/sql"
	"errors"

	"retrial/evidence"
)

// isMerged reports whether a run has nothing to add: it is a part of a merged run, a merged run that is stored,
// or a merge of only some of another's parts.
func (db *DB) isMerged(run evidence.Run) (bool, error) {
	if into, err := db.mergedInto(run.ID); into != "" || err != nil || len(run.MergedFrom) == 0 {
		return into != "", err
	}
	if _, err := db.runTimeOf(run.ID); !errors.Is(err, ErrNotFound) {
		return true, err
	}
	var holder string
	for _, part := range run.MergedFrom {
		into, err := db.mergedInto(part)
		if into == "" || holder != "" && into != holder || err != nil {
			return false, err
		}
		holder = into
	}
	parts, err := db.partsOf(holder)
	return parts > len(run.MergedFrom), err
}

func (db *DB) partsOf(name string) (parts int, err error) {
	err = db.c.one("SELECT count(*) FROM merged WHERE into_name = ?", []any{name}, &parts)
	return parts, err
}

func (db *DB) mergedInto(name string) (into string, err error) {
	err = db.c.one("SELECT into_name FROM merged WHERE name = ?", []any{name}, &into)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return into, err
}

// replaceParts removes the parts of a merged run, and earlier merges of some of them, and counts their results.
func (db *DB) replaceParts(run evidence.Run) (removed int, err error) {
	var names []string
	earlier := map[string]int{}
	for _, part := range run.MergedFrom {
		into, err := db.mergedInto(part)
		if err != nil {
			return 0, err
		}
		names, earlier[into] = append(names, part), earlier[into]+1
	}
	for name, shared := range earlier {
		parts, err := db.partsOf(name)
		if err != nil {
			return 0, err
		}
		if parts == shared { // one with a part of its own stays
			names = append(names, name)
		}
	}
	for _, name := range names {
		if name == run.ID {
			continue
		}
		n, err := db.remove(name)
		if err != nil {
			return 0, err
		}
		if _, err := db.c.exec("INSERT OR REPLACE INTO merged VALUES (?, ?)", name, run.ID); err != nil {
			return 0, err
		}
		removed += n
	}
	return removed, nil
}

// supersede takes a merged run's results out of the merges that stay, as after one shard was run again.
func (db *DB) supersede(when runTime, run evidence.Run) (removed int, err error) {
	if len(run.MergedFrom) == 0 {
		return 0, nil
	}
	return db.c.exec(`DELETE FROM results
		WHERE run IN (SELECT id FROM runs WHERE kind = 'merge' AND id != ?1 AND started_at BETWEEN ?2 - 86400000 AND ?2 + 86400000)
		AND (test, repeat, started_at) IN (SELECT test, repeat, started_at FROM results WHERE run = ?1 AND started_at != 0)`,
		when.run, when.at)
}

// Remove takes runs and their results out of the history. Later runs reuse the space.
func (db *DB) Remove(runIDs ...string) error {
	return db.write(func() error {
		for _, id := range runIDs {
			if _, err := db.remove(id); err != nil {
				return err
			}
		}
		return nil
	})
}

func (db *DB) remove(runID string) (results int, err error) {
	if db.live.id == runID {
		db.live = liveRun{}
	}
	if results, err = db.c.exec("DELETE FROM results WHERE run = (SELECT id FROM runs WHERE name = ?)", runID); err != nil {
		return 0, err
	}
	_, err = db.c.exec("DELETE FROM runs WHERE name = ?", runID)
	return results, err
}
