package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"retrial/classify"
)

func serveTodoMVC(t testing.TB) (url string) {
	t.Helper()
	examples := repositoryPath(t, ".cache", "todomvc", "node_modules", "todomvc", "examples")
	server := httptest.NewServer(http.FileServer(http.Dir(examples)))
	t.Cleanup(server.Close)
	return server.URL
}

// The builds are real apps that nobody wrote for retrial.
func TestTodoMVC(t *testing.T) {
	const testsInSpec = 7
	url := serveTodoMVC(t)
	for _, c := range []struct{ build, browser, devices string }{
		{"vanillajs", "chromium", "desktop,phone"},
		{"backbone", "chromium", "desktop,phone"},
		{"vanillajs", "firefox", "desktop"},
		{"backbone", "firefox", "phone"},
	} {
		t.Run(c.build+" on "+c.browser, func(t *testing.T) {
			w := newWorkspace(t, nil)
			if err := os.CopyFS(w.dir, os.DirFS("testdata/todomvc")); err != nil {
				t.Fatal(err)
			}
			w.env = []string{"BUILD=" + c.build}
			run := w.run(0, "--base-url="+url, "--browser="+c.browser, "--device="+c.devices, "--retries=0",
				"--step-timeout=30s", "--navigation-timeout=1m", "--timeout=2m")
			results := run.report().Results
			if want := testsInSpec * len(strings.Split(c.devices, ",")); len(results) != want {
				t.Errorf("%d results, want %d\n%s", len(results), want, run.output())
			}
			for _, r := range results {
				if r.Verdict != classify.Secure || r.Browser != c.browser {
					t.Errorf("%s on %s, %s is %s: %s", r.Name, r.Browser, r.Device, r.Verdict, r.Reason)
				}
			}
		})
	}
}
