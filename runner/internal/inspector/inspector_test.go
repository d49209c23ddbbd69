package inspector

import (
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/recording"
	"retrial/specs"
)

func TestTheWindowsShareTheScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "pixels") }
		free := driver.Rectangle{Left: between(-2000, 2000), Top: between(0, 40), Width: between(1024, 3840), Height: between(600, 2160)}
		width, height := between(320, 1920), between(480, 1200)
		l := screen{free, 16, 90}.arrange(width, height)
		for _, window := range []driver.Rectangle{l.page, l.toolbar} {
			if window.Left+window.Width > free.Left+free.Width || window.Top+window.Height > free.Top+free.Height {
				t.Errorf("%+v is not on the screen", window)
			}
		}
		if l.toolbar.Left < l.page.Left+l.page.Width && l.toolbar.Top < l.page.Top+l.page.Height {
			t.Errorf("the windows overlap: %+v", l)
		}
		if hasRoom := free.Width >= width+16+columnWidth && free.Height >= height+90; l.zoom > 1 || hasRoom && l.zoom != 1 {
			t.Errorf("the zoom is %v", l.zoom)
		}
	})
}

func TestAnUploadGetsAPlaceAndReplacesNothing(t *testing.T) {
	root := t.TempDir()
	for path, content := range map[string]string{"fixtures/a.txt": "ours", "e2e/files/b.txt": "older", "node_modules/c.txt": "theirs"} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o777)
		if err := os.WriteFile(filepath.Join(root, path), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	u := uploads{root, filepath.Join(root, "e2e"), map[string][]byte{}}
	for _, c := range [][3]string{
		{"a.txt", "ours", "../fixtures/a.txt"}, {"b.txt", "newer", "files/2/b.txt"},
		{"c.txt", "theirs", "files/c.txt"}, {"c.txt", "theirs", "files/c.txt"}, {"c.txt", "other", "files/2/c.txt"},
	} {
		if got := u.pathOf(upload{c[0], []byte(c[1])}); got != c[2] {
			t.Errorf("%s with %q goes to %s, want %s", c[0], c[1], got, c[2])
		}
	}
	needed := u.neededBy([]recording.Step{{Step: specs.Step{Verb: "upload", Values: []specs.Text{{Typed: "files/2/b.txt"}, {Typed: "../fixtures/a.txt"}}}}})
	if len(needed) != 1 || string(needed[filepath.Join(root, "e2e", "files", "2", "b.txt")]) != "newer" {
		t.Errorf("the copies are %q", needed)
	}
}
