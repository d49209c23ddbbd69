package healing

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var cart = Screen{Path: "/cart", Title: "Cart", Headings: []string{"Cart"}, Width: 1280}

func button(name, id string, changes ...func(*Element)) Element {
	e := Element{
		Tag: "button", Role: "button", Name: name, ID: id, Class: "btn", Landmark: "main", Sections: []string{"Cart"},
		Path: "main/form/button", Box: [4]int{300, 100, 60, 20},
	}
	for _, change := range changes {
		change(&e)
	}
	return e
}

func second(e *Element) { e.Path, e.Box[0] = "main/form/button[2]", 370 }
func hidden(e *Element) { e.State, e.Box = "hidden", [4]int{} }
func in(part string) func(*Element) {
	return func(e *Element) { e.Landmark, e.Path = part, part+"/button" }
}
func under(h string) func(*Element)   { return func(e *Element) { e.Sections = []string{h, "Cart"} } }
func icon(name string) func(*Element) { return func(e *Element) { e.Icon = name } }
func link(to string) func(*Element) {
	return func(e *Element) { e.Tag, e.Role, e.Href = "a", "link", to }
}
func field(kind string) func(*Element) {
	return func(e *Element) { e.Tag, e.Role, e.Type = "input", "textbox", kind }
}
func row(cells ...string) func(*Element) {
	return func(e *Element) { e.Row, e.Path = cells, "main/li-"+cells[0]+"/button" }
}
func ordinal(place string) func(*Element) { return func(e *Element) { e.Ordinal = place } }
func rank(place string) func(*Element)    { return func(e *Element) { e.Rank = place } }
func class(name string) func(*Element)    { return func(e *Element) { e.Class = name } }
func near(text string) func(*Element)     { return func(e *Element) { e.Near = text } }
func image(e *Element)                    { e.Tag, e.Role = "img", "img" }
func far(e *Element)                      { e.Path, e.Box[1] = "main/div/button", 900 }
func list(elements ...Element) []Element  { return elements }

