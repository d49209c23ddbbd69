package locker

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"retrial/classify"
	"retrial/evidence"
)

// A static file stays small and quick to write. Test pages are whole until they fill fullPagesBytes or have read
// timelineEntries; then they lose their timelines, and past allPagesBytes a test has only its row.
const (
	staticListRows  = 60
	staticResults   = 5000
	fullPagesBytes  = 3 << 20
	timelineEntries = 30_000
	allPagesBytes   = 6 << 20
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
	if err = errors.Join(writeStatic(w, root.FS(), report), w.Flush(), file.Close()); err == nil {
		err = root.Rename(partial, name)
	}
	if err != nil {
		_ = root.Remove(partial)
		return fmt.Errorf("writing %s: %w", filepath.Join(runDir, name), err)
	}
	return nil
}

func writeStatic(w io.Writer, runFiles fs.FS, report evidence.Report) error {
	pages, links, err := staticTestPages(runFiles, report)
	if err != nil {
		return err
	}
	run := newRunPage(report, nil, staticResults, func(r *evidence.Result) string {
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
		!slices.ContainsFunc(r.AttemptList, func(a evidence.Attempt) bool { return len(a.Warnings)+len(a.Missing) > 0 })
}

func staticTestPages(runFiles fs.FS, report evidence.Report) ([]byte, map[*evidence.Result]string, error) {
	var pages bytes.Buffer
	entries := 0
	links := map[*evidence.Result]string{}
	for _, r := range byNovelty(slices.DeleteFunc(worstFirst(report.Results), isClean)) {
		if pages.Len() >= allPagesBytes {
			break
		}
		rows := staticListRows
		if pages.Len() >= fullPagesBytes || entries >= timelineEntries {
			rows = 0
		}
		page := newTestPage(report.Run, *r, openFolder(runFiles, folderName(*r), ""), rows)
		page.RunHref = "#run"
		if err := testTemplates().ExecuteTemplate(&pages, "test", page); err != nil {
			return nil, nil, err
		}
		links[r] = "#" + page.Anchor
		for _, c := range page.Columns {
			entries += c.Steps.Total + c.Requests.Total + c.Messages.Total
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
