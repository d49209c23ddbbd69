package steps

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/http/httpguts"

	"retrial/classify"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
)

const (
	maxReply     = 16 << 20
	maxRedirects = 20 // as in a browser
)

var (
	errRedirectLoop  = errors.New("too many redirects")
	errReplyTooLarge = errors.New("the reply is too large")
)

// request makes an HTTP call with the context's cookies.
func (a *activeAttempt) request(ctx context.Context, s *step) error {
	r := s.Request
	address, err := Resolve(a.BaseURL, a.expand(r.URL))
	if err != nil {
		return invalid("%v", err)
	}
	var answer classify.Document
	var body []byte
	err = a.within(ctx, s, a.NavigationTimeout, func(ctx context.Context) (err error) {
		answer, body, err = a.send(ctx, s, address)
		return err
	})
	var f *failure
	switch {
	case errors.As(orTimeout(err, "request", address+" did not answer"), &f):
		f.loading = address
	case err != nil:
		return err
	case answer.NetworkError != "":
		f = &failure{kind: "network", message: answer.String(), received: answer.NetworkError}
	case !classify.StatusMatches(r.Status, answer.Status):
		f = statusFailure(address, r.Status, answer.Status)
		f.detail = attempt.Shorten(string(body), 1000)
	default:
		a.Recorder.ExpectStatus(answer.Status)
		if err = a.checkJSON("the reply", body, r.Expect); err == nil {
			err = a.saveFrom(body, r.Save)
		}
		if !errors.As(err, &f) {
			return err
		}
	}
	f.offPage = true
	return f
}

func (a *activeAttempt) send(ctx context.Context, s *step, address string) (classify.Document, []byte, error) {
	r, options := s.Request, a.Stage.options
	answer := classify.Document{URL: address}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, http.MethodGet), address, bytes.NewReader(r.Body.Bytes(a.variables)))
	if err != nil {
		return answer, nil, invalid("%v", err)
	}
	cookies, err := a.Stage.session.Cookies(ctx)
	if err != nil {
		return answer, nil, err
	}
	jar := newJar(cookies)
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{InsecureSkipVerify: options.IgnoreHTTPSErrors}}
	defer transport.CloseIdleConnections()
	caller := &caller{transport, options, a.userAgent(ctx), driver.OriginOf(address), a.headers(r.Headers, r.Body), jar}
	headers := caller.headersFor(request)
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldValue(value) {
			return answer, nil, invalid("the header %s has a line break or another control character in its value", http.CanonicalHeaderKey(name))
		}
	}
	client := http.Client{Transport: caller, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		switch {
		case classify.IsRedirect(r.Status):
			return http.ErrUseLastResponse
		case len(via) > maxRedirects:
			return errRedirectLoop
		}
		return nil
	}}

	id := "step:" + s.key
	a.Recorder.StartOwn(driver.RequestStarted{ID: id, Method: request.Method, URL: address, Headers: headers})
	a.Recorder.Event(driver.BodyRead{ID: id, Data: r.Body.Bytes(a.variables)})
	var body []byte
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		answer.Status = response.StatusCode
		a.Recorder.Event(driver.RequestAnswered{ID: id, Status: response.StatusCode, Headers: flatten(response.Header), EndIsCertain: true})
		body, err = readReply(response)
	}
	if errors.Is(err, errReplyTooLarge) {
		a.Recorder.Event(driver.RequestEnded{ID: id, Cancelled: true})
		return answer, nil, invalid("the reply of %s is larger than %s, the limit of a request step: ask for less, or use HEAD or a download step",
			address, humanize.IBytes(maxReply))
	}
	if ctx.Err() != nil {
		return answer, nil, ctx.Err()
	}
	if err != nil {
		var wrapped *url.Error
		if errors.As(err, &wrapped) {
			err = wrapped.Err
		}
		answer.NetworkError = err.Error()
		answer.Unusable = errors.Is(err, errRedirectLoop) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum)
		a.Recorder.FailOwn(id, answer.NetworkError, !answer.Unusable)
	} else {
		a.Recorder.Event(driver.RequestEnded{ID: id})
		a.Recorder.Event(driver.BodyRead{ID: id, Reply: true, Data: body})
	}
	if len(jar.received) == 0 {
		return answer, body, nil
	}
	return answer, body, a.Stage.session.SetCookies(ctx, jar.received)
}

func readReply(response *http.Response) ([]byte, error) {
	if response.ContentLength > maxReply && response.Request.Method != http.MethodHead {
		return nil, errReplyTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if len(body) > maxReply {
		return nil, errReplyTooLarge
	}
	return body, err
}

func flatten(header http.Header) map[string]string {
	flat := make(map[string]string, len(header))
	for name, values := range header {
		separator := ", "
		if name == "Set-Cookie" {
			separator = "\n" // as browsers report it, since a cookie's date has a comma
		}
		flat[strings.ToLower(name)] = strings.Join(values, separator)
	}
	return flat
}

func (a *activeAttempt) saveFrom(body []byte, paths map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		value, missing := valueAt("the reply", body, paths[name])
		if missing != nil {
			missing.message += " to save as " + name
			return missing
		}
		a.set(name, asText(value))
	}
	return nil
}
