package main

import (
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"retrial/classify"
)

// workbench serves the pages of testdata/verbs over TLS with a self-signed certificate, to callers that send
// the suite's header and, but for the framed site, its password.
type workbench struct {
	*httptest.Server
	logins, cleanUps atomic.Int32
}

func newWorkbench(t *testing.T) *workbench {
	b := &workbench{}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("testdata/verbs/site")))
	routes.Handle("/api/price", answers(200, "real", "Cache-Control", "no-store"))
	routes.Handle("/invoice", answers(200, "total,90\n", "Content-Type", "text/csv", "Content-Disposition", "attachment; filename=invoice.csv"))
	routes.HandleFunc("POST /api/orders", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Header.Get("Content-Type") == "application/json" && len(body) > 0 {
			answers(201, `{"orders": [{"id": 41}]}`, "Set-Cookie", "order=41; Path=/")(w, r)
		}
	})
	routes.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		b.logins.Add(1)
		answers(200, "<h1>Welcome</h1>", "Set-Cookie", "user="+r.FormValue("user"))(w, r)
	})
	routes.HandleFunc("DELETE /api/drafts", func(_ http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("user"); err == nil {
			b.cleanUps.Add(1)
		}
	})
	b.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case password != "lovelace-1815" && r.Host == b.Listener.Addr().String():
			answers(401, "who?", "WWW-Authenticate", `Basic realm="bench"`)(w, r)
		case r.Header.Get("X-Suite") != "verbs" && r.URL.Path == "/":
			answers(400, "no header")(w, r)
		default:
			routes.ServeHTTP(w, r)
		}
	}))
	b.Config.ErrorLog = log.New(io.Discard, "", 0)
	b.StartTLS()
	t.Cleanup(b.Close)
	return b
}

func TestEveryVerbWorks(t *testing.T) {
	for browser, workers := range map[string]string{"chromium": "--workers=2", "firefox": oneFirefox} {
		t.Run(browser, func(t *testing.T) {
			bench, w := newWorkbench(t), newWorkspace(t, nil)
			if err := os.CopyFS(w.dir, os.DirFS("testdata/verbs")); err != nil {
				t.Fatal(err)
			}
			run := w.run(0, "--base-url", bench.URL, "--browser", browser, "--retries=0", workers, "--step-timeout=20s")
			if secure := run.report().Summary[classify.Secure]; secure != 11 {
				t.Errorf("%d tests are SECURE, want 11", secure)
			}
			if logins, cleanUps := bench.logins.Load(), bench.cleanUps.Load(); logins != 1 || cleanUps != 2 {
				t.Errorf("%d logins and %d signed-in clean-ups, want 1 and 2", logins, cleanUps)
			}
			named, _ := fs.Glob(os.DirFS(w.path(run.result("downloads", classify.Secure).Evidence)), "attempt-0/*after the download.png")
			if len(named) != 1 {
				t.Errorf("the named screenshot of a passing test was not kept")
			}
		})
	}
}
