package locker

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"

	"retrial/evidence"
	"retrial/evidence/history"
)

// pageSize is the number of rows on one page of a list.
const pageSize = 50

var listTemplates = templates("lists", "charts")

// Handler serves the Locker for a state folder, which need not exist yet. It changes nothing, answers only
// requests that carry the token and are addressed to a loopback host, and serves no file outside the state folder's runs.
func Handler(stateDir, token string) http.Handler {
	s := &server{stateDir: stateDir}
	mux := http.NewServeMux()
	mux.Handle("/{$}", s.page("runs", runsView))
	mux.Handle("/runs/{run}", s.page("runs", runView))
	mux.Handle("/runs/{run}/tests/{test}", s.page("runs", testView))
	mux.Handle("/tests", s.page("tests", testsView))
	mux.Handle("/timeline", s.page("tests", timelineView))
	mux.Handle("/failures", s.page("failures", failuresView))
	mux.Handle("/trends", s.page("trends", trendsView))
	mux.Handle("/risk", s.page("risk", riskView))
	mux.Handle("/", s.page("", func(*visit) (view, error) { return view{}, notFound("The Locker has no such page.") }))
	mux.HandleFunc("/runs/{run}/tests/{test}/export.zip", s.serveTestExport)
	mux.HandleFunc("/runs/{run}/export.zip", s.serveRunExport)
	mux.HandleFunc("/files/{path...}", s.serveFile)
	return guard(token, mux)
}

type server struct {
	stateDir string
	lastRead reportCache
}

// view is a page's template and its data.
type view struct {
	title     string
	templates *template.Template
	name      string
	data      any
}

// notFound is a sentence that says what a link does not lead to.
type notFound string

func (e notFound) Error() string { return string(e) }

// visit is one request's access to the state folder. Runs come and go, so nothing stays open between requests.
type visit struct {
	*server
	request *http.Request
	query   url.Values
	runs    fs.FS // nil while there is no folder of runs
	db      *history.DB
	damage  error // why the history can't be read
}

func (s *server) visit(r *http.Request) (v *visit, leave func()) {
	v = &visit{server: s, request: r, query: r.URL.Query()}
	root, err := s.openRuns()
	if err == nil {
		v.runs = root.FS()
	}
	v.db, v.damage = history.OpenReadOnly(s.stateDir)
	return v, func() {
		if root != nil {
			_ = root.Close()
		}
		if v.db != nil {
			_ = v.db.Close()
		}
	}
}

// ask queries the history, and returns the zero value when that has no answer. Damage is kept for the page to show.
func ask[T any](v *visit, query func(*history.DB) (T, error)) (answer T, ok bool) {
	if v.damage != nil {
		return answer, false
	}
	got, err := query(v.db)
	if err == nil {
		return got, true
	}
	if !errors.Is(err, history.ErrNotFound) {
		v.damage = err
	}
	return answer, false
}

func (s *server) page(section string, build func(*visit) (view, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, leave := s.visit(r)
		defer leave()
		page, err := build(v)
		if v.damage != nil && section != "runs" && section != "" {
			page, err = trouble("This page needs the history", "Runs and their evidence can still be browsed."), nil
		}
		if err != nil {
			v.fail(w, section, err)
			return
		}
		v.send(w, http.StatusOK, section, page)
	}
}

func (v *visit) fail(w http.ResponseWriter, section string, err error) {
	status, heading := http.StatusInternalServerError, "This can't be read"
	if _, missing := errors.AsType[notFound](err); missing {
		status, heading = http.StatusNotFound, "Not found"
	}
	v.send(w, status, section, trouble(heading, err.Error()))
}

func trouble(heading, detail string) view {
	return view{heading, listTemplates(), "trouble", struct{ Heading, Detail string }{heading, detail}}
}

func (v *visit) send(w http.ResponseWriter, status int, section string, page view) {
	f := frame{Title: clip(200, page.title), Live: true, Section: section}
	if v.damage != nil {
		f.Warning = fmt.Sprintf("Only the run folders can be shown: %s.", v.damage)
	}
	var body bytes.Buffer
	if err := f.around(&body, func() error { return page.templates.ExecuteTemplate(&body, page.name, page.data) }); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", f.Policy()+"; frame-ancestors 'none'")
	w.WriteHeader(status)
	_, _ = w.Write(body.Bytes())
}

func runHref(run string) string { return "/runs/" + url.PathEscape(run) }

func resultHref(run string, t evidence.Test) string { return runHref(run) + "/tests/" + slug(t) }

func timelineHref(t evidence.Test) string {
	return "/timeline" + with(url.Values{"browser": {t.Browser}, "device": {t.Device}}, "test", t.ID)
}
