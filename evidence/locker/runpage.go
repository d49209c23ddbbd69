package locker

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// runPage is a run's results, worst first, and its failures by signature.
type runPage struct {
	evidence.Report
	Live              bool
	Unfinished, Going bool
	ExportHref        string
	Warnings          []warningGroup
	MoreWarnings      int
	Filter            filter
	Tally             tally
	Chips             []chip
	Browsers, Devices []string
	Groups            []group
	MoreGroups        int
	Changes           []changeRow
	MoreChanges       int
	Rows              []resultRow
	Pager             pager
}

type resultRow struct {
	*evidence.Result
	Href, Title, Target, Problem, AlsoFoundBy string
	Warned                                    bool
	Marks                                     []mark
	Strip                                     []mark
}

// mark is one cell of a strip: an attempt, or a test's verdict in one run.
type mark struct {
	Tone, Label, Href string
	Current           bool
}

type chip struct {
	Verdict classify.Verdict
	Count   int
	Href    string
	Current bool
}

// group is the tests that failed with one signature.
type group struct {
	Signature, Problem, Href string
	Verdict                  classify.Verdict
	Place                    string
	Count, More              int
	Tests                    []link
}

const (
	maxGroups     = 20
	testsPerGroup = 3
)

// newRunPage shows one page of the results that the query selects. href links to a result's test page.
func newRunPage(report evidence.Report, query url.Values, pageSize int, href func(*evidence.Result) string) *runPage {
	p := &runPage{Report: report, Filter: newFilter(query)}
	results := worstFirst(report.Results)
	// A chip counts what it would show: all that the other filters let through.
	counts, found, others := map[classify.Verdict]int{}, map[classify.Verdict]int{}, p.Filter
	others.Verdict = ""
	browsers, devices := map[string]bool{}, map[string]bool{}
	for _, r := range results {
		if counts[r.Verdict]++; others.matches(r) {
			found[r.Verdict]++
		}
		browsers[r.Browser], devices[r.Device] = true, true
	}
	delete(browsers, "")
	delete(devices, "")
	p.Browsers, p.Devices = slices.Sorted(maps.Keys(browsers)), slices.Sorted(maps.Keys(devices))
	p.Tally, p.Chips = newTally(counts), chips(counts, found, query)
	p.Warnings = warningsOfRun(results, href)
	p.MoreWarnings = max(0, len(p.Warnings)-maxGroups)
	p.Warnings = p.Warnings[:len(p.Warnings)-p.MoreWarnings]
	p.Groups = bySignature(results, href)
	p.MoreGroups = max(0, len(p.Groups)-maxGroups)
	p.Groups = p.Groups[:len(p.Groups)-p.MoreGroups]

	results = slices.DeleteFunc(results, func(r *evidence.Result) bool { return !p.Filter.matches(r) })
	p.Pager = newPager(query, pageSize, len(results))
	for _, r := range pageOf(results, p.Pager) {
		row := resultRow{Result: r, Href: href(r), Title: clip(300, title(r.Test)), Target: target(r.Test),
			Problem: problem(r), AlsoFoundBy: alsoFoundBy(r), Warned: len(warningsOf(r)) > 0}
		if len(r.AttemptList) > 1 {
			for _, a := range shownAttempts(*r) {
				row.Marks = append(row.Marks, mark{Tone: attemptTone(a), Label: attemptOutcome(a)})
			}
		}
		p.Rows = append(p.Rows, row)
	}
	return p
}

func worstFirst(results []evidence.Result) []*evidence.Result {
	sorted := make([]*evidence.Result, len(results))
	for i := range results {
		sorted[i] = &results[i]
	}
	slices.SortStableFunc(sorted, func(a, b *evidence.Result) int {
		if c := inListOrder(a.Verdict, b.Verdict); c != 0 {
			return c
		}
		if a.Latency != b.Latency {
			if a.Latency {
				return -1
			}
			return 1
		}
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	return sorted
}

func chips(counts, found map[classify.Verdict]int, query url.Values) []chip {
	var all []chip
	for _, v := range slices.Concat(unjudged, classify.Verdicts()) {
		if counts[v] == 0 {
			continue
		}
		c := chip{v, found[v], with(query, "verdict", string(v)), query.Get("verdict") == string(v)}
		if c.Current {
			c.Href = with(query, "verdict", "")
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b chip) int { return inListOrder(a.Verdict, b.Verdict) })
	return all
}

// bySignature groups results that are sorted worst first. Among equally bad groups the largest comes first.
func bySignature(results []*evidence.Result, href func(*evidence.Result) string) []group {
	var groups []group
	index := map[string]int{}
	for _, r := range results {
		if r.Signature == "" {
			continue
		}
		i, seen := index[r.Signature]
		if !seen {
			i, index[r.Signature] = len(groups), len(groups)
			g := group{Signature: r.Signature, Problem: problem(r), Verdict: r.Verdict,
				Href: with(nil, "signature", r.Signature)}
			if f := keyFailure(r); f != nil {
				g.Place = f.String()
			}
			groups = append(groups, g)
		}
		g := &groups[i]
		if g.Count++; g.Count > testsPerGroup {
			g.More++
			continue
		}
		g.Tests = append(g.Tests, testLink(r, href))
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(classify.WorstFirst(a.Verdict, b.Verdict), b.Count-a.Count)
	})
	return groups
}

func testLink(r *evidence.Result, href func(*evidence.Result) string) link {
	return link{clip(120, r.Name) + parenthesised(target(r.Test)), href(r)}
}

// Shared reports whether a signature joins several tests. Otherwise the groups would only repeat the results.
func (p *runPage) Shared() bool {
	return slices.ContainsFunc(p.Groups, func(g group) bool { return g.Count > 1 })
}

func parenthesised(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func keyFailure(r *evidence.Result) *evidence.Failure {
	for _, a := range r.AttemptList {
		if a.Number == r.KeyAttempt {
			return a.Failure
		}
	}
	return nil
}

// problem is the one line that a list shows under a test's name.
func problem(r *evidence.Result) string {
	switch f := keyFailure(r); {
	case f != nil:
		return clip(240, f.Message)
	case len(r.Heals) > 0:
		return clip(240, r.Heals[0].From+" → "+r.Heals[0].To)
	case r.Verdict == classify.Secure && !r.Latency:
		return ""
	}
	return clip(240, cmp.Or(r.Note, r.Reason))
}
