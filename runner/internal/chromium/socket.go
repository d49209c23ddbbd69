package chromium

import "retrial/runner/internal/driver"

type socketEvent struct {
	RequestID, URL, ErrorMessage string
	Response                     response
}

func (t *target) socketCreated(e socketEvent) {
	t.emit(driver.SocketStarted(e.RequestID, t.page.id, e.URL))
}

func (t *target) socketAnswered(e socketEvent) {
	t.emit(driver.RequestAnswered{ID: e.RequestID, Status: e.Response.Status, Headers: driver.MergeHeaders(e.Response.Headers)})
}

func (t *target) socketFailed(e socketEvent) {
	for _, event := range driver.SocketFailed(e.RequestID, e.ErrorMessage) {
		t.emit(event)
	}
}

func (t *target) socketClosed(e socketEvent) { t.emit(driver.RequestEnded{ID: e.RequestID}) }
