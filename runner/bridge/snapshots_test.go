package bridge

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/evidence"
)

func TestEveryStepIsKeptWithItsTarget(t *testing.T) {
	t.Setenv("SHOP_BROWSER", systemBrowser(t))
	p := newProject(t, "1.64.1", "snapshots")
	settings := p.settings()
	settings.Evidence.All, settings.Evidence.Video = true, "off"
	report := p.runWith(settings)
	equal(t, "the app and its zone", report.Run.AppURL+" "+report.Run.TimeZone, "http://shop.test Europe/Paris")

	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(resultOf(t, report, "pays").Evidence, "attempt-0", name))
		p.must(err)
		return string(data)
	}
	var raw evidence.RawData
	p.must(json.Unmarshal([]byte(read("raw-data.json")), &raw))
	click, check := raw.Steps[2], raw.Steps[3]
	contains(t, "the page at the click", read(click.Snapshot.File), "&lt;button data-retrial-target=")
	contains(t, "the picture of the click", read(click.Screenshot)[:4], "PNG")
	equal(t, "what the check saw", check.Saw, "Total 90")
	contains(t, "the page at the failure", read(raw.Snapshot.File), `<h1 data-retrial-target="">Total 90`)
	equal(t, "the PIN is in a snapshot", strings.Contains(read(raw.Snapshot.File)+read(click.Snapshot.File), password), false)
	contains(t, "the accessibility snapshot", read(evidence.FailureAriaFile), `- heading "Total 90"`)
}