func TestChoose(t *testing.T) {
	apply := button("Apply", "apply")
	help := button("Help", "", second)
	milk, eggs := button("Delete", "", row("Milk")), button("Delete", "", row("Eggs"))
	for _, c := range []struct {
		name     string
		was, now []Element // the target, and the right answer if there is one, come first
		refusal  string
	}{
		{"id changed", list(apply), list(button("Apply", "redeem")), ""},
		{"button became a link", list(apply), list(button("Apply", "", link("#go"))), ""},
		{"moved to the footer with its id", list(apply), list(button("Apply", "apply", in("footer"))), ""},
		{"id changed beside an old copy", list(apply, button("Apply", "", in("footer"))), list(button("Apply", "go"), button("Apply", "", in("footer"))), ""},
		{"id changed beside an old hidden copy", list(apply, button("Apply", "small", second)), list(button("Apply", "go"), button("Apply", "small", second, hidden)), ""},
		{"row moved", list(milk, eggs), list(milk, eggs, button("Delete", "", row("Oat milk"))), ""},
		{"row gained a cell", list(milk, eggs), list(button("Delete", "", row("Milk", "Dairy")), eggs), ""},
		{"link renamed", list(button("Guides", "", link("/docs"))), list(button("Docs", "", link("/docs"))), ""},
		{"field renamed", list(button("Coupon", "code", field("text"))), list(button("Voucher", "code", field("text"))), ""},
		{"link moved to an address with its name", list(button("Pricing", "", link("/plans"))), list(button("Pricing", "", link("/pricing"))), ""},
		{"longer name and id, about its section", list(button("Apply", "apply", under("Coupon"))), list(button("Apply coupon", "apply-coupon", under("Coupon"))), ""},
		{"icon kept", list(button("", "a", icon("fa-trash"))), list(button("", "b", icon("fa-trash"))), ""},

		{"icon was known only by its box", list(button("", "a", icon("btn-icon"))), list(button("", "b", icon("btn-icon fa-trash"))), ""},
		{"icon was not known", list(button("", "a")), list(button("", "b", icon("dashicons-trash"))), ""},
		{"icon from another set", list(button("", "a", icon("glyphicon-trash"))), list(button("", "b", icon("bi-trash3-fill drawn-ab"))), ""},
		{"icon gained its name", list(button("", "a", icon("fa-trash"))), list(button("Remove", "b")), ""},
		{"name became its icon", list(button("Search", "a")), list(button("", "b", icon("fa-magnifying-glass"))), ""},
		{"placeholder reworded", list(button("E-mail", "", field(""))), list(button("Enter your email address...", "", field(""))), ""},
		{"row's other texts changed", list(button("Ship", "", row("Ann", "Paid", "Leeds")), button("Ship", "", row("Bob", "Paid", "York"))), list(button("Ship", "", row("Ann", "Due", "Hull"))), ""},
		{"row begins with what every row says", list(button("Buy", "", row("Fresh today", "Milk")), button("Buy", "", row("Fresh today", "Tea"))), list(button("Buy", "", row("Just in", "Milk"))), ""},
		{"row is renumbered", list(button("Buy", "", row("2.", "Milk"))), list(button("Buy", "", row("1.", "Milk"))), ""},
		{"renamed behind a neighbour that slid in", list(apply, button("Apply all", "", second)), list(button("Redeem", "apply", second, func(e *Element) { e.Class = "" }), button("Apply all", "")), ""},

		{"arrow says how far it goes", list(button("prev", "")), list(button("Previous month", "")), ""},
		{"page size reworded", list(button("Show entries", "", field(""))), list(button("rows per page", "", field(""))), ""},
		{"heading lost a space", list(button("Go", "a", under("Data Table"))), list(button("Go", "b", under("DataTable"))), ""},
		{"a dialog's OK became Save", list(button("OK", "", in("dialog"))), list(button("Save", "", in("dialog"))), ""},

		{"label gained a verb and a shortcut", list(button("History", ""), help), list(button("Show history (Ctrl+H)", "")), ""},
		{"label lost a word", list(button("Request headers", ""), help), list(button("Headers", "")), ""},
		{"label gained a word of its heading", list(button("Apply", "", under("Coupon")), help), list(button("Apply coupon", "", under("Coupon"))), ""},
		{"label gained a word, and kept its icon", list(button("Download", "", icon("fa-download"))), list(button("Free download", "", icon("download"))), ""},
		{"toggle says what it will do", list(button("Toggle captions", ""), help), list(button("Enable captions", "")), ""},
		{"unit abbreviated", list(button("Forward 10 secs", "")), list(button("Forward 10s", "")), ""},
		{"glyph became a word", list(button("×", "")), list(button("Close this dialog", "")), ""},
		{"class gained a prefix", list(button("", "", class("play-large")), button("", "", class("rewind"))), list(button("", "", class("player__play-large"))), ""},
		{"class became the label", list(button("", "", class("tool-bold"), icon("drawn-a"))), list(button("Bold", "", icon("drawn-b"))), ""},
		{"twin in a closed dialog", list(button("Close", ""), button("Close", "", hidden)), list(button("Close", "")), ""},
		{"two twins, as before", list(button("Apply", "", rank("1/2"), near("Top")), button("Apply", "")), list(button("Apply", "", rank("1/2"), near("Top")), button("Apply", "", rank("2/2"), far)), ""},
		{"box came to be marked as a dialog", list(button("Keep", "", under("Discard it?"))), list(button("Keep", "", under("Discard it?"), in("dialog"))), ""},
		{"library renamed", list(button("", "", class("editor-zoom-reset"))), list(button("", "", class("red-view-zoom-reset"), far)), ""},
		{"picture of a checkbox became one", list(button("", "", class("icon-checkbox"), row("Tea"))), list(button("Select row", "", field("checkbox"), row("Tea"))), ""},
		{"count of pages is no row", list(button("Close", "", row("2 of 6"))), list(button("Close", "", row("Garden"))), ""},
		{"long heading reworded", list(button("Go", "a", under("The best source of free tea samples"))), list(button("Go", "b", under("The best place for free tea samples"))), ""},
		{"word became its glyph", list(button("Next", "a")), list(button("Next", "", func(e *Element) { e.Text = "›" })), ""},
		{"copy for phones", list(apply), list(button("Apply", "", second), button("Apply", "", hidden)), ""},

		{"link renamed to what its address is not", list(button("Docs", "", link("/docs"))), list(button("Revoke licence", "", link("/docs"))), "nothing shows"},
		{"nameless twin gained a name", list(button("", "", field("text"), class("filter"), near("Tea Pack")), button("", "", field("text"), class("filter"))), list(button("Pack filter", "", field("text"), near("Tea Pack"))), "twin"},
		{"new copy in the style of an old one", list(button("Cancel", "", class("card-cancel"), under("Edit")), button("Cancel", "", class("bar-back"))), list(button("Cancel", "", class("bar-back"), under("Edit"))), "already there"},
		{"bin deletes something else", list(button("Delete", "", icon("fa-trash")), help), list(button("Delete account", "", icon("fa-trash"))), "shares no id"},
		{"image described as something else", list(button("", "", image, icon("fred"))), list(button("Revoke licence", "", image, icon("fred"))), "was a picture"},
		{"label gained an object", list(button("Delete", ""), help), list(button("Delete account", "")), "shares no id"},
		{"its longer kin is left", list(button("Delete", ""), button("Delete cart", "")), list(button("Delete cart", "")), "already there"},
		{"its shorter kin is left", list(button("Delete photo", ""), button("Delete", "")), list(button("Delete", "")), "already there"},
		{"shorter label, far away", list(button("Delete photo", ""), help), list(button("Delete", "", far)), "shares no id"},
		{"shorter label to another page", list(button("Housing swap", "", link("/housing/swap")), help), list(button("Housing", "", link("/housing"))), "shares no id"},
		{"toggle of something else", list(button("Toggle captions", ""), help), list(button("Enable sound", "")), "does not mean"},
		{"class kept under another label", list(button("", "", class("tool-bold"))), list(button("Revoke licence", "", class("tool-bold"))), "was a picture"},
		{"only its neighbour's class is left", list(button("", "", class("next")), button("", "", class("next-all"))), list(button("", "", class("next-all"))), "already there"},
		{"one of two twins is left", list(button("Apply", "", rank("1/2"), near("Top")), button("Apply", "")), list(button("Apply", "", rank("1/1"), near("Top"))), "twin"},
		{"a list of twins may have moved up", list(button("Apply", "", rank("1/9"), near("Top")), button("Apply", "")), list(button("Apply", "", rank("1/9"), near("Top"))), "twin"},
		{"a dialog's OK became Delete", list(button("OK", "", in("dialog"))), list(button("Delete", "", in("dialog"))), "does not mean"},
		{"a page's OK became Save", list(button("OK", "")), list(button("Save", "")), "shares no id"},
		{"arrow turned round", list(button("prev", "")), list(button("Next month", "")), "does not mean"},
		{"picture became another label", list(button("", "", link("#two"), icon("fa-plus"))), list(button("Revoke licence", "", link("#two"))), "was a picture"},
		{"row that shares its first cell", list(button("Ship", "", row("Ann", "Tea")), button("Ship", "", row("Ann", "Jam")), button("Ship", "", row("Bob", "Oats"))), list(button("Ship", "", row("Bob", "Tea"))), "Ann | Tea"},
		{"row with another record's number", list(button("Ship", "", row("Ann", "#1042"))), list(button("Ship", "", row("Ann", "#1043"))), "#1042"},
		{"row that shares only a status", list(button("Ship", "", row("Paid", "Ann"))), list(button("Ship", "", row("Paid", "Bob"))), `row "Ann"`},
		{"row in another currency", list(button("Buy", "", row("Milk", "$"+Volatile))), list(button("Buy", "", row("Milk", "€3"))), "currency"},
		{"arrow turned round", list(button("", "a", icon("fa-angle-left"))), list(button("", "a", icon("bi-chevron-right"))), "another icon"},
		{"icon kept under another name", list(button("", "a", icon("fa-check"))), list(button("Delete", "a", icon("fa-check"))), "nothing shows"},
		{"empty page", list(apply), nil, "nothing like it"},
		{"neighbour slid in", list(apply, button("Empty", "empty", second)), list(button("Empty", "empty")), "already there"},
		{"neighbour took the id", list(apply, button("Update", "", second)), list(button("Update", "apply")), "already there"},
		{"old copy", list(apply, button("Apply", "", in("footer"))), list(button("Apply", "", in("footer"))), "already there"},
		{"old copy that only punctuation told apart", list(button("orders", ""), button("/orders", "", second, under("All"))), list(button("/orders", "")), "look-alike"},
		{"new copy in the footer", list(apply), list(button("Apply", "", in("footer"))), "in the footer"},
		{"copy in a dialog", list(apply), list(button("Apply", "apply", in("dialog"))), "in a dialog"},
		{"copy in another section", list(button("Save", "a", under("Billing"))), list(button("Save", "b", under("Shipping"))), `under "Billing"`},
		{"another step", list(button("Next", "next", under("Step 1"))), list(button("Next", "next", under("Step 2"))), `under "Step 1"`},
		{"two equals", list(apply), list(button("Apply", ""), button("Apply", "", second)), "equally well"},
		{"twin slid in", list(button("Apply", ""), button("Apply", "", second)), list(button("Apply", "")), "twin"},
		{"hidden, beside a look-alike", list(apply), list(button("Apply", ""), button("Apply", "apply", second, hidden)), "but hidden"},
		{"successor hidden, beside a look-alike", list(apply), list(button("Apply", "x"), button("Apply", "y", second, hidden)), "equally well"},
		{"row deleted", list(milk, eggs), list(eggs), `row "Milk"`},
		{"row replaced", list(milk), list(button("Delete", "", row("Oat milk"))), `row "Milk"`},
		{"counted rows changed", list(button("Delete", "", row("Milk"), ordinal("3/3"))), list(button("Delete", "", row("Milk"), ordinal("2/2"))), "row 3 of 3"},
		{"password became text", list(button("PIN", "pin", field("password"))), list(button("PIN", "pin", field("text"))), "password field"},
		{"button became text", list(apply), list(button("Apply", "apply", func(e *Element) { e.Tag, e.Role = "span", "" })), "plain text"},
		{"labels swapped", list(button("City", "city", field("")), button("Street", "street", field(""), second)), list(button("City", "street", field(""))), "already there"},
		{"icon replaced", list(button("", "act", icon("fa-pencil"))), list(button("", "act", icon("fa-trash"))), "another icon"},
		{"link to another record", list(button("Edit", "", link("/users/1"))), list(button("Edit", "", link("/users/2"))), "leads to /users/2"},
		{"link to another page", list(button("Download", "", link("/invoice"))), list(button("Download", "", link("/app-store"))), "leads to /app-store"},
		{"link to no page", list(button("Edit", "e", link("/users/ann"))), list(button("Edit", "e", link("/users/undefined"))), `"undefined"`},
		{"link shows another user", list(button("Ada", "", link("/profile"))), list(button("Guest", "", link("/profile"))), "nothing shows"},
		{"option replaced", list(button("Express", "ship", field("radio"))), list(button("Pickup", "ship", field("radio"))), "nothing shows"},
		{"tick box replaced", list(button("Insure", "extra", field("checkbox"))), list(button("Donate", "extra", field("checkbox"))), "nothing shows"},
		{"longer name and id, about something else", list(apply), list(button("Apply for credit", "apply-credit")), "shares no id"},
		{"renamed with nothing kept", list(apply), list(button("Redeem", "redeem")), "shares no id"},
		{"numbered id inherited", list(button("Name", "field-1", field(""))), list(button("Town", "field-1", field(""))), "nothing shows"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := Choose(Fingerprint{cart, c.was[0], c.was[1:]}, Page{cart, c.now}, Demands{})
			if c.refusal == "" && (d.Refusal != "" || d.Closest[0].Index != 0) {
				t.Errorf("want a heal onto the first candidate, got %+v", d)
			}
			if !strings.Contains(d.Refusal, c.refusal) {
				t.Errorf("want a refusal with %q, got %+v", c.refusal, d)
			}
		})
	}
}

