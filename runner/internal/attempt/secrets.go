package attempt

import (
	"retrial/evidence"
	"retrial/runner/internal/driver"
)

// learnSecrets has the run learn what an event shows to be secret, at once: logs, fingerprints and other tests are
// masked while this attempt goes on. A passing attempt counts too, since it may be the one that signs in.
func (r *Recorder) learnSecrets(event driver.Event, body *evidence.Body) {
	redactor := r.settings.Redactor
	learnHeaders := func(headers map[string]string) {
		for name, value := range headers {
			redactor.AddNamed(name, value)
		}
	}
	learnBody := func(sent bool) {
		if body != nil && sent {
			redactor.LearnSent(body.Text)
		} else if body != nil {
			redactor.Learn(body.Text)
		}
	}
	switch e := event.(type) {
	case driver.RequestStarted:
		redactor.Learn(Shorten(e.URL, maxText))
		if keepsHeaders(e.Type) {
			learnHeaders(e.Headers)
		}
	case driver.RequestAnswered:
		learnHeaders(e.Headers)
	case driver.Console:
		redactor.Learn(Shorten(e.Text, maxText))
	case driver.CookiesSeen:
		redactor.AddNamed("cookie", e.Header)
	case driver.Committed:
		redactor.Learn(Shorten(e.URL, maxText))
	case driver.BodyRead:
		learnBody(!e.Reply)
	case driver.SocketFrame:
		learnBody(e.Sent)
	}
}
