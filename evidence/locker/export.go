package locker

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"retrial/evidence"
)

// Export writes one test as a zip for a bug tracker: the files in its Evidence folder, if it has one, and an
// index.html with its page.
func Export(w io.Writer, run evidence.Run, result evidence.Result) error {
	if result.Evidence == "" {
		return writeZip(w, run, result, nil)
	}
	root, err := os.OpenRoot(result.Evidence)
	if err != nil {
		return fmt.Errorf("reading the evidence: %w", err)
	}
	defer root.Close()
	return writeZip(w, run, result, root.FS())
}

// ExportName is a file name for a test's zip.
func ExportName(result evidence.Result) string {
	name := fmt.Sprintf("%s %s %s %s", evidence.SafeName(result.Name, 80), result.Browser, result.Device, result.Verdict)
	return evidence.SafeName(strings.Join(strings.Fields(name), "-"), 200) + ".zip"
}

func (s *server) serveExport(w http.ResponseWriter, r *http.Request) {
	v, leave := s.visit(r)
	defer leave()
	run, result, err := v.result()
	if err != nil {
		v.fail(w, "runs", err)
		return
	}
	w.Header().Set("Content-Type", "application/zip")
	offerDownload(w, ExportName(result))
	if r.Method == http.MethodHead {
		return
	}
	if writeZip(w, run.Run, result, v.folder(run, result).files) != nil {
		panic(http.ErrAbortHandler) // the browser must not take half a zip for a whole one
	}
}

func writeZip(w io.Writer, run evidence.Run, result evidence.Result, files fs.FS) error {
	archive := zip.NewWriter(w)
	index, err := archive.CreateHeader(&zip.FileHeader{Name: "index.html", Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return err
	}
	page := newTestPage(run, result, folder{files: files}, wholeListRows)
	err = frame{Title: clip(200, page.Title)}.around(index, func() error { return testTemplates().ExecuteTemplate(index, "test", page) })
	if err == nil && files != nil {
		err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || name == "index.html" {
				return err
			}
			return addToZip(archive, files, name)
		})
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

var alreadyCompressed = []string{".png", ".jpg", ".webm", ".zip"}

func addToZip(archive *zip.Writer, files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
	if slices.Contains(alreadyCompressed, path.Ext(name)) {
		header.Method = zip.Store
	}
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}
