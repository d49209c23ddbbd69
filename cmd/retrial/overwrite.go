package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// outputKind is a kind of file that retrial writes where the user says. Only a file of the same kind is replaced.
type outputKind struct {
	name       string
	recognises func(content io.Reader) bool
}

var (
	jsonReport  = outputKind{"JSON report of a run", hasKey("summary")}
	junitReport = outputKind{"JUnit report", isJUnit}
	zipArchive  = outputKind{"zip archive", isZip}
)

// checkPath refuses a path at which writing this kind of file would destroy something else.
func (k outputKind) checkPath(flag, path string, inputs ...string) error {
	info, err := os.Stat(path)
	switch {
	case path == "-" || err != nil:
		return nil
	case info.IsDir():
		return fmt.Errorf("%s %s is a folder: name a file in it", flag, path)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return nil
	case slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, path) }):
		return fmt.Errorf("%s %s would overwrite an input of this command: give the output a name of its own", flag, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s would overwrite a file that cannot be read: %w", flag, err)
	}
	defer file.Close()
	// What Windows PowerShell saves of --json - is UTF-16.
	if !k.recognises(transform.NewReader(file, unicode.BOMOverride(transform.Nop))) {
		return fmt.Errorf("%[1]s %[2]s would overwrite a file that is no %[3]s\n  %[1]s takes the file to write: name another, or remove this one first",
			flag, path, k.name)
	}
	return nil
}

// sameFile reports whether two paths lead to one file, or would once it is written.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// hasKey recognises a JSON object with schema_version and one of the keys. It reads no further than those, so a
// document that a full disk cut short still counts.
func hasKey(keys ...string) func(io.Reader) bool {
	return func(content io.Reader) bool {
		decoder := json.NewDecoder(content)
		if opening, _ := decoder.Token(); opening != json.Delim('{') {
			return false
		}
		versioned, found := false, false
		for decoder.More() {
			token, _ := decoder.Token()
			if key, _ := token.(string); key == "schema_version" {
				versioned = true
			} else if slices.Contains(keys, key) {
				found = true
			}
			if versioned && found || decoder.Decode(new(json.RawMessage)) != nil {
				break
			}
		}
		return versioned && found
	}
}

func isJUnit(content io.Reader) bool {
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // the names are ASCII
	for {
		switch token, _ := decoder.Token(); token := token.(type) {
		case nil:
			return false
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		case xml.StartElement:
			return token.Name.Local == "testsuites" || token.Name.Local == "testsuite"
		}
	}
}

func isZip(content io.Reader) bool {
	start := make([]byte, 4)
	_, _ = io.ReadFull(content, start)
	return string(start) == "PK\x03\x04"
}
