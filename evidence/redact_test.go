package evidence

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"retrial/classify"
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

func TestCommonPasswordsLeaveTheRecordIntact(t *testing.T) {
	for _, password := range []string{"a", "passed", "test", "finding", "FLAKY", "chromium", "attempt", "shop", "1"} {
		typed := finding()
		typed.Failure.Received = "got " + password
		second := pass()
		second.Number = 1
		plain := stoppedResult(Run{}, named("a test passed"), []Attempt{typed, second})
		plain.Reproduce = "retrial playwright test shop.spec.yaml:1"
		got := knowing(password).result(plain)
		if f := got.AttemptList[0].Failure; f.Received != "got ***" || f.File != "shop.spec.yaml" {
			t.Errorf("%q: the failure is %+v", password, f)
		}
		if !reflect.DeepEqual(got.Test, plain.Test) || got.Verdict != classify.Flaky || got.Reason != plain.Reason ||
			got.Reproduce != plain.Reproduce || got.AttemptList[1].Status != classify.StatusPassed ||
			got.AttemptList[0].Cause != classify.Finding || got.AttemptList[0].Checks[0] != typed.Checks[0] {
			t.Errorf("%q changed the record: %+v", password, got)
		}
	}
}

// A new text field must be either masked or named here as structure.
func TestEveryTextFieldIsMasked(t *testing.T) {
	const secret = "s3cr3t-pin"
	structure := " Test File Verdict Signature Evidence FailedOn Quarantine Status Cause BrowserVersion Files FileDigest Kind Syntax Screenshot Method Type Caps "
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			v.SetString(secret)
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case reflect.Map:
			v.Set(reflect.ValueOf(map[string]string{"referer": secret}))
		case reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() && !strings.Contains(structure, " "+field.Name+" ") {
					fill(value)
				}
			}
		}
	}
	var record struct {
		R Result
		D RawData
		E RunError
	}
	fill(reflect.ValueOf(&record).Elem())
	before, _ := json.Marshal(record)
	r := knowing(secret)
	masked, _ := json.Marshal([]any{r.result(record.R), r.rawData(record.D), r.runError(record.E)})
	if bytes.Contains(masked, []byte(secret)) {
		t.Errorf("the secret is in %s", masked)
	}
	if after, _ := json.Marshal(record); !bytes.Equal(before, after) {
		t.Error("masking changed the original, which observers may still hold")
	}
}

func TestSecretHeaders(t *testing.T) {
	for name, secret := range map[string]bool{"cookie": true, "Set-Cookie": true, "authorization": true, "proxy-authorization": true,
		"x-api-key": true, "apikey": true, "x-csrf-token": true, "content-type": false, "www-authenticate": false, "retry-after": false} {
		if got := knowing().headers(map[string]string{name: "v"})[strings.ToLower(name)]; (got == Masked) != secret {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAttachmentContent(t *testing.T) {
	r := knowing("test", "hunter2", "4711", "1")
	for data, want := range map[string]string{
		"\x1b[1mpw hunter2\n": "\x1b[1mpw ***\n",
		`{ "test": "a test", "pin": 4711, "n": 1, "t": true }`: `{ "test": "a ***", "pin": "***", "n": 1, "t": true }`,
		"{\"a\":\"hunter2\"}\n[\"hunter2\"]\n":                 "{\"a\":\"***\"}\n[\"***\"]\n",
		`[{"name":"Cookie","value":"x"},{"value":"y"}]`:        `[{"name":"Cookie","value":"***"},{"value":"y"}]`,
		`[{"name":"id","value":"x","httpOnly":true}]`:          `[{"name":"id","value":"***","httpOnly":true}]`,
		`{"cut short": "hunter2`:                               `{"cut short": "***`,
		"\x89PNG\r\n\x1a\n\x00 test":                           "\x89PNG\r\n\x1a\n\x00 test",
	} {
		if got, err := r.content([]byte(data)); err != nil || string(got) != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestATraceIsMaskedInside(t *testing.T) {
	var trace bytes.Buffer
	writer := zip.NewWriter(&trace)
	must(t, pack(writer, &zip.File{FileHeader: zip.FileHeader{Name: "0.trace"}}, []byte(`{"value":"hunter2"}`)))
	must(t, pack(writer, &zip.File{FileHeader: zip.FileHeader{Name: "frame.jpeg"}}, picture(8, 8, red)))
	must(t, writer.Close())
	masked, err := knowing("hunter2").content(trace.Bytes())
	must(t, err)
	reader, err := zip.NewReader(bytes.NewReader(masked), int64(len(masked)))
	must(t, err)
	if got := string(unpack(reader.File[0])); got != `{"value":"***"}` || !bytes.Equal(unpack(reader.File[1]), picture(8, 8, red)) {
		t.Errorf("the trace holds %q", got)
	}
}

func BenchmarkMask(b *testing.B) {
	r := knowing("s3cr3t-4711-pin", "p@ss word", "test")
	for b.Loop() {
		r.Mask("GET https://shop.example/api/items?page=2&sort=price answered 200 in 31 ms")
	}
}
