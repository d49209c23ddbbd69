package specs

import (
	"iter"
	"maps"
	"slices"
)

// argument is a value that a test gives to a flow's parameter, or has in a column of its examples.
type argument struct {
	name  string
	value template
}

func (v *variables) noteArguments(scope map[string]binding) {
	for _, name := range slices.Sorted(maps.Keys(scope)) {
		v.arguments = append(v.arguments, argument{name, scope[name].template})
	}
}

// NamedValues yields the values that are known before the tests run, with their names: variables, the arguments of flows
// and the columns of examples. A name can say that its value is secret.
func (s Suite) NamedValues() iter.Seq2[string, string] {
	isUnknown := func(p part) bool {
		if p.name == "" {
			return false
		}
		value, set := s.Variables[p.name]
		_, known := p.resolve(value, set)
		return !known
	}
	return func(yield func(name, value string) bool) {
		for name, value := range s.Variables {
			if !yield(name, value) {
				return
			}
		}
		for _, t := range s.Tests {
			for _, a := range t.arguments {
				if !slices.ContainsFunc(a.value, isUnknown) && !yield(a.name, a.value.expand(s.Variables, verbatim)) {
					return
				}
			}
		}
	}
}
