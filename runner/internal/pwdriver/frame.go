package pwdriver

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

var (
	//go:embed scripts/*.js
	scripts embed.FS

	callScript     = script("call")
	dragScript     = script("drag")
	elementScript  = script("element")
	insertScript   = script("insert")
	popstateScript = script("popstate")
)

// script returns a file's function without the comments above it: Playwright knows a function by its first word.
func script(name string) string {
	source, _ := scripts.ReadFile("scripts/" + name + ".js")
	return string(regexp.MustCompile(`(?ms)^(async )?function.*`).Find(source))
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
		request["engine"] = f.page.session.browser.launch.Engine()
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
	files, err := f.inputFiles(paths)
	if err != nil {
		return err
	}
	found, err := do(ctx, f.page, func() (bool, error) {
		return withElement(f.pw, elementScript, id, func(e pw.ElementHandle) error {
			//nolint:staticcheck // a locator cannot name an element that the engine found
			return e.SetInputFiles(files, pw.ElementHandleSetInputFilesOptions{Timeout: timeout(ctx)})
		})
	})
	if err == nil && !found {
		return fmt.Errorf("%w: the file input is gone", driver.ErrNavigated)
	}
	return err
}

// inputFiles gives contents in place of paths where Playwright cannot use those: in a stock Firefox's iframes.
func (f *frame) inputFiles(paths []string) (any, error) {
	if len(paths) > 0 && (f == f.page.frame || !f.page.session.browser.stock) {
		return paths, nil
	}
	files := []pw.InputFile{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		kind, _, _ := mime.ParseMediaType(mime.TypeByExtension(filepath.Ext(path)))
		files = append(files, pw.InputFile{Name: filepath.Base(path), MimeType: kind, Buffer: content})
	}
	return files, nil
}
