package heal

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retrial/evidence/mask"
	"retrial/runner/internal/page"
	"retrial/specs"
)

func onlyFile(t *testing.T, dir string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(files) != 1 {
		t.Fatalf("want one file, got %v", files)
	}
	text, err := os.ReadFile(files[0])
	must(t, err)
	return string(text)
}

func TestFilesDoNotVaryWithTheRun(t *testing.T) {
	b := openTab(t)
	const pattern = `<h1>Hello, TYPED</h1><p>Visit COUNT, at TIME</p><div style="height:2000px"></div>
		<div style="height:90px;overflow:auto"><div style="height:200px"></div><ul><li>TYPED <small>TIME</small>
		<input id=":rID:" value="TYPED" aria-label="Note"><textarea>private</textarea>
		<a it id="link-ID" class="go css-ID" href="ORIGIN/users/SLUG?token=IDxyz&tab=2">Open (COUNT)</a> <a href="/o/UUID">Order of DATE</a>
		</ul></div><script>scrollTo(0, COUNT0); document.querySelector("ul").parentNode.scrollTop = COUNT</script>`
	var files []string
	for _, run := range [][]string{
		{"TYPED", "Ann Lee", "SLUG", "ann-lee", "COUNT", "3", "TIME", "9:41:07 AM", "UUID", "123e4567-e89b-12d3-a456-426614174000", "ID", "1k9x", "DATE", "Mar 3, 2026"},
		{"TYPED", "Bob Lea", "SLUG", "bob-lea", "COUNT", "8", "TIME", "2 minutes ago", "UUID", "abcdefab-cdef-abcd-efab-cdefabcdefab", "ID", "77q2", "DATE", "Mar 9, 2026"},
	} {
		b.serve(t)
		html := strings.NewReplacer(append(run, "ORIGIN", b.url)...).Replace(pattern)
		files = append(files, onlyFile(t, b.pass(t, "getByText('"+run[1]+"')", `<style>a{display:block;width:300px}</style>`+html, run[1])))
	}
	if files[0] != files[1] || !strings.Contains(files[0], `"href":"/users/‹1›?token&tab=2"`) || strings.Contains(files[0], "private") {
		t.Errorf("got\n%s\n%s", files[0], files[1])
	}
}

func TestAPageIsDescribedAgainOnlyWhenItHasChanged(t *testing.T) {
	b, dir := openTab(t), t.TempDir()
	described := func(html string) bool {
		b.show(t, html)
		a := attempt(dir)
		b.remember(t, a, byName)
		must(t, a.Commit())
		return strings.Contains(string(a.snapshots[0].snapshot), "element")
	}
	plain, reworded := shop(apply, ""), strings.Replace(shop(apply, ""), "<form>", "<h2>Savings</h2><form>", 1)
	for i, c := range []struct {
		html      string
		described bool
		stored    bool // the new heading is in the file
	}{{plain, true, false}, {plain, false, false}, {reworded, true, false}, {reworded, true, true}, {reworded, false, true}} {
		if got := described(c.html); got != c.described || strings.Contains(onlyFile(t, dir), "Savings") != c.stored {
			t.Errorf("run %d: described is %v, and the file is %s", i, got, onlyFile(t, dir))
		}
	}
	must(t, os.RemoveAll(dir))
	if !described(reworded) {
		t.Error("a deleted file was not made again")
	}
}

func TestEchoesOfTypedValues(t *testing.T) {
	b := openTab(t)
	dir := b.pass(t, "key", items("x", "Tea", "*Milk 4711"), "Milk 4711")
	b.show(t, items("y", "*Milk 815", "Milk 4711", "Tea"))
	held, heal, refusal := b.heal(attempt(dir, "Milk 815"), PlaywrightUse("key"))
	if heal == nil {
		t.Fatal(refusal)
	}
	b.wantIt(t, held)

	variable := specs.Target{Kind: "css", Value: specs.Text{Typed: ".x"}, Within: &specs.Target{Kind: "text", Value: specs.Text{Typed: "${ITEM}"}}}
	dir = b.pass(t, variable.String(), items("x", "Tea", "*Jam"), "Jam")
	b.show(t, items("y", "Jam", "*Oats"))
	_, heal, refusal = b.heal(attempt(dir, "Oats"), SpecUse(&variable, map[string]string{"ITEM": "Oats"}))
	if heal == nil || heal.To != `{role: button, name: Delete, within: {role: listitem, hasText: "${ITEM}"}}` {
		t.Errorf("got %+v, %+v", heal, refusal)
	}
}

