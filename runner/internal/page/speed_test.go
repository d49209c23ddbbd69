package page_test

import (
	"fmt"
	"strings"
	"testing"

	"retrial/runner/internal/page"
)

// BenchmarkLookup times one assertion, with its round trip, on a page of 5,000 elements of which 500 are buttons.
func BenchmarkLookup(b *testing.B) {
	var rows strings.Builder
	for i := range 500 {
		fmt.Fprintf(&rows, `<tr><td><a href="/%d">Item %[1]d</a><td><label>Count %[1]d <input></label><td><button data-testid="remove-%[1]d"><i></i><span>Remove %[1]d</span></button>`, i)
	}
	tab := open(b, "<table>"+rows.String()+"</table>")
	for _, locator := range []*page.Locator{
		{Kind: "role", Value: literal("button"), Name: new(literal("Remove 499"))},
		by("label", "Count 499"), by("text", "Item 499"), by("testId", "remove-499"), css("tr:last-child a"),
	} {
		b.Run(locator.Kind, func(b *testing.B) {
			for b.Loop() {
				must(b, page.Expect(b.Context(), tab, locator, []page.Matcher{matcher("toBeVisible")}))
			}
		})
	}
}

// BenchmarkFirstCall times the first call in a document, which loads the engine.
func BenchmarkFirstCall(b *testing.B) {
	tab := open(b, button)
	for b.Loop() {
		b.StopTimer()
		must(b, tab.Reload(b.Context()))
		b.StartTimer()
		must(b, page.Expect(b.Context(), tab, css("#t"), []page.Matcher{matcher("toBeVisible")}))
	}
}

func BenchmarkAct(b *testing.B) {
	tab := open(b, button+"<input>")
	for selector, action := range map[string]page.Action{"button": verb("click"), "input": enter("fill", "text")} {
		b.Run(action.Verb, func(b *testing.B) {
			for b.Loop() {
				_, err := page.Act(b.Context(), tab, css(selector), action)
				must(b, err)
			}
		})
	}
}
