package healing

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

const testID = "shop.spec.yaml › applies a coupon"

var chromium, firefox, phone = Viewer{"chromium", "desktop"}, Viewer{"firefox", "desktop"}, Viewer{"chromium", "Pixel 9"}

func noSecret(string) bool { return false }

func targets(e Element) []Target {
	return []Target{{Key: "k", Locator: `{css: "#apply"}`, Fingerprint: Fingerprint{cart, e, list(button("Empty", "empty"))}}}
}

// save is one run's worth of saving. It returns the file's text.
func save(t rapid.TB, dir string, viewer Viewer, seen []Target) []byte {
	t.Helper()
	if err := NewStore(dir, "").Save(testID, viewer, seen, noSecret); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(NewStore(dir, "").path(testID))
	return text
}

func TestUnchangedPageLeavesTheFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := NewStore(dir, "").path(testID)
	// As git may check it out on Windows.
	first := bytes.ReplaceAll(save(t, dir, firefox, targets(button("Inbox 3", "xkqzt"))), []byte("\n"), []byte("\r\n"))
	if err := os.WriteFile(path, first, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, viewer := range []Viewer{firefox, chromium, phone} {
		if again := save(t, dir, viewer, targets(button("Inbox 12", "bwmpl", func(e *Element) { e.Box[0] += 20 }))); !bytes.Equal(first, again) {
			t.Errorf("%v changed the file:\n%s", viewer, again)
		}
	}
	if changed := save(t, dir, firefox, targets(button("Mail", "xkqzt"))); bytes.Contains(changed, []byte("Inbox")) {
		t.Errorf("the old name is still there:\n%s", changed)
	}
	if save(t, dir, firefox, nil) != nil {
		t.Error("a test with no actions keeps its file")
	}
}

func TestSurroundingsAreStoredOnceTwoRunsAgree(t *testing.T) {
	dir, notes := t.TempDir(), t.TempDir()
	for i, run := range []struct {
		heading, record, stored string
	}{{"Otter", "Ann", "Otter"}, {"Heron", "Bob", "Otter"}, {"Stoat", "Cy", "Otter"}, {"Stoat", "Di", "Otter"}, {"Stoat", "Di", "Stoat"}} {
		store := NewStore(dir, notes)
		for range 2 { // a repeat within a run is no second run
			if err := store.Save(testID, chromium, targets(button("Open "+run.record, "", under(run.heading), row(run.record))), noSecret); err != nil {
				t.Fatal(err)
			}
		}
		if found, _ := NewStore(dir, notes).Load(testID, chromium); found["k"].Element.section() != run.stored {
			t.Errorf("run %d: got %+v, want it under %s", i, found["k"].Element, run.stored)
		}
	}
}

func TestViewersAreKeptApartOnlyWhereThePageDiffers(t *testing.T) {
	seen := map[Viewer]Element{chromium: button("Apply", "apply"), firefox: button("Apply", "apply", second), phone: button("OK", "apply")}
	var first []byte
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		store := NewStore(dir, "")
		for _, viewer := range rapid.Permutation([]Viewer{chromium, firefox, phone}).Draw(r, "order") {
			if err := store.Save(testID, viewer, targets(seen[viewer]), noSecret); err != nil {
				r.Fatal(err)
			}
		}
		text, _ := os.ReadFile(store.path(testID))
		if first == nil {
			first = text
		}
		if !bytes.Equal(text, first) || bytes.Count(text, []byte(`"element"`)) != 2 {
			r.Fatalf("want two entries, the same in any order:\n%s\n%s", first, text)
		}
		for viewer, name := range map[Viewer]string{firefox: "Apply", phone: "OK", {"webkit", "Pixel 9"}: "OK", {"webkit", "desktop"}: "Apply"} {
			if found, err := NewStore(dir, "").Load(testID, viewer); err != nil || found["k"].Element.Name != name {
				r.Fatalf("%v got %+v, %v", viewer, found, err)
			}
		}
	})
}

func TestARunDoesNotHealFromItsOwnFingerprints(t *testing.T) {
	store := NewStore(t.TempDir(), "")
	if err := store.Save(testID, chromium, targets(button("Apply", "apply")), noSecret); err != nil {
		t.Fatal(err)
	}
	if found, err := store.Load(testID, firefox); len(found) != 0 || err != nil {
		t.Errorf("got %v, %v: the verdict would depend on which browser finished first", found, err)
	}
}

// Stores share nothing but the folder, as processes do.
func TestStoresAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			if err := NewStore(dir, "").Save(testID, Viewer{"chromium", fmt.Sprint(i)}, targets(button(strings.Repeat("a", i+1), "")), noSecret); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	entries, err := NewStore(dir, "").read(testID)
	if files, _ := os.ReadDir(dir); len(entries) != 8 || len(files) != 1 || err != nil {
		t.Errorf("got %d entries in %v, %v", len(entries), files, err)
	}
}

func TestBadFiles(t *testing.T) {
	for text, newer := range map[string]bool{
		"": false, "null": false, "\x00\xff": false, `{"version": 1, "targets": [{}]}`: false,
		"{\n<<<<<<< ours\n\"version\": 1\n=======\n\"version\": 1\n>>>>>>> theirs\n}": false,
		"{\n<<<<<<< ours\n\"version\": 1\n=======\n\"version\": 2\n>>>>>>> theirs\n}": true,
		`{"version": 2, "targets": "another shape"}`:                                  true,
	} {
		store := NewStore(t.TempDir(), "")
		if err := os.WriteFile(store.path(testID), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if found, err := store.Load(testID, chromium); len(found) > 0 || err == nil || !strings.Contains(err.Error(), "applies-a-coupon") {
			t.Errorf("%q: Load gave %v, %v", text, found, err)
		}
		err := store.Save(testID, chromium, targets(button("Apply", "apply")), noSecret)
		after, _ := os.ReadFile(store.path(testID))
		if (err != nil) != newer || (string(after) == text) != newer {
			t.Errorf("%q: Save gave %v, and left %q", text, err, after)
		}
	}
}

func TestAnyTestAndTextSurvive(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		test := rapid.SampledFrom([]string{"", "../", "CON", strings.Repeat("結帳", 200)}).Draw(t, "prefix") + rapid.String().Draw(t, "test")
		name := `"version": 9 ` + rapid.String().Draw(t, "name")
		store := NewStore(dir, "")
		defer os.Remove(store.path(test))
		if err := store.Save(test, chromium, targets(button(name, "")), noSecret); err != nil || filepath.Dir(store.path(test)) != dir {
			t.Fatal(store.path(test), err)
		}
		if found, err := NewStore(dir, "").Load(test, chromium); err != nil || found["k"].Element.Name != name {
			t.Fatal(found, err)
		}
	})
}
