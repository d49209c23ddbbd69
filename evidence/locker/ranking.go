package locker

import (
	"cmp"
	"slices"

	"retrial/evidence/history"
	"retrial/evidence/risk"
)

type riskPage struct {
	risk.Method
	Query, Sort string
	Columns     []choice
	Rows        []riskRow
	Pager       pager
}

type riskRow struct {
	named
	risk.Score
	Rank int
}

type riskColumn struct {
	name, heading string
	value         func(risk.Score) float64
}

var riskColumns = []riskColumn{
	{"", "Risk", func(s risk.Score) float64 { return s.PredictedRisk }},
	{"flips", "Flips", func(s risk.Score) float64 { return s.FlipRate }},
	{"breaks", "Breaks", func(s risk.Score) float64 { return s.BreakRate }},
	{"time", "Time", func(s risk.Score) float64 { return s.TimeShare }},
}

func riskView(v *visit) (view, error) {
	ranking, _ := ask(v, (*history.DB).Ranking)
	by := riskColumns[max(0, slices.IndexFunc(riskColumns, func(c riskColumn) bool { return c.name == v.query.Get("sort") }))]
	p := riskPage{Method: ranking.Method, Query: v.query.Get("q"), Sort: by.name}
	for _, c := range riskColumns {
		p.Columns = append(p.Columns, choice{c.heading, with(v.query, "sort", c.name), c.name == by.name})
	}
	tests := ranking.Tests
	slices.SortStableFunc(tests, func(a, b history.Ranked) int { return cmp.Compare(by.value(b.Score), by.value(a.Score)) })
	var matches []int
	for i, t := range tests {
		if hasWords(p.Query, t.Title(), t.Browser, t.Device) {
			matches = append(matches, i)
		}
	}
	p.Pager = newPager(v.query, pageSize, len(matches))
	for _, i := range pageOf(matches, p.Pager) {
		t := testOf(tests[i].Test, 0)
		p.Rows = append(p.Rows, riskRow{nameOf(t, timelineHref(t)), tests[i].Score, i + 1})
	}
	return view{"Risk", listTemplates(), "risk", p}, nil
}
