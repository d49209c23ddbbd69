package locker

import (
	"regexp"
	"slices"
)

// pictureSet is what a failed visual check left in one attempt.
type pictureSet struct {
	Name                   string
	Attempt                int
	Decisive               bool // it is of the attempt that the verdict rests on
	Expected, Actual, Diff string
}

// comparedPicture is how specs and Playwright both name those files. A name that was taken has a number after it.
var comparedPicture = regexp.MustCompile(`^(.+)-(expected|actual|diff)( \d+)?\.(?:png|webp|jpe?g)$`)

// PictureSets lists the pictures that can be compared, the decisive attempt's first.
func (p testPage) PictureSets() []pictureSet {
	var decisive, others []pictureSet
	for _, attempt := range p.Columns {
		if attempt.Number == p.KeyAttempt {
			decisive = pictureSetsOf(attempt, true)
		} else {
			others = append(others, pictureSetsOf(attempt, false)...)
		}
	}
	return append(decisive, others...)
}

func pictureSetsOf(attempt attemptView, decisive bool) (sets []pictureSet) {
	for _, picture := range attempt.Pictures {
		match := comparedPicture.FindStringSubmatch(picture.Text)
		if match == nil {
			continue
		}
		name := match[1] + match[3]
		i := slices.IndexFunc(sets, func(s pictureSet) bool { return s.Name == name })
		if i < 0 {
			i, sets = len(sets), append(sets, pictureSet{Name: name, Attempt: attempt.Number, Decisive: decisive})
		}
		*map[string]*string{"expected": &sets[i].Expected, "actual": &sets[i].Actual, "diff": &sets[i].Diff}[match[2]] = picture.Href
	}
	return slices.DeleteFunc(sets, func(s pictureSet) bool { return s.Expected == "" || s.Actual == "" })
}
