package page_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"retrial/runner/internal/page"
)

// Which matcher holds when is in the differential test. These are about waiting, and about what a failure says.

func TestExpectWaits(t *testing.T) {
	for change, m := range map[string]page.Matcher{
		`t.value = "new"`:   matcher("toHaveValue", "new"), // no mutation and no event
		`t.remove()`:        matcher("toBeHidden"),
		`t.className = "x"`: matcher("toContainClass", "x"),
		`t.focus()`:         matcher("toBeFocused"),
	} {
		tab := open(t, `<input id="t"><script>addEventListener("waiting", () => soon(() => { `+change+` }), {once: true})</script>`)
		must(t, tab.Call(within(t, patient), "announceWaits", nil, nil))
		if err := page.Expect(within(t, patient), tab, css("#t"), []page.Matcher{m}); err != nil {
			t.Errorf("%s: %v", change, err)
		}
	}
}

func TestExpectReportsWhatWasThere(t *testing.T) {
	tab := open(t, `<title>Cart</title><p id="t" class="a b"> $100.00
		</p><li>one</li><li id="two">two</li>`)
	visible := matcher("toBeVisible")
	mismatch := func(received string) page.Failure {
		return page.Failure{Kind: page.Mismatch, Received: received, Waited: true}
	}
	for _, c := range []struct {
		locator  *page.Locator
		matchers []page.Matcher
		want     page.Failure
	}{
		{css("#t"), []page.Matcher{visible, matcher("toHaveText", "$90.00")}, page.Failure{Kind: page.Mismatch, Received: "$100.00", Waited: true, Matcher: 1}},
		{css("#t"), []page.Matcher{not(visible)}, mismatch("visible")},
		{css("#t"), []page.Matcher{matcher("toContainClass", "c")}, mismatch("a b")},
		{css("li"), []page.Matcher{list("toHaveText", "one")}, mismatch(`["one","two"]`)},
		{css("li"), []page.Matcher{matcher("toHaveCount", "3")}, mismatch("2")},
		{nil, []page.Matcher{matcher("toHaveTitle", "Shop")}, mismatch("Cart")},
		{css("#none"), []page.Matcher{visible}, page.Failure{Kind: page.Missing, Waited: true, NeverSeen: true}},
		{css("#none"), []page.Matcher{not(matcher("toHaveText", "x"))}, page.Failure{Kind: page.Missing, Waited: true, NeverSeen: true}},
		{inFrames(css("p"), "#none"), []page.Matcher{visible}, page.Failure{Kind: page.Missing, Waited: true, Frame: true}},
		{css("li"), []page.Matcher{visible}, page.Failure{Kind: page.Ambiguous, Received: "2 elements", Matches: []string{"<li>one</li>", `<li id="two">two</li>`}}},
		{css("#none"), []page.Matcher{visible, matching("toHaveText", "[")}, page.Failure{Kind: page.Invalid, Received: "/[/ is not a valid regular expression"}},
		{nil, []page.Matcher{visible}, page.Failure{Kind: page.Invalid, Received: "toBeVisible needs a target"}},
	} {
		if got := failureOf(t, page.Expect(within(t, brief/4), tab, c.locator, c.matchers), c.want.Kind); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestFailuresKeepPasswords(t *testing.T) {
	tab := open(t, `<form><label>PIN <input id="t" type="password" value="s3cret" data-model="s3cret"></label>
		<textarea autocomplete="one-time-code">s3cret</textarea><p contenteditable style="-webkit-text-security:disc">s3cret</p></form>`)
	check := func(selector string, m page.Matcher) {
		t.Helper()
		err := page.Expect(within(t, 0), tab, css(selector), []page.Matcher{m})
		if said := fmt.Sprintf("%#v", err); err == nil || strings.Contains(said, "s3cret") {
			t.Errorf("%s %s: %s", selector, m.Name, said)
		}
	}
	for _, selector := range []string{"#t", "label", "textarea", "p", "form", "form *"} {
		for _, m := range []page.Matcher{matcher("toHaveValue", "x"), matcher("toHaveText", "x"), list("toHaveText", "x"), attribute("value", "x"), attribute("data-model", "x"), matcher("toBeChecked")} {
			check(selector, m)
		}
	}
	evaluate(t, tab, `t.type = "text"`) // as a "show password" button does
	check("#t", matcher("toHaveValue", "x"))
}

func TestRead(t *testing.T) {
	url := serve(`<title>Cart</title><a href="/x"> Order
		12 </a><input id="i" value=" a "><input id="p" type="password" value="pin"><script>soon(() => i.dataset.late = "yes")</script>`)
	tab := visit(t, *browserName, url)
	for _, c := range [][4]string{
		{"a", "text", "", "Order 12"}, {"a", "attribute", "href", "/x"}, {"#i", "attribute", "data-late", "yes"},
		{"#i", "value", "", " a "}, {"#p", "value", "", "pin"}, {"a", "title", "", "Cart"}, {"a", "url", "", url},
	} {
		value, password, err := page.Read(within(t, patient), tab, css(c[0]), c[1], c[2])
		if value != c[3] || password != (c[0] == "#p") || err != nil {
			t.Errorf("%v: got %q, %v, %v", c, value, password, err)
		}
	}
	_, _, err := page.Read(within(t, patient), tab, css("a"), "value", "")
	failureOf(t, err, page.Unfit)
	_, _, err = page.Read(within(t, 0), tab, css("b"), "text", "")
	failureOf(t, err, page.Missing)
}

func TestHeldAndTestIDAttribute(t *testing.T) {
	tab := open(t, `<p data-qa="a">one</p><p data-testid="a">two</p>`)
	var id json.Number
	must(t, tab.Call(within(t, patient), "holdFirst", page.Locator{Kind: "testId", Value: literal("a"), Attribute: "data-qa"}, &id))
	one := []page.Matcher{matcher("toHaveText", "one")}
	must(t, page.Expect(within(t, 0), tab, by("held", id.String()), one))
	must(t, tab.Reload(within(t, patient)))
	must(t, tab.Call(within(t, patient), "holdFirst", css("p"), nil))
	failureOf(t, page.Expect(within(t, 0), tab, by("held", id.String()), one), page.Missing)
}

func TestLoadingTheEngineLeavesNoTrace(t *testing.T) {
	tab := open(t, `<p>x</p>`)
	got := evaluate(t, tab, `(() => {
		const state = () => Reflect.ownKeys(window).map(String).sort() + document.documentElement.outerHTML
		state() // Firefox makes some globals when they are first asked for
		EventTarget.prototype.addEventListener = window.setTimeout = window.MutationObserver = function () { log("called") }
		const before = state(), engine = `+page.Engine()+`
		return [state() === before, typeof engine.ready, ...words].join()
	})()`)
	if got != "true,function" {
		t.Errorf("got %s", got)
	}
}

// In their shared scope, a second function or method of the same name would silently replace the first.
func TestEngineNamesAreUnique(t *testing.T) {
	files, _ := filepath.Glob("engine/*.js")
	var source []byte
	for _, file := range files {
		script, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source = append(source, script...)
	}
	seen := map[string]bool{}
	for _, name := range regexp.MustCompile(`(?m)^(?:async )?(function \w+|methods\.\w+ =)`).FindAllStringSubmatch(string(source), -1) {
		if seen[name[1]] {
			t.Errorf("%s is there twice", name[1])
		}
		seen[name[1]] = true
	}
	if !seen["function hold"] {
		t.Error("no declarations were found")
	}
}
