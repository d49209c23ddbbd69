package bridge

import (
	"strings"
	"testing"
)

func TestCallAt(t *testing.T) {
	for marked, want := range map[string]string{
		"test('a', () => expect(a).not.‸toBe('), // b')); // c":                      "expect(a).not.toBe('), // b')",
		"await expect\n  .poll(() => total())\n  // soon\n  .‸toBe(90);":             "expect.poll(() => total()).toBe(90)",
		"expect(\r\n  cart,\r\n  'cart',\r\n).‸toEqual({\r\n  ids: [\n1,\n],\r\n});": "expect(cart, 'cart').toEqual({ ids: [1] })",
		"throw ‸error;": "",
	} {
		source := strings.Replace(marked, "‸", "", 1)
		equal(t, marked, callAt(source, blankOut(source), strings.Index(marked, "‸")), want)
	}
}
