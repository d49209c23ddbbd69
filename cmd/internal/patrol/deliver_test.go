package patrol

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// inProcess answers requests without a socket, so that a test can run on synctest's clock.
type inProcess http.HandlerFunc

func (serve inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	serve(recorder, r)
	return recorder.Result(), nil
}

// deliverAll posts the messages to a webhook that answers as told. It returns each request as "time text".
func deliverAll(t *testing.T, answer func(w http.ResponseWriter, text string), messages ...string) (p *patrol, requests []string, notices string) {
	path := filepath.Join(t.TempDir(), "patrol.json")
	synctest.Test(t, func(t *testing.T) {
		var stderr strings.Builder
		p = &patrol{Options: Options{Stderr: &stderr}, memory: &memory{Outbox: messages, path: path}, notices: map[string]bool{}}
		p.webhook, _ = newWebhook("http://127.0.0.1/services/T0123456/s3cr3t-part")
		began := time.Now()
		p.webhook.client.Transport = inProcess(func(w http.ResponseWriter, r *http.Request) {
			var message struct{ Text string }
			_ = json.NewDecoder(r.Body).Decode(&message)
			requests = append(requests, fmt.Sprint(time.Since(began), " ", message.Text))
			answer(w, message.Text)
		})
		p.deliver(t.Context())
		p.deliver(t.Context())
		notices = stderr.String()
	})
	return p, requests, notices
}

func TestMessagesArePacedAndHeedRetryAfter(t *testing.T) {
	limited := false
	p, requests, _ := deliverAll(t, func(w http.ResponseWriter, text string) {
		if text == "b" && !limited {
			limited = true
			w.Header().Set("Retry-After", "30")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}, "a", "b", "c")
	if want := []string{"0s a", "1s b", "32s b", "33s c"}; !slices.Equal(requests, want) || p.undelivered() != nil {
		t.Errorf("got %q, want %q", requests, want)
	}
}

func TestALongRetryAfterDoesNotHoldUpTheRounds(t *testing.T) {
	p, requests, _ := deliverAll(t, func(w http.ResponseWriter, _ string) {
		w.Header().Set("Retry-After", time.Now().Add(10*time.Minute).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusServiceUnavailable)
	}, "a", "b")
	if len(requests) != 1 || len(p.memory.Outbox) != 2 {
		t.Errorf("sent %q, and kept %q", requests, p.memory.Outbox)
	}
}

func TestARefusedMessageBlocksNoLaterOne(t *testing.T) {
	p, requests, notices := deliverAll(t, func(w http.ResponseWriter, text string) {
		if text == "a" {
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		}
	}, "a", "b", "c")
	if len(requests) != 3 || !strings.HasPrefix(requests[1], "1s b\nThe 1 message before") || requests[2] != "2s c" || p.undelivered() != nil {
		t.Errorf("got %q", requests)
	}
	if !strings.Contains(notices, "400 Bad Request: invalid_payload") {
		t.Errorf("the reason is not shown: %s", notices)
	}
}

func TestAWrongAddressLosesNoMessageAndStaysSecret(t *testing.T) {
	p, requests, notices := deliverAll(t, func(w http.ResponseWriter, _ string) {
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, "Cannot POST /services/T0123456/s3cr3t-part")
	}, "a", "b")
	if len(requests) != 2 || len(p.memory.Outbox) != 2 {
		t.Errorf("sent %q, and kept %q", requests, p.memory.Outbox)
	}
	if strings.Count(notices, "Cannot POST") != 1 || strings.Contains(notices, "s3cr3t") {
		t.Errorf("got %s", notices)
	}
}
