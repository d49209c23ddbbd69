// Package junit reads the JUnit XML of several test runners as retrial's own reports.
package junit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrOtherXML says that a document is XML, but not JUnit's.
var ErrOtherXML = errors.New("it is not a JUnit report")

// suite is a testsuites or a testsuite element.
type suite struct {
	XMLName      xml.Name
	ID           *string    `xml:"id,attr"`
	Name         string     `xml:"name,attr"`
	File         string     `xml:"file,attr"`
	FailureCount string     `xml:"failures,attr"`
	ErrorCount   string     `xml:"errors,attr"`
	Hostname     *string    `xml:"hostname,attr"`
	Timestamp    string     `xml:"timestamp,attr"`
	Time         string     `xml:"time,attr"`
	Properties   properties `xml:"properties>property"`
	Cases        []testCase `xml:"testcase"`
	Suites       []suite    `xml:"testsuite"`
	Groups       []suite    `xml:"testsuites"`
	Failures     []problem  `xml:"failure"`
	Errors       []problem  `xml:"error"`
	ErrorOutput  string     `xml:"system-err"`
}

// ownFailure returns a testcase that stands for a failure of the suite itself, such as a class that did not load.
// Some runners only count that failure, in a suite that holds nothing.
func (s *suite) ownFailure() (c *testCase, failed bool) {
	c = &testCase{Failures: s.Failures, Errors: s.Errors}
	counted := strings.Trim(s.FailureCount+s.ErrorCount, "0 ") != "" && len(s.Cases)+len(s.Suites)+len(s.Groups) == 0
	if counted && len(c.Failures)+len(c.Errors) == 0 {
		c.Errors = []problem{{Text: s.ErrorOutput, StackTrace: "the suite failed before it had a test"}}
	}
	return c, len(c.Failures)+len(c.Errors) > 0
}

type testCase struct {
	Name          string     `xml:"name,attr"`
	Classname     string     `xml:"classname,attr"`
	File          string     `xml:"file,attr"`
	Time          string     `xml:"time,attr"`
	Timestamp     string     `xml:"timestamp,attr"`
	Status        string     `xml:"status,attr"`
	Properties    properties `xml:"properties>property"`
	Failures      []problem  `xml:"failure"`
	Errors        []problem  `xml:"error"`
	Skipped       *problem   `xml:"skipped"`
	FlakyFailures []problem  `xml:"flakyFailure"`
	FlakyErrors   []problem  `xml:"flakyError"`
	RerunFailures []problem  `xml:"rerunFailure"`
	RerunErrors   []problem  `xml:"rerunError"`
	Output        string     `xml:"system-out"`
}

type problem struct {
	Message    string `xml:"message,attr"`
	Type       string `xml:"type,attr"`
	Time       string `xml:"time,attr"`
	Text       string `xml:",chardata"`
	StackTrace string `xml:"stackTrace"`
}

type properties []struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

func (list properties) lookup(name string) (value string, found bool) {
	for _, p := range list {
		if p.Name == name {
			return p.Value, true
		}
	}
	return "", false
}

func (list properties) get(name string) string {
	value, _ := list.lookup(name)
	return value
}

// Runners copy a test's output as it is, though XML has no way to write most control characters.
var controlReference = regexp.MustCompile(`&#(?:x0*(?i:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));`)

func withoutControls(data []byte) []byte {
	data = controlReference.ReplaceAll(data, []byte{0})
	data = colourCode.ReplaceAll(data, nil)
	for i, b := range data {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' {
			data[i] = ' '
		}
	}
	return data
}

var colourCode = regexp.MustCompile(`[\x00\x1b]\[[0-9;]*m`)

// parse returns the document's root elements. Files that were joined with cat have several.
func parse(data []byte) ([]suite, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	marked := !bytes.Equal(decoded, data)
	decoder := xml.NewDecoder(bytes.NewReader(withoutControls(decoded)))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// A byte order mark outranks the declaration, and one that could be read as it is was not in UTF-16.
		if marked || strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil
		}
		marked = true
		return charset.NewReaderLabel(label, input)
	}
	limited := xml.NewTokenDecoder(&depthLimiter{source: decoder})
	var roots []suite
	for {
		token, err := limited.Token()
		if errors.Is(err, io.EOF) && len(roots) == 0 {
			return nil, errors.New("it holds no XML element")
		} else if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if start, ok := token.(xml.StartElement); ok {
			if name := start.Name.Local; name != "testsuites" && name != "testsuite" {
				return nil, fmt.Errorf("%w: it begins with <%s>, not <testsuites> or <testsuite>", ErrOtherXML, name)
			}
			roots = append(roots, suite{})
			err = limited.DecodeElement(&roots[len(roots)-1], &start)
		}
		if err != nil {
			return nil, explain(err)
		}
	}
}

// maxDepth is how deep elements may be nested.
const maxDepth = 100

// depthLimiter passes tokens on until they are nested too deep.
type depthLimiter struct {
	source *xml.Decoder
	depth  int
}

func (d *depthLimiter) Token() (xml.Token, error) {
	token, err := d.source.Token()
	switch token.(type) {
	case xml.StartElement:
		d.depth++
	case xml.EndElement:
		d.depth--
	}
	if d.depth > maxDepth {
		line, _ := d.source.InputPos()
		return nil, fmt.Errorf("line %d is nested deeper than the limit of %d elements; have the runner write its suites side by side", line, maxDepth)
	}
	return token, err
}

func explain(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(syntax.Msg, "unexpected EOF"):
		return fmt.Errorf("it is cut short at line %d; was the run that wrote it killed?", syntax.Line)
	case syntax.Msg == "invalid UTF-8":
		return fmt.Errorf("line %d is not UTF-8; save the file as UTF-8, or name its encoding in <?xml … ?>", syntax.Line)
	}
	return fmt.Errorf("line %d is not valid XML: %s", syntax.Line, syntax.Msg)
}
