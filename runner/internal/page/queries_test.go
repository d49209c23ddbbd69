package page_test

import (
	"strings"

	"retrial/runner/internal/page"
)

// The questions of the differential test.

var ariaRoles = strings.Fields(`alert alertdialog application article banner blockquote button caption cell checkbox code
	columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form
	generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar
	menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
	radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
	superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`)

func each(kind string, values ...string) (locators []*page.Locator) {
	for _, value := range values {
		locators = append(locators, by(kind, value))
	}
	return locators
}

// looseAndExact asks for each value both ways, or once if it is written /regex/flags.
func looseAndExact(kind string, values ...string) (locators []*page.Locator) {
	for _, value := range values {
		if parts := strings.Split(value, "/"); len(parts) == 3 {
			locators = append(locators, &page.Locator{Kind: kind, Value: regex(parts[1], parts[2])})
		} else {
			locators = append(locators, by(kind, value), &page.Locator{Kind: kind, Value: literal(value), Exact: true})
		}
	}
	return locators
}

func inside(scope *page.Locator, locators ...*page.Locator) []*page.Locator {
	for _, locator := range locators {
		locator.Within = scope
	}
	return locators
}

func nameLocators() []*page.Locator {
	locators := looseAndExact("label", "Email", "First", "second", "Alpha", "Alpha Beta", "wins", "Ignored", "Wrapped field",
		"Flash", "count", "label", "Result", "Fuel", "Country", "/^Bio/", "Confirm")
	for _, name := range looseAndExact("", "save", "Save", " Save   changes ", "/^save/i", "/Save changes$/", "ünï", "no break", "a\\b", "") {
		locators = append(locators, &page.Locator{Kind: "role", Value: literal("button"), Name: &name.Value, Exact: name.Exact})
	}
	return locators
}

func textLocators() []*page.Locator {
	locators := looseAndExact("text", "Hello", "hello", "Hello world", "Hello big world", "big", "Hello again", "No break", "Zerowidth",
		`$5.00 (net) "a" 'b' >> c`, "Press", "Wipe", "script", "style", "noscript", "template", "Text and states", "école", "STRASSE", "Remove", "Milk Remove",
		"/^Hello$/", "/hello/gi", `/Hello\s+World/`, "/Hello World/", "/^ Hello/")
	locators = append(locators, looseAndExact("label", "name", "Full name", "Nickname", "Billing", "Billing address", "Overridden", "Winner", "Token", "Not a control", "/name$/i")...)
	locators = append(locators, looseAndExact("placeholder", "your", "Your  Name", "Your Name", "/^your/")...)
	locators = append(locators, looseAndExact("alt", "logo", "Company Logo", "/Logo/")...)
	locators = append(locators, looseAndExact("title", "wide", "Nick Name", "/^W/")...)
	locators = append(locators, looseAndExact("testId", "total", `a"b`, "/^total/i")...)
	locators = append(locators, each("css", "li", "#list > li", "li li", "li + li", ".first ~ .done", "LI.done:not(.first)", "p, b", "button, li", "li:nth-child(2n + 1)",
		"[data-testid='total' i]", `[data-testid="a\"b"]`, `#\6c ist`, "li:has(ul)", "li:has(> button)", "li:has(+ .done)", "ul:has(li li)", ":is(ul, p) > :is(li, b)", "li:where(.done)",
		"#states *:visible", "#states button:not(:visible)", `li:has-text("milk")`, `:has-text("Green")`, `:text("hello")`, `p:text-is("Hello World")`, `:text-is("Hello")`,
		`li:text-is("Milk")`, `#states :text-is("")`, `:text-matches("^hel+o$", "i")`, `li:has(button:text("Remove")):has-text('Tea')`, ":nth-match(li, 2)", ":nth-match(:text('Remove'), 3)",
		":scope", ":scope > body", ":root", "html", "input:checked", "li /* note */ button", "li:nth-child(1 of .done)", "li:not(#list > li)",
		"button:::[", "li >", "li,", "", "li:bogus", "li[", "a[href", ":has-text(milk)", `:text("a`, "li)", "#1", "text=Hello")...)
	locators = append(locators, each("xpath", "//li", "//li[2]/button", "(//button)[1]", "//li/text()", "//*[@id='list']/..", "//b | //i", "html/body/ul", "//li[", "count(//li)")...)
	locators = append(locators, inside(css("#list"), each("css", "li", "ul", "ul li", "#list li", "body li", "> li", ":scope > li", ":scope", "+ div", "~ div button", ":scope.x li", "li:not(ul li)")...)...)
	locators = append(locators, inside(css("li"), append(each("xpath", "//button", "..", "./button", "(//button)[1]"), by("role", "button"), by("role", "listitem"), by("text", "milk"))...)...)
	locators = append(locators, inside(by("testId", "total"), by("testId", "total"), by("text", "1"))...)
	for _, text := range []page.Pattern{literal("milk"), literal("MILK  remove"), regex("^Milk", ""), literal("green"), literal("")} {
		locators = append(locators, &page.Locator{Kind: "role", Value: literal("listitem"), HasText: &text, Exact: true})
	}
	for _, nth := range []int{0, 1, 3, 4, -1, -2, -9} {
		row := &page.Locator{Kind: "css", Value: literal("li"), Nth: &nth}
		locators = append(locators, row, &page.Locator{Kind: "text", Value: literal("Remove"), Within: row},
			&page.Locator{Kind: "css", Value: literal("li"), HasText: new(literal("milk")), Nth: &nth})
	}
	return locators
}

