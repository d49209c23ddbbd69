package steps

import (
	"context"
	"os"
	"slices"
	"sync"

	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
)

// Stage is a fresh browser context for one attempt. It can be made ahead of time, before its test is known.
type Stage struct {
	browser   driver.Browser
	options   driver.Options
	session   driver.Session
	userAgent string // once a request step has asked the page

	mu        sync.Mutex
	recorder  *attempt.Recorder // nil until the attempt begins
	spoilt    bool
	dialogs   []*dialog
	downloads []*download
	traffic   *traffic // nil unless the test checks its page's requests
}

type download struct {
	driver.DownloadStarted
	end *driver.DownloadEnded
}

// Prepare opens a stage.
func Prepare(ctx context.Context, browser driver.Browser, options driver.Options) (*Stage, error) {
	s := &Stage{browser: browser, options: options}
	var err error
	if s.session, err = browser.NewSession(ctx, options, (*listener)(s)); err != nil {
		return nil, err
	}
	return s, nil
}

// Fresh reports whether the stage is still fit for an attempt: nothing of it has died while it waited.
func (s *Stage) Fresh() bool {
	return s.browser.Alive() && len(s.session.Pages()) > 0 && !s.isSpoilt()
}

func (s *Stage) isSpoilt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spoilt
}

// Close discards the context and what it downloaded.
func (s *Stage) Close() {
	s.session.Close()
	if s.downloadCount() > 0 {
		_ = os.RemoveAll(s.options.DownloadDir)
	}
}

func (s *Stage) record(recorder *attempt.Recorder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recorder = recorder
}

func (s *Stage) downloadCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.downloads)
}

// download returns the nth download as it stands.
func (s *Stage) download(n int) download {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.downloads[n]
}

// listener is the side of a stage that the driver sees.
type listener Stage

func (l *listener) Event(event driver.Event) {
	// Under one lock, so that whoever finds the stage spoilt also finds the reason in the recorder.
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := event.(type) {
	case driver.Crashed, driver.Lost:
		l.spoilt = true
	case driver.PageOpened:
		if l.recorder != nil && l.recorder.Conditions().Studied() {
			go inspectPages(l.session, l.recorder.Conditions())
		}
	case driver.DownloadStarted:
		l.downloads = append(l.downloads, &download{DownloadStarted: e})
	case driver.DownloadEnded:
		if i := slices.IndexFunc(l.downloads, func(d *download) bool { return d.ID == e.ID }); i >= 0 {
			l.downloads[i].end = &e
		}
	}
	if l.traffic != nil {
		l.traffic.note(l.recorder.Now(), event)
	}
	if l.recorder != nil {
		l.recorder.Event(event)
	}
}
