package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// act is what one load of a scripted page does, with the API call that its button makes.
type act struct {
	html    string // in place of the usual button
	script  string
	page    http.HandlerFunc // in place of the whole page
	api     http.HandlerFunc // in place of the right answer
	wrongly bool             // the API's answer is wrong
}

// scriptedSite serves /<name>/ from a script of acts: the nth load gets the nth, and the last one repeats.
type scriptedSite struct {
	*httptest.Server
	mu      sync.Mutex
	scripts map[string][]act
	loads   map[string]int
}

// saveSteps are the steps of a test on a scripted page. The assertion's short wait keeps failures quick.
func saveSteps(name string) string {
	return fmt.Sprintf(`[{goto: /%s/}, {click: {role: button, name: Save}}, {expect: {css: output, toHaveText: saved, timeout: 2s}}]`, name)
}

func newScriptedSite(t testing.TB, scripts map[string][]act) *scriptedSite {
	s := &scriptedSite{}
	s.play(scripts)
	s.Server = httptest.NewServer(s)
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func (s *scriptedSite) play(scripts map[string][]act) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts, s.loads = scripts, map[string]int{}
}

func (s *scriptedSite) loadsOf(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loads[name]
}

func (s *scriptedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, rest, _ := strings.Cut(r.URL.Path[1:], "/")
	s.mu.Lock()
	if rest == "" {
		s.loads[name]++
	}
	var a act // a page with no script works
	load := max(s.loads[name], 1)
	if script := s.scripts[name]; len(script) > 0 {
		a = script[min(load, len(script))-1]
	}
	s.mu.Unlock()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	switch {
	case rest == "" && a.page != nil:
		a.page(w, r)
	case rest == "":
		fmt.Fprintf(w, `<!doctype html><title>Notes</title><label>Key <input type=password></label>%s<output>unsaved</output>
			<script>console.log("load %d"); addEventListener("click", async event => {
				if (!event.target.matches("button")) return;
				const output = document.querySelector("output");
				try {
					const reply = await fetch("api?key=" + encodeURIComponent(document.querySelector("input").value));
					if (reply.ok) output.textContent = await reply.text();
				} finally {
					output.dataset.done = true;
				}
			}); %s</script>`, cmp.Or(a.html, "<button>Save</button>"), load, a.script)
	case rest == "api" && a.api != nil:
		a.api(w, r)
	case rest == "api" && a.wrongly:
		fmt.Fprint(w, "lost")
	case rest == "api":
		fmt.Fprint(w, "saved")
	case rest == "hang":
		neverAnswers(w, r)
	default:
		status := http.StatusNotFound
		_, _ = fmt.Sscanf(rest, "%d", &status)
		answers(status, "no")(w, r)
	}
}

func neverAnswers(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // a server sees its client leave only once the body has been read
	<-r.Context().Done()
}

func answers(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// breaksOff sends the start of a body, if any, and resets the connection.
func breaksOff(start string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		if start != "" {
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 100000\r\n\r\n%s", start)
		} else {
			_ = conn.(*net.TCPConn).SetLinger(0)
		}
		_ = conn.Close()
	}
}

// stalls sends the start of a body, and nothing more.
func stalls(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Length", "100000")
	fmt.Fprint(w, "<p>")
	_ = http.NewResponseController(w).Flush()
	neverAnswers(w, r)
}

// specOf writes a spec with one test on a scripted page for each name.
func specOf(names ...string) string {
	spec := "tests:\n"
	for _, name := range names {
		spec += fmt.Sprintf("  - {name: %s, steps: %s}\n", name, saveSteps(name))
	}
	return spec
}

// closedAddress is a loopback URL on which nothing listens. One connection stays open, so that the system gives the
// port to no other test's server.
func closedAddress(t testing.TB) string {
	t.Helper()
	listener := httptest.NewUnstartedServer(nil).Listener
	defer listener.Close()
	address := listener.Addr().String()
	caller, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	held, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(caller.Close(), held.Close()) })
	return "http://" + address
}
