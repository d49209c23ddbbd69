package bridge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner"
	"retrial/runner/internal/porttest"
)

// newest is the version that most tests run on. TEST_PLAYWRIGHT names another of those in .cache.
var newest = cmp.Or(os.Getenv("TEST_PLAYWRIGHT"), "1.66.1")

// project is a temporary folder with a Playwright and a suite in it.
type project struct {
	t      testing.TB
	dir    string
	output output
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

// newProject copies a folder of testdata, unless its name is empty.
func newProject(t testing.TB, version, suite string) *project {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	p := &project{t: t, dir: realPath(t.TempDir())}
	modules := realPath(filepath.Join("..", "..", ".cache", "playwright-"+version, "node_modules"))
	if _, err := os.Stat(modules); err != nil {
		t.Fatalf("Playwright %s is missing: run make setup", version)
	}
	p.must(os.Symlink(modules, filepath.Join(p.dir, "node_modules")))
	p.write("package.json", `{"private": true}`)
	if suite != "" {
		p.must(os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", suite))))
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("Playwright printed:\n%s", &p.output.text)
		}
	})
	return p
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o777))
	p.must(os.WriteFile(path, []byte(content), 0o666))
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	p.must(err)
	return string(data)
}

func (p *project) settings() runner.Settings {
	return runner.Settings{
		Run: evidence.NewRun("playwright", "test", p.dir), StateDir: filepath.Join(p.dir, ".retrial"),
		Fingerprints: filepath.Join(p.dir, ".retrial-fingerprints"), Evidence: evidence.Settings{KeepRecovered: true},
	}
}

func (p *project) run(args ...string) evidence.Report {
	p.t.Helper()
	return p.runWith(p.settings(), args...)
}

func (p *project) runWith(settings runner.Settings, args ...string) evidence.Report {
	p.t.Helper()
	command := Command{Dir: p.dir, Args: append([]string{"test"}, args...), Stdout: &p.output, Stderr: &p.output}
	report, err := Run(p.t.Context(), settings, command)
	p.must(err)
	return report
}

// runPlain runs Playwright by itself, and returns its exit code.
func (p *project) runPlain(args ...string) int {
	p.t.Helper()
	code, err := PassThrough(p.t.Context(), Command{Dir: p.dir, Args: append([]string{"test"}, args...), Stdout: &p.output, Stderr: &p.output})
	p.must(err)
	return code
}

// keepsSecret checks all that retrial has written.
func (p *project) keepsSecret(secret string) {
	p.t.Helper()
	for _, dir := range []string{".retrial", ".retrial-fingerprints"} {
		p.must(fs.WalkDir(os.DirFS(p.dir), dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.Contains(p.read(path), secret) {
				p.t.Errorf("the password is in %s", path)
			}
			return err
		}))
	}
}

// resultOf returns the one result whose name holds the words.
func resultOf(t *testing.T, report evidence.Report, words string) evidence.Result {
	t.Helper()
	var found []evidence.Result
	for _, result := range report.Results {
		if strings.Contains(result.Name, words) {
			found = append(found, result)
		}
	}
	if len(found) != 1 {
		t.Fatalf("%d results have %q in their names", len(found), words)
	}
	return found[0]
}

func failureOf(t *testing.T, report evidence.Report, words string) evidence.Failure {
	t.Helper()
	result := resultOf(t, report, words)
	if result.KeyAttempt < 0 || result.AttemptList[result.KeyAttempt].Failure == nil {
		t.Fatalf("%q has no failure", result.Name)
	}
	return *result.AttemptList[result.KeyAttempt].Failure
}

// verdictsAreAsTitled checks tests whose titles begin with the verdict that they must get.
func verdictsAreAsTitled(t *testing.T, report evidence.Report, tests int) {
	t.Helper()
	if len(report.Results) != tests || len(report.Errors) > 0 {
		t.Fatalf("%d results, want %d; errors: %#v", len(report.Results), tests, report.Errors)
	}
	for _, result := range report.Results {
		if want, _, _ := strings.Cut(result.Name, " "); result.Verdict != classify.Verdict(want) {
			t.Errorf("%s: got %s: %s", result.Name, result.Verdict, result.Reason)
			for _, attempt := range result.AttemptList {
				failure, _ := json.Marshal(attempt.Failure)
				t.Logf("  %s", failure)
			}
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, what string, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%s: got %q, which lacks %q", what, got, want)
	}
}

// serveApp starts the app of the suites that bring no web server, and tells them where it is.
func serveApp(t testing.TB) {
	cart, err := os.ReadFile(filepath.Join("testdata", "cart.html"))
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.Replace(string(cart), `id="apply"`, `id="`+cmp.Or(r.FormValue("id"), "apply")+`"`, 1))
	})
	mux.HandleFunc("/api", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"total": "$90.00"}`) })
	mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/interstitial", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>One moment</title><p>Checking your browser</p><script>window._cf_chl_opt = {}</script>`)
	})
	mux.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		http.Error(w, "not today", code)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("APP_URL", server.URL)
	t.Setenv("DEAD_URL", "http://127.0.0.1:"+porttest.Closed(t)+"/")
}
