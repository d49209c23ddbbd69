package driver_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"retrial/runner/internal/driver"
)

// body waits for a body of the latest request for a URL.
func (t *tab) body(url string, reply bool) string {
	t.Helper()
	read := hear(t, func(e driver.BodyRead) bool { return e.ID == t.exchange(url).ID && e.Reply == reply })
	if read.Failed {
		t.Errorf("the browser did not give the body of %s", url)
	}
	return string(read.Data)
}

func TestBodies(t *testing.T) {
	contract(t, func(r *rig) {
		refuse := func(headers ...string) string {
			return r.handle(func(w http.ResponseWriter, q *http.Request) {
				w.Header().Set("Content-Type", "text/plain; charset=utf-8")
				for i := 0; i < len(headers); i += 2 {
					w.Header().Set(headers[i], headers[i+1])
				}
				sent, _ := io.ReadAll(q.Body)
				w.WriteHeader(http.StatusUnprocessableEntity)
				_ = http.NewResponseController(w).Flush() // so it has no declared length
				fmt.Fprintf(w, "refused %s", sent)
			})
		}
		unread, uncached, blob, xhr, form, leaving := refuse(), refuse("Cache-Control", "no-store"), refuse(), refuse(), refuse(), refuse()
		stream := r.serve("data: 1\n\n", "Content-Type", "text/event-stream")
		tab := r.show(fmt.Sprintf(`<form method=post action=%q><input name=q value=é></form>`, form))
		r.value(tab, fmt.Sprintf(`(() => {
			fetch(%q).then(reply => reply.text());
			fetch(%q, {method: "POST", body: "é1"});
			fetch(%q, {method: "POST", body: "2"});
			fetch(%q, {method: "PUT", body: new Blob(["3"], {type: "application/json"})});
			const xhr = new XMLHttpRequest();
			xhr.open("POST", %q);
			xhr.send("4");
		})()`, stream, unread, uncached, blob, xhr))
		check := func(url, sent string) {
			if got := tab.body(url, false) + ", " + tab.body(url, true); got != sent+", refused "+sent {
				r.Errorf("sending %q was recorded as %q", sent, got)
			}
		}
		check(unread, "é1")
		check(xhr, "4")
		streamID := tab.finished(stream).ID
		if r.subject != viaPlaywright { // which is not told these of a Chromium
			check(uncached, "2")
			check(blob, "3")
		}

		r.value(tab, fmt.Sprintf(`void fetch(%q, {method: "POST", body: "5"}).then(reply => reply.text()).then(() => document.forms[0].submit())`, leaving))
		if r.subject != viaPlaywright {
			check(leaving, "5")
		}
		if got := tab.body(form, false) + ", " + tab.body(form, true); !strings.HasPrefix(got, "q=%") || !strings.Contains(got, ", refused q=%") {
			r.Errorf("the form was recorded as %q", got)
		}
		for _, read := range heard[driver.BodyRead](tab) {
			if read.ID == streamID {
				r.Error("a stream was read")
			}
		}
	})
}

func TestCookiesAreSeen(t *testing.T) {
	contract(t, func(r *rig) {
		tab := r.open(driver.Options{})
		tab.visit(r.serve("in", "Set-Cookie", "sid=a1b2c3; HttpOnly; Path=/"))
		tab.visit(r.serve("again"))
		hear(tab, func(e driver.CookiesSeen) bool { return e.Header == "sid=a1b2c3" })
	})
}
