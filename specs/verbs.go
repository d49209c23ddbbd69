package specs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

func readGoto(f *fields, s *Step) {
	s.Value = f.address(f.need("url", "goto: /cart"))
	readStatus(f, s)
}

func readStatus(f *fields, s *Step) { s.Status = f.number(f.take("status"), 100, 599) }

// address reads a URL, which may be relative to the base URL.
func (r *reader) address(v value) Text {
	t := r.filled(v)
	// A browser would read the host of localhost:3000 as a scheme.
	host, rest, _ := strings.Cut(t.Typed, ":")
	port, _, _ := strings.Cut(rest, "/")
	if _, err := strconv.ParseUint(port, 10, 16); err == nil && !strings.ContainsAny(host, "/?#$") {
		r.fail(v.Node, "this URL has no scheme", "write: http://"+brief(t.Typed))
	}
	return t
}

func readTarget(f *fields, s *Step) { s.Target = f.requiredTarget() }

func readPointer(f *fields, s *Step) {
	readTarget(f, s)
	s.At = f.point(f.take("position"))
	for _, v := range f.words(f.take("modifiers", "modifier")) {
		node := *v.Node
		node.Value = cmp.Or(keyName(v.Value), v.Value)
		s.Modifiers = append(s.Modifiers, f.choice(value{&node, "a modifier"}, "Alt", "Control", "Meta", "Shift", "ControlOrMeta"))
	}
}

func readClick(f *fields, s *Step) {
	readPointer(f, s)
	if button := f.choice(f.take("button"), "left", "right", "middle"); button != "left" {
		s.Button = button
	}
}

func readEntry(f *fields, s *Step) {
	readTarget(f, s)
	s.Value = f.text(f.need("value", s.Verb+": {label: Email, value: ada@example.com}"))
}

func readPress(f *fields, s *Step) {
	s.Target = f.target()
	s.Value = f.chord(f.need("key", "press: Enter"))
}

func readSelect(f *fields, s *Step) {
	readTarget(f, s)
	v := f.need("value", "select: {label: Size, value: Large}", "values", "option", "options")
	if !v.absent() && v.Kind != yaml.SequenceNode {
		s.Values = []Text{f.text(v)}
		return
	}
	for _, option := range v.list() {
		s.Values = append(s.Values, f.text(option))
	}
}

func readDrag(f *fields, s *Step) {
	const example = "drag: {from: Milk, to: {testId: basket}}"
	if s.Target = f.element(f.take("from", "source"), "text"); s.Target == nil {
		s.Target = f.target()
	}
	if s.Target == nil {
		f.lacks("drag has no from", "write: "+example)
	}
	s.To = f.element(f.need("to", example), "text")
	s.At, s.ToAt = f.point(f.take("sourcePosition", "fromPosition")), f.point(f.take("targetPosition", "toPosition"))
}

func readUpload(f *fields, s *Step) {
	readTarget(f, s)
	v := f.need("files", "upload: {label: Photo, files: photo.png}", "file")
	if !v.absent() && isBlank(v.Node) {
		f.fail(v.Node, "files has no value", "write a file's path, or [] to empty the field")
	}
	for _, file := range v.list() {
		s.Values = append(s.Values, Literal(f.existingFile(file)))
	}
}

