package classify

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// call is a request of the page that began at a time, in milliseconds, and took 20 of them. The click is at 1000.
func call(at time.Duration, address string, status int, changes ...func(*Request)) Request {
	if strings.HasPrefix(address, "/") {
		address = "https://www.shop.example" + address
	}
	r := Request{Method: "GET", URL: address, Status: status, Span: Span{at * ms, (at + 20) * ms}}
	for _, change := range changes {
		change(&r)
	}
	return r
}

func asScript(r *Request)  { r.Kind = Asset }
func asSocket(r *Request)  { r.Kind = Socket }
func asOwn(r *Request)     { r.Kind = Own }
func reset(r *Request)     { r.NetworkError = "net::ERR_CONNECTION_RESET" }
func stillOpen(r *Request) { r.Pending = true }
func tolerated(r *Request) { r.Tolerated = true }
func routine(r *Request)   { r.Routine = true }
func mocked(r *Request)    { r.Expected = true }

func afterClick(requests ...Request) Facts {
	return Facts{
		Document: Document{URL: "https://www.shop.example/", Status: 200}, Action: click, Requests: requests,
		Wait: &Wait{Waited: 5 * time.Second, StepBudget: 5 * time.Second},
	}
}

func changed(f Facts, change func(*Facts)) Facts {
	change(&f)
	return f
}

func threw(at time.Duration, isRoutine bool) func(*Facts) {
	return func(f *Facts) {
		f.PageErrors = []PageError{{At: at * ms, Text: "TypeError: no total", Routine: isRoutine}}
	}
}

func looked(result Look) func(*Facts) {
	return func(f *Facts) {
		f.SecondLook = SecondLook{Result: result, After: []string{"GET www.shop.example/api/save", "GET www.shop.example/poll"}}
	}
}

