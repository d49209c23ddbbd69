package healing

import (
	"fmt"
	"slices"
	"strings"
)

// The rules that tell one screen from another.

// otherScreen refuses a login page, an error page or another step of a wizard.
func (s *search) otherScreen(best *candidate) string {
	was, now := s.before, s.after
	headed := len(was.Headings) > 0
	if headed && !s.hasHeading(was.Headings[0]) && !s.onlyRetitled(best) {
		return fmt.Sprintf("this is another screen: the heading %q is gone", was.Headings[0])
	}
	uncounted := func(title string) []string { return without(words(title), []string{Volatile}) }
	// An app may come to name its first view, in its address and in its title.
	opensOnAView := strings.HasPrefix(route(now.Path), route(was.Path)+"/#") && includes(uncounted(was.Title), uncounted(now.Title))
	if route(was.Path) != route(now.Path) && !opensOnAView && (!slices.Equal(uncounted(was.Title), uncounted(now.Title)) || !headed && was.Title == "") {
		return fmt.Sprintf("this is another page: it was on %s, and this is %s", was.Path, now.Path)
	}
	if !headed && was.Title != "" && now.Title != "" && overlap(words(was.Title), words(now.Title)) == 0 {
		return fmt.Sprintf("this is another page: its title was %q, and is %q", was.Title, now.Title)
	}
	// An id that was counted out says nothing about a field.
	fields := slices.DeleteFunc(slices.Clone(was.Fields), func(field string) bool { return hasVolatile(field) && !strings.Contains(field, " ") })
	// Nor do the fields near a heading or a figure belong with it.
	if len(fields) > 0 && s.target.kind() != plain && !namedAmong(now.Fields, fields...) && !s.staysInSection(best) && !s.needsNoForm(best) {
		return "this is another screen: none of the fields that were beside it is here"
	}
	return ""
}

// needsNoForm reports whether the fields near the target were there by chance: it was in no form, and the candidate has
// its mark.
func (s *search) needsNoForm(c *candidate) bool {
	return c != nil && s.target.form() == "" && c.marked && !s.goesOn()
}

// goesOn reports whether the target has a name that each step of a wizard may have.
func (s *search) goesOn() bool {
	return sameIntent(s.target.name, []string{"next", "back", "save", "submit"})
}

// route is a path without an empty route, as in "/#/", and with each part that holds a generated id made alike.
func route(path string) string {
	parts := strings.Split(strings.TrimRight(path, "#!/"), "/")
	for i, part := range parts {
		if hasVolatile(part) {
			parts[i] = Volatile
		}
	}
	return strings.Join(parts, "/")
}

func (s *search) hasHeading(heading string) bool {
	return slices.ContainsFunc(s.after.Headings, func(other string) bool { return sameTitle(heading, other) })
}

// onlyRetitled reports whether a screen whose main heading is gone has kept its address, is not titled as an error, a
// login or a numbered step, and has kept what matters to the target: its section, its form, its address, the text
// around it, or its place in the navigation that all screens share.
func (s *search) onlyRetitled(best *candidate) bool {
	was, main := s.target, s.before.Headings[0]
	if route(s.before.Path) != route(s.after.Path) || best == nil || len(s.after.Headings) > 0 && isTurning(main, s.after.Headings[0]) {
		return false
	}
	if len(s.after.Headings) == 0 && s.before.Title == s.after.Title && (best.marked || s.isTied(best) && s.inPlace(best)) {
		return true // the heading is no longer marked as one
	}
	keptSection := was.section() != "" && !sameTitle(main, was.section()) && s.hasHeading(was.section())
	shared := slices.Contains([]string{"nav", "header", "footer"}, was.Landmark) && was.Landmark == best.Landmark
	keptText := len(was.near) >= 5 && best.likeness[byNear] >= 0.8 && !s.goesOn()
	return keptSection || s.before.Title == s.after.Title && (shared || s.keptItsForm(best) || s.linked(best) || s.sameAddress(best) || keptText)
}

// isTurning reports whether a heading that replaces another speaks of an error, a login, another step or another thing.
func isTurning(was, now string) bool {
	before, after := nameWords(was), nameWords(now)
	isCount := func(all []string) bool { return len(data(all)) > 0 && len(all) < 6 }
	return shared(without(after, before), turningWords) > 0 || isCount(before) || isCount(after) || shared(before, after) > 0 && opposes(before, after)
}

// keptItsForm reports whether all the fields that were beside the target are here, under their old ids or labels, and
// the candidate is with them.
func (s *search) keptItsForm(c *candidate) bool {
	isGone := func(field string) bool { return !namedAmong(s.after.Fields, field) }
	return len(s.before.Fields) >= 2 && !slices.ContainsFunc(s.before.Fields, isGone) && s.target.form() != "" && c.form() != "" && !s.parted(c)
}
