package report

import (
	"fmt"
	"path/filepath"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func test(name string) evidence.Test {
	const file = "e2e/checkout.spec.yaml"
	return evidence.Test{ID: evidence.TestID(file, nil, name), File: file, Name: name, Line: 3, Browser: "chromium", Device: "desktop"}
}

func on(t evidence.Test, browser, device string) evidence.Test {
	t.Browser, t.Device = browser, device
	return t
}

func pass() evidence.Attempt {
	return evidence.Attempt{Attempt: classify.Attempt{Status: classify.StatusPassed}, DurationMS: 420}
}

func fail(cause classify.Cause, line int, message string) evidence.Attempt {
	return evidence.Attempt{
		Attempt: classify.Attempt{Status: classify.StatusFailed, Judgement: classify.Judgement{Cause: cause, Event: message},
			Signature: classify.Signature(fmt.Sprint(line), "", "", "")},
		DurationMS: 5100,
		Failure:    &evidence.Failure{Place: evidence.Place{File: "e2e/checkout.spec.yaml", Line: line, Column: 9}, Message: message},
	}
}

func decide(t evidence.Test, facts classify.Test, attempts ...evidence.Attempt) evidence.Result {
	r := evidence.Result{Test: t, Attempts: len(attempts), RetryAttempt: max(0, len(attempts)-1)}
	for i, a := range attempts {
		a.Number = i
		facts.Attempts, r.AttemptList = append(facts.Attempts, a.Attempt), append(r.AttemptList, a)
		r.DurationMS, r.Heals = r.DurationMS+a.DurationMS, a.Heals
	}
	d := classify.Decide(facts, classify.BySignature)
	r.Verdict, r.Reason, r.Latency, r.Signature, r.KeyAttempt = d.Verdict, d.Reason, d.Latency, d.Signature, d.Key
	if r.ExitCode = d.Verdict.ExitCode(); noteworthy(r) && len(attempts) > 0 {
		r.Evidence = filepath.Join(".retrial", "runs", "r1", fmt.Sprintf("%s (%s, %s) [%s]", evidence.SafeName(t.Name, 80), t.Browser, t.Device, r.Verdict))
	}
	return r
}

func result(t evidence.Test, attempts ...evidence.Attempt) evidence.Result {
	return decide(t, classify.Test{}, attempts...)
}

func reportOf(results ...evidence.Result) evidence.Report {
	r := evidence.Report{Run: evidence.Run{ID: "r1", Kind: "specs", StartedAt: noon, DurationMS: 48_200, Commit: "4f2a9c1"}, Results: results}
	r.Tally()
	return r
}

// sample is a run with one of everything.
func sample() evidence.Report {
	wrongTotal := fail(classify.Finding, 14, `expected total to have text "$90.00", got "$100.00"`)
	wrongTotal.Failure.JustBefore = []string{"POST /api/coupon → 500"}
	gone := fail(classify.Finding, 31, `nothing matches {css: "#delete"}`)
	gone.Failure.Refusal = &evidence.Refusal{Reason: "the closest element was there before, as another one",
		Closest: []evidence.Candidate{{Element: `button "Archive"`, Locator: "{role: button, name: Archive}", Score: 0.64}}}
	ambiguous := fail(classify.Finding, 40, "{text: Pay} matches 2 elements")
	ambiguous.Failure.Detail = "button \"Pay\"\nlink \"Pay later\"\n"
	down := fail(classify.Unreachable, 5, "http://admin.test/ answered 503")
	healed, warned := pass(), pass()
	healed.Healed, healed.Files = true, []string{"heal-1.png"}
	healed.Heals = []evidence.Heal{{Place: evidence.Place{File: "e2e/checkout.spec.yaml", Line: 22}, From: `{css: "#buy"}`, To: "{testId: order}",
		Element: `button "Order"`, Renamed: true, OldName: "Buy", NewName: "Order", Score: 0.91, Screenshot: "heal-1.png",
		RunnerUp: &evidence.Candidate{Element: `link "Orders"`, Score: 0.4}}}
	warned.Warnings = []string{"it passed on a page that answered 500"}

	coupon := result(test("applies a coupon"), wrongTotal, wrongTotal, wrongTotal)
	coupon.Reproduce = "retrial run e2e/checkout.spec.yaml:3"
	refused := result(test("sorts by price"), fail(classify.Crash, 50, "the renderer died"), pass())
	refused.FailedOn, refused.ExitCode = "flaky", classify.ExitFinding
	held := result(test("prints the invoice"), fail(classify.Finding, 60, "expected the invoice to be visible"))
	held.Quarantine, held.ExitCode = &evidence.Quarantine{Reason: "SHOP-12", Until: "2026-04-01"}, classify.ExitOK
	stale := result(test("logs out"), pass())
	stale.Quarantine = &evidence.Quarantine{Reason: "SHOP-7", Until: "2026-01-01", Lapsed: "it expired on 2026-01-01"}
	issue := fail(classify.Finding, 70, "expected 3 rows, got 2")
	issue.UnderKnownIssue = true
	known, fixed := decide(test("lists refunds"), classify.Test{Marked: true}, issue), decide(test("rounds tax"), classify.Test{Marked: true}, pass())
	skipped := decide(test("pays by phone"), classify.Test{Skipped: true})
	known.Note, fixed.Note, skipped.Note = "SHOP-3", "SHOP-4", "no test card"

	otherTotal := fail(classify.Finding, 14, `expected total to have text "$90.00", got "$80.00"`)
	otherTotal.Event, otherTotal.Failure.JustBefore = wrongTotal.Event, wrongTotal.Failure.JustBefore

	r := reportOf(
		result(test("商品を表示する"), warned), coupon,
		result(test("applies two coupons"), otherTotal),
		result(test("deletes an address"), pass()), result(on(test("deletes an address"), "firefox", "desktop"), gone),
		result(test("pays"), wrongTotal, down, ambiguous), result(test("opens the admin page"), down, down),
		result(test("adds an item"), fail(classify.Finding, 8, "expected 1 item, got 0"), pass()),
		result(test("searches"), fail(classify.Timeout, 9, "GET shop.test/search had not finished"), pass()),
		result(test("buys"), healed), refused, held, stale, known, fixed, skipped,
		result(test("tracks a parcel"), evidence.Attempt{Attempt: classify.Attempt{Status: classify.StatusInterrupted}}),
	)
	for i := range 3 {
		r.Results = append(r.Results, result(test(fmt.Sprint("later ", i))))
	}
	r.Errors = []evidence.RunError{{Message: "the web server stopped", Detail: "Error: EADDRINUSE\n\tat listen", ExitCode: classify.ExitEnvironment}}
	r.Notices = []string{"videos are saved as video.html, because ffmpeg is not installed"}
	r.Tally()
	return r
}

// hostile is a run in which a page or an author chose every text.
func hostile(s string) evidence.Report {
	a, healed := fail(classify.Finding, 1, s), pass()
	a.Warnings = []string{s}
	a.Failure = &evidence.Failure{Place: evidence.Place{File: s}, Message: s, Detail: s, JustBefore: []string{s},
		Refusal: &evidence.Refusal{Reason: s, Closest: []evidence.Candidate{{Element: s, Locator: s}}}}
	placeless := fail(classify.Crash, 2, s)
	placeless.Failure = nil
	healed.Healed, healed.Heals = true, []evidence.Heal{{From: s, To: s, Element: s, Renamed: true, OldName: s, NewName: s}}
	t := evidence.Test{ID: s, File: s, Name: s, Suite: []string{s}, Browser: s, Device: s}
	r := reportOf(result(t, a, a), result(t, a), result(t, placeless), result(t, a, healed))
	for i := range r.Results {
		x := &r.Results[i]
		x.Evidence, x.Reason, x.Note, x.Reproduce, x.Quarantine = s, s, s, s, &evidence.Quarantine{Reason: s, Lapsed: s}
	}
	r.Run.Branch, r.Notices = s, []string{s}
	r.Errors = []evidence.RunError{{Place: evidence.Place{File: s}, Message: s, Detail: s, ExitCode: classify.ExitEnvironment}}
	return r
}

// replay sends the events that a run with this report would have sent.
func replay(c *Console, r evidence.Report) {
	started := evidence.RunStarted{Run: r.Run}
	for _, x := range r.Results {
		started.Tests = append(started.Tests, x.Test)
	}
	c.Observe(started)
	for _, notice := range r.Notices {
		c.Observe(evidence.Notice{Text: notice})
	}
	for _, x := range r.Results {
		for i, a := range x.AttemptList {
			c.Observe(evidence.AttemptStarted{Test: x.Test, Number: i})
			c.Observe(evidence.AttemptEnded{Test: x.Test, Attempt: a, WillRetry: i < x.Attempts-1})
		}
		c.Observe(evidence.TestEnded{Result: x})
	}
}
