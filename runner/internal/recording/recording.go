// Package recording turns what a person does in a browser into the steps that a careful author would write.
// It does no I/O: package inspector watches the browser, and tells a Recording what it saw.
package recording

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"retrial/runner/internal/driver"
	"retrial/specs"
)

// Action is one thing that the person did in a page.
type Action struct {
	// Step is what would repeat it. One without a verb takes back the action with the same Gesture.
	specs.Step
	// Gesture names one press of a button or a key. A later action of the same gesture replaces an earlier one, as when
	// a click turns out to be the start of a drag.
	Gesture string
	Tab     string
	Element string // the same for all actions on one element
	// Prelude holds the steps that made the element appear: scrolls and hovers.
	Prelude []specs.Step
	// NeedsEffect marks what is kept only if the page reacts to it, such as a click on plain text.
	NeedsEffect bool
	Second      bool   // the second click of a double click
	WasEmpty    bool   // the field held nothing before this text
	Secret      string // the label of a field whose text must not be written; empty for any other
}

// entry is an action, or another event that replaying must know of, with what came of it.
type entry struct {
	Action
	at        time.Time
	address   string // of its tab at the time
	needsKeys bool   // the page listens for this field's keys, which fill would not send
	// onlyMovesFocus marks a click or a key that is needed only before a check.
	onlyMovesFocus bool
	dialogs        []specs.Dialog
	opened         []string // the tabs that it opened
	landed         string   // the address that it led to
	closing        closing
}

// closing tells who closed a tab, in an entry that stands for nothing else.
type closing int

const (
	closedByPerson closing = iota + 1
	closedByPage
)

// Settings say where a recording starts.
type Settings struct {
	BaseURL string
	Tabs    []Tab  // those that are open, in order
	Current string // the one in which the steps before the recording ended
	Secrets Secrets
	Now     func() time.Time
}

// Tab is an open tab.
type Tab struct{ ID, Address string }

// Recording is a test being recorded. One goroutine at a time may use it.
type Recording struct {
	Settings
	entries   []*entry
	addresses map[string]string // where each tab is now
	// cause is the latest entry, for as long as what happens in the browser can be put down to it.
	cause         *entry
	pointerLeft   bool              // the pointer has left the page since that entry
	pausedAt      map[string]string // the addresses when the pause began; nil while recording
	typed         []secret
	lastTypedInto string
}

// New starts a recording.
func New(settings Settings) *Recording {
	r := &Recording{Settings: settings, addresses: map[string]string{}}
	for _, tab := range settings.Tabs {
		r.addresses[tab.ID] = tab.Address
	}
	return r
}

// How long after an action something may still be its doing.
const (
	requestWindow = 300 * time.Millisecond
	resultWindow  = 5 * time.Second
)

// Act records an action.
func (r *Recording) Act(a Action) {
	r.noteSecret(a)
	if r.Paused() && a.Verb != "expect" {
		return
	}
	earlier := r.entryOf(a.Gesture)
	if earlier == nil && a.Second && r.cause != nil && r.cause.Verb == "click" && a.Verb == "click" && sameElement(r.cause.Action, a) {
		r.cause.Verb, r.cause.Gesture, r.cause.NeedsEffect = "dblclick", a.Gesture, r.cause.NeedsEffect && a.NeedsEffect
		return
	}
	if earlier != nil {
		earlier.Action, earlier.onlyMovesFocus = a, false
	} else if a.Verb != "" {
		r.add(a)
	}
}

func (r *Recording) add(a Action) {
	r.cause, r.pointerLeft = &entry{Action: a, at: r.Now(), address: r.addresses[a.Tab]}, false
	r.entries = append(r.entries, r.cause)
}

func (r *Recording) entryOf(gesture string) *entry {
	for _, e := range slices.Backward(r.entries) {
		if gesture != "" && e.Gesture == gesture {
			return e
		}
	}
	return nil
}

// sameElement also holds for an element that the page has redrawn.
func sameElement(a, b Action) bool {
	return a.Element == b.Element || a.Target != nil && b.Target != nil && a.Target.String() == b.Target.String()
}

// Reacted records that the page changed in answer to a gesture. toFocus says that it only marked a field as entered
// or left, which the next action would bring about too.
func (r *Recording) Reacted(gesture string, toFocus bool) {
	if e := r.entryOf(gesture); e != nil {
		e.onlyMovesFocus, e.NeedsEffect = toFocus && (e.NeedsEffect || e.onlyMovesFocus), false
	}
}

// ReactedToKey records that the page changed when a key that had typed some text came up again.
func (r *Recording) ReactedToKey(gesture string) {
	if e := r.entryOf(gesture); e != nil {
		e.needsKeys = true
	}
}

// Requested records that a page has asked its server for data.
func (r *Recording) Requested() { r.result(requestWindow) }

