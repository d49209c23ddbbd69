package heal

import (
	"encoding/json"

	"retrial/evidence"
	"retrial/specs"
)

// StandIn is the element that took a locator's place. Later reads and assertions of that locator in the same attempt
// look at it: a dead locator would fail them, or pass one of absence for nothing.
type StandIn struct {
	Heal evidence.Heal
	Held int // the engine's id of the element
	// Ambiguous means that the old locator matches other elements too, and must not be asked.
	Ambiguous bool
	locator   *locator // finds the element once it has been drawn anew
}

// Target is the new locator in a spec, without the frame.
func (s StandIn) Target() *specs.Target { return s.locator.spec(noVariables) }

// Suggestion is the new locator as the engine suggested it, without the frame.
func (s StandIn) Suggestion() json.RawMessage {
	text, _ := json.Marshal(s.locator) // plain data cannot fail
	return text
}

// RepairFor returns the heal for a later use of the locator. If that checks the element's text, the new locator must
// not be worded by it: the action may have changed it, as from "Follow" to "Unfollow".
func (s StandIn) RepairFor(use Use, checksText bool, call Call) evidence.Heal {
	repair := s.Heal
	var unworded suggestions
	if checksText && use.FindsByCode() && call("suggestUnworded", s.Held, &unworded) == nil && len(unworded) > 0 {
		repair.To = use.write(unworded.best(func(text string) bool { return !Changes(text) }))
	}
	return repair
}

// StandIn returns what has taken the place of a use's locator in this attempt, or nil.
func (a *Attempt) StandIn(use Use) *StandIn {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.standIns[use.expanded()]
}

// Accept makes a search's heal final: the use counts as made, and the attempt leaves no fingerprints.
func (a *Attempt) Accept(use Use, result Result) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.count(use)
	a.healed = true
	a.standIns[use.expanded()] = &StandIn{Heal: *result.Heal, Held: result.Held, Ambiguous: use.Ambiguous, locator: result.locator}
	if !use.Early && !use.Ambiguous {
		a.project.fullWaits.note(use, result.situation)
	}
}
