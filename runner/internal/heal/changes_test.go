package heal

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func shop(controls, footer string) string {
	return `<header><a href="/">Shop</a></header><main><h1>Cart</h1><form><label>Coupon <input name="code"></label> ` +
		controls + `</form><p>Total <output>$100</output></p></main><footer style="margin-top:400px">` + footer + `</footer>`
}

func withMore(page, content string) string {
	return strings.Replace(page, "</main>", content+"</main>", 1)
}

// rows repeats a pattern for each name. A name that begins with * gets the attribute `it` in place of the @.
func rows(pattern string, names ...string) string {
	var html strings.Builder
	for _, name := range names {
		name, it := strings.CutPrefix(name, "*")
		html.WriteString(strings.NewReplacer("NAME", name, "@", map[bool]string{true: "it"}[it]).Replace(pattern))
	}
	return html.String()
}

func items(class string, names ...string) string {
	return "<h1>List</h1><ul>" + rows(`<li><input type="checkbox"><span>NAME</span> <button @ class="`+class+`">Delete</button></li>`, names...) + "</ul>"
}

func boxes(class string, names ...string) string {
	return "<h1>List</h1><div>" + rows(`<div><b>NAME</b><div><button>Edit</button><button @ class="`+class+`">Delete</button></div></div>`, names...) + "</div>"
}

func table(class string, names ...string) string {
	return "<h1>Orders</h1><table>" + rows(`<tr><td>NAME<td>Paid<td><button class="b"><i class="fa fa-pen"></i>&nbsp;</button>`+
		`<button @ class="`+class+`"><i class="fa fa-trash"></i>&nbsp;</button>`, names...) + "</table>"
}

func many(from, to, it int) []string {
	var names []string
	for i := from; i < to; i++ {
		names = append(names, fmt.Sprint(map[bool]string{true: "*"}[i == it], "Order ", i))
	}
	return names
}

func addresses(billing string) string {
	return `<h1>Pay</h1><form><fieldset><legend>Billing</legend>` + billing + `</fieldset><fieldset><legend>Shipping</legend>` + street + `</fieldset></form>`
}

func cards(class, note string, names ...string) string {
	return "<h1>Shop</h1>" + rows(`<div class="card"><b>NAME</b><p>`+note+`</p><button @ class="`+class+`">Buy</button></div>`, names...)
}

func panel(title, text, control string) string {
	return `<div class="card"><div class="card-header">` + title + `</div><p>` + text + `</p><textarea></textarea>` + control + `</div>`
}

func columns(class string, keys ...string) string {
	return rows(`<div data-field="NAME"><input @ class="`+class+`" placeholder="Filter"></div>`, keys...)
}

func confirmation(question, it string) string {
	return `<h1>Files</h1><dialog open><h2>` + question + `</h2><p>This cannot be undone.</p><button>Cancel</button><button ` + it + ` class="btn">Delete</button></dialog>`
}

// diagram draws a box for each name, with a cross that deletes it. The box or the cross has the attribute `it`, by @box or @cross.
func diagram(class, it string, names ...string) string {
	node := `<g @box class="` + class + `-node" style="cursor:pointer"><rect width="80" height="30"/><text y="20">NAME</text></g><rect @cross class="` + class + `-delete" x="90" width="9" height="9"/>`
	node = strings.NewReplacer("@"+it, "@", "@box", "", "@cross", "").Replace(node)
	return `<h1>Flow</h1>` + rows(`<svg width="100" height="40"><g>`+node+`</g></svg>`, names...)
}

func shadow(content string) string {
	return `<x-box><template shadowrootmode="open">` + content + `</template></x-box>`
}

const (
	apply  = `<button it id="apply" class="btn primary">Apply</button>`
	moved  = `<button it id="redeem" class="btn primary">Apply</button>`
	twin   = `<button class="btn primary">Apply</button>`
	empty  = `<button id="empty" class="btn">Empty cart</button>`
	street = `<label>Street <input></label>`
	byName = `getByRole('button', { name: 'Apply' })`
)

// change is a page before and after. The target has the attribute `it`: if the later page has one too, want is
// the new locator, and otherwise it is part of the reason for the refusal.
type change struct{ name, key, before, after, want string }

