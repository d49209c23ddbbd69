package specs

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// session is what all the files of one Load have in common.
type session struct {
	problems
	config    Config
	flowFiles map[string]*flow  // by absolute path; nil for one that cannot be read
	mockFiles map[string]string // their contents, by path
	// What the current spec file has expanded to.
	steps, bytes int
	exhausted    bool
}

// reader turns the nodes of one file into values. Each of its methods takes a nil node for a key that is absent,
// and returns a zero value after it has reported a mistake, so that reading goes on.
type reader struct {
	*session
	src       *source
	scope     map[string]binding // the flow's parameters, or the columns of the example
	variables *variables
	flows     map[string]*flow
	calls     []*flow // the flows that are being expanded
}

// value is a node with the key that it stands under, for messages.
type value struct {
	*yaml.Node
	key string
}

func (v value) absent() bool { return v.Node == nil }

// list returns the entries of a list, or a single value as a list of one.
func (v value) list() []value {
	var values []value
	for _, item := range items(v.Node) {
		values = append(values, value{item, v.key})
	}
	return values
}

// open reads a YAML file. The root is absent when the file has been refused.
func (s *session) open(path string) (*reader, value) {
	data, err := readLimited(path, maxFileBytes)
	if err != nil {
		fix := "check the path and its permissions"
		if strings.Contains(err.Error(), "limit") {
			fix = "split it into smaller files"
		}
		s.add(problem{Position: Position{File: path}, title: "this file " + err.Error(), fix: fix})
		return nil, value{}
	}
	return s.parse(path, data)
}

func (s *session) parse(path string, data []byte) (*reader, value) {
	src := newSource(path, data)
	return &reader{session: s, src: src, variables: &variables{}}, value{parseDocument(src, &s.problems), "this file"}
}

func (r *reader) fail(n *yaml.Node, title, fix string) { r.explain(n, title, "", fix) }

func (r *reader) explain(n *yaml.Node, title, label, fix string) {
	if !r.src.faulty[n] && !r.exhausted {
		r.src.faulty[n] = true
		r.addAt(r.src, r.src.position(n), title, label, fix)
	}
}

// spend counts what a file expands to, and reports whether that is still within the limits.
func (r *reader) spend(n *yaml.Node, steps, bytes int) bool {
	r.steps, r.bytes = r.steps+steps, r.bytes+bytes
	if !r.exhausted && (r.steps > maxSteps || r.bytes > maxTextBytes) {
		r.addAt(r.src, r.src.position(n), fmt.Sprintf("flows and examples expand this spec past the limit of %d steps or %d MiB of text",
			maxSteps, maxTextBytes>>20), "", "split it into several files")
		r.exhausted = true
	}
	return !r.exhausted
}
