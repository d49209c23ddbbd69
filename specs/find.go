package specs

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// found is a file to read.
type found struct {
	path  string
	whole bool
	lines []int // when it is not wanted whole
}

// finder gathers files, each once, in the order in which they were named.
type finder struct {
	*session
	files []found
	index map[string]int
}

// findFiles returns the files that paths stand for, and the places that were searched.
func (s *session) findFiles(paths []string) (files []found, searched []string) {
	if len(paths) == 0 {
		paths = s.config.Specs
	}
	if len(paths) == 0 {
		paths = []string{fromWorkingDir(s.config.Root)}
	}
	f := finder{session: s, index: map[string]int{}}
	for _, path := range paths {
		f.find(path)
		if path == "." {
			path = "this folder"
		}
		searched = append(searched, path)
	}
	return f.files, searched
}

func (f *finder) find(path string) {
	info, err := os.Stat(path)
	file, line := splitLine(path)
	switch {
	case err == nil && info.IsDir():
		f.search(path)
	case err == nil:
		f.keep(path, 0)
	case line > 0 && isFile(file):
		f.keep(file, line)
	case strings.ContainsAny(path, "*?[{"):
		f.glob(path)
	default:
		f.add(problem{Position: Position{File: file}, title: "no tests found: this path " + unreadable(err).Error(),
			fix: cmp.Or(similarFile(file), "give a spec file, a folder, a glob or file:line")})
	}
}

// splitLine splits file:line and file:line:column.
func splitLine(path string) (file string, line int) {
	for range 2 {
		colon := strings.LastIndexByte(path, ':')
		n, err := strconv.Atoi(path[colon+1:])
		if colon < 0 || err != nil {
			break
		}
		path, line = path[:colon], n
	}
	return path, line
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (f *finder) keep(path string, line int) {
	path = fromWorkingDir(path)
	i, seen := f.index[path]
	if !seen {
		i, f.index[path] = len(f.files), len(f.files)
		f.files = append(f.files, found{path: path})
	}
	if line == 0 {
		f.files[i].whole = true
	} else {
		f.files[i].lines = append(f.files[i].lines, line)
	}
}

func (f *finder) search(folder string) {
	// The separator makes WalkDir enter a folder that is a symbolic link.
	folder += string(filepath.Separator)
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // errors are reported here
		switch {
		case err != nil:
			f.add(problem{Position: Position{File: path}, title: "this folder " + unreadable(err).Error(),
				fix: "make it readable, or name the folders that hold your specs"})
		case path == folder:
		case isIgnored(entry.Name()) && entry.IsDir():
			return filepath.SkipDir
		case !entry.IsDir() && !isIgnored(entry.Name()) && isSpecName(path):
			f.keep(path, 0)
		}
		return nil
	})
}

// isIgnored is true for what tools leave behind, such as the ._cart.spec.yaml that macOS puts in archives.
func isIgnored(name string) bool {
	return name == "node_modules" || strings.HasPrefix(name, ".") && name != "." && name != ".."
}

func isSpecName(path string) bool { return hasSuffix(path, ".spec.yaml", ".spec.yml") }

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) })
}

// glob takes the folders and the spec files that match. A pattern that itself names YAML takes any such file.
func (f *finder) glob(pattern string) {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow())
	if err != nil || len(matches) == 0 {
		f.add(problem{Position: Position{File: pattern}, title: "no tests found: nothing matches this pattern",
			fix: "* matches within a folder, and ** across folders"})
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern))
	slices.Sort(matches)
	for _, path := range matches {
		below, _ := filepath.Rel(base, path)
		switch name := filepath.Base(path); {
		case slices.ContainsFunc(strings.Split(filepath.ToSlash(below), "/"), isIgnored):
		case !isFile(path):
			f.search(path)
		case slices.Contains(configNames, name) || name == quarantineName:
		case isSpecName(path) || hasSuffix(pattern, ".yaml", ".yml"):
			f.keep(path, 0)
		}
	}
}

// fromWorkingDir gives each file one name, the one that a user would type.
func fromWorkingDir(path string) string {
	if filepath.IsLocal(path) {
		return filepath.Clean(path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	dir, _ := os.Getwd()
	if relative, err := filepath.Rel(dir, absolute); err == nil && len(relative) <= len(absolute) {
		return relative
	}
	return absolute
}

// similarFile is the fix for a path that is almost that of a file, or "".
func similarFile(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if name := closest(filepath.Base(path), names); name != "" && name != filepath.Base(path) {
		return "did you mean " + filepath.Join(filepath.Dir(path), name) + "?"
	}
	return ""
}
