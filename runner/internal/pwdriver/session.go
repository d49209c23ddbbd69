package pwdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// grace bounds the wait for a browser that is closing, or dying, to say so.
const grace = 3 * time.Second

type session struct {
	browser *browser
	options driver.Options
	pw      pw.BrowserContext

	gone       chan struct{} // closed after the Listener has been told why
	closing    sync.Once
	listenerMu sync.RWMutex
	listener   driver.Listener // nil once the session has ended

	life          context.Context // ends as gone closes
	endLife       context.CancelFunc
	restoring     atomic.Bool  // its first page gets empty documents, of which the listener hears nothing
	sharingCopy   sync.RWMutex // held while the documents are told what one of them has copied
	dismissing    sync.RWMutex // held while a dialog is dismissed
	hasDownloaded atomic.Bool
	interceptors  driver.Interceptors
	routeAll      func() error // has every request come to route; only its first call counts

	filming      atomic.Bool
	screencastMu sync.Mutex
	recorded     *page

	mu    sync.Mutex
	pages []*page

	requests    map[pw.Request]*request
	lastID      int
	earlyPopups map[pw.Request]string // page ids promised to popups that Playwright has not announced yet
}

func (b *browser) NewSession(ctx context.Context, options driver.Options, listener driver.Listener) (driver.Session, error) {
	s := &session{
		browser: b, options: options, listener: listener, gone: make(chan struct{}),
		requests: map[pw.Request]*request{}, earlyPopups: map[pw.Request]string{},
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.routeAll = sync.OnceValue(func() error { return s.pw.Route("**/*", s.route) })
	b.adopt(s)
	opened := make(chan struct{})
	_, err := await(ctx, s.gone, valueless(func() error {
		defer close(opened)
		return s.open()
	}))
	if err == nil {
		return s, nil
	}
	if errors.Is(err, pw.ErrTargetClosed) && s.awaitEnd(ctx) {
		err = driver.ErrGone
	} else if !decided(ctx, err) {
		err = fmt.Errorf("the browser could not open a session: %s", brief(err))
	}
	s.end(nil)
	go func() {
		select {
		case <-opened:
			s.Close()
		case <-b.gone:
		}
	}()
	return nil, err
}

func (s *session) open() (err error) {
	withdraw, err := s.announceHeaders()
	if err != nil {
		return err
	}
	defer withdraw()
	if s.pw, err = s.browser.pw.NewContext(s.contextOptions()); err != nil {
		return err
	}
	s.listen()
	if len(s.options.Headers) > 0 && !s.browser.addsHeadersItself() {
		if err := s.routeAll(); err != nil {
			return err
		}
	}
	if !s.browser.launch.Headed {
		if err := s.ownClipboard(); err != nil {
			return err
		}
	}
	if err := s.pw.AddInitScript(pw.Script{Content: new(driver.SocketScript())}); err != nil {
		return err
	}
	first, err := s.pw.NewPage()
	if err == nil && s.options.State.HasSessionStorage() {
		err = s.pageOf(first).restoreSessionStorage()
	}
	return err
}

func (s *session) contextOptions() pw.BrowserNewContextOptions {
	o := s.options
	c := pw.BrowserNewContextOptions{
		Viewport:          &pw.Size{Width: cmp.Or(o.Width, 1280), Height: cmp.Or(o.Height, 720)},
		DeviceScaleFactor: optional(o.Scale),
		HasTouch:          optional(o.Touch),
		UserAgent:         optional(o.UserAgent),
		Locale:            optional(o.Locale),
		TimezoneId:        optional(o.Timezone),
		ColorScheme:       optional(pw.ColorScheme(o.ColorScheme)),
		IgnoreHttpsErrors: optional(o.IgnoreHTTPSErrors),
		AcceptDownloads:   new(o.DownloadDir != ""),
	}
	// Playwright's Firefox refuses this option; the stock one takes the screen's orientation from it.
	if s.browser.launch.Name != "firefox" || s.browser.stock {
		c.IsMobile = optional(o.Mobile)
	}
	c.Permissions, _ = s.browser.permissions(o)
	if at := o.Geolocation; at != nil {
		c.Geolocation = &pw.Geolocation{Latitude: at.Latitude, Longitude: at.Longitude, Accuracy: &at.Accuracy}
	}
	if a := o.BasicAuth; a != nil {
		c.HttpCredentials = &pw.HttpCredentials{Username: a.Username, Password: a.Password, Origin: optional(a.Origin)}
	}
	if o.State != nil {
		c.StorageState = toStorageState(*o.State)
	}
	return c
}

// optional is nil for a zero value, which leaves the choice to Playwright.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func (s *session) emit(e driver.Event) {
	s.listenerMu.RLock()
	defer s.listenerMu.RUnlock()
	if s.listener != nil && !s.restoring.Load() {
		s.listener.Event(e)
	}
}

// end gives the Listener its last event, if there is one, and then releases every call.
func (s *session) end(lastEvent driver.Event) {
	s.listenerMu.Lock()
	defer s.listenerMu.Unlock()
	if s.listener == nil {
		return
	}
	if lastEvent != nil {
		s.listener.Event(lastEvent)
	}
	s.listener = nil
	close(s.gone)
	s.endLife()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pages {
		p.end()
	}
}

// survives finds out whether the browser is still there, after a call failed or a page closed. Playwright
// reports those first, and the browser's death only afterwards.
func (s *session) survives(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*grace)
	defer cancel()
	_, err := await(ctx, s.gone, func() ([]pw.Cookie, error) { return s.pw.Cookies() })
	return err == nil || !s.awaitEnd(ctx)
}

func (s *session) awaitEnd(ctx context.Context) bool {
	select {
	case <-s.gone:
	case <-ctx.Done():
	case <-time.After(grace):
	}
	return closed(s.gone)
}

// ask makes a call that needs no page.
func ask[T any](ctx context.Context, s *session, call func() (T, error)) (T, error) {
	value, err := await(ctx, s.gone, call)
	if decided(ctx, err) {
		return value, err
	}
	if !s.survives(ctx) {
		return value, driver.ErrGone
	}
	return value, errors.New(brief(err))
}

func (s *session) Pages() []driver.Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	var pages []driver.Page
	for _, p := range s.pages {
		if !closed(p.closed) {
			pages = append(pages, p)
		}
	}
	return pages
}

func (s *session) pageOf(target pw.Page) *page {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.pages, func(p *page) bool { return p.pw == target }); i >= 0 {
		return s.pages[i]
	}
	return nil
}

func (s *session) NewPage(ctx context.Context) (driver.Page, error) {
	opened, err := ask(ctx, s, s.pw.NewPage)
	if err != nil {
		return nil, err
	}
	return s.pageOf(opened), nil
}

func (s *session) AddScript(ctx context.Context, source string) error {
	_, err := ask(ctx, s, valueless(func() error {
		if err := s.pw.AddInitScript(pw.Script{Content: &source}); err != nil {
			return err
		}
		for _, open := range s.pw.Pages() {
			for _, f := range open.Frames() {
				_, _ = f.Evaluate(callScript, map[string]any{"expression": source}) // a frame may be going away
			}
		}
		return nil
	}))
	return err
}

func (s *session) Close() {
	s.end(nil)
	s.closing.Do(func() {
		s.browser.forget(s)
		if s.pw == nil {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		_, _ = await(ctx, s.browser.gone, valueless(func() error { return s.pw.Close() }))
	})
}
