package classify

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const ms = time.Millisecond

var click = Span{1000 * ms, 1010 * ms}

func open(path string, start time.Duration) Request {
	return Request{Method: "GET", URL: "http://shop" + path, Pending: true, Span: Span{Start: start}}
}

func answered(path string, start, end time.Duration) Request {
	return Request{Method: "GET", URL: "http://shop" + path, Span: Span{start, end}}
}

func TestCauses(t *testing.T) {
	wait := &Wait{Waited: 5 * time.Second, StepBudget: 5 * time.Second}
	status := func(code int) Document { return Document{URL: "http://shop/", Status: code} }
	slowAPI := []Request{open("/api", 1005*ms)}
	beside := func(status int) Facts {
		other := answered("/other", 1005*ms, 1100*ms)
		other.Status = status
		return Facts{Wait: wait, Action: click, Requests: append(slowAPI, other)}
	}
	reloads := []Request{answered("/", 1005*ms, 2000*ms), answered("/", 3000*ms, 4000*ms)}
	for name, c := range map[string]struct {
		facts Facts
		want  Cause
	}{
		"harness outranks a crash":       {Facts{Harness: "x", Crash: "y"}, Harness},
		"a crash outranks a block":       {Facts{Crash: "y", Document: status(403)}, Crash},
		"429":                            {Facts{Document: status(429)}, Block},
		"an empty 403":                   {Facts{Document: Document{Status: 403, NetworkError: "net::ERR"}}, Block},
		"an empty 500":                   {Facts{Document: Document{Status: 500, NetworkError: "net::ERR"}}, Finding},
		"an expected 403":                {Facts{Document: Document{Status: 403, Expected: true}}, Finding},
		"an expected 503":                {Facts{Document: Document{Status: 503, Expected: true}}, Finding},
		"a challenge as a 503":           {Facts{Document: Document{Status: 503, Challenge: "x"}}, Block},
		"a challenge as expected 403":    {Facts{Document: Document{Status: 403, Expected: true, Challenge: "x"}}, Block},
		"a body that broke off":          {Facts{Document: Document{Status: 200, NetworkError: "net::ERR"}, Wait: wait}, Unreachable},
		"502 with a request pending":     {Facts{Document: status(502), Wait: wait, Action: click, Requests: slowAPI}, Unreachable},
		"a redirect loop":                {Facts{Document: Document{NetworkError: "net::ERR_TOO_MANY_REDIRECTS"}}, Finding},
		"a body in the wrong encoding":   {Facts{Document: Document{Status: 200, NetworkError: "NS_ERROR_INVALID_CONTENT_ENCODING"}}, Finding},
		"404":                            {Facts{Document: status(404)}, Finding},
		"a wait on a settled page":       {Facts{Wait: wait}, Finding},
		"a pending request":              {Facts{Wait: wait, Action: click, Requests: slowAPI}, Timeout},
		"failing at once beside it":      {Facts{Action: click, Requests: slowAPI}, Finding},
		"a navigation":                   {Facts{Wait: wait, Navigation: "http://shop/"}, Timeout},
		"a page that keeps reloading":    {Facts{Wait: wait, Navigation: "http://shop/", Documents: 30}, Finding},
		"one that reloads slowly":        {Facts{Wait: wait, Navigation: "http://shop/", Documents: 2, Action: click, Requests: reloads}, Finding},
		"one that reloads once":          {Facts{Wait: wait, Navigation: "http://shop/", Documents: 1, Action: click, Requests: reloads[:1]}, Timeout},
		"a 500 with a request pending":   {Facts{Document: status(500), Wait: wait, Action: click, Requests: slowAPI}, Finding},
		"a 500 that never ends":          {Facts{Document: status(500), Wait: wait, Navigation: "http://shop/"}, Finding},
		"a slow way out of a 404":        {Facts{Document: status(404), Wait: wait, Navigation: "http://shop/next"}, Timeout},
		"an API's 500 beside a slow one": {beside(500), Finding},
		"a gateway's 504 beside it":      {beside(504), Unreachable},
		"a 401 beside it":                {beside(401), Timeout},
		"a frozen page":                  {Facts{Wait: wait, Frozen: true}, Timeout},
		"steps that kept passing":        {Facts{Wait: &Wait{time.Second, 5 * time.Second, time.Minute, false}}, Timeout},
		"one wait took the test's time":  {Facts{Wait: &Wait{29 * time.Second, 0, 30 * time.Second, false}}, Finding},
		"a test shorter than a step":     {Facts{Wait: &Wait{2900 * ms, 5 * time.Second, 3 * time.Second, false}}, Finding},
	} {
		d := FindCause(c.facts)
		last := d.Checks[len(d.Checks)-1]
		if d.Cause != c.want || d.Event == "" || last != (Check{d.Cause, true, d.Event}) {
			t.Errorf("%s: %+v, want %s", name, d, c.want)
		}
	}
}

