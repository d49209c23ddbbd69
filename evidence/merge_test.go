package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/classify"
)

func shardRun(index, count, minute int) Run {
	at := noon.Add(time.Duration(minute) * time.Minute)
	return Run{ID: runID(at, uint16(index)), Kind: "specs", StartedAt: at, Commit: "abc", Shard: &Shard{index, count, "suite"}}
}

// runShard leaves a finished shard with one failed test. All shards' tests have the same name, in different files.
func runShard(t *testing.T, state string, run Run) Report {
	b := openRun(t, state, run, Settings{Video: "off", MaxAge: 1e6 * time.Hour})
	test := named("t")
	test.File, test.ID = fmt.Sprint(run.Shard.Index, ".spec.yaml"), fmt.Sprint(run.Shard.Index)
	return b.end(b.play(test, finding()))
}

func mergePaths(t *testing.T, paths ...string) (Report, []int, error) {
	t.Helper()
	var parts []Part
	for _, path := range paths {
		found, err := FindParts(path)
		must(t, err)
		parts = append(parts, found...)
	}
	return Merge(parts)
}

func TestDownloadedShardsAreJoinedWithTheirEvidence(t *testing.T) {
	downloads := t.TempDir()
	var runs, files, states []string
	for index := 1; index <= 2; index++ {
		job, artifact := filepath.Join(t.TempDir(), "job"), filepath.Join(downloads, fmt.Sprint("shard-", index))
		runShard(t, filepath.Join(job, ".retrial"), shardRun(index, 2, -60)) // an earlier run, from the cache
		report := runShard(t, filepath.Join(job, ".retrial"), shardRun(index, 2, 0))
		must(t, writeJSON(filepath.Join(job, "results.json"), report))
		must(t, os.Rename(job, artifact))
		state := filepath.Join(artifact, ".retrial")
		runs, files, states = append(runs, RunDir(state, report.Run.ID)), append(files, filepath.Join(artifact, "results.json")), append(states, state)
	}
	state, ids := t.TempDir(), map[string]bool{}
	for _, paths := range [][]string{files, runs, states, {downloads}, {files[1], runs[0], runs[1]}} {
		before := tree(t, downloads)
		report, missing, err := mergePaths(t, paths...)
		must(t, err)
		store := Gather(state, &report, Settings{}, func(notice string) { t.Error(notice) })
		store.Close(&report)
		ids[report.Run.ID] = true
		if verdicts(report) != "t=BREACHED t=BREACHED" || report.ExitCode != 1 || missing != nil || len(report.Run.MergedFrom) != 2 {
			t.Fatalf("%v: got %+v", paths, report)
		}
		for i, r := range report.Results {
			if filepath.Dir(r.Evidence) != store.Dir() || !strings.Contains(read(t, r.Evidence, reportFile), fmt.Sprint(i+1, ".spec.yaml")) {
				t.Errorf("%v: the evidence of %s is %q", paths, r.File, r.Evidence)
			}
		}
		if !slices.Equal(before, tree(t, downloads)) {
			t.Errorf("%v: the artifacts changed", paths)
		}
	}
	if len(ids) != 1 {
		t.Errorf("the same shards gave the runs %v", ids)
	}
}

func TestNoEarlierRunStandsInForAShard(t *testing.T) {
	// Each run is its shard's number. A ! marks one that was killed, and runs in one word overlap.
	for runs, want := range map[string]string{
		"1 2": "[]", "2 1": "[]", "1 2 1 2": "[]", "12 21": "[]", "2 1 2 1": "[]", "1 2 2 1 2": "[]", "1 2! 2": "[]",
		"1 2 1": "[2]", "1 2 2": "[1]", "12 1": "[2]", "12 2": "[1]", "12 12 1": "[2]",
	} {
		for _, sharing := range []bool{true, false} {
			root := t.TempDir()
			for minute, word := range strings.Fields(runs) {
				for _, digit := range strings.TrimSuffix(word, "!") {
					run, state := shardRun(int(digit-'0'), 2, minute), root
					if run.DurationMS = 30_000; !sharing {
						state = filepath.Join(root, string(digit))
					}
					report := Report{Run: run}
					report.Tally()
					Open(state, run, Settings{}, nil, nil).writeResults(report)
					if strings.HasSuffix(word, "!") {
						must(t, os.Remove(filepath.Join(RunDir(state, run.ID), resultsFile)))
					}
				}
			}
			report, missing, err := mergePaths(t, root)
			if must(t, err); fmt.Sprint(missing) != want || (report.ExitCode == 0) != (want == "[]") {
				t.Errorf("%s, in one folder %t: shards %v are missing, want %s; exit %d", runs, sharing, missing, want, report.ExitCode)
			}
		}
	}
}

func TestAReportBeyondTheLimitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.json")
	must(t, os.WriteFile(path, nil, 0o666))
	must(t, os.Truncate(path, maxDocument+1))
	if _, err := FindParts(path); err == nil || !strings.Contains(err.Error(), "larger than 512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAStateFolderGivesTheLastRunOfEachShard(t *testing.T) {
	state := t.TempDir()
	otherCommit := shardRun(1, 2, 2)
	otherCommit.Commit = "def"
	for _, run := range []Run{shardRun(1, 2, 0), otherCommit, shardRun(2, 2, 3)} {
		runShard(t, state, run)
	}
	for range 2 { // the second time, the merged run is the last one
		parts, err := LastParts(state)
		must(t, err)
		report, _, err := Merge(parts)
		must(t, err)
		if want := []string{shardRun(1, 2, 0).ID, shardRun(2, 2, 3).ID}; !slices.Equal(report.Run.MergedFrom, want) {
			t.Fatalf("merged %v, want %v", report.Run.MergedFrom, want)
		}
		Gather(state, &report, Settings{MaxAge: 1e6 * time.Hour}, nil).Close(&report)
	}
}

