package pwdriver

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

func (s *session) onDownload(d pw.Download) {
	s.hasDownloaded.Store(true)
	s.mu.Lock()
	id := s.newID()
	s.mu.Unlock()
	s.emit(driver.DownloadStarted{ID: id, Filename: d.SuggestedFilename(), URL: d.URL()})
	go func() {
		e := driver.DownloadEnded{ID: id}
		switch path, err := s.receive(d); {
		case errors.Is(err, errTooLarge):
			e.TooLarge = true
		case err != nil:
			e.Error = brief(err)
		default:
			e.Path = path
		}
		s.emit(e)
	}()
}

var errTooLarge = errors.New("too large")

// receive saves a download under a name of our own, since the server's may be anything.
func (s *session) receive(d pw.Download) (string, error) {
	if s.options.DownloadDir == "" {
		return "", errors.New("downloads are refused")
	}
	s.browser.downloads.Add(1)
	defer s.browser.downloads.Add(-1)
	if err := s.awaitDownload(d); err != nil {
		return "", err
	}
	// In the browser's folder it would make a stock Firefox rename the next one of that name.
	defer func() { _ = d.Delete() }()
	if local, err := d.Path(); err == nil && s.exceeds(local) {
		return "", errTooLarge
	}
	if err := os.MkdirAll(s.options.DownloadDir, 0o755); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(s.options.DownloadDir, "download-")
	if err != nil {
		return "", err
	}
	file.Close()
	path, _ := filepath.Abs(file.Name())
	if err = d.SaveAs(path); err == nil && s.exceeds(path) {
		err = errTooLarge
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return path, err
}

// awaitDownload watches the growing file, since Playwright reports no progress. It does not name that file
// either, so beside another download, as on a remote browser, the size is checked only at the end.
func (s *session) awaitDownload(d pw.Download) error {
	b := s.browser
	done := make(chan error, 1)
	go func() { done <- d.Failure() }()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-s.gone:
			b.unusable.Store(true)
			return driver.ErrGone
		case <-tick.C:
		}
		files, _ := os.ReadDir(b.downloadDir())
		for _, file := range files {
			path := filepath.Join(b.downloadDir(), file.Name())
			if !s.exceeds(path) || b.downloads.Load() > 1 {
				continue
			}
			_ = d.Cancel()
			_ = os.Remove(path)
			if b.stock { // it cannot cancel, and it holds the name with an empty file
				b.unusable.Store(true)
				_ = os.Remove(filepath.Join(b.downloadDir(), filepath.Base(d.SuggestedFilename())))
			}
			return errTooLarge
		}
	}
}

func (s *session) exceeds(path string) bool {
	info, err := os.Stat(path)
	return err == nil && s.options.MaxDownload > 0 && info.Size() > s.options.MaxDownload
}
