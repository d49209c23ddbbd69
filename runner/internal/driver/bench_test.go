package driver_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"retrial/runner/internal/driver"
)

// BenchmarkAttempt is what a short test costs in each driver: a fresh, filmed session, a page, a click and some text.
func BenchmarkAttempt(b *testing.B) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><input "+at(0, 0)+">")
	}))
	defer site.Close()
	for _, s := range subjects {
		b.Run(s.name, func(b *testing.B) {
			ctx := b.Context()
			browser, err := s.start(ctx, s.launch())
			if err != nil {
				b.Fatal(err)
			}
			defer browser.Close()
			for b.Loop() {
				session, err := browser.NewSession(ctx, driver.Options{Width: 1280, Height: 720}, &tab{})
				if err != nil {
					b.Fatal(err)
				}
				session.Film(0)
				page := session.Pages()[0]
				err = errors.Join(page.Goto(ctx, site.URL), page.Call(ctx, "count", nil, nil),
					page.Mouse(ctx, clickAt(50, 50, "left", 1)...), page.InsertText(ctx, "text"))
				if session.Close(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
