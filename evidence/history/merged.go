package history

import "retrial/evidence"

// supersede makes a merged run the only record of its results. They may be here already under the shards' own runs,
// or under an earlier merge of some of the same shards.
func (db *DB) supersede(when moment, run evidence.Run) error {
	if len(run.MergedFrom) == 0 {
		return nil
	}
	for _, part := range run.MergedFrom {
		for _, statement := range []string{
			"DELETE FROM results WHERE run = (SELECT id FROM runs WHERE name = ? AND id != ?)",
			"DELETE FROM runs WHERE name = ? AND id != ?",
		} {
			if _, err := db.c.exec(statement, part, when.run); err != nil {
				return err
			}
		}
	}
	_, err := db.c.exec(`DELETE FROM results
		WHERE run IN (SELECT id FROM runs WHERE kind = 'merge' AND id != ?1 AND started_at BETWEEN ?2 - 86400000 AND ?2 + 86400000)
		AND (test, repeat, started_at) IN (SELECT test, repeat, started_at FROM results WHERE run = ?1 AND started_at != 0)`,
		when.run, when.at)
	return err
}
