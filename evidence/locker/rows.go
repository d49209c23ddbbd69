package locker

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"retrial/evidence"
	"retrial/evidence/compare"
)

// excerpt is the part of a long list that a page shows.
type excerpt[T any] struct {
	Rows           []T
	Total, LeftOut int
}

// during is the first and the last step, by index, that something belongs to.
type during struct{ From, To int }

type stepRow struct {
	evidence.Step
	Number     int
	Tone, Href string
	Page       *pageCopy
	// Pair is the same for the steps of different attempts that are the same step. It is compare.None for one that has no partner.
	Pair    int
	VideoMS int64 // the moment of the video that shows it
	Differs bool
}

type messageRow struct {
	evidence.Message
	during
	Times        int // how often it came in a row
	Bad, Differs bool
}

type requestRow struct {
	evidence.Request
	during
	Path, Reply  string
	Bad, Differs bool
	Parts        []bodyPart
	index        int
}

var stepTones = map[string]string{"passed": tonePass, "failed": toneBug, "healed": toneHealed}

// addSteps lists every step. guide is the attempt by whose steps all columns are lined up.
func (v *attemptView) addSteps(f folder, t, guide compare.Timeline, d *compare.Difference) {
	marked, failing := v.marked(d, compare.OtherStep), t.FailingStep()
	for _, pair := range compare.PairSteps(t.Steps, guide.Steps) {
		i := pair[0]
		if i == compare.None {
			continue
		}
		s := t.Steps[i]
		row := stepRow{Step: s, Number: i + 1, Tone: cmp.Or(stepTones[s.Status], toneEnvironment), Differs: i == marked,
			Pair: pair[1], Page: v.pageCopy(f, s.Snapshot), VideoMS: s.AtMS + s.DurationMS}
		if s.Screenshot != "" {
			row.Href = f.href(attemptFile(v.Number, s.Screenshot))
		}
		if i == failing || s.Error != "" {
			row.Page, row.Href = cmp.Or(v.Page, row.Page), cmp.Or(row.Href, v.Screenshot)
		}
		if row.Page != nil {
			row.VideoMS = row.Page.AtMS
		}
		v.Steps = append(v.Steps, row)
	}
}

// marked is the index of this attempt's part in the first difference, if that is of one of the kinds, or else -1.
func (v *attemptView) marked(d *compare.Difference, kinds ...compare.Kind) int {
	if d != nil && slices.Contains(kinds, d.Kind) {
		for _, s := range d.Sides {
			if s.Attempt == v.Number {
				return s.Index
			}
		}
	}
	return compare.None
}

func (v *attemptView) addRequests(t compare.Timeline, d *compare.Difference, limit int) {
	marked := v.marked(d, compare.OtherReply, compare.OtherBody, compare.OtherOrder, compare.LateReply, compare.LoneRequest)
	notable := func(r evidence.Request) bool { return r.WentWrong() && !r.Background }
	v.Requests = excerptOf(t.Requests, limit, marked, notable, func(i int, r evidence.Request) requestRow {
		return requestRow{Request: r, during: during{t.StepAt(r.AtMS), t.StepAt(compare.End(r))}, index: i,
			Path: shortURL(r.URL, t.Requests[0].URL), Reply: shortReply(r), Bad: notable(r), Differs: i == marked}
	})
}

// messageRows folds each run of equal messages within a step into one row.
func messageRows(t compare.Timeline, messages []evidence.Message, limit, marked int) excerpt[messageRow] {
	var rows []messageRow
	for i, m := range messages {
		step, last := t.StepAt(m.AtMS), len(rows)-1
		if last < 0 || rows[last].From != step || rows[last].Kind != m.Kind || rows[last].Text != m.Text {
			rows, last = append(rows, messageRow{Message: m, during: during{step, step}, Bad: compare.IsError(m)}), last+1
		}
		rows[last].Times++
		rows[last].Differs = rows[last].Differs || i == marked
	}
	e := excerptOf(rows, limit, slices.IndexFunc(rows, func(r messageRow) bool { return r.Differs }),
		func(r messageRow) bool { return r.Bad }, func(_ int, r messageRow) messageRow { return r })
	e.Total = len(messages)
	return e
}

// excerptOf keeps at most limit items, in their order: the marked one, then the notable, then the latest.
func excerptOf[T, Row any](items []T, limit, marked int, notable func(T) bool, row func(int, T) Row) excerpt[Row] {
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
			e.Rows = append(e.Rows, row(i, item))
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
	case r.Cancelled() && r.Status == 0:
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
