package jssource

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGuard(t *testing.T) {
	for source, want := range map[string]string{
		"await page.‸click('#a');\nawait b.catch(() => {});":                       "",
		"try {\n  await page.‸click('#a');\n} catch {}":                            "try/catch",
		"try { if (x) { ‸await dismiss(page); } }\ncatch (e) {}":                   "try/catch",
		"try { await page.‸click('#a'); } finally { await page.close(); }":         "",
		"try { x(); } catch { await page.‸click('#a'); }":                          "",
		"try { x(); } catch {}\nawait page.‸click('#a');":                          "",
		"await page.‸click('#a)', { timeout: 5 })\n  // optional\n  .catch(noop);": ".catch",
		"‸await banner.close(page).catch(noop);":                                   ".catch",
		"await page.‸click('#a').then(() => true, () => false);":                   ".then",
		"await page.‸click('#a').then(() => f(1, 2),\n);":                          "",
		"await Promise.all([page.‸click('#a'), other]).catch(noop);":               ".catch",
		"await Promise.all([page.‸click('#a'), other.catch(noop)]);":               "",
		"await Promise.race([page.‸click('#a'), page.click('#b')]);":               "Promise.race",
		"await expect(page.‸click('#a')).rejects.toThrow();":                       ".rejects",
		"await expect(async () => { await page.‸click('#a'); }).toPass();":         ".toPass",
		"const clicked = page.‸click('#a');":                                       "a promise kept for later",
		"let p;\np = page\n  // late\n  .locator('#a')!\n  ?.‸click();":            "a promise kept for later",
		"await a()\nall.push(page.‸click('#a'))":                                   "a promise kept for later",
		"const all = ids.‸map(id => page.click(id));":                              "a promise kept for later",
		"await Promise.all([x, ...ids.‸map(id => page.click(id))]);":               "",
		"await (cart as Cart).rows[0]\n  .get<Row>(1)!.‸click();":                  "",
		"return wide ? page.‸click('#a') : menu();":                                "",
		"await new Cart(page).‸apply();":                                           "",
		"‸await new Cart(page).apply<Total>().catch(noop);":                        ".catch",
		"const id = ‸await order(page);":                                           "",
		"const open = () => page.‸click('#a');":                                    "",
		"log('try {'); /* try { */ await page.‸click(`try {`); log('} catch');":    "",
		"try { text(/[}']/, '😀結}', a / b); await page.‸click('#a'); } catch {}":    "try/catch",
	} {
		if file, line, column := atMark(source); file.Guard(line, column, true) != want {
			t.Errorf("%s: got %q, want %q", source, file.Guard(line, column, true), want)
		}
	}
}

func TestTryGuardsNoActionThatNeverExpires(t *testing.T) {
	const source = "try { await page.click('#a'); } catch {}"
	if guard := Parse(source).Guard(1, 18, false); guard != "" {
		t.Errorf("got %q", guard)
	}
}

func TestGuardTakesAnyText(t *testing.T) {
	pieces := []string{"(", ")", "{", "}", "[", "]", "'", "`", "/", "\\", "\n", ".", "!", ",", " ", "try", "then", "await", "é"}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "source"), "")
		file, line, column := Parse(source), rapid.IntRange(0, 3).Draw(t, "line"), rapid.IntRange(0, 20).Draw(t, "column")
		guard := file.Guard(line, column, true)
		file.Call(line, column)
		if guard != "" && guard != ".then" && guard != "a promise kept for later" {
			t.Fatalf("found %s where there is none", guard)
		}
	})
}