// path reads a path that leads from the file being read, and returns it from the working directory.
func (r *reader) path(v value) string {
	// A file that was written on Windows must work on Linux too.
	path := filepath.FromSlash(strings.ReplaceAll(r.word(v), `\`, "/"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.src.name), path)
}

func (r *reader) existingFile(v value) string {
	path := r.path(v)
	if path == "" {
		return ""
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		r.fail(v.Node, fmt.Sprintf("the file %s %v", brief(path), unreadable(err)),
			cmp.Or(similarFile(path), "write its path from the folder of "+filepath.Base(r.src.name)))
	case !info.Mode().IsRegular():
		r.fail(v.Node, brief(path)+" is not a file", "name a file, not a folder")
	default:
		return path
	}
	return ""
}

func readDownload(f *fields, s *Step) {
	readTarget(f, s)
	s.Download = &Download{
		Filename: f.optionalCheck(f.take("filename", "suggestedFilename")),
		Contains: f.optionalCheck(f.take("contains", "toContainText")),
	}
}

func readDialog(f *fields, s *Step) {
	action, answer := f.take("action"), f.take("answer", "promptText")
	s.Dialog = &Dialog{Accept: true, Message: f.optionalCheck(f.take("message"))}
	if !answer.absent() {
		s.Dialog.Answer = new(f.text(answer))
	}
	accept := f.take("accept")
	switch {
	case f.onlyOne(action, accept).absent() && answer.absent():
		f.lacks("dialog has no action", "write: dialog: accept, or dialog: dismiss")
	case !accept.absent():
		s.Dialog.Accept = f.flag(accept)
	case f.choice(action, "accept", "dismiss") == "dismiss":
		s.Dialog.Accept = false
	}
	if !s.Dialog.Accept && !answer.absent() {
		f.fail(answer.Node, "a dismissed dialog takes no answer", "write action: accept, or take the answer out")
	}
}

// onlyOne returns the one value that is present, of keys that exclude each other.
func (r *reader) onlyOne(values ...value) value {
	var found value
	for _, v := range values {
		if !v.absent() && !found.absent() {
			r.fail(v.Node, fmt.Sprintf("%s cannot go with %s", v.key, found.key), "keep one of the two")
		} else if !v.absent() {
			found = v
		}
	}
	return found
}

const tabForms = "tab: new, tab: close, tab: 0 or tab: {open: /path}"

func bareTab(r *reader, v value) *fields {
	typed := r.word(v)
	if _, err := strconv.Atoi(typed); err == nil {
		return r.arguments(v, "index")
	}
	if sameKey(typed, "new") || sameKey(typed, "close") {
		return r.arguments(value{&yaml.Node{Kind: yaml.ScalarNode, Value: "true", Line: v.Line, Column: v.Column}, v.key}, typed)
	}
	if typed != "" {
		r.fail(v.Node, "tab cannot be "+mention(typed), "write: "+tabForms)
	}
	return &fields{reader: r, of: v, invalid: true}
}

func readTab(f *fields, s *Step) {
	s.Tab = &Tab{}
	switch v := f.onlyOne(f.take("open"), f.take("index"), f.take("new"), f.take("close")); v.key {
	case "open":
		s.Tab.Open = new(f.address(v))
	case "index":
		s.Tab.Index = f.optionalNumber(v, 0, unbounded)
	case "new", "close":
		bareTrue(f.reader, v)
		s.Tab.New, s.Tab.Close = v.key == "new", v.key == "close"
	default:
		f.lacks("tab does not say which tab", "write: "+tabForms)
	}
}

// StoredSources are what save can read from the browser's own stores.
var StoredSources = []string{"localStorage", "sessionStorage", "cookie"}

var saveSources = append([]string{"text", "value", "attribute", "url", "title"}, StoredSources...)

func readSave(f *fields, s *Step) {
	s.Target = f.target()
	from, attribute := f.take("from"), f.take("attribute")
	s.From, s.Value = f.choice(from, saveSources...), f.filled(attribute)
	if from.absent() {
		if s.From = "text"; !attribute.absent() {
			s.From = "attribute"
		}
	}
	key, path, stored := f.take("key"), f.take("path"), slices.Contains(StoredSources, s.From)
	if s.Key = f.word(key); !path.absent() {
		s.Value = Literal(dottedPath(f.word(path)))
	}
	switch ofPage := s.From == "url" || s.From == "title" || stored; {
	case s.From == "":
	case stored && key.absent():
		f.lacks("save does not say which entry", "add: key: token")
	case !stored && (!key.absent() || !path.absent()):
		f.fail(cmp.Or(key.Node, path.Node), "key and path go with a storage or a cookie", "write: save: {from: localStorage, key: token, as: token}")
	case ofPage && s.Target != nil:
		f.fail(from.Node, "the "+s.From+" belongs to the page, not to an element", "take the target out, or write attribute: …")
	case !ofPage && s.Target == nil:
		f.lacks("save has no target", "write: save: {testId: order, as: order}, or save: {from: url, as: address}")
	case s.From == "attribute" && attribute.absent():
		f.lacks("save does not say which attribute", "add: attribute: href")
	case s.From != "attribute" && !attribute.absent():
		f.fail(attribute.Node, "attribute cannot go with from: "+s.From, "keep one of the two")
	}
	s.SaveAs = f.save(f.need("as", "save: {testId: order, as: order}", "saveAs"))
}

func readScreenshot(f *fields, s *Step) {
	s.Value = f.filled(f.need("name", "screenshot: cart"))
	s.FullPage = f.flag(f.take("fullPage"))
}

func readEvaluate(f *fields, s *Step) {
	// The script's own ${a.b} is no mistake, so it is not read as other text is.
	script := f.need("script", "evaluate: localStorage.clear()", "expression")
	if typed, ok := f.scalar(script); ok {
		t := parseTemplate(typed)
		f.note(script, t)
		s.Value = Text{Typed: f.fill(script.Node, t, verbatim).String()}
		f.refuseEmpty(script, s.Value, "the script is empty", "write: evaluate: localStorage.clear()")
	}
	if equals := f.take("equals", "toEqual", "toBe"); !equals.absent() {
		s.Equals = new(f.expectedValue(equals))
	}
	s.SaveAs = f.save(f.take("as", "saveAs"))
}