func TestAnEmptyBoxIsNotOneThatSaysSomethingElse(t *testing.T) {
	was := Element{Tag: "div", Class: "run-banner"}
	for name, heals := range map[string]bool{"": true, "Run finished": true, "Revoke licence": false} {
		now := was
		now.Name = name
		if d := Choose(Fingerprint{Screen: cart, Element: was}, Page{cart, list(now)}, Demands{Inspects: true}); (d.Refusal == "") != heals {
			t.Errorf("%q: got %+v", name, d)
		}
	}
}

func TestNewLabelOnTheSameID(t *testing.T) {
	for labels, heals := range map[string]bool{
		"Apply>Redeem": true, "Save>Save changes": true, "Sign in>Log in": true, "Delete>Remove": true, "Next>Continue": true,
		"Add to cart>Add to basket": true, "Checkout>Proceed to checkout": true, "Buy now>Purchase": true,
		"Save>Delete": false, "Save>Cancel": false, "Save>Don't save": false, "Save>Save as draft": false, "Save>Löschen": false,
		"Delete>Delete all": false, "Follow>Unfollow": false, "Log in>Log out": false, "Sign in>Sign up": false, "Next>Back": false,
		"Accept>Reject": false, "Add to cart>Sold out": false, "Add to cart>Add to wishlist": false, "Pay $90>Pay $100": false,
		"Alice>Bob": false, "Apply>Chat with us": false, "Hello ‹1›>Hello": false, "+>−": false, "Place order>Cancel order": false,
		"Pay $90>Pay €90": false, "Pay $90>Pay -$90": false, "Pay $90>Pay $-90": false, "Pay $90>Pay ($90)": false, "Pay $9.00>Pay $900": false,
		"Pay $90>Pay 90": false, "Pay 90 USD>Pay 90 CAD": false, "Pay $1,000>Pay $1.000": false, "Pay $.90>Pay $90": false, "Pay $90>Pay $90k": false,
		"Add 2 kg>Add 2 lb": false, "Add 2 g>Add 2 kg": false, "Add 5%>Add 5": false, "Pay $9/mo>Pay $9/yr": false, "Add +5>Add −5": false,
		"Pay in dollars>Pay in euros": false, "Pay $9.00>Buy for $9": true,
		"Apply>Use code": true, "Delete photo>Remove photo": true, "Delete photo>Delete account": false, "Add to cart>Add to compare": false,
	} {
		old, renamed, _ := strings.Cut(labels, ">")
		for _, names := range [][2]string{{old, renamed}, {renamed, old}} {
			d := Choose(Fingerprint{Screen: cart, Element: button(names[0], "main")}, Page{cart, list(button(names[1], "main"))}, Demands{})
			if (d.Refusal == "") != heals || !d.Renamed && heals {
				t.Errorf("%q: want heal and renamed to be %v, got %+v", names, heals, d)
			}
		}
	}
}

