package bridge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/evidence"
)

func TestAStepIsSignedByItsValuesOnlyIfTheyAreWrittenOut(t *testing.T) {
	const head = "const TOTAL = '$90.00', CART = '/cart';\nconst ROWS = 3;\nconst name = pick(['Ada', 'Bob']), n = int({ max: 5 });\n" +
		"const colour = coin() ? 'red' : 'blue';\nconst total = page.getByTestId('total');\n"
	for _, c := range []struct {
		code, locator, expected string
		want                    bool
	}{
		{`expect(page.getByText("It's here").nth(2)).toBeVisible()`, `getByText('It\'s here').nth(2)`, "", true},
		{`expect(total).toHaveText(TOTAL)`, `getByTestId('total')`, `"$90.00"`, true},
		{`expect(total).toHaveCount(ROWS)`, `getByTestId('total')`, "3", true},
		{`expect(total).toHaveText(['a', /b+/i])`, `getByTestId('total')`, `[ 'a', /b+/i ]`, true},
		{`expect(page).toHaveURL('/')`, "", `"http://localhost:3000/"`, true},
		{`expect(page).toHaveURL(CART)`, "", `"http://localhost:3000/cart"`, true},
		{`expect(order).toEqual({ line1: 'x', price: 19.90 })`, "", `{ line1: 'x', price: 19.9 }`, true},
		{`expect(page.getByText(title)).toBeVisible()`, `getByText('post k3j5h')`, "", false},
		{"expect(total).toHaveText(`by ${name}`)", `getByTestId('total')`, `"by Ada"`, false},
		{`expect(total).toHaveText(name)`, `getByTestId('total')`, `"Ada"`, false},
		{`expect(total).toHaveText(colour)`, `getByTestId('total')`, `"red"`, false},
		{`expect(total).toHaveText(colour)`, `getByTestId('total')`, `"blue"`, false},
		{`expect(total).toHaveCount(n)`, `getByTestId('total')`, "5", false},
	} {
		file := filepath.Join(t.TempDir(), "a.spec.js")
		if err := os.WriteFile(file, []byte(head+c.code), 0o666); err != nil {
			t.Fatal(err)
		}
		place := evidence.Place{File: file, Line: 6, Column: strings.LastIndex(c.code, ").to") + 3}
		equal(t, c.code+" as "+c.expected, newSources(".").isWrittenOut(step{Place: place, Locator: c.locator, Expected: c.expected}, nil), c.want)
	}
}
