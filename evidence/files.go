package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The files of a run's folder, and of a test's folder inside it.
const (
	planFile    = "run.json"
	journalFile = "journal.jsonl"
	lockFile    = "running.lock"
	resultsFile = "results.json"

	reportFile     = "report.md"
	metadataFile   = "metadata.json"
	rawDataFile    = "raw-data.json"
	screenshotFile = "screenshot.png"
	videoFile      = "video.webm"
	playerFile     = "video.html"
	framesFile     = "frames.ivf"

	// partial ends the name of a video that ffmpeg is still writing.
	partial = ".part"
)

// writeFile replaces a file in one step, so that neither a kill nor a full disk leaves half of one.
func writeFile(path string, data []byte) error { return maybe.WriteFile(path, data, 0o666) }

func writeJSON(path string, value any) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return writeFile(path, out.Bytes())
}

// maxDocument is the most that is read of a report: room for about 100,000 results.
const maxDocument = 512 << 20

func readDocument(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() <= maxDocument { // a pipe has no size
		data, err := io.ReadAll(io.LimitReader(file, maxDocument+1))
		if len(data) <= maxDocument {
			return data, err
		}
	}
	return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a report: check that it is the file that --json wrote", path, maxDocument>>20)
}

// readJSON reads one of our documents, and refuses one that is not ours or is of a newer version.
func readJSON(path string, into any) error {
	data, err := readDocument(path)
	if err != nil {
		return err
	}
	// What Windows PowerShell saves of --json - is UTF-16.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	var head struct {
		SchemaVersion int `json:"schema_version"`
	}
	switch err = json.Unmarshal(data, &head); {
	case bytes.HasPrefix(data, []byte("<")):
		return fmt.Errorf("%s is not JSON: use the file that --json writes", path)
	case err != nil:
	case head.SchemaVersion > SchemaVersion:
		return fmt.Errorf("%s has format version %d, and this retrial reads up to %d: use a newer retrial",
			path, head.SchemaVersion, SchemaVersion)
	case head.SchemaVersion < 1:
		err = errors.New("it has no schema_version")
	default:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged, or was not written by retrial: %w", path, err)
	}
	return nil
}

// link gives a file a second name, or copies it where the disk cannot.
func link(from, to string) error {
	_ = os.Remove(to)
	if os.Link(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// why is an error without the path in it, which is long and may be a provisional one.
func why(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err.Error()
	}
	return err.Error()
}
