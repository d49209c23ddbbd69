package specs

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Check is one value that a request or a reply must have.
type Check struct {
	// Path is a dotted path in JSON, where "." is the whole body; or the name of a header, a field or a parameter.
	Path     string
	Expected Text // text, JSON or a regex
}

// PageRequest is a request that the page must have made since the latest action.
type PageRequest struct {
	URL     Text // a glob or a regex, as in Mock
	Method  string
	Query   []Check
	Headers []Check
	JSON    []Check
	Form    []Check
	Body    *Text // a part of it
	Status  int   // of the reply; 0 is any, or none yet
	Expect  []Check
	Save    map[string]string // as in Request
	Count   *int              // how many requests must be like this; nil is one or more
}

func isRegex(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && len(n.Content) > 0 && sameKey(n.Content[0].Value, "regex")
}

// expectedValue reads what a result must be: text, a regex, or any other YAML as JSON.
func (r *reader) expectedValue(v value) Text {
	switch {
	case v.Kind == yaml.ScalarNode:
		return r.text(v)
	case isRegex(v.Node):
		return r.partial(v)
	}
	return Text{Typed: r.jsonValue(v, nil).String()}
}

// jsonChecks reads paths with their values. A nested mapping goes on with the path, so it names only what matters.
func (r *reader) jsonChecks(v value, above string) (checks []Check) {
	for _, e := range r.checkList(v, verbatim) {
		path := dottedPath(above + e.name.Value)
		if e.Kind == yaml.MappingNode && len(e.Content) > 0 && !isRegex(e.Node) {
			checks = append(checks, r.jsonChecks(e.value, path+".")...)
		} else {
			checks = append(checks, Check{path, r.expectedValue(e.value)})
		}
	}
	return checks
}

// namedChecks reads names with their texts.
func (r *reader) namedChecks(v value, canonical func(string) string) (checks []Check) {
	for _, e := range r.checkList(v, canonical) {
		checks = append(checks, Check{canonical(e.name.Value), r.whole(e.value)})
	}
	return checks
}

func (r *reader) checkList(v value, canonical func(string) string) []named {
	if !v.absent() && (isBlank(v.Node) || v.Kind == yaml.MappingNode && len(v.Content) == 0) {
		r.fail(v.Node, v.key+" is empty, so it checks nothing", "write what must be there, as in "+v.key+": {id: 3}")
	}
	return r.dictionary(v, canonical)
}

func (r *reader) savedPaths(v value) (paths map[string]string) {
	for _, e := range r.dictionary(v, verbatim) {
		if paths == nil {
			paths = map[string]string{}
		}
		path := dottedPath(r.word(e.value))
		paths[r.save(value{e.name, "the name"})] = path
	}
	return paths
}

func readPageRequest(f *fields, s *Step) {
	q := &PageRequest{
		URL:     f.urlPattern(f.need("url", `expectRequest: {method: POST, url: "**/api/cart", json: {item: milk}}`)),
		Method:  f.choice(f.take("method"), methods...),
		Query:   f.namedChecks(f.take("query", "params"), verbatim),
		Headers: f.namedChecks(f.take("headers"), strings.ToLower),
		JSON:    f.jsonChecks(f.take("json"), ""),
		Form:    f.namedChecks(f.take("form"), verbatim),
		Body:    f.optionalCheck(f.take("body")),
		Status:  f.number(f.take("status"), 100, 599),
		Expect:  f.jsonChecks(f.take("expect"), ""),
		Count:   f.optionalNumber(f.take("count"), 0, unbounded),
	}
	save := f.take("save")
	if q.Save = f.savedPaths(save); q.Save != nil && q.Count != nil && *q.Count == 0 {
		f.fail(save.Node, "there is nothing to save from a request that must not be made", "take save out, or raise count")
	}
	s.PageRequest = q
}
