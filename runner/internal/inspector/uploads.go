package inspector

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"retrial/evidence"
	"retrial/runner/internal/recording"
)

// upload is a file that the person gave to a page, which does not learn where it came from.
type upload struct {
	Name    string
	Content []byte
}

// uploads finds each uploaded file a place in the project, so that the test also runs on another machine.
type uploads struct {
	root, folder string            // of the project and of the spec, both absolute
	copies       map[string][]byte // by their paths from the spec's folder
}

// pathOf returns the file's path from the spec's folder: where the project has it, or where its copy will go.
func (u *uploads) pathOf(file upload) string {
	if found, err := filepath.Rel(u.folder, u.search(file)); err == nil {
		return filepath.ToSlash(found)
	}
	// The page has seen the file's name, so a second file of that name gets another folder.
	for folder, number := "files", 2; ; folder, number = fmt.Sprint("files/", number), number+1 {
		place := path.Join(folder, evidence.SafeName(file.Name, 200))
		taken, planned := u.copies[place]
		if _, err := os.Lstat(filepath.Join(u.folder, place)); err != nil && (!planned || bytes.Equal(taken, file.Content)) {
			u.copies[place] = file.Content
			return place
		}
	}
}

// search returns the absolute path of a file in the project with the same name and content, or "".
func (u *uploads) search(file upload) (found string) {
	// With no retrial.yaml the root is the working directory, which may be a whole home folder.
	isDeep := func(folder string) bool { return strings.Count(folder[len(u.root):], string(filepath.Separator)) > 4 }
	_ = filepath.WalkDir(u.root, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		switch {
		case err != nil || path == u.root:
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || isDeep(path)):
			return filepath.SkipDir
		case entry.Name() == file.Name:
			if content, err := os.ReadFile(path); err == nil && bytes.Equal(content, file.Content) {
				found = path
				return filepath.SkipAll
			}
		}
		return nil
	})
	return found
}

// neededBy returns the copies that steps refer to, by their absolute paths.
func (u *uploads) neededBy(steps []recording.Step) map[string][]byte {
	needed := map[string][]byte{}
	for _, s := range steps {
		for _, file := range s.Values {
			if content, isCopy := u.copies[file.Expand(nil)]; isCopy && s.Verb == "upload" {
				needed[filepath.Join(u.folder, file.Expand(nil))] = content
			}
		}
	}
	return needed
}
