package locker

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"retrial/evidence"
)

// folder is one test's evidence, and the way to it from the page that shows it.
type folder struct {
	files fs.FS  // nil when the folder is gone, or never was
	link  string // ends in a slash
}

// folderName is the name of a result's folder within its run's. The rest of the recorded path is where the state
// folder used to be, perhaps on another system.
func folderName(r evidence.Result) string { return path.Base(strings.ReplaceAll(r.Evidence, `\`, "/")) }

// openFolder returns the folder at name in parent, whose own link is given.
func openFolder(parent fs.FS, name, link string) folder {
	if info, err := fs.Stat(parent, name); err != nil || !info.IsDir() || name == "." {
		return folder{}
	}
	files, err := fs.Sub(parent, name)
	if err != nil {
		return folder{}
	}
	return folder{files, link + escapePath(name) + "/"}
}

// href links to a file, or is empty when there is no such file.
func (f folder) href(name string) string {
	if f.files == nil {
		return ""
	}
	if info, err := fs.Stat(f.files, name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return f.link + escapePath(name)
}

func attemptFile(attempt int, name string) string { return fmt.Sprintf("attempt-%d/%s", attempt, name) }

const (
	maxRawData = 64 << 20
	maxText    = 2 << 20
)

func (f folder) rawData(attempt int) (raw evidence.RawData, err error) {
	if f.files == nil {
		return raw, fs.ErrNotExist
	}
	data, err := readFile(f.files, attemptFile(attempt, "raw-data.json"), maxRawData)
	if err != nil {
		return raw, err
	}
	err = json.Unmarshal(data, &raw)
	if raw.SchemaVersion > evidence.SchemaVersion {
		return raw, fmt.Errorf("raw-data.json has format version %d: use a newer retrial to read it", raw.SchemaVersion)
	}
	if err != nil {
		return raw, fmt.Errorf("raw-data.json is damaged: %w", err)
	}
	return raw, nil
}

// text is the content of a small file, or empty.
func (f folder) text(name string) string {
	if f.files == nil {
		return ""
	}
	data, _ := readFile(f.files, name, maxText)
	return string(data)
}

func readFile(files fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the %d MB that the Locker reads", name, limit>>20)
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}
