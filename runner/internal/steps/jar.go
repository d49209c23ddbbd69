package steps

import (
	"cmp"
	"encoding/hex"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"strings"
	"time"

	"retrial/runner/internal/driver"
)

// jar lends a browser context's cookies to an HTTP call, and notes those that the call receives. Go would drop the
// quotes, backslashes and non-ASCII bytes that browsers keep, so its own jar gets names and values in hexadecimal.
type jar struct {
	inner    http.CookieJar
	received []driver.Cookie
}

func newJar(cookies []driver.Cookie) *jar {
	inner, _ := cookiejar.New(nil) // it has no error to return
	j := &jar{inner: inner}
	for _, c := range cookies {
		j.keep(c)
	}
	return j
}

func (j *jar) keep(c driver.Cookie) {
	cookie := &http.Cookie{Name: "_" + hex.EncodeToString([]byte(c.Name)), Value: hex.EncodeToString([]byte(c.Name + "=" + c.Value)), Path: c.Path, Secure: c.Secure}
	if strings.HasPrefix(c.Domain, ".") {
		cookie.Domain = c.Domain
	}
	if c.Expires > 0 {
		cookie.Expires = time.Unix(int64(c.Expires), 0)
	}
	j.inner.SetCookies(&url.URL{Scheme: "https", Host: strings.TrimPrefix(c.Domain, ".")}, []*http.Cookie{cookie})
}

// header returns the Cookie header for an address. Like a browser, it takes this machine for a secure origin.
func (j *jar) header(to url.URL) string {
	if host := to.Hostname(); strings.HasSuffix("."+host, ".localhost") || net.ParseIP(host).IsLoopback() {
		to.Scheme = "https"
	}
	var pairs []string
	for _, c := range j.inner.Cookies(&to) {
		pair, _ := hex.DecodeString(c.Value) // keep encoded it
		pairs = append(pairs, strings.TrimPrefix(string(pair), "="))
	}
	return strings.Join(pairs, "; ")
}

var sameSites = map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}

// receive takes in one Set-Cookie header.
func (j *jar) receive(from *url.URL, header string) {
	pair, attributes, _ := strings.Cut(header, ";")
	name, value, named := strings.Cut(pair, "=")
	c, err := http.ParseSetCookie("name=;" + attributes)
	if err != nil || !named {
		return
	}
	cookie := driver.Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: from.Hostname(), Path: cmp.Or(c.Path, path.Dir(cmp.Or(from.Path, "/"))),
		Expires: -1, HTTPOnly: c.HttpOnly, Secure: c.Secure, SameSite: sameSites[c.SameSite],
	}
	if domain := "." + strings.TrimPrefix(c.Domain, "."); c.Domain != "" {
		if !strings.HasSuffix("."+from.Hostname(), domain) {
			return // a browser would refuse it too
		}
		if net.ParseIP(from.Hostname()) == nil {
			cookie.Domain = domain
		}
	}
	if c.MaxAge != 0 {
		cookie.Expires = float64(time.Now().Unix() + int64(c.MaxAge))
	} else if !c.Expires.IsZero() {
		cookie.Expires = float64(max(c.Expires.Unix(), 1))
	}
	j.keep(cookie)
	j.received = append(j.received, cookie)
}
