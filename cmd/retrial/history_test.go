package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retrial/evidence/history"
	"retrial/specs"
)

// pastRuns writes past/N.xml for each day of March. A test's letters are its runs: a pass, flaky, Broken or Slow.
func pastRuns(t *testing.T, tests map[string]string) *workspace {
	w := newWorkspace(t, nil)
	w.env = []string{"TZ=UTC"}
	days := map[int]string{}
	for name, letters := range tests {
		for day, letter := range letters {
			days[day] += fmt.Sprintf(`<testcase classname="shop" name="%s" time="%d">%s</testcase>`, name, map[bool]int{false: 1, true: 9}[letter == 'S'],
				map[rune]string{'B': `<failure message="no total"/>`, 'f': `<flakyFailure message="late total"/>`}[letter])
		}
	}
	for day, cases := range days {
		w.write(fmt.Sprintf("past/%d.xml", day), fmt.Sprintf(`<testsuite timestamp="2026-03-%02dT09:00:00Z">%s</testsuite>`, day+2, cases))
	}
	return w
}

func TestHistoryShowsTrendsAndTimelines(t *testing.T) {
	w := pastRuns(t, map[string]string{"pays": "......BB", "pays twice": ".......B", "searches": "......B.", "loads&#x9b;2J": ".......S"})
	w.retrial(0, "history", "import", "past").prints("Imported 32 results from 8 files.")

	const trends = `RUN               COMMIT  PASSED  FLAKY  BROKEN  OTHER  TIME   CHANGES
2026-03-08 09:00  -       2       0      2       0      4.0s   2 regressed
2026-03-09 09:00  -       2       0      2       0      12.0s  1 regressed, 1 still broken, 1 recovered, 1 slower

In the run of 2026-03-09 09:00
  Regressed (1)
    shop › pays twice
      since 2026-03-09 09:00: no total
  Still broken (1)
    shop › pays
      since 2026-03-08 09:00: no total
  Recovered (1)
    shop › searches
      it had been broken since 2026-03-08 09:00
  Slower (1)
    shop › loads\x9b2J
      9.0s; usually 1.0s
`
	w.retrial(0, "history", "--by=session", "--last=2").prints(trends)
	w.retrial(0, "history", "--by=week", "--all").prints("2026-03-02  7     26", "In the week of 2026-03-02", "In the week of 2026-03-09")
	w.retrial(0, "history", "--branch=next").prints(`no run of branch "next"`)
	w.retrial(0, "history", "pays").prints("8 runs: 6 SECURE, 2 BREACHED", "2026-03-08 09:00  -       BREACHED  1         1.0s  Regressed     no total")
	w.retrial(0, "history", "--json", "searches").prints(`{"schema_version":1,"timelines":[`, `"change":"recovered"`)
	if w.retrial(0, "history", "--json", "a.json", "searches"); !strings.Contains(w.read("a.json"), `"timelines"`) {
		t.Errorf("a.json is %s", w.read("a.json"))
	}
	w.retrial(2, "history", "PAY").prints("matches 2 tests", "shop › pays twice")
	w.retrial(2, "history", "refunds").prints("no test in the history")
}

func TestImportNamesBadFilesAndKeepsTheRest(t *testing.T) {
	w := pastRuns(t, map[string]string{"pays": "..B"})
	w.write("past/pom.xml", "<project/>")
	w.write("past/deep/cut.xml", `<testsuite><testcase name="lost"/>`)
	w.write("[1].xml", `<testsuite><testcase name="odd"/></testsuite>`)
	out := w.retrial(2, "history", "import", "past", "none.xml", "[1].xml").
		prints("Imported 4 results from 4 files.", "cut.xml was not imported: it is cut short", "none.xml: ").output()
	if strings.Contains(out, "pom.xml") {
		t.Errorf("another kind of file in a folder is no error:\n%s", out)
	}
	w.retrial(0, "history", "import", "p*/**/[0-9].xml").prints("Imported 0 results from 3 files; the history already had 3.")
	w.retrial(2, "history", "import", "past/pom.xml").prints("pom.xml was not imported")
	w.retrial(2, "history", "lost")
}

