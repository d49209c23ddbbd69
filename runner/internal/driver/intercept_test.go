package driver_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"retrial/runner/internal/driver"
)

func (t *tab) intercept(answer func(ctx context.Context, route string, request *driver.Request) *driver.Reply) {
	t.Helper()
	t.must(t.session.Intercept(t.ctx, func(ctx context.Context, request *driver.Request) *driver.Reply {
		return answer(ctx, request.Method+" "+strings.TrimPrefix(request.URL, t.url), request)
	}))
}

func TestIntercept(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show("")
		t.intercept(func(_ context.Context, route string, _ *driver.Request) *driver.Reply {
			return map[string]*driver.Reply{
				"POST /api":  {Status: 418, Headers: map[string]string{"x-mock": "yes"}, Body: []byte("é\xff")},
				"GET /empty": {Status: 204},
				"GET /cut":   {Abort: true},
				"GET /page":  {Status: 200, Headers: map[string]string{"content-type": "text/html"}, Body: []byte("<title>mock</title>")},
			}[route]
		})
		r.expect(t, `fetch("/api", {method: "POST"}).then(async r => [r.status, r.headers.get("x-mock"), ...new Uint8Array(await r.arrayBuffer())])`,
			`[418,"yes",195,169,255]`)
		if x := t.finished(r.url + "/api"); x.answer.Status != 418 {
			r.Errorf("a mocked request: %+v", x)
		}
		r.expect(t, `Promise.all(["/api", "/empty", "/cut"].map(u => fetch(u).then(r => r.status, e => e.name)))`, `[404,204,"TypeError"]`)
		second, err := t.session.NewPage(r.ctx)
		r.must(err)
		r.must(second.Goto(r.ctx, r.url+"/page"))
		r.expect(second, "document.title", "mock")
		r.expect(r.show(""), `fetch("/api", {method: "POST"}).then(r => r.status)`, "404")
	})
}

func TestInterceptorsHoldRequestsAndReplies(t *testing.T) {
	contract(t, func(r *rig) {
		var served atomic.Int32
		r.mux.HandleFunc("/real/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "real", served.Add(1)) })
		t := r.show("")
		held, release := make(chan int), make(chan struct{})
		var hold driver.ReplyInterceptor = func(ctx context.Context, status int, _ map[string]string) *driver.Reply {
			held <- status
			select {
			case <-release:
				return nil
			case <-ctx.Done():
				return &driver.Reply{Abort: true}
			}
		}
		t.intercept(func(ctx context.Context, route string, request *driver.Request) *driver.Reply {
			switch route {
			case "GET /real/before":
				return hold(ctx, 0, nil)
			case "GET /real/after", "GET /mocked":
				request.AtReply(hold)
			case "GET /real/replaced":
				request.AtReply(func(context.Context, int, map[string]string) *driver.Reply {
					return &driver.Reply{Body: []byte("other")}
				})
			}
			return nil
		})
		t.intercept(func(_ context.Context, route string, _ *driver.Request) *driver.Reply {
			return map[string]*driver.Reply{"GET /mocked": {Status: 201, Body: []byte("mock")}}[route]
		})
		for _, c := range []struct {
			path           string
			status, served int
			body           string
		}{{"/real/before", 0, 0, "real1"}, {"/real/after", 200, 2, "real2"}, {"/mocked", 201, 2, "mock"}} {
			r.value(t, `window.got = "none"; void (window.reply = fetch("`+c.path+`").then(r => (got = "head", r.text())))`)
			if status := <-held; status != c.status || int(served.Load()) != c.served {
				r.Errorf("%s is held with status %d after %d were served", c.path, status, served.Load())
			}
			r.expect(t, `fetch("/other").then(r => r.status + got)`, "404none") // a held request holds no other
			release <- struct{}{}
			r.expect(t, "reply", c.body)
		}
		r.expect(t, `fetch("/real/replaced").then(r => r.text())`, "other")
	})
}

func TestInterceptBehindAServiceWorker(t *testing.T) {
	contract(t, func(r *rig) {
		r.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `onactivate = e => e.waitUntil(clients.claim()); onfetch = e => e.respondWith(fetch(e.request))`)
		})
		t := r.show(`<script>navigator.serviceWorker.register("/worker.js")</script>`)
		r.eventually(t, "!!navigator.serviceWorker.controller")
		t.intercept(func(_ context.Context, route string, _ *driver.Request) *driver.Reply {
			return map[string]*driver.Reply{"GET /api": {Status: 201, Headers: map[string]string{"content-type": "text/plain; charset=utf-8"}, Body: []byte("é")}, "GET /cut": {Abort: true}}[route]
		})
		r.expect(t, `Promise.all(["/api", "/other", "/cut"].map(u => fetch(u).then(r => r.status, () => 0)))`, "[201,404,0]")
		r.expect(t, `Promise.all(["/api", "/other", "/cut"].map(u => new Promise(resolve => {
			const x = new XMLHttpRequest
			x.onloadend = () => resolve(x.status + x.responseText.slice(0, 1))
			x.open("GET", u)
			x.send()
		}))).then(String)`, "201é,4044,0")
		if x := t.finished(r.url + "/api"); x.answer.Status != 201 {
			r.Errorf("the mocked request: %+v", x)
		}
	})
}

func TestHeadersGoToOwnOriginsOnly(t *testing.T) {
	contract(t, func(r *rig) {
		echo := r.handle(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Access-Control-Allow-Origin", "*")
			fmt.Fprintf(w, "[%s]", request.Header.Get("X-Team"))
		})
		t := r.open(driver.Options{Headers: map[string]string{"X-Team": "qa"}, OwnOrigins: []string{r.url}})
		cases := [][2]string{
			{crossSite(echo), "[]"}, {r.redirect(crossSite(echo)), "[]"}, {r.redirect(r.redirect(crossSite(echo))), "[]"},
			{r.redirect(echo), "[qa]"}, {echo, "[qa]"},
		}
		for range 2 {
			for _, c := range cases {
				t.visit(c[0])
				r.eventually(t, `document.body.innerText.startsWith("[")`)
				r.expect(t, "document.body.innerText", c[1])
			}
			for _, c := range cases {
				r.expect(t, `fetch("`+c[0]+`").then(r => r.text())`, c[1])
			}
			t.intercept(func(context.Context, string, *driver.Request) *driver.Reply { return nil })
		}
		if r.subject == viaPlaywright {
			return // it is offered neither the hops of another origin's redirect nor a socket's handshake
		}
		t.visit(crossSite(r.redirect(echo)))
		r.expect(t, "document.body.innerText", "[qa]")
		shaken := make(chan string, 1)
		socket := r.handle(func(_ http.ResponseWriter, request *http.Request) { shaken <- request.Header.Get("X-Team") })
		for _, c := range [][2]string{{socket, "qa"}, {crossSite(socket), ""}} {
			r.value(t, `debugger; void new WebSocket("ws`+strings.TrimPrefix(c[0], "http")+`")`)
			if got := <-shaken; got != c[1] {
				r.Errorf("the handshake of %s has %q", c[0], got)
			}
		}
	})
}
