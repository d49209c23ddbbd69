package playwright

import (
	"context"
	_ "embed" // scripts
	"encoding/json"
	"fmt"
	"regexp"
	"sync/atomic"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

var (
	//go:embed scripts/call.js
	callSource string
	//go:embed scripts/element.js
	elementSource string
	//go:embed scripts/insert.js
	insertSource string

	callScript, elementScript, insertScript = function(callSource), function(elementSource), function(insertSource)
)

// function drops the comments above a script's one function, by whose first word Playwright knows it for one.
func function(source string) string {
	return source[regexp.MustCompile(`(?m)^(async )?function`).FindStringIndex(source)[0]:]
}

type frame struct {
	page *page
	pw   pw.Frame
	// hasEngine is a guess that saves sending the engine with each call. A wrong one costs a second call.
	hasEngine atomic.Bool
}

func (f *frame) Call(ctx context.Context, method string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	request := map[string]any{"method": method, "argument": string(encoded)}
	var value json.RawMessage
	if f.hasEngine.Swap(true) {
		value, err = f.run(ctx, request)
	}
	if value == nil && err == nil {
		request["engine"] = f.page.session.browser.launch.Engine
		value, err = f.run(ctx, request)
	}
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(value, result)
}

func (f *frame) Evaluate(ctx context.Context, expression string) (json.RawMessage, error) {
	return f.run(ctx, map[string]any{"expression": expression})
}

// run returns nothing when the document lacks the engine.
func (f *frame) run(ctx context.Context, request map[string]any) (json.RawMessage, error) {
	answer, err := do(ctx, f.page, func() (any, error) { return f.pw.Evaluate(callScript, request) })
	text, _ := answer.(string)
	if err != nil || text == "" {
		return nil, err
	}
	var reply struct {
		Value json.RawMessage
		Error *driver.ScriptError
	}
	if err := json.Unmarshal([]byte(text), &reply); err != nil {
		return nil, fmt.Errorf("the page's JSON.stringify gave no JSON: %w", err)
	}
	if reply.Error != nil {
		return nil, reply.Error
	}
	return reply.Value, nil
}

// withElement lends use the element that a script returns, and reports whether there was one.
func withElement(f pw.Frame, script string, argument any, use func(pw.ElementHandle) error) (bool, error) {
	handle, err := f.EvaluateHandle(script, argument)
	if err != nil {
		return false, err
	}
	defer func() { go func() { _ = handle.Dispose() }() }()
	element := handle.AsElement()
	if element == nil {
		return false, nil
	}
	return true, use(element)
}

func (f *frame) Child(ctx context.Context, id int) (driver.Frame, error) {
	child, err := do(ctx, f.page, func() (child pw.Frame, err error) {
		_, err = withElement(f.pw, elementScript, id, func(e pw.ElementHandle) (err error) {
			child, err = e.ContentFrame()
			return err
		})
		return child, err
	})
	if err != nil {
		return nil, err
	}
	if child == nil {
		return nil, fmt.Errorf("%w: the element shows no frame", driver.ErrNavigated)
	}
	found := &frame{page: f.page, pw: child}
	found.hasEngine.Store(true)
	return found, nil
}

func (f *frame) SetFiles(ctx context.Context, id int, paths []string) error {
	found, err := do(ctx, f.page, func() (bool, error) {
		return withElement(f.pw, elementScript, id, func(e pw.ElementHandle) error {
			var files any = paths
			if len(paths) == 0 {
				files = []pw.InputFile{}
			}
			//nolint:staticcheck // a locator cannot name an element that the engine found
			return e.SetInputFiles(files, pw.ElementHandleSetInputFilesOptions{Timeout: timeout(ctx)})
		})
	})
	if err == nil && !found {
		return fmt.Errorf("%w: the file input is gone", driver.ErrNavigated)
	}
	return err
}