// result returns the recent click or key to which something can be put down, and which therefore had an effect.
// A right click that the page left to the browser's menu is none.
func (r *Recording) result(within time.Duration) *entry {
	e := r.cause
	if e == nil || r.Now().Sub(e.at) > within || !slices.Contains([]string{"click", "dblclick", "press", "select", "check"}, e.Verb) {
		return nil
	}
	if e.NeedsEffect && (e.Button == "right" || r.Now().Sub(e.at) > requestWindow) {
		return nil
	}
	e.NeedsEffect, e.onlyMovesFocus = false, false
	return e
}

// Navigated records that a tab has a new address.
func (r *Recording) Navigated(n driver.Navigated) {
	from := r.addresses[n.Page]
	r.addresses[n.Page] = n.URL
	switch {
	case r.Paused(), !isWebPage(n.URL):
	case n.By == driver.ByPage:
		if e := r.result(resultWindow); e != nil && e.Tab == n.Page {
			e.landed = n.URL
		} else if r.cause != nil && r.cause.Tab == n.Page {
			r.cause.landed = "" // the page did not stay there
		}
	case n.By == driver.ByReload && isWebPage(from):
		r.add(Action{Tab: n.Page, Step: specs.Step{Verb: "reload"}})
	case n.By == driver.ByBack && isWebPage(from):
		r.add(Action{Tab: n.Page, Step: specs.Step{Verb: "back"}})
		r.cause.address = from
	default:
		if r.cause != nil && !isWebPage(from) { // the person has opened this tab, though an action seemed to
			r.cause.opened = slices.DeleteFunc(r.cause.opened, func(tab string) bool { return tab == n.Page })
		}
		r.Visit(n.Page, n.Asked)
	}
}

func isWebPage(address string) bool {
	return driver.OriginOf(address) != "" || strings.HasPrefix(address, "file:")
}

// Visit records that the person went to an address.
func (r *Recording) Visit(tab, address string) {
	r.noteSecretsIn(address)
	r.add(Action{Tab: tab, Step: specs.Step{Verb: "goto", Value: r.relative(address)}})
}

// relative writes an address of the app as a path.
func (r *Recording) relative(address string) specs.Text {
	if base := driver.OriginOf(r.BaseURL); base != "" && strings.HasPrefix(address+"/", base+"/") && !strings.HasPrefix(address, base+"//") {
		address = cmp.Or(strings.TrimPrefix(address, base), "/")
	}
	return specs.Literal(address)
}

// TabOpened records a new tab or popup.
func (r *Recording) TabOpened(tab string) {
	if e := r.result(resultWindow); e != nil {
		e.opened = append(e.opened, tab)
	}
}

// PointerLeft records that the person has turned from the page to the browser's own controls.
func (r *Recording) PointerLeft() { r.pointerLeft = true }

// TabClosed records that a tab is gone.
func (r *Recording) TabClosed(tab string) {
	how := closedByPerson
	if e := r.cause; e != nil && e.Tab == tab && e.Verb != "expect" && !r.pointerLeft {
		how, e.NeedsEffect, e.landed = closedByPage, false, ""
	}
	r.entries = append(r.entries, &entry{Action: Action{Tab: tab}, closing: how})
}

// Downloaded records the start of a download. Only a click can be told to wait for one.
func (r *Recording) Downloaded(filename string) {
	if e := r.result(time.Minute); e != nil && e.Verb == "click" {
		e.Verb, e.Button, e.Modifiers, e.At, e.opened, e.landed = "download", "", nil, nil, nil, ""
		e.Download = &specs.Download{Filename: SteadyText(filename)}
	}
}

// DialogAnswered records how the person answered a dialog. One that asks before a page is left needs no step.
func (r *Recording) DialogAnswered(d driver.DialogAnswered) {
	if r.cause == nil || d.Kind == "beforeunload" {
		return
	}
	dialog := specs.Dialog{Accept: d.Accepted || d.Kind == "alert", Message: steadyPart(d.Message)}
	if d.Kind == "prompt" && d.Accepted {
		r.noteAnswer(d.Message, d.Answer)
		dialog.Answer = new(specs.Literal(d.Answer))
	}
	// The page stood still while the person read the dialog, and goes on with the action now.
	r.cause.dialogs, r.cause.NeedsEffect, r.cause.at = append(r.cause.dialogs, dialog), false, r.Now()
}

// Paused reports whether actions are being passed over. Checks are recorded all the same.
func (r *Recording) Paused() bool { return r.pausedAt != nil }

// Pause stops recording until Resume.
func (r *Recording) Pause() {
	r.pausedAt, r.cause = maps.Clone(r.addresses), nil
}

// Resume goes on recording in a tab. If that has moved to another address, so does the test.
func (r *Recording) Resume(tab string) {
	before, now := r.pausedAt[tab], r.addresses[tab]
	r.pausedAt, r.cause = nil, nil
	if before != now && isWebPage(now) {
		r.Visit(tab, now)
	}
}

// Undo takes back the last action that has a step, with the steps that serve it. It does not change the page.
func (r *Recording) Undo() {
	r.cause = nil
	for count := countActions(tidy(r.entries)); count > 0 && countActions(tidy(r.entries)) >= count; {
		r.entries = r.entries[:len(r.entries)-1]
	}
}
