package specs

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/url"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Body is the content of a request or of a mocked reply.
type Body struct {
	ContentType string // empty when the spec implies none
	text        Text
	encoding    encoding
}

// encoding says how the value of a variable enters a body.
type encoding int

const (
	asText encoding = iota
	asJSON
	asForm
	asFile // it has no variables
)

// Bytes returns the content with its variables filled in. JSON stays JSON and a form stays a form, whatever they hold.
func (b Body) Bytes(variables map[string]string) []byte {
	if b.text.Typed == "" {
		return nil
	}
	switch b.encoding {
	case asJSON:
		return []byte(fillJSON(parseTemplate(b.text.Typed), func(p part) (template, bool) {
			return template{{text: template{p}.expand(variables, verbatim)}}, true
		}).expand(nil, verbatim))
	case asForm:
		return []byte(parseTemplate(b.text.Typed).expand(variables, url.QueryEscape))
	case asFile:
		return []byte(b.text.Typed)
	}
	return []byte(b.text.Expand(variables))
}

func escapeJSON(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return b.String()[1 : b.Len()-2]
}

func jsonString(t template) template {
	return append(append(template{{text: `"`}}, t.escaped(escapeJSON)...), part{text: `"`})
}

// fillJSON fills variables into JSON text. Inside a string a value is escaped; outside, it becomes a string
// unless it is JSON itself.
func fillJSON(t template, lookup func(part) (template, bool)) template {
	var filled template
	inString, escaped := false, false
	for _, p := range t {
		if p.name == "" {
			for _, c := range []byte(p.text) {
				inString = inString != (c == '"' && !escaped)
				escaped = c == '\\' && !escaped
			}
			filled = append(filled, p)
			continue
		}
		inner, found := lookup(p)
		text, known := inner.literal()
		switch {
		case !found:
			filled = append(filled, p)
		case inString:
			filled = append(filled, inner.escaped(escapeJSON)...)
		case known && json.Valid([]byte(text)), !known && len(inner) == 1:
			filled = append(filled, inner...)
		default:
			filled = append(filled, jsonString(inner)...)
		}
	}
	return filled
}

// jsonValue appends a YAML value as JSON. Only what JSON itself would call a number is one: 01234 stays text.
func (r *reader) jsonValue(v value, out template) template {
	switch {
	case !r.spend(v.Node, 0, 64):
		return out
	case v.Kind == yaml.SequenceNode:
		out = append(out, part{text: "["})
		for i, item := range v.list() {
			out = r.jsonValue(item, append(out, part{text: ","[:min(i, 1)]}))
		}
		return append(out, part{text: "]"})
	case v.Kind == yaml.MappingNode:
		out = append(out, part{text: "{"})
		for i, e := range r.dictionary(v, verbatim) {
			out = append(out, part{text: ","[:min(i, 1)] + `"` + escapeJSON(e.name.Value) + `":`})
			out = r.jsonValue(e.value, out)
		}
		return append(out, part{text: "}"})
	}
	b := r.bind(v)
	if text, known := b.literal(); known && b.bare {
		if lower := strings.ToLower(text); lower == "true" || lower == "false" || lower == "null" {
			return append(out, part{text: lower})
		}
		if json.Valid([]byte(text)) && !strings.ContainsAny(text[:1], `"[{`) {
			return append(out, part{text: text})
		}
	}
	return append(out, jsonString(b.template)...)
}

// jsonBody reads JSON that is written as YAML, or as JSON text in quotes.
func (r *reader) jsonBody(v value) Body {
	body := Body{ContentType: "application/json", encoding: asJSON}
	if v.Kind != yaml.ScalarNode || !looksLikeJSON(v.Value) {
		body.text.Typed = r.jsonValue(v, nil).String()
		return body
	}
	body.text.Typed = r.jsonText(v)
	if err := json.Unmarshal(body.Bytes(nil), new(json.RawMessage)); err != nil {
		r.explain(v.Node, "this is not valid JSON", err.Error(), "write it as YAML without the outer quotes, or as body: … to send it as it is")
	}
	return body
}

func looksLikeJSON(text string) bool { return strings.IndexAny(strings.TrimSpace(text), "{[") == 0 }

func (r *reader) jsonText(v value) string {
	t, _ := r.template(v)
	r.note(v, t)
	return fillJSON(t, func(p part) (template, bool) {
		_, bound := r.scope[p.name]
		return r.fill(v.Node, template{p}, verbatim), bound
	}).String()
}

func (r *reader) formBody(v value) Body {
	var t template
	for _, e := range r.dictionary(v, verbatim) {
		values := []value{e.value}
		if e.Kind == yaml.SequenceNode {
			values = e.list()
		}
		for _, item := range values {
			t = append(t, part{text: "&"[:min(len(t), 1)] + url.QueryEscape(e.name.Value) + "="})
			t = append(t, r.bind(item).escaped(url.QueryEscape)...)
		}
	}
	return Body{"application/x-www-form-urlencoded", Text{Typed: t.String()}, asForm}
}

func (r *reader) fileBody(v value) Body {
	path := r.existingFile(v)
	if path == "" {
		return Body{}
	}
	content, cached := r.mockFiles[path]
	if !cached {
		data, err := readLimited(path, maxMockBytes)
		if err != nil {
			r.fail(v.Node, fmt.Sprintf("the file %s %v", path, err), "let a server send it")
			return Body{}
		}
		content = string(data)
		r.mockFiles[path] = content
	}
	return Body{mime.TypeByExtension(filepath.Ext(path)), Text{Typed: content}, asFile}
}

// body reads whichever key gives the content.
func (r *reader) body(v value, headers map[string]Text) Body {
	switch {
	case v.absent():
		return Body{}
	case v.key == "form":
		return r.formBody(v)
	case v.key == "file":
		return r.fileBody(v)
	case v.key == "json", v.Kind != yaml.ScalarNode:
		return r.jsonBody(v)
	}
	for name, text := range headers {
		if strings.EqualFold(name, "Content-Type") && strings.Contains(text.Typed, "json") && looksLikeJSON(v.Value) {
			return Body{text: Text{Typed: r.jsonText(v)}, encoding: asJSON}
		}
	}
	return Body{text: r.text(v)}
}