func TestSecretsAndLaterValuesStayOut(t *testing.T) {
	b, dir := openTab(t), t.TempDir()
	var secrets mask.Redactor
	a := Open(dir, dir+"-state").Attempt(someTest, secrets.Mask)
	b.show(t, `<h1>Key open-sesame</h1>Welcome back, Zelda <button it title="open-sesame">`+strings.Repeat("x", 72)+` open-sesame</button>`)
	b.remember(t, a, "key")
	secrets.Add("open-sesame")
	a.Typed("zelda")
	must(t, a.Commit())
	if text := onlyFile(t, dir); strings.Contains(text, "open") || strings.Contains(text, "Zelda") {
		t.Error(text)
	}
}

func TestDataThatThePageDoesNotShowStaysOut(t *testing.T) {
	page := `<div data-field="plan" data-user-name="Zelda" data-otp="Zelda"><label><input it type="radio" value="Zelda">Monthly</label></div>`
	if text := onlyFile(t, openTab(t).pass(t, "key", page)); strings.Contains(text, "Zelda") || !strings.Contains(text, "plan") {
		t.Error(text)
	}
}

func TestWhatBecomesASecretLeavesTheFile(t *testing.T) {
	b := openTab(t)
	for _, page := range []string{`<h1>Key %s</h1><button it>Go</button>`, `<p>%s</p><button it>Go</button>`, `<button it>Go</button><a href=/x>%s</a>`} {
		for _, secret := range []string{"open-sesame", `sesame<&"'>`} {
			dir := b.pass(t, "key", fmt.Sprintf(page, html.EscapeString(secret)))
			if !strings.Contains(onlyFile(t, dir), "sesame") {
				t.Fatalf("%s shows nothing that is stored", page)
			}
			var secrets mask.Redactor
			secrets.Add(secret)
			for range 2 {
				a := Open(dir, dir+"-state").Attempt(someTest, secrets.Mask)
				b.remember(t, a, "key")
				must(t, a.Commit())
				if files, _ := filepath.Glob(filepath.Join(dir, "*")); len(files) > 0 && strings.Contains(onlyFile(t, dir), "sesame") {
					t.Errorf("%s is still in %s", secret, onlyFile(t, dir))
				}
			}
			if !strings.Contains(onlyFile(t, dir), `"name":"Go"`) {
				t.Errorf("the fingerprint was not taken again: %s", onlyFile(t, dir))
			}
		}
	}
}

func TestEachUseOfALocatorHasItsOwnFingerprint(t *testing.T) {
	b, dir := openTab(t), t.TempDir()
	step := func(heading, id string) string {
		return fmt.Sprintf(`<h1>%s</h1><button it id=%q>Next</button>`, heading, id)
	}
	first := attempt(dir)
	for _, heading := range []string{"Address", "Card"} {
		b.show(t, step(heading, "next"))
		b.remember(t, first, "key")
	}
	must(t, first.Commit())
	stored := onlyFile(t, dir)

	second := attempt(dir)
	for i, screen := range []struct {
		heading string
		heals   bool
	}{{"Card", false}, {"Address", true}, {"Address", false}, {"Card", true}, {"Card", false}} {
		b.show(t, step(screen.heading, "forward"))
		if _, heal, refusal := b.heal(second, PlaywrightUse("key")); (heal != nil) != screen.heals {
			t.Errorf("screen %d: got %+v, %+v", i, heal, refusal)
		}
	}
	must(t, second.Commit())
	if second.Knows(PlaywrightUse("key")) || onlyFile(t, dir) != stored {
		t.Error("a third use is known, or a healed attempt changed the file")
	}
}

