package jssource

import (
	"strings"
	"testing"
	"unicode/utf16"
)

// atMark parses a source in which ‸ is where a stack points.
func atMark(marked string) (file File, line, column int) {
	before, after, _ := strings.Cut(marked, "‸")
	lastLine := before[strings.LastIndex(before, "\n")+1:]
	return Parse(before + after), strings.Count(before, "\n") + 1, len(utf16.Encode([]rune(lastLine))) + 1
}

func TestCall(t *testing.T) {
	for marked, want := range map[string]string{
		"test('a', () => expect(a).not.‸toBe('), // b')); // c":                      "expect(a).not.toBe('), // b')",
		"await expect\n  .poll(() => total())\n  // soon\n  .‸toBe(90);":             "expect.poll(() => total()).toBe(90)",
		"expect(\r\n  cart,\r\n  'cart',\r\n).‸toEqual({\r\n  ids: [\n1,\n],\r\n});": "expect(cart, 'cart').toEqual({ ids: [1] })",
		"throw ‸error;": "",
	} {
		if file, line, column := atMark(marked); file.Call(line, column) != want {
			t.Errorf("%s: got %q, want %q", marked, file.Call(line, column), want)
		}
	}
}