func TestOpenSinceAction(t *testing.T) {
	image := open("/a.png", 1005*ms)
	image.Background = true
	for name, c := range map[string]struct {
		requests []Request
		want     []string
	}{
		"at once":            {[]Request{open("/api", 1005*ms)}, []string{"GET shop/api"}},
		"after a debounce":   {[]Request{open("/api", 1600*ms)}, []string{"GET shop/api"}},
		"through a chain":    {[]Request{open("/b", 3100*ms), answered("/a", 1005*ms, 3000*ms)}, []string{"GET shop/b"}},
		"used before":        {[]Request{answered("/api", 100*ms, 200*ms), open("/api", 1005*ms)}, []string{"GET shop/api"}},
		"two side by side":   {[]Request{answered("/api?a", 1005*ms, 1100*ms), open("/api?b", 1006*ms)}, []string{"GET shop/api"}},
		"background":         {[]Request{image}, nil},
		"from before":        {[]Request{open("/poll", 500*ms)}, nil},
		"a poll renewed":     {[]Request{answered("/poll?n=1", 500*ms, 1200*ms), open("/poll?n=2", 1201*ms)}, nil},
		"a poll that began":  {[]Request{answered("/job", 1005*ms, 1100*ms), open("/job", 1600*ms)}, nil},
		"a cursor in a path": {[]Request{answered("/poll/1", 500*ms, 1200*ms), open("/poll/2", 1201*ms)}, nil},
		"and one that began": {[]Request{answered("/poll/1/x", 1005*ms, 1200*ms), open("/poll/2/x", 1201*ms)}, nil},
		"a token in a path":  {[]Request{answered("/poll/k3jfhsuwyeb", 1005*ms, 1200*ms), open("/poll/c59593", 1201*ms)}, nil},
		"two stages":         {[]Request{answered("/step1", 1005*ms, 1200*ms), open("/step2", 1201*ms)}, []string{"GET shop/step2"}},
		"two chunks":         {[]Request{answered("/a1234.js", 1005*ms, 1200*ms), open("/b5678.js", 1201*ms)}, []string{"GET shop/b5678.js"}},
		"polls that overlap": {[]Request{answered("/poll", 1100*ms, 1800*ms), answered("/poll", 1600*ms, 2300*ms), open("/poll", 2100*ms)}, nil},
		"a numbered item":    {[]Request{open("/v2/items/7", 1005*ms)}, []string{"GET shop/v2/items/<id>"}},
		"long afterwards":    {[]Request{open("/refresh", 4000*ms)}, nil},
	} {
		var got []string
		for _, r := range (Facts{Requests: c.requests, Action: click}).OpenSinceAction() {
			got = append(got, r.Key())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestIsBackground(t *testing.T) {
	for want, requests := range map[bool][][3]string{
		true: {
			{"image", "", "http://shop/a.png"}, {"ping", "", "http://shop/t"}, {"fetch", "text/event-stream", "http://shop/feed"},
			{"xhr", "", "https://region1.google-analytics.com/g/collect"}, {"xhr", "", "http://shop/socket.io/?EIO=4"},
			{"fetch", "", "https://o1.ingest.us.sentry.io/api/1/envelope/"}, {"fetch", "", "https://o1.ingest.sentry.io/"},
			{"fetch", "", "https://browser-intake-us5-datadoghq.com/api/v2/rum"}, {"fetch", "", "https://rum.browser-intake-datadoghq.eu/"},
		},
		false: {
			{"fetch", "*/*", "http://shop/api"}, {"script", "", "https://cdn.example/app.js"}, {"websocket", "", "ws://shop/socket.io/"},
			{"fetch", "", "https://notsegment.com/"}, {"fetch", "", "http://shop/api?next=/socket.io/"},
		},
	} {
		for _, r := range requests {
			if IsBackground(r[0], r[1], r[2]) != want {
				t.Errorf("%v: want %v", r, want)
			}
		}
	}
}

func TestSignatureIgnoresPortsIDsAndTimes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := func(label string) string {
			return fmt.Sprintf("goto http://localhost:%d/orders/%s?at=%d",
				rapid.IntRange(1, 65535).Draw(t, label+" port"),
				rapid.StringMatching(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`).Draw(t, label+" id"),
				rapid.Int64Range(1e12, 2e12).Draw(t, label+" time"))
		}
		if Signature(step("a"), "status", "", "") != Signature(step("b"), "status", "", "") {
			t.Fatal("the signatures differ")
		}
	})
}

func TestSignatureTellsFailuresApart(t *testing.T) {
	seen := map[string]bool{}
	for _, parts := range [][4]string{
		{"expect", "mismatch", "#a", "$90.00"}, {"expect", "mismatch", "#a", "$95.00"}, {"expect", "missing", "#a", "$90.00"},
		{"expect", "mismatch", "#b", "$90.00"}, {"expect #2", "mismatch", "#a", "$90.00"}, {"expect", "mismatch", "#a$", "90.00"},
	} {
		seen[Signature(parts[0], parts[1], parts[2], parts[3])] = true
	}
	if len(seen) != 6 {
		t.Errorf("%d signatures for 6 failures", len(seen))
	}
}

// History and quarantine lists store signatures, so the function may never change.
func TestSignatureIsStable(t *testing.T) {
	if got := Signature(`click {css: "#apply"}`, "missing", `{css: "#apply"}`, ""); got != "3d626ddc7ae1" {
		t.Errorf("got %s", got)
	}
}