func TestALabelThatIsAFaultOfThePage(t *testing.T) {
	for _, label := range []string{
		"undefined", "Coupon null", "Coupon NaN", "[object Object]", "{{coupon}}", "${coupon}", "Coupon {name}", "Coupon %s",
		"cart.form.coupon", "COUPON_LABEL", "translation missing: coupon", "form.coupon", "Coupon &amp; gift", "Coupon&nbsp;", "Coupon&#39;s",
		"<b>Coupon</b>", "Couponâ€™s", "CouponÃ©", "Coupon \uFFFD", `Coupon\u00e9`, "Coupon%20code", "**Coupon**",
	} {
		broken := button(label, "code", field("text"))
		d := Choose(Fingerprint{Screen: cart, Element: button("Coupon", "code", field("text"))}, Page{cart, list(broken)}, Demands{})
		if !strings.Contains(d.Refusal, "a fault of the page") {
			t.Errorf("%q: got %+v", label, d)
		}
		if d := Choose(Fingerprint{Screen: cart, Element: button(label, "old", field("text"))}, Page{cart, list(broken)}, Demands{}); d.Refusal != "" {
			t.Errorf("%q was its label all along, but got %+v", label, d)
		}
	}
}

func TestARetitledScreenIsKnownByTheTargetsSection(t *testing.T) {
	for title, same := range map[string]bool{"Checkout": true, "Sign in": false, "Step 2": false, "Server error": false} {
		after := cart
		after.Headings = []string{title, "Coupon"}
		was, now := button("Apply", "a", under("Coupon")), button("Apply", "b", under("Coupon"))
		if d := Choose(Fingerprint{Screen: cart, Element: was}, Page{after, list(now)}, Demands{}); (d.Refusal == "") != same {
			t.Errorf("%s: got %+v", title, d)
		}
	}
}