func shadowLocators() []*page.Locator {
	locators := each("css", "button", ".b", ".outer .b", "#card > button", "#card > .body > button", "x-card x-deep > p", "body .deep", "p, button", "h2 + div", "h2 ~ x-deep button",
		"x-card:has(.deep)", "div:has(> button)", "button:not(.outer *)", "button:visible", ".body > slot > button", `:has-text("Deep text")`, `:text("shadow")`, "#ref")
	locators = append(locators, looseAndExact("text", "button", "Deep text", "Bare shadow text", "Host text", "title", "Closed", "Fallback")...)
	locators = append(locators, by("label", "Inner"), by("label", "Outer"), by("placeholder", "Inner"), by("testId", "inner"), by("title", "Deep"), by("xpath", "//button"))
	return append(locators, inside(css("#card"), css("button"), css("> h2"), css("x-deep p"), by("role", "button"), by("text", "Deep"), by("label", "Inner label"))...)
}

func frameQueries() (queries []query) {
	for _, frames := range [][]string{nil, {"#same"}, {"#cross"}, {"#cross", "#same"}} {
		for _, locator := range []*page.Locator{by("role", "button"), by("text", "Outside"), by("label", "Inner"), css("iframe"), css(".outer .b")} {
			queries = append(queries, query{Frames: frames, Locator: locator})
		}
	}
	for _, frames := range [][]string{{"#cross"}, {"#nowhere"}, {"#cross", "#nowhere"}, {"iframe"}} {
		for _, q := range bothWays(by("text", "Outside"), matcher("toBeVisible"), matcher("toBeHidden"), matcher("toHaveCount", "0"), matcher("toHaveText", "Outside")) {
			q.Frames = frames
			queries = append(queries, q)
		}
	}
	return queries
}

func bothWays(locator *page.Locator, matchers ...page.Matcher) (queries []query) {
	for _, m := range matchers {
		queries = append(queries, query{Locator: locator, Matcher: &m}, query{Locator: locator, Matcher: new(not(m))})
	}
	return queries
}

func list(name string, expected ...string) page.Matcher {
	m := matcher(name, expected...)
	m.List = true
	return m
}

func matching(name, source string) page.Matcher {
	return page.Matcher{Name: name, Expected: []page.Pattern{regex(source, "")}}
}

func attribute(name string, expected ...string) page.Matcher {
	m := matcher("toHaveAttribute", expected...)
	m.Attribute = name
	return m
}

