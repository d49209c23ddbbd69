package history

import (
	"fmt"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"retrial/evidence"
)

func TestChangesOfTheLastRun(t *testing.T) {
	db := newDB(t)
	cases := map[string]Kind{
		"...B": Regressed, "..fF": Regressed, ".usB": Regressed, ".kkB": Regressed,
		"..B.": Recovered, "Biuf": Recovered, "..Fa": Recovered,
		"..BF": StillBroken, "BtcB": StillBroken,
		"   B": NewBroken, "sssB": NewBroken,
		"...u": "", "..Bs": "", "..Bi": "", "..Bb": "", "..Bk": "", "..u.": "", "...f": "", "...h": "", "   .": "", "..B ": "",
	}
	tests := map[string]string{}
	for letters := range cases {
		tests[letters] = letters
	}
	play(db, tests)
	got := map[string]Kind{}
	for _, c := range must(db.Changes("run-3")) {
		got[c.Test.Name] = c.Kind
	}
	for letters, want := range cases {
		if got[letters] != want {
			t.Errorf("%q: got %q, want %q", letters, got[letters], want)
		}
	}
}

func TestSlowerIsBeyondATestsOwnNoise(t *testing.T) {
	for _, c := range []struct {
		durations []int64
		want      string
	}{
		{[]int64{1000, 1020, 990, 1010, 1000, 1600}, "1600 against 1000"},
		{[]int64{1000, 1020, 990, 1010, 1600}, ""},        // too few before it
		{[]int64{500, 1500, 800, 1200, 1000, 1600}, ""},   // noisy
		{[]int64{1000, 1000, 1000, 1000, 1000, 1200}, ""}, // a small factor
		{[]int64{20, 20, 20, 20, 20, 90}, ""},             // a small amount
		{[]int64{1000, 3000, 1000, 3000, 1000, 3000}, ""}, // two usual speeds
	} {
		db := newDB(t)
		for n, duration := range c.durations {
			steady, retried := result("steady", '.'), result("retried", '.')
			if n == len(c.durations)-1 {
				retried = result("retried", 'f')
			}
			steady.DurationMS, retried.DurationMS = duration, duration
			must(db.Add(reportAt(n, steady, retried)))
		}
		got := ""
		for _, change := range must(db.Changes(fmt.Sprint("run-", len(c.durations)-1))) {
			got += fmt.Sprint(change.DurationMS, " against ", change.UsualMS)
		}
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.durations, got, c.want)
		}
	}
}

func TestTrendsByDayAndWeek(t *testing.T) {
	db := newDB(t)
	for hour, letters := range map[int]string{0: "..B", 20: "B.B", 21: "BB.", 22: "B.B", 6 * 24: "B.B", 7 * 24: "..u"} {
		must(db.Add(reportAt(hour, result("a", rune(letters[0])), result("b", rune(letters[1])), result("c", rune(letters[2])))))
	}
	lines := func(q TrendQuery) (lines []string) {
		for _, b := range must(db.Trends(q)) {
			lines = append(lines, fmt.Sprint(b.Start.Format("Mon 2 15h "), b.Runs, b.Total, summarise(b.Changes)))
		}
		return lines
	}
	equal(t, lines(TrendQuery{By: ByDay, Location: time.UTC}), []string{
		"Mon 2 00h 1 3 [new_broken:c]", "Tue 3 00h 3 9 [regressed:a regressed:c recovered:b]",
		"Sun 8 00h 1 3 [still_broken:a still_broken:c]", "Mon 9 00h 1 3 [recovered:a]"})
	equal(t, lines(TrendQuery{By: ByWeek, Location: time.UTC, MaxChanges: 1}), []string{
		"Mon 2 00h 5 15 [regressed:a recovered:b]", "Mon 9 00h 1 3 [recovered:a]"})
	equal(t, lines(TrendQuery{By: ByWeek, Location: must(time.LoadLocation("Pacific/Honolulu")), Last: 1}), []string{
		"Mon 2 00h 5 15 [regressed:c recovered:a recovered:b]"})
	equal(t, lines(TrendQuery{Branch: "other"}), "[]")

	sunday := must(db.Trends(TrendQuery{By: ByDay, Location: time.UTC, Last: 2, Branch: "main", MaxChanges: 1}))[0]
	equal(t, []any{sunday.ChangeCounts, sunday.Summary, sunday.DurationMS, sunday.TestTimeMS, sunday.Changes[0].Since.Commit, sunday.Changes[0].Message},
		"[map[still_broken:2] map[BREACHED:2 SECURE:1] 5000 3000 c20 the total is wrong]")
}

// Changes looks back from one run and Trends replays from the start. They must agree, in whatever order runs were stored.
func TestChangesAndTrendsAgreeInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var reports []evidence.Report
		for n := range rapid.IntRange(1, 30).Draw(r, "runs") {
			report := reportAt(n)
			for _, name := range []string{"a", "b"} {
				for repeat, letter := range rapid.StringOfN(rapid.RuneFrom([]rune("........Bfus")), 0, 3, -1).Draw(r, name) {
					one := result(name, letter)
					one.Repeat, one.DurationMS = repeat, rapid.SampledFrom([]int64{1000, 1010, 1020, 1030, 1040, 1050, 2000}).Draw(r, "ms")
					report.Results = append(report.Results, one)
				}
			}
			reports = append(reports, report)
		}
		db := memoryDB(t)
		defer db.Close()
		for _, report := range rapid.Permutation(reports).Draw(r, "order") {
			must(db.Add(report))
		}
		// A slowdown that lasts stays in the trend, and soon stops being news, so only its start is compared.
		slowedDown := map[string]bool{}
		lasts := func(c Change) bool { return c.Kind == Slower && slowedDown[c.Test.Name] }
		for n, b := range must(db.Trends(TrendQuery{})) {
			for i := range b.Changes {
				b.Changes[i].Since = RunRef{}
			}
			trend, changes := slices.DeleteFunc(b.Changes, lasts), slices.DeleteFunc(must(db.Changes(reports[n].Run.ID)), lasts)
			if fmt.Sprint(trend) != fmt.Sprint(changes) {
				r.Fatalf("run %d: the trend has %v, and its changes are %v", n, trend, changes)
			}
			for _, c := range trend {
				slowedDown[c.Test.Name] = slowedDown[c.Test.Name] || c.Kind == Slower
			}
		}
	})
}

func TestALastingSlowdownStaysInTheTrend(t *testing.T) {
	db := newDB(t)
	for n := range 29 {
		steady := result("steady", '.')
		if steady.DurationMS = 1000; n >= 6 && n < 28 {
			steady.DurationMS = 2000
		}
		must(db.Add(reportAt(n, steady)))
	}
	for n, b := range must(db.Trends(TrendQuery{})) {
		if slower := b.ChangeCounts[Slower] == 1 && b.Changes[0].UsualMS == 1000; slower != (n >= 6 && n < 28) {
			t.Errorf("run %d has the changes %+v", n, b.Changes)
		}
	}
}
