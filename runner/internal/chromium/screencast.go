package chromium

import (
	"bytes"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

const (
	frameInterval = 200 * time.Millisecond // the shortest time between two frames of video
	startAgain    = 20 * time.Millisecond
)

// screencast is a page's screencast. A running one captures and scales every frame that the page draws, whether or not
// it is acknowledged, and that costs more than a short test does. So it is stopped after each new picture, and
// started again a little later; on a still page it stays on, and costs nothing. The session's mutex guards it.
type screencast struct {
	running bool
	paused  bool
	last    []byte
}

// startScreencast starts the page's screencast if it is due. It runs under the session's lock.
func (p *page) startScreencast() {
	s, c := p.session, &p.screencast
	if !s.filming || s.recorded != p || c.running || c.paused || p.target.life.Err() != nil {
		return
	}
	if s.filmDelay > 0 {
		p.pauseScreencast(s.filmDelay)
		s.filmDelay = 0
		return
	}
	c.running = true
	quality, side := 60, 800
	start := proto.PageStartScreencast{Format: proto.PageStartScreencastFormatJpeg, Quality: &quality, MaxWidth: &side, MaxHeight: &side}
	go func() {
		// A page that is between two documents refuses.
		if p.target.call(p.target.life, start, nil) != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			p.pauseScreencast(startAgain)
		}
	}()
}

func (s *session) Film(delay time.Duration) {
	s.update(func() { s.filming, s.filmDelay = true, delay })
}

// pauseScreencast stops the screencast for a while. It runs under the session's lock.
func (p *page) pauseScreencast(d time.Duration) {
	p.stopScreencast()
	p.screencast.paused = true
	time.AfterFunc(d, func() {
		p.session.mu.Lock()
		defer p.session.mu.Unlock()
		p.screencast.paused = false
		p.startScreencast()
	})
}

// stopScreencast runs under the session's lock.
func (p *page) stopScreencast() {
	if p.screencast.running {
		p.screencast.running = false
		p.target.send(proto.PageStopScreencast{})
	}
}

func (t *target) screencastFrame(e proto.PageScreencastFrame) {
	s, p := t.session, t.page
	c := &p.screencast
	s.mu.Lock()
	isNew := c.running && !bytes.Equal(e.Data, c.last)
	t.send(proto.PageScreencastFrameAck{SessionID: e.SessionID})
	if isNew {
		c.last = e.Data
		p.pauseScreencast(frameInterval)
	}
	s.mu.Unlock()
	if isNew {
		t.emit(driver.Picture{JPEG: e.Data})
	}
}
