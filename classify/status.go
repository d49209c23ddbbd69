package classify

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// IsErrorStatus reports whether a status says that the request failed.
func IsErrorStatus(status int) bool { return status >= http.StatusBadRequest }

// IsServerError reports whether a status is a 5xx, whether the app's own or a gateway's.
func IsServerError(status int) bool { return status >= http.StatusInternalServerError }

// IsSuccess reports whether a status is a 2xx.
func IsSuccess(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}

// isGatewayError knows the statuses with which a proxy or a CDN says that it cannot reach the server behind it.
func isGatewayError(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout || status >= 520 && status <= 527 || status == 530
}

func isBlockStatus(status int) bool {
	return status == http.StatusProxyAuthRequired || status == http.StatusTooManyRequests || status == http.StatusUnavailableForLegalReasons
}

func isServerFault(status int) bool {
	return IsServerError(status) && !isGatewayError(status)
}

// StatusMatches reports whether a step that wants a status got it. A step that names none, with 0, takes any but an error.
func StatusMatches(want, got int) bool { return got == want || want == 0 && !IsErrorStatus(got) }

// IsRedirect reports whether a status sends the client on to another address.
func IsRedirect(status int) bool {
	return status >= http.StatusMultipleChoices && status < http.StatusBadRequest && status != http.StatusNotModified
}

// KeepsPage reports whether this answer to a navigation leaves the page as it is. Header names are in lower case.
func KeepsPage(status int, headers map[string]string) bool {
	download := strings.HasPrefix(strings.ToLower(headers["content-disposition"]), "attachment")
	return status == http.StatusNoContent || status == http.StatusResetContent || download && !IsErrorStatus(status)
}

// HiddenStatus returns the status that a browser reports only as this error code, or 0.
func HiddenStatus(code string) int {
	if code == "net::ERR_UNEXPECTED_PROXY_AUTH" {
		return http.StatusProxyAuthRequired
	}
	return 0
}

// networkFailures are parts of the codes with which Chromium, Firefox, WebKit and Node say that a server could not be
// reached or hung up. Being offline is not among them, because a test can ask for that.
var networkFailures = []string{
	"ERR_NAME_", "ERR_DNS_", "ERR_CONNECTION_", "ERR_EMPTY_RESPONSE", "ERR_SSL_", "ERR_CERT_", "ERR_TIMED_OUT", "ERR_ADDRESS_UNREACHABLE",
	"ERR_NETWORK_CHANGED", "ERR_HTTP2_", "ERR_QUIC_", "ERR_INCOMPLETE_CHUNKED_ENCODING", "ERR_CONTENT_LENGTH_MISMATCH", "ERR_PROXY_",
	"ERR_TUNNEL_", "ERR_SOCKET_NOT_CONNECTED", "ERR_RESPONSE_HEADERS_TRUNCATED",
	"NS_ERROR_NET_", "NS_ERROR_CONNECTION_REFUSED", "NS_ERROR_UNKNOWN_HOST", "NS_ERROR_UNKNOWN_PROXY_HOST", "NS_ERROR_PROXY_",
	"NS_ERROR_WEBSOCKET_CONNECTION_REFUSED", "SSL_ERROR_", "SEC_ERROR_", "MOZILLA_PKIX_ERROR_",
	"Could not connect", "Connection reset", "Connection terminated", "connection was lost", "Error resolving", "TLS certificate",
	"ECONNREFUSED", "ECONNRESET", "ENOTFOUND", "EAI_AGAIN", "ETIMEDOUT", "EHOSTUNREACH", "ENETUNREACH", "EPIPE", "EPROTO",
	"UND_ERR_SOCKET", "UND_ERR_CONNECT_TIMEOUT", "socket hang up", "self-signed certificate", "self signed certificate",
	"certificate has expired", "unable to verify the first certificate", "does not match certificate", "before secure TLS connection",
}

// IsNetworkFailure reports whether a client's error code means DNS, a refused or broken connection, or TLS. A request
// that was cancelled, or that the browser refused (CORS, CSP, mixed content), has another code.
func IsNetworkFailure(code string) bool {
	return code == "aborted" || // Node's whole message for a body that broke off
		slices.ContainsFunc(networkFailures, func(part string) bool { return strings.Contains(code, part) })
}

