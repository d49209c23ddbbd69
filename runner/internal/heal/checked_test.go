package heal

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"retrial/healing"
)

// As in changes, the element has the attribute `it`. Its text is what is checked.
var checkedChanges = []change{
	{name: "new id and value", before: `<p>Total <b it id="a">$9</b><p>Tax <b>$1</b>`, after: `<p>Tax <b>$9</b><p>Total <span it id="sum">$8</span>`, want: `locator('#sum')`},
	{name: "caption below it", before: `<div><h3 it>15</h3><p>Orders</div><div><h3>4</h3><p>Users</div>`, after: `<div><h3>15</h3><p>Users</div><div><h3 it class="n">4</h3><p>Orders</div>`, want: `locator('h3.n')`},
	{name: "cell", before: `<table><tr><th>Item<th>Price<tr><td>Tea<td>1<tr><td>Milk<td it>2</table>`, after: `<table><tr><th>Price<th>Item<tr><td it class="p">3<td>Milk<tr><td class="p">2<td>Tea</table>`, want: `getByRole('row').filter({ hasText: 'Milk' }).locator('td.p')`},
	{name: "main heading", before: `<h1 it class="a">Cart</h1><p>One`, after: `<div><h1 it>Error</h1></div><p>Two`, want: `getByRole('heading')`},
	{name: "id became a class", before: `<div it id="order_info">3 of 9</div>`, after: `<section><div it class="order-info">3 of 9</div></section>`, want: `locator('div.order-info')`},
	{name: "its class says more than the text before it", before: `<p id="run"><b class="passed">3</b> passed, <b it class="failed">1</b> failed`, after: `<p id="run"><b class="passed">3</b> passed, <b class="skipped">1</b> skipped, <b it class="failed">1</b> failed`, want: `locator('b.failed')`},
	{name: "text beside an icon", before: `<h2>Awards</h2><ul><li it><i class="fa-trophy"></i> Gold<li>Silver</ul>`, after: `<h2>Awards</h2><ul><li it class="first"><i class="fa-medal"></i> Gold<li>Silver</ul>`, want: `locator('li.first')`},
	{name: "its label spells its value", before: `<p><b it class="week-day">Mon</b>`, after: `<p><b it class="cal-week-day" aria-label="Tuesday">Tue</b>`, want: `locator('b.cal-week-day')`},

	{name: "only an empty box is left", before: `<div><h3 it>15</h3><p>Orders</p></div>`, after: `<div><h3 style="height:22px"></h3><p>Orders</p></div>`, want: "no text"},
	{name: "the subtitle slid up", before: `<header><h2 it class="big">Tea</h2><h3>Fine tea</h3><p>Since then</p></header>`, after: `<header><h2 class="big">Fine tea</h2><p>Since then</p></header>`, want: "stood beside it"},
	{name: "its box has another value", before: `<p id="summary">Total <b it>$9</b>`, after: `<p id="summary">Deposit <b>$9</b>`, want: `stood by "Total"`},
	{name: "its twin in another box is left", before: `<p id="home"><b class="dial">+1</b><p id="work"><b it class="dial">+1</b>`, after: `<p id="home"><b class="tel-dial">+1</b><p id="work">`, want: "already there"},
	{name: "another caption in its box, with its class", before: `<p id="summary">Total <b it class="amount">$9</b><p>Tax <b class="amount">$1</b>`, after: `<p id="summary">Subtotal <b class="amount">$9</b><p>Tax <b class="amount">$1</b>`, want: `stood by "Total"`},
	{name: "another tag shared its class", before: `<p>Total <b it class="amount">$9</b><p>Tax <span class="amount">$1</span>`, after: `<p>Deposit <b class="amount">$9</b><p>Tax <span class="amount">$1</span>`, want: `stood by "Total"`},
	{name: "another role", before: `<p>State <b it role="status">Sent</b>`, after: `<p>State <b role="timer">Sent</b>`, want: "the role"},
	{name: "another caption has its value", before: `<p>Total <b it>$9</b>`, after: `<p>Subtotal <b>$9</b>`, want: `stood by "Total"`},
	{name: "its class is kept under another label", before: `<p>Total <b it class="sum">$9</b>`, after: `<p><b class="sum" aria-label="Deposit">$9</b>`, want: "is labelled"},
	{name: "its neighbour is left", before: `<p>Total <b it>$9</b> <i>$9</i>`, after: `<p>Total <i>$9</i>`, want: "already there"},
	{name: "only the old price is left", before: `<p>Total <b it>$9</b>`, after: `<p>Total <s>$9</s>`, want: "another kind"},
	{name: "good news became bad", before: `<p>State <b it class="alert-success">Sent</b>`, after: `<p>State <b class="alert-danger">Sent</b>`, want: "another kind"},
}

func TestCheckedElementIsChosenBlindToItsValue(t *testing.T) {
	b := openTab(t)
	use := PlaywrightUse(`locator('#old')`)
	use.Checks = "text"
	for _, c := range checkedChanges {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			b.show(t, c.before)
			var snapshot json.RawMessage
			must(t, b.call("snapshotOfMatch", map[string]any{"locator": css("[it]"), "checks": use.Checks}, &snapshot))
			first := attempt(dir)
			first.Remember(use, snapshot)
			must(t, first.Commit())
			b.show(t, c.after)
			held, heal, refusal := b.heal(attempt(dir), use)
			switch survives := strings.Contains(c.after, " it"); {
			case survives && (heal == nil || heal.To != c.want), !survives && (heal != nil || !strings.Contains(refusal.Reason, c.want)):
				t.Errorf("want %s, got %+v, %+v", c.want, heal, refusal)
			case survives:
				b.wantIt(t, held)
			}
		})
	}
}

func TestWhatALocatorDemands(t *testing.T) {
	for locator, want := range map[string]healing.Demands{
		`getByRole('button', { name: 'a) getByLabel(' })`:                            {Role: "button", Named: true, Spelled: "button a) getByLabel("},
		`getByRole('row', { name: 'Milk' }).getByLabel(/q(ty)?/i)`:                   {Within: []string{"row"}, Texts: []string{"Milk"}, Named: true, Labelled: true, Spelled: "q(ty)?"},
		`getByRole('main').locator('#f').contentFrame().locator('a.b[href="/x y"]')`: {Control: true, Href: true, Spelled: `a.b[href="/x y"]`},
		`locator('[role=dialog] > input[type="email"]')`:                             {Within: []string{"dialog"}, Type: "email", Spelled: `input[type="email"]`},
		`locator('//li[contains(., "Tea")]//*[@role="tab"]')`:                        {Role: "tab", Texts: []string{"Tea"}, Spelled: `*[@role="tab"]`},
		`locator('li').filter({ hasText: 'It\'s' }).getByTestId('go').first()`:       {Texts: []string{"It's"}, Spelled: "go", Counts: true},
	} {
		if got := PlaywrightUse(locator).demands(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", locator, got, want)
		}
	}
	for locator, want := range map[string]bool{
		`getByTestId('a')`: true, `getByRole('row').locator('td')`: true, `locator('xpath=//b')`: true,
		`getByRole('status')`: false, `locator('text=Sum')`: false, `locator('p:has-text("Sum")')`: false, `locator('p').filter({ hasText: 'Sum' })`: false,
	} {
		if PlaywrightUse(locator).FindsByCode() != want {
			t.Errorf("%s: want FindsByCode to be %v", locator, want)
		}
	}
}
