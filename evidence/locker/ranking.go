package locker

import (
	"slices"

	"retrial/evidence/history"
	"retrial/evidence/risk"
)

type riskPage struct {
	risk.Method
	Query, Sort     string
	Window, Retired int
	Columns         []choice
	Rows            []riskRow
	Pager           pager
}

type riskRow struct {
	named
	risk.Score
	Rank int
}

// riskColumns are the columns to sort by, as history.Ranking.Sort names them, with their headings.
var riskColumns = [][2]string{{"", "Risk"}, {"flips", "Flips"}, {"breaks", "Breaks"}, {"time", "Time"}}

func riskView(v *visit) (view, error) {
	ranking, _ := ask(v, (*history.DB).Ranking)
	by := riskColumns[max(0, slices.IndexFunc(riskColumns, func(c [2]string) bool { return c[0] == v.query.Get("sort") }))][0]
	ranking.Sort(by)
	tests := ranking.Current()
	p := riskPage{Method: ranking.Method, Query: v.query.Get("q"), Sort: by, Window: risk.Window, Retired: len(ranking.Tests) - len(tests)}
	for _, c := range riskColumns {
		p.Columns = append(p.Columns, choice{c[1], with(v.query, "sort", c[0]), c[0] == by})
	}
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
