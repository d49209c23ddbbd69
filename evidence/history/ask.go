package history

// Ask answers one query from a state folder's history, and creates nothing.
func Ask[T any](stateDir string, query func(*DB) (T, error)) (answer T, err error) {
	db, err := OpenReadOnly(stateDir)
	if err != nil {
		return answer, err
	}
	defer db.Close()
	return query(db)
}
