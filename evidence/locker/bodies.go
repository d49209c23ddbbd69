package locker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/dustin/go-humanize"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/compare"
	"retrial/evidence/internal/text"
)

// bodyPart is what a request sent, what it got, or its WebSocket messages.
type bodyPart struct {
	Name, Size string
	Text, Note string
	// Changes turn the other attempt's text into this one's. There are none when the two are the same.
	Changes []changedLine
	Other   int  // that attempt's number
	OnlyIDs bool // they differ only in times and generated ids
}

type changedLine struct{ Class, Text string }

// HasChanges reports whether a body is not as it was in the other attempt.
func (r requestRow) HasChanges() bool {
	return slices.ContainsFunc(r.Parts, func(p bodyPart) bool { return len(p.Changes) > 0 && !p.OnlyIDs })
}

// addBodies gives the rows their bodies, each compared with its counterpart in other, which may be nil. They get room
// bytes in all: the first difference before what went wrong, and that before the latest of the rest.
func (v *attemptView) addBodies(t compare.Timeline, other *compare.Timeline, room int) {
	partners := map[int]int{}
	if other != nil {
		for _, pair := range compare.PairRequests(t, *other) {
			if pair.Both() {
				partners[pair[0]] = pair[1]
			}
		}
	}
	var rows []*requestRow
	for i := range slices.Backward(v.Requests.Rows) {
		rows = append(rows, &v.Requests.Rows[i])
	}
	urgency := func(r *requestRow) int { return slices.Index([]bool{r.Differs, r.Bad, true}, true) }
	slices.SortStableFunc(rows, func(a, b *requestRow) int { return urgency(a) - urgency(b) })
	for _, row := range rows {
		partner, paired := partners[row.index]
		for _, read := range bodyReaders {
			part, has := read(row.Request)
			if !has {
				continue
			}
			if paired && room > 0 && part.Text != "" {
				if theirs, has := read(other.Requests[partner]); has && theirs.Text != "" {
					part.Changes, part.Other = changedLines(theirs.Text, part.Text), other.Number
					part.OnlyIDs = classify.WithoutIDs(theirs.Text) == classify.WithoutIDs(part.Text)
				}
			}
			if most := max(0, room/2); len(part.Text) > most {
				part.Text, part.Note = text.Cut(part.Text, most), "raw-data.json has the rest"
			}
			part.Text, room = text.Visible(part.Text), room-len(part.Text)
			for _, line := range part.Changes {
				room -= len(line.Text)
			}
			row.Parts = append(row.Parts, part)
		}
	}
}

var bodyReaders = []func(evidence.Request) (bodyPart, bool){
	func(r evidence.Request) (bodyPart, bool) { return readBody("Reply", r.ResponseBody, r.ResponseHeaders) },
	func(r evidence.Request) (bodyPart, bool) { return readBody("Sent", r.RequestBody, r.RequestHeaders) },
	readFrames,
}

func readBody(name string, b *evidence.Body, headers map[string]string) (bodyPart, bool) {
	if b == nil {
		return bodyPart{}, false
	}
	part := bodyPart{Name: name, Text: readable(b.Text, headers["content-type"]), Note: b.Note}
	if b.Size > 0 {
		part.Size = humanize.IBytes(uint64(b.Size))
	}
	if b.SHA256 != "" {
		part.Note += "; SHA-256 " + b.SHA256
	}
	return part, true
}

func readFrames(r evidence.Request) (bodyPart, bool) {
	var lines []string
	for _, frame := range r.Frames {
		arrow := "← "
		if frame.Sent {
			arrow = "→ "
		}
		lines = append(lines, arrow+cmp.Or(frame.Text, fmt.Sprintf("(%s: %s)", humanize.IBytes(uint64(frame.Size)), cmp.Or(frame.Note, "empty"))))
	}
	return bodyPart{Name: "Messages", Size: number(len(lines)), Text: strings.Join(lines, "\n")}, len(lines) > 0
}

// readable puts each field of JSON or of a form on a line of its own.
func readable(body, mediaType string) string {
	// Indenting what is nested very deeply would multiply its size.
	const deepest = 40
	var indented bytes.Buffer
	if strings.HasPrefix(mediaType, "application/x-www-form-urlencoded") && !json.Valid([]byte(body)) {
		if fields, err := url.QueryUnescape(strings.ReplaceAll(body, "&", "\n")); err == nil {
			return fields
		}
	}
	if nesting(body) <= deepest && json.Indent(&indented, []byte(body), "", "  ") == nil {
		return indented.String()
	}
	return body
}

func nesting(body string) (deepest int) {
	depth := 0
	for _, c := range []byte(body) {
		switch c {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth--
		}
	}
	return deepest
}

// changedLines is a unified diff without its headings.
func changedLines(theirs, ours string) []changedLine {
	const most, headings = 200, 2
	lines := strings.Split(udiff.Unified("theirs", "ours", theirs+"\n", ours+"\n"), "\n")
	var changed []changedLine
	for i, line := range lines {
		switch {
		case i <= headings || line == "":
		case len(changed) == most:
			return append(changed, changedLine{"muted", fmt.Sprintf("and %s more", count(len(lines)-i-1, "line"))})
		case line[0] == '@':
			changed = append(changed, changedLine{"muted", "…"})
		default:
			changed = append(changed, changedLine{map[byte]string{'-': "theirs", '+': "ours"}[line[0]], clip(500, line)})
		}
	}
	return changed
}
