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

// camera is a page's screencast. A running one captures and scales every frame that the page draws, whether or not
// it is acknowledged, and that costs more than a short test does. So it is stopped after each new picture, and
// started again a little later; on a still page it stays on, and costs nothing. The session's mutex guards it.
type camera struct {
	rolling bool
	resting bool
	last    []byte
}

// film starts the page's screencast if it is due. It runs under the session's lock.
func (p *page) film() {
	s, c := p.session, &p.camera
	if !s.options.Screencast || s.filmed != p || c.rolling || c.resting || p.target.life.Err() != nil {
		return
	}
	c.rolling = true
	quality, side := 60, 800
	start := proto.PageStartScreencast{Format: proto.PageStartScreencastFormatJpeg, Quality: &quality, MaxWidth: &side, MaxHeight: &side}
	go func() {
		// A page that is between two documents refuses.
		if p.target.call(p.target.life, start, nil) != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			p.rest(startAgain)
		}
	}()
}

// rest stops the screencast for a while. It runs under the session's lock.
func (p *page) rest(d time.Duration) {
	p.stopFilming()
	p.camera.resting = true
	time.AfterFunc(d, func() {
		p.session.mu.Lock()
		defer p.session.mu.Unlock()
		p.camera.resting = false
		p.film()
	})
}

// stopFilming runs under the session's lock.
func (p *page) stopFilming() {
	if p.camera.rolling {
		p.camera.rolling = false
		p.target.send(proto.PageStopScreencast{})
	}
}

func (t *target) pictured(e proto.PageScreencastFrame) {
	s, p := t.session, t.page
	c := &p.camera
	s.mu.Lock()
	isNew := c.rolling && !bytes.Equal(e.Data, c.last)
	t.send(proto.PageScreencastFrameAck{SessionID: e.SessionID})
	if isNew {
		c.last = e.Data
		p.rest(frameInterval)
	}
	s.mu.Unlock()
	if isNew {
		t.emit(driver.Picture{JPEG: e.Data})
	}
}
