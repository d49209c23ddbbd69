package page_test

import (
	"strings"
	"testing"

	"retrial/runner/internal/page"
)

func TestAnAriaSnapshotShowsNoSecretField(t *testing.T) {
	tab := open(t, `<input aria-label="User" value="ada"><input aria-label="Password" type="password" value="hunter2">
		<textarea aria-label="Code" autocomplete="one-time-code">hunter3</textarea><input aria-label="Empty" type="password">
		<p contenteditable style="-webkit-text-security: disc">hunter4 <b>hunter5</b></p>`)
	got, err := page.AriaSnapshot(within(t, patient), tab, nil)
	must(t, err)
	want := []string{`- textbox "User": ada`, `- textbox "Password": "***"`, `- textbox "Code": "***"`, `- textbox "Empty"`, `- paragraph: "***"`}
	if got != strings.Join(want, "\n") {
		t.Errorf("got\n%s", got)
	}
}