func assertions(url string) (queries []query) {
	add := func(more []query) { queries = append(queries, more...) }
	for _, locator := range each("css", "#nothing", "li") {
		add(bothWays(locator, matcher("toBeVisible"), matcher("toBeHidden"), matcher("toBeEnabled"), matcher("toBeChecked"), matcher("toBeFocused"),
			matcher("toHaveText", "x"), matcher("toContainText", "Milk"), matcher("toHaveValue", ""), attribute("id"), matcher("toContainClass", "done"),
			matcher("toHaveCount", "0"), matcher("toHaveCount", "4"), list("toHaveText"), list("toContainText"), list("toContainText", "Milk", "Green")))
	}
	add(bothWays(css("#list > li"), list("toHaveText", "Milk Remove", " Oat  milk Remove", "Tea Green Remove"), list("toHaveText", "Milk Remove"),
		list("toHaveText", "Milk", "Oat", "Tea"), list("toContainText", "Tea", "Milk"), list("toContainText", "ilk", "ilk", "ilk")))
	add(bothWays(css("#hello"), matcher("toHaveText", " Hello big world"), matcher("toHaveText", "hello big world"), matcher("toHaveText", "Hello"), matcher("toContainText", "big  world"),
		matcher("toContainText", "BIG"), matcher("toContainText", ""), matching("toHaveText", "big world"), matching("toHaveText", `big\s+world`), matching("toContainText", "big world"), matcher("toHaveValue", "x")))
	add(bothWays(css("#code"), matcher("toHaveText", "")))
	add(bothWays(css("[type=submit]"), matcher("toHaveText", "Send hello")))
	add(bothWays(css("#name"), matcher("toHaveValue", "Ann"), matcher("toHaveValue", "ann"), matching("toHaveValue", "^A"), matcher("toHaveText", "Ann"),
		attribute("placeholder"), attribute("placeholder", "Your  Name"), attribute("placeholder", "Your Name"), attribute("title"), attribute("title", "")))
	add(bothWays(css("[for=name]"), matcher("toHaveValue", "Ann")))
	add(bothWays(css("[readonly]"), matcher("toHaveValue", "padded")))
	add(bothWays(css(".first"), matcher("toContainClass", "first done"), matcher("toContainClass", "don"), matcher("toContainClass", "done last")))
	add(bothWays(nil, matcher("toHaveTitle", "Text and  states"), matcher("toHaveTitle", "Text"), matching("toHaveTitle", "^Text"), matcher("toHaveURL", url), matcher("toHaveURL", url+"?"), matching("toHaveURL", `text\.html$`)))
	for nth := range 28 {
		queries = append(queries, query{Locator: &page.Locator{Kind: "css", Value: literal("#states *"), Nth: &nth}, Matcher: new(matcher("toBeVisible"))})
		for _, m := range []page.Matcher{matcher("toBeDisabled"), matcher("toBeEditable"), not(matcher("toBeEditable")), matcher("toBeChecked"), not(matcher("toBeChecked"))} {
			queries = append(queries, query{Locator: &page.Locator{Kind: "css", Value: literal("#controls *"), Nth: &nth}, Matcher: &m})
		}
	}
	add(bothWays(css("#focused"), matcher("toBeFocused")))
	add(bothWays(css("#name"), matcher("toBeFocused")))
	return queries
}

func shadowAssertions() []query {
	queries := bothWays(css("x-button"), matcher("toHaveText", "Host text[]"), matcher("toHaveText", "[Host text]"))
	queries = append(queries, bothWays(css("#card"), matcher("toContainText", "Deep text"))...)
	return append(queries, bothWays(by("text", "Unslotted"), matcher("toBeVisible"))...)
}

func filterLocators() (locators []*page.Locator) {
	for state, roles := range map[string]string{
		"checked": "checkbox radio switch option", "disabled": "button link textbox option listitem", "expanded": "button tab",
		"pressed": "button", "selected": "tab option", "level": "heading listitem",
	} {
		values := []string{"true", "false"}
		if state == "level" {
			values = []string{"1", "2"}
		}
		for role := range strings.FieldsSeq(roles) {
			for _, value := range values {
				locators = append(locators, &page.Locator{Kind: "role", Value: literal(role), States: map[string]string{state: value}})
			}
		}
	}
	item := func(l page.Locator) {
		l.Kind, l.Value = "css", literal("li")
		locators = append(locators, &l)
	}
	for _, inner := range []*page.Locator{
		by("role", "button"), by("text", "Green"), by("text", "sold"), by("label", "Tea"), css("li"), css("ul li"), css("> label"), by("xpath", "//button"),
		inside(css("ul"), css("b"))[0], {Kind: "css", Value: literal("*"), Nth: new(3)}, {Kind: "css", Value: literal("label"), Has: css(":checked")},
		{Kind: "role", Value: literal("checkbox"), States: map[string]string{"checked": "true"}},
	} {
		item(page.Locator{Has: inner})
		item(page.Locator{HasNot: inner})
		item(page.Locator{Has: inner, HasNotText: new(literal("milk")), Nth: new(0)})
	}
	item(page.Locator{Visible: new(true)})
	item(page.Locator{Visible: new(false)})
	item(page.Locator{HasText: new(literal("e")), HasNotText: new(regex("^Green", ""))})
	return locators
}

func style(property, value string) page.Matcher {
	m := matcher("toHaveCSS", value)
	m.Attribute = property
	return m
}

func styleAssertions() []query {
	queries := bothWays(css("h1"), style("color", "rgb(255, 0, 0)"), style("color", "rgb(0, 0, 0)"), style("display", "block"), style("--gap", "4px"))
	queries = append(queries, bothWays(css("#nothing"), style("display", "none"))...)
	for _, locator := range each("css", "h1", "#half", "#clipped", "#below", "b", "#nothing", "li") {
		queries = append(queries, bothWays(locator, matcher("toBeInViewport"), matcher("toBeInViewport", "0.4"), matcher("toBeInViewport", "1"))...)
	}
	return queries
}
