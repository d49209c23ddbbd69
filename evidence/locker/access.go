package locker

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"strings"
)

// guard lets in only reading requests that are addressed to a loopback host and carry the token.
func guard(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-cache")
		switch {
		case !isLoopback(r.Host):
			// Otherwise a site could point its own name at 127.0.0.1 and read the evidence.
			http.Error(w, "The Locker answers only as localhost or 127.0.0.1.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "The Locker is read-only.", http.StatusMethodNotAllowed)
		case !admit(w, r, token):
			header.Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Open the link that `retrial locker` printed when it started: it holds the token that lets you in.\n"+
				"After that, this address works too.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// admit looks for the token in the address, a header and the cookie. One in the address is moved to the cookie, so that
// the links between pages need not hold it.
func admit(w http.ResponseWriter, r *http.Request, token string) bool {
	is := func(offered string) bool {
		return token != "" && subtle.ConstantTimeCompare([]byte(offered), []byte(token)) == 1
	}
	// Browsers share cookies between a host's ports, so each Locker names its own.
	_, port, _ := net.SplitHostPort(r.Host)
	name := "retrial-locker-" + port
	query := r.URL.Query()
	linked := is(query.Get("token"))
	if query.Has("token") {
		query.Del("token")
		r.URL.RawQuery = query.Encode()
	}
	if linked {
		http.SetCookie(w, &http.Cookie{Name: name, Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		return true
	}
	cookie, err := r.Cookie(name)
	return err == nil && is(cookie.Value) || is(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

// isLoopback accepts any port, so that a tunnel works.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