func TestWhatStandsBehindThePage(t *testing.T) {
	down, slow, late := call(1005, "/api/save", 503), call(1005, "/api/save", 0, stillOpen), call(1005, "/api/save", 200)
	longPoll := func(status int) Request {
		return call(10, "/poll", status, func(r *Request) { r.End = 8 * time.Second })
	}
	for name, c := range map[string]struct {
		facts Facts
		want  Cause
	}{
		"a gateway's error":           {afterClick(down), Unreachable},
		"a CDN's error":               {afterClick(call(1005, "/api", 523)), Unreachable},
		"a reset":                     {afterClick(call(1005, "/api", 0, reset)), Unreachable},
		"a body that broke off":       {afterClick(call(1005, "/api", 200, reset)), Unreachable},
		"a rate limit":                {afterClick(call(1005, "/api", 429)), Block},
		"a challenge":                 {afterClick(call(1005, "/api", 403, func(r *Request) { r.Challenge = "x" })), Block},
		"an API's 403":                {afterClick(call(1005, "/api", 403)), Finding},
		"501 and 528 are no gateway":  {afterClick(call(1005, "/a", 501), call(1005, "/b", 528)), Finding},
		"a script at load":            {afterClick(call(10, "/app.js", 503, asScript), call(20, "/vendor.js", 200, asScript)), Unreachable},
		"a socket at load":            {afterClick(call(10, "wss://live.shop.example/", 502, asSocket)), Unreachable},
		"the site's other host":       {afterClick(call(10, "https://api.shop.example/cart", 502)), Unreachable},
		"another site, at load":       {afterClick(call(10, "https://chat.example/boot", 502)), Finding},
		"another site, by the click":  {afterClick(call(1005, "https://pay.example/charge", 502)), Unreachable},
		"a neighbour on a shared one": {changed(afterClick(call(10, "https://b.github.io/x", 502)), func(f *Facts) { f.Document.URL = "https://a.github.io/" }), Finding},
		"an image":                    {afterClick(call(1005, "/a.png", 503, func(r *Request) { r.Background = true })), Finding},
		"an iframe":                   {afterClick(call(1005, "/ad", 503, func(r *Request) { r.Kind = Frame })), Finding},
		"an earlier document's":       {afterClick(call(10, "/api", 503, func(r *Request) { r.Stale = true })), Finding},

		"a mock":                             {afterClick(call(1005, "/api", 503, mocked)), Finding},
		"the API answers later":              {afterClick(down, call(1100, "/api/user", 200)), Finding},
		"it answers later with a 404":        {afterClick(call(10, "/api/a", 503), call(100, "/api/b", 404)), Finding},
		"it had answered before":             {afterClick(call(10, "/api/user", 200), down), Unreachable},
		"it answered before a slow 504":      {afterClick(call(1005, "/api/a", 504, func(r *Request) { r.End = 4000 * ms }), call(1100, "/api/b", 200)), Unreachable},
		"a static file answers later":        {afterClick(down, call(1100, "/locales/en.json", 200), call(1100, "/app.js", 200, asScript)), Unreachable},
		"a cache answers later":              {afterClick(down, call(1100, "/api/user", 200, func(r *Request) { r.Cached = true })), Unreachable},
		"an API of .json paths":              {afterClick(call(1005, "/api/save.json", 503), call(1100, "/api/user.json", 200)), Finding},
		"another API answers later":          {afterClick(down, call(1100, "https://search.shop.example/q", 200)), Unreachable},
		"one endpoint fails to the end":      {afterClick(down, call(1100, "/api/user", 200), call(1400, "/api/save", 503)), Finding},
		"the API goes down again":            {afterClick(call(10, "/api/save", 503), call(100, "/api/save", 200), down), Unreachable},
		"the page works without a script":    {afterClick(call(10, "/chat.js", 503, asScript), late), Finding},
		"a chunk fails while a poll works":   {afterClick(call(1005, "/chunk.js", 503, asScript), call(1100, "/api/poll", 200)), Unreachable},
		"the click goes on without a socket": {afterClick(call(1005, "wss://www.shop.example/ws", 502, asSocket), call(1100, "/api/list", 200)), Finding},
		"a socket fails beside a call":       {afterClick(call(1005, "wss://www.shop.example/ws", 502, asSocket), call(1010, "/api/list", 200)), Unreachable},
		"a socket comes back":                {afterClick(call(10, "wss://www.shop.example/ws", 502, asSocket), call(500, "wss://www.shop.example/ws", 101, asSocket)), Finding},
		"passing runs fail there too":        {afterClick(call(1005, "/api", 503, tolerated)), Finding},
		"a 500 beside it":                    {afterClick(call(1004, "/api/tax", 500), down), Finding},
		"a 422 beside it":                    {afterClick(call(1004, "/api/tax", 422), down), Finding},
		"a 401 beside it":                    {afterClick(call(1004, "/api/me", 401), down), Unreachable},
		"a routine 404 beside it":            {afterClick(call(1004, "/api/me", 404, routine), down), Unreachable},
		"a 500 before the click":             {afterClick(call(10, "/api/tax", 500), down), Unreachable},
		"the click had thrown":               {changed(afterClick(down), threw(1006, false)), Finding},
		"the outage made it throw":           {changed(afterClick(down), threw(1030, false)), Unreachable},
		"it always throws":                   {changed(afterClick(down), threw(1006, true)), Unreachable},
		"the run's server died":              {changed(afterClick(down), func(f *Facts) { f.DeadServer = "died" }), Finding},
		"the locator is ambiguous":           {changed(afterClick(down), func(f *Facts) { f.Ambiguous = true }), Finding},
		"a 403 from the app's own page":      {Facts{Document: Document{Status: 403, AfterAppPage: true}}, Finding},
		"a 500 that leads to a dead page": {changed(afterClick(call(1004, "/api", 500), call(1050, "/", 503, func(r *Request) { r.Kind = MainPage })),
			func(f *Facts) { f.Document.Status = 503 }), Finding},
		"a dead page's own missing style": {changed(afterClick(call(1004, "/", 503, func(r *Request) { r.Kind = MainPage }), call(1050, "/a.css", 404, asScript)),
			func(f *Facts) { f.Document.Status = 503 }), Unreachable},

		"the test's own call":      {afterClick(call(4000, "/api", 503, asOwn)), Unreachable},
		"its call before the last": {afterClick(call(4000, "/api", 503, asOwn), call(4100, "/api", 500, asOwn)), Finding},
		"its call before a click":  {afterClick(call(10, "/api", 503, asOwn)), Finding},

		"the condition holds in the end":  {changed(afterClick(late), looked(Holds)), Timeout},
		"it still does not hold":          {changed(afterClick(late), looked(DoesNotHold)), Finding},
		"it cannot be asked":              {changed(afterClick(late), looked(CannotTell)), Timeout},
		"the request ends in a 504":       {changed(afterClick(call(1005, "/api", 504)), looked(DoesNotHold)), Unreachable},
		"another is still open":           {changed(afterClick(late, call(1006, "/api/b", 0, stillOpen)), looked(DoesNotHold)), Timeout},
		"only a poll ended, beside a 500": {changed(afterClick(longPoll(200), call(1005, "/api", 500)), looked(Holds)), Finding},
		"only a poll ended, unasked":      {changed(afterClick(longPoll(200)), looked(CannotTell)), Finding},
		"a poll is cut after the failure": {changed(afterClick(longPoll(504), late), func(f *Facts) { f.At = 6 * time.Second }), Finding},
		"a loop of pauses after a 500": {changed(afterClick(call(1005, "/api", 500)), func(f *Facts) {
			f.At, f.Wait = 30*time.Second, &Wait{StepBudget: 5 * time.Second, TestBudget: 30 * time.Second, NotOnApp: true}
		}), Finding},
		"a prefetch answers later":       {afterClick(down, call(1100, "/about", 200, func(r *Request) { r.MediaType = "text/x-component" })), Unreachable},
		"a poll that passing runs leave": {afterClick(call(1005, "/api", 0, stillOpen, tolerated)), Finding},
		"open, and the click threw":      {changed(afterClick(slow), threw(3000, false)), Finding},
		"open, and a 422":                {afterClick(slow, call(1006, "/api/b", 422)), Finding},
	} {
		if j := FindCause(c.facts); j.Cause != c.want {
			t.Errorf("%s: %s, want %s: %+v", name, j.Cause, c.want, j.Checks)
		}
	}
}

