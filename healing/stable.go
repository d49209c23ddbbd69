package healing

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A green run must not change a file unless the app has changed, and test data that is made anew for each run looks
// like a change. So what an element is gets stored at once, and the wording around it when two runs in a row saw it.

// keepWording puts the stored fingerprint in place of each one that differs from it only in its surroundings, unless
// the run before this one saw just the same surroundings.
func (s *Store) keepWording(test string, viewer Viewer, entries []entry, targets []Target) []Target {
	stored := forViewer(entries, viewer)
	note := s.notePath(test, viewer)
	var sightings []string
	for i, target := range targets {
		e, ok := stored[target.Key]
		if !ok || structure(e.Fingerprint) != structure(target.Fingerprint) || newID(e.Element, target.Element) {
			continue
		}
		if essence(e.Fingerprint) == essence(target.Fingerprint) && !drifted(e.Fingerprint, target.Fingerprint) {
			continue
		}
		sighting := digest(oneLine(target))
		sightings = append(sightings, sighting)
		if !strings.Contains(s.earlierNote(note), sighting) {
			targets[i].Fingerprint, targets[i].Page = e.Fingerprint, "" // the next run must look again
		}
	}
	// Without the note the worst is wording that stays out of date, so a failure to keep it is no error.
	switch {
	case s.notes == "":
	case len(sightings) == 0:
		_ = os.Remove(note)
	case os.MkdirAll(s.notes, 0o777) == nil:
		_ = os.WriteFile(note, []byte(strings.Join(sightings, "\n")), 0o666)
	}
	return targets
}

func (s *Store) notePath(test string, viewer Viewer) string {
	return filepath.Join(s.notes, digest(test+"\n"+viewer.String()))
}

// earlierNote is a note as it was before this Store wrote any, so that a test's repeats count as one run.
func (s *Store) earlierNote(path string) string {
	if s.notes == "" {
		return ""
	}
	text, _ := os.ReadFile(path)
	first, _ := s.earlierNotes.LoadOrStore(path, string(text))
	return first.(string)
}

// structure is what the element itself is, and which parts of the page hold a twin of it. Test data has no part in it.
func structure(f Fingerprint) string {
	e := f.Element
	traits := []string{e.Tag, e.Role, e.Type, e.Landmark}
	if len(e.Row) == 0 && e.Ordinal == "" {
		traits = append(traits, e.Name, e.Text, e.TestID, e.Field, strings.Join(iconWords(e.Icon), " "))
		target := newProfile(e)
		for _, other := range f.Others {
			if len(other.Row) == 0 && sameName(newProfile(other), target) {
				traits = append(traits, "twin in "+other.Landmark)
			}
		}
	}
	for i, trait := range traits {
		traits[i] = strings.Join(slices.DeleteFunc(words(trait), looksGenerated), " ")
	}
	return strings.Join(traits, "\n")
}

func looksGenerated(word string) bool { return hasDigit(word) || hasVolatile(word) }

// essence is what must differ for a page to count as another. It leaves out what varies with fonts, window size
// and timing, all numbers, and ids, since not every generated one can be recognised.
func essence(f Fingerprint) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%q", [][]string{{f.Screen.Path, f.Screen.Title}, f.Screen.Headings, f.Screen.Fields})
	for _, e := range append([]Element{f.Element}, f.Others...) {
		own := []string{e.Tag, e.Role, e.Type, e.Name, e.Text, e.TestID, e.Field, e.Href, e.Icon, e.Caption, e.Landmark}
		fmt.Fprintf(&text, "%q", [][]string{own, e.Sections, e.Row})
	}
	return f.Element.Ordinal + f.Element.Rank + strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || strings.ContainsRune(Volatile, r) {
			return -1
		}
		return r
	}, text.String())
}

// newID reports whether the element has another id, and one that a person chose.
func newID(was, now Element) bool {
	chosen := shared(codeWords(now.ID), codeWords(now.Name+" "+now.Field+" "+now.Tag+" btn")) > 0 && !hasVolatile(now.ID)
	return now.ID != was.ID && chosen && len(now.Row) == 0
}

// drifted reports whether the details that essence leaves out have changed enough to be worth a new file.
func drifted(stored, seen Fingerprint) bool {
	was, now := stored.Element, seen.Element
	if newID(was, now) {
		return true
	}
	now.Name, now.Text, now.ID, now.TestID, now.Field, now.Href = was.Name, was.Text, was.ID, was.TestID, was.Field, was.Href
	now.Icon, now.Action, now.Caption, now.Sections, now.Row = was.Icon, was.Action, was.Caption, was.Sections, was.Row
	l := compare(newProfile(was), newProfile(now), stored.Screen.Width == seen.Screen.Width)
	return production.score(&l) < 0.85
}
