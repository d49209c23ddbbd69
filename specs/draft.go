package specs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/renameio/v2/maybe"
	"go.yaml.in/yaml/v3"
)

// Draft is the place in a spec file where recorded steps will go. The file is read anew when they are saved, so it
// may be edited in the meantime.
type Draft struct {
	Path string
	// Name is the test's. A new test whose name is taken gets a number after it.
	Name string
	// Continues says that the test exists, and that the steps go after the first stepsBefore of its own.
	Continues   bool
	stepsBefore int
	login       string
	config      Config
}

// NewDraft prepares a new test at the end of a file, which need not exist. login, if not empty, names a flow of that
// file, or a flow's file by its path from the working directory.
func NewDraft(path, name, login string, config Config) *Draft {
	d := &Draft{Path: fromWorkingDir(path), Name: name, login: login, config: config}
	if isFile(login) {
		folder, _ := filepath.Abs(filepath.Dir(path))
		flow, _ := filepath.Abs(login)
		if relative, err := filepath.Rel(folder, flow); err == nil {
			d.login = filepath.ToSlash(relative)
		}
	}
	return d
}

// DraftFrom prepares to go on with the test at file:line, after the step on that line. A line of the test that is
// before its steps stands for its end.
func DraftFrom(place string, config Config) (*Draft, error) {
	path, line := splitLine(place)
	if line == 0 {
		return nil, fmt.Errorf("%s does not say which line: write it as in %[1]s:12", place)
	}
	if _, err := Load(Selection{Paths: []string{place}}, config); err != nil {
		return nil, err
	}
	d := &Draft{Path: fromWorkingDir(path), Continues: true, config: config}
	file, err := d.read()
	if err != nil {
		return nil, err
	}
	tests := items(file.tests())
	if at := countUpTo(tests, line) - 1; at >= 0 {
		if name, steps := valueOf(tests[at], "name"), items(valueOf(tests[at], "steps")); name != nil {
			d.Name, d.stepsBefore = name.Value, cmp.Or(countUpTo(steps, line), len(steps))
		}
	}
	return d, nil
}

// countUpTo counts the nodes that begin on a line or above it.
func countUpTo(nodes []*yaml.Node, line int) int {
	if at := slices.IndexFunc(nodes, func(n *yaml.Node) bool { return n.Line > line }); at >= 0 {
		return at
	}
	return len(nodes)
}

// Opening returns a suite of one test, with all that runs before the first recorded step: the login, the before
// steps and the test's own up to there. It fails wherever saving would.
func (d *Draft) Opening() (Suite, error) {
	data, index, err := d.with([]Step{{Verb: "reload"}})
	if err != nil {
		return Suite{}, err
	}
	s := newSession(d.config)
	r, root := s.parse(d.Path, data)
	if err := s.err(); err != nil {
		return Suite{}, err
	}
	node := items(valueOf(root.Node, "tests"))[index]
	steps := valueOf(node, "steps")
	steps.Content = steps.Content[:d.stepsBefore+1]
	tests := r.specFile(root)
	at := slices.IndexFunc(tests, func(t loaded) bool { return t.Position == r.src.position(node) })
	if err := s.err(); err != nil {
		return Suite{}, err
	}
	test := tests[at].Test
	test.Steps, test.After, test.Skip = test.Steps[:len(test.Steps)-1], nil, ""
	suite := Suite{Tests: []Test{test}, Variables: map[string]string{}}
	s.resolve(tests[at].variables, suite.Variables)
	return suite, s.err()
}

// Save writes the steps, and returns the line on which their test begins. All else in the file stays as it is:
// comments, layout, line ends and encoding.
func (d *Draft) Save(steps []Step) (line int, err error) {
	data, index, err := d.with(steps)
	if err != nil {
		return 0, err
	}
	path := d.Path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = maybe.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w", d.Path, err)
	}
	saved, _ := parseWritten(d.Path, data) // with has read it already
	return items(saved.tests())[index].Line, nil
}

func (d *Draft) read() (*writtenFile, error) {
	if _, err := os.Stat(d.Path); errors.Is(err, fs.ErrNotExist) {
		return parseWritten(d.Path, nil)
	}
	data, err := readLimited(d.Path, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s %w", d.Path, err)
	}
	return parseWritten(d.Path, data)
}

// with returns the file as it would be with the steps, and which of its tests has them.
func (d *Draft) with(steps []Step) (data []byte, index int, err error) {
	file, err := d.read()
	if err != nil {
		return nil, 0, err
	}
	tests := items(file.tests())
	named := func(name string) int {
		return slices.IndexFunc(tests, func(test *yaml.Node) bool {
			written := valueOf(test, "name")
			return written != nil && written.Value == name
		})
	}
	if d.Continues {
		if index = named(d.Name); index < 0 {
			return nil, 0, fmt.Errorf("%s does not spell out a test named %s", d.Path, mention(d.Name))
		}
		data, err = file.withSteps(index, d.stepsBefore, steps)
		return data, index, err
	}
	name := Literal(d.Name).Typed
	for number := 2; named(name) >= 0; number++ {
		name = fmt.Sprintf("%s %d", Literal(d.Name).Typed, number)
	}
	keys := []string{"name: " + yamlText(name)}
	if d.login != "" {
		keys = append(keys, "login: "+yamlText(d.login))
	}
	data, err = file.withTest(keys, steps)
	return data, len(tests), err
}

// PictureName returns a name for a baseline that the file does not use, and that is none of taken.
func (d *Draft) PictureName(taken []string) string {
	file, _ := d.read()
	for number := 1; ; number++ {
		if name := fmt.Sprint("picture-", number); !slices.Contains(taken, name) && (file == nil || !strings.Contains(file.text, name)) {
			return name
		}
	}
}

// CountPictures counts the checks among steps that need a baseline.
func CountPictures(steps []Step) int {
	count := 0
	for _, s := range steps {
		for _, m := range s.Matchers {
			if m.Picture != nil {
				count++
			}
		}
	}
	return count
}

// SpecFolder is where a new spec belongs, as a path from the working directory: beside those that the settings name,
// in e2e if there is such a folder, or else in the project's root.
func (c Config) SpecFolder() string {
	for _, path := range append(slices.Clone(c.Specs), filepath.Join(c.Root, "e2e")) {
		base, _ := doublestar.SplitPattern(filepath.ToSlash(path) + "/*")
		if isFile(base) {
			base = filepath.Dir(base)
		}
		if _, err := os.Stat(base); err == nil {
			return fromWorkingDir(base)
		}
	}
	return fromWorkingDir(c.Root)
}

// FileVariables returns the variables of the project's .env file, as a spec would see them.
func (c Config) FileVariables() map[string]string {
	variables := map[string]string{}
	for name := range c.dotEnv().values {
		variables[name], _ = c.Variable(name)
	}
	return variables
}
