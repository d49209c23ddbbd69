package locker

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"retrial/classify"
	"retrial/evidence"
)

// budget keeps a static file small and quick to write. Test pages are whole until they fill fullPagesBytes or have read
// timelineEntries; then they lose their timelines, and past allPagesBytes a test has only its row.
type budget struct {
	room
	results, fullPagesBytes, timelineEntries, allPagesBytes int
}

var (
	// afterEachRun is for the file that every run writes.
	afterEachRun = budget{room{rows: 60, bodyBytes: 64 << 10}, 5000, 3 << 20, 30_000, 6 << 20}
	// wholeRun is for an export, which leaves no test and no step out.
	wholeRun = budget{afterEachRun.room, math.MaxInt32, math.MaxInt, math.MaxInt, math.MaxInt}
)

// WriteStatic writes index.html in a run's folder: the run's page and its tests' pages. The file links to the
// evidence beside it by relative paths, so the folder can be moved and opened without a server.
func WriteStatic(runDir string, report evidence.Report) error {
	root, err := os.OpenRoot(runDir)
	if err != nil {
		return fmt.Errorf("writing index.html: %w", err)
	}
	defer root.Close()
	const name, partial = "index.html", "index.html.partial"
	file, err := root.Create(partial)
	if err != nil {
		return fmt.Errorf("writing %s: %w", filepath.Join(runDir, name), err)
	}
	w := bufio.NewWriterSize(file, 64<<10)
	if err = errors.Join(writeStatic(w, root.FS(), report, afterEachRun), w.Flush(), file.Close()); err == nil {
		err = root.Rename(partial, name)
	}
	if err != nil {
		_ = root.Remove(partial)
		return fmt.Errorf("writing %s: %w", filepath.Join(runDir, name), err)
	}
	return nil
}

func writeStatic(w io.Writer, runFiles fs.FS, report evidence.Report, b budget) error {
	pages, links, err := staticTestPages(runFiles, report, b)
	if err != nil {
		return err
	}
	run := newRunPage(report, nil, b.results, func(r *evidence.Result) string {
		if link := links[r]; link != "" {
			return link
		}
		if isClean(r) {
			return "#clean"
		}
		return "#left-out"
	})
	return frame{Title: run.Tally.String()}.around(w, func() error {
		if err := frameTemplates().ExecuteTemplate(w, "static", run); err != nil {
			return err
		}
		_, err := w.Write(pages)
		return err
	})
}

// isClean reports whether a result is a pass of which there is nothing to tell.
func isClean(r *evidence.Result) bool {
	return tone(r.Verdict) == tonePass && r.Evidence == "" && !r.Latency && r.Quarantine == nil &&
		!slices.ContainsFunc(r.AttemptList, func(a evidence.Attempt) bool { return len(attemptWarnings(a))+len(a.Missing) > 0 })
}

func staticTestPages(runFiles fs.FS, report evidence.Report, b budget) ([]byte, map[*evidence.Result]string, error) {
	var pages bytes.Buffer
	entries := 0
	links := map[*evidence.Result]string{}
	for _, r := range byNovelty(slices.DeleteFunc(worstFirst(report.Results), isClean)) {
		if pages.Len() >= b.allPagesBytes {
			break
		}
		shown := b.room
		if pages.Len() >= b.fullPagesBytes || entries >= b.timelineEntries {
			shown = room{}
		}
		page := newTestPage(report.Run, *r, openFolder(runFiles, folderName(*r), ""), shown)
		page.RunHref = "#run"
		if err := testTemplates().ExecuteTemplate(&pages, "test", page); err != nil {
			return nil, nil, err
		}
		links[r] = "#" + page.Anchor
		for _, c := range page.Columns {
			entries += len(c.Steps) + c.Requests.Total + c.Messages.Total
		}
	}
	return pages.Bytes(), links, nil
}

// byNovelty moves each signature's second and later tests to the end, so that one outage can't crowd out the rest.
func byNovelty(results []*evidence.Result) []*evidence.Result {
	var first, again, passes []*evidence.Result
	seen := map[string]bool{}
	for _, r := range results {
		switch {
		case r.Signature == "" && (r.Verdict.Routine() || r.Verdict == classify.KnownIssue):
			passes = append(passes, r)
		case r.Signature != "" && seen[r.Signature]:
			again = append(again, r)
		default:
			first = append(first, r)
		}
		seen[r.Signature] = true
	}
	return slices.Concat(first, again, passes)
}
