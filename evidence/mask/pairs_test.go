package mask

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	hex = "9f8e7d6c5b4a392817060a1b"
	jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmVk-X_9"
)

var marked = regexp.MustCompile(`(?s)«.*?»`)

// In each text, what must be masked stands between « and ».
func TestSecretsByNameAndShape(t *testing.T) {
	for _, text := range []string{
		"https://shop.test/cb?code=«" + hex + "»#access_token=«abc»&token_type=bearer",
		"/oauth/callback?code=«a1b2c3»&x=1", "/home?code=«Zk81»&state=xyz", "/x?api_key=«k»&page=2", "/maps?key=«Xb3kP9sLq2Vn8RtY»",
		"GET /f.png?X-Amz-Credential=«AK1234%2F2026»&X-Amz-Signature=«" + hex + "»&X-Amz-Expires=60 → 403", "/blob?sv=2026&sig=«a9%2Bb8c7d»",
		"/login?next=%2Fcb%3Faccess_token%3D«abc»%26page%3D2", "(see /x?token=«abc»).", `<a href="/x?a=1&amp;token=«abc»" class="a">`,
		"/reset-password/«" + hex + "»?lang=en", "/cart;jsessionid=«A1B2C3D4»",
		"user%5Bemail%5D=ann&user%5Bpassword%5D=«it's+mine»&password_confirmation=«x»",
		`{"user":{"refresh_token":"«abc»","name":"Ann"},"newPassword": "«a \"b\" c»","clientSecret":"«x»"}`,
		`"{\"password\":\"«a\\\"b»\",\"n\":1}"`, `{password: '«abc»', apiKey: "«d»"}`, `data-user="{&quot;token&quot;:&quot;«abc»&quot;}"`,
		"q=%7B%22password%22%3A%22«abc»%22%7D", `{"tokens":["«abc»", "«def»"],"n":["x"]}`, `{"token":{"value":"«abc»"}}`, `{"password":"«cut sho»…`,
		`{"grant_type":"authorization_code","code":"«a1b2c3d4e5»"}`, `{"card":{"number":"«4000056655665556»","cvc":"«123»"}}`,
		`{"Card number":"«4000 0566»","verificationCode":"«482913»","sessionId":"«a1b2c3»"}`,
		"--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n«abc»\r\n--b\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\nx\r\n--b--",
		"<wsse:Password>«abc»</wsse:Password>", `<input value="«a1b2c3»" type="hidden" name="_csrf">`, `<meta name="csrf-token" content="«abc»">`,
		"logged in, token: «" + hex + "», user: ann", "password: «hunter2»", "const password = '«abc»';", "DB_PASSWORD=«abc» npm start",
		"X-Session-Id: «a1b2c3d4»\nX-Vercel-Protection-Bypass: «" + hex + "»\nAuthentication: «Bearer abc»",
		"signed in as «" + jwt + "».", "cut: «eyJhbGciOiJIUzI1NiJ9.eyJzdW»…", "sent Bearer «" + hex + "»",
		"-----BEGIN RSA PRIVATE KEY-----\n«MIIB\nAb+/»\n-----END RSA PRIVATE KEY-----", "using «ghp_" + hex + "Ab12»", "paid with «4000 0566 5566 5556».",

		// What makes a report useful stays.
		"/cart?code=SAVE10", "/cart?code=SUMMER-SALE-2026&state=CA", "/coupons/check?code=" + hex, "/x?coupon_code=" + hex, "/x?code=404",
		"/orders/" + hex + "?order_id=" + hex, "/orders/confirm/" + hex, "/search?key=price&pageToken=" + hex, "order 4000056655665556 is paid",
		`{"code":"` + hex + `","orderNumber":"4000056655665556","key":"0b9f6c1e-7a52-4c0e-9d55-3f1a2b4c5d6e"}`,
		`{"errors":{"password":["is too short"],"token":"expired"},"code":"E1001","session":"active","max_tokens":500,"pass":12}`,
		`{"token":null,"password":"","showPassword":"maybe","token_type":"Bearer","passwordHint":"pet","author":"ann1990x"}`,
		"Authorization: Bearer undefined", "Unexpected token: }", "at auth.js:120:15 http://session:8080/v1", "<code>" + hex + "</code>",
		"fill {label: Password}", "input[type=password]", `- textbox "Password": hint`, "const token = tokens[0];", "if (token === 'a1')",
		"sk-learn-tutorial-for-beginners-2026-v2", `<a href="/x?token=" class="a">`, `<input type="text" name="coupon" value="SAVE10">`,
	} {
		plain, want := strings.NewReplacer("«", "", "»", "").Replace(text), marked.ReplaceAllString(text, Masked)
		if got := knowing().Mask(plain); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestWhatIsLearntIsMaskedWithoutItsName(t *testing.T) {
	named := func(name, value string) func(*Redactor) { return func(r *Redactor) { r.AddNamed(name, value) } }
	received := func(text string) func(*Redactor) { return func(r *Redactor) { r.Learn(text) } }
	sent := func(text string) func(*Redactor) { return func(r *Redactor) { r.LearnSent(text) } }
	for _, c := range []struct {
		learn          func(*Redactor)
		hidden, intact string
	}{
		{received(`{"token":"` + hex + `","id":"ORD-20260001"}`), hex, "ORD-20260001"},
		{received(`{"password":"Password","token":"Zeichen"}`), "", "Password Zeichen"},
		{received("postgres://ann:s3cr3t-pw@db/shop"), "s3cr3t-pw", "ann"},
		{sent(`{"password":"swordfish","user":"annabelle"}`), "swordfish", "annabelle"},
		{sent(`{"password":"this is my phrase"}`), "this is my phrase", ""},
		{sent("password=open+sesame%21"), "open sesame!", ""},
		{named("ADMIN_PASSWORD", "swordfish"), "swordfish", ""},
		{received(`[{"name":"a","value":"` + hex + `","httpOnly":true},{"name":"b","value":"ORD-2026-01","httpOnly":false}]`), hex, "ORD-2026-01"},
		{named("token", "swordfish"), "swordfish", ""},
		{func(r *Redactor) { r.LearnNamed("DB_PASSWORD", "postgres") }, "", "postgres"},
		{func(r *Redactor) { r.LearnNamed("DB_PASSWORD", "s3cr3t-pw") }, "s3cr3t-pw", ""},
		{named("TOKEN_URL", "/oauth/v2/token"), "", "/oauth/v2/token"},
		{named("PWD", "/home/ann/shop1"), "", "/home/ann/shop1"},
		{named("code", "Summer2026Sale10x9"), "", "Summer2026Sale10x9"},
		{named("x-api-key", "super-secret"), "super-secret", ""},
		{named("x-session-id", hex), hex, ""},
		{named("authorization", "Basic YW5uOnN3b3JkZmlzaA=="), "swordfish", ""},
		{named("cookie", "theme=solarized-dark-theme; order=ORD-2026-00012345; a=s%3A"+hex+".c2ln"), hex, "solarized-dark-theme ORD-2026-00012345"},
		{named("set-cookie", "a=1\nsid=ab12cd34; Path=/shop/v2/cart"), "ab12cd34", "/shop/v2/cart"},
	} {
		r := &Redactor{}
		c.learn(r)
		if got := r.Mask(c.hidden); c.hidden != "" && got != Masked {
			t.Errorf("%q became %q", c.hidden, got)
		}
		if got := r.Mask(c.intact); got != c.intact {
			t.Errorf("%q became %q", c.intact, got)
		}
	}
}

func TestSecretHeaders(t *testing.T) {
	for want, names := range map[string]string{
		Masked: `cookie Set-Cookie authorization proxy-authorization x-api-key apikey x-csrf-token X-Session-Id Authentication
			X-Vercel-Protection-Bypass x-amz-security-token CF-Access-Client-Secret Ocp-Apim-Subscription-Key x-hub-signature-256`,
		"v": "content-type www-authenticate retry-after x-request-id idempotency-key access-control-allow-credentials x-order-id",
	} {
		for name := range strings.FieldsSeq(names) {
			value := "v"
			if strings.HasSuffix(name, "-credentials") {
				value = "true"
			}
			if got := Record(knowing(), map[string]string{name: value})[name]; (got == Masked) != (want == Masked) {
				t.Errorf("%s: %q", name, got)
			}
		}
	}
}

var fragments = []string{
	"password", "token", "otp", "code", "value", "name", "cookie", "Bearer ", "=", ":", ": ", "%3D", "%22", `"`, "'", `\`, "&", "?", "<", ">", "</",
	"{", "}", "[", "]", ",", " ", "\n", "…", "é", "4711", "a1b2c3d4e5", `a"b\c1`, jwt, "://", "@", "form-data; ",
}

func TestAnyTextCanBeMaskedAndLearnt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 30).Draw(t, "fragments"), "")
		r := knowing("a1b2c3d4e5")
		r.LearnSent(text)
		if got := r.Mask(text); strings.Contains(got, "a1b2c3d4e5") {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func BenchmarkLearnAReply(b *testing.B) {
	var reply strings.Builder
	for i := range 500 {
		fmt.Fprintf(&reply, `{"id":%d,"title":"A blue kettle","createdAt":"2026-03-01T12:00:00Z","image":"https://shop.test/%[1]d.png"},`, i)
	}
	r := knowing()
	b.SetBytes(int64(reply.Len()))
	for b.Loop() {
		r.Learn(reply.String())
	}
}
