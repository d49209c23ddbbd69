package page_test

import (
	"testing"

	"retrial/runner/internal/page"
)

func TestWhichFieldsAreSecret(t *testing.T) {
	for markup, secret := range map[string]bool{
		`<input class="t" type="password"><button onclick="this.previousSibling.type = 'text'">Show</button>`:                               true,
		`<input name="clave" type="password"><button onclick="this.previousSibling.outerHTML = '<input class=t name=clave>'">Show</button>`: true,
		`<input class="t" autocomplete="billing cc-number">`:                                                                                true,
		`<input class="t" autocomplete="cc-csc">`:                                                                                           true,
		`<input class="t" name="user[newPassword2]">`:                                                                                       true,
		`<input class="t" placeholder="Card number">`:                                                                                       true,
		`<label>Verification code (6 digits) * <input class="t" type="number"></label>`:                                                     true,
		`<textarea class="t" aria-label="API key"></textarea>`:                                                                              true,
		`<label>Coupon code <input class="t" name="code"></label>`:                                                                          false,
		`<label>Password hint <input class="t"></label>`:                                                                                    false,
		`<input class="t" name="order_number" placeholder="Shipping">`:                                                                      false,
		`<input class="t" placeholder="Enter your name, and we will reset your password">`:                                                  false,
	} {
		tab := open(t, markup+"<button>Other</button>")
		_, err := page.Act(within(t, patient), tab, css("button:first-of-type"), page.Action{Verb: "click"})
		must(t, err)
		var found page.Found
		_, err = page.Act(within(t, patient), tab, css(".t"), page.Action{Verb: "fill", Text: "1", Before: func(f page.Found) { found = f }})
		if must(t, err); found.Password != secret {
			t.Errorf("%s: secret is %v", markup, found.Password)
		}
	}
}
