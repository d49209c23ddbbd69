package page

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

//go:embed engine/*.js
var engineFiles embed.FS

// Engine returns the half of this package that runs in the browser: one JavaScript expression whose value is an
// object of methods. Evaluating it changes nothing in the page.
func Engine() string { return engine() }

var engine = sync.OnceValue(func() string {
	var source strings.Builder
	source.WriteString("(() => {\n\"use strict\";\nconst methods = {};\n")
	names, _ := fs.Glob(engineFiles, "engine/*.js") // the pattern is valid, and embedded files can be read
	for _, name := range names {
		script, _ := engineFiles.ReadFile(name)
		source.Write(script)
		source.WriteString("\n")
	}
	source.WriteString("return methods;\n})()")
	return source.String()
})