// A file as version 1 first had it, before rows were learned and icons compared across sets.
const firstFormat = `{"version": 1, "test": "shop.spec.yaml › a test", "targets": [{
	"locator": "locator('.x')", "key": "d38e7501-01", "on": ["chromium/desktop"],
	"screen": {"path": "/", "title": "Shop", "width": 1280, "headings": ["List"]},
	"element": {"tag": "button", "role": "button", "name": "Delete", "class": "x", "sections": ["List"], "row": ["Milk", "＃ left"], "path": "ul/li[2]/button"},
	"others": [{"tag": "button", "role": "button", "name": "Delete", "class": "x", "sections": ["List"], "row": ["Tea", "＃ left"]}]
}]}`

func TestAFileOfTheFirstFormatHeals(t *testing.T) {
	b := openTab(t)
	dir := b.pass(t, "locator('.x')", shop(apply, ""))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	must(t, os.WriteFile(files[0], []byte(firstFormat), 0o666))
	b.show(t, items("y", "*Milk", "Tea"))
	held, heal, refusal := b.heal(attempt(dir), PlaywrightUse("locator('.x')"))
	if heal == nil {
		t.Fatal(refusal)
	}
	b.wantIt(t, held)
}

func TestClosest(t *testing.T) {
	b := openTab(t)
	b.show(t, shop(apply+empty, `<span data-testid="grand-total">$90</span>`))
	for locator, want := range map[string]string{
		`getByTestId('total')`:                  `getByTestId('grand-total')`,
		`getByRole('button', { name: 'Aply' })`: byName,
		`getByRole('button', { name: 'Empt' })`: `getByRole('button', { name: 'Empty cart' })`,
	} {
		if got := PlaywrightUse(locator).Closest(b.call); len(got) == 0 || got[0].Locator != want {
			t.Errorf("%s: got %+v, want %s first", locator, got, want)
		}
	}
	if got := PlaywrightUse(`getByText('Zebra')`).Closest(b.call); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestNoEchoSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-zé結]{2,9}([ .@-][a-z0-9]{2,9}){0,3}`).Draw(t, "value")
		echo := rapid.SampledFrom([]string{value, strings.ToUpper(value), strings.ReplaceAll(value, " ", "_")}).Draw(t, "echo")
		s := scrubber{mask: func(text string) string { return text }}
		s.supply(value)
		if got := s.forLocator("").text("[" + echo + "]"); got != "[‹1›]" || s.restore(got) != "["+value+"]" {
			t.Fatalf("got %q", got)
		}
	})
}

// largePage has about 5,000 elements, 1,400 of them controls.
func largePage(class string) string {
	return "<h1>Orders</h1><table>" + rows(`<tr><td><input type="checkbox"><td><a href="/NAME">NAME</a><td><span>Paid</span><td>`+
		`<button>Edit</button><button @ class="`+class+`">Delete</button><td><b>$90</b><i>net</i>`, many(0, 385, 300)...) + "</table>"
}

// BenchmarkHeal is a whole heal: reading the file, searching the page, scoring, and finding the new locator.
func BenchmarkHeal(b *testing.B) {
	tab := openTab(b)
	dir := tab.pass(b, "key", largePage("x"))
	for b.Loop() {
		// On a fresh document, so that no run gains from the one before.
		b.StopTimer()
		tab.show(b, largePage("y"))
		must(b, tab.call("outline", nil, nil))
		b.StartTimer()
		if _, heal, refusal := tab.heal(attempt(dir), PlaywrightUse("key")); heal == nil || !strings.Contains(heal.To, "Order 300") {
			b.Fatal(heal, refusal)
		}
	}
}

// BenchmarkSnapshot is what an action pays for its fingerprint, at the first look at a document.
func BenchmarkSnapshot(b *testing.B) {
	tab := openTab(b)
	for _, size := range []struct{ name, html string }{
		{"small", shop(apply+empty, twin)}, {"5000-elements", largePage("x")}, {"50000-elements", table("x", many(0, 6250, 3000)...)},
	} {
		b.Run(size.name, func(b *testing.B) {
			var total float64
			for b.Loop() {
				tab.show(b, size.html)
				var ms float64
				took, err := tab.Evaluate(tab.ctx, "("+timeSnapshot+")("+page.Engine()+")")
				must(b, err)
				must(b, json.Unmarshal(took, &ms))
				total += ms
			}
			b.ReportMetric(total*1e6/float64(b.N), "ns/op")
		})
	}
}

//go:embed testdata/time-snapshot.js
var timeSnapshot string
