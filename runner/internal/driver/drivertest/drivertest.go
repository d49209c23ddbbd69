// Package drivertest is a fake browser, with which the code above the drivers is tested without a real one. It keeps
// time only by package time, so under testing/synctest a wait of any length takes none.
package drivertest

import (
	"context"
	"sync"

	"retrial/runner/internal/driver"
)

// App plays a web app. It is called for each navigation, answers it with Page.Serve, and sets the page up.
type App func(page *Page, url string)

// Browser is a driver.Browser whose sessions have one page each, which shows App.
type Browser struct{ App App }

// NewSession opens a session.
func (b Browser) NewSession(_ context.Context, _ driver.Options, listener driver.Listener) (driver.Session, error) {
	life, end := context.WithCancel(context.Background())
	return &session{page: &Page{app: b.App, listener: listener, life: life}, end: end}, nil
}

// Version is fixed.
func (Browser) Version() string { return "fake" }

// Ignores nothing.
func (Browser) Ignores(driver.Options) []string { return nil }

// Alive is always true.
func (Browser) Alive() bool { return true }

// Close does nothing.
func (Browser) Close() {}

// session has the methods that a test of one page needs. Any other panics, through the nil interface.
type session struct {
	driver.Session
	page *Page
	end  context.CancelFunc
	once sync.Once
}

func (s *session) Pages() []driver.Page { return []driver.Page{s.page} }

func (s *session) Cookies(context.Context) ([]driver.Cookie, error) { return nil, nil }

func (s *session) Intercept(_ context.Context, intercept driver.Interceptor) error {
	s.page.interceptors.Add(intercept)
	return nil
}

func (s *session) Close() {
	s.once.Do(func() {
		s.end()
		s.page.running.Wait()
	})
}
