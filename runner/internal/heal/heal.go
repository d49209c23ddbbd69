// Package heal joins package healing to a page: it keeps one attempt's snapshots, and turns a dead locator into a
// heal or a refusal. It has no driver in it, so specs and Playwright suites share it.
package heal

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"retrial/evidence"
	"retrial/healing"
)

// Call reaches the engine in the frame where a locator is looked for.
type Call = func(method string, argument, result any) error

// A test that loops keeps fingerprints for its first actions only.
const (
	maxUses    = 20 // of one locator
	maxTargets = 500
)

// Project is a project's fingerprints. It is safe for concurrent use.
type Project struct {
	store      *healing.Store
	complained atomic.Bool
	fullWaits  fullWaits
}

// Open returns the fingerprints in a folder, for one run. Nothing is read or made until it is needed.
func Open(fingerprintDir, stateDir string) *Project {
	return &Project{store: healing.NewStore(fingerprintDir, filepath.Join(stateDir, "fingerprint-notes"))}
}

// Attempt follows one attempt of one test. It is safe for concurrent use.
//
// Each use of a locator has its own fingerprint, so every use that goes through must be told exactly once: by Remember
// or by Accept.
type Attempt struct {
	project *Project
	test    string
	viewer  healing.Viewer
	load    func() (map[string]healing.Fingerprint, error)
	settled func() map[string]string

	mu        sync.Mutex
	scrub     scrubber
	uses      map[string]int
	snapshots []rawSnapshot
	standIns  map[string]*StandIn
	healed    bool
}

// rawSnapshot is a snapshot as the engine gave it. It is cleaned at the end, when all typed values are known.
type rawSnapshot struct {
	slot     string
	use      Use
	snapshot json.RawMessage
}

// Attempt begins an attempt. Mask hides the run's secrets in a text, and may be nil.
func (p *Project) Attempt(test evidence.Test, mask func(string) string) *Attempt {
	if mask == nil {
		mask = func(text string) string { return text }
	}
	a := &Attempt{
		project: p, test: mask(test.ID), viewer: healing.Viewer{Browser: test.Browser, Device: test.Device},
		scrub: scrubber{mask: mask}, uses: map[string]int{}, standIns: map[string]*StandIn{},
	}
	a.load = sync.OnceValues(func() (map[string]healing.Fingerprint, error) { return p.store.Load(a.test, a.viewer) })
	a.settled = sync.OnceValue(func() map[string]string { return p.store.Settled(a.test, a.viewer) })
	return a
}

// SettledPage is the digest of a page on which this use needs no new snapshot, or "". The engine's `snapshot` takes it.
func (a *Attempt) SettledPage(use Use) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.settled()[a.slot(use)]
}

// Typed must be told what each fill or type enters, before the action. The value is kept out of the files, and
// text that echoes it is recognised in a later run that types something else.
func (a *Attempt) Typed(value string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scrub.supply(value)
}

// Knows reports whether a use has a fingerprint.
func (a *Attempt) Knows(use Use) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, _, ok := a.remembered(use)
	return ok
}

// WhyUnknown is the reason for which a use with no fingerprint is not healed.
func (a *Attempt) WhyUnknown() string {
	if _, err := a.load(); err != nil {
		return "it has no fingerprint: " + err.Error()
	}
	return "it has no fingerprint: those are taken when a test passes"
}

// Remember notes that a step went through. The snapshot is what the engine's method `snapshot` gave for the
// element, or nil if there is none.
func (a *Attempt) Remember(use Use, snapshot json.RawMessage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	slot := a.slot(use)
	if a.count(use) <= maxUses && len(a.snapshots) < maxTargets {
		a.snapshots = append(a.snapshots, rawSnapshot{slot, use, snapshot})
	}
}

// remembered returns a use's fingerprint, and the use as it was told when that was taken: its computed words may have
// been literal then.
func (a *Attempt) remembered(use Use) (healing.Fingerprint, Use, bool) {
	known, _ := a.load()
	if f, ok := known[a.slot(use)]; ok || len(use.Computed) == 0 {
		return f, use, ok
	}
	use.Computed = nil
	return a.remembered(use)
}

// key is the same for every use of a locator that checks the same thing, in any run.
func (a *Attempt) key(use Use) string {
	return strings.TrimSpace(use.Checks + " " + a.scrub.with(use.Computed).values(use.Locator))
}

// slot names the next such use in the file.
func (a *Attempt) slot(use Use) string {
	key := a.key(use)
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x-%02d", sum[:4], a.uses[key]+1)
}

// count counts a use, and returns its number.
func (a *Attempt) count(use Use) int {
	key := a.key(use)
	a.uses[key]++
	if use.Computed = nil; a.key(use) != key {
		a.uses[a.key(use)]++
	}
	return a.uses[key]
}

// Commit stores the fingerprints of an attempt that passed; after a heal it does nothing. An error is worth a
// notice, and never a failure. A Project gives only its first: a read-only folder would give one for each test.
func (a *Attempt) Commit() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.healed {
		return nil
	}
	var targets []healing.Target
	for _, seen := range a.snapshots {
		fingerprint, isNew := a.fingerprint(seen)
		if !isNew {
			// A snapshot that was missed or needless this time is no reason to forget the last one.
			known, _ := a.load()
			var ok bool
			if fingerprint, ok = known[seen.slot]; !ok {
				continue
			}
		}
		page := gjson.GetBytes(seen.snapshot, "page").String()
		if fingerprint.Shows(a.isSecret) {
			if !isNew {
				continue
			}
			page = "" // it looks secret even when cleaned, so the next run would drop it unless it is taken again
		}
		targets = append(targets, healing.Target{Key: seen.slot, Locator: a.key(seen.use), Fingerprint: fingerprint, Page: page})
	}
	if err := a.project.store.Save(a.test, a.viewer, targets, a.isSecret); err != nil && !a.project.complained.Swap(true) {
		return fmt.Errorf("fingerprints were not saved: %w", err)
	}
	return nil
}

func (a *Attempt) isSecret(text string) bool { return a.scrub.mask(text) != text }

func (a *Attempt) fingerprint(seen rawSnapshot) (healing.Fingerprint, bool) {
	var f healing.Fingerprint
	if json.Unmarshal(seen.snapshot, &f) != nil || f.Element.Tag == "" {
		return f, false
	}
	clean := a.scrub.with(seen.use.Computed).forLocator(seen.use.Locator)
	f.Screen, f.Element = clean.screen(f.Screen), clean.stored(f.Element)
	if !countsRows.MatchString(seen.use.Locator) {
		f.Element.Ordinal = ""
		if len(f.Element.Row) > len(f.Element.RowShared) {
			f.Element.Rank = "" // its row tells it from its twins, however many there are
		}
	}
	for i, other := range f.Others {
		f.Others[i] = clean.stored(other)
	}
	return f, true
}
