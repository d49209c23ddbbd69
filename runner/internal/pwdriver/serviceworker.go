package pwdriver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"retrial/runner/internal/driver"
)

// A stock Firefox hands a request to the page's service worker without waiting for the driver, and tells nothing of
// the worker's own requests. So a page that has such a worker offers its fetches and XHRs itself, before it makes them.

const offerBinding = "retrialOffer"

func (s *session) interceptInPages() error {
	if err := s.pw.ExposeFunction(offerBinding, s.offeredByPage); err != nil {
		return err
	}
	return s.AddScript(s.life, fmt.Sprintf("(%s)(%q)", script("offer"), offerBinding))
}

// offeredByPage returns the reply as JSON. The browser never sees a request that is answered here, so its events are made up.
func (s *session) offeredByPage(args ...any) any {
	var offered struct {
		driver.Request
		Body string
	}
	if json.Unmarshal([]byte(fmt.Sprint(args...)), &offered) != nil {
		return "null"
	}
	reply := s.interceptors.Offer(s.life, &offered.Request)
	if reply == nil {
		return "null"
	}
	answer := *reply
	answer.Status = cmp.Or(answer.Status, http.StatusOK)
	s.mu.Lock()
	id := s.newID()
	s.mu.Unlock()
	s.emit(driver.RequestStarted{ID: id, Method: offered.Method, URL: offered.URL, Type: offered.Type, Headers: offered.Headers})
	s.emit(driver.BodyRead{ID: id, Data: []byte(offered.Body)})
	if answer.Abort {
		s.emit(driver.RequestEnded{ID: id, Error: "NS_ERROR_ABORT"})
	} else {
		s.emit(driver.RequestAnswered{ID: id, Status: answer.Status, Headers: answer.Headers, EndIsCertain: true})
		s.emit(driver.RequestEnded{ID: id})
		s.emit(driver.BodyRead{ID: id, Reply: true, Data: answer.Body})
	}
	encoded, _ := json.Marshal(answer)
	return string(encoded)
}