func TestOtherScreens(t *testing.T) {
	before := Screen{Path: "/cart", Title: "Shop", Headings: []string{"Cart"}, Fields: []string{"Coupon", "code"}}
	for name, c := range map[string]struct {
		change func(*Screen)
		same   bool
	}{
		"heading reworded":          {func(s *Screen) { s.Headings = []string{"Shop", "Your shopping basket"} }, true},
		"heading gained a word":     {func(s *Screen) { s.Headings = []string{"Edit cart (3)"} }, true},
		"empty route and a counter": {func(s *Screen) { s.Path, s.Title = "/cart#/", "(1) Shop" }, true},
		"confirmation":              {func(s *Screen) { s.Headings = []string{"Delete cart"} }, false},
		"address changed":           {func(s *Screen) { s.Path = "/v2/cart" }, true},
		"field relabelled":          {func(s *Screen) { s.Fields = []string{"Voucher", "code"} }, true},
		"login page":                {func(s *Screen) { s.Path, s.Headings = "/login", []string{"Sign in"} }, false},
		"error page":                {func(s *Screen) { s.Headings = []string{"Cart error"} }, false},
		"address and title":         {func(s *Screen) { s.Path, s.Title = "/help", "Help" }, false},
		"other fields":              {func(s *Screen) { s.Fields = []string{"Card number"} }, false},
	} {
		after := before
		c.change(&after)
		d := Choose(Fingerprint{Screen: before, Element: button("Next", "a")}, Page{after, list(button("Next", "b"))}, Demands{})
		if c.same && d.Refusal != "" || !c.same && !strings.Contains(d.Refusal, "this is another") {
			t.Errorf("%s: got %+v", name, d)
		}
	}
}

