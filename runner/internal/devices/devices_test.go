package devices

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"retrial/specs"
)

var custom = map[string]specs.Device{"Shop kiosk": {Width: 1080, Height: 1920, Touch: true}, "laptop": {Width: 1500, Height: 950}}

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		typed, name   string
		width, height int
		touch         bool
	}{
		{"", "desktop", 1280, 720, false},
		{" Desktop ", "desktop", 1280, 720, false},
		{"iphone-15-pro", "iPhone 15 Pro", 393, 659, true},
		{"PIXEL_7 Landscape", "Pixel 7 landscape", 863, 360, true},
		{"ipad gen 11", "iPad (gen 11)", 656, 944, true},
		{"phone", "phone", 402, 681, true},
		{"tablet landscape", "tablet landscape", 1194, 834, true},
		{"1440 × 900", "1440x900", 1440, 900, false},
		{"shop-kiosk", "Shop kiosk", 1080, 1920, true},
		{"Laptop", "laptop", 1500, 950, false},
	} {
		name, o, err := Lookup(c.typed, "chromium", custom)
		if err != nil || name != c.name || o.Width != c.width || o.Height != c.height || o.Touch != c.touch || o.Scale == 0 {
			t.Errorf("Lookup(%q) = %q, %+v, %v", c.typed, name, o, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for typed, want := range map[string]string{
		"iphnoe 15":                `did you mean "iPhone 15"?`,
		"pixel":                    `did you mean "Pixel 9"?`,
		"shop kiosc":               `did you mean "Shop kiosk"?`,
		"toaster":                  `"toaster": use a name from`,
		"0x900":                    "from 100 to 10000",
		"99999999999999999999x900": "from 100 to 10000",
	} {
		if _, _, err := Lookup(typed, "chromium", custom); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Lookup(%q): %v, want %s", typed, err, want)
		}
	}
}

func TestEveryNameFindsItself(t *testing.T) {
	for name := range BuiltIn() {
		if got, _, err := Lookup(name, "firefox", nil); got != name {
			t.Errorf("Lookup(%q) = %q, %v", name, got, err)
		}
	}
}

func TestUserAgentFollowsTheBrowser(t *testing.T) {
	for _, c := range [][3]string{
		{"Pixel 9", "chromium", "Chrome/"}, {"Pixel 9", "firefox", "Firefox/"}, {"phone", "firefox", "iPhone"},
	} {
		if _, o, _ := Lookup(c[0], c[1], nil); !strings.Contains(o.UserAgent, c[2]) {
			t.Errorf("%s on %s: %q", c[0], c[1], o.UserAgent)
		}
	}
}

func TestSizesAgreeWithPlaywright(t *testing.T) {
	node := exec.Command("node", "-p", `JSON.stringify(require("playwright-core").devices)`)
	node.Dir = "../../../.cache/playwright-1.64.1"
	output, err := node.Output()
	if err != nil {
		t.Fatalf("run make setup: %v", err)
	}
	var theirs map[string]struct {
		Viewport           struct{ Width, Height int }
		DeviceScaleFactor  float64
		IsMobile, HasTouch bool
	}
	if err := json.Unmarshal(output, &theirs); err != nil {
		t.Fatal(err)
	}
	for _, m := range catalog {
		if m.family == desktop {
			continue
		}
		for _, d := range m.forms(m.name, "") {
			o, want := d.options, theirs[d.name]
			if o.Width != want.Viewport.Width || o.Height != want.Viewport.Height ||
				o.Scale != want.DeviceScaleFactor || o.Mobile != want.IsMobile || o.Touch != want.HasTouch {
				t.Errorf("%s is %+v, and in Playwright %+v", d.name, o, want)
			}
		}
	}
}
