package healing

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// entry is a target with the viewers that saw it so. Its details are those that the first of them saw.
type entry struct {
	Target
	On []string `json:"on"`
}

// forViewer picks for each key the viewer's own entry, or else one from the same device, or else the first.
func forViewer(entries []entry, viewer Viewer) map[string]entry {
	fit := func(e entry) float64 {
		sameDevice := func(on string) bool { return strings.HasSuffix(on, "/"+viewer.Device) }
		return truth(slices.Contains(e.On, viewer.String())) + truth(slices.ContainsFunc(e.On, sameDevice))
	}
	picked := map[string]entry{}
	for _, e := range entries {
		if best, ok := picked[e.Key]; !ok || fit(e) > fit(best) {
			picked[e.Key] = e
		}
	}
	return picked
}

// upToDate reports whether the entries already say what the viewer saw, and nothing more in its name.
func upToDate(entries []entry, viewer Viewer, targets []Target) bool {
	picked := forViewer(entries, viewer)
	for _, target := range targets {
		e, ok := picked[target.Key]
		if !ok || essence(e.Fingerprint) != essence(target.Fingerprint) || e.On[0] == viewer.String() && drifted(e.Fingerprint, target.Fingerprint) {
			return false
		}
		delete(picked, target.Key)
	}
	for _, unused := range picked {
		if slices.Contains(unused.On, viewer.String()) {
			return false
		}
	}
	return true
}

// merge replaces the viewer's part of the entries. The order in which viewers are merged makes no difference.
func merge(entries []entry, viewer Viewer, targets []Target) []entry {
	me := viewer.String()
	entries = slices.Clone(entries)
	owned := make([]bool, len(entries))
	for i := range entries {
		owned[i] = entries[i].On[0] == me
		entries[i].On = without(entries[i].On, []string{me})
	}
	for _, target := range targets {
		i := slices.IndexFunc(entries, func(e entry) bool {
			return e.Key == target.Key && essence(e.Fingerprint) == essence(target.Fingerprint)
		})
		if i < 0 {
			entries, owned = append(entries, entry{target, []string{me}}), append(owned, true)
			continue
		}
		e := &entries[i]
		e.On = append(e.On, me)
		slices.Sort(e.On)
		if e.On[0] == me && (!owned[i] || drifted(e.Fingerprint, target.Fingerprint)) {
			e.Target = target
		}
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return len(e.On) == 0 })
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Locator, b.Locator), cmp.Compare(a.Key, b.Key), slices.Compare(a.On, b.On))
	})
	return entries
}

// lean drops what Choose never reads: where the others stand, and the setting of those that have another name.
func lean(targets []Target) []Target {
	targets = slices.Clone(targets)
	for i := range targets {
		t := &targets[i]
		t.Others = slices.Clone(t.Others)
		named := func(e Element) *profile { return newProfile(Element{Name: e.Name, Text: e.Text, Role: e.Role}) }
		for j := range t.Others {
			other := &t.Others[j]
			other.Ordinal, other.Near, other.Path, other.Box = "", "", "", [4]int{}
			if other.Name != "" && t.Element.Name != "" && !sameName(named(*other), named(t.Element)) {
				other.Landmark, other.Sections, other.Row = "", nil, nil
			}
		}
	}
	return targets
}

// rewritten remembers what the files that a Store has changed held before.
type rewritten struct {
	writing sync.Mutex
	mu      sync.Mutex
	tests   map[string]earlier
}

type earlier struct {
	entries []entry
	err     error
	viewers []Viewer // those that have written since
}

func (r *rewritten) get(test string) (earlier, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, ok := r.tests[test]
	return before, ok
}

func (r *rewritten) by(test string, viewer Viewer) bool {
	before, _ := r.get(test)
	return slices.Contains(before.viewers, viewer)
}

func (r *rewritten) note(test string, viewer Viewer, entries []entry, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, ok := r.tests[test]
	if !ok {
		before = earlier{entries: entries, err: err}
	}
	if !slices.Contains(before.viewers, viewer) {
		before.viewers = append(slices.Clone(before.viewers), viewer)
	}
	if r.tests == nil {
		r.tests = map[string]earlier{}
	}
	r.tests[test] = before
}
