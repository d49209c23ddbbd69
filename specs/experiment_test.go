package specs

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func loadExperimentText(t *testing.T, text string) (Experiment, error) {
	file := filepath.Join(t.TempDir(), "e.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadExperiment(file)
}

func TestAnExperimentReadsBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"${HOME}", "a: #b", "“x”", "null", "a\u00a0b", `{"a": 'b'}`})).
			Filter(func(s string) bool { return strings.TrimSpace(s) != "" }).Draw(rt, "text")
		name := TestName{File: "e2e/cart.spec.ts", Name: text, Browser: "chromium", Device: "phone"}
		step, request := Event{StepEvent, text, 2}, Event{RequestEvent, "GET /" + text, 0}
		want := Experiment{
			Note: text, Test: name, Cause: "early-step", After: []TestName{name, name}, From: step,
			Holds: []Hold{
				{Event: request, For: 1200 * time.Millisecond, Until: step, BeforeSending: true},
				{Event: Event{TimerEvent, text, 1}, For: 61 * time.Second},
			},
			Pauses:   []Pause{{Step: step, Until: Event{AnimationEvent, text, 0}, Run: []TestName{name}, For: time.Millisecond}},
			Replies:  []Reply{{Request: request, Status: 500, ContentType: "text/plain", Body: text}, {Request: request, Abort: true}},
			MathSeed: 7, CryptoSeed: unbounded, Clock: time.Date(2030, 1, 31, 23, 59, 58, 250e6, time.UTC), CPU: 4,
		}
		got, err := loadExperimentText(t, want.Source())
		if got.Note = want.Note; err != nil || !reflect.DeepEqual(got, want) {
			rt.Fatalf("%s\ngave %+v, %v", want.Source(), got, err)
		}
	})
}

func TestAnExperimentSavedOnWindowsIsTheSame(t *testing.T) {
	want := Experiment{Test: TestName{File: "e2e/a.spec.yaml", Name: "pays"}, CPU: 4}
	got, err := loadExperimentText(t, "\ufeffVersion: 1\r\ntest: {file: '.\\e2e\\a.spec.yaml', name: pays}\r\nCPU: 4\r\n")
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesInAnExperimentHaveAPlaceAndAFix(t *testing.T) {
	const head = "test: {file: a.spec.yaml, name: pays}\n"
	for text, want := range map[string]string{
		"":                                    `:1:1: this file has no test`,
		"version: 2\n" + head:                 `:1:10: this file is in format 2[\s\S]*install a newer retrial`,
		"tests: []\n":                         `this is a spec, not an experiment`,
		"cpu: 4\n":                            `this file has no test[\s\S]*write: test: \{file`,
		head + "hodl: []\n":                   `:2:1: unknown key "hodl"[\s\S]*did you mean hold\?`,
		head + "hold: {request: GET /a}\n":    `:2:7: this hold does not say how long`,
		head + "hold: {for: 1s}\n":            `does not say what it is about[\s\S]*request: GET /api/cart`,
		head + "hold: {request: /a, for: 1s}": `:2:17: "/a" is not a method and a path`,
		head + "pause: {step: goto /}\n":      `this pause does not say how long`,
		head + "reply: {request: GET /a}\n":   `this reply has no status`,
		head + "clock: midnight\n":            `:2:8: "midnight" is not a date[\s\S]*2030-01-31T23:59:58Z`,
		head + "cpu: 1000\n":                  `from 2 to 100`,
		head + "hold: {timer: a, request: b}": `names both a request and a timer`,
		head + "seed: {random: 1, crypto: 2}": `did you mean Math.random\?`,
	} {
		if _, err := loadExperimentText(t, text); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}
