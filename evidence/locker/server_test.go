package locker

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retrial/evidence"
	"retrial/evidence/history"
)

// app is a state folder and the Locker over it.
type app struct {
	testing.TB
	dir     string
	handler http.Handler
}

const token = "the-token"

func newApp(t testing.TB) app {
	dir := filepath.Join(t.TempDir(), "state")
	return app{t, dir, Handler(dir, token)}
}

func (a app) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a app) remember(reports ...evidence.Report) {
	a.Helper()
	db, err := history.Open(a.dir)
	a.must(err)
	for _, report := range reports {
		_, err = db.Add(report)
		a.must(err)
	}
	a.must(db.Close())
}

func (a app) do(method, target string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, target, nil)
	r.Host = "localhost:7070"
	r.Header.Set("Authorization", "Bearer "+token)
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	if host, set := r.Header["Host"]; set {
		r.Host = host[0]
	}
	w := httptest.NewRecorder()
	a.handler.ServeHTTP(w, r)
	return w
}

func (a app) get(target string, status int) []byte {
	a.Helper()
	w := a.do("GET", target)
	if w.Code != status {
		a.Fatalf("%s answered %d, want %d: %.1000s", target, w.Code, status, parse(a, w.Body.Bytes()).text())
	}
	return w.Body.Bytes()
}

func (a app) page(target string) node {
	a.Helper()
	return parse(a, a.get(target, http.StatusOK))
}

// withFiles gives a run whose one test has these attachments, and the link to its attempt's folder.
func withFiles(t *testing.T, names ...string) (a app, attemptDir, link string) {
	a = newApp(t)
	r, failed := record(a.dir, 1), failing("wrong total")
	for _, name := range names {
		failed.Attachments = append(failed.Attachments, evidence.Attachment{Name: name, Data: []byte("<script>0123456789</script>")})
	}
	result := r.add("coupon #1 100%", failed)
	a.remember(r.end())
	return a, filepath.Join(result.Evidence, "attempt-0"), "/files/run-0001/" + escapePath(folderName(*result)) + "/attempt-0/"
}

func TestOnlyLoopbackHostsAreAnswered(t *testing.T) {
	a, _, link := withFiles(t)
	for host, want := range map[string]int{
		"localhost": 200, "LocalHost:1": 200, "127.0.0.1:9": 200, "[::1]:7070": 200, "[::1]": 200,
		"shop.test": 403, "localhost.shop.test:7070": 403, "127.0.0.1.shop.test": 403, "192.0.2.1:7070": 403, "0.0.0.0": 403, "": 403,
	} {
		for _, target := range []string{"/", link + "screenshot.png"} {
			if got := a.do("GET", target, "Host", host).Code; got != want {
				t.Errorf("Host %q: %s answered %d, want %d", host, target, got, want)
			}
		}
	}
}

func TestOnlyTheTokenLetsIn(t *testing.T) {
	a, _, link := withFiles(t)
	test := resultHref("run-0001", testNamed("coupon #1 100%"))
	for _, target := range []string{"/", "/risk", "/nothing", test, test + "/export.zip", link + "screenshot.png"} {
		for _, wrong := range [][]string{{"", "Authorization", ""}, {"?token=", "Authorization", "Bearer "},
			{"?token=the", "Authorization", "Bearer other"}, {"", "Authorization", "", "Cookie", "retrial-locker-7070=other"}} {
			w := a.do("GET", target+wrong[0], wrong[1:]...)
			if w.Code != http.StatusUnauthorized || strings.Contains(w.Body.String(), "coupon") || w.Header().Get("Set-Cookie") != "" {
				t.Errorf("%s with %q answered %d: %.200s", target, wrong, w.Code, w.Body)
			}
		}
	}
	w := a.do("GET", "/runs/run-0001?q=coupon&token="+token, "Authorization", "")
	if w.Code != http.StatusOK || strings.Contains(w.Body.String(), token) {
		t.Fatalf("the link answered %d, or its token is in the page", w.Code)
	}
	cookie, _, _ := strings.Cut(w.Header().Get("Set-Cookie"), ";")
	if got := a.do("GET", link+"screenshot.png", "Authorization", "", "Cookie", cookie).Code; got != http.StatusOK {
		t.Errorf("with the cookie %s, a file answered %d", cookie, got)
	}
}

func TestOnlyReadingMethodsAreAnswered(t *testing.T) {
	a := newApp(t)
	for method, want := range map[string]int{"HEAD": 200, "POST": 405, "PUT": 405, "DELETE": 405, "OPTIONS": 405} {
		if got := a.do(method, "/").Code; got != want {
			t.Errorf("%s answered %d, want %d", method, got, want)
		}
	}
}

