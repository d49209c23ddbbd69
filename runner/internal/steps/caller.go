package steps

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"retrial/runner/internal/driver"
)

// caller sends each hop of a request step as the test's browser would. It adds the headers hop by hop, since Go
// would carry them through a redirect to any origin.
type caller struct {
	http.RoundTripper
	options   driver.Options
	userAgent string
	origin    string            // of the step's URL
	authored  map[string]string // the step's own headers, which are for that origin
	jar       *jar
}

func (c *caller) headersFor(hop *http.Request) map[string]string {
	address := hop.URL.String()
	defaults := map[string]string{"user-agent": c.userAgent, "accept": "*/*", "accept-language": cmp.Or(c.options.Locale, "en-US")}
	if auth := c.options.BasicAuth; auth != nil && (auth.Origin == "" || auth.Origin == driver.OriginOf(address)) {
		signed := http.Request{Header: http.Header{}}
		signed.SetBasicAuth(auth.Username, auth.Password)
		defaults["authorization"] = signed.Header.Get("Authorization")
	}
	headers := driver.MergeHeaders(defaults, c.options.HeadersFor(address))
	if driver.OriginOf(address) == c.origin {
		headers = driver.MergeHeaders(headers, c.authored)
	} else if kind := c.authored["content-type"]; kind != "" {
		headers["content-type"] = kind
	}
	if hop.Response != nil && hop.Body == nil { // a redirect has dropped the body
		delete(headers, "content-type")
	}
	if cookies := strings.Trim(headers["cookie"]+"; "+c.jar.header(*hop.URL), "; "); cookies != "" {
		headers["cookie"] = cookies
	}
	return headers
}

func (c *caller) RoundTrip(hop *http.Request) (*http.Response, error) {
	headers := c.headersFor(hop)
	hop = hop.Clone(hop.Context())
	hop.Host = cmp.Or(headers["host"], hop.Host)
	for name, value := range headers {
		if name != "authorization" || hop.URL.User == nil { // a password in the URL outranks the project's
			hop.Header.Set(name, value)
		}
	}
	response, err := c.RoundTripper.RoundTrip(hop)
	if err == nil {
		for _, header := range response.Header.Values("Set-Cookie") {
			c.jar.receive(hop.URL, header)
		}
	}
	return response, err
}

// userAgent asks the page for the browser's, since an app may tie a session to it.
func (a *activeAttempt) userAgent(ctx context.Context) string {
	briefly, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	for a.Stage.options.UserAgent == "" && a.Stage.userAgent == "" {
		agent, err := a.page.Evaluate(briefly, "navigator.userAgent")
		if a.Stage.userAgent = asText(agent); !errors.Is(err, driver.ErrNavigated) {
			break
		}
	}
	return cmp.Or(a.Stage.options.UserAgent, a.Stage.userAgent, "Mozilla/5.0")
}
