package evidence

import "testing"

func TestStepsReadAsSentences(t *testing.T) {
	for title, want := range map[string]string{
		`goto /cart`:                           `Open /cart`,
		`click {role: button, name: "Save }"}`: `Click the “Save }” button`,
		`click getByRole('button', { name: 'Save', exact: true })`: `Click the “Save” button`,
		`fill {label: Name}`:                                   `Fill in the “Name” field with “Ada”`,
		`fill getByLabel('Ada\'s name').first()`:               `Fill in the “Ada's name” field (number 1) with “Ada”`,
		`press Enter in {role: textbox}`:                       `Press Enter in the field`,
		`press getByRole('textbox') Enter`:                     `Press Enter in the field`,
		`press Enter`:                                          `Press Enter`,
		`expect getByText('A') to be visible { timeout: 300 }`: `Expect “A” to be visible`,
		`type`:                                   `Type “Ada”`,
		`drag {text: A} to {testId: done}`:       `Drag “A” to the “done” element`,
		`select {label: Size} "L"`:               `Choose "L" in the “Size” field`,
		`expect the page to have title "TARGET"`: `Expect the page to have title "TARGET"`,
		`expect page to have url /cart/`:         `Expect the page to have url /cart/`,
		`expect {text: {regex: Sum}, within: {css: "#cart"}} to be visible`:           `Expect /Sum/ in the “#cart” element to be visible`,
		`click getByRole('listitem').filter({ hasText: /Ada/i }).getByText('Remove')`: `Click “Remove” in the list item that says /Ada/`,
		`click getByRole('row').filter({ has: getByText('A') })`:                      `Click getByRole('row').filter({ has: getByText('A') })`,
		`expect(total).toBe(3)`: `expect(total).toBe(3)`,
	} {
		if got := (Step{Title: title, Value: "Ada"}).Sentence(); got != want {
			t.Errorf("%s\n got %s\nwant %s", title, got, want)
		}
	}
}