func TestAnAppThatRetriesWithoutPauseIsJudged(t *testing.T) {
	var requests []Request
	for i := range 500 {
		requests = append(requests, call(time.Duration(1005+25*i), "/api/save", 503))
	}
	if j := FindCause(afterClick(requests...)); j.Cause != Unreachable || len(j.Awaited) != 1 {
		t.Errorf("got %s for %q", j.Cause, j.Awaited)
	}
}

func TestAnOutageNamesItsServiceAndItsPause(t *testing.T) {
	j := FindCause(afterClick(call(1005, "https://api.shop.example/cart?id=1", 429, func(r *Request) { r.RetryAfter = time.Minute })))
	if j.Service != "the API at https://api.shop.example" || j.RetryAfter != time.Minute || j.Event != "GET https://api.shop.example/cart answered 429" {
		t.Errorf("got %+v", j)
	}
}

func TestLatencyIsForTimeAlone(t *testing.T) {
	for want, facts := range map[Verdict]Facts{
		Secure: changed(afterClick(call(1005, "/api", 200)), looked(Holds)),
		Flaky:  changed(afterClick(call(1005, "/api/save", 500), call(1500, "/api/save", 200)), looked(Holds)),
	} {
		attempts := []Attempt{{Status: StatusFailed, Judgement: FindCause(facts)}, {Status: StatusPassed}}
		if d := Decide(Test{Attempts: attempts}, BySignature); d.Verdict != want || attempts[0].Cause != Timeout {
			t.Errorf("%s (%s), want %s", d.Verdict, d.Reason, want)
		}
	}
}

