package patrol

import (
	"fmt"
	"maps"

	"retrial/classify"
	"retrial/cmd/internal/listing"
	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

const newlyUnstable = "Newly unstable"

// roundNews is what a round has to tell.
type roundNews struct {
	status string                 // about the rounds themselves
	tests  map[string][]newsEntry // by heading
}

type newsEntry struct{ title, detail, evidence string }

func (n roundNews) isEmpty() bool { return n.status == "" && len(n.tests) == 0 }

// lines names at most few tests under each heading; with 0 it names all, and their evidence.
func (n roundNews) lines(few int) (lines []string) {
	if n.status != "" {
		lines = append(lines, listing.Line(n.status))
	}
	for _, heading := range []string{history.Regressed.Label(), history.NewBroken.Label(), history.StillBroken.Label(),
		history.Recovered.Label(), newlyUnstable} {
		for i, entry := range n.tests[heading] {
			if few > 0 && i == few {
				lines = append(lines, fmt.Sprintf("%s: %d more", heading, len(n.tests[heading])-few))
				break
			}
			line := heading + ": " + entry.title
			if entry.detail != "" {
				line += ": " + entry.detail
			}
			lines = append(lines, listing.Line(line))
			if few == 0 && entry.evidence != "" {
				lines = append(lines, listing.Line("  evidence: "+report.ShellQuote(entry.evidence)))
			}
		}
	}
	return lines
}

// seed takes the tests that are unstable before the first round as known.
func (m *memory) seed(ranking history.Ranking) {
	m.unstableBefore = map[string]bool{}
	for _, t := range ranking.Tests {
		if t.Unstable {
			m.unstableBefore[t.Key()] = true
		}
	}
}

// learn compares a round with what the patrol last said. It does not ask the history what changed, since another run in
// the same state folder may have seen the change first; the history speaks only for tests that are new to the patrol.
func (m *memory) learn(round roundResult, changes []history.Change, ranking history.Ranking) roundNews {
	news := roundNews{tests: map[string][]newsEntry{}}
	trouble, why := round.trouble()
	switch {
	case trouble == m.Trouble:
	case trouble != "":
		news.status = trouble + ": " + why
	case m.Trouble == troubleDown:
		news.status = "The app is up again"
	default:
		news.status = "Rounds run again"
	}
	m.Trouble = trouble

	kinds, ranks := map[string]history.Kind{}, map[string]history.Ranked{}
	for _, change := range changes {
		kinds[change.Test.Key()] = change.Kind
	}
	for _, t := range ranking.Tests {
		ranks[t.Key()] = t
	}
	seen := map[string]bool{}
	for _, result := range gravestOfEach(round.Results) {
		key := result.SeriesKey()
		seen[key] = true
		m.learnTest(&news, result, kinds[key], ranks[key])
	}
	if trouble == "" && len(round.Errors) == 0 { // so the tests that are missing have left the suite
		maps.DeleteFunc(m.Tests, func(key string, _ testState) bool { return !seen[key] })
	}
	return news
}

func (m *memory) learnTest(news *roundNews, r evidence.Result, change history.Kind, rank history.Ranked) {
	broken := r.Verdict.Broken()
	if !broken && !r.Verdict.Passed() {
		return
	}
	key := r.SeriesKey()
	was, known := m.Tests[key]
	if !known {
		was = testState{Broken: change == history.Recovered, Unstable: m.unstableBefore[key]}
	}
	title := history.Test{File: r.File, Suite: r.Suite, Name: r.Name, Browser: r.Browser, Device: r.Device}.Label()
	tell := func(heading, detail, folder string) {
		news.tests[heading] = append(news.tests[heading], newsEntry{title, detail, folder})
	}
	switch {
	case broken && !known && change != history.Regressed:
		heading := history.NewBroken
		if change == history.StillBroken {
			heading = change
		}
		tell(heading.Label(), failureOf(r), r.Evidence)
	case broken && !was.Broken:
		tell(history.Regressed.Label(), failureOf(r), r.Evidence)
	case !broken && was.Broken:
		tell(history.Recovered.Label(), "", "")
	}
	now := testState{Broken: broken, Unstable: was.Unstable}
	if rank.Runs > 0 { // else the history cannot be read
		now.Unstable = rank.Unstable
	}
	if now.Unstable && !was.Unstable {
		tell(newlyUnstable, rank.Why, r.Evidence)
	}
	m.Tests[key] = now
}

// gravestOfEach keeps one of each test's repeats: a breach, or else a pass.
func gravestOfEach(results []evidence.Result) (kept []evidence.Result) {
	places := map[string]int{}
	for _, r := range results {
		key := r.SeriesKey()
		if i, seen := places[key]; !seen {
			places[key], kept = len(kept), append(kept, r)
		} else if classify.RepresentativeFirst(r.Verdict, kept[i].Verdict) < 0 {
			kept[i] = r
		}
	}
	return kept
}

func failureOf(r evidence.Result) string {
	why := r.Reason
	if r.KeyAttempt >= 0 && r.KeyAttempt < len(r.AttemptList) && r.AttemptList[r.KeyAttempt].Failure != nil {
		why = r.AttemptList[r.KeyAttempt].Failure.Message
	}
	if r.Quarantine != nil && r.Quarantine.Lapsed == "" {
		why += " (quarantined)"
	}
	return why
}
