package evidence

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"applies a coupon": "applies a coupon", `a/b\c: "d"?`: "a_b_c_ 'd'_", "../../etc": "_.._etc", "..": "_", "": "_",
		"NUL": "_NUL", "com1.txt": "_com1.txt", "console": "console", "end. ": "end", "two\r\nlines": "two lines",
		"e\u0301": "é", "\x1b[2J\xff\u202e": "_[2J__", "日本語のテストの名前": "日本語のテス",
	} {
		if got := SafeName(name, 20); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestAnyNameIsSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 40).Draw(t, "limit")
		name := SafeName(rapid.OneOf(rapid.String(), rapid.StringMatching(`[ .]*(?i:con|aux|lpt1)[ .a]*`)).Draw(t, "text"), limit)
		if len(name) > limit || !utf8.ValidString(name) || !filepath.IsLocal(name) || deviceName.MatchString(name) ||
			strings.ContainsAny(name, `<>:"/\|?*`) || strings.ContainsFunc(name, unicode.IsControl) || strings.Trim(name, ". ") != name {
			t.Fatalf("%q", name)
		}
	})
}

func TestFolderNamesAreUnique(t *testing.T) {
	b := openBench(t, noVideo)
	long := strings.Repeat("語", 200)
	repeat := named("Café")
	repeat.Repeat = 1
	for _, c := range []struct {
		test Test
		want string
	}{
		{named("Café"), "Café (chromium, desktop) [BREACHED]"},
		{named("CAFE\u0301"), "CAFÉ (chromium, desktop) 2 [BREACHED]"},
		{repeat, "Café (chromium, desktop, repeat 1) [BREACHED]"},
		{named(long + "a"), strings.Repeat("語", 26) + " (chromium, desktop) [BREACHED]"},
		{named(long + "b"), strings.Repeat("語", 26) + " (chromium, desktop) 2 [BREACHED]"},
	} {
		if got := b.play(c.test, finding()).Evidence; got != filepath.Join(b.Dir(), c.want) || !exists(got) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTitle(t *testing.T) {
	for group, want := range map[string]string{"guest": "cart › guest › pays", "Cart": "Cart › pays"} {
		if got := (Test{File: "e2e/cart.spec.ts", Suite: []string{group}, Name: "pays"}).Title(); got != want {
			t.Error(got)
		}
	}
}
