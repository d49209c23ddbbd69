package healing

import (
	"cmp"
	"slices"
	"strings"
)

// profile is an element with its texts cut into words, once for all comparisons.
type profile struct {
	Element
	name, text, id, testID, href, class, icon, near, steps, keys []string
	core                                                         []string // see coreWords
	marks                                                        [][]string
	// labels holds each way in which it is named, as the words that count, joined.
	labels []string
	// rowIdentity holds the cells of Row that say which row it is.
	rowIdentity []string
}

// withoutNoise drops what only looks like a name, a heading or a route.
func withoutNoise(e Element) Element {
	if e.Icon != "" && strings.Trim(e.Name, ".…") == "" {
		e.Name = "" // a picture whose author left a stand-in for its description
	}
	if e.kind().isField() && isWordless(e.Name) {
		e.Name = "" // a stray sign
	}
	if e.Icon != "" {
		// An icon font may draw its picture from a word in the text.
		e.Name, e.Text = strings.TrimPrefix(e.Name, e.Icon+" "), strings.TrimPrefix(e.Text, e.Icon+" ")
	}
	if e.Href != "" {
		e.Href = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(e.Href, "/#/"), "/#"), "/")
	}
	e.Sections = slices.DeleteFunc(slices.Clone(e.Sections), isWordless)
	return e
}

func newProfile(e Element) *profile {
	e = withoutNoise(e)
	p := &profile{
		Element: e, name: nameWords(e.Name), text: nameWords(e.Text), id: codeWords(e.ID), testID: codeWords(e.TestID),
		href: codeWords(e.Href), class: codeWords(e.Class), icon: iconWords(e.Icon), near: words(e.Near),
		steps: strings.Split(e.Path, "/"), rowIdentity: e.Row, core: coreWords(e.Name), marks: marksOf(e), keys: keysOf(e),
	}
	name, text := p.name, p.text
	if e.kind().takesValue() {
		name, text = fieldWords(e.Name), fieldWords(e.Text)
	} else if e.kind() == control {
		name, text = p.core, coreWords(e.Text)
	}
	p.labels = []string{strings.Join(name, ""), strings.Join(text, "")}
	return p
}

// codes lists the words that its authors gave it, apart from its label.
func (p *profile) codes() []string {
	return slices.Concat(p.icon, p.class, p.id, p.testID, p.href, codeWords(p.Field+" "+p.Action+" "+p.Wrapper), p.keys[:min(1, len(p.keys))])
}

// sameName allows for a text that became an aria-label, or a placeholder that became a label.
func sameName(a, b *profile) bool {
	same := func(i, j int) bool { return a.labels[i] != "" && a.labels[i] == b.labels[j] }
	return same(0, 0) || same(0, 1) || same(1, 0)
}

// iconForName reports whether one control has only an icon, and the other the name that this icon stands for.
// Where the icon has no name of its own, the control's ids and classes speak for it.
func iconForName(a, b *profile) bool {
	standsFor := func(p *profile, name []string) bool {
		if len(p.icon) > 0 {
			return iconSays(p.icon, name)
		}
		codes := slices.Concat(p.id, p.testID, p.class)
		opensMore := shared(codes, []string{"toggle", "dropdown", "menu", "options"}) > 0
		return !opensMore && len(name) == 1 && len(meanings[name[0]]) > 0 && slices.Contains(codes, name[0]) && !adds(codes, name)
	}
	return a.kind() == control && b.kind() == control && (len(a.name) == 0 && standsFor(a, b.name) || len(b.name) == 0 && standsFor(b, a.name))
}
