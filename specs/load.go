package specs

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Selection says which tests are wanted.
type Selection struct {
	Paths []string       // files, folders, globs and file:line; none means the configured specs, or else all below Root
	Grep  *regexp.Regexp // matched against a test's name
	Tags  []string       // a test needs one of these, and none of those that begin with !
}

// Load reads and checks the selected tests. The error's text is every problem, ready to print.
func Load(selection Selection, config Config) (Suite, error) {
	s := newSession(config)
	files, searched := s.findFiles(selection.Paths)
	var all, chosen []loaded
	for _, file := range files {
		if hasSuffix(file.path, ".flow.yaml", ".flow.yml") {
			s.checkFlow(s.flowFile(file.path))
		} else if r, root := s.open(file.path); !root.absent() {
			before := len(s.list)
			tests := r.specFile(root)
			markSharedLines(tests)
			all = append(all, tests...)
			chosen = append(chosen, s.atLines(file, tests, len(s.list) == before)...)
		}
	}
	s.checkIDs(all)
	suite := Suite{Variables: map[string]string{}}
	for _, t := range chosen {
		if selection.wants(t.Test) {
			suite.Tests = append(suite.Tests, t.Test)
			if t.Skip == "" {
				s.resolve(t.variables, suite.Variables)
			}
		}
	}
	if len(suite.Tests) == 0 && len(s.list) == 0 {
		s.add(noTests(selection, searched, files, chosen))
	}
	if err := s.err(); err != nil {
		return Suite{}, err
	}
	return suite, nil
}

// AllTests returns every test of the project that can be read, whatever is wrong with the others.
func AllTests(config Config) (tests []Test) {
	s := newSession(config)
	files, _ := s.findFiles(nil)
	for _, file := range files {
		if r, root := s.open(file.path); !root.absent() {
			for _, t := range r.specFile(root) {
				tests = append(tests, t.Test)
			}
		}
	}
	return tests
}

func newSession(config Config) *session {
	config.env = config.dotEnv()
	return &session{config: config, flowFiles: map[string]*flow{}, mockFiles: map[string]string{}}
}

// markSharedLines looks at one file's tests, which are in the order of their lines.
func markSharedLines(tests []loaded) {
	for i := 1; i < len(tests); i++ {
		if before := &tests[i-1]; tests[i].Line <= before.EndLine {
			tests[i].sharesLine, before.sharesLine = true, before.sharesLine || before.Line == tests[i].Line
		}
	}
}

// SharesLine reports whether file:line selects another test too, as it does for the rows of a table of examples.
func (t Test) SharesLine() bool { return t.sharesLine }

// atLines keeps the tests that file:line asked for. In a file with errors, a test may be missing for that reason.
func (s *session) atLines(file found, tests []loaded, sound bool) []loaded {
	if file.whole {
		return tests
	}
	covers := func(t loaded, line int) bool { return t.Line <= line && line <= t.EndLine }
	for _, line := range file.lines {
		if sound && !slices.ContainsFunc(tests, func(t loaded) bool { return covers(t, line) }) {
			var starts []string
			for _, t := range tests {
				starts = append(starts, fmt.Sprint(t.Line))
			}
			s.add(problem{Position: Position{File: file.path}, title: fmt.Sprintf("no tests found on line %d", line),
				fix: "tests begin on these lines: " + brief(strings.Join(slices.Compact(starts), ", "))})
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t loaded) bool {
		return !slices.ContainsFunc(file.lines, func(line int) bool { return covers(t, line) })
	})
}

func (s *session) checkIDs(tests []loaded) {
	owners := map[string]Position{}
	for _, t := range tests {
		if owner, taken := owners[t.ID]; taken {
			s.addAt(t.src, t.src.position(t.idNode), "duplicate id "+mention(t.ID),
				fmt.Sprintf("the test at %s:%d has it too", owner.File, owner.Line), "change one: an id stands for one test in history")
		} else if t.ID != "" {
			owners[t.ID] = t.Position
		}
	}
}

func (s Selection) wants(t Test) bool {
	if s.Grep != nil && !s.Grep.MatchString(t.Name) {
		return false
	}
	asked, matched := false, false
	for _, tag := range s.Tags {
		tag, excluded := strings.CutPrefix(tag, "!")
		has := slices.ContainsFunc(t.Tags, func(own string) bool { return strings.EqualFold(own, strings.TrimPrefix(tag, "@")) })
		if excluded && has {
			return false
		}
		asked, matched = asked || !excluded, matched || has
	}
	return matched || !asked
}

// noTests says why nothing is left to run.
func noTests(selection Selection, searched []string, files []found, tests []loaded) problem {
	switch {
	case len(files) == 0:
		return problem{title: "no tests found: there is no *.spec.yaml or *.spec.yml file in " + strings.Join(searched, ", "),
			fix: "name a file so, give its path, or write a first one with: retrial init"}
	case len(tests) == 0:
		return problem{Position: Position{File: files[0].path}, title: "no tests found in this file",
			fix: "write, in a spec: tests: [{name: opens, steps: [{goto: /}]}]"}
	}
	var filters []string
	fix := "see the tests' names with: retrial run --list"
	if selection.Grep != nil {
		filters = append(filters, "--grep "+mention(selection.Grep.String()))
	}
	if len(selection.Tags) > 0 {
		filters = append(filters, "--tag "+strings.Join(selection.Tags, ","))
		tags := map[string]bool{}
		for _, t := range tests {
			for _, tag := range t.Tags {
				tags[tag] = true
			}
		}
		if fix = "no test has a tag"; len(tags) > 0 {
			fix = "the tags in use are: " + strings.Join(slices.Sorted(maps.Keys(tags)), ", ")
		}
	}
	return problem{title: fmt.Sprintf("no tests found: %s matches none of %d", strings.Join(filters, " with "), len(tests)), fix: fix}
}
