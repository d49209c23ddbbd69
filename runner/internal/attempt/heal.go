package attempt

import (
	"cmp"
	"slices"

	"retrial/evidence"
	"retrial/runner/internal/heal"
)

// Presence is what a locator matches just now.
type Presence int

// What a locator can match.
const (
	Absent  Presence = iota
	Present          // it matches after all
	TooFew           // it matches elements, but fewer than its nth needs
)

// MissingTarget is the locator of an action that has waited in vain, with the ways to its page that only its suite has.
type MissingTarget struct {
	Page       string
	Locator    string // as its author wrote it
	Seen       bool   // it was there for part of the wait
	CutShort   bool   // the test's time ran out before it had had its whole wait
	Engine     heal.Call
	Challenge  func() string // looks whether the page is a bot challenge
	Search     func() (held int, repair *evidence.Heal, refusal *evidence.Refusal)
	Presence   func() Presence
	Screenshot func() []byte
}

// HealDecision is what becomes of a missing target. With neither a Repair nor a Refusal, the locator is not dead.
type HealDecision struct {
	Repair   *evidence.Heal
	Held     int // the engine's id of the element that takes the target's place
	Refusal  *evidence.Refusal
	Settling bool // the page needs more time, after which it is worth asking again
}

// Heal decides whether a locator is dead and, if so, which element takes its place.
func (r *Recorder) Heal(t MissingTarget) HealDecision {
	notDead := func(why string, settling bool) HealDecision {
		r.Log().Debug().Str("locator", t.Locator).Str("why", why).Msg("not healed: the locator is not dead")
		return HealDecision{Settling: settling}
	}
	switch {
	case t.Seen:
		return notDead("it was there for part of the wait", false)
	case t.CutShort:
		return notDead("the test's time ran out before it had had its whole wait", false)
	}
	facts := r.Facts(t.Page)
	if facts.Navigation == "" && facts.Document.Challenge == "" {
		facts.Document.Challenge = t.Challenge()
	}
	if why, settling := facts.Unsound(); why != "" {
		return notDead(why, settling)
	}
	held, repair, refusal := t.Search()
	if repair != nil {
		switch t.Presence() {
		case Present:
			return notDead("it appeared after the wait had ended", false)
		case TooFew:
			repair, refusal = nil, RefuseAfterAll(repair, "the locator still matches, but fewer elements than its nth needs")
		case Absent:
		}
	}
	if repair == nil {
		r.Log().Debug().Str("locator", t.Locator).Str("why", refusal.Reason).Msg("heal refused")
		return HealDecision{Refusal: refusal}
	}
	if t.Engine("outline", held, nil) == nil {
		if png := t.Screenshot(); png != nil {
			repair.Screenshot = r.AttachNext("heal.png", evidence.Attachment{Data: png})
		}
		_ = t.Engine("outline", nil, nil) // if the page cannot answer, the action says so
	}
	r.Log().Debug().Str("locator", t.Locator).Str("to", repair.To).Float64("score", repair.Score).Msg("heal chosen")
	return HealDecision{Repair: repair, Held: held}
}

// RefuseAfterAll takes back a heal whose element had been chosen.
func RefuseAfterAll(repair *evidence.Heal, reason string) *evidence.Refusal {
	return &evidence.Refusal{Reason: reason, Closest: []evidence.Candidate{{Element: repair.Element, Locator: repair.To, Score: repair.Score}}}
}

// Healed notes that the step went through on the element that a heal chose.
func (s *Step) Healed(repair evidence.Heal) {
	s.healed, repair.Step = true, s.Title
	s.recorder.mu.Lock()
	defer s.recorder.mu.Unlock()
	s.recorder.heals = append(s.recorder.heals, repair)
}

// Heals returns the attempt's heals so far.
func (r *Recorder) Heals() []evidence.Heal {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.heals)
}

// Unhealed is the locator of a failed step that matched nothing.
type Unhealed struct {
	Refusal *evidence.Refusal // from Heal, if it was asked
	// Exempt says why this action is never healed. It is empty for an assertion or a read, whose element may well be
	// missing for a fault of the app: those get no word on healing.
	Exempt  string
	Closest func() []evidence.Candidate
}

// Note is what the failure says of the locator: why it was not healed, and the elements that come closest. It may be nil.
func (u Unhealed) Note() *evidence.Refusal {
	note := *cmp.Or(u.Refusal, &evidence.Refusal{Reason: u.Exempt})
	if len(note.Closest) == 0 {
		note.Closest = u.Closest()
	}
	if note.Reason == "" && len(note.Closest) == 0 {
		return nil
	}
	return &note
}
