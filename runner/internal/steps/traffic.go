package steps

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/pattern"
	"retrial/specs"
)

// maxExchanges is how many of the page's latest requests expectRequest can look at.
const maxExchanges = 2000

// exchange is a request of the page's, with as much of its reply as has come.
type exchange struct {
	driver.RequestStarted
	at          time.Duration
	status      int
	sent, reply *driver.BodyRead
}

// traffic is kept whole for a test that checks its page's requests, where the recorder cuts and masks.
type traffic struct{ exchanges []*exchange }

// keepTraffic begins to keep the page's requests if the test will check them. The stage has its recorder by then.
func (s *Stage) keepTraffic(test *specs.Test) {
	all := slices.Concat(test.Before, test.Steps, test.After)
	if test.Login != nil {
		all = append(all, test.Login.Steps...)
	}
	if slices.ContainsFunc(all, func(step specs.Step) bool { return step.PageRequest != nil }) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.traffic = &traffic{}
	}
}

func (t *traffic) note(at time.Duration, event driver.Event) {
	switch e := event.(type) {
	case driver.RequestStarted:
		isPreflight := e.Type == "preflight" || e.Headers["access-control-request-method"] != ""
		if !isPreflight {
			t.exchanges = append(t.exchanges[max(0, len(t.exchanges)-maxExchanges+1):], &exchange{RequestStarted: e, at: at})
		}
	case driver.RequestAnswered:
		t.find(e.ID).status = e.Status
	case driver.BodyRead:
		if e.Reply {
			t.find(e.ID).reply = &e
		} else {
			t.find(e.ID).sent = &e
		}
	}
}

// find returns a scratch value for a request that is not kept.
func (t *traffic) find(id string) *exchange {
	for _, x := range slices.Backward(t.exchanges) {
		if x.ID == id {
			return x
		}
	}
	return &exchange{}
}

// exchangesSince returns the requests that began at or after a moment, as they stand.
func (s *Stage) exchangesSince(at time.Duration) (since []exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, x := range s.traffic.exchanges {
		if x.at >= at {
			since = append(since, *x)
		}
	}
	return since
}

// search is how a page's requests stand against what a step expects.
type search struct {
	all, matching []exchange
	nearest       *failure // how the last one with the right method and URL differs
}

// expectRequest waits until the page has made a request since the latest action. To count them, it first lets them end.
func (a *activeAttempt) expectRequest(ctx context.Context, s *step) error {
	q := s.PageRequest
	address, err := pattern.URL(a.expand(q.URL), q.URL.Regex, q.URL.Flags, a.BaseURL)
	if err != nil {
		return invalid("%v", err)
	}
	wanted, since := *cmp.Or(q.Count, new(1)), a.Recorder.LatestAction().Start
	var found search
	isEnough := func() bool {
		found = a.search(q, address, a.Stage.exchangesSince(since))
		return len(found.matching) >= wanted || found.nearest != nil && found.nearest.harness
	}
	err = a.await(ctx, s, a.StepTimeout, func(ctx context.Context) error { return a.Recorder.Await(ctx, isEnough) })
	if err == nil && q.Count != nil {
		a.settle(ctx, s)
		a.Recorder.AwaitBodies(ctx)
		isEnough()
	}
	ranOut, isLate := errors.AsType[*expired](err)
	switch count := len(found.matching); {
	case err != nil && !isLate:
		return err
	case found.nearest != nil && (found.nearest.harness || count == 0 && wanted > 0):
		found.nearest.expired = ranOut
		return found.nearest
	case count < wanted, q.Count != nil && count > wanted:
		return found.miscount(s, wanted, ranOut)
	case count == 0:
		return a.checkDocument(ctx, s, []page.Matcher{{Name: "toBeHidden"}})
	}
	last := found.matching[len(found.matching)-1]
	a.Recorder.ExpectStatus(q.Status)
	return a.saveFrom(bodyOf(last.reply), q.Save)
}

