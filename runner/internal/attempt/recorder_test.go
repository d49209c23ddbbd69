package attempt

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retrial/classify"
	"retrial/runner/internal/driver"
)

func TestCappedKeepsTheStartAndTheEndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, n := capped[int]{limit: rapid.IntRange(4, 20).Draw(t, "limit")}, rapid.IntRange(1, 100).Draw(t, "n")
		for i := range n {
			c.add(i)
		}
		list := c.list()
		if len(list) != min(n, c.limit) || len(list)+c.dropped != n || !slices.IsSorted(list) || list[0] != 0 || list[len(list)-1] != n-1 {
			t.Fatalf("%v with %d dropped", list, c.dropped)
		}
	})
}

func document(id, url string) driver.Event {
	return driver.RequestStarted{ID: id, Page: "p", Method: "GET", URL: url, Type: "document", Main: true}
}

func answer(id string, status int, headers ...string) driver.Event {
	e := driver.RequestAnswered{ID: id, Status: status, Headers: map[string]string{}}
	for pair := range slices.Chunk(headers, 2) {
		e.Headers[pair[0]] = pair[1]
	}
	return e
}

func TestEventsBecomeCauses(t *testing.T) {
	commit := driver.Committed{Page: "p", URL: "http://shop/"}
	loaded := []driver.Event{document("1", "http://shop/"), answer("1", 200), commit, driver.RequestEnded{ID: "1"}, driver.Loaded{Page: "p"}}
	next := document("2", "http://shop/next")
	fetch := driver.RequestStarted{ID: "2", Page: "p", Method: "GET", URL: "http://shop/api", Type: "fetch"}
	for name, c := range map[string]struct {
		events []driver.Event
		want   classify.Cause
	}{
		"nothing more":             {nil, classify.Finding},
		"no answer":                {[]driver.Event{next}, classify.Timeout},
		"a stalled body":           {[]driver.Event{next, answer("2", 200), commit}, classify.Timeout},
		"no content":               {[]driver.Event{next, answer("2", 204)}, classify.Finding},
		"a download":               {[]driver.Event{next, answer("2", 200, "content-disposition", "Attachment")}, classify.Finding},
		"a download by its type":   {[]driver.Event{next, answer("2", 200), driver.RequestEnded{ID: "2"}, driver.DownloadStarted{URL: "http://shop/next"}}, classify.Finding},
		"a page from memory":       {[]driver.Event{next, answer("2", 503), commit, driver.Committed{Page: "p", URL: "http://shop/", Restored: true}}, classify.Finding},
		"a slow call beside a 500": {[]driver.Event{fetch, driver.RequestStarted{ID: "3", Page: "p", URL: "http://shop/save", Type: "xhr"}, answer("3", 500)}, classify.Finding},
		"a cancelled load":         {[]driver.Event{next, driver.RequestEnded{ID: "2", Error: "aborted", Cancelled: true}}, classify.Finding},
		"refused":                  {[]driver.Event{next, driver.RequestEnded{ID: "2", Error: "refused"}, driver.Committed{Page: "p", URL: "chrome-error://chromewebdata/"}}, classify.Unreachable},
		"a challenge":              {[]driver.Event{next, answer("2", 202, "x-amzn-waf-action", "challenge"), commit}, classify.Block},
		"a block that is over":     {slices.Concat([]driver.Event{next, answer("2", 429), commit}, loaded), classify.Finding},
		"a frame's 503":            {[]driver.Event{driver.RequestStarted{ID: "2", Page: "p", URL: "http://ads/", Type: "document"}, answer("2", 503)}, classify.Finding},
		"a slow call":              {[]driver.Event{fetch}, classify.Timeout},
		"a streamed reply":         {[]driver.Event{fetch, answer("2", 200)}, classify.Timeout},
		"an event stream":          {[]driver.Event{fetch, answer("2", 200, "content-type", "text/event-stream")}, classify.Finding},
		"an unread reply":          {[]driver.Event{fetch, answer("2", 200, "cache-control", "no-store")}, classify.Finding},
		"an old page's call":       {slices.Concat([]driver.Event{fetch}, loaded), classify.Finding},
		"a reload loop":            {append(slices.Repeat(loaded, 10), next), classify.Finding},
		"a lost connection":        {[]driver.Event{driver.Lost{What: "lost"}}, classify.Harness},
	} {
		r := New(Settings{})
		for i, event := range slices.Concat(loaded, c.events) {
			r.EventAt(time.Duration(i)*time.Millisecond, event)
		}
		r.Acted(time.Duration(len(loaded))*time.Millisecond, time.Second)
		facts := r.Facts("")
		facts.Wait = &classify.Wait{Waited: time.Second}
		if d := classify.FindCause(facts); d.Cause != c.want {
			t.Errorf("%s: %s (%s), want %s", name, d.Cause, d.Event, c.want)
		}
	}
}

func TestAFloodIsCappedAndNoted(t *testing.T) {
	r := New(Settings{})
	for range 3 * maxMessages {
		r.Event(driver.Console{Level: "log", Text: strings.Repeat("é", maxText)})
	}
	raw := r.Capture().Raw
	if len(raw.Console) != maxMessages || len(raw.Console[0].Text) > maxText+30 || len(raw.Caps) != 1 {
		t.Errorf("%d lines of %d bytes, caps %v", len(raw.Console), len(raw.Console[0].Text), raw.Caps)
	}
}

func TestLoadingNamesWhatHoldsUpTheLoadEvent(t *testing.T) {
	r := New(Settings{})
	for _, kind := range []string{"image", "fetch", "script"} {
		r.Event(driver.RequestStarted{ID: kind, Page: "p", URL: "http://shop/" + kind, Type: kind})
	}
	r.Event(driver.RequestEnded{ID: "script"})
	if got := r.Loading("p"); !slices.Equal(got, []string{"http://shop/image"}) {
		t.Errorf("got %v", got)
	}
}
