package heal

import (
	"encoding/json"
	"regexp"
	"sync"
	"time"

	"retrial/healing"
)

// A dead locator would cost its whole wait in every test. Once one wait has shown that nothing comes, the others may
// be cut short, but only where all that could make the element come is the same: the address, the page's scripts, and
// the element that was chosen in its place.

// fullWaits holds the longest wait that ended in a heal in this run, by locator and then by situation.
type fullWaits struct {
	mu        sync.Mutex
	byLocator map[string]map[string]time.Duration
}

func (w *fullWaits) note(use Use, situation string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byLocator == nil {
		w.byLocator = map[string]map[string]time.Duration{}
	}
	if w.byLocator[use.Locator] == nil {
		w.byLocator[use.Locator] = map[string]time.Duration{}
	}
	w.byLocator[use.Locator][situation] = max(w.byLocator[use.Locator][situation], use.Wait)
}

// cover reports whether a wait as long as this use's has been sat out, in the situation or with "" in any.
func (w *fullWaits) cover(use Use, situation string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for known, wait := range w.byLocator[use.Locator] {
		if wait >= use.Wait && (situation == "" || situation == known) {
			return true
		}
	}
	return false
}

// EarlyLooks returns the pauses after each of which a search may be made before the wait has run out. There are none
// unless the locator has been healed in this run. Together they take at most half of the wait.
func (a *Attempt) EarlyLooks(use Use) []time.Duration {
	if !a.project.fullWaits.cover(use, "") || !a.Knows(use) {
		return nil
	}
	var pauses []time.Duration
	for pause := 200 * time.Millisecond; 2*pause <= use.Wait/2; pause *= 2 {
		pauses = append(pauses, pause)
	}
	return pauses
}

var recordID = regexp.MustCompile(`\d+`)

// situationOf describes the page, and the element that was chosen on it, as far as two tests can have them in common.
func situationOf(found survey, screen healing.Screen, chosen healing.Element) string {
	traits := []string{
		recordID.ReplaceAllString(screen.Path, ""), found.Activity,
		chosen.Tag, chosen.Role, chosen.Name, chosen.Caption, chosen.TestID, chosen.ID, chosen.Field, chosen.Class, chosen.Landmark,
	}
	text, _ := json.Marshal(traits) // strings cannot fail
	return string(text)
}
