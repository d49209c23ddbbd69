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
	Unfinished        bool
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
	Href, Title, Target, Problem, Tone string
	Marks                              []mark
	Strip                              []mark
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

// filter narrows a run's results. The page's script applies the same rules in a static file.
type filter struct{ Query, Verdict, Signature, Browser, Device string }

func newFilter(query url.Values) filter {
	return filter{query.Get("q"), query.Get("verdict"), query.Get("signature"), query.Get("browser"), query.Get("device")}
}

// Active reports whether the filter hides anything.
func (f filter) Active() bool { return f != filter{} }

func (f filter) matches(r *evidence.Result) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(f.Verdict, string(r.Verdict)) && is(f.Signature, r.Signature) && is(f.Browser, r.Browser) &&
		is(f.Device, r.Device) && (f.Query == "" || hasWords(f.Query, title(r.Test), r.File, target(r.Test),
		string(r.Verdict), r.Signature, problem(r), strings.Join(r.Tags, " ")))
}

// hasWords reports whether each word of the query is in one of the texts, in any letter case.
func hasWords(query string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}

// newRunPage shows one page of the results that the query selects. href links to a result's test page.
func newRunPage(report evidence.Report, query url.Values, pageSize int, href func(*evidence.Result) string) *runPage {
	p := &runPage{Report: report, Filter: newFilter(query)}
	results := worstFirst(report.Results)
	counts := map[classify.Verdict]int{}
	browsers, devices := map[string]bool{}, map[string]bool{}
	for _, r := range results {
		counts[r.Verdict]++
		browsers[r.Browser], devices[r.Device] = true, true
	}
	delete(browsers, "")
	delete(devices, "")
	p.Browsers, p.Devices = slices.Sorted(maps.Keys(browsers)), slices.Sorted(maps.Keys(devices))
	p.Tally, p.Chips = newTally(counts), chips(counts, query)
	p.Groups = bySignature(results, href)
	p.MoreGroups = max(0, len(p.Groups)-maxGroups)
	p.Groups = p.Groups[:len(p.Groups)-p.MoreGroups]

	results = slices.DeleteFunc(results, func(r *evidence.Result) bool { return !p.Filter.matches(r) })
	p.Pager = newPager(query, pageSize, len(results))
	for _, r := range pageOf(results, p.Pager) {
		row := resultRow{Result: r, Href: href(r), Title: clip(300, title(r.Test)), Target: target(r.Test),
			Problem: problem(r), Tone: tone(r.Verdict)}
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
		if c := classify.WorstFirst(a.Verdict, b.Verdict); c != 0 {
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

func chips(counts map[classify.Verdict]int, query url.Values) []chip {
	var all []chip
	for _, v := range classify.Verdicts() {
		if counts[v] == 0 {
			continue
		}
		c := chip{v, counts[v], with(query, "verdict", string(v)), query.Get("verdict") == string(v)}
		if c.Current {
			c.Href = with(query, "verdict", "")
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b chip) int { return classify.WorstFirst(a.Verdict, b.Verdict) })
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
		g.Tests = append(g.Tests, link{clip(120, r.Name) + parenthesised(target(r.Test)), href(r)})
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(classify.WorstFirst(a.Verdict, b.Verdict), b.Count-a.Count)
	})
	return groups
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
