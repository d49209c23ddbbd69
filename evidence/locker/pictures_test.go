package locker

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"retrial/evidence"
)

func TestAFailedVisualCheckGetsASlider(t *testing.T) {
	stateDir := t.TempDir()
	run, failed := record(stateDir, 1), failing("it looks different")
	for _, name := range strings.Split("cart-actual,cart-expected,cart-diff,cart-expected,cart-actual,new-actual,photo", ",") {
		failed.Attachments = append(failed.Attachments, evidence.Attachment{Name: name + ".png", Data: picture()})
	}
	run.add("looks right", failed, failed)
	report := run.end()
	var page bytes.Buffer
	if err := writeStatic(&page, os.DirFS(evidence.RunDir(stateDir, report.Run.ID)), report, afterEachRun); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, set := range parse(t, page.Bytes()).all(".compared") {
		for _, image := range set.all("img") {
			_, file, _ := strings.Cut(image.attr("src"), "/attempt-")
			got = append(got, file)
		}
		set.one(t, "type=range")
	}
	const each = "#/cart-expected.png #/cart-actual.png #/cart-diff.png #/cart-expected%202.png #/cart-actual%202.png"
	if want := strings.ReplaceAll(each, "#", "1") + " " + strings.ReplaceAll(each, "#", "0"); strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}
