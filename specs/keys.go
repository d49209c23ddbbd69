package specs

import (
	"strconv"
	"strings"
)

// namedKeys are the keys whose names follow no pattern, as KeyboardEvent's key and code have them.
const namedKeys = `Enter Tab Escape Space Backspace Delete ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown
	Insert Shift Control Alt Meta ControlOrMeta ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight AltGraph
	MetaLeft MetaRight CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu Backquote Minus Equal Backslash
	BracketLeft BracketRight Semicolon Quote Comma Period Slash NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
	NumpadDecimal NumpadEnter`

// keyName returns a key's name as Playwright spells it, or "" if there is no such key.
func keyName(typed string) string {
	if len(typed) == 1 && typed[0] >= ' ' && typed[0] < 0x7f {
		return typed
	}
	folded := fold(typed)
	switch folded {
	case "ctrl":
		return "Control"
	case "cmd", "command":
		return "Meta"
	case "option":
		return "Alt"
	case "esc":
		return "Escape"
	case "return":
		return "Enter"
	case "del":
		return "Delete"
	case "up", "down", "left", "right":
		folded = "arrow" + folded
	}
	for name := range strings.FieldsSeq(namedKeys) {
		if strings.EqualFold(name, folded) {
			return name
		}
	}
	if letter, ok := strings.CutPrefix(folded, "key"); ok && len(letter) == 1 && letter >= "a" && letter <= "z" {
		return "Key" + strings.ToUpper(letter)
	}
	for _, family := range []struct {
		prefix      string
		first, last uint64
	}{{"F", 1, 12}, {"Digit", 0, 9}, {"Numpad", 0, 9}} {
		digits, ok := strings.CutPrefix(folded, fold(family.prefix))
		if n, err := strconv.ParseUint(digits, 10, 8); ok && err == nil && n >= family.first && n <= family.last {
			return family.prefix + strconv.FormatUint(n, 10)
		}
	}
	return ""
}

// chord reads a key, or several joined by +.
func (r *reader) chord(v value) Text {
	t := r.text(v)
	rest, known := parseTemplate(t.Typed).literal()
	if !known || v.absent() {
		return t
	}
	var names []string
	for more := true; more; {
		// A + at the start is the key itself, as in Control++.
		first := min(1, len(rest))
		typed, after, found := strings.Cut(rest[first:], "+")
		typed, rest, more = rest[:first]+typed, after, found
		if len(typed) > 1 {
			typed = strings.TrimSpace(typed)
		}
		name := keyName(typed)
		if name == "" {
			fix := "write a key such as Enter, ArrowDown, a or Control+A; to enter text, use fill or type"
			if near := closest(typed, strings.Fields(namedKeys)); near != "" {
				fix = "did you mean " + near + "?"
			}
			r.fail(v.Node, mention(typed)+" is not a key", fix)
			return Text{}
		}
		names = append(names, name)
	}
	return Literal(strings.Join(names, "+"))
}
