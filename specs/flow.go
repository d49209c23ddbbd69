package specs

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// flow is a list of steps that tests share. It is read anew for each use, with that use's arguments.
type flow struct {
	name     string
	id       string // the same however the flow is reached
	src      *source
	siblings map[string]*flow
	params   []named // a value is the default; it is absent for a required parameter
	steps    value
	used     bool
}

func (r *reader) declareFlows(v value) {
	r.flows = map[string]*flow{}
	for _, e := range r.dictionary(v, verbatim) {
		r.flows[e.name.Value] = r.declareFlow(e.name.Value, value{e.Node, "the flow " + e.key})
	}
}

// declareFlow reads {params, steps}, or only the steps.
func (r *reader) declareFlow(name string, v value) *flow {
	fl := &flow{name: name, id: r.src.name + "#" + name, src: r.src, siblings: r.flows, steps: v}
	if v.Kind != yaml.SequenceNode {
		f := r.fields(v)
		if !f.header() {
			return &flow{src: r.src}
		}
		f.notes()
		fl.params = r.parameters(f.take("params", "parameters"))
		fl.steps = f.need("steps", "steps: [{goto: /login}]")
		f.done()
	}
	if !fl.steps.absent() && len(items(fl.steps.Node)) == 0 {
		r.fail(fl.steps.Node, v.key+" has no steps", "add a step, such as: - goto: /login")
	}
	return fl
}

// notes takes the keys that are only for whoever reads the file.
func (f *fields) notes() {
	f.scalar(f.take("name"))
	f.scalar(f.take("description"))
}

// parameters reads [user, {role: admin}] or {user: , role: admin}.
func (r *reader) parameters(v value) []named {
	var params []named
	for _, item := range v.list() {
		if item.Kind == yaml.MappingNode {
			params = append(params, r.dictionary(item, verbatim)...)
		} else if _, ok := r.scalar(item); ok {
			params = append(params, named{name: item.Node})
		}
	}
	seen := map[string]*yaml.Node{}
	for i, p := range params {
		if first := seen[p.name.Value]; first != nil {
			r.twice(p.name, first)
		}
		seen[p.name.Value] = p.name
		r.checkName(p.name, p.name.Value)
		if !p.absent() && isPlain(p.Node) && p.Tag == "!!null" {
			params[i].Node = nil
		}
	}
	return params
}

// findFlow returns the flow that a name or a path stands for, or nil.
func (r *reader) findFlow(v value) *flow {
	name := r.word(v)
	if fl := r.flows[name]; fl != nil || name == "" {
		return fl
	}
	if !hasSuffix(name, ".yaml", ".yml") {
		fix := "declare it under flows:, or give the path of a .flow.yaml file"
		if near := closest(name, slices.Sorted(maps.Keys(r.flows))); near != "" {
			fix = "did you mean " + near + "?"
		}
		r.fail(v.Node, "there is no flow named "+mention(name), fix)
		return nil
	}
	if path := r.existingFile(v); path != "" {
		return r.flowFile(path)
	}
	return nil
}

func (s *session) flowFile(path string) *flow {
	id := fromWorkingDir(path)
	fl, seen := s.flowFiles[id]
	if !seen {
		if r, root := s.open(id); !root.absent() {
			fl = r.declareFlow(filepath.Base(id), root)
		}
		s.flowFiles[id] = fl
	}
	return fl
}

// callFlow reads {flow, with} and appends the flow's steps. The key is the same for the same flow and arguments.
func (f *fields) callFlow(before []Step) (steps []Step, key string) {
	name, with := f.need("flow", f.of.key+": log-in", "use"), f.take("with", "params")
	f.done()
	fl := f.findFlow(name)
	if fl == nil || !f.mayEnter(fl, name) {
		return before, ""
	}
	fl.used = true
	inner := f.enter(fl)
	f.passArguments(inner, fl, name, with)
	f.variables.noteArguments(inner.scope)
	key = fl.id
	for _, p := range fl.params {
		key += fmt.Sprintf(" %s=%q", p.name.Value, inner.scope[p.name.Value].String())
	}
	return inner.appendSteps(before, fl.steps), key
}

// enter returns a reader for a flow's steps, which see their own parameters and not the caller's.
func (r *reader) enter(fl *flow) *reader {
	return &reader{session: r.session, src: fl.src, scope: map[string]binding{}, variables: r.variables,
		flows: fl.siblings, calls: append(slices.Clip(r.calls), fl)}
}

func (r *reader) mayEnter(fl *flow, name value) bool {
	if i := slices.Index(r.calls, fl); i >= 0 {
		var names []string
		for _, caller := range r.calls[i:] {
			names = append(names, brief(caller.name))
		}
		r.explain(name.Node, "these flows use each other in a cycle", strings.Join(append(names, names[0]), " → "),
			"move the steps that they share to a flow that uses neither")
		return false
	}
	if len(r.calls) >= maxDepth {
		r.fail(name.Node, fmt.Sprintf("flows are nested deeper than the limit of %d levels", maxDepth), "flatten them")
		return false
	}
	return true
}

func (r *reader) passArguments(inner *reader, fl *flow, name, with value) {
	var declared []string
	for _, p := range fl.params {
		declared = append(declared, p.name.Value)
	}
	r.spend(name.Node, 0, 32*len(declared))
	misspelt := false
	for _, e := range r.dictionary(with, verbatim) {
		i := slices.Index(declared, e.name.Value)
		if i < 0 {
			i = slices.IndexFunc(declared, func(name string) bool { return strings.EqualFold(name, e.name.Value) })
		}
		if i >= 0 {
			inner.scope[declared[i]] = r.bind(e.value)
			continue
		}
		fix := "declare it in the flow: params: [" + e.key + "]"
		if misspelt = true; len(declared) > 0 {
			fix = suggest(e.name.Value, declared)
		}
		r.fail(e.name, fmt.Sprintf("the flow %s has no parameter %s", brief(fl.name), mention(e.name.Value)), fix)
	}
	var missing []string
	for _, p := range fl.params {
		switch _, given := inner.scope[p.name.Value]; {
		case given:
		case !p.absent():
			inner.scope[p.name.Value] = inner.bind(p.value)
		default:
			missing = append(missing, p.name.Value)
			// The steps are still checked, with a value that is not known.
			r.variables.draft = true
			r.variables.add(p.name.Value)
		}
	}
	if len(missing) > 0 && !misspelt {
		r.fail(name.Node, fmt.Sprintf("the flow %s needs a value for %s", brief(fl.name), brief(strings.Join(missing, ", "))),
			fmt.Sprintf("write: {flow: %s, with: {%s: …}}", brief(name.Value), brief(strings.Join(missing, ": …, "))))
	}
}

// checkFlow reads a flow that no test uses, so that its mistakes do not wait for the day that one does.
func (s *session) checkFlow(fl *flow) {
	if fl == nil || fl.used {
		return
	}
	r := &reader{session: s, variables: &variables{draft: true}}
	for _, p := range fl.params {
		r.variables.add(p.name.Value)
	}
	r.enter(fl).appendSteps(nil, fl.steps)
}

// login reads the flow whose storage state a test starts from.
func (r *reader) login(v value) *Login {
	if v.absent() {
		return nil
	}
	if set, ok := parseBool(v.Value); ok && !set {
		return nil
	}
	steps, key := r.arguments(v, "flow").callFlow(nil)
	return &Login{Key: key, Steps: steps}
}
