package locker

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"retrial/evidence"
	"retrial/evidence/compare"
)

// attemptView is one column of the test page.
type attemptView struct {
	evidence.Attempt
	Tone, Outcome string
	Key           bool
	Trouble       string // why its timeline could not be read
	Traced        bool

	Screenshot, Video, Player, RawData string
	Pictures, Downloads                []link
	Steps                              excerpt[stepRow]
	Messages                           excerpt[messageRow]
	Requests                           excerpt[requestRow]
	Caps                               []string
}

type link struct{ Text, Href string }

// excerpt is the part of a long list that a page shows.
type excerpt[T any] struct {
	Rows           []T
	Total, LeftOut int
}

type stepRow struct {
	evidence.Step
	Number     int
	Tone, Href string
	Diverges   bool
}

type messageRow struct {
	evidence.Message
	Bad, Diverges bool
}

type requestRow struct {
	evidence.Request
	Path, Reply   string
	Bad, Diverges bool
}

var stepTones = map[string]string{"passed": tonePass, "failed": toneBug, "healed": toneHealed}

// addFiles links the attempt's files that are still there.
func (v *attemptView) addFiles(f folder, t compare.Timeline, limit int) {
	shown := map[string]bool{}
	for _, step := range t.Steps {
		shown[step.Screenshot] = true
	}
	for _, heal := range v.Heals {
		shown[heal.Screenshot] = true
	}
	special := map[string]*string{
		"screenshot.png": &v.Screenshot, "video.webm": &v.Video, "video.html": &v.Player, "raw-data.json": &v.RawData,
	}
	for _, name := range v.Files {
		field := special[name]
		if field == nil && (shown[name] || len(v.Pictures)+len(v.Downloads) >= limit) {
			continue
		}
		switch href := f.href(attemptFile(v.Number, name)); {
		case href == "":
		case field != nil:
			*field = href
		case strings.HasPrefix(inertTypes[strings.ToLower(path.Ext(name))], "image/"):
			v.Pictures = append(v.Pictures, link{name, href})
		default:
			v.Downloads = append(v.Downloads, link{name, href})
		}
	}
}

// The lists of an attempt in which a difference can be marked.
const (
	inRequests = "request"
	inMessages = "message"
	inSteps    = "step"
)

func listOf(kind compare.Kind) string {
	switch kind {
	case compare.OtherStep:
		return inSteps
	case compare.LoneError:
		return inMessages
	}
	return inRequests
}

// addTimeline fills the lists, with at most limit rows in each.
func (v *attemptView) addTimeline(f folder, t compare.Timeline, d *compare.Difference, limit int) {
	marked := func(list string) int {
		if d != nil && listOf(d.Kind) == list {
			for _, s := range d.Sides {
				if s.Attempt == v.Number {
					return s.Index
				}
			}
		}
		return -1
	}
	v.Caps = t.Caps
	v.Steps = excerptOf(t.Steps, limit, marked(inSteps),
		func(s evidence.Step) bool { return s.Status != "passed" },
		func(i int, s evidence.Step, diverges bool) stepRow {
			row := stepRow{Step: s, Number: i + 1, Tone: cmp.Or(stepTones[s.Status], toneEnvironment), Diverges: diverges}
			if s.Screenshot != "" {
				row.Href = f.href(attemptFile(v.Number, s.Screenshot))
			}
			return row
		})
	v.Messages = excerptOf(t.Messages, limit, marked(inMessages), compare.IsError,
		func(_ int, m evidence.Message, diverges bool) messageRow {
			return messageRow{m, compare.IsError(m), diverges}
		})
	notable := func(r evidence.Request) bool { return compare.WentWrong(r) && !r.Background }
	v.Requests = excerptOf(t.Requests, limit, marked(inRequests), notable,
		func(_ int, r evidence.Request, diverges bool) requestRow {
			return requestRow{r, shortURL(r.URL, t.Requests[0].URL), shortReply(r), notable(r), diverges}
		})
}

// excerptOf keeps at most limit items, in their order: the marked one, then the notable, then the latest.
func excerptOf[T, Row any](items []T, limit, marked int, notable func(T) bool, row func(int, T, bool) Row) excerpt[Row] {
	keep := map[int]bool{}
	if marked >= 0 {
		keep[marked] = true
	}
	for _, all := range []bool{false, true} {
		for i, item := range slices.Backward(items) {
			if len(keep) < limit && (all || notable(item)) {
				keep[i] = true
			}
		}
	}
	e := excerpt[Row]{Total: len(items), LeftOut: len(items) - len(keep)}
	for i, item := range items {
		if keep[i] {
			e.Rows = append(e.Rows, row(i, item, i == marked))
		}
	}
	return e
}

// shortURL leaves out the origin where it is that of the attempt's first request.
func shortURL(address, first string) string {
	u, err := url.Parse(first)
	if err != nil || u.Host == "" {
		return address
	}
	if rest, ok := strings.CutPrefix(address, u.Scheme+"://"+u.Host+"/"); ok {
		return "/" + rest
	}
	return address
}

func shortReply(r evidence.Request) string {
	switch {
	case r.Pending:
		return "open"
	case compare.Cancelled(r) && r.Status == 0:
		return "cut"
	case r.Status == 0:
		return "failed"
	}
	return strconv.Itoa(r.Status)
}

// Headers lists what was sent and what came back, one header a line.
func (r requestRow) Headers() string {
	var lines strings.Builder
	for i, headers := range []map[string]string{r.RequestHeaders, r.ResponseHeaders} {
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			lines.WriteString([]string{"\n→ ", "\n← "}[i] + name + ": " + clip(200, headers[name]))
		}
	}
	return clip(2000, lines.String())
}
