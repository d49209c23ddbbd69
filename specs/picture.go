package specs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Picture is what toHaveScreenshot asks for.
type Picture struct {
	Name     string // of the baseline, without .png
	FullPage bool
	Mask     []Target // every element that these match is painted over
	// The tolerances are nil where the spec sets none.
	Threshold         *float64
	MaxDiffPixels     *int
	MaxDiffPixelRatio *float64
}

const maxPictureName = 100

func readPicture(r *reader, v value) []Matcher {
	f := r.arguments(v, "name")
	p := &Picture{
		Name:      r.pictureName(f.need("name", "toHaveScreenshot: {name: cart, mask: [{testId: clock}]}")),
		FullPage:  r.flag(f.take("fullPage")),
		Threshold: r.fraction(f.take("threshold")), MaxDiffPixelRatio: r.fraction(f.take("maxDiffPixelRatio")),
		MaxDiffPixels: r.optionalNumber(f.take("maxDiffPixels"), 0, unbounded),
	}
	for _, mask := range f.take("mask").list() {
		if mask.Kind == yaml.ScalarNode && strings.IndexAny(mask.Value, "#.[") == 0 {
			r.explain(mask.Node, "this could be text or a selector", "a bare string is visible text",
				fmt.Sprintf("write: {css: %[1]s} or {text: %[1]s}", quote(brief(mask.Value))))
		} else if target := r.element(mask, "text"); target != nil {
			p.Mask = append(p.Mask, *target)
		}
	}
	f.done()
	return []Matcher{{Picture: p}}
}

// pictureName reads a name that is part of a file's name on every system. It takes no variable from the environment,
// whose value may be secret.
func (r *reader) pictureName(v value) string {
	if v.absent() {
		return ""
	}
	name := strings.TrimSuffix(r.label(v), ".png")
	_, isFlag := parseBool(name)
	switch {
	case isFlag && isPlain(v.Node):
		r.fail(v.Node, "toHaveScreenshot takes the name of its baseline", "write: toHaveScreenshot: cart")
	case r.variables.draft:
	case strings.Contains(name, "${"):
		r.fail(v.Node, "a baseline's name must be the same in every run", "write the name itself, or take it from a parameter or an example")
	case name == "" || len(name) > maxPictureName || name != printable(name) || strings.ContainsAny(name, "/\\:*?\"<>|\t\n"):
		r.fail(v.Node, mention(name)+" cannot be part of a file's name", fmt.Sprintf(`use at most %d bytes, and none of / \ : * ? " < > |`, maxPictureName))
	}
	return name
}

// fraction reads a tolerance. One of 1 would accept any picture.
func (r *reader) fraction(v value) *float64 {
	typed := r.word(v)
	n, err := strconv.ParseFloat(typed, 64)
	if err == nil && n >= 0 && n < 1 {
		return &n
	}
	if typed != "" {
		r.fail(v.Node, fmt.Sprintf("%s cannot be %s", v.key, mention(typed)), "write a number from 0 to below 1, such as 0.01")
	}
	return nil
}

// checkPictures refuses the uses of toHaveScreenshot that mean nothing, and puts it after the step's other matchers.
func (f *fields) checkPictures(s *Step) {
	if i := slices.IndexFunc(s.Matchers, func(m Matcher) bool { return m.Picture != nil }); i >= 0 {
		picture := s.Matchers[i]
		s.Matchers = append(slices.Delete(s.Matchers, i, i+1), picture)
	}
	for _, m := range s.Matchers {
		switch {
		case m.Picture == nil:
		case m.Not:
			f.fail(f.of.Node, "toHaveScreenshot cannot be negated", "nearly any page differs from a baseline; check what the page should show")
		case m.Picture.FullPage && s.Target != nil:
			f.fail(f.of.Node, "fullPage is about the page, and this step has a target", "take one of the two out")
		}
	}
}

func pictureSchema() schema {
	fraction := anyOf(schema{"type": "number", "minimum": 0, "exclusiveMaximum": 1}, ref("variable"))
	return anyOf(ref("filled"), object(properties{
		"name": ref("filled"), "fullPage": ref("flag"), "mask": oneOrMore(ref("target")),
		"threshold":         fraction.says("How far a pixel's colour may be off before it counts as different."),
		"maxDiffPixels":     integer(0, unbounded).says("How many pixels may differ."),
		"maxDiffPixelRatio": fraction.says("What share of the pixels may differ."),
	}).requires("name")).says("Compare with a committed baseline. --update-snapshots writes it.")
}
