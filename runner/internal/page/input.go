package page

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"retrial/runner/internal/driver"
)

//go:embed mainworld/chooser.js
var chooserScript string

// input carries the action out. An answer with a Kind means that nothing was done.
func (a *actor) input(t target) (answer, error) {
	switch t.Way {
	case waySet:
		return a.call(t.frame, "set", request{ID: t.Held, Text: a.Text, Values: a.Values})
	case wayFiles:
		return answer{}, a.setFiles(t.frame, t.Held)
	case wayInsert:
		return answer{}, a.replaceSelection(a.Text)
	case wayNumber:
		return answer{}, a.replaceSelection(strings.TrimSpace(a.Text))
	case wayKeys:
		if a.Verb == "type" {
			return answer{}, a.typeText()
		}
		return answer{}, a.press(splitChord(a.Text)...)
	}
	if a.Verb == "upload" {
		if err := a.revealChooser(t.frame); errors.Is(err, driver.ErrNavigated) {
			return answer{Kind: Unstable, Received: "it was replaced"}, nil
		} else if err != nil {
			return answer{}, err
		}
	}
	return answer{}, a.holding(a.Modifiers, func() error { return a.point(t.Point) })
}

// point hovers, taps or clicks.
func (a *actor) point(at Point) error {
	clicks := 1
	switch a.Verb {
	case "tap":
		return a.do(func(ctx context.Context) error { return a.page.Tap(ctx, at.X, at.Y) })
	case "hover":
		clicks = 0
	case "dblclick":
		clicks = 2
	}
	events := []driver.Mouse{moveTo(at)}
	for click := 1; click <= clicks; click++ {
		events = append(events, a.button("down", at, click), a.button("up", at, click))
	}
	return a.mouse(events...)
}

func moveTo(at Point) driver.Mouse { return driver.Mouse{Action: "move", X: at.X, Y: at.Y} }

func (a *actor) button(action string, at Point, clicks int) driver.Mouse {
	event := driver.Mouse{Action: action, X: at.X, Y: at.Y, Button: a.Button, Clicks: clicks}
	if event.Button == "" {
		event.Button = "left"
	}
	return event
}

func (a *actor) mouse(events ...driver.Mouse) error {
	return a.do(func(ctx context.Context) error { return a.page.Mouse(ctx, events...) })
}

func (a *actor) replaceSelection(text string) error {
	if text == "" {
		return a.press("Delete")
	}
	return a.insert(text)
}

func (a *actor) insert(text string) error {
	return a.do(func(ctx context.Context) error { return a.page.InsertText(ctx, text) })
}

// typeText presses a key for each character that a US keyboard has, and inserts the others.
func (a *actor) typeText() error {
	for _, character := range strings.ReplaceAll(a.Text, "\r\n", "\n") {
		var err error
		switch {
		case character == '\n' || character == '\r':
			err = a.press("Enter")
		case character >= ' ' && character <= '~':
			err = a.press(string(character))
		default:
			err = a.insert(string(character))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// splitChord splits "Control+Shift+a" into its keys. A plus sign where a key is due is that key, as in "Shift++".
func splitChord(chord string) []string {
	keys := []string{""}
	for _, character := range chord {
		if last := len(keys) - 1; character == '+' && keys[last] != "" {
			keys = append(keys, "")
		} else {
			keys[last] += string(character)
		}
	}
	return keys
}

func (a *actor) press(keys ...string) error {
	return a.holding(keys, func() error { return nil })
}

// holding presses the keys, calls during, and lets go of them in reverse, whatever has happened.
func (a *actor) holding(keys []string, during func() error) (err error) {
	var held []string
	for _, key := range keys {
		if err = a.key(key, true); err != nil && !errors.Is(err, driver.ErrNavigated) {
			break
		}
		held, err = append(held, key), nil
	}
	if err == nil {
		err = during()
	}
	if errors.Is(err, errSilent) {
		return err // each release would take as long to fail
	}
	for _, key := range slices.Backward(held) {
		// The press may have closed the page or replaced its document.
		if up := a.key(key, false); err == nil && !errors.Is(up, driver.ErrGone) && !errors.Is(up, driver.ErrNavigated) {
			err = up
		}
	}
	return err
}

func (a *actor) key(key string, down bool) error {
	if key == "ControlOrMeta" {
		key = "Control"
		if runtime.GOOS == "darwin" {
			key = "Meta"
		}
	}
	err := a.do(func(ctx context.Context) error { return a.page.Key(ctx, key, down) })
	if errors.Is(err, driver.ErrUnsupported) {
		return &Failure{Kind: Invalid, Received: fmt.Sprintf("%q is not a key; keys have names such as Enter, ArrowDown, a and Control+a", key)}
	}
	return err
}

// uploadPaths makes the paths absolute. A browser would take one that leads nowhere for an empty file.
func uploadPaths(files []string) ([]string, error) {
	paths := make([]string, len(files))
	for i, file := range files {
		path, err := filepath.Abs(file)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, &Failure{Kind: Invalid, Received: fmt.Sprintf("there is no file %q to upload", file)}
		}
		paths[i] = path
	}
	return paths, nil
}

func (a *actor) setFiles(frame driver.Frame, input int) error {
	return a.do(func(ctx context.Context) error { return frame.SetFiles(ctx, input, a.Values) })
}

func (a *actor) revealChooser(frame driver.Frame) error {
	expression := fmt.Sprintf("(() => {\n%s\nrevealChooser(%d);\n})()", chooserScript, a.budget()+grace.Milliseconds())
	return a.do(func(ctx context.Context) error {
		_, err := frame.Evaluate(ctx, expression)
		return err
	})
}
