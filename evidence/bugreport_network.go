package evidence

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"retrial/classify"
	"retrial/evidence/internal/text"
)

// This file writes the parts of report.md that tell what the app's servers said.

const (
	maxQuotedRequests = 3
	maxServerLines    = 30
)

// refusedRequests quotes the latest requests that went wrong, newest first, with what was sent and what came back.
func refusedRequests(requests []Request) []string {
	var paragraphs, quoted []string
	for _, q := range slices.Backward(requests) {
		if !wasRefused(q) || len(quoted) == maxQuotedRequests {
			continue
		}
		title := fmt.Sprintf("%s %s → %d", q.Method, text.Shorten(q.URL, 160), q.Status)
		if slices.Contains(quoted, title) {
			continue
		}
		quoted = append(quoted, title)
		paragraphs = append(paragraphs, fmt.Sprintf("%s at %.2fs", code(title), float64(q.AtMS)/1000))
		paragraphs = append(paragraphs, quoteBody("The request", q.RequestBody, q.RequestHeaders)...)
		paragraphs = append(paragraphs, quoteBody("The reply", q.ResponseBody, q.ResponseHeaders)...)
	}
	return paragraphs
}

// wasRefused reports whether a request has a body to quote, and got an error: as its status, or inside a 200 as
// GraphQL and many other APIs answer.
func wasRefused(q Request) bool {
	if q.Background || q.RequestBody == nil && q.ResponseBody == nil {
		return false
	}
	if classify.IsErrorStatus(q.Status) || q.ResponseBody == nil {
		return classify.IsErrorStatus(q.Status)
	}
	var reply struct{ Error, Errors, OK, Success json.RawMessage }
	_ = json.Unmarshal([]byte(q.ResponseBody.Text), &reply) // any other reply leaves these empty
	isSet := func(value json.RawMessage) bool {
		return !slices.Contains([]string{"", "null", "false", "0", `""`, "[]", "{}"}, string(value))
	}
	return isSet(reply.Error) || isSet(reply.Errors) || string(reply.OK) == "false" || string(reply.Success) == "false"
}

func quoteBody(label string, body *Body, headers map[string]string) []string {
	if body == nil {
		return nil
	}
	if body.Text == "" {
		return []string{fmt.Sprintf("%s's body is not kept: %s.", label, prose(body.Note))}
	}
	var indented bytes.Buffer
	switch {
	case json.Indent(&indented, []byte(body.Text), "", "  ") == nil:
		return []string{label + ":", block("json", indented.String())}
	case strings.Contains(headers["content-type"], "text/html"):
		return []string{label + ", as text:", block("text", cmp.Or(visibleText(body.Text), body.Text))}
	}
	return []string{label + ":", block("text", body.Text)}
}

// visibleText returns the words of an HTML page, whose markup would fill the quotation before its message begins.
func visibleText(page string) string {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return ""
	}
	var words []string
	for node := range root.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "script" && node.Parent.Data != "style" {
			words = append(words, strings.Fields(node.Data)...)
		}
	}
	return strings.Join(words, " ")
}

// serverOutput is the last lines that the run's web servers printed during the attempt.
func serverOutput(messages []Message) string {
	var lines []string
	first := max(0, len(messages)-maxServerLines)
	if first > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier lines are in %s)", first, rawDataFile))
	}
	several := slices.ContainsFunc(messages, func(m Message) bool { return m.Source != messages[0].Source })
	for _, m := range messages[first:] {
		if several {
			m.Text = "[" + m.Source + "] " + m.Text
		}
		lines = append(lines, fmt.Sprintf("%6.2fs  %s", float64(m.AtMS)/1000, text.Shorten(text.Visible(m.Text), 220)))
	}
	if len(lines) == 0 {
		return ""
	}
	return text.Block("text", strings.Join(lines, "\n"))
}
