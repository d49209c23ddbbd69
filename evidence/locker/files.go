package locker

import (
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"retrial/evidence"
)

// inertTypes are the kinds of file that a browser shows without running anything in them.
var inertTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".webm": "video/webm", ".json": "application/json",
	".yaml": "text/plain; charset=utf-8", ".md": "text/plain; charset=utf-8", ".txt": "text/plain; charset=utf-8", ".log": "text/plain; charset=utf-8",
}

// A sandbox gives a file an origin of its own. Only the video player may run a script, and it can reach nothing.
const (
	filePolicy   = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
	videoPolicy  = "default-src 'none'; media-src 'self'; frame-ancestors 'none'"
	copyPolicy   = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'"
	playerPolicy = "sandbox allow-scripts; default-src 'none'; img-src data:; style-src 'unsafe-inline'; " +
		"script-src 'unsafe-inline'; frame-ancestors 'self'"
)

// isPageCopy reports whether a file's name is that of a snapshot.
var isPageCopy = regexp.MustCompile(`^page(-\d+)?\.html$`).MatchString

func (s *server) runsDir() string { return filepath.Dir(evidence.RunDir(s.stateDir, "any")) }

// openRuns gives access to the runs that no path and no symbolic link can leave.
func (s *server) openRuns() (*os.Root, error) { return os.OpenRoot(s.runsDir()) }

func (s *server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	file, info, err := s.openFile(name)
	if err != nil {
		http.Error(w, "No run has this file. It may have been pruned.", http.StatusNotFound)
		return
	}
	defer file.Close()
	contentType, policy := inertTypes[strings.ToLower(path.Ext(name))], filePolicy
	switch {
	case path.Base(name) == "video.html":
		contentType, policy = "text/html; charset=utf-8", playerPolicy
	case isPageCopy(path.Base(name)):
		contentType, policy = "text/html; charset=utf-8", copyPolicy
	case contentType == "video/webm":
		policy = videoPolicy // in a sandbox, the browser's own player could not load it
	case contentType == "":
		contentType = "application/octet-stream"
		offerDownload(w, path.Base(name))
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Security-Policy", policy)
	http.ServeContent(w, r, "", info.ModTime(), file)
}

func (s *server) openFile(name string) (*os.File, fs.FileInfo, error) {
	root, err := s.openRuns()
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	// Opening a named pipe would block, so the kind of file is checked first.
	info, err := root.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	file, err := root.Open(name)
	return file, info, err
}

func offerDownload(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
