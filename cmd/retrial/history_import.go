package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"retrial/cmd/internal/listing"
	"retrial/evidence/history"
)

func importCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE|FOLDER|GLOB...",
		Short: "Add past results to the history, from JUnit XML or retrial's JSON",
		Long: "Reads JUnit XML from Playwright, pytest, Surefire, gotestsum and others, and what --json and --junit write.\n" +
			"Importing a file twice adds nothing. A bad file is named and left out whole; the others are still imported.",
		Example: "  retrial history import results.xml\n  retrial history import artifacts/ 'builds/**/TEST-*.xml'",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("say what to import\n  write: retrial history import results.xml")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.importReports(args) },
	}
}

// importFile is a file to import. One that was found in a folder may turn out not to be a report, which is no error.
type importFile struct {
	path  string
	found bool
	start time.Time
}

func (a *app) importReports(args []string) error {
	var files []importFile
	var problems []error
	for _, arg := range args {
		more, err := importFilesOf(arg)
		if files = append(files, more...); err != nil {
			problems = append(problems, err)
		}
	}
	if len(files) == 0 {
		return errors.Join(problems...)
	}
	for i := range files {
		files[i].start = history.StartOf(files[i].path)
	}
	slices.SortStableFunc(files, func(a, b importFile) int { return a.start.Compare(b.start) })
	keepOutOfGit(a.stateDir)
	db, err := history.Open(a.stateDir)
	if err != nil {
		return troubleWith(err)
	}
	defer db.Close()
	var total history.Imported
	importer, reports := db.Importer(), 0
	for _, file := range files {
		n, err := importer.File(file.path)
		_, bad := errors.AsType[*history.BadFile](err)
		switch {
		case err == nil:
			total.Results, total.Added, reports = total.Results+n.Results, total.Added+n.Added, reports+1
		case !bad:
			return troubleWith(errors.Join(append(problems, err)...))
		case !file.found || !errors.Is(err, history.ErrNotAReport):
			problems = append(problems, err)
		}
	}
	if reports > 0 {
		fmt.Fprintln(a.stdout, importSummary(total, reports))
	} else if len(problems) == 0 {
		return fmt.Errorf("found no JUnit XML and no JSON of a run in %s", strings.Join(args, ", "))
	}
	if err := db.Close(); err != nil {
		return troubleWith(err)
	}
	return errors.Join(problems...)
}

func importSummary(n history.Imported, files int) string {
	summary := fmt.Sprintf("Imported %s from %s", english.Plural(n.Added, "result", ""), english.Plural(files, "file", ""))
	if known := n.Results - n.Added; known > 0 {
		summary += fmt.Sprintf("; the history already had %d", known)
	}
	return summary + "."
}

// importFilesOf expands an argument. A path that exists is never taken for a glob.
func importFilesOf(arg string) (files []importFile, err error) {
	paths := []string{arg}
	if _, err := os.Stat(arg); err != nil {
		if paths, _ = doublestar.FilepathGlob(arg); len(paths) == 0 {
			return nil, fmt.Errorf("%s: %w", listing.Line(arg), errors.Unwrap(err))
		}
		slices.Sort(paths)
	}
	for _, path := range paths {
		if info, statErr := os.Stat(path); statErr != nil || !info.IsDir() {
			files = append(files, importFile{path: path})
			continue
		}
		found, walkErr := importFilesIn(path)
		files, err = append(files, found...), errors.Join(err, walkErr)
	}
	if len(files) == 0 && err == nil {
		err = fmt.Errorf("%s holds no .xml or .json file", listing.Line(arg))
	}
	return files, err
}

func importFilesIn(folder string) (files []importFile, err error) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, unreadable error) error {
		path, extension := filepath.Join(folder, name), strings.ToLower(filepath.Ext(name))
		switch {
		case unreadable != nil:
			err = errors.Join(err, fmt.Errorf("%s: %w", listing.Line(path), errors.Unwrap(unreadable)))
		case entry.IsDir() && slices.Contains([]string{"node_modules", ".git", "__MACOSX"}, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && (extension == ".xml" || extension == ".json") && !strings.HasPrefix(entry.Name(), "._"):
			files = append(files, importFile{path: path, found: true})
		}
		return nil
	})
	return files, err
}
