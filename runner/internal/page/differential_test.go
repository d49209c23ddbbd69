package page_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

var otherPages = flag.String("pages", "", "compare only the roles and names on these pages: a glob under testdata")

func init() { routes.Handle("/testdata/", http.FileServer(http.Dir("."))) }

// query is a question for both retrial and Playwright: which elements a locator matches, or whether a matcher holds.
type query struct {
	URL      string        `json:"url"`
	Frames   []string      `json:"frames"`
	Locator  *page.Locator `json:"locator,omitempty"`
	Matcher  *page.Matcher `json:"matcher,omitempty"`
	Aria     bool          `json:"aria,omitempty"`     // it asks for the page's accessibility snapshot
	Snapshot string        `json:"snapshot,omitempty"` // the text of the matcher's outline
}

func TestSameAnswersAsPlaywright(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	var queries []query
	var ours []string
	for _, sample := range samples(t) {
		tab := visit(t, "chromium", sample.url)
		for _, q := range sample.queries(t, tab) {
			q.URL = sample.url
			queries, ours = append(queries, q), append(ours, ourAnswer(t, tab, q))
		}
	}
	theirs := playwrightAnswers(t, queries)
	matchers, empty := 0, 0
	for i, q := range queries {
		if q.Matcher != nil {
			matchers++
		} else if theirs[i] == "" {
			empty++
		}
		want, differs := ownAnswer(q)
		if !differs {
			want = theirs[i]
		}
		if ours[i] != want || differs && theirs[i] == want {
			question, _ := json.Marshal(q)
			t.Errorf("%s\n   retrial: %s\nPlaywright: %s", question, ours[i], theirs[i])
		}
	}
	t.Logf("%d locators, of which %d match nothing, and %d assertions", len(queries)-matchers, empty, matchers)
}

// ownAnswer gives retrial's answer where it is meant to differ. docs/locators.md lists these cases.
func ownAnswer(q query) (answer string, differs bool) {
	switch {
	case q.Locator != nil && q.Locator.Kind == "text" && q.Locator.Value.Text == "style" && !q.Locator.Exact:
		return "", true // a style sheet in an SVG is no text
	case slices.Equal(q.Frames, []string{"iframe"}) && q.Matcher.Name == "toHaveCount":
		return "ambiguous", true // Playwright counts 0 when several frames match
	}
	return "", false
}

func ourAnswer(t *testing.T, tab driver.Page, q query) string {
	var locator *page.Locator
	if q.Locator != nil {
		locator = inFrames(new(*q.Locator), q.Frames...)
	}
	if q.Aria {
		snapshot, err := page.AriaSnapshot(within(t, patient), tab, nil)
		must(t, err)
		return snapshot
	}
	if q.Matcher == nil {
		frame, err := page.FrameOf(within(t, patient), tab, *locator)
		must(t, err)
		var numbers string
		must(t, frame.Call(within(t, patient), "numbers", locator, &numbers))
		return numbers
	}
	var failure *page.Failure
	switch err := page.Expect(within(t, 0), tab, locator, []page.Matcher{*q.Matcher}); {
	case err == nil:
		return "holds"
	case !errors.As(err, &failure) || failure.Kind == page.NoAnswer:
		t.Fatal(err)
	case failure.Kind == page.Ambiguous:
		return "ambiguous"
	}
	return "fails"
}

func playwrightAnswers(t *testing.T, queries []query) []string {
	modules, err := filepath.Abs("../../../.cache/playwright-1.64.1/node_modules")
	must(t, err)
	if _, err := os.Stat(modules); err != nil {
		t.Fatalf("run make setup: %v", err)
	}
	browser, err := chromium.Find("chromium", false)
	must(t, err)
	questions, err := json.Marshal(queries)
	must(t, err)
	node := exec.CommandContext(within(t, 5*patient), "node", "testdata/oracle/oracle.cjs", browser)
	node.Env = append(os.Environ(), "NODE_PATH="+modules)
	node.Stdin, node.Stderr = bytes.NewReader(questions), t.Output()
	printed, err := node.Output()
	must(t, err)
	var answers []string
	must(t, json.Unmarshal(printed, &answers))
	return answers
}

// sample is a page and what is asked about it.
type sample struct {
	url      string
	roles    []string // asked for besides those that the engine finds, which shows any that it overlooks
	locators []*page.Locator
	written  []query
}

func samples(t *testing.T) []sample {
	at := func(name string) string { return server.URL + "/testdata/pages/" + name + ".html" }
	if paths, _ := filepath.Glob(*otherPages); len(paths) > 0 {
		var others []sample
		for _, path := range paths {
			others = append(others, sample{url: server.URL + "/" + filepath.ToSlash(path), roles: ariaRoles})
		}
		return others
	}
	return []sample{
		{url: at("roles"), roles: ariaRoles},
		{url: at("names"), locators: nameLocators()},
		{url: at("text"), locators: textLocators(), written: assertions(at("text"))},
		{url: at("shadow"), locators: shadowLocators(), written: shadowAssertions()},
		{url: at("aria"), written: ariaAssertions(t)},
		{url: at("filters"), locators: filterLocators(), written: styleAssertions()},
		{url: at("frames"), written: frameQueries()},
	}
}

// queries adds to the written ones each role and each exact name that the engine finds on the page.
func (s sample) queries(t *testing.T, tab driver.Page) []query {
	var found []struct{ Role, Name string }
	must(t, tab.Call(within(t, patient), "rolesAndNames", nil, &found))
	locators, roles := s.locators, slices.Clone(s.roles)
	asked := map[string]bool{}
	for _, element := range found {
		roles = append(roles, element.Role)
		if key := element.Role + " " + element.Name; !asked[key] {
			asked[key] = true
			name := literal(element.Name)
			if element.Name == "" {
				name = regex("^$", "")
			}
			locators = append(locators, &page.Locator{Kind: "role", Value: literal(element.Role), Name: &name, Exact: true})
		}
	}
	slices.Sort(roles)
	for _, role := range slices.Compact(roles) {
		locators = append(locators, by("role", role))
	}
	queries := append([]query{{Aria: true}}, s.written...)
	for _, locator := range locators {
		queries = append(queries, query{Locator: locator})
	}
	return queries
}
