package driver_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/porttest"
)

func (r *rig) redirect(to string) string {
	return r.handle(http.RedirectHandler(to, http.StatusFound).ServeHTTP)
}

func (r *rig) status(code int, body string) string {
	return r.handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("CF-Mitigated", "challenge")
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	})
}

func reset(w http.ResponseWriter, _ *http.Request) {
	conn, _, _ := http.NewResponseController(w).Hijack()
	_ = conn.(*net.TCPConn).SetLinger(0)
	conn.Close()
}

// selfSigned is an HTTPS site that no browser trusts.
func (r *rig) selfSigned() string {
	site := httptest.NewUnstartedServer(r.mux)
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	r.Cleanup(site.Close)
	return site.URL + strings.TrimPrefix(r.serve("<title>secure</title>"), r.url)
}

func TestNavigation(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{})
		inner := r.serve("inner")
		last := r.serve(`<iframe src="` + inner + `"></iframe><script>sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1</script>`)
		second := r.redirect(last)
		first := r.redirect(second)
		t.visit(first)

		var story []string
		names := map[string]string{}
		for _, event := range heard[driver.Event](t) {
			switch e := event.(type) {
			case driver.RequestStarted:
				if e.Main && e.Page == t.ID() && e.Type == "document" && e.Method == http.MethodGet {
					names[e.ID] = map[string]string{first: "first", second: "second", last: "last"}[e.URL]
					story = append(story, names[e.ID])
				}
			case driver.RequestAnswered:
				if names[e.ID] != "" {
					story = append(story, fmt.Sprint(e.Status))
				}
			case driver.RequestEnded:
				if names[e.ID] != "" && names[e.ID] != "last" {
					story = append(story, "end"+e.Error)
				}
			case driver.Committed:
				if len(story) > 0 && e == (driver.Committed{Page: t.ID(), URL: last}) {
					story = append(story, "committed")
				}
			case driver.Loaded:
				if len(story) > 0 {
					story = append(story, "loaded")
				}
			}
		}
		if got := strings.Join(story, " "); got != "first 302 end second 302 end last 200 committed loaded" {
			r.Errorf("a redirect went: %s", got)
		}
		if x := t.finished(inner); x.Main || x.Type != "document" {
			r.Errorf("an iframe's request: %+v", x)
		}

		r.must(t.Reload(r.ctx))
		r.expect(t, "sessionStorage.loads", "2")
		commits := len(heard[driver.Committed](t))
		t.visit(last + "#part")
		r.must(t.Back(r.ctx))
		r.value(t, `history.replaceState(0, "", "?q")`)
		r.expect(t, "location.hash + sessionStorage.loads", "2")
		if len(heard[driver.Committed](t)) != commits {
			r.Error("a move within the document was reported as a new one")
		}
		t.visit(crossSite(r.serve("elsewhere")))
		r.must(t.Back(r.ctx))
		r.expect(t, "document.readyState + location.search", "complete?q")

		t.visit(r.serve(`<script>location.replace("` + inner + `")</script><img src=/never>`))
		r.eventually(t, `document.body.innerText == "inner"`)

		// This document is cut short, and stays: it never fires its load event.
		t.visit(r.serve(`<title>stays</title><script>location = "` + r.status(http.StatusNoContent, "") + `"</script>`))
		r.expect(t, "document.title", "stays")
		r.expect(t, "window.itself = window", "null")

		blank, err := t.session.NewPage(r.ctx)
		r.must(err)
		if err := blank.Back(r.ctx); !errors.Is(err, driver.ErrNavigation) {
			r.Errorf("Back with no history gave %v", err)
		}
	})
}

func TestErrorStatusIsNoError(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{})
		for _, code := range []int{403, 404, 429, 500, 503} {
			for _, body := range []string{"<h1>No</h1>", ""} {
				url := r.status(code, body)
				err := t.Goto(r.ctx, url)
				if x := t.exchange(url); err != nil || x.answer.Status != code || x.answer.Headers["cf-mitigated"] != "challenge" {
					r.Errorf("%d with body %q: %v, %+v", code, body, err, x.answer)
				}
			}
		}
		r.must(t.Reload(r.ctx))
	})
}