// Whatever a page holds, taking the target away and leaving the rest, in any place, never gives a heal.
func TestRemovalNeverHeals(t *testing.T) {
	element := rapid.Custom(func(t *rapid.T) Element {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
		e := button(pick("", "Save", "Save changes", "Apply", "Delete"), "", in(pick("main", "footer", "")), under(pick("Billing", "Billing address", "Shipping")))
		e.Class, e.Icon, e.Href = pick("btn", "btn primary", ""), pick("", "fa-trash"), pick("", "", "/a", "/b")
		if cell := pick("", "Milk", "Eggs"); cell != "" {
			e.Row = []string{cell}
		}
		return e
	})
	rapid.Check(t, func(t *rapid.T) {
		was := rapid.SliceOfN(element, 2, 5).Draw(t, "page")
		for i := range was {
			was[i].Path, was[i].Box[0] = "div-"+string(rune('a'+i)), 100*i
			if rapid.Bool().Draw(t, "has an id") {
				was[i].ID = "id-" + string(rune('a'+i))
			}
		}
		now := append(list(), was[1:]...)
		for i := range now {
			now[i].Path, now[i].Box = was[i].Path, was[i].Box
		}
		if d := Choose(Fingerprint{cart, was[0], was[1:]}, Page{cart, now}, Demands{}); d.Refusal == "" {
			t.Fatalf("healed onto %+v", now[d.Closest[0].Index])
		}
	})
}

func TestNewLabelOnTheSameField(t *testing.T) {
	for labels, heals := range map[string]bool{
		"Weight in kg>Weight (kilograms)": true, "Retype password>Confirm password": true, "Surname>Last name": true, "Name>Name *": true,
		"Search for...>Search orders":          true,
		"Weight in kilograms>Weight in pounds": false, "Weight (g)>Weight (kg)": false, "Weight>Weight (lb)": false, "Price ($)>Price (€)": false,
		"Length in cubits>Length in spans": false, "Name>Company name": false, "City>Country": false, "Amount>Tip amount": false,
		"Rent per month>Rent per week": false, "Net price>Gross price": false, "Start date>End date": false, "Search people>Search orders": false,
	} {
		old, renamed, _ := strings.Cut(labels, ">")
		for _, names := range [][2]string{{old, renamed}, {renamed, old}} {
			was, now := button(names[0], "main", field("text")), button(names[1], "main", field("text"))
			if d := Choose(Fingerprint{Screen: cart, Element: was}, Page{cart, list(now)}, Demands{}); (d.Refusal == "") != heals {
				t.Errorf("%q: want heal to be %v, got %+v", names, heals, d)
			}
		}
	}
}
