package bridge

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/jssource"
)

const maxSource = 4 << 20

// sources reads the suite's files, and tells them from Playwright's in a stack. It is safe for concurrent use.
type sources struct {
	root    string
	foreign []string // folders whose files are not the author's
	files   sync.Map // path to jssource.File
}

func newSources(root string, foreign ...string) *sources {
	return &sources{root: realPath(root), foreign: slices.DeleteFunc(foreign, func(dir string) bool { return dir == "" })}
}

// realPath follows links, as Node does for the paths that it reports.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func relativeTo(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (s *sources) relative(p evidence.Place) evidence.Place {
	if p.File != "" {
		p.File = relativeTo(s.root, p.File)
	}
	return p
}

func (s *sources) absolute(p evidence.Place) evidence.Place {
	if p.File != "" && !filepath.IsAbs(p.File) {
		p.File = filepath.Join(s.root, p.File)
	}
	return p
}

// file returns a file's source, which is empty when it cannot be read.
func (s *sources) file(path string) jssource.File {
	if file, known := s.files.Load(path); known {
		return file.(jssource.File)
	}
	var data []byte
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxSource {
		data, _ = os.ReadFile(path)
	}
	file := jssource.Parse(string(data))
	s.files.Store(path, file)
	return file
}

// line returns the code at a place, or "".
func (s *sources) line(p evidence.Place) string {
	number := 0
	for line := range strings.Lines(s.file(p.File).Text()) {
		if number++; number == p.Line {
			code := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "await "), ";")
			return attempt.Shorten(code, 200)
		}
	}
	return ""
}

// call returns the expression that ends with the call at a place, or else its line.
func (s *sources) call(p evidence.Place) string {
	return cmp.Or(attempt.Shorten(s.file(p.File).Call(p.Line, p.Column), 200), s.line(p))
}

var stackFrame = regexp.MustCompile(`^\s+at (?:async )?(?:[^(/\\]*\((.+):(\d+):(\d+)\)|(.+):(\d+):(\d+))$`)

// frames returns the author's places in a stack, innermost first.
func (s *sources) frames(stack string) []evidence.Place {
	var places []evidence.Place
	for line := range strings.Lines(plain(stack)) {
		match := stackFrame.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if match == nil {
			continue
		}
		place := evidence.Place{File: filePath(match[1] + match[4])}
		place.Line, _ = strconv.Atoi(match[2] + match[5])
		place.Column, _ = strconv.Atoi(match[3] + match[6])
		if s.isAuthors(place.File) {
			places = append(places, place)
		}
	}
	return places
}

// filePath undoes the URL by which an ES module is known.
func filePath(file string) string {
	u, err := url.Parse(file)
	if err != nil || u.Scheme != "file" {
		return file
	}
	if path := filepath.FromSlash(strings.TrimPrefix(u.Path, "/")); filepath.VolumeName(path) != "" {
		return path
	}
	return u.Path
}

func (s *sources) isAuthors(file string) bool {
	inside := func(dir string) bool { return strings.HasPrefix(file, dir+string(filepath.Separator)) }
	return filepath.IsAbs(file) && !slices.ContainsFunc(s.foreign, inside) && !strings.Contains(filepath.ToSlash(file), "/node_modules/")
}

// placeOf returns where in the author's code an error was thrown, relative to the root.
func (s *sources) placeOf(e thrown) evidence.Place {
	if s.isAuthors(e.Place.File) {
		return s.relative(e.Place)
	}
	if frames := s.frames(e.Stack); len(frames) > 0 {
		return s.relative(frames[0])
	}
	return evidence.Place{}
}

// detail returns Playwright's own message, and the author's part of the stack.
func (s *sources) detail(e thrown) string {
	lines := []string{attempt.Shorten(strings.TrimSpace(plain(e.Message)), 6000)}
	for _, place := range s.frames(e.Stack) {
		lines = append(lines, "    at "+s.relative(place).String())
	}
	return strings.Join(lines, "\n")
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// plain takes Playwright's colours out, which may also stand in the middle of a secret.
func plain(text string) string { return colours.ReplaceAllString(text, "") }

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(plain(text)), "\n")
	return attempt.Shorten(strings.TrimSpace(line), 500)
}
