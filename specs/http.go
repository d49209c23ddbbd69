package specs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"
)

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// bareRequest reads "/api/cart" or "DELETE /api/cart".
func bareRequest(r *reader, v value) *fields {
	method, url, found := strings.Cut(v.Value, " ")
	if !found || !slices.Contains(methods, strings.ToUpper(method)) {
		return r.arguments(v, "url")
	}
	scalar := func(text string) *yaml.Node {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Line: v.Line, Column: v.Column}
	}
	return &fields{reader: r, of: v, entries: []entry{
		{key: scalar("method"), value: scalar(method)},
		{key: scalar("url"), value: scalar(strings.TrimSpace(url))},
	}}
}

func readRequest(f *fields, s *Step) {
	q := &Request{
		URL:     f.address(f.need("url", "request: {method: POST, url: /api/cart, json: {item: milk}}")),
		Method:  f.choice(f.take("method"), methods...),
		Headers: f.headers(f.take("headers")),
		Status:  f.number(f.take("status"), 100, 599),
	}
	content := f.onlyOne(f.take("json"), f.take("form"), f.take("body", "data"))
	q.Body = f.body(content, q.Headers)
	if !content.absent() {
		q.Method = cmp.Or(q.Method, http.MethodPost)
	}
	q.Method = cmp.Or(q.Method, http.MethodGet)
	q.Expect, q.Save = f.jsonChecks(f.take("expect"), ""), f.savedPaths(f.take("save"))
	s.Request = q
}

// dottedPath also accepts a path as JSONPath and jq write it: $.items[0].id
func dottedPath(path string) string {
	if path == "$" || strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "$[") {
		path = path[1:]
	}
	path = strings.ReplaceAll(strings.ReplaceAll(path, "[", "."), "]", "")
	return cmp.Or(strings.TrimLeft(path, "."), ".")
}

func readMock(f *fields, s *Step) {
	m := &Mock{
		URL:    f.urlPattern(f.need("url", `mock: {url: "**/api/cart", json: {items: []}}`)),
		Method: f.choice(f.take("method"), methods...),
	}
	status, headers, contentType := f.take("status"), f.take("headers"), f.take("contentType")
	content := f.onlyOne(f.take("json"), f.take("body"), f.take("file", "path"))
	abort, delay := f.take("abort"), f.take("delay")
	m.Delay = f.limit(delay)
	answers := !status.absent() || !headers.absent() || !content.absent()
	if m.Abort = f.flag(abort); m.Abort {
		f.onlyOne(abort, status, headers, contentType, content)
	} else if answers || delay.absent() || !contentType.absent() {
		if !answers {
			f.lacks("this mock has no reply", "add one of: status, json, body, file, delay, or abort: true")
		}
		m.Status, m.Headers = cmp.Or(f.number(status, 200, 599), http.StatusOK), f.headers(headers)
		m.Body = f.body(content, m.Headers)
		m.Body.ContentType = cmp.Or(f.word(contentType), m.Body.ContentType)
	}
	s.Mock = m
}

func (r *reader) headers(v value) map[string]Text {
	var headers map[string]Text
	for _, e := range r.headerList(v) {
		if headers == nil {
			headers = map[string]Text{}
		}
		headers[e.name.Value] = r.text(e.value)
	}
	return headers
}

func (r *reader) headerList(v value) []named {
	list := r.dictionary(v, strings.ToLower)
	for _, e := range list {
		if !httpguts.ValidHeaderFieldName(e.name.Value) {
			r.fail(e.name, mention(e.name.Value)+" is not the name of a header", "use letters, digits and -, as in X-Api-Key")
		}
		if !httpguts.ValidHeaderFieldValue(e.Value) {
			r.fail(e.Node, "a header cannot hold a line break or another control character", "write its value on one line")
		}
	}
	return list
}
