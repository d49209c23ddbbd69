package specs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const quarantineName = "retrial-quarantine.yaml"

// QuarantineEntry names a test whose failures do not fail the build for a while.
type QuarantineEntry struct {
	Position
	Test      string // a name or an id
	File      string // from the project's root, with forward slashes; empty for any, as are the next two
	Browser   string
	Device    string
	Reason    string
	Signature string    // the only failure that is covered; empty for any
	Until     time.Time // the last moment at which it holds; a date holds to the end of that day in UTC
}

// Names reports whether the entry is about a test, whether or not it has expired. suite is the titles around the test.
func (e QuarantineEntry) Names(id, file string, suite []string, name, browser, device string) bool {
	titles := strings.Join(append(slices.Clone(suite), name), " › ")
	wanted := path.Clean(strings.ReplaceAll(e.File, `\`, "/"))
	return slices.Contains([]string{name, titles, id, strings.TrimPrefix(id, "id:")}, e.Test) &&
		(e.File == "" || wanted == file || strings.HasSuffix(file, "/"+wanted)) &&
		(e.Browser == "" || strings.EqualFold(e.Browser, browser)) &&
		(e.Device == "" || strings.EqualFold(e.Device, device))
}

// LoadQuarantine reads a quarantine list. A file that does not exist is an empty list.
func LoadQuarantine(path string) ([]QuarantineEntry, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	s := newSession(Config{env: &dotEnv{}})
	var entries []QuarantineEntry
	if r, root := s.open(path); !root.absent() {
		entries = r.quarantineFile(root)
	}
	if err := s.err(); err != nil {
		return nil, err
	}
	return entries, nil
}

func (r *reader) quarantineFile(list value) []QuarantineEntry {
	if list.Kind == yaml.MappingNode {
		f := r.fields(list)
		if !f.header() {
			return nil
		}
		list = f.take("quarantine", "tests")
		f.done()
	}
	var entries []QuarantineEntry
	for _, v := range list.list() {
		entries = append(entries, r.quarantineEntry(v.Node))
	}
	r.resolve(r.variables, map[string]string{})
	return entries
}

func (r *reader) quarantineEntry(n *yaml.Node) QuarantineEntry {
	const example = "{test: applies a coupon, reason: the total lags, until: 2030-01-31}"
	f := r.fields(value{n, "this entry"})
	e := QuarantineEntry{
		Position:  r.src.position(n),
		Test:      r.label(f.need("test", example, "name", "id")),
		Reason:    r.label(f.need("reason", example)),
		Until:     r.date(f.need("until", example, "expires", "expiry")),
		File:      r.label(f.take("file")),
		Browser:   r.browser(f.take("browser")),
		Device:    r.label(f.take("device")),
		Signature: r.label(f.take("signature")),
	}
	f.done()
	if e.File != "" {
		e.File = path.Clean(strings.ReplaceAll(e.File, `\`, "/"))
	}
	return e
}

// date takes only forms that begin with the year: 01/02/2030 means two different days to two readers.
func (r *reader) date(v value) time.Time {
	typed := r.word(v)
	for _, layout := range []string{"2006-1-2", "2006/1/2"} {
		if day, err := time.Parse(layout, typed); err == nil {
			return day.AddDate(0, 0, 1).Add(-time.Second)
		}
	}
	moment, err := time.Parse(time.RFC3339, typed)
	if err != nil && typed != "" {
		r.fail(v.Node, mention(typed)+" is not a date", "write year-month-day, such as 2030-01-31")
	}
	return moment
}
