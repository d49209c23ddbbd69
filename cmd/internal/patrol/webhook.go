package patrol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"retrial/cmd/internal/listing"
	"retrial/evidence"
	"retrial/evidence/mask"
)

// webhook posts messages in the format of Slack's incoming webhooks. Its URL is a secret, which no error holds.
type webhook struct {
	url       string
	client    http.Client
	notBefore time.Time // when the next message may be sent
}

// betweenMessages keeps to Slack's limit of one message a second.
const betweenMessages = time.Second

// badAnswer is a reply with a status other than 2xx.
type badAnswer struct {
	status       int
	reason       string // from the body, such as Slack's "channel_is_archived"
	asksForPause bool
}

func (a badAnswer) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the webhook answered %d %s: %s", a.status, http.StatusText(a.status), a.reason), ": ")
}

// isPermanent reports whether the same message would get the same answer again.
func (a badAnswer) isPermanent() bool {
	return a.status/100 == 4 && a.status != http.StatusRequestTimeout && !a.asksForPause
}

// newWebhook returns nil for an empty address.
func newWebhook(address string) (*webhook, error) {
	if address = strings.TrimSpace(address); address == "" {
		return nil, nil
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("--webhook (or RETRIAL_WEBHOOK) is not a URL: write all of it, from https:// on")
	}
	return &webhook{url: address, client: http.Client{
		Timeout: 15 * time.Second,
		// Following one would turn the POST into a GET, which succeeds and delivers nothing.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (w *webhook) send(ctx context.Context, text string) error {
	body, _ := json.Marshal(map[string]any{"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL cannot be used")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := w.client.Do(request)
	w.notBefore = time.Now().Add(betweenMessages)
	if err != nil {
		// The outer error quotes the URL, and the inner ones its host, which some services make the secret.
		return errors.New("the webhook cannot be reached: " + w.withoutAddress(errors.Unwrap(err).Error()))
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	reason, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	answer := badAnswer{
		status: response.StatusCode, reason: shorten(w.withoutAddress(strings.Join(strings.Fields(string(reason)), " ")), 200),
		asksForPause: response.StatusCode == http.StatusTooManyRequests,
	}
	if until := retryAfter(response.Header.Get("Retry-After")); until.After(time.Now()) {
		w.notBefore, answer.asksForPause = until.Add(betweenMessages), true
	}
	return answer
}

// retryAfter reads a number of seconds or a date. It heeds at most an hour, so that one odd reply cannot silence a patrol.
func retryAfter(header string) time.Time {
	date, _ := http.ParseTime(header)
	pause := time.Until(date)
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	}
	return time.Now().Add(min(max(pause, 0), time.Hour))
}

// withoutAddress masks the parts of the webhook's URL in a text. Servers quote them in their errors.
func (w *webhook) withoutAddress(text string) string {
	const shortestSecret = 6
	for part := range strings.FieldsFuncSeq(w.url, func(r rune) bool { return strings.ContainsRune("/?&=:@#", r) }) {
		if decoded, err := url.PathUnescape(part); err == nil && len(part) >= shortestSecret {
			text = strings.NewReplacer(part, mask.Masked, decoded, mask.Masked).Replace(text)
		}
	}
	return text
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

var (
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Mattermost and Discord, which take the same format, notify everyone at these words.
	broadcast = regexp.MustCompile(`(?i)@(all|channel|everyone|here)\b`)
)

// slackMessage is a round's news as plain text, short enough for one message. It names its time, since it may be late.
func slackMessage(run evidence.Run, news roundNews, now time.Time) string {
	const few, longestLine = 5, 300
	heading := []string{"retrial patrol"}
	if run.Root != "" {
		heading[0] += " of " + filepath.Base(run.Root)
	}
	if run.Commit != "" {
		heading = append(heading, strings.TrimSpace(run.Branch+" "+listing.Commit(run.Commit)))
	}
	lines := []string{listing.Line(strings.Join(append(heading, now.Format("2006-01-02 15:04 MST")), ", "))}
	for _, line := range news.lines(few) {
		lines = append(lines, shorten(line, longestLine))
	}
	return broadcast.ReplaceAllString(slackEscapes.Replace(strings.Join(lines, "\n")), "@\u200b$1")
}
