package snapshot

import (
	_ "embed" // the copy's own styles
	"encoding/json"
	"html"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// document is what the engine's copyDocument returns. The page that it comes from may be hostile, so everything that
// keeps a file inert is done here.
type document struct {
	URL           string
	Width, Height int
	Quirks        bool
	Root          json.RawMessage // a text, or [name, attributes, children]
	Frames        []int
	Secrets       []string
	Cut           bool

	children []*document // one for each of Frames; nil for a frame that did not answer
}

//go:embed snapshot.css
var ownStyles string

// head comes first in a file. Frames inherit its policy.
const head = `<meta charset="utf-8"><meta name="referrer" content="no-referrer">` +
	`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; ` +
	`font-src data:; form-action 'none'; base-uri 'none'">`

var (
	// leftOut are the elements that run, load or navigate.
	leftOut = strings.Fields("script noscript base link embed source track portal fencedframe set animate")
	// unparsed are the elements whose content a parser would take for plain text, or not show.
	unparsed = strings.Fields("plaintext xmp noembed noframes object frameset")
	void     = strings.Fields("area br col hr img input meta wbr")
	// addresses are the attributes that make a browser load something, or send something.
	addresses = strings.Fields("src srcset imagesrcset srcdoc poster data background ping action formaction manifest " +
		"attributionsrc http-equiv charset autofocus autoplay sandbox csp nonce")

	plainName  = regexp.MustCompile(`^[A-Za-z_][\w:.-]*$`)
	cssAddress = regexp.MustCompile(`(?i)url\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^)]*)\s*\)`)
	cssTag     = regexp.MustCompile(`<([A-Za-z/!?])`)
)

// renderer writes documents as HTML, with every text masked.
type renderer struct {
	mask   func(string) string
	masked map[string]string // most texts are the same from step to step
}

func newRenderer(mask func(string) string) *renderer { return &renderer{mask, map[string]string{}} }

func (r *renderer) text(text string) string {
	masked, known := r.masked[text]
	if !known {
		masked = html.EscapeString(r.mask(text))
		r.masked[text] = masked
	}
	return masked
}

func (r *renderer) render(d *document) string {
	var out strings.Builder
	if !d.Quirks {
		out.WriteString("<!doctype html>")
	}
	// A parser gives the attributes of the page's own html element, which comes later, to the one that this opens.
	out.WriteString(head)
	var root any
	_ = json.Unmarshal(d.Root, &root) // it was part of a document that decoded
	r.node(&out, d, root)
	return out.String()
}

func (r *renderer) node(out *strings.Builder, d *document, node any) {
	parts, isElement := node.([]any)
	if !isElement || len(parts) != 3 {
		text, _ := node.(string)
		out.WriteString(r.text(text))
		return
	}
	name, _ := parts[0].(string)
	attributes, _ := parts[1].(map[string]any)
	children, _ := parts[2].([]any)
	switch name = strings.ToLower(name); {
	case slices.Contains(leftOut, name):
		return
	case name == "style":
		var css string
		if len(children) > 0 {
			css, _ = children[0].(string)
		}
		out.WriteString("<style>" + cssTag.ReplaceAllString(withoutAddresses(css), `\3c $1`) + "</style><style>" + ownStyles + "</style>")
		return
	case name == "frame":
		name = "iframe"
	case slices.Contains(unparsed, name) || !plainName.MatchString(name):
		name = "div"
	}
	out.WriteString("<" + name)
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		value, _ := attributes[key].(string)
		r.attribute(out, key, value)
	}
	if name == "iframe" {
		out.WriteString(` sandbox srcdoc="` + html.EscapeString(r.frame(d, attributes["data-retrial-frame"])) + `"`)
	}
	out.WriteString(">")
	if slices.Contains(void, name) {
		return
	}
	if name == "pre" || name == "textarea" {
		out.WriteString("\n") // a parser drops the first line break of these
	}
	for _, child := range children {
		r.node(out, d, child)
	}
	out.WriteString("</" + name + ">")
}

func (r *renderer) attribute(out *strings.Builder, key, value string) {
	switch lower := strings.ToLower(key); {
	case lower == "src" && strings.HasPrefix(value, "data:image/"):
		out.WriteString(` src="` + html.EscapeString(value) + `"`)
		return
	case !plainName.MatchString(key) || strings.HasPrefix(lower, "on") || slices.Contains(addresses, lower):
		return
	case strings.HasSuffix(lower, "href") && !strings.HasPrefix(value, "#"):
		// A link keeps its looks and says where it led, but leads nowhere.
		out.WriteString(" " + key + `="#-"`)
		key = "data-retrial-href"
	case lower == "style":
		value = withoutAddresses(value)
	}
	out.WriteString(" " + key + `="` + r.text(value) + `"`)
}

func (r *renderer) frame(d *document, index any) string {
	text, _ := index.(string)
	i, err := strconv.Atoi(text)
	switch {
	case err != nil || i < 0 || i >= len(d.children):
		return ""
	case d.children[i] == nil:
		return "This frame did not answer, so it was not copied."
	}
	return r.render(d.children[i])
}

// withoutAddresses leaves of a style's addresses only those that need no loading.
func withoutAddresses(css string) string {
	return cssAddress.ReplaceAllStringFunc(css, func(call string) string {
		if address := strings.TrimLeft(call[len("url("):], ` "'`); strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "#") {
			return call
		}
		return "none"
	})
}
