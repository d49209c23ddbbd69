package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"retrial/evidence"
)

// patrolWebhook posts messages in the format of Slack's incoming webhooks. Its URL is a secret, which no error holds.
type patrolWebhook struct {
	url    string
	client http.Client
}

// newPatrolWebhook returns nil for an empty address.
func newPatrolWebhook(address string) (*patrolWebhook, error) {
	if address = strings.TrimSpace(address); address == "" {
		return nil, nil
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("--webhook (or RETRIAL_WEBHOOK) is not a URL: write all of it, from https:// on")
	}
	return &patrolWebhook{address, http.Client{
		Timeout: 15 * time.Second,
		// Following one would turn the POST into a GET, which succeeds and delivers nothing.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (w *patrolWebhook) send(ctx context.Context, text string) error {
	body, _ := json.Marshal(map[string]any{"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL cannot be used")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := w.client.Do(request)
	if err != nil {
		// The outer error quotes the URL, and the inner ones its host, which some services make the secret.
		return errors.New("the webhook cannot be reached: " + strings.ReplaceAll(errors.Unwrap(err).Error(), request.URL.Hostname(), evidence.Masked))
	}
	response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

var (
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Mattermost and Discord, which take the same format, notify everyone at these words.
	broadcast = regexp.MustCompile(`(?i)@(all|channel|everyone|here)\b`)
)

// slackMessage is a round's news as plain text, short enough for one message. It names its time, since it may be late.
func slackMessage(run evidence.Run, news patrolNews, now time.Time) string {
	const few, longestLine = 5, 300
	heading := []string{"retrial patrol"}
	if run.Root != "" {
		heading[0] += " of " + filepath.Base(run.Root)
	}
	if run.Commit != "" {
		heading = append(heading, strings.TrimSpace(run.Branch+" "+shortCommit(run.Commit)))
	}
	lines := []string{plainText(strings.Join(append(heading, now.Format("2006-01-02 15:04 MST")), ", "))}
	for _, line := range news.lines(few) {
		if runes := []rune(line); len(runes) > longestLine {
			line = string(runes[:longestLine]) + "…"
		}
		lines = append(lines, line)
	}
	return broadcast.ReplaceAllString(slackEscapes.Replace(strings.Join(lines, "\n")), "@\u200b$1")
}
