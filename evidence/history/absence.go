package history

import "time"

// No run says that a test was deleted or renamed, since any run may be of only a part of the suite. So a test is retired
// once it has been missing for both this many runs and this long.
const (
	retiredRuns  = 5
	retiredAfter = 14 * 24 * time.Hour
)

// absence measures the way back from the newest run, to the one in which a test was last seen.
type absence struct {
	runs       int // those after that one
	newest, at int64
}

// back moves to the next run of a replay that goes newest first.
func (a *absence) back(when runTime) {
	if a.at = when.at; a.newest == 0 {
		a.newest = when.at
	} else {
		a.runs++
	}
}

func (a absence) retired() bool {
	return a.runs >= retiredRuns && a.newest-a.at >= retiredAfter.Milliseconds()
}
