package history

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"retrial/evidence"
	"retrial/evidence/history/internal/junit"
	"retrial/evidence/internal/text"
)

// maxFileSize is the most that is read of one file.
const maxFileSize = 256 << 20

// ErrNotAReport says that a file is sound, but of another kind, such as a pom.xml.
var ErrNotAReport = errors.New("it is neither JUnit XML nor the JSON of a retrial run")

// BadFile is the error of a file that cannot be imported, as opposed to trouble with the history.
type BadFile struct {
	Path string
	Err  error
}

func (e *BadFile) Error() string {
	return text.Line(fmt.Sprintf("%s was not imported: %v", e.Path, e.Err))
}

func (e *BadFile) Unwrap() error { return e.Err }

// Imported counts the results of one file.
type Imported struct {
	Results int
	Added   int // those that the history did not have
}

// Importer adds report files to a history.
type Importer struct {
	db   *DB
	runs []*importedRun // those that a later file may still join
}

// Importer returns an importer for files that are given together, so that it can tell which belong to one run.
// It must get them in the order of StartOf.
func (db *DB) Importer() *Importer { return &Importer{db: db} }

// File imports JUnit XML, or the JSON that retrial writes. It stores all of the file or nothing.
func (im *Importer) File(path string) (Imported, error) {
	file, written, err := readReports(path)
	if err != nil {
		return Imported{}, &BadFile{path, err}
	}
	var n Imported
	var joined importedRun
	var earlier *importedRun
	err = im.db.write(func() error {
		for _, report := range file.Own {
			if report.Run.StartedAt.IsZero() {
				report.Run.StartedAt = written
			}
			added, err := im.db.add(report)
			if err != nil {
				return err
			}
			n.Results, n.Added = n.Results+len(report.Results), n.Added+added
		}
		if len(file.Other.Results) == 0 {
			return nil
		}
		timed := !file.Other.Run.StartedAt.IsZero()
		if !timed {
			file.Other.Run.StartedAt = written
		}
		n.Results += len(file.Other.Results)
		if known, err := im.db.hasImported(file); known || err != nil {
			return err
		}
		if err := im.db.adoptFormerIDs(file.FormerIDs); err != nil {
			return err
		}
		earlier = im.runOf(path, file)
		joined = earlier.with(path, file, timed)
		added, err := im.db.add(evidence.Report{Run: joined.run, ExitCode: joined.exitCode, Results: file.Other.Results})
		n.Added += added
		return err
	})
	if err != nil {
		return Imported{}, err
	}
	if joined.run.ID != "" {
		im.keep(earlier, joined, file)
	}
	return n, nil
}

// hasImported records a file, and says whether its results were there already.
func (db *DB) hasImported(file junit.File) (bool, error) {
	if err := db.c.one("SELECT 1 FROM imports WHERE digest = ?", []any{file.FormerDigest}, new(int)); !errors.Is(err, sql.ErrNoRows) {
		return true, err
	}
	if added, err := db.c.exec("INSERT INTO imports VALUES (?) ON CONFLICT DO NOTHING", file.Digest); added == 0 || !file.Playwright {
		return added == 0, err
	}
	// Under `retrial playwright`, the suite's own JUnit reporter describes a run that was recorded as it went.
	first := file.Other.Results[0]
	err := db.c.one(`SELECT 1 FROM runs CROSS JOIN tests CROSS JOIN results ON run = runs.id AND test = tests.id
		WHERE kind = 'playwright' AND runs.started_at BETWEEN ?1 - 86400000 AND ?1 AND runs.started_at + runs.duration_ms >= ?1
		AND identity = ?2 AND device = ?3`, []any{file.Other.Run.StartedAt.UnixMilli(), first.ID, first.Device}, new(int))
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return true, err
}

// adoptFormerIDs gives each new test the history that was kept under its former id.
func (db *DB) adoptFormerIDs(formerIDs map[string]string) error {
	for _, id := range slices.Sorted(maps.Keys(formerIDs)) {
		_, err := db.c.exec(`UPDATE tests SET identity = ?1 WHERE identity = ?2 AND device = '' AND browser = ''
			AND NOT EXISTS (SELECT 1 FROM tests WHERE identity = ?1)`, id, formerIDs[id])
		if err != nil {
			return err
		}
	}
	return nil
}

// StartOf says when the tests of a report began, or else when it was written. It leaves a pipe unread, and the
// reporting of a bad file to the import.
func StartOf(path string) time.Time {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	file, written, _ := readReports(path)
	return cmp.Or(file.Other.Run.StartedAt, written)
}

// readReports reads and checks a file, and says when it was written.
func readReports(path string) (file junit.File, written time.Time, err error) {
	data, written, err := readFile(path)
	if err != nil {
		return file, written, err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch decoded = bytes.TrimSpace(decoded); {
	case err != nil:
	case len(decoded) == 0:
		err = errors.New("it is empty")
	case decoded[0] == '{':
		file.Own, err = readJSON(decoded)
	case decoded[0] == '<':
		if file, err = junit.Read(data); errors.Is(err, junit.ErrOtherXML) {
			err = ErrNotAReport
		}
	case json.Valid(decoded):
		err = ErrNotAReport
	default:
		err = errors.New("it is neither XML nor JSON; give the file that the runner's JUnit reporter wrote")
	}
	for _, report := range file.Own {
		err = errors.Join(err, checkReport(report))
	}
	return file, written, err
}

func readFile(path string) ([]byte, time.Time, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, time.Time{}, errors.Unwrap(err) // the caller names the file
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, time.Time{}, err
	}
	var data []byte
	if info.Size() <= maxFileSize {
		data, err = io.ReadAll(io.LimitReader(f, maxFileSize+1))
	}
	if max(info.Size(), int64(len(data))) > maxFileSize {
		err = fmt.Errorf("it is larger than the limit of %s; have the runner leave the tests' output out", humanize.IBytes(maxFileSize))
	}
	return data, info.ModTime(), err
}

func readJSON(data []byte) ([]evidence.Report, error) {
	var head struct {
		SchemaVersion any             `json:"schema_version"`
		Results       json.RawMessage `json:"results"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return nil, err
	}
	version, _ := head.SchemaVersion.(float64)
	if version > evidence.SchemaVersion {
		return nil, fmt.Errorf("its format is %v, and this retrial reads up to %d; upgrade retrial", version, evidence.SchemaVersion)
	}
	if version < 1 || head.Results == nil {
		return nil, ErrNotAReport
	}
	var report evidence.Report
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, fmt.Errorf("it is not as retrial writes it: %w", err)
	}
	return []evidence.Report{report}, nil
}

func checkReport(report evidence.Report) error {
	// The id is also the name of the run's folder.
	if id := report.Run.ID; !filepath.IsLocal(id) || strings.ContainsAny(id, `/\`) || id == "." {
		return fmt.Errorf("%q is not the id of a run", id)
	}
	for _, r := range report.Results {
		if r.ID == "" {
			return fmt.Errorf("test %q has no id", r.Name)
		}
		if !slices.Contains(verdictCodes[:], r.Verdict) {
			return fmt.Errorf("test %q: %q is not a verdict", r.Name, r.Verdict)
		}
	}
	return nil
}
