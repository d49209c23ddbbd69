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
	if headed && !s.hasHeading(was.Headings[0]) && !s.onlyRetitled(was.Headings[0], first(now.Headings), best) {
		return fmt.Sprintf("this is another screen: the heading %q is gone", was.Headings[0])
	}
	uncounted := func(title string) []string { return without(words(title), []string{Volatile}) }
	// An app may come to name its first view, in its address and in its title.
	opensOnAView := strings.HasPrefix(route(now.Path), route(was.Path)+"/#") && includes(uncounted(was.Title), uncounted(now.Title))
	if route(was.Path) != route(now.Path) && !opensOnAView && (!slices.Equal(uncounted(was.Title), uncounted(now.Title)) || !headed && was.Title == "") {
		return fmt.Sprintf("this is another page: it was on %s, and this is %s", was.Path, now.Path)
	}
	if !headed && was.Title != "" && now.Title != "" && overlap(words(was.Title), words(now.Title)) == 0 && !s.onlyRetitled(was.Title, now.Title, best) {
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
	return c != nil && s.target.form() == "" && (c.marked || c.likeness[byRow] > 0) && !s.goesOn()
}

// goesOn reports whether the target has a name that each step of a wizard may have.
func (s *search) goesOn() bool {
	return len(s.target.name) <= 4 && sameIntent(s.target.name, []string{"next", "back", "save", "submit"})
}

// isTelling reports whether the target is more than a bare "Next" or "Edit", which any screen may have.
func (s *search) isTelling() bool {
	was := s.target
	return !s.goesOn() && (len(objects(was.core)) > 0 || len(was.name) == 0 || was.kind().isField())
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