func TestNetworkFailures(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{})
		stopped := "http://127.0.0.1:" + porttest.Closed(r)
		for _, c := range [][2]string{
			{"refused", stopped + "/"},
			{"reset", r.handle(reset)},
			{"not TLS", strings.Replace(r.url, "http:", "https:", 1) + "/"},
			{"self-signed", r.selfSigned()},
		} {
			err := t.Goto(r.ctx, c[1])
			x := t.exchange(c[1])
			if !errors.Is(err, driver.ErrNavigation) || !x.Main || x.end.Error == "" || x.end.Cancelled || x.answer.Status != 0 {
				r.Errorf("%s: %v, %+v", c[0], err, x.end)
			}
		}
		if err := t.Goto(r.ctx, r.serve("this is not gzip", "Content-Encoding", "gzip")); !errors.Is(err, driver.ErrNavigation) {
			r.Errorf("a page that cannot be decoded gave %v", err)
		}
		t.visit(r.serve(`<a ` + at(0, 0) + ` href="` + stopped + `/link"></a>`))
		r.click(t, 50, 50)
		if x := t.finished(stopped + "/link"); !x.Main || x.end.Error == "" || x.end.Cancelled {
			r.Errorf("a dead link: %+v", x)
		}

		var broken atomic.Bool
		t.visit(r.handle(func(w http.ResponseWriter, request *http.Request) {
			if w.Header().Set("Content-Type", "text/html"); broken.Load() {
				reset(w, request)
			}
		}))
		broken.Store(true)
		if err := t.Reload(r.ctx); !errors.Is(err, driver.ErrNavigation) {
			r.Errorf("a failed reload gave %v", err)
		}
	})
}

// A failed navigation ends before its error page is shown, so that page can arrive during the next one.
func TestALateErrorPageIsNotTheNextDocument(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{})
		dead := r.handle(reset)
		for range 3 {
			if err := t.Goto(r.ctx, dead); !errors.Is(err, driver.ErrNavigation) {
				r.Fatalf("a reset gave %v", err)
			}
			var served atomic.Bool
			image := r.handle(func(http.ResponseWriter, *http.Request) { served.Store(true) })
			r.must(t.Goto(r.ctx, r.handle(func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(100 * time.Millisecond) // a slow server, which the error page overtakes
				_, _ = io.WriteString(w, `<!doctype html><img src="`+image+`">`)
			})))
			if !served.Load() {
				r.Fatal("Goto returned before its page had loaded")
			}
		}
	})
}

func TestPageThatNeverAnswers(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show(`<body style="background:red">`)
		if err := t.Goto(r.briefly(), r.url+"/never"); !errors.Is(err, context.DeadlineExceeded) {
			r.Errorf("Goto gave %v", err)
		}
		r.until("the request", func() bool { return t.exchange(r.url + "/never").Main })
		t.Halt(r.ctx)
		shot, err := t.Screenshot(r.ctx, false)
		r.must(err)
		if _, colour := r.picture(shot, "png"); colour != "red" {
			r.Errorf("the page is %q", colour)
		}
		if x := t.finished(r.url + "/never"); !x.end.Cancelled {
			r.Errorf("a halted request: %+v", x.end)
		}
	})
}

func TestRequests(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.open(driver.Options{})
		urls := map[string]string{}
		for _, kind := range []string{"fetch", "xhr", "image"} {
			urls[kind] = r.serve("", "Cache-Control", "no-store")
		}
		urls["script"], urls["stylesheet"] = r.serve("", "Content-Type", "text/javascript"), r.serve("", "Content-Type", "text/css")
		t.visit(r.serve(fmt.Sprintf(`<img src="data:,"><img src=%q><script src=%q></script><link rel=stylesheet href=%q><script>
			fetch(%q, {method: "POST", headers: {"X-Kind": "probe"}}).then(r => r.text());
			const x = new XMLHttpRequest; x.open("GET", %q); x.send()</script>`,
			urls["image"], urls["script"], urls["stylesheet"], urls["fetch"], urls["xhr"])))
		for kind, url := range urls {
			if x := t.finished(url); x.Type != kind || x.Main || x.Page != t.ID() || x.answer.Status != 200 {
				r.Errorf("%s: %+v", kind, x)
			}
		}
		if x := t.finished(urls["fetch"]); x.Method != http.MethodPost || x.Headers["x-kind"] != "probe" || x.end.Error != "" {
			r.Errorf("fetch: %+v", x)
		}

		unread := r.serve("never read", "Cache-Control", "no-store")
		r.value(t, `fetch("`+unread+`").then(r => void (window.kept = r))`)
		r.until("the answer", func() bool { return t.exchange(unread).answer.Status == 200 })
		if t.exchange(unread).answer.EndIsCertain {
			t.finished(unread)
		}

		inWorker := r.serve("for the worker")
		r.value(t, `void new Worker(URL.createObjectURL(new Blob(['fetch("`+inWorker+`").then(r => r.text())'])))`)
		if x := t.finished(inWorker); x.Type != "fetch" || x.answer.Status != 200 {
			r.Errorf("a worker's fetch: %+v", x)
		}

		broken := r.handle(reset)
		r.value(t, `fetch("`+broken+`").catch(() => {})`)
		if x := t.finished(broken); x.end.Error == "" || x.end.Cancelled {
			r.Errorf("a reset fetch: %+v", x.end)
		}
		never := r.url + "/never"
		r.value(t, `window.c = new AbortController; void fetch("/never", c).catch(() => {})`)
		r.until("the request", func() bool { return t.exchange(never).ID != "" })
		r.value(t, `c.abort()`)
		if x := t.finished(never); !x.end.Cancelled {
			r.Errorf("an aborted fetch: %+v", x.end)
		}

		// The browser may say nothing more of a request whose frame has gone.
		r.value(t, `document.body.innerHTML = '<iframe srcdoc="<script>fetch(&quot;/never?frame&quot;)</script>"></iframe>'`)
		r.until("the request", func() bool { return t.exchange(never+"?frame").ID != "" })
		r.value(t, `document.body.innerHTML = ""`)
		if x := t.finished(never + "?frame"); !x.end.Cancelled {
			r.Errorf("a removed frame's fetch: %+v", x.end)
		}
	})
}

