package junit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence"
)

// File is what one JUnit file says.
type File struct {
	// Own holds the runs that retrial wrote, under their own ids.
	Own []evidence.Report
	// Other holds the rest as one run, without an id. Its start is zero if the file gives none.
	Other evidence.Report
	// Digest identifies Other, however the file is encoded, indented or named.
	Digest string
	// Playwright says that Playwright Test wrote it.
	Playwright bool
}

// Read reads a file's content, which it may change.
func Read(data []byte) (File, error) {
	roots, err := parse(data)
	if err != nil {
		return File{}, err
	}
	r := reader{owners: map[string]string{}, repeats: map[string]int{}}
	for i := range roots {
		if err := r.readRoot(&roots[i]); err != nil {
			return File{}, err
		}
	}
	r.Digest = r.digest()
	r.Other.Tally()
	return r.File, nil
}

type reader struct {
	File
	root       *suite
	timestamps []string          // as written, so that the digest does not depend on the local zone
	owners     map[string]string // who had an identity first: a suite, or a test with that id
	repeats    map[string]int
}

func (r *reader) readRoot(root *suite) error {
	r.root = root
	duration, err := r.readSuite(root, nil)
	r.Other.Run.DurationMS += duration
	return err
}

// readSuite reads a suite and those in it, and returns its duration. path holds the names of the suites around it.
func (r *reader) readSuite(s *suite, path []string) (duration int64, err error) {
	if s.isOwn() {
		return 0, r.readOwn(s)
	}
	if s.XMLName.Local == "testsuite" && s.Name != "" {
		path = append(slices.Clip(path), s.Name)
	}
	stated, err := milliseconds(s.Time)
	if err = cmp.Or(err, r.startedBy(s.Timestamp)); err != nil {
		return 0, fmt.Errorf("suite %q: %w", s.Name, err)
	}
	for _, cases := range r.groupCases(s) {
		result, err := r.result(s, path, cases)
		if err = cmp.Or(err, r.startedBy(cases[0].Timestamp)); err != nil {
			return 0, fmt.Errorf("testcase %q: %w", cases[0].Name, err)
		}
		r.Other.Results, duration = append(r.Other.Results, result), duration+result.DurationMS
	}
	for _, inner := range slices.Concat(s.Suites, s.Groups) {
		took, err := r.readSuite(&inner, path)
		if err != nil {
			return 0, err
		}
		duration += took
	}
	return cmp.Or(stated, duration), nil
}

func (r *reader) startedBy(text string) error {
	at, err := timestamp(text)
	if !at.IsZero() {
		r.timestamps = append(r.timestamps, strings.TrimSpace(text))
		if start := &r.Other.Run.StartedAt; start.IsZero() || at.Before(*start) {
			*start = at
		}
	}
	return err
}

// groupCases puts the testcases of one test together: pytest and gotestsum write one for each attempt.
// Playwright never does, so there each stands alone.
func (r *reader) groupCases(s *suite) (groups [][]*testCase) {
	index, alone := map[[2]string]int{}, r.isPlaywright(s)
	for i := range s.Cases {
		c := &s.Cases[i]
		key := [2]string{c.Classname, c.Name}
		if _, seen := index[key]; !seen || alone {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], c)
	}
	return groups
}

var scriptFile = regexp.MustCompile(`\.[cm]?[jt]sx?$`)

// isPlaywright tells its files from Jest's and Vitest's, whose hostname is a machine's name rather than a project's.
func (r *reader) isPlaywright(s *suite) bool {
	return r.root.ID != nil && s.Hostname != nil && scriptFile.MatchString(s.Name) && len(s.Cases) > 0 && s.Cases[0].Classname == s.Name
}

func (r *reader) result(s *suite, path []string, cases []*testCase) (evidence.Result, error) {
	from := anyRunner
	switch {
	case r.isPlaywright(s):
		from, r.Playwright = playwright, true
	case s.Name == "pytest" || r.root.Name == "pytest tests":
		from = pytest
	}
	result, err := judge(cases, from)
	if from == playwright {
		result.Test = r.playwrightTest(s, cases[0])
	} else {
		result.Test = r.plainTest(path, cases[0])
	}
	if result.Name == "" {
		err = cmp.Or(err, fmt.Errorf("it has no name, in suite %q", s.Name))
	}
	key := result.Key()
	result.Repeat, r.repeats[key] = r.repeats[key], r.repeats[key]+1
	return result, err
}

// playwrightTest gives a test the identity that it has under `retrial playwright`, but for the browser.
func (r *reader) playwrightTest(s *suite, c *testCase) evidence.Test {
	titles := strings.Split(strings.TrimPrefix(c.Name, "["+*s.Hostname+"] "), separator)
	t := evidence.Test{File: strings.ReplaceAll(c.Classname, `\`, "/"), Suite: titles[:len(titles)-1],
		Name: titles[len(titles)-1], Device: cmp.Or(*s.Hostname, "desktop")}
	t.ID = evidence.TestID(t.File, t.Suite, t.Name)
	if id := c.Properties.get("id"); id != "" { // an annotation
		named := t
		named.ID = "id:" + id
		if owner, taken := r.owners[named.Key()]; !taken || owner == t.ID {
			r.owners[named.Key()] = t.ID
			return named
		}
	}
	return t
}

// separator is between the titles in a test's full name.
const separator = " › "

// plainTest knows a test by its class and name; by its suites too where that is not enough.
func (r *reader) plainTest(path []string, c *testCase) evidence.Test {
	t := evidence.Test{File: cmp.Or(c.Classname, c.File), Name: cmp.Or(c.Name, c.Classname)}
	if t.File == "" && len(path) > 0 {
		t.File, t.Suite = path[0], path[1:]
	}
	t.ID = evidence.TestID(t.File, t.Suite, t.Name)
	owner := strings.Join(path, separator)
	if first, seen := r.owners[t.ID]; !seen {
		r.owners[t.ID] = owner
	} else if first != owner {
		t.Suite = path
		t.ID = evidence.TestID(t.File, t.Suite, t.Name)
	}
	return t
}

func (r *reader) digest() string {
	lines := slices.Clone(r.timestamps)
	for _, result := range r.Other.Results {
		lines = append(lines, fmt.Sprint(result.Key(), result.Verdict, result.Attempts, " ", result.DurationMS))
	}
	lines = append(lines, fmt.Sprint(r.Other.Run.DurationMS))
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:16])
}
