package snapshot

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"retrial/evidence"
	"retrial/evidence/mask"
)

// fakePage answers copyDocument with a body, and remembers what it was asked.
type fakePage struct {
	body  string
	asked []string
}

func (p *fakePage) Call(_ context.Context, _ []int, method string, _, result any) error {
	p.asked = append(p.asked, method)
	if text, isCopy := result.(*string); isCopy {
		*text = `{"url": "http://shop.test/", "width": 800, "height": 600, "root": ["html", {}, [` + p.body + `]]}`
		return nil
	}
	return json.Unmarshal([]byte(`{"value": "- button \"Pay\""}`), result)
}

func (p *fakePage) MarkTarget(_ context.Context, verb string) string {
	p.asked = append(p.asked, verb)
	return ""
}

func (p *fakePage) Screenshot(context.Context, bool) ([]byte, error) {
	p.asked = append(p.asked, "screenshot")
	return []byte("png"), nil
}

func newSeries(everyStep, pictures bool) *Series {
	return New(everyStep, pictures, &mask.Redactor{}, func() time.Duration { return time.Second })
}

func TestAStepIsRecordedOnceAndOnlyWhenAsked(t *testing.T) {
	for _, c := range []struct {
		everyStep, pictures bool
		want                string
	}{
		{false, false, ""},
		{true, false, "mark copyDocument"},
		{true, true, "outline copyDocument screenshot clear"},
	} {
		s, p, step := newSeries(c.everyStep, c.pictures), &fakePage{}, &evidence.Step{}
		png := s.Step(t.Context(), p, step)
		s.Step(t.Context(), p, step)
		s.Finish()
		if got := strings.Join(p.asked, " "); got != c.want || (step.Snapshot != nil) != c.everyStep || (png != nil) != c.pictures {
			t.Errorf("%+v: asked %q, and the step is %+v", c, got, step)
		}
	}
}

func TestAnUnchangedPageIsKeptOnceAndTheEarliestGoPastTheCap(t *testing.T) {
	s, p := newSeries(true, false), &fakePage{}
	steps := make([]evidence.Step, 5)
	for i, page := range []int{0, 1, 2, 2, 2} {
		p.body = fmt.Sprintf(`["style", {}, []], "%d"`, page) + strings.Repeat(" ", maxStepBytes*2/5)
		s.Step(t.Context(), p, &steps[i])
	}
	s.AtFailure(t.Context(), p)
	failure, files, caps := s.Finish()
	if steps[0].Snapshot != nil || steps[1].Snapshot.File != "page-2.html" || steps[2].Snapshot.File != failure.File || len(files) != 3 {
		t.Errorf("got the steps %+v and %d files", steps, len(files))
	}
	if len(caps) != 1 || !strings.Contains(caps[0], "the first 1 step has no snapshot") {
		t.Errorf("the caps are %q", caps)
	}
}

func TestWhateverAPageSendsIsInert(t *testing.T) {
	s := newSeries(false, false)
	s.secrets.Add(`a"b&hunter2`)
	s.AtFailure(t.Context(), &fakePage{body: `
		["SCRIPT", {}, ["run()"]], ["link", {"rel": "preconnect", "href": "//out.test"}, []], ["base", {"href": "//out.test"}, []],
		["meta", {"http-equiv": "refresh", "content": "0"}, []], ["img", {"SRC": "//out.test", "onerror": "run()", "a onload": "run()"}, []],
		["a", {"href": "javascript:run()", "ping": "//out.test"}, []], ["iframe", {"src": "//out.test", "srcdoc": "<script>run()</script>"}, []],
		["object", {"data": "//out.test"}, []], ["img src=//out.test", {}, []], ["p", {"style": "background: URL( '//out.test' )"}, ["<script>", "a\"b&hunter2"]],
		["svg", {}, [["style", {}, ["p{content:'</style><img src=//out.test>'}"]], ["image", {"xlink:href": "//out.test"}, []]]],
		["xmp", {}, [["b", {"title": "</xmp><script>run()</script>"}, []]]]`})
	_, files, _ := s.Finish()
	root, err := html.Parse(strings.NewReader(string(files[0].Data)))
	if err != nil || !strings.Contains(string(files[0].Data), "&lt;script&gt;***</p>") {
		t.Fatalf("%v: %s", err, files[0].Data)
	}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && slices.Contains([]string{"script", "link", "base", "object"}, n.Data) {
			t.Errorf("the file has a %s element", n.Data)
		}
		for _, a := range n.Attr {
			acts := strings.Contains(a.Val, "out.test") || strings.Contains(a.Val, "run()") || a.Val == "refresh"
			if acts && a.Key != "data-retrial-href" && a.Key != "title" {
				t.Errorf("<%s> has %s=%q", n.Data, a.Key, a.Val)
			}
		}
	}
}
