package evidence

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence/mask"
)

// exempt names every string that is never masked: identifiers, file names and fixed words.
const exempt = `
	Test.ID Test.File Test.Name Test.Suite Test.Tags Test.Browser Test.Device Place.File
	Result.Verdict Result.Signature Result.Evidence Result.FailedOn Quarantine.Until Quarantine.Signature
	Attempt.BrowserVersion Attempt.Files Attempt.PlaywrightTrace Failure.Kind Heal.Syntax Heal.Screenshot Heal.FileDigest SourcePlace.FileDigest Missing.File
	Attempt.Status Attempt.Signature Judgement.Cause Check.Cause
	Step.Status Step.Screenshot Snapshot.File Message.Kind Request.Method Request.Type Body.SHA256
	Run.ID Run.Kind Run.Version Run.Platform Run.Root Run.Commit Run.Branch Run.MergedFrom Run.Rule Shard.Suite Report.Summary`

// plant puts a secret into every string of v, followed by the name of the field that holds it.
func plant(v reflect.Value, secret, field string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(secret + "<" + field + ">")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(v.Elem(), secret, field)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(v.Index(0), secret, field)
	case reflect.Array:
		plant(v.Index(0), secret, field)
	case reflect.Interface:
		v.Set(reflect.ValueOf(secret + "<" + field + ">"))
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		plant(key, secret, field)
		plant(value, secret, field)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() {
				plant(value, secret, v.Type().Name()+"."+member.Name)
			}
		}
	default:
	}
}

func TestEveryStringIsMaskedUnlessItIsExempt(t *testing.T) {
	const secret = "x7q-4711-zz"
	var all struct {
		Report         Report
		Raw            RawData
		RunStarted     RunStarted
		AttemptStarted AttemptStarted
		AttemptEnded   AttemptEnded
		TestEnded      TestEnded
		Notice         Notice
	}
	plant(reflect.ValueOf(&all).Elem(), secret, "")
	before, _ := json.Marshal(all)
	b := openBench(t, noVideo)
	b.redactor.Add(secret)
	masked := []any{maskRawData(b.redactor, all.Raw)}
	for _, event := range []Event{all.RunStarted, all.AttemptStarted, all.AttemptEnded, all.TestEnded, all.Notice} {
		masked = append(masked, MaskEvent(b.redactor, event))
	}
	if after, _ := json.Marshal(all); string(after) != string(before) {
		t.Error("masking changed the original, which its owner still uses")
	}
	b.Close(&all.Report)
	written, _ := json.Marshal(append(masked, all.Report))
	escaped := map[string]bool{}
	for _, rest := range strings.Split(string(written), secret+`\u003c`)[1:] {
		field, _, _ := strings.Cut(rest, `\u003e`)
		escaped[field] = true
	}
	for field := range escaped {
		if !slices.Contains(strings.Fields(exempt), field) {
			t.Errorf("%s is not masked. If it can never hold a secret, add it to exempt", field)
		}
	}
	for field := range strings.FieldsSeq(exempt) {
		if !escaped[field] {
			t.Errorf("%s is masked or gone, and still listed as exempt", field)
		}
	}
}

