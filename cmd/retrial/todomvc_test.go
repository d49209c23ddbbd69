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
	url := serveTodoMVC(t)
	for _, c := range []struct {
		name  string
		args  []string
		build string
		tests int // on each device
	}{
		{"vanillajs on chromium", []string{"todos.spec.yaml"}, "vanillajs", 7},
		{"backbone on chromium", []string{"todos.spec.yaml"}, "backbone", 7},
		// A context costs Firefox several times as much, so it does everything in one test for each build.
		{"both on firefox", []string{"tour.spec.yaml", "--browser=firefox", oneFirefox}, "", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorkspace(t, nil)
			if err := os.CopyFS(w.dir, os.DirFS("testdata/todomvc")); err != nil {
				t.Fatal(err)
			}
			w.env = []string{"BUILD=" + c.build}
			run := w.run(0, append(c.args, "--base-url="+url, "--device=desktop,phone", "--retries=0",
				"--step-timeout=30s", "--navigation-timeout=1m", "--timeout=3m")...)
			results := run.report().Results
			if want := 2 * c.tests; len(results) != want {
				t.Errorf("%d results, want %d\n%s", len(results), want, run.output())
			}
			for _, r := range results {
				if r.Verdict != classify.Secure || !strings.HasSuffix(c.name, r.Browser) {
					t.Errorf("%s on %s, %s is %s: %s", r.Name, r.Browser, r.Device, r.Verdict, r.Reason)
				}
			}
		})
	}
}