func (a *activeAttempt) search(q *specs.PageRequest, address pattern.Matcher, all []exchange) search {
	found := search{all: all}
	for _, x := range all {
		if q.Method != "" && q.Method != x.Method || !address.MatchString(x.URL) {
			continue
		}
		if f, differs := errors.AsType[*failure](a.checkExchange(q, x)); differs {
			found.nearest = f
		} else {
			found.matching = append(found.matching, x)
		}
	}
	return found
}

func (found search) miscount(s *step, wanted int, ranOut *expired) *failure {
	const listed = 10
	like := strings.TrimPrefix(s.Title(), s.Verb+" ")
	f := &failure{kind: page.Mismatch, expected: fmt.Sprint(wanted), received: fmt.Sprint(len(found.matching)), expired: ranOut}
	f.message = fmt.Sprintf("expected the page to make %s of %s since the latest action, got %s", english.Plural(wanted, "request", ""), like, f.received)
	made := slices.DeleteFunc(found.all, func(x exchange) bool { return !slices.Contains([]string{"document", "fetch", "xhr", "ping"}, x.Type) })
	for _, x := range made[max(0, len(made)-listed):] {
		f.detail += fmt.Sprintf("it made: %s %s\n", x.Method, x.URL)
	}
	f.detail = strings.TrimSpace(f.detail)
	return f
}

func bodyOf(read *driver.BodyRead) []byte { return cmp.Or(read, &driver.BodyRead{}).Data }

func (a *activeAttempt) checkExchange(q *specs.PageRequest, x exchange) error {
	needsSent, needsReply := len(q.JSON)+len(q.Form) > 0 || q.Body != nil, len(q.Expect)+len(q.Save) > 0
	if needsSent && x.sent != nil && x.sent.Failed || needsReply && x.reply != nil && x.reply.Failed {
		return invalid("the browser did not give the body of %s %s, so it cannot be checked", x.Method, x.URL)
	}
	var query url.Values
	if u, err := url.Parse(x.URL); err == nil {
		query = u.Query()
	}
	headers := url.Values{}
	for name, value := range x.Headers {
		headers.Set(name, value)
	}
	err := cmp.Or(
		a.checkNamed("parameter", query, q.Query), a.checkNamed("header", headers, q.Headers),
		a.checkJSON("the request", bodyOf(x.sent), q.JSON), a.checkNamed("field", formOf(x), q.Form),
	)
	if err == nil && q.Body != nil {
		err = a.contains("the request's body", string(bodyOf(x.sent)), *q.Body)
	}
	switch {
	case err != nil:
		return err
	case x.status == 0 && q.Status != 0, needsReply && x.reply == nil:
		return &failure{kind: "no-reply", message: fmt.Sprintf("%s %s got no reply that can be checked", x.Method, x.URL)}
	case q.Status != 0 && x.status != q.Status:
		return statusFailure(x.URL, q.Status, x.status)
	}
	return a.checkJSON("the reply", bodyOf(x.reply), q.Expect)
}

// checkNamed checks values that a name may have several of. One of them must be right.
func (a *activeAttempt) checkNamed(kind string, values url.Values, checks []specs.Check) error {
	for _, check := range checks {
		var err error = &failure{kind: page.Missing, expected: check.Path, message: fmt.Sprintf("the request has no %s %s", kind, check.Path)}
		for _, value := range values[check.Path] {
			if err = a.equals(fmt.Sprintf("the request's %s %s", kind, check.Path), value, check.Expected); err == nil {
				break
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// formOf reads the fields of a posted form. A file stands as its name.
func formOf(x exchange) url.Values {
	_, parameters, _ := mime.ParseMediaType(x.Headers["content-type"])
	if parameters["boundary"] == "" {
		fields, _ := url.ParseQuery(string(bodyOf(x.sent))) // what is no form has no fields
		return fields
	}
	form, err := multipart.NewReader(bytes.NewReader(bodyOf(x.sent)), parameters["boundary"]).ReadForm(2 * driver.MaxBodyRead)
	if err != nil {
		return nil
	}
	for name, files := range form.File {
		for _, file := range files {
			form.Value[name] = append(form.Value[name], file.Filename)
		}
	}
	return form.Value
}
