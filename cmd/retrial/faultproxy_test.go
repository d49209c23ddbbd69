package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"testing"
	"time"
)

// injection is what a fault proxy does to the requests whose method and path match.
type injection struct {
	requests string               // a regular expression
	answer   http.HandlerFunc     // in place of the app; nil passes the request on
	change   func(*http.Response) // of the app's reply
	delay    time.Duration
}

// anyCall matches what Node-RED's editor fetches, apart from files.
const anyCall = `^\w+ /(theme|locales|settings|auth|plugins|nodes|icons$|flows|library|context|inject)`

type injectionKey struct{}

// newFaultProxy stands before an app. A page that is opened as /?fault=NAME gets that fault's injections from then on.
func newFaultProxy(t testing.TB, app *url.URL, injections map[string][]injection) *httptest.Server {
	proxy := httputil.NewSingleHostReverseProxy(app)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if in, ok := r.Request.Context().Value(injectionKey{}).(injection); ok && in.change != nil {
			in.change(r)
		}
		return nil
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Query().Get("fault")
		if name != "" {
			http.SetCookie(w, &http.Cookie{Name: "fault", Value: name})
		} else if cookie, err := r.Cookie("fault"); err == nil {
			name = cookie.Value
		}
		for _, in := range injections[name] {
			if !regexp.MustCompile(in.requests).MatchString(r.Method + " " + r.URL.Path) {
				continue
			}
			time.Sleep(in.delay)
			if in.answer != nil {
				in.answer(w, r)
				return
			}
			r.Header.Del("Accept-Encoding")
			r.Header.Del("Sec-WebSocket-Extensions")
			r = r.WithContext(context.WithValue(r.Context(), injectionKey{}, in))
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

func replacing(old, replacement string) func(*http.Response) {
	return func(r *http.Response) {
		body, _ := io.ReadAll(r.Body)
		body = bytes.Replace(body, []byte(old), []byte(replacement), 1)
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Set("Content-Length", strconv.Itoa(len(body)))
	}
}

// spoiltSocket passes what a WebSocket's server sends through a function, which may change it in place or end it.
type spoiltSocket struct {
	io.ReadWriteCloser
	spoil func([]byte) error
}

func (s spoiltSocket) Read(p []byte) (int, error) {
	n, err := s.ReadWriteCloser.Read(p)
	if cut := s.spoil(p[:n]); cut != nil {
		return 0, cut
	}
	return n, err
}

func onSocket(spoil func([]byte) error) func(*http.Response) {
	return func(r *http.Response) { r.Body = spoiltSocket{r.Body.(io.ReadWriteCloser), spoil} }
}