func TestListingsCreateNothingAndRefuseADamagedHistory(t *testing.T) {
	w := newWorkspace(t, nil)
	w.retrial(0, "history").prints("There is no history")
	w.retrial(0, "risk").prints("There is no history")
	w.retrial(0, "risk", "--json").prints(`"tests":[]`)
	w.retrial(2, "history", "import", "none.xml")
	if entries, _ := os.ReadDir(w.dir); len(entries) > 0 {
		t.Errorf("%s was created", entries[0].Name())
	}
	w.write(".retrial/history.db", "not a database")
	w.write("a.xml", `<testsuite><testcase name="a"/></testsuite>`)
	for _, args := range [][]string{{"history"}, {"risk"}, {"history", "import", "a.xml"}} {
		w.retrial(3, args...).prints("history.db: it is damaged", "move it away")
	}
	if w.read(".retrial/history.db") != "not a database" {
		t.Error("the damaged file was changed")
	}
}

func TestRiskWritesJSONInEveryForm(t *testing.T) {
	w := pastRuns(t, map[string]string{"steady": "......", "broken": "...BBB", "slow": "SSSSSS"})
	w.retrial(0, "history", "import", "past")
	document := w.retrial(0, "risk", "--json=-").output()
	var ranking history.Ranking
	if err := json.Unmarshal([]byte(document), &ranking); err != nil || len(ranking.Tests) != 3 || ranking.Tests[0].Name != "broken" {
		t.Fatalf("%v in %s", err, document)
	}
	w.retrial(0, "risk", "--json", "a.json", "--top", "1").prints("broken in its last 3 runs", "and 2 more", "moving average (EWMA)")
	w.retrial(0, "risk", "--json=b.json", "--top=1")
	for _, got := range []string{w.read("a.json"), w.read("b.json"), w.retrial(0, "risk", "--json").output(),
		w.retrial(0, "risk", "--json", "-").output(), w.retrial(0, "risk", "--json", "--top", "1").output()} {
		if got != document {
			t.Errorf("got %s\nwant %s", got, document)
		}
	}
	w.retrial(0, "risk", "--sort=time", "--top=1").prints("9.0s (82%)  6     shop › slow")
}

func TestRiskSuggestsEntriesThatTheQuarantineReads(t *testing.T) {
	const name = `costs ${PRICE}: #1 ##[x] \ é`
	w := pastRuns(t, map[string]string{name: ".f.f..", "steady": "ffBBBB", "fine": "......"})
	w.retrial(0, "history", "import", "past")
	_, entries, _ := strings.Cut(w.retrial(0, "risk").output(), "not failing steadily):\n")
	w.write("retrial-quarantine.yaml", entries)
	list, err := specs.LoadQuarantine(filepath.Join(w.dir, "retrial-quarantine.yaml"))
	if err != nil || len(list) != 1 || list[0].Test != name || list[0].File != "shop" || list[0].Signature == "" {
		t.Fatalf("got %+v, %v from:\n%s", list, err, entries)
	}
	if out := w.retrial(0, "risk").output(); strings.Contains(out, "Candidates") {
		t.Errorf("a listed test was suggested again:\n%s", out)
	}
}

func TestADamagedHistoryStopsNoTest(t *testing.T) {
	app := patrolledApp(t, func(int, *http.Request) int { return 200 })
	w := newWorkspace(t, map[string]string{"shop.spec.yaml": patrolSpec, ".retrial/history.db": "not a database"})
	w.retrial(0, "patrol", "--rounds=1", "--base-url", app).prints("round 1: 1 SECURE", "history.db: it is damaged")
	if w.read(".retrial/history.db") != "not a database" {
		t.Error("the damaged file was changed")
	}
}

func TestTheFilesOfTwoRunsInOneFolderAreToldApartByTime(t *testing.T) {
	files := map[string]string{}
	for name, file := range map[string]string{"1": "cart 09", "2": "login 11", "3": "cart 11", "4": "login 09"} {
		spec, hour, _ := strings.Cut(file, " ")
		files["results/"+name+".xml"] = fmt.Sprintf(`<testsuite name="%s.js" timestamp="2026-03-02T%s:00:00Z"><testcase name="x"/></testsuite>`, spec, hour)
	}
	w := newWorkspace(t, files)
	w.retrial(0, "history", "import", "results")
	if shown := w.retrial(0, "history", "--json=-").output(); strings.Count(shown, `"last_run"`) != 2 {
		t.Errorf("want two runs:\n%s", shown)
	}
}
