package mask

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func knowing(secrets ...string) *Redactor {
	r := &Redactor{}
	for _, secret := range secrets {
		r.Add(secret)
	}
	return r
}

func TestMask(t *testing.T) {
	for _, c := range []struct{ name, secrets, text, want string }{
		{"plain", "hunter2", "xhunter2y hunter2", "x***y ***"},
		{"encodeURIComponent", "p@ss (w)!~", "?p=p%40ss%20(w)!~&", "?p=***&"},
		{"form", "p@ss (w)!~", "p=p%40ss+%28w%29%21%7E&", "p=***&"},
		{"lower-case hex", "pä/ss:1", "p%c3%a4%2fss%3a1", "***"},
		{"encoded twice", "p@ss word", "next=p%2540ss%2Bword", "next=***"},
		{"ASCII JSON", "pä/ss😀1", `"p\u00e4\/ss\ud83d\uDE001"`, `"***"`},
		{"JSON in JSON", `pa"ss\1`, `pa\\\"ss\\\\1`, "***"},
		{"HTML", `a<b>&'"c`, "a&lt;b&gt;&amp;&#x27;&quot;c", "***"},
		{"shell", "it's mine", `'it'\''s mine'`, "'***'"},
		{"btoa", "p@ss w0rd/é", "cEBzcyB3MHJkL+k=", "***="},
		{"Latin-1 form", "café-crème", "caf%E9-cr%E8me", "***"},
		{"cut short", "s3cr3t-4711-pin", "wait… got s3cr3t-47… s3…", "wait… got ***… s3…"},
		{"overlapping", "abc123|123xyz", "-abc123xyz-", "-***-"},
		{"one inside another", "secret1|my-secret1-key", "my-secret1-key", "***"},
		{"overlapping itself", "a1a1a1", "a1a1a1a1", "***"},
		{"short", "a", "a cat sat at a table", "*** cat sat at *** table"},
		{"short after an escape", "4711", `pin%3D4711 14711 x\n4711`, `pin%3D*** 14711 x\n***`},
		{"common word", "test", "latest testId test", "latest testId ***"},
		{"short in a script without spaces", "秘密", "これは秘密です", "これは***です"},
		{"a code inside an order's number", "123456", "123456 ORD-91234567", "*** ORD-91234567"},
		{"one box of a code", "7", "7 items", "7 items"},
		{"a card as the form sends it", "4000 0566 5566 5556", "n4000056655665556", "n***"},
		{"trimmed", "token-1\n", "token-1", "***"},
		{"blank", " |", "a b", "a b"},
		{"URL credentials", "", "GET https://ann:p@ss@shop.test/a@b", "GET https://***@shop.test/a@b"},
		{"a port is no password", "", "http://shop.test:80/@ann ssh://git@host", "http://shop.test:80/@ann ssh://git@host"},
		{"headers in a call log", "", "- Authorization: Bearer ey.J9\n- cookie: id=7; b=8\n- x-api-key: 0123456789abc",
			"- Authorization: ***\n- cookie: ***\n- x-api-key: ***"},
		{"headers in JSON", "", `{"Proxy-Authorization":"Basic YTpi","set-cookie":"id=7"}`, `{"Proxy-Authorization":"***","set-cookie":"***"}`},
		{"words that look like headers", "", "Authorization: failed. Cookie: chocolate", "Authorization: failed. Cookie: chocolate"},
	} {
		if got := knowing(strings.Split(c.secrets, "|")...).Mask(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEveryEncodingOfAnySecretIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := "k9" + rapid.StringOfN(rapid.RuneFrom([]rune("aZ7 %&+/\\\"'<>\n\té漢😀*.$=")), 3, 20, -1).Draw(t, "secret") + "Q"
		r := knowing(secret)
		inJSON, _ := json.Marshal(secret)
		quoted := strconv.Quote(secret)
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), url.QueryEscape(url.QueryEscape(secret)),
			html.EscapeString(secret), string(inJSON[1 : len(inJSON)-1]), quoted[1 : len(quoted)-1]} {
			if got := r.Mask("[" + form + "]"); got != "[***]" {
				t.Fatalf("%q became %q", form, got)
			}
		}
		for _, user := range []string{"", "a:", "an:", "ann:"} {
			for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
				encoded := encoding.EncodeToString([]byte(user + secret + "!"))
				if left := strings.ReplaceAll(r.Mask(encoded), Masked, ""); len(left) > len(user)*4/3+6 {
					t.Fatalf("%q of %q is left", left, encoded)
				}
			}
		}
	})
}

func TestOddSecrets(t *testing.T) {
	var key strings.Builder
	for i := range 1500 {
		key.WriteString(strconv.Itoa(i) + "+/\n")
	}
	for _, secret := range []string{key.String() + "end", "bad\xffbytes", "***", `\`, "((("} {
		if got := knowing(secret).Mask("< " + secret + " >"); got != "< *** >" {
			t.Errorf("%.20q became %.60q", secret, got)
		}
	}
}

func TestManyTokensAreAllRemembered(t *testing.T) {
	r := &Redactor{}
	token := func(i int) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(strconv.Itoa(i))))[:32] }
	for i := range 2*maxLearnt + 10 {
		r.remember(token(i))
	}
	for i, want := range map[int]string{2 * maxLearnt: Masked, maxLearnt + 10: Masked, 0: token(0)} {
		if got := r.Mask(token(i)); got != want {
			t.Errorf("token %d became %q", i, got)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	r := knowing("s3cr3t-4711-pin", "p@ss word", "test")
	for b.Loop() {
		r.Mask("GET https://shop.example/api/items?page=2&sort=price answered 200 in 31 ms")
	}
}
