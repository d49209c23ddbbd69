package page

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/tdewolff/minify/v2/js"
)

//go:embed engine/*.js
var engineFiles embed.FS

// Engine returns the half of this package that runs in the browser: one JavaScript expression whose value is an
// object of methods. Evaluating it changes nothing in the page.
func Engine() string { return engine() }

var engine = sync.OnceValue(func() string { return EngineWith(embed.FS{}) })

// EngineWith returns the engine with more scripts, which may use its functions and add to its methods.
// Every document is sent the whole of it, so it is minified.
func EngineWith(scripts embed.FS) string {
	const assignment = "engine="
	var source, small strings.Builder
	source.WriteString(assignment + "(function () {\n\"use strict\";\nconst methods = {};\n" + declareMembers())
	for _, files := range []embed.FS{engineFiles, scripts} {
		names, _ := fs.Glob(files, "*/*.js") // the pattern is valid, and embedded files can be read
		for _, name := range names {
			script, _ := files.ReadFile(name)
			source.WriteString(throughMembers(string(script)))
		}
	}
	source.WriteString("return methods;\n})()")
	if err := js.Minify(nil, &small, strings.NewReader(source.String()), nil); err != nil {
		panic(err) // the scripts are our own
	}
	return "(" + inASCII(strings.TrimPrefix(small.String(), assignment)) + ")"
}

// inASCII escapes other characters, since one of them would have the browser copy and parse it all as UTF-16.
func inASCII(code string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(code)) {
		if unit <= unicode.MaxASCII {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
