// Package locker is the Evidence Locker: a read-only web app over a state folder, and the same run and test
// pages as one static file.
package locker

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"

	"retrial/evidence/internal/text"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed assets/*.css assets/*.js
	assetFiles embed.FS
)

// templates parses on first use, so that a command pays only for the pages that it draws.
func templates(names ...string) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		paths := []string{"templates/parts.html"}
		for _, name := range names {
			paths = append(paths, "templates/"+name+".html")
		}
		return template.Must(template.New("").Funcs(template.FuncMap{
			"tone": tone, "duration": text.Duration, "count": count, "plural": plural, "number": number, "clip": clip,
			"short": shortCommit, "percent": percent, "stamp": stamp,
		}).ParseFS(templateFiles, paths...))
	})
}

var (
	frameTemplates = templates("frame", "run")
	testTemplates  = templates("test", "diagnosis", "attempt", "pictures")
)

// frame is what surrounds a page. The style and the script are inline, so a static file needs nothing beside it.
type frame struct {
	Title   string
	Live    bool
	Section string // the entry of the navigation that is current
	Warning string
}

// Assets is the page's style and script.
func (frame) Assets() template.HTML { return inline().html }

// Policy lets a page run its own style and script and show evidence, and nothing else.
func (f frame) Policy() string {
	sources := "'self'"
	if !f.Live {
		sources += " file:" // a file has no origin for 'self' to match
	}
	return "default-src 'none'; base-uri 'none'; " + inline().hashes + "; img-src data: " + sources +
		"; media-src " + sources + "; frame-src " + sources + "; form-action " + sources
}

type inlineAssets struct {
	html   template.HTML
	hashes string
}

var inline = sync.OnceValue(func() inlineAssets {
	style := asset("base.css") + asset("lists.css") + asset("test.css") + asset("diagnosis.css") + asset("stepper.css") + asset("pictures.css") + asset("print.css")
	script := asset("locker.js") + asset("filters.js") + asset("stepper.js") + asset("pictures.js")
	return inlineAssets{
		html:   template.HTML("<style>" + style + "</style><script>" + script + "</script>"),
		hashes: "style-src " + hashSource(style) + "; script-src " + hashSource(script),
	}
})

func asset(name string) string {
	data, err := assetFiles.ReadFile("assets/" + name)
	if err != nil {
		panic(err)
	}
	// Browsers hash inline text after they have turned a Windows checkout's line ends into \n.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func hashSource(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// around writes the frame with body in it.
func (f frame) around(w io.Writer, body func() error) error {
	if err := frameTemplates().ExecuteTemplate(w, "top", f); err != nil {
		return err
	}
	if err := body(); err != nil {
		return err
	}
	return frameTemplates().ExecuteTemplate(w, "bottom", f)
}