func TestHeadersCredentialsAndCertificates(t *testing.T) {
	contract(t, func(r *rig) {
		var leaked atomic.Bool
		guarded := func(password string) string {
			return r.handle(func(w http.ResponseWriter, request *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				user, given, sent := request.BasicAuth()
				if sent && strings.HasPrefix(request.Host, "localhost") {
					leaked.Store(true)
				}
				if given != password {
					w.Header().Set("WWW-Authenticate", `Basic realm="`+password+`"`)
					w.WriteHeader(http.StatusUnauthorized)
				}
				fmt.Fprint(w, "<p>", user, " ", request.Header.Get("X-Team"))
			})
		}
		t := r.open(driver.Options{
			Headers: map[string]string{"X-Team": "qa"}, OwnOrigins: []string{r.url}, IgnoreHTTPSErrors: true,
			BasicAuth: &driver.BasicAuth{Username: "ada", Password: "secret", Origin: r.url},
		})
		url := guarded("secret")
		t.visit(url)
		r.expect(t, "document.body.innerText", "ada qa")
		if x := t.finished(url); x.answer.Status != 200 {
			r.Errorf("with credentials: %+v", x.answer)
		}
		for _, refused := range []string{crossSite(url), guarded("another")} {
			if err := t.Goto(r.ctx, refused); err != nil || t.exchange(refused).answer.Status != 401 {
				r.Errorf("%s: %v, %+v", refused, err, t.exchange(refused).answer)
			}
		}
		if leaked.Load() {
			r.Error("the credentials went to another origin")
		}
		t.visit(r.selfSigned())
		r.expect(t, "document.title", "secure")

		anonymous := r.open(driver.Options{})
		if err := anonymous.Goto(r.ctx, url); err != nil || anonymous.exchange(url).answer.Status != 401 {
			r.Errorf("without credentials: %v, %+v", err, anonymous.exchange(url).answer)
		}
	})
}

func (r *rig) attachment(name string, write func(io.Writer)) string {
	return r.handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		write(w)
	})
}

// download clicks a link, and returns how its download ended.
func (t *tab) download(url, name string) driver.DownloadEnded {
	t.Helper()
	earlier := heard[driver.DownloadStarted](t)
	t.visit(t.serve(`<a ` + at(0, 0) + ` href="` + url + `"></a>`))
	t.click(t, 50, 50)
	started := hear(t, func(e driver.DownloadStarted) bool { return !slices.Contains(earlier, e) })
	if started.Filename != name || started.URL != url {
		t.Errorf("started %+v, want %s", started, name)
	}
	return hear(t, func(e driver.DownloadEnded) bool { return e.ID == started.ID })
}

func (t *tab) expectDownload(dir, content string) {
	t.Helper()
	url := t.attachment("report.csv", func(w io.Writer) { _, _ = io.WriteString(w, content) })
	ended := t.download(url, "report.csv")
	if got, err := os.ReadFile(ended.Path); string(got) != content || filepath.Dir(ended.Path) != dir {
		t.Errorf("%+v holds %q, want %q (%v)", ended, got, content, err)
	}
	if x := t.finished(url); x.end.Error != "" && !x.end.Cancelled {
		t.Errorf("the download's request: %+v", x.end)
	}
}

func TestDownloads(t *testing.T) {
	contract(t, func(r *rig) {
		dir := r.TempDir()
		t := r.open(driver.Options{DownloadDir: dir, MaxDownload: 100_000})
		t.expectDownload(dir, "a,b")
		t.expectDownload(dir, "the same name again")

		unfinished := r.attachment("big.bin", func(w io.Writer) {
			_, _ = w.Write(make([]byte, 2_000_000))
			<-r.ctx.Done()
		})
		whole := r.attachment("big.bin", func(w io.Writer) { _, _ = w.Write(make([]byte, 100_001)) })
		for _, url := range []string{unfinished, whole} {
			if ended := t.download(url, "big.bin"); !ended.TooLarge || ended.Path != "" {
				r.Errorf("past the cap: %+v", ended)
			}
		}
		t.expectDownload(dir, "small, beside a large one")

		small := r.attachment("report.csv", func(w io.Writer) { _, _ = io.WriteString(w, "a,b") })
		if ended := r.open(driver.Options{}).download(small, "report.csv"); ended.Path != "" || ended.Error == "" {
			r.Errorf("with no folder: %+v", ended)
		}
	})
}
