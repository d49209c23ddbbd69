package healing

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
)

// Describing an element is a tenth of a short test's work, and most runs find each page as the last one left it. So a
// note keeps a digest of the page on which each fingerprint was last found right. It stays out of the committed files,
// since a page may show a secret.

type settledNote struct {
	File  string            // a digest of the test's file
	Pages map[string]string // by key, with "" for a page that has no digest
}

func (s *Store) settledPath(test string, viewer Viewer) string {
	return s.notePath(test, viewer) + ".json"
}

func (s *Store) fileDigest(test string) string {
	text, _ := os.ReadFile(s.path(test))
	return digest(string(text))
}

// Settled returns, by key, the Target.Page for which a test's stored fingerprints are known to be right.
func (s *Store) Settled(test string, viewer Viewer) map[string]string {
	if _, changed := s.rewritten.get(test); s.notes == "" || changed {
		return nil // Load gives the old fingerprints of a file that this Store has changed
	}
	var note settledNote
	text, _ := os.ReadFile(s.settledPath(test, viewer))
	if json.Unmarshal(text, &note) != nil || note.File != s.fileDigest(test) {
		return nil
	}
	return note.Pages
}

func pagesOf(targets []Target) map[string]string {
	pages := map[string]string{}
	for _, target := range targets {
		pages[target.Key] = target.Page
	}
	return pages
}

// isSettled reports whether the targets are just those of the note, each on the same page.
func (s *Store) isSettled(test string, viewer Viewer, targets []Target) bool {
	hasNoDigest := func(target Target) bool { return target.Page == "" }
	return len(targets) > 0 && !slices.ContainsFunc(targets, hasNoDigest) && maps.Equal(pagesOf(targets), s.Settled(test, viewer))
}

// settle notes the pages of targets that the file now stands for. Without the note, a run only takes longer.
func (s *Store) settle(test string, viewer Viewer, targets []Target) {
	pages := pagesOf(targets)
	if s.notes == "" || maps.Equal(pages, s.Settled(test, viewer)) || os.MkdirAll(s.notes, 0o777) != nil {
		return
	}
	_ = os.WriteFile(s.settledPath(test, viewer), []byte(oneLine(settledNote{s.fileDigest(test), pages})), 0o666)
}
