package chromium

import (
	"path/filepath"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

type download struct {
	session  *session
	tooLarge bool
}

func (s *session) downloadDir() string {
	if p := s.browser.process; p != nil && p.downloads != "" {
		return p.downloads
	}
	return s.options.DownloadDir
}

func (s *session) downloadBehavior() proto.Request {
	behavior := proto.BrowserSetDownloadBehaviorBehaviorAllowAndName
	if s.options.DownloadDir == "" {
		behavior = proto.BrowserSetDownloadBehaviorBehaviorDeny
	}
	return proto.BrowserSetDownloadBehavior{
		Behavior: behavior, BrowserContextID: s.id, DownloadPath: s.downloadDir(), EventsEnabled: true,
	}
}

func (b *browser) downloadBegan(e proto.BrowserDownloadWillBegin) {
	for _, s := range b.openSessions() {
		f := s.frameState(string(e.FrameID))
		if f == nil {
			continue
		}
		if p := f.target.page; p.isPopup && p.id == string(e.FrameID) && p.progress().commits == 0 {
			// Chrome closes a tab that was opened for nothing but a download. The headless shell would keep it.
			s.remove(p)
			b.send("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(p.id)})
		}
		b.mu.Lock()
		b.downloads[e.GUID] = &download{session: s}
		b.mu.Unlock()
		s.emit(driver.DownloadStarted{ID: e.GUID, Filename: e.SuggestedFilename, URL: e.URL})
	}
}

func (b *browser) downloadMoved(e proto.BrowserDownloadProgress) {
	running := e.State == proto.BrowserDownloadProgressStateInProgress
	b.mu.Lock()
	d := b.downloads[e.GUID]
	if !running {
		delete(b.downloads, e.GUID)
	}
	b.mu.Unlock()
	if d == nil {
		return
	}
	s := d.session
	limit := s.options.MaxDownload
	if !d.tooLarge && limit > 0 && max(e.ReceivedBytes, e.TotalBytes) > float64(limit) {
		d.tooLarge = true
		b.send("", proto.BrowserCancelDownload{GUID: e.GUID, BrowserContextID: s.id})
	}
	switch {
	case running:
	case d.tooLarge:
		s.emit(driver.DownloadEnded{ID: e.GUID, TooLarge: true})
	case e.State == proto.BrowserDownloadProgressStateCompleted:
		s.emit(driver.DownloadEnded{ID: e.GUID, Path: filepath.Join(s.downloadDir(), e.GUID)})
	default:
		s.emit(driver.DownloadEnded{ID: e.GUID, Error: "the download was cancelled"})
	}
}
