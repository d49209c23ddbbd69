package page

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

//go:embed engine/*.js
var engineFiles embed.FS

// Engine returns the half of this package that runs in the browser: one JavaScript expression whose value is an
// object of methods. Evaluating it changes nothing in the page.
func Engine() string { return engine() }

var engine = sync.OnceValue(func() string { return EngineWith(embed.FS{}) })

// EngineWith returns the engine with more scripts, which may use its functions and add to its methods.
func EngineWith(scripts embed.FS) string {
	var source strings.Builder
	source.WriteString("(function () {\n\"use strict\";\nconst methods = {};\n" + declareMembers())
	for _, files := range []embed.FS{engineFiles, scripts} {
		names, _ := fs.Glob(files, "*/*.js") // the pattern is valid, and embedded files can be read
		for _, name := range names {
			script, _ := files.ReadFile(name)
			writeCode(&source, string(script))
		}
	}
	source.WriteString("return methods;\n})()")
	return source.String()
}

// writeCode leaves out JSDoc, comment lines and indentation, since every document is sent the whole engine.
// No string in a script may therefore hold the start of a JSDoc comment, or depend on how its lines begin.
func writeCode(w *strings.Builder, script string) {
	var code strings.Builder
	for script != "" {
		before, comment, _ := strings.Cut(script, "/**")
		code.WriteString(before)
		_, script, _ = strings.Cut(comment, "*/")
	}
	for line := range strings.Lines(code.String()) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			writeASCII(w, throughMembers(line)+"\n")
		}
	}
}

// writeASCII escapes other characters, since one of them would have the browser copy and parse it all as UTF-16.
func writeASCII(w *strings.Builder, code string) {
	for _, unit := range utf16.Encode([]rune(code)) {
		if unit <= unicode.MaxASCII {
			w.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(w, `\u%04x`, unit)
		}
	}
}
