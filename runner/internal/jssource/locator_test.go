package jssource

import (
	"strings"
	"testing"
)

func TestReplaceLocator(t *testing.T) {
	const to = `getByText('It\'s "on"')`
	for _, c := range []struct{ from, code, want string }{ // want has @ for to, or begins with ! for an error
		{`locator('#a')`, `await page.locator('#a').click(); // page.locator('#a')`, `await page.@.click(); // page.locator('#a')`},
		{`locator('#a')`, `page.getByText('(new)').locator('#a')`, "!one piece"},
		{`locator('#a')`, "this.go = page.locator( `#a` );\r", "this.go = page.@;\r"},
		{`locator('#a')`, `page.locator("#a")`, `page.getByText("It's \"on\"")`},
		{`locator('#a')`, `await page.click('#a');`, `await page.@.click();`},
		{`locator('#a')`, `await page.fill('#a', value);`, `await page.@.fill(value);`},
		{`locator('//a')`, `page.locator('xpath=//a').describe('Go')`, `page.@.describe('Go')`},
		{`locator('[a="b"]')`, `page.locator('[a=\"b\"]')`, `page.@`},
		{`getByRole('button', { name: 'Go', exact: true })`, "page.getByRole('button',{\n  exact: true,\n  name: 'Go',\n}).click()", "page.@.click()"},
		{`getByRole('button', { name: /g[/)]o/i })`, `page.getByRole('button', {name: /g[/)]o/i})`, `page.@`},
		{`locator('li').filter({ hasText: 'Tea' }).first()`, "page.locator('li', { hasText: 'Tea' })\n  .nth(0)\n  .click()", "page.@\n  .click()"},
		{`locator('#f').contentFrame().locator('#a')`, `page.frameLocator('#f').locator('#a')`, `page.@`},
		{`locator('#a')`, `page.locator('#a').dragTo(page.locator('#b').locator('#a'))`, `page.@.dragTo(page.locator('#b').locator('#a'))`},
		{`locator('#a')`, `page.locator('#a').dragTo(page.locator('#a'))`, "!more than once"},
		{`locator('#a')`, `page.locator('#a').getByText(name)`, "!one piece"},
		{`locator('#a')`, "page.locator(`#${id}`)", "!from variables"},
		{`locator('li').locator('#a')`, `row.locator('#a')`, "!made elsewhere"},
		{`locator('form').locator('#a').first()`, `page.locator('form >> #a >> nth=0')`, `page.@`},
		{`locator('text="Go"')`, `page.click('"Go"')`, `page.@.click()`},
		{`locator('xpath=(//a)[1]')`, `page.textContent('(//a)[1]')`, `page.@.textContent()`},
		{`locator('li').filter({ has: locator('b') })`, `page.locator('li').filter({ has: page.locator('b') })`, "!another locator inside"},
		{`locator('li').filter({ has: locator('b') })`, `page.locator('li')`, "!one piece"},
	} {
		const around = "page.locator('#a');\n"
		got, err := Parse(around+c.code+"\n"+around).ReplaceLocator(2, c.from, to)
		if reason, fails := strings.CutPrefix(c.want, "!"); fails {
			if err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: want an error with %q, got %s, %v", c.code, reason, got, err)
			}
		} else if got != around+strings.ReplaceAll(c.want, "@", to)+"\n"+around {
			t.Errorf("%s: got %s, %v", c.code, got, err)
		}
	}
}
