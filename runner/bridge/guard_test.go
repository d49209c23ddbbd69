package bridge

import (
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestGuardAt(t *testing.T) {
	// ‸ is where the stack points.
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
		before, after, _ := strings.Cut(source, "‸")
		line := before[strings.LastIndex(before, "\n")+1:]
		got := guardAt(before+after, blankOut(before+after), strings.Count(before, "\n")+1, len(utf16.Encode([]rune(line)))+1, true)
		equal(t, source, got, want)
	}
}

func TestTryGuardsNoActionThatNeverExpires(t *testing.T) {
	const source = "try { await page.click('#a'); } catch {}"
	equal(t, "guard", guardAt(source, blankOut(source), 1, 18, false), "")
}

func TestGuardAtTakesAnyText(t *testing.T) {
	pieces := []string{"(", ")", "{", "}", "[", "]", "'", "`", "/", "\\", "\n", ".", "!", ",", " ", "try", "then", "await", "é"}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "source"), "")
		guard := guardAt(source, blankOut(source), rapid.IntRange(0, 3).Draw(t, "line"), rapid.IntRange(0, 20).Draw(t, "column"), true)
		callAt(source, blankOut(source), rapid.IntRange(0, len(source)).Draw(t, "position"))
		if guard != "" && guard != ".then" && guard != "a promise kept for later" {
			t.Fatalf("found %s where there is none", guard)
		}
	})
}
