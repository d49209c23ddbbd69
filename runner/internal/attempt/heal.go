package attempt

import (
	"cmp"
	"context"
	"slices"
	"time"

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
	Several          // it matches more than one, and the engine's `noteMatches` has been given them
)

// settleBeforeHeal is how long an ambiguous locator's page gets to finish its requests. The step has not waited at all.
const settleBeforeHeal = 5 * time.Second

// BrokenTarget is a locator that matches nothing, or too much, with the ways to its page that only its suite has.
type BrokenTarget struct {
	heal.Use
	Healer     *heal.Attempt
	Page       string
	Place      evidence.Place // where the locator is written
	Seen       bool           // it was there for part of the wait
	CutShort   bool           // the test's time ran out before it had had its whole wait
	Engine     heal.Call
	Challenge  func() string // looks whether the page is a bot challenge
	Presence   func() Presence
	Screenshot func() []byte
}

// HealDecision is what becomes of a broken target. With neither a Repair nor a Refusal, the locator is not broken.
type HealDecision struct {
	Repair   *evidence.Heal
	Held     int // the engine's id of the element that takes the target's place
	Refusal  *evidence.Refusal
	Settling bool // the page needs more time, after which it is worth asking again
}

// Heal decides whether a locator is broken and, if so, which element takes its place.
func (r *Recorder) Heal(ctx context.Context, t BrokenTarget) HealDecision {
	notBroken := func(why string, settling bool) HealDecision {
		r.Log().Debug().Str("locator", t.Locator).Str("why", why).Msg("not healed: the locator is not known to be broken")
		return HealDecision{Settling: settling}
	}
	broken := Absent
	switch {
	case (t.Ambiguous || t.Checks != "") && !t.Healer.Knows(t.Use):
		return notBroken("it is not known to have matched just one element", false)
	case t.Ambiguous:
		limited, cancel := context.WithTimeout(ctx, settleBeforeHeal)
		defer cancel()
		r.Settle(limited, t.Page, func() {})
		if broken = Several; t.Presence() != Several {
			return notBroken("it was ambiguous only for a moment", false)
		}
	case t.Seen:
		return notBroken("it was there for part of the wait", false)
	case t.CutShort:
		return notBroken("the test's time ran out before it had had its whole wait", false)
	}
	facts := r.Facts(t.Page)
	if facts.Navigation == "" && facts.Document.Challenge == "" {
		facts.Document.Challenge = t.Challenge()
	}
	if why, settling := facts.Unsound(); why != "" {
		return notBroken(why, settling)
	}
	result := t.Healer.Search(t.Use, t.Engine)
	if result.Heal != nil && result.Refusal == nil {
		switch t.Presence() {
		case broken:
		case TooFew:
			result.Refusal = RefuseAfterAll(result.Heal, "the locator still matches, but fewer elements than its nth needs")
		default:
			return notBroken("its matches changed after the wait had ended", false)
		}
	}
	if t.Early && result.Refusal != nil {
		return notBroken("its wait goes on: "+result.Refusal.Reason, true)
	}
	if result.Heal != nil {
		result.Heal.Place, result.Heal.Screenshot = t.Place, r.pictureOf(t, result)
	}
	if result.Refusal != nil {
		r.Log().Debug().Str("locator", t.Locator).Str("why", result.Refusal.Reason).Msg("heal refused")
		result.Refusal.Offer = result.Heal
		return HealDecision{Refusal: result.Refusal}
	}
	t.Healer.Accept(t.Use, result)
	r.Log().Debug().Str("locator", t.Locator).Str("to", result.Heal.To).Float64("score", result.Heal.Score).Bool("early", t.Early).Msg("heal chosen")
	return HealDecision{Repair: result.Heal, Held: result.Held}
}

// pictureOf keeps a screenshot with the element outlined, and returns its name or "".
func (r *Recorder) pictureOf(t BrokenTarget, result heal.Result) string {
	if t.Engine("outline", result.Held, nil) != nil {
		return ""
	}
	png := t.Screenshot()
	_ = t.Engine("outline", nil, nil) // if the page cannot answer, the step says so
	if png == nil {
		return ""
	}
	name := "heal.png"
	if result.Refusal != nil {
		name = "closest.png"
	}
	return r.AttachNext(name, evidence.Attachment{Data: png})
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

// CheckedInstead is the line by which a failed assertion says that it did not look at its own locator's element.
func CheckedInstead(repair evidence.Heal) string {
	return "the locator was healed, and the element that was checked is " + repair.To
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
