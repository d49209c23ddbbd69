// Package devices turns a device's name into the screen that a session emulates.
package devices

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"retrial/runner/internal/driver"
	"retrial/specs"
)

// Default is the device of a run that names none.
const Default = "desktop"

const minSide, maxSide = 100, 10000

type device struct {
	name    string
	options driver.Options
}

// Refusal is the error of Lookup.
type Refusal struct{ Title, Fix string }

func (r *Refusal) Error() string { return r.Title + ": " + r.Fix }

// Lookup finds a device by its name, in any case and with any punctuation, or by a size such as 1440x900.
// A custom device hides a built-in one of the same name. It returns the name to show and to store.
func Lookup(name, browser string, custom map[string]specs.Device) (string, driver.Options, error) {
	name = cmp.Or(strings.TrimSpace(name), Default)
	if d, ok := custom[name]; ok {
		return name, customOptions(d), nil
	}
	var known []device
	for _, n := range slices.Sorted(maps.Keys(custom)) {
		known = append(known, device{n, customOptions(custom[n])})
	}
	known = append(known, builtIn(browser)...)
	if match := sizePattern.FindStringSubmatch(name); match != nil {
		return sized(match[1], match[2])
	}
	for _, d := range known {
		if fold(d.name) == fold(name) {
			return d.name, d.options, nil
		}
	}
	return "", driver.Options{}, &Refusal{fmt.Sprintf("unknown device %q", name),
		suggest(name, known) + "use a name from `retrial doctor --devices`, a size such as 1440x900, or a device defined in retrial.yaml"}
}

// BuiltIn yields the built-in devices by name, landscape forms too.
func BuiltIn() iter.Seq2[string, driver.Options] {
	return func(yield func(string, driver.Options) bool) {
		for _, d := range builtIn("") {
			if !yield(d.name, d.options) {
				return
			}
		}
	}
}

func builtIn(browser string) []device {
	var all []device
	for _, m := range catalog {
		all = append(all, m.forms(m.name, browser)...)
	}
	for _, alias := range aliases {
		m := catalog[slices.IndexFunc(catalog, func(m model) bool { return m.name == alias.model })]
		all = append(all, m.forms(alias.name, browser)...)
	}
	return all
}

func (m model) forms(name, browser string) []device {
	options := func(s size) driver.Options {
		handheld := m.family != desktop
		return driver.Options{
			Width: s.width, Height: s.height, Scale: m.scale,
			Mobile: handheld, Touch: handheld, UserAgent: m.family.userAgent(browser),
		}
	}
	if m.family == desktop {
		return []device{{name, options(m.portrait)}}
	}
	return []device{{name, options(m.portrait)}, {name + " landscape", options(m.landscape)}}
}

func customOptions(d specs.Device) driver.Options {
	return driver.Options{
		Width: d.Width, Height: d.Height, Scale: cmp.Or(d.Scale, 1),
		Mobile: d.Mobile, Touch: d.Touch, UserAgent: d.UserAgent,
	}
}

var sizePattern = regexp.MustCompile(`^(\d+) *[xX×] *(\d+)$`)

func sized(widthText, heightText string) (string, driver.Options, error) {
	// Digits fail to parse only by overflow, and the clamped value is out of range too.
	width, _ := strconv.Atoi(widthText)
	height, _ := strconv.Atoi(heightText)
	if min(width, height) < minSide || max(width, height) > maxSide {
		return "", driver.Options{}, &Refusal{fmt.Sprintf("device %sx%s", widthText, heightText),
			fmt.Sprintf("width and height must be from %d to %d pixels", minSide, maxSide)}
	}
	return fmt.Sprintf("%dx%d", width, height), driver.Options{Width: width, Height: height, Scale: 1}, nil
}

// fold keeps only what tells two names apart.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// suggest names the closest device that is a slip away or begins with name. Of equals, the newest wins.
func suggest(name string, known []device) string {
	name = fold(name)
	best, least := "", 0
	for _, d := range known {
		distance := levenshtein.ComputeDistance(name, fold(d.name))
		near := distance <= max(1, len(name)/3) || len(name) > 2 && strings.HasPrefix(fold(d.name), name)
		if near && (best == "" || distance <= least) {
			best, least = d.name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q? Or ", best)
}
