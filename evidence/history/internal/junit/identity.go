package junit

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence"
)

// separator is between the titles in a test's full name.
const separator = " › "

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

// plainTest knows a test by its class and name. Where the class does not say where the test is, its file or its suites
// do, whether or not this report holds a namesake: the next one may.
func (r *reader) plainTest(from runner, suites []string, c *testCase) evidence.Test {
	t := evidence.Test{File: cmp.Or(c.Classname, c.File), Name: cmp.Or(c.Name, c.Classname)}
	if t.Name == "" {
		t.Name = "(no name)"
		if len(suites) > 0 {
			t.Name = suites[len(suites)-1]
		}
	}
	if t.File == "" && len(suites) > 0 {
		t.File, t.Suite = suites[0], suites[1:]
	}
	former := idOf(t)
	switch source := shortPath(cmp.Or(c.File, r.source)); {
	case from != anyRunner:
	case source != "" && !namesFile(t.File, source):
		t.File, t.Suite = source, slices.DeleteFunc(append([]string{t.File}, t.Suite...), func(title string) bool { return title == "" })
	case source == "" && len(suites) > 0 && !namesPlace(t, suites[len(suites)-1]):
		t.Suite = suites
	}
	t = r.distinct(withoutBrowserVersions(t), suites)
	if t.ID != former && r.repeats[former] == 0 {
		r.FormerIDs[t.ID] = former
	}
	return t
}

func idOf(t evidence.Test) string { return evidence.TestID(t.File, t.Suite, t.Name) }

// distinct sets the id. A test whose id is taken is told apart by its suites, or else by a number.
func (r *reader) distinct(t evidence.Test, suites []string) evidence.Test {
	owner := strings.Join(suites, separator)
	if first, seen := r.owners[idOf(t)]; !seen {
		r.owners[idOf(t)] = owner
	} else if first != owner {
		t.Suite = suites
	}
	name, shared := t.Name, idOf(t)
	for t.ID = shared; r.repeats[t.ID] > 0; t.ID = idOf(t) {
		r.repeats[shared]++
		t.Name = fmt.Sprintf("%s (%d)", name, r.repeats[shared])
	}
	r.repeats[t.ID]++
	return t
}

// sourceFile is the file of tests that a suite came from, if it says.
func (s *suite) sourceFile() string {
	if file := cmp.Or(s.File, s.Properties.get("file")); file != "" || !scriptFile.MatchString(s.Name) {
		return file
	}
	return s.Name
}

var absolutePath = regexp.MustCompile(`^(/|[A-Za-z]:/)`)

// shortPath keeps only the end of an absolute path, since the checkout lies elsewhere on each machine.
func shortPath(file string) string {
	file = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "file://"), "./")
	if absolutePath.MatchString(file) {
		return path.Join(path.Base(path.Dir(file)), path.Base(file))
	}
	return file
}

// namesFile reports whether a class is the file, or is qualified and named after it: shop.CartTest in CartTest.java.
func namesFile(class, file string) bool {
	if strings.HasSuffix(strings.ReplaceAll(class, `\`, "/"), file) {
		return true
	}
	parts := strings.FieldsFunc(class, func(c rune) bool { return strings.ContainsRune(`./\:`, c) })
	return len(parts) > 1 && slices.Contains(parts, strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

var qualifiedName = regexp.MustCompile(`^\S+[./\\:]\S`)

// namesPlace reports whether a test's class is a qualified name, or its titles hold the suite's name already.
func namesPlace(t evidence.Test, suite string) bool {
	return qualifiedName.MatchString(t.File) || strings.Contains(idOf(t), suite)
}

// WebdriverIO, Karma and TestCafe put the browser's version in the names of classes and suites.
var browserVersion = regexp.MustCompile(`(?i)((?:chrom(?:e|ium)|firefox|safari|webkit|edge|opera|electron|explorer)` +
	`(?:[ _-]?headless)?(?:[ _-]shell)?)[ _./-]v?\d+(?:[._]\d+)+`)

func withoutBrowserVersions(t evidence.Test) evidence.Test {
	t.File, t.Suite = browserVersion.ReplaceAllString(t.File, "$1"), slices.Clone(t.Suite)
	for i, title := range t.Suite {
		t.Suite[i] = browserVersion.ReplaceAllString(title, "$1")
	}
	return t
}
