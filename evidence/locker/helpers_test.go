package locker

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"retrial/classify"
	"retrial/evidence"
)

const hostile = `</script></pre>"'><img src=x onerror=alert(1)><script>alert(2)</script>`

// try is an attempt before it is saved.
type try struct {
	evidence.Attempt
	evidence.Capture
}

func checkout(status int) evidence.RawData {
	return evidence.RawData{
		Steps: []evidence.Step{
			{Title: "goto /cart", Status: "passed", DurationMS: 90},
			{Title: "click Apply", Status: "passed", AtMS: 100, DurationMS: 20},
			{Title: "expect total", Status: "passed", AtMS: 200, DurationMS: 30},
		},
		Requests: []evidence.Request{
			{AtMS: 5, Method: "GET", URL: "http://127.0.0.1:4001/cart", Type: "document", Status: 200},
			{AtMS: 110, Method: "POST", URL: "http://127.0.0.1:4001/api/coupon", Type: "fetch", Status: status},
		},
	}
}

func picture() []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, 4, 4)))
	return out.Bytes()
}

func passing() try {
	return try{evidence.Attempt{Attempt: classify.Attempt{Status: classify.StatusPassed}, DurationMS: 230},
		evidence.Capture{Raw: checkout(200), Screenshot: picture()}}
}

func failing(message string) try {
	a := passing()
	a.Status, a.Judgement = classify.StatusFailed, classify.FindCause(classify.Facts{})
	a.Signature = classify.Signature(message, "", "", "")
	a.Failure = &evidence.Failure{Place: evidence.Place{File: "shop.spec.yaml", Line: 14}, Message: message,
		Expected: "$90.00", Received: "$100.00"}
	a.Raw = checkout(500)
	a.Raw.Steps[2].Status, a.Raw.Steps[2].Error = "failed", message
	return a
}

func testNamed(name string) evidence.Test {
	return evidence.Test{ID: evidence.TestID("shop.spec.yaml", nil, name), File: "shop.spec.yaml", Name: name,
		Browser: "chromium", Device: "desktop"}
}

// recording writes a run as the runner does.
type recording struct {
	*evidence.Store
	report evidence.Report
}

func record(stateDir string, number int) *recording {
	run := evidence.Run{ID: fmt.Sprintf("run-%04d", number), Kind: "specs", Branch: "main",
		StartedAt: time.Now().Truncate(time.Hour).Add(time.Duration(number-1000) * time.Minute)}
	settings := evidence.Settings{KeepRecovered: true, Video: "off"}
	return &recording{evidence.Open(stateDir, run, settings, nil, nil), evidence.Report{Run: run}}
}

func (r *recording) add(name string, tries ...try) *evidence.Result {
	result := evidence.Result{Test: testNamed(name), Attempts: len(tries), Reproduce: "retrial run shop.spec.yaml:9"}
	var facts classify.Test
	for i, a := range tries {
		a.Number = i
		r.SaveAttempt(result.Test, &a.Attempt, a.Capture)
		facts.Attempts = append(facts.Attempts, a.Attempt.Attempt)
		result.AttemptList = append(result.AttemptList, a.Attempt)
		result.DurationMS += a.DurationMS
	}
	d := classify.Decide(facts, classify.BySignature)
	result.Verdict, result.Reason, result.Signature, result.KeyAttempt = d.Verdict, d.Reason, d.Signature, d.Key
	result.ExitCode = d.Verdict.ExitCode()
	r.SaveResult(&result)
	r.report.Results = append(r.report.Results, result)
	return &r.report.Results[len(r.report.Results)-1]
}

func (r *recording) end() evidence.Report {
	r.report.Tally()
	r.Close(&r.report)
	return r.report
}

// node is an element of a parsed page.
type node struct{ *html.Node }

func parse(t testing.TB, page []byte) node {
	t.Helper()
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return node{root}
}

func (n node) attr(name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// all finds elements by "tag", ".class", "attribute=value" or "*".
func (n node) all(selector string) []node {
	var found []node
	name, value, byAttribute := strings.Cut(selector, "=")
	for d := range n.Descendants() {
		e := node{d}
		if d.Type == html.ElementNode && (selector == "*" || d.Data == selector || byAttribute && e.attr(name) == value ||
			selector[0] == '.' && slices.Contains(strings.Fields(e.attr("class")), selector[1:])) {
			found = append(found, e)
		}
	}
	return found
}

func (n node) one(t testing.TB, selector string) node {
	t.Helper()
	found := n.all(selector)
	if len(found) != 1 {
		t.Fatalf("%d elements match %s in: %.2000s", len(found), selector, n.text())
	}
	return found[0]
}

func (n node) text() string {
	var words []string
	for d := range n.Descendants() {
		if d.Type == html.TextNode && d.Parent.Data != "script" && d.Parent.Data != "style" {
			words = append(words, strings.Fields(d.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func (n node) shows(t testing.TB, texts ...string) {
	t.Helper()
	for _, want := range texts {
		if !strings.Contains(n.text(), want) {
			t.Errorf("%q is not in: %.3000s", want, n.text())
		}
	}
}

// rows is the text of each row's link.
func (n node) rows() []string {
	var texts []string
	for _, cell := range n.all(".main") {
		texts = append(texts, cell.all("a")[0].text())
	}
	return texts
}

// inert fails if text from a test or a page became markup.
func (n node) inert(t testing.TB) {
	t.Helper()
	n.one(t, "script")
	for _, e := range n.all("*") {
		if e.attr("onerror") != "" || e.attr("src") == "x" {
			t.Errorf("text became the element <%s %v>", e.Data, e.Attr)
		}
	}
}
