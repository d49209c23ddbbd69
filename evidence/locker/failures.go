package locker

import (
	"cmp"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence/history"
)

// The failures page looks back over this many runs, and stops early once it has read this many results.
const (
	failureRuns    = 30
	failureResults = 30_000
)

type failuresPage struct {
	Filter      filter
	Runs        int // how many were searched
	Groups      []*failureGroup
	Occurrences []occurrence // of the one signature that was asked for
	Pager       pager
}

// failureGroup is one signature over several runs. Its message and verdict are those of its latest run.
type failureGroup struct {
	Signature, Message, Href string
	Verdict                  classify.Verdict
	LastSeen                 time.Time
	Example                  string
	Tests                    map[int]bool
	Runs                     map[string]bool
}

type occurrence struct {
	named
	history.StoredResult
	Run *history.Run
}

func failuresView(v *visit) (view, error) {
	p := failuresPage{Filter: newFilter(v.query)}
	groups := map[string]*failureGroup{}
	p.Runs = v.eachFailure(p.Filter, func(run *history.Run, r history.Result) {
		t := testOf(r.Test, r.Repeat)
		if p.Filter.Signature != "" {
			p.Occurrences = append(p.Occurrences, occurrence{nameOf(t, resultHref(run.ID, t)), r.StoredResult, run})
			return
		}
		g := groups[r.Signature]
		if g == nil {
			g = &failureGroup{r.Signature, r.Message, with(nil, "signature", r.Signature), r.Verdict, run.StartedAt,
				title(t), map[int]bool{}, map[string]bool{}}
			groups[r.Signature], p.Groups = g, append(p.Groups, g)
		}
		g.Tests[r.Series], g.Runs[run.ID] = true, true
	})
	slices.SortStableFunc(p.Groups, func(a, b *failureGroup) int {
		return cmp.Or(b.LastSeen.Compare(a.LastSeen), classify.WorstFirst(a.Verdict, b.Verdict), len(b.Tests)-len(a.Tests))
	})
	p.Pager = newPager(v.query, pageSize, len(p.Groups)+len(p.Occurrences))
	if p.Filter.Signature != "" {
		p.Occurrences = pageOf(p.Occurrences, p.Pager)
	} else {
		p.Groups = pageOf(p.Groups, p.Pager)
	}
	return view{"Failures", listTemplates(), "failures", p}, nil
}

// eachFailure visits the latest runs' results that have a signature, newest first, and returns the number of runs.
func (v *visit) eachFailure(f filter, visit func(*history.Run, history.Result)) (searched int) {
	latest, _ := ask(v, func(db *history.DB) (history.RunPage, error) { return db.Runs(history.Page{Limit: failureRuns}) })
	q := history.ResultQuery{Signature: f.Signature}
	read := 0
	for _, run := range latest.Runs {
		if read >= failureResults {
			break
		}
		searched, read = searched+1, read+run.Total
		page, _ := ask(v, func(db *history.DB) (history.ResultPage, error) { return db.Results(run.ID, q) })
		failures := slices.DeleteFunc(page.Results, func(r history.Result) bool { return r.Signature == "" })
		// The history keeps no requests, so a search looks in the run's folder too.
		fromFolder := map[string]string{}
		if f.Query != "" && len(failures) > 0 {
			stored, _ := v.runByID(run.ID)
			for i, r := range stored.Results {
				fromFolder[r.Key()] = alsoFoundBy(&stored.Results[i])
			}
		}
		for _, r := range failures {
			t := testOf(r.Test, r.Repeat)
			if hasWords(f.Query, title(t), t.File, target(t), r.Message, r.Signature, fromFolder[t.Key()]) {
				visit(&run, r)
			}
		}
	}
	return searched
}
