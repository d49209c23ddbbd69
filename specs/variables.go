package specs

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Unique is the variable that has a new value in each attempt, unless the project gives it one of its own.
const Unique = "unique"

// binding is the value of a flow's parameter or of an example's column.
type binding struct {
	template
	size int
	bare bool // it was written without quotes, so in JSON it may be a number
}

// variables follows the variables of one test, in the order of its steps. What they lack is reported only if the
// test is going to run.
type variables struct {
	saved     map[string]bool
	draft     bool // a flow is being checked without its arguments
	uses      []use
	nonEmpty  []nonEmpty
	arguments []argument
}

// use is a place that takes a variable from the environment.
type use struct {
	part
	src    *source
	node   *yaml.Node
	nearby []string // the names that a spec itself had defined there
}

// nonEmpty is a text that would lose its meaning if its variables were empty.
type nonEmpty struct {
	Text
	src        *source
	node       *yaml.Node
	title, fix string
}

func (r *reader) bind(v value) binding {
	t, _ := r.template(v)
	r.note(v, t)
	b := binding{template: r.fill(v.Node, t, verbatim), bare: r.isBare(v.Node, t)}
	for _, p := range b.template {
		b.size += len(p.text) + 64
	}
	return b
}

// isBare reports whether a value was written without quotes, here or in the one binding that it stands for.
func (r *reader) isBare(n *yaml.Node, t template) bool {
	if len(t) == 1 && t[0].name != "" {
		return r.scope[t[0].name].bare
	}
	return isPlain(n)
}

// note records the variables that a value takes from the environment.
func (r *reader) note(v value, t template) {
	for _, p := range t {
		if _, bound := r.scope[p.name]; p.name == "" || bound || r.variables.saved[p.name] {
			continue
		}
		_, set := r.config.Variable(p.name)
		if p.name == Unique && !set {
			r.variables.add(Unique)
			continue
		}
		u := use{part: p, src: r.src, node: v.Node}
		if !set && r.spend(v.Node, 0, 16*(len(r.scope)+len(r.variables.saved))) {
			u.nearby = slices.AppendSeq(slices.Collect(maps.Keys(r.scope)), maps.Keys(r.variables.saved))
		}
		r.variables.uses = append(r.variables.uses, u)
	}
}

// early returns the value that a variable has before the test runs.
func (r *reader) early(v value, p part) (string, bool) {
	if !r.variables.saved[p.name] {
		return p.resolve(r.config.Variable(p.name))
	}
	if !r.variables.draft {
		r.fail(v.Node, fmt.Sprintf("%s must be known before the test runs, and %s gets its value only then", v.key, p.name),
			"write the value itself, or take it from a parameter, an example or the environment")
	}
	return "", false
}

// save reads the name under which a step saves a value.
func (r *reader) save(v value) string {
	name := r.word(v)
	_, bound := r.scope[name]
	switch {
	case name == "":
	case !r.checkName(v.Node, name):
	case bound:
		r.fail(v.Node, name+" is a parameter or a column already", "save the value under another name")
	default:
		r.variables.add(name)
	}
	return name
}

func (vs *variables) add(name string) {
	if vs.saved == nil {
		vs.saved = map[string]bool{}
	}
	vs.saved[name] = true
}

func (r *reader) checkName(n *yaml.Node, name string) bool {
	if !isName(name) {
		r.fail(n, mention(name)+" cannot be the name of a variable", "use letters, digits and _, and begin with a letter")
	}
	return isName(name)
}

// refuseEmpty reports a text that is empty, or that the environment would make empty.
func (r *reader) refuseEmpty(v value, t Text, title, fix string) {
	switch {
	case strings.TrimSpace(t.Typed) == "":
		r.fail(v.Node, title, fix)
	case strings.Contains(t.Typed, "${") && !slices.ContainsFunc(parseTemplate(t.Typed), func(p part) bool { return r.variables.saved[p.name] }):
		r.variables.nonEmpty = append(r.variables.nonEmpty, nonEmpty{t, r.src, v.Node, title, "give " + brief(t.Typed) + " a value"})
	}
}

// resolve looks up the variables that a test uses, and adds their values to found.
func (s *session) resolve(vs *variables, found map[string]string) {
	for _, u := range vs.uses {
		if text, set := s.config.Variable(u.name); set {
			found[u.name] = text
		} else if _, hasDefault := u.resolve("", false); !hasDefault && !s.overflow {
			s.unset(u)
		}
	}
	for _, n := range vs.nonEmpty {
		if strings.TrimSpace(n.Expand(found)) == "" {
			s.addAt(n.src, n.src.position(n.node), n.title, "its variable is set, but empty", n.fix)
		}
	}
}

func (s *session) unset(u use) {
	env := s.config.dotEnv()
	if env.problem != nil {
		s.add(*env.problem)
	}
	at := u.src.position(u.node)
	start := u.src.offset(u.node)
	if i := strings.Index(u.src.text[start:], u.text); i >= 0 {
		at = u.src.positionAt(start + i)
	}
	names := slices.AppendSeq(append(u.nearby, Unique), maps.Keys(env.values))
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.EqualFold(name, u.name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	label := ""
	if name := closest(u.name, names); name != "" {
		label = "did you mean ${" + name + "}?"
	}
	s.addAt(u.src, at, "the variable "+brief(u.name)+" is not set", label,
		fmt.Sprintf("set it in the environment or in .env; for the text itself, write $%s", brief(u.text)))
}
