package driver_test

import (
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"retrial/runner/internal/driver"
)

func TestTraceLeavesOutWhatMaskingCannotRead(t *testing.T) {
	for message, want := range map[string]string{
		`{"method":"Page.navigate","params":{"url":"/a"}}`:                                     `/a`,
		`{"method":"Input.dispatchKeyEvent","params":{"key":"HIDDEN"}}`:                        `dispatchKeyEvent`,
		`{"method":"input.performActions","actions":[{"type":"keyDown","value":"HIDDEN"}]}`:    `performActions`,
		`{"method":"Fetch.fulfillRequest","params":{"body":"HIDDEN","responseCode":418}}`:      `418`,
		`{"params":{"body":{"type":"base64","value":"HIDDEN"},"statusCode":418}}`:              `418`,
		`{"method":"Runtime.evaluate","expression":"HIDDEN` + strings.Repeat("x", 3000) + `"}`: `Runtime.evaluate`,
	} {
		var out strings.Builder
		driver.Trace(zerolog.New(&out).Level(zerolog.DebugLevel), "send", []byte(message))
		if out.Len() > 0 {
			t.Errorf("at the level debug it logs %s", &out)
		}
		driver.Trace(zerolog.New(&out), "send", []byte(message))
		if got := out.String(); !strings.Contains(got, want) || strings.Contains(got, "HIDDEN") {
			t.Errorf("%.80s is logged as %s", message, got)
		}
	}
}
