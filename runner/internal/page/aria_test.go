package page_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/runner/internal/page"
	"retrial/specs"
)

// ariaMatcher reads a snapshot as a spec does.
func ariaMatcher(t *testing.T, snapshot string) page.Matcher {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.spec.yaml")
	must(t, os.WriteFile(path, fmt.Appendf(nil, "tests: [{name: a, steps: [{expect: {toMatchAriaSnapshot: %q}}]}]", snapshot), 0o666))
	suite, err := specs.Load(specs.Selection{Paths: []string{path}}, specs.Config{})
	must(t, err)
	return page.Matcher{Name: "toMatchAriaSnapshot", Outline: suite.Tests[0].Steps[0].Matchers[0].Outline.JSON(nil)}
}

// ariaAssertions are for testdata/pages/aria.html. Each line is a snapshot, with | between its own lines.
func ariaAssertions(t *testing.T) (queries []query) {
	for line := range strings.Lines(`- heading "Cart" [level=1]
- heading "Cart" [level=2]
- heading "cart"
- heading "Car"
- heading " Cart "
- heading /Ca.t/
- heading /^art/
- heading ""
- heading: Cart
- separator /.*/
- heading|- list|- navigation
- navigation|- list
- heading|- listitem
- heading|- heading|- heading
- main:|  - list
- main:|  - listitem
- listitem: Spoon
- listitem: Spo
- listitem: /Spo/
- listitem: Mug
- listitem [level=0]: Tea
- listitem [level=2]: Tea
- listitem: Gone
- text: loose text in a block
- text: loose text
- text: /in a b/
- paragraph: ""
- paragraph: 42
- paragraph: /slashes/
- 'paragraph': "New: 3 items   in all!"
- button "Keep" [pressed]
- button "Keep" [pressed=false]
- button "More" [pressed=mixed] [expanded=false]
- button "Keep" [expanded=false]
- button "Wait" [disabled]
- button "Wait" [disabled=false]
- button "Keep" [checked=false]
- button "Keep" [active]
- 'button "it''s #1 \"now\" \\ {x}"'
- checkbox "Gift" [checked]
- checkbox "Some" [checked]
- checkbox "Some" [ checked = mixed ]
- switch [checked=mixed]
- tab "Two" [selected=false]
- tab "Two" [selected]
- option "M" [selected]
- textbox "Name": Ada Lovelace
- textbox "Coupon" [invalid]
- textbox "Note" [invalid]
- textbox "Note" [invalid=spelling]: one two
- textbox "Name":|  - /placeholder: Other
- link "Help":|  - /url: /help/
- link "Help":|  - /url: /h.lp/
- link "Help":|  - /url: /help
- link "Odd":|  - /url: /a(b/
- link "Here":|  - /url: ""
- tablist:|  - /children: equal|  - tab "One"|  - tab "Two"
- tablist:|  - /children: equal|  - tab "One"
- list:|  - /children: equal|  - listitem|  - listitem|  - listitem
- list:|  - /children: deep-equal|  - listitem|  - listitem|  - listitem
- /children: deep-equal|- listitem:|  - /children: contain|- listitem:|  - text: Tea|  - button|- listitem: Spoon
- /children: equal|- tab "One"
- /children: equal|- main
- iframe`) {
		snapshot := strings.ReplaceAll(strings.TrimSpace(line), "|", "\n")
		m := ariaMatcher(t, snapshot)
		queries = append(queries, query{Locator: css("main"), Matcher: &m, Snapshot: snapshot}, query{Locator: css("ul"), Matcher: new(not(m)), Snapshot: snapshot})
	}
	for _, selector := range []string{"li", "#none"} {
		m := ariaMatcher(t, "- listitem")
		queries = append(queries, query{Locator: css(selector), Matcher: &m, Snapshot: "- listitem"})
	}
	return queries
}

func TestAnAriaMismatchSaysWhatIsMissing(t *testing.T) {
	tab := open(t, `<h1>Cart</h1><nav><a href="/a">Help</a></nav><input type="password" value="hunter2">`)
	must(t, page.Expect(within(t, patient), tab, nil, []page.Matcher{ariaMatcher(t, "- textbox: hunter2")}))
	for snapshot, want := range map[string]string{
		"- heading\n- navigation:\n  - link \"Pay\"": `no link "Pay"`,
		"- link:\n  - /url: /b":                      "link with another URL",
		"- navigation:\n  - heading":                 "heading, but not directly in navigation",
		"- navigation\n- heading":                    "heading, but not after navigation at the same level",
		"- /children: equal\n- heading":              "more entries than those listed",
	} {
		failure := failureOf(t, page.Expect(within(t, 0), tab, nil, []page.Matcher{ariaMatcher(t, snapshot)}), page.Mismatch)
		if failure.Received != want || failure.Matches[len(failure.Matches)-1] != `- textbox: "***"` {
			t.Errorf("%s: %+v", snapshot, failure)
		}
	}
}

func TestAnAriaSnapshotShowsNoSecretField(t *testing.T) {
	tab := open(t, `<input aria-label="User" value="ada"><input aria-label="Password" type="password" value="hunter2">
		<textarea aria-label="Code" autocomplete="one-time-code">hunter3</textarea><input aria-label="Empty" type="password">
		<p contenteditable style="-webkit-text-security: disc">hunter4 <b>hunter5</b></p>`)
	got, err := page.AriaSnapshot(within(t, patient), tab, nil)
	must(t, err)
	want := []string{`- textbox "User": ada`, `- textbox "Password": "***"`, `- textbox "Code": "***"`, `- textbox "Empty"`, `- paragraph: "***"`}
	if got != strings.Join(want, "\n") {
		t.Errorf("got\n%s", got)
	}
}
