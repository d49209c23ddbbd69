package playwright

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

func (s *session) onDownload(d pw.Download) {
	s.mu.Lock()
	id := s.newID()
	s.mu.Unlock()
	s.tell(driver.DownloadStarted{ID: id, Filename: d.SuggestedFilename(), URL: d.URL()})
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
		s.tell(e)
	}()
}

var errTooLarge = errors.New("too large")

// receive saves a download under a name of our own, since the server's may be anything.
func (s *session) receive(d pw.Download) (string, error) {
	if s.options.DownloadDir == "" {
		return "", errors.New("downloads are refused")
	}
	if err := s.awaitDownload(d); err != nil {
		return "", err
	}
	defer func() { go func() { _ = d.Delete() }() }()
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

// awaitDownload watches the growing file, since Playwright reports no progress. On a remote browser there is
// none to watch, and the size is checked at the end.
func (s *session) awaitDownload(d pw.Download) error {
	done := make(chan error, 1)
	go func() { done <- d.Failure() }()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-s.gone:
			return driver.ErrGone
		case <-tick.C:
			if s.exceeds(s.browser.partialFiles(d)...) {
				_ = d.Cancel()
				return errTooLarge
			}
		}
	}
}

func (b *browser) partialFiles(d pw.Download) []string {
	paths, _ := filepath.Glob(filepath.Join(b.downloadDir(), "*"))
	return paths
}

func (s *session) exceeds(paths ...string) bool {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && s.options.MaxDownload > 0 && info.Size() > s.options.MaxDownload {
			return true
		}
	}
	return false
}
