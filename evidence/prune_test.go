package evidence

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// pastRun leaves a run of some age, with 100 kB of evidence.
func pastRun(t testing.TB, state string, age time.Duration) *bench {
	at := time.Now().Add(-age)
	b := openRun(t, state, Run{ID: runID(at, 1), StartedAt: at}, Settings{MaxAge: 10_000 * time.Hour})
	must(t, os.WriteFile(filepath.Join(b.Dir(), "index.html"), make([]byte, 100_000), 0o666))
	return b
}

func TestPruning(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		settings Settings
		kept     int // of the runs that are 1, 2 and 20 days old
	}{
		"by the default age": {Settings{}, 2},
		"by age":             {Settings{MaxAge: 36 * time.Hour}, 1},
		"by size":            {Settings{MaxAge: 100 * day, MaxBytes: 250_000}, 2},
		"all but itself":     {Settings{MaxBytes: 1}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			state := t.TempDir()
			want := map[string]bool{}
			for i, age := range []time.Duration{day, 2 * day, 20 * day} {
				b := pastRun(t, state, age)
				b.end()
				want[b.Dir()] = i < c.kept
			}
			want[pastRun(t, state, 30*day).Dir()] = true // still going
			killed := pastRun(t, state, 200*day)
			killed.die()
			want[killed.Dir()] = false
			for folder, marker := range map[string]string{
				"notes":   "{}",
				"newer":   `{"schema_version": 2, "run": {"id": "newer"}}`,
				"renamed": `{"schema_version": 1, "run": {"id": "20200101-000000-0000000"}}`,
			} {
				must(t, os.Mkdir(RunDir(state, folder), 0o777))
				must(t, os.WriteFile(filepath.Join(RunDir(state, folder), planFile), []byte(marker), 0o666))
				want[RunDir(state, folder)] = true
			}
			current := openRun(t, state, NewRun("specs", "1", state), c.settings)
			current.end()
			want[current.Dir()] = true
			for dir, kept := range want {
				if exists(dir) != kept {
					t.Errorf("%s: kept is %v", filepath.Base(dir), !kept)
				}
			}
		})
	}
}

func TestPruningLeavesWhatRetrialDidNotWrite(t *testing.T) {
	state := t.TempDir()
	b := pastRun(t, state, 200*24*time.Hour)
	result := b.play(named("t"), finding())
	b.end(result)
	test, _ := filepath.Rel(b.Dir(), result.Evidence)
	added := []string{filepath.Join(test, "attempt-0", "marked up.png"), filepath.Join(test, "notes.md"), filepath.Join("for QA", reportFile), "ticket.zip"}
	for _, name := range append(added, ".results.json123") { // the last is what a kill leaves of a write
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(b.Dir(), name)), 0o777))
		must(t, os.WriteFile(filepath.Join(b.Dir(), name), nil, 0o666))
	}
	openRun(t, state, NewRun("specs", "1", state), Settings{}).end()
	var left []string
	must(t, fs.WalkDir(os.DirFS(b.Dir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			left = append(left, filepath.FromSlash(name))
		}
		return err
	}))
	slices.Sort(added)
	if slices.Sort(left); !slices.Equal(left, added) {
		t.Errorf("left %q, want %q", left, added)
	}
}

func BenchmarkPruneAmong500Runs(b *testing.B) {
	state := b.TempDir()
	var last *bench
	for i := range 500 {
		last = pastRun(b, state, time.Duration(500-i)*time.Minute)
		last.writeResults(Report{Run: last.run()})
	}
	for b.Loop() {
		prune(last.Dir(), last.settings, time.Now())
	}
}
