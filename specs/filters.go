package specs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// State is a state that an element of a role must be in. Its value is "true", "false", or the number of a level.
type State struct{ Name, Value string }

// roleStates are the states that a target can ask for, each with the roles that have it; none listed means all.
var roleStates = []struct{ name, roles string }{
	{"checked", "checkbox radio switch option menuitemcheckbox menuitemradio treeitem"},
	{"disabled", ""},
	{"expanded", "button link tab combobox treeitem menuitem row application checkbox columnheader gridcell listbox " +
		"menuitemcheckbox menuitemradio rowheader switch"},
	{"pressed", "button"},
	{"selected", "option tab row treeitem gridcell columnheader rowheader"},
	{"level", "heading listitem row treeitem"},
}

// filters takes the keys that keep only some of a target's matches. The target is nil if the step has none.
func (f *fields) filters(t *Target) {
	has, hasNot, hasNotText, visible := f.take("has"), f.take("hasNot"), f.take("hasNotText"), f.take("visible")
	given := []value{has, hasNot, hasNotText, visible}
	for _, state := range roleStates {
		v := f.take(state.name)
		if given = append(given, v); t != nil && !v.absent() {
			t.States = append(t.States, f.state(v, t, strings.Fields(state.roles)))
		}
	}
	if t != nil {
		t.Has, t.HasNot, t.HasNotText, t.Visible = f.inner(has), f.inner(hasNot), f.filledPattern(hasNotText), f.optionalFlag(visible)
	} else if i := slices.IndexFunc(given, func(v value) bool { return !v.absent() }); i >= 0 {
		f.lacks(given[i].key+" narrows a target, and there is none", "add one of: "+strings.Join(targetKinds, ", "))
	}
}

func (f *fields) state(v value, t *Target, roles []string) State {
	matcher := map[string]string{"checked": "toBeChecked", "disabled": "toBeDisabled"}[v.key]
	switch role := t.Value.Typed; {
	case t.Kind != "role" && matcher != "" && f.of.key == "expect":
		f.fail(v.Node, v.key+" goes with role", "did you mean "+matcher+"?")
		f.invalid = true // that is also why the step has no matcher
	case t.Kind != "role":
		f.fail(v.Node, v.key+" goes with role", fmt.Sprintf("write: {role: %s, name: …, %s: %s}", append(roles, "button")[0], v.key, brief(v.Value)))
	case len(roles) > 0 && role != "" && !slices.Contains(roles, role):
		f.fail(v.Node, fmt.Sprintf("the role %s has no state %s", role, v.key), "these roles have it: "+strings.Join(roles, ", "))
	}
	if v.key == "level" {
		return State{v.key, strconv.Itoa(f.number(v, 1, unbounded))}
	}
	return State{v.key, strconv.FormatBool(f.flag(v))}
}

// inner reads a target that is looked for inside another, and so in that one's frame.
func (r *reader) inner(v value) *Target {
	t := r.within(v)
	if t != nil && t.Frame != nil {
		r.fail(v.Node, v.key+" cannot look into a frame of its own", "write frame beside "+v.key+", where it holds for both")
	}
	return t
}

// filterEntries writes the filters as a spec would.
func (t Target) filterEntries() (entries []string) {
	for _, state := range t.States {
		entries = append(entries, state.Name+": "+state.Value)
	}
	if t.HasNotText != nil {
		entries = append(entries, "hasNotText: "+t.HasNotText.syntax())
	}
	if t.Has != nil {
		entries = append(entries, "has: "+t.Has.String())
	}
	if t.HasNot != nil {
		entries = append(entries, "hasNot: "+t.HasNot.String())
	}
	if t.Visible != nil {
		entries = append(entries, "visible: "+strconv.FormatBool(*t.Visible))
	}
	return entries
}

// IsFiltered reports whether the target, or one that it lies within, asks for a state or for what an element holds or lacks.
func (t *Target) IsFiltered() bool {
	return t != nil && (len(t.filterEntries()) > 0 || t.Within.IsFiltered())
}

// setsCondition is IsFiltered without `visible: true`, which asks for no more than a heal does.
func (t *Target) setsCondition() bool {
	if t == nil {
		return false
	}
	allowed := 0
	if t.Visible != nil && *t.Visible {
		allowed = 1
	}
	return len(t.filterEntries()) > allowed || t.Within.setsCondition()
}

// fillIn replaces the variables in all of the target's texts.
func (t *Target) fillIn(variables map[string]string) {
	if t == nil {
		return
	}
	for _, text := range []*Text{&t.Value, t.Name, t.HasText, t.HasNotText} {
		if text != nil {
			text.Typed = Literal(text.Expand(variables)).Typed
		}
	}
	for _, other := range []*Target{t.Within, t.Frame, t.Has, t.HasNot} {
		other.fillIn(variables)
	}
}
