package locker

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retrial/evidence"
)

func static(t testing.TB, r *recording) []byte {
	t.Helper()
	if err := WriteStatic(r.Dir(), r.end()); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(r.Dir(), "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func viewOf(t *testing.T, page node, name string) node {
	t.Helper()
	return page.one(t, "id=t-"+slug(testNamed(name)))
}

func TestStaticListsWorstFirstAndGroupsBySignature(t *testing.T) {
	r := record(t.TempDir(), 1)
	r.add("clean", passing())
	r.add("flaky", failing("slow total"), passing())
	r.add("broken", failing("wrong total"))
	r.add("broken too", failing("wrong total"))
	page := parse(t, static(t, r))

	page.one(t, "id=run").one(t, "h1").shows(t, "2 broken, 1 flaky, 1 passed")
	if got, want := page.one(t, "id=results").rows(), []string{"broken", "broken too", "flaky", "clean"}; !slices.Equal(got, want) {
		t.Errorf("results are %q, want %q", got, want)
	}
	if got, want := page.one(t, "id=overview").rows(), []string{"wrong total", "slow total"}; !slices.Equal(got, want) {
		t.Errorf("groups are %q, want %q", got, want)
	}
	page.one(t, "id=results").one(t, "href=#clean").shows(t, "clean")
	page.one(t, "id=clean").shows(t, "--evidence all")
}

func TestStaticLinksWorkAfterAMove(t *testing.T) {
	r := record(t.TempDir(), 1)
	for _, name := range []string{"100% of #1 [a]?", "購入 & café", "javascript:alert(1)", "a%20b+c;d", hostile} {
		a := failing("wrong total")
		a.Attachments = []evidence.Attachment{{Name: "bill #1 50%.pdf", Data: []byte("%PDF")}}
		r.add(name, a, a)
	}
	page := parse(t, static(t, r))
	moved := filepath.Join(t.TempDir(), "artifact #2")
	if err := os.Rename(r.Dir(), moved); err != nil {
		t.Fatal(err)
	}
	files := 0
	for _, e := range page.one(t, "main").all("*") {
		address, err := url.Parse(e.attr("href") + e.attr("src"))
		switch {
		case err != nil || address.IsAbs() || strings.HasPrefix(address.Path, "/"):
			t.Errorf("<%s %v> is no relative link: %v", e.Data, e.Attr, err)
		case address.Path != "":
			files++
			if _, err := os.Stat(filepath.Join(moved, address.Path)); err != nil {
				t.Error(err)
			}
		case address.Fragment != "":
			page.one(t, "id="+address.Fragment)
		}
	}
	// Each test has two top files, and each attempt a linked screenshot, its raw data, its HAR and the attachment.
	if want := 5 * (2 + 2*5); files != want {
		t.Errorf("%d links to files, want %d", files, want)
	}
}

func TestStaticNamesNoFolderOfTheMachine(t *testing.T) {
	state := t.TempDir()
	r := record(state, 1)
	r.report.Run.Root = state
	r.add("flaky", failing("wrong total"), passing())
	if strings.Contains(string(static(t, r)), state) {
		t.Errorf("the page names %s", state)
	}
}

func manyFailures(t testing.TB, tests int) *recording {
	t.Helper()
	r := record(t.TempDir(), 1)
	a := failing("the shop is down")
	for i := range 200 {
		a.Raw.Console = append(a.Raw.Console, evidence.Message{Kind: "log", Text: fmt.Sprint(i, strings.Repeat(" noise", 200))})
	}
	first := *r.add("test 0", a, a, a)
	for i := 1; i < tests-1; i++ {
		first.Test = testNamed(fmt.Sprint("test ", i))
		r.report.Results = append(r.report.Results, first)
	}
	r.add("the odd one", failing("another failure"))
	return r
}

func TestStaticStaysSmallAndKeepsEachSignatureWhole(t *testing.T) {
	data := static(t, manyFailures(t, 1000))
	if len(data) > 8<<20 {
		t.Errorf("index.html has %d bytes", len(data))
	}
	page := parse(t, data)
	if rows := page.one(t, "id=results").rows(); len(rows) != 1000 {
		t.Errorf("%d rows, want 1000", len(rows))
	}
	viewOf(t, page, "test 0").shows(t, "199 noise", "140 more in raw-data.json")
	viewOf(t, page, "the odd one").shows(t, "Click Apply")
	viewOf(t, page, "test 200").shows(t, "the shop is down", "left out to keep this file small")
	page.one(t, "id=results").all("href=#left-out")[0].shows(t, "test")
}

func TestStaticOfARunWithoutTests(t *testing.T) {
	r := record(t.TempDir(), 1)
	r.report.Errors = []evidence.RunError{{Message: "the web server did not start", Detail: hostile, ExitCode: 3}}
	page := parse(t, static(t, r))
	page.shows(t, "No test ran", "the web server did not start", hostile, "exit code 3")
	page.inert(t)
}

func TestStaticSaysWhyItCannotWrite(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "gone")
	if err := WriteStatic(dir, evidence.Report{}); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("got %v, want an error that names the folder", err)
	}
}

func BenchmarkWriteStatic(b *testing.B) {
	green := func(tests int) *recording {
		r := record(b.TempDir(), 1)
		for i := range tests {
			r.add(fmt.Sprint("test ", i), passing())
		}
		return r
	}
	for _, c := range []struct {
		name string
		run  *recording
	}{{"green-10", green(10)}, {"green-1000", green(1000)}, {"failed-1000", manyFailures(b, 1000)}} {
		report := c.run.end()
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := WriteStatic(c.run.Dir(), report); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
