package mask

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"testing"

	"pgregory.net/rapid"
)

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAttachmentContent(t *testing.T) {
	r := knowing("test", "hunter2", "4711", "1")
	for data, want := range map[string]string{
		"\x1b[1mpw hunter2\n": "\x1b[1mpw ***\n",
		`{ "test": "a test", "pin": 4711, "n": 1, "t": true }`:                                    `{ "test": "a ***", "pin": "***", "n": 1, "t": true }`,
		"{\"a\":\"hunter2\"}\n[\"hunter2\"]\n":                                                    "{\"a\":\"***\"}\n[\"***\"]\n",
		`[{"name":"Cookie","value":"a=x"},{"value":"y"}]`:                                         `[{"name":"Cookie","value":"***"},{"value":"y"}]`,
		`[{"name":"id","value":"x81kd0","httpOnly":true}]`:                                        `[{"name":"id","value":"***","httpOnly":true}]`,
		`{"otp": 48291, "html": "<b>hunter2</b>", "log": "password='a", "b": "c'"}`:               `{"otp": "***", "html": "<b>***</b>", "log": "password='***", "b": "c'"}`,
		`{"origins":[{"localStorage":[{"name":"user","value":"{\"id\":7,\"token\":\"abc\"}"}]}]}`: `{"origins":[{"localStorage":[{"name":"user","value":"{\"id\":7,\"token\":\"***\"}"}]}]}`,
		`<input name="csrf_token" value="k3J9x0Pq"><p>k3J9x0Pq`:                                   `<input name="csrf_token" value="***"><p>***`,
		`{"cut short": "hunter2`:                                                                  `{"cut short": "***`,
		"\x89PNG\r\n\x1a\n\x00 test":                                                              "\x89PNG\r\n\x1a\n\x00 test",
	} {
		if got, err := r.File([]byte(data)); err != nil || string(got) != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestATraceIsMaskedInside(t *testing.T) {
	picture := []byte("\xff\xd8\xff\x00 hunter2")
	var trace bytes.Buffer
	writer := zip.NewWriter(&trace)
	require(t, pack(writer, &zip.File{FileHeader: zip.FileHeader{Name: "0.trace"}}, []byte(`{"value":"hunter2"}`)))
	require(t, pack(writer, &zip.File{FileHeader: zip.FileHeader{Name: "frame.jpeg"}}, picture))
	require(t, writer.Close())
	masked, err := knowing("hunter2").File(trace.Bytes())
	require(t, err)
	reader, err := zip.NewReader(bytes.NewReader(masked), int64(len(masked)))
	require(t, err)
	if got := string(unpack(reader.File[0])); got != `{"value":"***"}` || !bytes.Equal(unpack(reader.File[1]), picture) {
		t.Errorf("the trace holds %q", got)
	}
}

func TestJSONStaysValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Custom(func(t *rapid.T) (s string) {
			for _, fragment := range rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 6).Draw(t, "fragments") {
				s += fragment
			}
			return s
		})
		value := rapid.OneOf(text.AsAny(), rapid.Float64Range(-1e7, 1e7).AsAny(), rapid.Int().AsAny(), rapid.SliceOfN(text, 0, 2).AsAny())
		document, _ := json.Marshal(rapid.MapOfN(text, value, 1, 4).Draw(t, "document"))
		if masked, _ := knowing(`a"b\c1`, "4711").File(document); !json.Valid(masked) {
			t.Fatalf("%s became %s", document, masked)
		}
	})
}