func TestAnyTrafficBesideTheActions500IsAFinding(t *testing.T) {
	traffic := rapid.Custom(func(t *rapid.T) Request {
		r := call(time.Duration(rapid.IntRange(0, 4000).Draw(t, "at")), rapid.SampledFrom([]string{"/a", "/b", "https://other.example/"}).Draw(t, "address"),
			rapid.SampledFrom([]int{0, 200, 401, 429, 502, 503}).Draw(t, "status"))
		r.Kind, r.Pending = rapid.SampledFrom([]Kind{API, Asset, Socket}).Draw(t, "kind"), r.Status == 0
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		requests := append(rapid.SliceOfN(traffic, 0, 8).Draw(t, "traffic"), call(1005, "/save", 500))
		slices.SortFunc(requests, func(a, b Request) int { return int(a.Start - b.Start) })
		if j := FindCause(afterClick(requests...)); j.Cause != Finding {
			t.Fatalf("%s: %s", j.Cause, j.Event)
		}
	})
}

func TestTolerance(t *testing.T) {
	got := changed(afterClick(
		call(1005, "/save", 0, stillOpen, func(r *Request) { r.Method = "POST" }),
		call(10, "/poll", 0, stillOpen), call(10, "/chat", 503), call(10, "/me", 404), call(10, "/mock", 503, mocked),
		call(10, "/items", 200), call(1005, "/items", 0, stillOpen),
		call(10, "/renewed", 200, func(r *Request) { r.End = 2000 * ms }), call(2001, "/renewed", 0, stillOpen),
		call(10, "/refetched", 200), call(31, "/refetched", 0, stillOpen),
		call(10, "/retried", 503), call(500, "/retried", 200),
	), threw(5, false)).Tolerance()
	want := []string{"chat", "chat fails", "chat → 503", "me → 404", "poll", "poll fails", "renewed", "renewed fails", "retried → 503"}
	for i := range want {
		want[i] = "GET www.shop.example/" + want[i]
	}
	if want = append(want, "POST www.shop.example/save", "uncaught TypeError: no total"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestJustBeforeNamesWhatTheStepCouldDependOn(t *testing.T) {
	var got []string
	for _, clue := range afterClick(
		call(10, "/early", 500), call(1005, "/me", 404, routine), call(1006, "https://pay.example/charge?key=1", 500),
		call(1007, "/save", 0, reset), call(4000, "https://ads.example/", 500),
	).JustBefore() {
		got = append(got, clue.Text)
	}
	if want := []string{"GET https://pay.example/charge → 500", "GET /save → net::ERR_CONNECTION_RESET"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATroubleThatWasOvercomeIsNotJustBefore(t *testing.T) {
	if clues := afterClick(call(10, "/settings", 401), call(500, "/settings", 200)).JustBefore(); len(clues) > 0 {
		t.Errorf("got %v", clues)
	}
}

func TestAppErrors(t *testing.T) {
	got := changed(afterClick(call(10, "/items/1", 500), call(20, "/items/2?x", 500), call(30, "/mock", 500, mocked),
		call(40, "https://ads.example/", 500), call(50, "/me", 404)), threw(5, true)).AppErrors()
	if want := []string{"uncaught TypeError: no total", "GET /items/<id> → 500"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAProtectedPreviewIsAWall(t *testing.T) {
	platform := map[string]string{"server": "Vercel", "content-type": "text/html; charset=utf-8"}
	app := map[string]string{"server": "Vercel", "content-type": "text/html", "x-matched-path": "/admin"}
	if ChallengeSign("https://a.vercel.app/", 401, platform) == "" || ChallengeSign("https://vercel.com/login?next=%2Fsso-api%3Furl%3Dx", 200, nil) == "" {
		t.Error("the platform's wall was not known")
	}
	if sign := ChallengeSign("https://a.vercel.app/admin", 401, app) + ChallengeSign("https://vercel.com/login", 200, nil); sign != "" {
		t.Errorf("an app's own page is %q", sign)
	}
}
