package steps

import (
	"cmp"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"strings"
	"time"

	"retrial/runner/internal/driver"
)

// jar lends a browser context's cookies to an HTTP call, and notes those that the call receives.
type jar struct {
	http.CookieJar
	received []driver.Cookie
}

func newJar(cookies []driver.Cookie) *jar {
	inner, _ := cookiejar.New(nil) // it has no error to return
	for _, c := range cookies {
		cookie := &http.Cookie{Name: c.Name, Value: c.Value, Path: c.Path, Secure: c.Secure}
		if strings.HasPrefix(c.Domain, ".") {
			cookie.Domain = c.Domain
		}
		inner.SetCookies(&url.URL{Scheme: "https", Host: strings.TrimPrefix(c.Domain, ".")}, []*http.Cookie{cookie})
	}
	return &jar{CookieJar: inner}
}

var sameSites = map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}

func (j *jar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.CookieJar.SetCookies(from, cookies)
	for _, c := range cookies {
		cookie := driver.Cookie{
			Name: c.Name, Value: c.Value, Domain: from.Hostname(), Path: cmp.Or(c.Path, path.Dir(cmp.Or(from.Path, "/"))),
			Expires: -1, HTTPOnly: c.HttpOnly, Secure: c.Secure, SameSite: sameSites[c.SameSite],
		}
		if domain := "." + strings.TrimPrefix(c.Domain, "."); c.Domain != "" {
			if !strings.HasSuffix("."+from.Hostname(), domain) {
				continue // a browser would refuse it too
			}
			cookie.Domain = domain
		}
		if c.MaxAge != 0 {
			cookie.Expires = float64(time.Now().Unix() + int64(c.MaxAge))
		} else if !c.Expires.IsZero() {
			cookie.Expires = float64(max(c.Expires.Unix(), 1))
		}
		j.received = append(j.received, cookie)
	}
}
