package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"retrial/classify"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
)

// Resolve makes an address absolute as a browser would, against base. It fails for a relative one with no base.
func Resolve(base, address string) (string, error) {
	address = strings.TrimSpace(address)
	reference, err := url.Parse(address)
	if err != nil {
		// Browsers take a stray % and the like, which Go refuses.
		if reference, err = url.Parse(strings.ReplaceAll(address, "%", "%25")); err != nil {
			return "", fmt.Errorf("%q is not a URL", address)
		}
	}
	switch reference.Scheme {
	case "http", "https", "file", "about", "data":
		return address, nil
	case "":
	default:
		return "", fmt.Errorf("%q is not a web address: begin it with http://, or with / for a path", address)
	}
	from, err := url.Parse(base)
	if err != nil || from.Scheme == "" {
		return "", fmt.Errorf("%q is relative, and there is no base URL: pass --base-url, or set baseURL in retrial.yaml", address)
	}
	return from.ResolveReference(reference).String(), nil
}

func (a *activeAttempt) navigate(ctx context.Context, s *step) error {
	switch s.Verb {
	case "reload":
		return a.load(ctx, s, "the page", a.page.Reload)
	case "back":
		return a.load(ctx, s, "the page before", a.page.Back)
	}
	return a.open(ctx, s, a.expand(s.Value))
}

func (a *activeAttempt) open(ctx context.Context, s *step, address string) error {
	address, err := Resolve(a.BaseURL, address)
	if err != nil {
		return invalid("%v", err)
	}
	return a.load(ctx, s, address, func(ctx context.Context) error { return a.page.Goto(ctx, address) })
}

// load runs a navigation, and checks the document that it brings. Where that document goes by itself, once it has
// loaded, is for the next step to meet.
func (a *activeAttempt) load(ctx context.Context, s *step, what string, navigation func(context.Context) error) error {
	began, before := a.Recorder.Now(), a.Recorder.Navigation(a.page.ID())
	err := a.within(ctx, s, a.NavigationTimeout, navigation)
	after := a.Recorder.Arrival(a.page.ID(), before)
	requested := after.Started > before.Started
	ofTheNext := errors.Is(err, driver.ErrNavigation) || errors.Is(err, context.DeadlineExceeded)
	if ofTheNext && after.Document.NetworkError == "" && a.hasLeft(after) {
		err = nil
	}
	mayBeChallenge := after.Document.Challenge != "" || after.Document.IsErrorPage() && after.Document.Status != s.Status
	if requested && mayBeChallenge && a.outlastChallenge(ctx, after) {
		err, after = nil, a.Recorder.Navigation(a.page.ID())
	}
	a.Recorder.Acted(began, a.Recorder.Now())
	document := after.Document
	// An error page is the answer, however long its images take.
	gotErrorPage := requested && !after.Pending && document.IsErrorPage() && document.Status != s.Status

	var f *failure
	late := errors.As(orTimeout(err, "navigation", what+" did not load"), &f)
	switch {
	case late && !gotErrorPage:
		f.loading, f.navigating = what, true
		if open := a.Recorder.Loading(a.page.ID()); len(open) > 0 && !after.Pending {
			f.message += "; it was still waiting for " + strings.Join(open, ", ")
		}
		return f
	case err != nil && !late && !errors.Is(err, driver.ErrNavigation):
		return err
	case requested && document.Challenge != "":
		return &failure{kind: "challenge", message: "a bot challenge came in place of " + what, received: document.Challenge, document: &document}
	case requested && s.Status != 0 && document.Status == s.Status:
		a.Recorder.ExpectStatus(s.Status)
		return nil
	case requested && (err == nil || classify.IsErrorStatus(document.Status)) && !classify.StatusMatches(s.Status, document.Status):
		f = statusFailure(document.URL, s.Status, document.Status)
		f.document = &document
		return f
	case err != nil && requested && document.NetworkError != "":
		return &failure{kind: "network", message: document.String(), received: document.NetworkError}
	case err != nil:
		return &failure{kind: "navigation", message: err.Error(), offPage: true, cutOff: true, detail: abortHint(err)}
	}
	return nil
}

// hasLeft reports whether the page has loaded that document, and has since asked for another.
func (a *activeAttempt) hasLeft(n attempt.Navigation) bool {
	return n.Loaded && !n.Pending && a.Recorder.Navigation(a.page.ID()).Started > n.Started
}

func abortHint(err error) string {
	if !strings.Contains(err.Error(), "_ABORTED") {
		return ""
	}
	return "A browser gives a page up if it is a download or a 204, or if the page before goes elsewhere by itself.\n" +
		"In that case, first expect where it goes."
}

func statusFailure(address string, want, got int) *failure {
	f := &failure{kind: "status", expected: "a status below 400", received: strconv.Itoa(got)}
	if want != 0 {
		f.expected = "status " + strconv.Itoa(want)
	}
	f.message = strings.TrimSpace(fmt.Sprintf("expected %s to answer with %s, got %d %s", address, f.expected, got, http.StatusText(got)))
	return f
}

// follow waits for a navigation that an action began. The new document must arrive; its load event is waited
// for only a while, since the next step waits for what it needs and a slow image should fail nothing.
func (a *activeAttempt) follow(ctx context.Context, s *step) error {
	id := a.page.ID()
	err := a.within(ctx, s, a.NavigationTimeout, func(ctx context.Context) error {
		return a.Recorder.Await(ctx, func() bool { return !a.Recorder.Navigation(id).Pending })
	})
	if err != nil {
		return orTimeout(err, "navigation", cmp.Or(a.Recorder.Facts(id).Navigation, "the next page")+" did not answer")
	}
	_ = a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		return a.Recorder.Await(ctx, func() bool {
			n := a.Recorder.Navigation(id)
			return n.Loaded && !n.Pending || n.Document.NetworkError != "" || !a.isOpen(a.page)
		})
	})
	// The browser's own error page is never what a test is about.
	if d := a.Recorder.Navigation(id).Document; d.FailedToLoad() {
		return &failure{kind: "network", message: d.String(), received: d.NetworkError}
	}
	return ctx.Err()
}
