package recording

import (
	"slices"

	"retrial/specs"
)

// tabs are the tabs as a replay of the steps so far would have them. That is not always how the person has them: a tab
// may have been opened during a pause, or closed without being looked at.
type tabs struct {
	open    []string
	visited []string     // the current one last
	lost    bool         // the current one has closed itself
	pending []specs.Step // closes that are written only if a step follows
}

func newTabs(s Settings) *tabs {
	t := &tabs{}
	for _, tab := range s.Tabs {
		t.open = append(t.open, tab.ID)
	}
	t.visited = append(slices.Clone(t.open), s.Current)
	return t
}

func (t *tabs) isOpen(tab string) bool { return slices.Contains(t.open, tab) }

func (t *tabs) isCurrent(tab string) bool {
	return !t.lost && len(t.visited) > 0 && t.visited[len(t.visited)-1] == tab
}

// goTo returns the steps that make a tab the current one. If no step has opened it, one opens the address.
func (t *tabs) goTo(tab string, address specs.Text) []specs.Step {
	steps := t.pending
	t.pending = nil
	var move specs.Tab
	switch unvisited := slices.IndexFunc(t.open, func(id string) bool { return !slices.Contains(t.visited, id) }); {
	case t.isCurrent(tab):
		return steps
	case !t.isOpen(tab):
		move.Open, t.open = &address, append(t.open, tab)
	case unvisited >= 0 && t.open[unvisited] == tab:
		move.New = true
	default:
		move.Index = new(slices.Index(t.open, tab))
	}
	t.visited, t.lost = append(t.visited, tab), false
	return append(steps, specs.Step{Verb: "tab", Tab: &move})
}

func (t *tabs) closed(tab string, how closing) {
	switch {
	case how == closedByPage:
		t.lost = t.lost || t.isCurrent(tab)
	case t.isCurrent(tab) && len(t.open) > 1:
		t.pending = append(t.pending, specs.Step{Verb: "tab", Tab: &specs.Tab{Close: true}})
	default:
		return // it does no harm if it stays open
	}
	isClosed := func(id string) bool { return id == tab }
	t.open, t.visited = slices.DeleteFunc(t.open, isClosed), slices.DeleteFunc(t.visited, isClosed)
}