var changes = []change{
	{name: "id renamed", before: shop(apply+empty, ""), after: shop(moved+empty, ""), want: byName},
	{name: "rebuilt as a link", before: shop(apply+empty, ""), after: shop(empty+`<div class="row"><a it id="x1" role="button" class="c-91f" href="#go"><span>Apply</span></a></div>`, ""), want: byName},
	{name: "rebuilt as a div", before: shop(apply, ""), after: shop(`<div it style="cursor:pointer">Apply</div>`, ""), want: `getByText('Apply')`},
	{name: "reworded", before: shop(apply+empty, ""), after: shop(strings.Replace(apply, ">Apply", ">Redeem", 1)+empty, ""), want: `getByRole('button', { name: 'Redeem' })`},
	{name: "test id added", before: shop(apply, ""), after: shop(`<button it data-testid="go">Apply</button>`, ""), want: `getByTestId('go')`},
	{name: "became an icon", before: shop(apply, ""), after: shop(`<button it aria-label="Apply"><svg width="9" height="9"></svg></button>`, ""), want: byName},
	{name: "renamed under a new banner", before: shop(apply, ""), after: `<div style="height:600px">Sale</div>` + shop(moved, ""), want: byName},
	{name: "renamed beside a longer name", before: shop(apply+`<button>Apply all</button>`, ""), after: shop(moved+`<button>Apply all</button>`, ""), want: `getByRole('button', { name: 'Apply', exact: true })`},
	{name: "renamed beside the footer's copy", before: shop(apply, twin), after: shop(moved, twin), want: `getByRole('main').` + byName},
	{name: "renamed beside a closed dialog's copy", before: shop(apply, "") + "<dialog>" + twin + "</dialog>", after: shop(moved, "") + "<dialog>" + twin + "</dialog>", want: byName},
	{name: "moved below its form", before: shop(apply, ""), after: withMore(shop("", ""), moved), want: byName},
	{name: "its form gained a heading", before: shop(apply, ""), after: strings.Replace(shop(moved, ""), "<form>", "<h2>Savings</h2><form>", 1), want: byName},
	{name: "in a shadow root", before: shop(shadow(apply), ""), after: shop(shadow(moved), ""), want: byName},
	{name: "with no headings", before: `<input name="q">` + apply, after: `<input name="q">` + moved, want: byName},
	{name: "plain text", before: `<h1>Mail</h1><p it class="a">It's here</p><p>Other</p>`, after: `<h1>Mail</h1><div><span it>It's here</span></div><p>Other</p>`, want: `getByText('It\'s here')`},
	{name: "box in a drawing", before: diagram("a", "box", "Fetch", "*Parse"), after: diagram("b", "box", "*Parse", "Store", "Fetch"), want: `locator('g.b-node').filter({ hasText: 'Parse' })`},
	{name: "box in a drawing is gone", before: diagram("a", "box", "Fetch", "*Parse"), after: diagram("a", "box", "Fetch", "Store"), want: `named "Parse"`},
	{name: "shape of a box that is gone", before: diagram("a", "cross", "Fetch", "*Parse"), after: diagram("a", "cross", "Fetch", "Store"), want: `row "Parse"`},
	{name: "shape of the only box, which is gone", before: diagram("a", "cross", "*Parse"), after: diagram("a", "cross", "Store"), want: `row "Parse"`},
	{name: "label came to be a unit", before: `<input it id="h" aria-label="Scroll to change">`, after: `<input id="h" aria-label="Minutes">`, want: "do not name the same unit"},
	{name: "list gained and lost rows", before: items("x", "Tea", "*Milk", "Eggs"), after: items("y", "Jam", "Oats", "Eggs", "*Milk"), want: `getByRole('listitem').filter({ hasText: 'Milk' }).getByRole('button', { name: 'Delete' })`},
	{name: "list of boxes shrank to one", before: boxes("x", "Tea", "*Milk"), after: boxes("y", "*Milk"), want: `getByRole('button', { name: 'Delete' })`},
	{name: "boxes changed places", before: boxes("x", "Tea", "*Milk"), after: boxes("y", "*Milk", "Tea"), want: `locator('div:has(> b)').filter({ hasText: 'Milk' }).getByRole('button', { name: 'Delete' })`},
	{name: "icon in a long table", before: table("x", many(0, 400, 350)...), after: table("y", many(5, 420, 350)...), want: `getByRole('row').filter({ hasText: 'Order 350' }).locator('button.y')`},
	{name: "unlabelled checkbox in a row", before: rows(`<li><input @ class="a" type="checkbox">NAME</li>`, "Tea", "*Milk"), after: rows(`<li><input @ class="b" type="checkbox">NAME</li>`, "*Milk", "Tea"), want: `getByRole('listitem').filter({ hasText: 'Milk' }).getByRole('checkbox')`},
	{name: "fields changed places", before: `<h1>Join</h1><label>City <input it id="a"></label><label>Street <input id="b"></label>`, after: `<h1>Join</h1><label>Street <input id="c"></label><label>City <input it id="d"></label>`, want: `getByRole('textbox', { name: 'City' })`},
	{name: "placeholder became a label", before: `<h1>Join</h1><input it name="mail" placeholder="Email">`, after: `<h1>Join</h1><label>Email <input it name="mail"></label>`, want: `getByRole('textbox', { name: 'Email' })`},
	{name: "label now tied to its field", before: `<h1>Join</h1><p>Town <input it name="t"><p>Road <input name="r">`, after: `<h1>Join</h1><p><label>Town <input it name="t"></label><p><label>Road <input name="r"></label>`, want: `getByRole('textbox', { name: 'Town' })`},
	{name: "field in one of two groups", before: addresses(`<label>Street <input it id="s"></label>`), after: addresses(`<label>Street <input it></label>`), want: `getByRole('group', { name: 'Billing' }).getByRole('textbox', { name: 'Street' })`},
	{name: "heading gained a menu", before: `<h1>Projects</h1>` + apply, after: `<h1>All projects <button>New</button><ul><li>Delete</ul></h1>` + moved, want: byName},
	{name: "card's other texts changed", before: cards("x", "In stock", "Tea", "*Milk"), after: cards("y", "Two left", "*Milk", "Tea"), want: `locator('div.card').filter({ hasText: 'Milk' }).getByRole('button', { name: 'Buy' })`},
	{name: "panel's text changed", before: panel("Mail", "Once a day", apply) + panel("Chat", "At once", twin), after: panel("Mail", "Weekly", moved) + panel("Chat", "At once", twin), want: `locator('div.card').filter({ hasText: 'Mail' }).` + byName},
	{name: "icon from another framework", before: shop(`<a it href="#" class="btn-xs"><i class="glyphicon glyphicon-trash"></i>&nbsp;</a>`, ""), after: shop(`<button it class="p-2"><i class="bi bi-trash3"></i>&nbsp;</button>`, ""), want: `getByRole('button')`},
	{name: "placeholder reworded", before: `<input it class="a" placeholder="E-mail">`, after: `<div><input it class="b" placeholder="Enter your email address"></div>`, want: `getByRole('textbox', { name: 'Enter your email address' })`},
	{name: "scope's role is kept", key: `getByRole('dialog').locator('#apply')`, before: "<dialog open>" + apply + "</dialog>", after: "<dialog open>" + moved + "</dialog>", want: `getByRole('dialog').` + byName},
	{name: "scope's role is kept around a row", key: `getByRole('dialog').locator('.x')`, before: "<dialog open>" + items("x", "Tea", "*Milk") + "</dialog>", after: "<dialog open>" + items("y", "*Milk", "Tea") + "</dialog>", want: `getByRole('dialog').getByRole('listitem').filter({ hasText: 'Milk' }).getByRole('button', { name: 'Delete' })`},
	{name: "role is kept where only an id is unique", key: `locator('.old').getByRole('button')`, before: `<p class="old"><button it id="go">Go</button></p><div><button id="stay">Go</button></div>`, after: `<p><button it id="go">Go</button></p><div><button id="stay">Go</button></div>`, want: `locator('body > p:nth-of-type(1)').getByRole('button', { name: 'Go' })`},
	{name: "label is kept where only an id is unique", key: `locator('.old').getByLabel('Town')`, before: `<p class="old"><input it id="home" aria-label="Town"></p><div><input id="work" aria-label="Town"></div>`, after: `<p><input it id="home" aria-label="Town"></p><div><input id="work" aria-label="Town"></div>`, want: `locator('body > p:nth-of-type(1)').getByLabel('Town')`},
	{name: "field of a record", before: `<select it class="a" name="user[month]"></select><select name="user[day]"></select>`, after: `<select name="user[day]"></select><select it name="user[month]"></select>`, want: `locator('select[name="user[month]"]')`},
	{name: "popover came to be a dialog", before: `<h1>Notes</h1><div><b>Tip</b><button it class="tour-next">Next</button><button>Skip</button></div>`, after: `<h1>Notes</h1><div role="dialog" aria-label="Tip"><button>Skip</button><button it class="tour-popover-next">Next</button></div>`, want: `getByRole('button', { name: 'Next' })`},
	{name: "menu of a retitled screen", before: `<nav><a it href="/help">Help</a></nav><h1>Welcome</h1>`, after: `<nav><a it href="/help">Help</a></nav><h1>Tea for all</h1>`, want: `getByRole('link', { name: 'Help' })`},
	{name: "form of a retitled screen", before: `<h1>Contact</h1><form><input id="n"><input id="m"><button it>Send</button></form>`, after: `<h1>Get in touch</h1><form><input id="n"><input id="m"><button it>Send</button></form>`, want: `getByRole('button', { name: 'Send' })`},
	{name: "counted twin", key: `locator('.x').nth(1)`, before: "<p><button>Go</button><button it>Go</button><button>Go</button>", after: "<div><button>Go</button><button it>Go</button><button>Go</button></div>", want: `locator('body > div:nth-of-type(1) > button:nth-of-type(2)').filter({ hasText: 'Go' })`},
	{name: "its wrapper says what it is", before: `<p><span class="ed-bold"><button it>&nbsp;</button></span><span class="ed-italic"><button>&nbsp;</button></span>`, after: `<p><span class="ed__tool_italic"><button>&nbsp;</button></span><span class="ed__tool_bold"><button it>&nbsp;</button></span>`, want: `locator('.ed__tool_bold').getByRole('button')`},
	{name: "column's heading is in no row", before: `<table><thead><tr><th>Tea<th it onclick="">Left</table>`, after: `<table><thead><tr><th>Name<th><button it>Left</button></table>`, want: `getByRole('button', { name: 'Left' })`},
	{name: "locator asks for a visible match", key: `locator('#apply').filter({ visible: true })`, before: shop(apply, ""), after: shop(moved, ""), want: byName},
	{name: "twins that only a key tells apart", before: columns("x", "tea", "*buyer"), after: columns("y", "*buyer", "price", "tea"), want: `locator('[data-field="buyer"]').getByRole('textbox', { name: 'Filter' })`},
	{name: "option that was named by its question", before: `<fieldset><legend>Size</legend><label><input type="radio" aria-label="Size" value="Small">Small</label><label><input it type="radio" aria-label="Size" value="Large">Large</label></fieldset>`, after: `<fieldset><legend>Size</legend><label><input it type="radio" value="Large">Large</label><label><input type="radio" value="Small">Small</label></fieldset>`, want: `getByRole('radio', { name: 'Large' })`},
	{name: "button became a grid's cell", before: `<button>13</button><button it>14</button>`, after: `<button role="gridcell">13</button><button it role="gridcell">14</button>`, want: `getByRole('gridcell', { name: '14' })`},
	{name: "icon in a box that is called one", before: `<a it href="#"><i class="fa-github"></i>&nbsp;</a><a href="#"><i class="fa-gitlab"></i>&nbsp;</a>`, after: `<a href="#" class="social-icon"><i class="fa-gitlab"></i>&nbsp;</a><a it href="#" class="social-icon"><i class="fa-github"></i>&nbsp;</a>`, want: `locator('a:has(.fa-github)')`},
	{name: "icon font draws from a word", before: `<a it href="/t"><i class="material-icons">paste</i> Tables</a>`, after: `<a it href="/pages/t"><i class="material-icons">view</i> Tables</a>`, want: `getByRole('link', { name: 'view Tables' })`},
	{name: "question lost its number", before: `<input it aria-label="2. Remarks">`, after: `<input it aria-label="Remarks">`, want: `getByRole('textbox', { name: 'Remarks' })`},
	{name: "word became a sign", before: `<button it class="tour-skip">Skip</button><button>Next</button>`, after: `<button it class="tour-skip">×</button><button>Next</button>`, want: `getByRole('button', { name: '×' })`},
	{name: "tooltip is on the box around an icon", before: `<a it href="#" title="Pick a time"><i class="fa-clock"></i></a>`, after: `<div title="Pick a time"><i it class="fa-clock" style="cursor:pointer;display:block;height:9px"></i></div>`, want: `locator('i.fa-clock')`},
	{name: "box came to be a dialog with its text", before: `<h1>Shop</h1><div id="gift"><p>What you pick lands here</p><label><input it type="checkbox">Wrap it</label></div>`, after: `<h1>Shop</h1><div id="gift" role="dialog" aria-label="Basket"><p>What you pick lands here</p><label><input it type="checkbox">Wrap it</label></div>`, want: `getByRole('checkbox', { name: 'Wrap it' })`},
	{name: "side panel of a retitled screen", before: `<h1>Post</h1>` + panel("Mail", "Daily", apply), after: `<h1>On comets</h1>` + panel("Mail", "Daily", moved), want: byName},
	{name: "heading was only a sign", before: `<h1>+</h1>` + apply, after: `<h1>Viewer</h1>` + moved, want: byName},

	{name: "only a namesake of another tag is left", before: `<div class="close all">Dismiss</div><p>Wrong type <span it class="close error">Dismiss</span>`, after: `<button class="close all">Dismiss</button><p>Wrong type`, want: "already there"},
	{name: "twin with another key is left", before: columns("x", "tea", "*buyer"), after: columns("y", "tea"), want: "already there"},
	{name: "a new namesake outside its box", before: `<nav id="side"><a href="/a">Tables</a><a it href="/in">Login</a></nav>`, after: `<nav id="side"><a href="/a">Tables</a></nav><p style="margin:200px 900px">Ann Lee, Leeds</p><p>Away</p><nav><a href="#">Sign in</a></nav><footer><a href="/x">Login</a></footer>`, want: "is still here"},
	{name: "link is gone, and a far icon means the same", before: `<a it href="/notifications">Notifications</a><p>One two`, after: `<p>One two</p><p style="margin:300px 900px">Ann Lee Leeds</p><p>Away</p><a href="#" style="margin-left:900px"><i class="fa-bell"></i>&nbsp;</a>`, want: "has no name"},
	{name: "only the same icon's other use is left", before: `<a it href="#" title="More hours"><i class="fa-arrow-up"></i>&nbsp;</a><a href="#" title="More minutes"><i class="fa-arrow-up"></i>&nbsp;</a>`, after: `<button><i class="fa-arrow-up"></i>&nbsp;</button>`, want: "has no name"},
	{name: "tick box gained a strange label", before: `<li>Tea <input it type="checkbox">`, after: `<li>Tea <input type="checkbox" aria-label="Donate">`, want: "Donate"},
	{name: "another record's screen", before: `<h1>Ann</h1><p>Member of the tea club since spring</p><button it id="block-ann">Block member</button>`, after: `<h1>Bob</h1><p>Member of the tea club since spring</p><button id="block-bob">Block member</button>`, want: "another screen"},
	{name: "question has another number", before: `<input it aria-label="2. Remarks">`, after: `<input aria-label="3. Remarks">`, want: "different values"},
	{name: "dialog is about something else", before: confirmation("Delete report.pdf?", "it"), after: confirmation("Delete your account?", ""), want: "report.pdf"},
	{name: "the same field for another party", before: `<h1>Pay</h1><h2>Sender</h2><label>IBAN <input it id="a" class="f"></label>`, after: `<h1>Pay</h1><h2>Recipient</h2><label>IBAN <input id="b" class="f"></label>`, want: `under "Sender"`},
	{name: "another record's screen, with plain ids", before: `<h1>Ann Lee</h1><button it id="a" class="btn">Delete account</button>`, after: `<h1>Bob Ray</h1><button id="b" class="btn">Delete account</button>`, want: "another screen"},
	{name: "login page with the same fields", before: `<h1>Change password</h1><form><input name="e"><input it id="a" name="password" type="password"></form>`, after: `<h1>Sign in</h1><form><input name="e"><input id="b" name="password" type="password"></form>`, want: "another screen"},
	{name: "label lost its count", before: `<button it class="bulk-delete">Delete the 3 selected files</button>`, after: `<button class="bulk-delete">Delete</button>`, want: "different values"},
	{name: "another one is current", before: `<a it href="#" class="p">Pro (current)</a> <a href="#">Free</a>`, after: `<a href="#" class="p">Pro</a> <a href="#">Free (current)</a>`, want: "does not mean"},
	{name: "box for another text", before: `<label>Internal note <textarea it id="a"></textarea></label>`, after: `<label>Public note <textarea id="b"></textarea></label>`, want: "nothing shows"},
	{name: "the same upload in the next step", before: `<form><label>Passport <input></label><button it class="upload-btn">Upload file</button></form>`, after: `<form><label>Payslip <input></label><button class="upload-btn">Upload file</button></form>`, want: "another screen"},
	{name: "twin took over its position", before: `<div data-position="first"><input it placeholder="Name"></div><div data-position="last"><input placeholder="Name"></div>`, after: `<div data-position="first"><input placeholder="Name"></div>`, want: "twin"},
	{name: "number in another numbered row", before: `<table><tr><td>17<td>Paid<td><a it href="#">3</a><tr><td>18<td>Paid<td><a href="#">5</a></table>`, after: `<table><tr><td>19<td>Paid<td><a href="#">3</a><tr><td>18<td>Paid<td><a href="#">5</a></table>`, want: `row "17`},
	{name: "address of another record ends the same", before: `<a it href="/users/ann/settings/edit">Edit settings</a><a href="/help">Help</a>`, after: `<a href="/users/bob/settings/edit">Edit</a><a href="/help">Help</a>`, want: "shares no id"},
	{name: "sign is drawn as its opposite", before: `<button it class="qty-step">+</button>`, after: `<button class="qty-step"><i class="fa fa-minus"></i>&nbsp;</button>`, want: "has no name"},
	{name: "its text stayed, and its name turned", before: `<button it id="a">Ann Lee</button>`, after: `<button id="b" aria-label="Permanently remove Ann Lee">Ann Lee</button>`, want: "does not mean"},
	{name: "another field in its box has no name", before: `<form id="payment"><input it placeholder="Amount"><button>Send</button></form>`, after: `<form id="payment"><input name="reference"><button>Send</button></form>`, want: "has no name"},
	{name: "a dialog has a copy of its form", before: `<h1>Account</h1><form><label>Name <input></label><label>Email <input it></label></form>`, after: `<h1>Account</h1><form><label>Name <input></label></form><dialog open><h2>Invite a friend</h2><form><label>Name <input></label><label>Email <input></label></form></dialog>`, want: "dialog"},
	{name: "visible match is hidden now", key: `locator('#apply').filter({ visible: true })`, before: shop(apply, ""), after: shop(`<button id="apply" hidden>Apply</button>`+twin, ""), want: "but hidden"},
	{name: "its name stayed, and its text changed", before: shop(apply, ""), after: shop(`<button aria-label="Apply">Revoke licence</button>`, ""), want: "but reads"},
	{name: "a link in a button is gone", before: `<button id="s" aria-label="Share"><a it href="/t">Twitter</a></button>`, after: `<button id="s" aria-label="Share">&nbsp;</button>`, want: "Twitter"},
	{name: "a chip's cross is gone", before: `<a href="#">Express <span it class="chip-close">×</span></a>`, after: `<a href="#">Express</a>`, want: "Express"},
	{name: "counted twin is gone", key: `locator('.x').nth(1)`, before: "<p><button>Go</button><button it>Go</button><button>Go</button>", after: "<p><button>Go</button><button>Go</button>", want: "twin"},
	{name: "a longer name further off is left", before: shop(`<button it>Delete</button>`+empty+empty+empty+`<button>Delete cart</button>`, ""), after: shop(`<button>Delete cart</button>`+empty, ""), want: "already there"},
	{name: "button lost its role", key: byName, before: shop(apply, ""), after: shop(`<div id="apply" onclick="">Apply</div>`, ""), want: "the role button"},
	{name: "link became a button under its role", key: `getByRole('link', { name: 'Apply' })`, before: shop(`<a it href="#">Apply</a>`, ""), after: shop(twin, ""), want: "the role link"},
	{name: "button in the selector became a div", key: `locator('form > button#apply')`, before: shop(apply, ""), after: shop(`<div id="apply" onclick="">Apply</div>`, ""), want: "a real button"},
	{name: "dialog lost its role", key: `getByRole('dialog').getByText('Apply')`, before: `<div class="modal" role="dialog">` + apply, after: `<div class="modal">` + twin, want: "inside the role dialog"},
	{name: "field lost its label", key: `getByLabel('Town')`, before: `<label>Town <input it id="t"></label>`, after: `<input id="t" placeholder="Town">`, want: "asks for a label"},
	{name: "unit beside the field changed", before: `<label>Weight <input it id="a"></label> kg`, after: `<label>Weight <input id="b"></label> lb`, want: "another unit"},
	{name: "row lost the text that picked it", key: `getByRole('listitem').filter({ hasText: 'In stock' }).locator('.x')`, before: `<li>Milk <i>In stock</i> <button it>Buy</button>`, after: `<li>Milk <i>Gone</i> <button>Buy</button><li>Tea <i>In stock</i>`, want: "Milk | In stock"},
	{name: "only another panel's is left", before: panel("Mail", "Daily", apply) + panel("Chat", "Daily", ""), after: panel("Mail", "Daily", "") + panel("Chat", "Daily", twin), want: `"Mail"`},
	{name: "neighbour slid in", before: shop(apply+empty, ""), after: shop(empty, ""), want: "already there"},
	{name: "only the footer's copy is left", before: shop(apply, twin), after: shop("", twin), want: "already there"},
	{name: "a new copy in the footer", before: shop(apply, ""), after: shop("", twin), want: "in the footer"},
	{name: "a new copy in another form", before: shop(apply, ""), after: withMore(shop("", ""), `<form><label>Gift card <input></label>`+twin+`</form>`), want: "another form or section"},
	{name: "a new copy under a new heading", before: shop(apply, ""), after: withMore(shop("", ""), `<h2>Work with us</h2>`+twin), want: "another form or section"},
	{name: "a new copy in a dialog", before: shop(apply, ""), after: shop("", "") + "<dialog open>" + twin + "</dialog>", want: "in a dialog"},
	{name: "the twin beside it is left", before: shop(apply+twin, ""), after: shop(twin, ""), want: "twin"},
	{name: "a synonym further off is left", before: shop(`<button it>Sign in</button>`+empty+empty+empty+`<button>Log in now</button>`, ""), after: shop(`<button>Log in now</button>`+empty, ""), want: "twin"},
	{name: "the same text under another name is left", before: shop(apply+empty+empty+`<button aria-label="Use voucher">Apply</button>`, ""), after: shop(`<button aria-label="Use voucher">Apply</button>`+empty, ""), want: "already there"},
	{name: "two equals", before: shop(apply+empty, ""), after: shop(twin+twin+empty, ""), want: "equally well"},
	{name: "two unlike equals", before: shop(apply, ""), after: shop(twin+`<p><a href="/x">Apply</a>`, ""), want: "equally well"},
	{name: "Delete in its place", before: shop(apply, ""), after: shop(`<button id="apply" class="btn primary">Delete</button>`, ""), want: "does not mean"},
	{name: "Cancel behind the same aria-label", before: shop(`<button it aria-label="Go">Save</button>`, ""), after: shop(`<button aria-label="Go">Cancel</button>`, ""), want: "does not mean"},
	{name: "tooltip behind an icon's glyph", before: shop(`<a it href="#" title="Refresh list">&#xf021;</a>`, ""), after: shop(`<button it>Refresh list</button>`, ""), want: `getByRole('button', { name: 'Refresh list' })`},
	{name: "dialog that labels itself", before: `<div role="dialog" id="d" aria-labelledby="d"><b>Source</b><p>Old</p><button it id="a">Cancel</button></div>`, after: `<div role="dialog" aria-label="Source"><button it>Cancel</button></div>`, want: `getByRole('button', { name: 'Cancel' })`},
	{name: "pager became navigation", before: `<h2>Orders</h2><p><button it id="a">Older</button>`, after: `<h2>Orders</h2><nav aria-label="Pagination"><button it>Older</button></nav>`, want: `getByRole('button', { name: 'Older' })`},
	{name: "now hidden", before: shop(apply, ""), after: shop(`<button id="apply" hidden>Apply</button>`+twin, ""), want: "but hidden"},
	{name: "now in a closed panel", before: shop(apply, ""), after: shop(`<details>`+twin+`</details>`, ""), want: "but hidden"},
	{name: "now aria-hidden", before: shop(apply, ""), after: shop(`<span aria-hidden="true">`+twin+`</span>`, ""), want: "but hidden"},
	{name: "successor disabled", before: shop(apply, ""), after: shop(`<button id="go" class="btn primary" disabled>Apply</button>`+twin, ""), want: "disabled"},
	{name: "successor hidden", before: shop(apply, ""), after: shop(`<button id="go" class="btn primary" hidden>Apply</button>`+twin, ""), want: "hidden"},
	{name: "now mere text", before: shop(apply, ""), after: shop(`<span class="btn primary">Apply</span>`, ""), want: "plain text"},
	{name: "the same form for another thing", before: `<h1>Billing address</h1><form><input id="n"><input id="m"><button it>Next</button></form>`, after: `<h1>Shipping address</h1><form><input id="n"><input id="m"><button>Next</button></form>`, want: "another screen"},
	{name: "menu of an error page", before: `<nav><a it href="/help">Help</a></nav><h1>Welcome</h1>`, after: `<nav><a href="/help">Help</a></nav><h1>Access denied</h1>`, want: "another screen"},
	{name: "login page", before: shop(apply, ""), after: `<main><h1>Sign in</h1><form>` + twin + `</form></main>`, want: "another screen"},
	{name: "next step of a wizard", before: `<h1>Pay</h1><h2>Address</h2><button it id="a">Next</button>`, after: `<h1>Pay</h1><h2 hidden>Address</h2><h2>Card</h2><button id="b">Next</button>`, want: `under "Address"`},
	{name: "next step, with no headings", before: `<form>` + street + `<button it id="a">Next</button></form>`, after: `<form><label>Card <input></label><button id="b">Next</button></form>`, want: "another screen"},
	{name: "row deleted", before: items("x", "Tea", "*Milk", "Eggs"), after: items("x", "Tea", "Eggs"), want: `row "Milk"`},
	{name: "row deleted, with its equal further down", before: items("x", "*Milk", "A", "B", "C", "Milk", "D"), after: items("x", "A", "B", "C", "Milk", "D"), want: "twin"},
	{name: "only row replaced", before: items("x", "*Milk"), after: items("x", "Oat milk"), want: `row "Milk"`},
	{name: "box replaced", before: boxes("x", "Tea", "*Milk"), after: boxes("x", "Jam", "Oats"), want: `row "Milk"`},
	{name: "only box replaced", before: boxes("x", "*Milk"), after: boxes("x", "Jam"), want: `"Milk"`},
	{name: "numbered row replaced", before: table("x", "*Order 1001"), after: table("x", "Order 1002"), want: `row "Order 1001`},
	{name: "row deleted from a long table", before: table("x", many(0, 400, 399)...), after: table("x", many(0, 399, -1)...), want: `row "Order 399`},
	{name: "row lost its delete icon", before: table("x", "*Ann"), after: `<h1>Orders</h1><table><tr><td>Ann<td>Paid<td><button class="x"><i class="fa fa-pen"></i>&nbsp;</button></table>`, want: "already there"},
	{name: "drawn icon replaced", before: shop(`<button it id="a"><svg width="9" height="9"><path d="M0 0h9"/></svg></button>`, ""), after: shop(`<button id="a"><svg width="9" height="9"><path d="M0 0v9"/></svg></button>`, ""), want: "another icon"},
	{name: "counted list lost a row", key: `locator('.x').nth(2)`, before: items("x", "Tea", "Eggs", "*Milk"), after: items("x", "Eggs", "Milk"), want: "row 3 of 3"},
	{name: "required text is gone", key: `locator('div').filter({ hasText: 'In stock' }).locator('#apply')`, before: shop(apply, "") + "In stock", after: shop(twin, ""), want: `"In stock"`},
	{name: "required state is gone", key: `locator('button.active')`, before: shop(apply, ""), after: shop(twin, ""), want: "condition (.active)"},
	{name: "counter in the locator is wrong", key: `getByText('Cart (2)')`, before: shop(`<a it id="c" href="/c">Cart (2)</a>`, ""), after: shop(`<a id="c" href="/c">Cart (3)</a>`, ""), want: "different values"},
	{name: "the other group's field", before: addresses(`<label>Street <input it></label>`), after: addresses(""), want: "already there"},
	{name: "password became text", before: `<label>PIN <input it type="password"></label>`, after: `<label>PIN <input></label>`, want: "password field"},
	{name: "another product's card", before: `<h1>Shop</h1><div class="card"><h3>Tea</h3><button it>Buy</button></div>`, after: `<h1>Shop</h1><div class="card"><h3>Jam</h3><button>Buy</button></div>`, want: `"Tea"`},
}

func TestChangedPages(t *testing.T) {
	b := openTab(t)
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			key := cmp.Or(c.key, `locator('#old')`)
			dir := b.pass(t, key, c.before)
			b.show(t, c.after)
			held, heal, refusal := b.heal(attempt(dir), PlaywrightUse(key))
			switch survives := strings.Contains(c.after, " it ") || strings.Contains(c.after, " it>"); {
			case survives && heal == nil:
				t.Errorf("refused: %+v", refusal)
			case survives && heal.To != c.want:
				t.Errorf("got %s, want %s", heal.To, c.want)
			case survives:
				b.wantIt(t, held)
			case heal != nil:
				t.Errorf("healed: %+v", heal)
			case !strings.Contains(refusal.Reason, c.want) || len(refusal.Closest) == 0:
				t.Errorf("want a reason with %q, and candidates; got %+v", c.want, refusal)
			}
		})
	}
}
