package repair

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Diff is the edit as a unified diff. It is empty when nothing can be rewritten.
func (e *Edit) Diff() string {
	return udiff.Unified("a/"+e.name, "b/"+e.name, asUTF8(e.before), asUTF8(e.after))
}

// asUTF8 decodes a file by its byte order mark.
func asUTF8(source []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	return string(text)
}

// Apply saves the edit. If that fails, its repairs are left to do by hand.
func (e *Edit) Apply() {
	if bytes.Equal(e.before, e.after) {
		return
	}
	if err := replaceSource(e.path, e.after); err != nil {
		e.after = e.before
		for _, r := range e.Repairs {
			r.refuse("the file could not be written: %v", err)
		}
	}
}

// replaceSource puts new content in a file's place in one step, so that a full disk cannot cost the author a test.
// The file keeps its permissions, and a link to it stays a link.
func replaceSource(path string, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// A rename alone would get past a file that is marked read-only.
	original, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = original.Close()
	return maybe.WriteFile(path, content, 0o666)
}
