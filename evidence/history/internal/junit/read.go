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
	// FormerIDs maps the id of a test that is known by its file or suite to the one that it has in reports that do not
	// name those, and in the first histories. FormerDigest is the digest under those ids.
	FormerIDs    map[string]string
	FormerDigest string
	// Playwright says that Playwright Test wrote it.
	Playwright bool
}

// Read reads a file's content, which it may change.
func Read(data []byte) (File, error) {
	roots, err := parse(data)
	if err != nil {
		return File{}, err
	}
	r := reader{File: File{FormerIDs: map[string]string{}}, owners: map[string]string{}, repeats: map[string]int{}}
	for i := range roots {
		if err := r.readRoot(&roots[i]); err != nil {
			return File{}, err
		}
	}
	r.Digest, r.FormerDigest = r.digest(nil), r.digest(r.FormerIDs)
	r.Other.Tally()
	return r.File, nil
}

type reader struct {
	File
	root       *suite
	source     string            // the file of tests that the latest suite to name one came from
	timestamps []string          // as written, so that the digest does not depend on the local zone
	owners     map[string]string // who had an identity first: a suite, or a test with that id
	repeats    map[string]int
}

func (r *reader) readRoot(root *suite) error {
	r.root, r.source = root, ""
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
	// Mocha names the file once, on the first of its suites.
	r.source = cmp.Or(s.sourceFile(), r.source)
	from := r.runnerOf(s)
	for _, cases := range groupCases(s, from) {
		result, err := r.result(s, from, path, cases)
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

// groupCases puts the testcases of one test together.
func groupCases(s *suite, from runner) (groups [][]*testCase) {
	index := map[[2]string]int{}
	for i := range s.Cases {
		c := &s.Cases[i]
		key := [2]string{c.Classname, c.Name}
		if _, seen := index[key]; !seen || !from.repeatsTestcases() {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], c)
	}
	if c, failed := s.ownFailure(); failed {
		groups = append(groups, []*testCase{c})
	}
	return groups
}

var scriptFile = regexp.MustCompile(`\.[cm]?[jt]sx?$`)

// isPlaywright tells its files from Jest's and Vitest's, whose hostname is a machine's name rather than a project's.
func (r *reader) isPlaywright(s *suite) bool {
	return r.root.ID != nil && s.Hostname != nil && scriptFile.MatchString(s.Name) && len(s.Cases) > 0 && s.Cases[0].Classname == s.Name
}

func (r *reader) runnerOf(s *suite) runner {
	switch {
	case r.isPlaywright(s):
		r.Playwright = true
		return playwright
	case s.Name == "pytest" || r.root.Name == "pytest tests":
		return pytest
	case s.Properties.get("go.version") != "":
		return gotestsum
	}
	return anyRunner
}

func (r *reader) result(s *suite, from runner, path []string, cases []*testCase) (evidence.Result, error) {
	result, err := judge(cases, from)
	if from == playwright && cases[0].Name != "" {
		result.Test = r.playwrightTest(s, cases[0])
		key := result.Key()
		result.Repeat, r.repeats[key] = r.repeats[key], r.repeats[key]+1
	} else {
		result.Test = r.plainTest(from, path, cases[0])
	}
	return result, err
}

func (r *reader) digest(otherIDs map[string]string) string {
	lines := slices.Clone(r.timestamps)
	for _, result := range r.Other.Results {
		result.ID = cmp.Or(otherIDs[result.ID], result.ID)
		lines = append(lines, fmt.Sprint(result.Key(), result.Verdict, result.Attempts, " ", result.DurationMS))
	}
	lines = append(lines, fmt.Sprint(r.Other.Run.DurationMS))
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:16])
}
