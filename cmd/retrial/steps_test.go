package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"retrial/classify"
)

func TestStepsAboutTheNetworkTheClockAndTheView(t *testing.T) {
	var names sync.Map
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("testdata/steps")))
	routes.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		headers := map[string]string{}
		for name := range r.Header {
			headers[name] = r.Header.Get(name)
		}
		w.Header().Set("Set-Cookie", `seen="a\b"`)
		own := headers["X-Suite"]+headers["X-Key"] != ""
		_ = json.NewEncoder(w).Encode(map[string]any{"method": r.Method, "host": r.Host, "headers": headers, "own": own, "list": []int{1, 2}})
	})
	routes.HandleFunc("/elsewhere", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+"/echo", http.StatusFound)
	})
	routes.HandleFunc("/names/{name}", func(w http.ResponseWriter, r *http.Request) {
		if _, taken := names.LoadOrStore(r.PathValue("name"), true); taken || !regexp.MustCompile(`^[a-z0-9]{6,}$`).MatchString(r.PathValue("name")) {
			t.Errorf("the name %s is not new, or not of letters and digits", r.PathValue("name"))
		}
		answers(200, r.PathValue("name")+" is refused")(w, r)
	})
	routes.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<20))
		}
	})
	site := httptest.NewServer(routes)
	t.Cleanup(site.Close)

	for _, c := range []struct {
		browser, workers string
		exit, skipped    int
	}{{"chromium", "--workers=2", 1, 0}, {"firefox", oneFirefox, 0, 6}} {
		t.Run(c.browser, func(t *testing.T) {
			w := newWorkspace(t, nil)
			if err := os.CopyFS(w.dir, os.DirFS("testdata/steps")); err != nil {
				t.Fatal(err)
			}
			run := w.run(c.exit, "--base-url", site.URL, "--browser", c.browser, "--retries=0", c.workers, "--step-timeout=20s")
			report := run.report()
			for _, result := range report.Results {
				if result.Verdict != classify.Skipped && !strings.HasPrefix(result.Name, string(result.Verdict)) {
					t.Errorf("%s is %s", result.Name, result.Verdict)
				}
			}
			if len(report.Results) != 11 || report.Summary[classify.Skipped] != c.skipped {
				t.Errorf("%d results, of which %d are skipped", len(report.Results), report.Summary[classify.Skipped])
			}
			if c.browser == "chromium" {
				run.prints("larger than 16 MiB", "to make 1 request of /echo since the latest action, got 2")
			}
		})
	}
}