func TestAKilledShardIsFinishedInTheCopy(t *testing.T) {
	withoutFFmpeg(t)
	killed, whole := killedRun(t, t.TempDir(), shardRun(1, 2, 0)), t.TempDir()
	runShard(t, whole, shardRun(2, 2, 0))
	before := tree(t, killed.state)
	report, _, err := mergePaths(t, killed.state, whole)
	must(t, err)
	Gather(t.TempDir(), &report, Settings{}, nil).Close(&report)
	failing := report.Results[slices.IndexFunc(report.Results, func(r Result) bool { return r.Name == "failing" })]
	if !strings.HasSuffix(failing.Evidence, "[BREACHED]") || !exists(filepath.Join(failing.Evidence, playerFile)) ||
		report.Summary[classify.Interrupted] != 3 || !slices.Equal(before, tree(t, killed.state)) {
		t.Errorf("got %v, with %q", report.Summary, failing.Evidence)
	}
}

func part(path string, run Run, results ...Result) Part {
	p := Part{Report: Report{Run: run, Results: results}, Path: path}
	p.Tally()
	return p
}

func TestPartsThatDoNotBelongTogether(t *testing.T) {
	green := stoppedResult(Run{}, named("t"), []Attempt{pass()})
	for want, change := range map[string]func(*Run){
		"shard 1 of 2 is given twice, as a and as b": func(r *Run) { r.Shard.Index = 1 },
		"shards of different suites":                 func(r *Run) { r.Shard.Suite = "other" },
		"one is of 2 shards and the other of 3":      func(r *Run) { r.Shard.Count = 3 },
		"different commits, abc and def":             func(r *Run) { r.Commit = "def" },
		"only one of them is a shard":                func(r *Run) { r.Shard = nil },
		"calls itself shard 7 of 2":                  func(r *Run) { r.Shard.Index = 7 },
		`both ran "shop › t" on chromium`:            func(*Run) {},
	} {
		second := shardRun(2, 2, 0)
		change(&second)
		_, _, err := Merge([]Part{part("a", shardRun(1, 2, 0), green), part("b", second, green)})
		wantError(t, err, want)
	}
}

func TestAMergeIsGreenOnlyIfEveryShardIs(t *testing.T) {
	report, missing, err := Merge([]Part{part("b", shardRun(2, 3, 0))})
	if err != nil || !slices.Equal(missing, []int{1, 3}) || report.ExitCode != 3 || report.Errors[0].Message != "shards 1, 3 of 3 are missing" {
		t.Errorf("got %+v, %v, %v", report, missing, err)
	}
	stopped := part("b", shardRun(2, 2, 0))
	stopped.ExitCode = classify.ExitSignal
	if report, _, _ = Merge([]Part{part("a", shardRun(1, 2, 0)), stopped}); report.ExitCode != 3 {
		t.Errorf("a stopped shard gave exit %d", report.ExitCode)
	}
}

func TestARefusedShardCostsNoOtherShardsFindings(t *testing.T) {
	refused := Part{Report: Report{Run: Run{ID: "b"}, Errors: []RunError{{Message: "BASE is not set", ExitCode: 2}}}, Path: "b.json"}
	refused.Tally()
	report, missing, err := Merge([]Part{refused, part("a", shardRun(1, 2, 0), stoppedResult(Run{}, named("t"), []Attempt{finding()}))})
	if err != nil || !slices.Equal(missing, []int{2}) || report.ExitCode != 1 || report.Errors[0].Message != "b.json ran no test: BASE is not set" {
		t.Errorf("got %+v, %v, %v", report, missing, err)
	}
}

func TestASetUpProjectCountsOnceAtItsWorst(t *testing.T) {
	var parts []Part
	for i, a := range []Attempt{pass(), finding(), pass()} {
		run := shardRun(i+1, 3, 0)
		run.Kind, run.Shard.Suite = "playwright", ""
		parts = append(parts, part("p", run, stoppedResult(run, named("login"), []Attempt{a})))
	}
	if report, _, err := Merge(parts); err != nil || verdicts(report) != "login=BREACHED" {
		t.Errorf("got %s, %v", verdicts(report), err)
	}
}

func TestAReportCannotDrawInOtherFiles(t *testing.T) {
	dir := t.TempDir()
	private := filepath.Join(dir, "private [BREACHED]")
	must(t, os.Mkdir(private, 0o777))
	must(t, os.WriteFile(filepath.Join(private, "key"), nil, 0o666))
	report := runShard(t, dir, shardRun(1, 1, 0))
	must(t, os.Symlink(filepath.Join(private, "key"), filepath.Join(report.Results[0].Evidence, "key")))
	report.Results = append(report.Results, Result{Verdict: classify.Breached, Evidence: private})
	must(t, writeJSON(filepath.Join(dir, "report.json"), report))

	merged, _, err := mergePaths(t, filepath.Join(dir, "report.json"))
	must(t, err)
	store := Gather(t.TempDir(), &merged, Settings{}, nil)
	store.Close(&merged)
	if files := strings.Join(tree(t, store.Dir()), "\n"); strings.Contains(files, "key") || !strings.Contains(files, reportFile) {
		t.Errorf("the merged run holds:\n%s", files)
	}
}