func TestCommonPasswordsLeaveTheRecordIntact(t *testing.T) {
	for _, password := range []string{"a", "passed", "test", "finding", "FLAKY", "chromium", "attempt", "shop", "1.5", "0123456789ab"} {
		typed := finding()
		typed.Failure.Received = "got " + password
		second := pass()
		second.Number = 1
		plain := stoppedResult(Run{}, named("a test passed"), []Attempt{typed, second})
		plain.Reproduce = "retrial playwright test shop.spec.yaml:1"
		r := &mask.Redactor{}
		r.Add(password)
		got := maskResult(r, plain)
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

func TestASecretLearntLaterLeavesEarlierFiles(t *testing.T) {
	const secret = "s3cr3t-4711-pin"
	b := openBench(t, noVideo)
	leaks := func(when string) {
		for _, name := range tree(t, b.Dir()) {
			if strings.Contains(read(t, b.Dir(), name), secret) {
				t.Errorf("%s, the secret is in %s", when, name)
			}
		}
	}
	first, second := finding(), finding()
	first.Failure.Received, second.Number = secret, 1
	b.SaveAttempt(named("t"), &first, Capture{Raw: RawData{Console: []Message{{Text: "pin " + secret}}},
		Attachments: []Attachment{{Name: "log.txt", Data: []byte(secret)}}})
	b.redactor.Add(secret)
	b.SaveAttempt(named("t"), &second, Capture{})
	leaks("after the retry")
	r := b.conclude(named("t"), first, second)
	leaks("after the verdict")
	report := Report{Run: b.run(), Results: []Result{r}, Errors: []RunError{{Detail: secret}}, Notices: []string{secret}}
	b.Close(&report)
	leaks("after the run")
	if !strings.Contains(read(t, r.Evidence, "attempt-0", rawDataFile), "pin ***") {
		t.Error("the console line is gone")
	}
}

func TestACredentialThatThePageSendsIsMaskedWhereItIsRepeated(t *testing.T) {
	const bearer, session, other = "eyJhbGciOi.4711.c2lnbmVk", "9f8e7d6c5b4a39281706", "0a1b2c3d4e5f60718293"
	const all = bearer + " " + session + " " + other + " dark"
	b := openBench(t, noVideo)
	a := finding()
	a.Failure.Received = all
	b.SaveAttempt(named("t"), &a, Capture{
		Raw: RawData{Console: []Message{{Text: all}}, Requests: []Request{{
			URL:             "http://shop.test/?t=" + bearer,
			RequestHeaders:  map[string]string{"authorization": "Bearer " + bearer, "cookie": "theme=dark; sid=" + session},
			ResponseHeaders: map[string]string{"set-cookie": "theme=dark\nnext=" + other + "; Path=/"},
		}}},
		Attachments: []Attachment{{Name: "log.txt", Data: []byte(all)}},
	})
	r := b.conclude(named("t"), a)
	for _, name := range []string{metadataFile, rawDataFile, reportFile, "attempt-0/log.txt"} {
		if text := read(t, r.Evidence, name); strings.Contains(text, bearer) || !strings.Contains(text, "*** *** *** dark") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestMaskingCannotChangeAVerdict(t *testing.T) {
	b := openBench(t, noVideo)
	first, second := failure(classify.Facts{Wait: &classify.Wait{},
		Requests: []classify.Request{{Method: "GET", URL: "http://shop.test/poll/hunter2", Pending: true}}}), pass()
	second.Number, second.LeftPending = 1, first.Awaited
	b.SaveAttempt(named("t"), &first, Capture{})
	b.redactor.Add("hunter2")
	b.SaveAttempt(named("t"), &second, Capture{})
	if r := b.conclude(named("t"), first, second); r.Verdict != classify.Flaky || strings.Contains(fmt.Sprint(r), "hunter2") {
		t.Errorf("got %v", r)
	}
}

func TestASecretThatALaterTestRevealsLeavesTheWholeRun(t *testing.T) {
	const token = "9f8e7d6c_5b4a39281706"
	b := openBench(t, noVideo)
	a := finding()
	a.Failure.Message, a.Failure.Received = "got "+token, token
	b.SaveAttempt(named("first"), &a, Capture{
		Raw:         RawData{Console: []Message{{Kind: "error", Text: token}}},
		Attachments: []Attachment{{Name: "log.txt", Data: []byte(strings.Repeat(" ", maxQuickRemask) + token)}},
	})
	first := b.conclude(named("first"), a)
	if !strings.Contains(read(t, first.Evidence, rawDataFile), token) {
		t.Fatal("the token was known too early for this test to prove anything")
	}
	signIn := finding()
	reply := NewBody([]byte(`{"access_token":"` + token + `"}`))
	b.SaveAttempt(named("second"), &signIn, Capture{Raw: RawData{Requests: []Request{{ResponseBody: reply}}}})
	report := b.end(first, b.conclude(named("second"), signIn))

	wantTree(t, first.Evidence, "metadata.json raw-data.json report.md attempt-0/raw-data.json attempt-0/log.txt")
	for _, name := range tree(t, b.Dir()) {
		if strings.Contains(read(t, b.Dir(), name), "5b4a39281706") {
			t.Errorf("the token is in %s", name)
		}
	}
	if got := report.Results[0].AttemptList[0].Failure.Message; got != "got ***" {
		t.Errorf("the report says %q", got)
	}
}

func TestAToolsMessageIsMaskedInFull(t *testing.T) {
	r := &mask.Redactor{}
	r.Add("admin")
	a := Attempt{}
	a.Cause, a.Event = classify.Harness, "admin is not defined"
	got := maskResult(r, Result{Reason: "in 1 attempt, " + a.Event, AttemptList: []Attempt{a}})
	if got.Reason != "in 1 attempt, *** is not defined" || got.AttemptList[0].Event != "*** is not defined" {
		t.Errorf("got %+v", got)
	}
}
