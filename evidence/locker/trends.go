package locker

import (
	"fmt"
	"slices"

	"retrial/classify"
	"retrial/evidence/history"
	"retrial/evidence/internal/text"
)

type trendsPage struct {
	By, Branch  string
	Periods     []choice
	Charts      []chart
	Kinds       []history.Kind
	Rows        []periodRow
	Chosen      string
	Changes     []changeRow
	MoreChanges int
}

// choice is one of a few links, of which one is current.
type choice struct {
	Text, Href string
	Current    bool
}

type periodRow struct {
	choice
	history.Bucket
	Tally tally
}

// changeRow is a test that changed between two runs or periods.
type changeRow struct {
	named
	Kind, Tone, Detail string
}

var changeTones = map[history.Kind]string{
	history.Regressed: toneBug, history.NewBroken: toneBug, history.StillBroken: toneQuiet,
	history.Recovered: tonePass, history.Slower: toneFlaky,
}

func changeRows(changes []history.Change) []changeRow {
	var rows []changeRow
	for _, c := range changes {
		t := testOf(c.Test, 0)
		row := changeRow{nameOf(t, resultHref(c.Run, t)), c.Kind.Label(), changeTones[c.Kind], clip(240, c.Message)}
		switch {
		case c.Kind == history.Slower:
			row.Detail = fmt.Sprintf("took %s, usually %s", text.Duration(c.DurationMS), text.Duration(c.UsualMS))
		case c.Kind == history.StillBroken && c.Since.ID != "":
			row.Detail = fmt.Sprintf("since %s%s: %s", shortStamp(c.Since.StartedAt), parenthesised(shortCommit(c.Since.Commit)), row.Detail)
		}
		rows = append(rows, row)
	}
	return rows
}

func (v *visit) trends(q history.TrendQuery) []history.Bucket {
	buckets, _ := ask(v, func(db *history.DB) ([]history.Bucket, error) { return db.Trends(q) })
	return buckets
}

const changesOfAKind = 20

func trendsView(v *visit) (view, error) {
	periods := []history.Period{history.ByRun, history.ByDay, history.ByWeek}
	by := periods[max(0, slices.Index(periods, history.Period(v.query.Get("by"))))]
	p := trendsPage{By: string(by), Branch: v.query.Get("branch"), Kinds: history.Kinds()}
	at := v.query.Get("at")
	v.query.Del("at")
	for _, period := range periods {
		p.Periods = append(p.Periods, choice{"By " + string(period), with(v.query, "by", string(period)), period == by})
	}
	// A day or a week goes by its date, because its last run changes while it lasts.
	name := func(b history.Bucket) string {
		if by == history.ByRun {
			return b.LastRun.ID
		}
		return b.Start.Format("2006-01-02")
	}
	href := func(b history.Bucket) string { return with(v.query, "at", name(b)) + "#changes-title" }
	buckets := v.trends(history.TrendQuery{By: by, Branch: p.Branch, MaxChanges: changesOfAKind})
	p.Charts = trendCharts(buckets, by, href)
	slices.Reverse(buckets)
	chosen := max(0, slices.IndexFunc(buckets, func(b history.Bucket) bool { return name(b) == at }))
	for i, b := range buckets {
		p.Rows = append(p.Rows, periodRow{choice{periodName(b, by), href(b), i == chosen}, b, newTally(b.Summary)})
		if i == chosen {
			p.Chosen, p.Changes, p.MoreChanges = periodName(b, by), changeRows(b.Changes), -len(b.Changes)
			for _, n := range b.ChangeCounts {
				p.MoreChanges += n
			}
		}
	}
	return view{"Trends", listTemplates(), "trends", p}, nil
}

func periodName(b history.Bucket, by history.Period) string {
	switch by {
	case history.ByDay:
		return b.Start.Format("Mon 2 Jan")
	case history.ByWeek:
		return b.Start.Format("Week of 2 Jan")
	}
	return shortStamp(b.Start)
}

// trendCharts leaves passes out of the verdicts' chart, where they would dwarf what matters.
func trendCharts(buckets []history.Bucket, by history.Period, href func(history.Bucket) string) []chart {
	if len(buckets) < 2 {
		return nil
	}
	var verdicts, times []column
	for _, b := range buckets {
		t := newTally(b.Summary)
		c := column{When: periodName(b, by), Says: t.String(), Href: href(b)}
		for _, p := range t.Parts {
			if p.Tone != tonePass && p.Tone != toneQuiet {
				c.Blocks = append(c.Blocks, block{family: classify.Family(p.Label), Tone: p.Tone, value: int64(p.Count)})
			}
		}
		verdicts = append(verdicts, c)
		c.Says, c.Blocks = text.Duration(b.DurationMS), []block{{value: b.DurationMS}}
		times = append(times, c)
	}
	timeTitle := "Mean time of a run"
	if by == history.ByRun {
		timeTitle = "Time of each run"
	}
	return []chart{
		newChart("Results that need a look", verdicts, countAxis),
		newChart(timeTitle, times, timeAxis),
	}
}
