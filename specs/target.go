package specs

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var targetKinds = []string{"role", "label", "text", "placeholder", "testId", "alt", "title", "css", "xpath"}

// roles are those of WAI-ARIA 1.2. A misspelt one would match nothing, and so always be hidden.
const roles = `button link textbox checkbox radio combobox heading listitem img dialog row cell tab option alert
	alertdialog application article banner blockquote caption code columnheader complementary contentinfo definition
	deletion directory document emphasis feed figure form generic grid gridcell group insertion list listbox log main
	mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note paragraph
	presentation progressbar radiogroup region rowgroup rowheader scrollbar search searchbox separator slider
	spinbutton status strong subscript superscript switch table tablist tabpanel term time timer toolbar tooltip
	tree treegrid treeitem`

// element reads a target that stands by itself. A bare string is a target of the given kind.
func (r *reader) element(v value, bare string) *Target {
	if v.absent() {
		return nil
	}
	f := r.arguments(v, bare)
	t := f.requiredTarget()
	f.done()
	return t
}

// arguments reads a mapping, or a bare string as the value of one key.
func (r *reader) arguments(v value, bare string) *fields {
	switch {
	case v.Kind == yaml.MappingNode || isBlank(v.Node):
		return r.fields(v)
	case v.Kind == yaml.SequenceNode && v.Style&yaml.FlowStyle != 0 && (bare == "text" || bare == "css"):
		r.explain(v.Node, v.key+" takes a target, not a list", "YAML reads [ as the start of a list",
			fmt.Sprintf("write: %s: {css: %s}", v.key, quote(brief(r.src.typed(v.Node)))))
		return &fields{reader: r, of: v, invalid: true}
	}
	key := &yaml.Node{Kind: yaml.ScalarNode, Value: bare, Line: v.Line, Column: v.Column}
	return &fields{reader: r, of: v, entries: []entry{{key: key, value: v.Node}}}
}

func (f *fields) requiredTarget() *Target {
	t := f.target()
	if t == nil {
		f.lacks(f.of.key+" has no target", "say which element with one of: "+strings.Join(targetKinds, ", "))
	}
	return t
}

// target takes the keys that say which element is meant. It is nil when there are none.
func (f *fields) target() *Target {
	kind := f.targetKind()
	name, exact, hasText, nth := f.take("name"), f.take("exact"), f.take("hasText"), f.take("nth")
	within, frame := f.take("within"), f.take("frame", "iframe")
	const needsRole, addRole = "name goes with role", `write: {role: button, name: …}, or for a form field's name, css: "[name=…]"`
	if !name.absent() && kind.absent() {
		f.lacks(needsRole, addRole)
	} else if !name.absent() && kind.key != "role" {
		f.fail(name.Node, needsRole, addRole)
	}
	if kind.absent() {
		for _, v := range []value{exact, hasText, nth, within, frame} {
			if !v.absent() {
				f.lacks(v.key+" narrows a target, and there is none", "add one of: "+strings.Join(targetKinds, ", "))
			}
		}
		f.filters(nil)
		return nil
	}
	t := &Target{
		Position: f.src.position(f.of.Node), Kind: kind.key, Value: f.targetValue(kind), Name: f.filledPattern(name),
		Exact: f.flag(exact), HasText: f.filledPattern(hasText), Nth: f.nth(nth),
		Within: f.within(within), Frame: f.element(frame, "css"),
	}
	f.filters(t)
	if t.Exact && (t.Kind == "css" || t.Kind == "xpath" || t.Kind == "role" && t.Name == nil) {
		f.fail(exact.Node, "exact has no effect here", "it applies to name, label, text, placeholder, alt and title; for hasText, write {regex: '^…$'}")
	}
	if t.Within != nil && t.Within.Frame != nil {
		if t.Frame != nil {
			f.fail(frame.Node, "frame is given twice, here and in within", "for a frame in a frame, write: frame: {css: …, frame: …}")
		}
		t.Frame, t.Within.Frame = t.Within.Frame, nil
	}
	return t
}

func (f *fields) targetKind() value {
	var found value
	for _, kind := range targetKinds {
		var v value
		switch kind {
		case "testId":
			v = f.take(kind, "dataTestId")
		case "alt":
			v = f.take(kind, "altText")
		default:
			v = f.take(kind)
		}
		switch {
		case v.absent():
		case found.absent():
			found = v
		default:
			fix := "keep one, and narrow it with name, hasText or within"
			if (f.of.key == "fill" || f.of.key == "type") && (v.key == "text" || found.key == "text") {
				fix = "write what is entered as value: …"
			}
			f.fail(v.Node, fmt.Sprintf("this target has both %s and %s", found.key, v.key), fix)
			f.invalid = true
		}
	}
	return found
}

func (r *reader) targetValue(kind value) Text {
	switch kind.key {
	case "role":
		role := strings.ToLower(r.word(kind))
		for known := range strings.FieldsSeq(roles) {
			if role == known || role == "" {
				return Text{Typed: role}
			}
		}
		r.fail(kind.Node, mention(role)+" is not an ARIA role", suggest(role, strings.Fields(roles)))
		return Text{}
	case "css", "xpath":
		return r.filled(kind)
	}
	return *r.filledPattern(kind)
}

func (r *reader) nth(v value) *int {
	if !v.absent() {
		if i := slices.Index([]string{"first", "last"}, strings.ToLower(v.Value)); i >= 0 {
			return new(-i)
		}
	}
	return r.optionalNumber(v, -unbounded, unbounded)
}

// within refuses a bare selector: read as text it would match nothing, and all inside it would be hidden.
func (r *reader) within(v value) *Target {
	if !v.absent() && len(v.Value) > 1 && strings.ContainsAny(v.Value[:1], "#.[") {
		r.explain(v.Node, "this could be text or a selector", "a bare string is visible text",
			fmt.Sprintf("write: %[2]s: {css: %[1]s} or %[2]s: {text: %[1]s}", quote(brief(v.Value)), v.key))
	}
	return r.element(v, "text")
}
