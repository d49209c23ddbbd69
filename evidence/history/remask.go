package history

import "retrial/evidence"

// replaceMessages stores the messages that the final report masks further than they were when their tests ended,
// because the run learnt a secret since.
func (db *DB) replaceMessages(report evidence.Report) error {
	var changed []*evidence.Result
	db.mu.Lock()
	live := db.live
	for i := range report.Results {
		r := &report.Results[i]
		if stored, saved := live.saved[keyOf(r)]; saved && live.id == report.Run.ID && stored != message(r) {
			changed = append(changed, r)
		}
	}
	db.mu.Unlock()
	if len(changed) == 0 {
		return nil
	}
	err := db.write(func() error {
		for _, r := range changed {
			series, err := db.seriesOf(r.Test, live.when.at)
			if err == nil {
				_, err = db.c.exec("UPDATE results SET message = ? WHERE run = ? AND test = ? AND repeat = ?",
					message(r), live.when.run, series, r.Repeat)
			}
			if err != nil {
				return err
			}
		}
		return db.packStale()
	})
	if err != nil {
		return err
	}
	// The old text would otherwise stay readable in the file's free space and in its log.
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.explain(db.c.script("PRAGMA synchronous = NORMAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"))
}
