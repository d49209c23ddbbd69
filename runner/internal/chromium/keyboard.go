package chromium

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// keys maps key names, both what a key means ("a", "Shift") and where it is ("KeyA", "ShiftLeft"), to rod's
// US layout.
var keys = sync.OnceValue(func() map[string]input.Key {
	all := []input.Key{
		input.Escape, input.F1, input.F2, input.F3, input.F4, input.F5, input.F6, input.F7, input.F8, input.F9,
		input.F10, input.F11, input.F12, input.Backspace, input.Tab, input.CapsLock, input.Enter,
		input.ShiftLeft, input.ShiftRight, input.ControlLeft, input.ControlRight, input.MetaLeft, input.MetaRight,
		input.AltLeft, input.AltRight, input.AltGraph, input.ContextMenu, input.PrintScreen, input.ScrollLock,
		input.Pause, input.PageUp, input.PageDown, input.Insert, input.Delete, input.Home, input.End,
		input.ArrowLeft, input.ArrowUp, input.ArrowRight, input.ArrowDown, input.NumLock, input.NumpadDivide,
		input.NumpadMultiply, input.NumpadSubtract, input.NumpadAdd, input.NumpadDecimal, input.NumpadEnter,
		input.Numpad0, input.Numpad1, input.Numpad2, input.Numpad3, input.Numpad4, input.Numpad5, input.Numpad6,
		input.Numpad7, input.Numpad8, input.Numpad9,
	}
	byName := map[string]input.Key{"\n": input.Enter}
	for character := ' '; character <= '~'; character++ {
		key := input.Key(character)
		byName[string(character)] = key
		if _, unshifted := key.Shift(); unshifted || key == input.Space {
			all = append(all, key)
		}
	}
	for _, key := range all {
		for _, name := range []string{key.Info().Code, key.Info().Key} {
			if _, taken := byName[name]; !taken {
				byName[name] = key
			}
		}
	}
	return byName
})

// macCommands are the shortcuts that macOS handles outside the page, so that they must be named.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo", "Z": "redo"}

func (p *page) Key(ctx context.Context, name string, down bool) error {
	key, known := keys()[name]
	if !known {
		return fmt.Errorf("%w: there is no key %q", driver.ErrUnsupported, name)
	}
	in := &p.input
	kind := proto.InputDispatchKeyEventTypeKeyUp
	in.modifiers &^= key.Modifier()
	if down {
		kind = proto.InputDispatchKeyEventTypeKeyDown
		in.modifiers |= key.Modifier()
	}
	if shifted, has := key.Shift(); has && in.modifiers&input.ModifierShift != 0 {
		key = shifted
	}
	event := key.Encode(kind, in.modifiers)
	if event.Key == "\r" || event.Key == "\t" { // rod names these two by their character
		event.Key = strings.TrimPrefix(event.Code, "Numpad")
	}
	if down && (key == input.Tab || in.modifiers&^input.ModifierShift != 0) {
		event.Type, event.Text = proto.InputDispatchKeyEventTypeRawKeyDown, ""
	}
	if !down {
		event.Commands = nil
	} else if edit := macCommands[event.Key]; edit != "" && runtime.GOOS == "darwin" && in.modifiers&input.ModifierMeta != 0 {
		event.Commands = []string{edit}
	}
	return p.dispatch(ctx, event)
}
