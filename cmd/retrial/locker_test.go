package main

import (
	"archive/zip"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"retrial/classify"
)

// lockerSubject is a shop whose first price is an error, and whose invoice is a page with a script.
func lockerSubject(t *testing.T) string {
	var prices atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata/locker/subject")))
	mux.HandleFunc("/price", func(w http.ResponseWriter, _ *http.Request) {
		if prices.Add(1) == 1 {
			http.Error(w, "no price", http.StatusInternalServerError)
			return
		}
		_, _ = io.WriteString(w, "90")
	})
	mux.HandleFunc("/invoice.html", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<script>document.title = 'ran'</script>")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func startLocker(w *workspace, args ...string) (locker *invocation, address string) {
	locker = w.start(append([]string{"locker", "--port=0"}, args...)...)
	locker.awaitOutput("Ctrl-C", 1)
	return locker, regexp.MustCompile(`http://127\.0\.0\.1:\d+/\?token=\w+`).FindString(locker.output())
}

func TestLockerOnRealEvidence(t *testing.T) {
	specs := repositoryPath(t, "cmd/retrial/testdata/locker")
	w := newWorkspace(t, map[string]string{"broken/ffmpeg": "#!/bin/sh\nexit 1\n"})
	w.write("shop.spec.yaml", w.read(specs, "subject/shop.spec.yaml"))
	patient := []string{"--step-timeout=30s", "--timeout=3m", "--heal=off"}
	shop := append([]string{"--base-url", lockerSubject(t)}, patient...)
	first := w.run(1, shop...)
	flaky := first.result("shows #1 [of 2] 100% 価格", classify.Flaky)
	runID := first.report().Run.ID
	w.env = []string{"PATH=" + filepath.Join(w.dir, "broken") + string(os.PathListSeparator) + os.Getenv("PATH")}
	second := w.run(1, append(shop, "--grep=greets")...).report().Run.ID

	t.Run("in a browser", func(t *testing.T) {
		artifact := filepath.Join(t.TempDir(), "artifact #2 [100%] 証拠")
		if err := os.CopyFS(artifact, os.DirFS(filepath.Join(w.dir, ".retrial/runs", runID))); err != nil {
			t.Fatal(err)
		}
		static := url.URL{Scheme: "file", Path: filepath.Join(artifact, "index.html")}
		fallback := url.URL{Scheme: "file", Path: filepath.Join(w.dir, ".retrial/runs", second, "index.html")}
		_, link := startLocker(w)
		address, token, _ := strings.Cut(link, "?")
		reader := newWorkspace(t, map[string]string{
			"pages.spec.yaml": w.read(specs, "pages.spec.yaml"), "app.spec.yaml": w.read(specs, "app.spec.yaml"),
		})
		reader.env = []string{"ENTER=" + token, "LIVE=" + address + "runs/" + runID + "?" + token, "STATIC=" + static.String(), "FALLBACK=" + fallback.String()}
		flags := append([]string{"--base-url", address, "--retries=0"}, patient...)
		reader.run(0, flags...).prints("13 SECURE")
		reader.run(0, append(flags, "--tag=firefox", "--browser=firefox")...).prints("3 SECURE")
		reader.run(0, append(flags, "--tag=phone", "--device=Pixel 7")...).prints("1 SECURE")
	})

	t.Run("export", func(t *testing.T) {
		w := &workspace{t: t, dir: w.dir, limit: hangLimit}
		holds := func(file, name, text string) {
			t.Helper()
			archive, err := zip.OpenReader(filepath.Join(w.dir, file))
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			if data, err := fs.ReadFile(archive, name); err != nil || !strings.Contains(string(data), text) {
				t.Errorf("%s in %s lacks %q: %v", name, file, text, err)
			}
		}
		written := strings.Trim(strings.TrimPrefix(w.retrial(0, "locker", "export").output(), "wrote "), "'\n")
		holds(written, "index.html", `data-src="attempt-0/video.html"`)
		w.retrial(2, "locker", "export").prints("exists already", "--output")

		w.retrial(0, "locker", "export", "--run", runID, "FLAKY", "shows", "-o", "words.zip")
		holds("words.zip", "attempt-1/raw-data.json", "/price")
		w.retrial(0, "locker", "export", flaky.Evidence, "-o", "new/folder.zip")
		holds("new/folder.zip", "index.html", "answered 500")
		w.write("piped.zip", w.retrial(0, "locker", "export", "-o", "-").output())
		holds("piped.zip", "report.md", "greets")

		w.retrial(0, "locker", "export", "--run", runID).prints("run-" + runID + ".zip")
		holds("run-"+runID+".zip", "SHA256SUMS", "[FLAKY]/attempt-1/raw-data.json")
		w.retrial(0, "locker", "export", "--run", "-o", "last.zip")
		holds("last.zip", "results.json", second)

		w.retrial(2, "locker", "export", "shop", "--run", runID).prints("2 tests", "[FLAKY]", "[BREACHED]")
		w.retrial(2, "locker", "export", "--run", runID, "opens").prints("kept no evidence", "--evidence all")
		w.retrial(2, "locker", "export", "nothing").prints(`fits "nothing"`, "[BREACHED]")
		w.retrial(2, "locker", "export", "--run", "none").prints("may have been pruned")
		w.retrial(3, "locker", "export", "-o", "words.zip/in-a-file.zip").prints("cannot export", "in-a-file.zip")
	})
}

func TestLockerOpensABrowserAndStopsOnASignal(t *testing.T) {
	const opener = "#!/bin/sh\necho \"$1\" > opened\nexit 7\n"
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		w := newWorkspace(t, map[string]string{"bin/xdg-open": opener, "bin/open": opener})
		w.env = []string{"PATH=" + filepath.Join(w.dir, "bin")}
		locker, address := startLocker(w, "--open")
		locker.awaitOutput("cannot open a browser", 1)
		opened := strings.TrimPrefix(strings.TrimSpace(w.read("opened")), "file://")
		if page, err := os.ReadFile(opened); !strings.Contains(string(page), address) {
			t.Errorf("opened %s, which does not lead to %s: %v", opened, address, err)
		}
		response, err := http.Get(address)
		if err != nil {
			t.Fatal(err)
		}
		if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "No runs yet") {
			t.Errorf("an empty folder gives %s", response.Status)
		}
		response.Body.Close()
		if err := locker.cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		locker.exits(0)
		if fileExists(opened) {
			t.Errorf("%s was left behind", opened)
		}
	}
}

func TestLockerPortsAndFolders(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	port := busy.Addr().(*net.TCPAddr).Port
	other, err := listenOnLoopback(port, false)
	if err != nil {
		t.Fatalf("a busy default port gives %v", err)
	}
	other.Close()

	w := newWorkspace(t, map[string]string{"file": ""})
	w.retrial(2, "locker", "--port", strconv.Itoa(port)).prints("cannot serve on port", "--port 0")
	w.retrial(2, "locker", "--port=70000").prints("cannot serve on port 70000")
	w.retrial(2, "locker", "--state-dir=file").prints("file is a file", "--state-dir")
	w.env = []string{"RETRIAL_LOCKER_TOKEN=short"}
	w.retrial(2, "locker").prints("RETRIAL_LOCKER_TOKEN must be 16")
	w.env = []string{"RETRIAL_LOCKER_TOKEN=0123456789abcdef"}
	if _, link := startLocker(w); !strings.HasSuffix(link, "=0123456789abcdef") {
		t.Errorf("a fixed token gives the link %s", link)
	}
}