// unusableReplies are the codes with which browsers refuse an answer that arrived, but that the app got wrong.
var unusableReplies = []string{
	"net::ERR_TOO_MANY_REDIRECTS", "net::ERR_INVALID_REDIRECT", "net::ERR_UNSAFE_REDIRECT", "net::ERR_CONTENT_DECODING_",
	"net::ERR_RESPONSE_HEADERS_MULTIPLE_", "net::ERR_RESPONSE_HEADERS_TOO_BIG", "net::ERR_BLOCKED_BY_RESPONSE",
	"net::ERR_INVALID_AUTH_CREDENTIALS", "net::ERR_CACHE_MISS", "net::ERR_FILE_NOT_FOUND",
	"NS_ERROR_REDIRECT_LOOP", "NS_ERROR_INVALID_CONTENT_ENCODING", "NS_ERROR_CORRUPTED_CONTENT",
	"NS_ERROR_DOCUMENT_NOT_CACHED", "NS_ERROR_FILE_NOT_FOUND",
}

func (d Document) isUnusable() bool {
	return d.Unusable || slices.ContainsFunc(unusableReplies, func(code string) bool { return strings.HasPrefix(d.NetworkError, code) })
}

// ChallengeSign returns what marks a response as a bot defence's or a hosting platform's wall, or "". Header names
// are in lower case.
func ChallengeSign(address string, status int, headers map[string]string) string {
	for _, name := range []string{"cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"} {
		if value := strings.ToLower(headers[name]); value == "challenge" || value == "captcha" {
			return name + ": " + value
		}
	}
	if isVercelProtection(address, status, headers) {
		return "Vercel's deployment protection"
	}
	return ""
}

// isVercelProtection knows a protected preview's two answers: the platform's login, and a 401 page that no route of
// the app has served.
func isVercelProtection(address string, status int, headers map[string]string) bool {
	if status == http.StatusUnauthorized {
		return headers["server"] == "Vercel" && strings.HasPrefix(headers["content-type"], "text/html") &&
			headers["x-matched-path"] == "" && headers["x-vercel-cache"] == ""
	}
	if !strings.HasPrefix(address, "https://vercel.com/") {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && (u.Path == "/sso-api" || strings.HasPrefix(u.Query().Get("next"), "/sso-api"))
}

// IsErrorPage reports whether the document has an error status that the test did not ask for.
func (d Document) IsErrorPage() bool { return IsErrorStatus(d.Status) && !d.Expected }

// FailedToLoad reports whether the browser shows an error page of its own. Browsers also report an error status with
// an empty body as a network failure, and then the status counts.
func (d Document) FailedToLoad() bool { return d.NetworkError != "" && !IsErrorStatus(d.Status) }

// IsBroken reports whether the document is the browser's, a gateway's or a broken server's. The app's own pages for
// 401, 403, 404 and the like are not: a link may be meant to lead there.
func (d Document) IsBroken() bool {
	broken := IsServerError(d.Status) || d.Status == http.StatusTooManyRequests ||
		d.Status == http.StatusProxyAuthRequired || d.FailedToLoad()
	return broken && !d.Expected
}

// IsAppPage reports whether the app has served this document in good order.
func (d Document) IsAppPage() bool {
	return d.Status != 0 && !IsErrorStatus(d.Status) && d.Challenge == "" && d.NetworkError == ""
}

// String says how the document answered.
func (d Document) String() string {
	switch {
	case d.FailedToLoad() && d.isUnusable():
		return fmt.Sprintf("%s gave an answer that cannot be shown (%s)", d.URL, d.NetworkError)
	case d.FailedToLoad():
		return fmt.Sprintf("%s failed in the network (%s)", d.URL, d.NetworkError)
	case d.Status == 0:
		return "no main document had answered"
	}
	return fmt.Sprintf("%s answered %d", d.URL, d.Status)
}

// outage returns Block or Unreachable if this answer, taken by itself, shows one, and otherwise "".
func (d Document) outage() Cause {
	switch {
	case d.Challenge != "":
		return Block
	case d.Expected:
		return ""
	case isBlockStatus(d.Status), d.Status == http.StatusForbidden && !d.AfterAppPage:
		return Block
	case isGatewayError(d.Status), d.FailedToLoad() && !d.isUnusable():
		return Unreachable
	}
	return ""
}

// outage is that of a document, except that an API's 403 is always the app's own refusal.
func (r Request) outage() Cause {
	if r.Expected {
		return ""
	}
	return Document{Status: r.Status, NetworkError: r.NetworkError, Challenge: r.Challenge, AfterAppPage: true}.outage()
}

// gotOrdinaryAnswer reports whether the request's server has answered it, well or badly.
func (r Request) gotOrdinaryAnswer() bool {
	return r.Status != 0 && r.outage() == "" && !r.Expected && !r.Cached
}

// failed reports whether the request ended with an error status or in the network.
func (r Request) failed() bool { return IsErrorStatus(r.Status) || r.NetworkError != "" }

// IsGatewayError reports whether a proxy answered in place of the request's server.
func (r Request) IsGatewayError() bool { return isGatewayError(r.Status) }
