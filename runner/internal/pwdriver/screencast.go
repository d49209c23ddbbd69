package pwdriver

import (
	"bytes"
	"sync"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

const (
	pictureSide    = 800
	pictureQuality = 60
	// pictureGap is the rest between frames. Stock Firefox takes a screenshot for each, moving page or not.
	pictureGap = 200 * time.Millisecond
)

// Film begins at once: beside what a context costs here, a picture is cheap.
func (s *session) Film(time.Duration) {
	s.filming.Store(true)
	if pages := s.Pages(); len(pages) > 0 {
		s.moveScreencast(pages[0].(*page))
	}
}

// moveScreencast moves the screencast to p. Trouble with it costs the video, never the test.
func (s *session) moveScreencast(p *page) {
	if !s.filming.Load() {
		return
	}
	s.screencastMu.Lock()
	defer s.screencastMu.Unlock()
	if s.recorded == p {
		return
	}
	if s.recorded != nil && !closed(s.recorded.closed) {
		if screencast, err := s.recorded.pw.Screencast(); err == nil {
			_ = screencast.Stop()
		}
	}
	s.recorded = p
	size := *p.pw.ViewportSize()
	if longest := max(size.Width, size.Height); longest > pictureSide {
		size = pw.Size{Width: size.Width * pictureSide / longest, Height: size.Height * pictureSide / longest}
	}
	if screencast, err := p.pw.Screencast(); err == nil {
		_ = screencast.Start(pw.ScreencastStartOptions{OnFrame: p.pictures(), Quality: new(pictureQuality), Size: &size})
	}
}

// pictures returns a handler that drops repeats. It runs on a goroutine of its own, and the browser sends no
// more until it returns, which is what sets the pace.
func (p *page) pictures() func(pw.OnFrame) {
	var mu sync.Mutex
	var last []byte
	return func(f pw.OnFrame) {
		mu.Lock()
		if !bytes.Equal(f.Data, last) {
			last = f.Data
			p.session.emit(driver.Picture{JPEG: f.Data})
		}
		mu.Unlock()
		select {
		case <-time.After(pictureGap):
		case <-p.gone:
		}
	}
}