func TestNothingOutsideTheRunsIsServed(t *testing.T) {
	a, attemptDir, link := withFiles(t)
	const private = "not for the Locker"
	outside := record(t.TempDir(), 2)
	outside.add(private, failing(private))
	outside.end()
	secret := filepath.Join(a.dir, "secret.txt")
	a.must(os.WriteFile(secret, []byte(private), 0o600))
	a.must(os.Symlink(secret, filepath.Join(attemptDir, "absolute.txt")))
	a.must(os.Symlink("../../../../secret.txt", filepath.Join(attemptDir, "relative.txt")))
	a.must(os.Symlink(outside.Dir(), filepath.Join(a.dir, "runs", "linked")))
	a.must(os.Remove(filepath.Join(attemptDir, "../report.md")))
	a.must(os.Symlink(secret, filepath.Join(attemptDir, "../report.md")))
	half := record(a.dir, 3)
	half.end()
	a.must(os.Remove(filepath.Join(half.Dir(), "results.json")))
	a.must(os.Symlink(filepath.Join(outside.Dir(), "results.json"), filepath.Join(half.Dir(), "results.json")))

	for _, target := range []string{
		link + "absolute.txt", link + "relative.txt", link, "/files/", "/files/../secret.txt", "/files/%2e%2e/secret.txt",
		"/files/..%2fsecret.txt", "/files/..%5csecret.txt", "/files/" + strings.ReplaceAll(secret, "/", "%2f"), "/files/%2e%2e/history.db",
		"/files/linked/results.json", "/runs/linked", "/runs/run-0003", "/runs/" + strings.ReplaceAll(outside.Dir(), "/", "%2f"),
	} {
		if w := a.do("GET", target); w.Code == http.StatusOK || strings.Contains(w.Body.String(), private) {
			t.Errorf("%s answered %d: %.200s", target, w.Code, w.Body)
		}
	}
	test := resultHref("run-0001", testNamed("coupon #1 100%"))
	pages := [][]byte{a.get("/", 200), a.get(test, 200)}
	for _, content := range slices.AppendSeq(pages, maps.Values(unzip(t, a.get(test+"/export.zip", 200)))) {
		if bytes.Contains(content, []byte(private)) {
			t.Errorf("a link was followed into: %.200s", content)
		}
	}
}

func TestFilesFromPagesStayInert(t *testing.T) {
	a, attemptDir, link := withFiles(t, "bill.html", "logo.SVG", "feed.xml", "code.js", "no-extension", "fake.png", "notes.txt")
	for name, contentType := range map[string]string{
		"bill.html": "", "logo.SVG": "", "feed.xml": "", "code.js": "", "no-extension": "",
		"fake.png": "image/png", "notes.txt": "text/plain; charset=utf-8",
	} {
		h := a.do("GET", link+name).Header()
		download := strings.HasPrefix(h.Get("Content-Disposition"), "attachment") && h.Get("Content-Type") == "application/octet-stream"
		if !download && h.Get("Content-Type") != contentType || h.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.HasPrefix(h.Get("Content-Security-Policy"), "sandbox; default-src 'none'") {
			t.Errorf("%s is served with %v", name, h)
		}
	}
	a.must(os.WriteFile(filepath.Join(attemptDir, "video.html"), nil, 0o600))
	if policy := a.do("GET", link+"video.html").Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "sandbox allow-scripts; default-src 'none'") {
		t.Errorf("the player's policy is %q", policy)
	}
}

func TestVideoIsServedInRanges(t *testing.T) {
	a, _, link := withFiles(t, "clip.webm")
	w := a.do("GET", link+"clip.webm", "Range", "bytes=10-13")
	if w.Code != http.StatusPartialContent || w.Body.String() != "2345" || w.Header().Get("Content-Type") != "video/webm" {
		t.Errorf("got %d %q %v", w.Code, w.Body, w.Header())
	}
}

func unzip(t *testing.T, data []byte) map[string][]byte {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, file := range archive.File {
		if files[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestExportHoldsTheFilesAndAPageThatLinksToThem(t *testing.T) {
	a, _, _ := withFiles(t, "bill.pdf")
	w := a.do("GET", a.page(resultHref("run-0001", testNamed("coupon #1 100%"))).one(t, ".title").one(t, "a").attr("href"))
	if got := w.Header().Get("Content-Disposition"); !strings.HasSuffix(strings.Trim(got, `"`), "-chromium-desktop-BREACHED.zip") {
		t.Errorf("the zip is offered as %s", got)
	}
	files := unzip(t, w.Body.Bytes())
	want := []string{"SHA256SUMS", "attempt-0/bill.pdf", "attempt-0/network.har", "attempt-0/raw-data.json", "attempt-0/screenshot.png",
		"index.html", "metadata.json", "raw-data.json", "report.md", "screenshot.png"}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
		t.Errorf("the zip holds %q, want %q", got, want)
	}
	page := parse(t, files["index.html"]).one(t, "main")
	page.shows(t, "coupon #1 100%", "wrong total", "Click Apply")
	page.one(t, "src=attempt-0/screenshot.png")
	for _, link := range page.all("a") {
		if files[link.attr("href")] == nil {
			t.Errorf("the link %s leads out of the zip", link.attr("href"))
		}
	}
}

func TestBrowsingChangesNothing(t *testing.T) {
	a := withPast(t)
	snapshot := func() (files []string) {
		a.must(filepath.Walk(a.dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				files = append(files, path+" "+info.ModTime().String())
			}
			return err
		}))
		return files
	}
	before := snapshot()
	for _, target := range append(sections, "/runs/run-0006", resultHref("run-0006", testNamed("coupon"))) {
		a.page(target)
	}
	if after := snapshot(); !slices.Equal(before, after) {
		t.Errorf("the state folder went from %q to %q", before, after)
	}
}
