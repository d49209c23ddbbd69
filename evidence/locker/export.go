package locker

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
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

// Export writes one test as a zip for a bug tracker: the files in its Evidence folder, if it has one, an index.html with
// its page, and their checksums.
func Export(w io.Writer, run evidence.Run, result evidence.Result) error {
	return withFolder(result.Evidence, func(files fs.FS) error { return writeTestZip(w, run, result, files) })
}

// ExportRun writes a run as a zip: the files in its folder, an index.html with every test's page, and their checksums.
func ExportRun(w io.Writer, runDir string, report evidence.Report) error {
	return withFolder(runDir, func(files fs.FS) error { return writeRunZip(w, report, files) })
}

func withFolder(dir string, use func(fs.FS) error) error {
	if dir == "" {
		return use(nil)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("reading the evidence: %w", err)
	}
	defer root.Close()
	return use(root.FS())
}

// ExportName is a file name for a test's zip.
func ExportName(result evidence.Result) string {
	name := fmt.Sprintf("%s %s %s %s", evidence.SafeName(result.Name, 80), result.Browser, result.Device, result.Verdict)
	return evidence.SafeName(strings.Join(strings.Fields(name), "-"), 200) + ".zip"
}

// RunExportName is a file name for a run's zip.
func RunExportName(run evidence.Run) string { return "run-" + evidence.SafeName(run.ID, 100) + ".zip" }

func (s *server) serveTestExport(w http.ResponseWriter, r *http.Request) {
	v, leave := s.visit(r)
	defer leave()
	run, result, err := v.result()
	if err != nil {
		v.fail(w, "runs", err)
		return
	}
	sendZip(w, r, ExportName(result), func() error { return writeTestZip(w, run.Run, result, v.folder(run, result).files) })
}

func (s *server) serveRunExport(w http.ResponseWriter, r *http.Request) {
	v, leave := s.visit(r)
	defer leave()
	run, err := v.run()
	if err == nil && !run.exportable() {
		err = notFound("This run is still going, or its folder is gone, so it cannot be exported.")
	}
	if err != nil {
		v.fail(w, "runs", err)
		return
	}
	sendZip(w, r, RunExportName(run.Run), func() error { return writeRunZip(w, run.Report, openFolder(v.runs, run.dir, "").files) })
}

func (run storedRun) exportable() bool { return run.dir != "" && !run.going }

func sendZip(w http.ResponseWriter, r *http.Request, name string, write func() error) {
	w.Header().Set("Content-Type", "application/zip")
	offerDownload(w, name)
	if r.Method != http.MethodHead && write() != nil {
		panic(http.ErrAbortHandler) // the browser must not take half a zip for a whole one
	}
}

func writeTestZip(w io.Writer, run evidence.Run, result evidence.Result, files fs.FS) error {
	return writeZip(w, files, func(index io.Writer) error {
		page := newTestPage(run, result, folder{files: files}, wholePage)
		return frame{Title: clip(200, page.Title)}.around(index, func() error { return testTemplates().ExecuteTemplate(index, "test", page) })
	})
}

func writeRunZip(w io.Writer, report evidence.Report, files fs.FS) error {
	return writeZip(w, files, func(index io.Writer) error { return writeStatic(index, files, report, wholeRun) })
}

const (
	indexFile = "index.html"
	// manifestFile has the form that `sha256sum --check` reads.
	manifestFile = "SHA256SUMS"
)

// writeZip packs files, which may be nil, with a new index.html and a manifest.
func writeZip(w io.Writer, files fs.FS, writeIndex func(io.Writer) error) error {
	a := archive{Writer: zip.NewWriter(w)}
	err := a.add(indexFile, time.Now(), writeIndex)
	if err == nil && files != nil {
		err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || name == indexFile || name == manifestFile {
				return err
			}
			return a.addFile(files, name)
		})
	}
	if err == nil {
		err = a.add(manifestFile, time.Now(), func(w io.Writer) error { _, err := w.Write(a.sums.Bytes()); return err })
	}
	if err != nil {
		return err
	}
	return a.Close()
}

// archive is a zip that notes the checksum of each file.
type archive struct {
	*zip.Writer
	sums bytes.Buffer
}

var alreadyCompressed = []string{".png", ".jpg", ".webm", ".zip"}

func (a *archive) add(name string, modified time.Time, write func(io.Writer) error) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
	if slices.Contains(alreadyCompressed, path.Ext(name)) {
		header.Method = zip.Store
	}
	entry, err := a.CreateHeader(header)
	if err != nil {
		return err
	}
	sum := sha256.New()
	err = write(io.MultiWriter(entry, sum))
	fmt.Fprintf(&a.sums, "%x  %s\n", sum.Sum(nil), name)
	return err
}

func (a *archive) addFile(files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return a.add(name, info.ModTime(), func(w io.Writer) error { _, err := io.Copy(w, file); return err })
}
