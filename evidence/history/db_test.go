package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestMain makes the test binary a writer when it is started as one.
func TestMain(m *testing.M) {
	if dir := os.Getenv("HISTORY_TEST_WRITER"); dir != "" {
		writeRun(dir, must(strconv.Atoi(os.Args[1])), must(strconv.Atoi(os.Args[2])))
		return
	}
	os.Exit(m.Run())
}

// writeRun starts when its input ends, and prints a line after each result that it saved.
func writeRun(dir string, number, results int) {
	fmt.Println("ready")
	must(io.ReadAll(os.Stdin))
	db, report := must(Open(dir)), reportAt(number)
	must(0, db.Begin(report.Run))
	for i := range results {
		must(0, db.Save(report.Run.ID, result(fmt.Sprint("test ", i), '.')))
		fmt.Println("saved")
	}
	must(0, errors.Join(db.End(report), db.Close()))
}

type writer struct {
	*exec.Cmd
	start io.Closer
	lines *bufio.Scanner
}

func startWriter(t *testing.T, dir string, number, results int) writer {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), fmt.Sprint(number), fmt.Sprint(results))
	cmd.Env, cmd.Stderr = append(os.Environ(), "HISTORY_TEST_WRITER="+dir), os.Stderr
	w := writer{cmd, must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))}
	check(t, cmd.Start())
	w.lines.Scan()
	return w
}

// killedRun leaves a run that was killed as it saved, and returns how many results it had reported as saved.
func killedRun(t *testing.T, dir string) (saved int) {
	w := startWriter(t, dir, 0, 1_000_000)
	w.start.Close()
	for w.lines.Scan() {
		if saved++; saved == 100 {
			check(t, w.Process.Kill())
		}
	}
	if w.Wait() == nil || saved < 100 {
		t.Fatalf("the writer ended by itself after %d results", saved)
	}
	return saved
}

func TestProcessesCreateAndShareAHistory(t *testing.T) {
	for range 5 {
		dir := filepath.Join(t.TempDir(), "state")
		var writers []writer
		for n := range 4 {
			writers = append(writers, startWriter(t, dir, n, 50))
		}
		for _, w := range writers {
			w.start.Close()
		}
		for range 20 {
			reader := must(OpenReadOnly(dir))
			must(reader.Ranking())
			check(t, reader.Close())
		}
		for _, w := range writers {
			check(t, w.Wait())
		}
		db := must(OpenReadOnly(dir))
		tests := must(db.Tests(TestQuery{})).Tests
		if len(tests) != 50 || slices.ContainsFunc(tests, func(row TestRow) bool { return row.Runs != 4 }) {
			t.Errorf("want 50 tests with 4 runs each, got %+v", tests)
		}
		check(t, db.Close())
	}
}

func TestAKillLosesNoSavedResult(t *testing.T) {
	dir := t.TempDir()
	saved := killedRun(t, dir)
	for _, open := range []func(string) (*DB, error){OpenReadOnly, Open} {
		db := must(open(dir))
		if run := must(db.Run("run-0")); run.Total < saved || run.Finished {
			t.Errorf("%d results were saved, and the history has %+v", saved, run)
		}
		check(t, db.Close())
	}
}

func filledFolder(t *testing.T, dir string) string {
	db := must(Open(dir))
	play(db, map[string]string{"a": ".B"})
	check(t, db.Close())
	return dir
}

func alter(t *testing.T, dir, statements string) {
	c := must(connect(fileURI(filepath.Join(dir, FileName), "")))
	check(t, errors.Join(c.script(statements), c.close()))
}

func names(dir string) (names []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		names = append(names, entry.Name())
	}
	return names
}

func TestAnUnfitDatabaseIsLeftAlone(t *testing.T) {
	sound := must(os.ReadFile(filepath.Join(filledFolder(t, t.TempDir()), FileName)))
	const page = 4096
	for name, c := range map[string]struct {
		content    []byte
		statements string
		want       error
	}{
		"text":      {content: []byte("<<<<<<< HEAD\n"), want: ErrDamaged},
		"one byte":  {content: []byte("\n"), want: ErrDamaged},
		"cut short": {content: sound[:len(sound)/2], want: ErrDamaged},
		"scribbled": {content: slices.Concat(sound[:5*page], bytes.Repeat([]byte{0xff}, page), sound[6*page:]), want: ErrDamaged},
		"foreign":   {statements: "CREATE TABLE runs (x)", want: ErrDamaged},
		"newer":     {content: sound, statements: "PRAGMA user_version = 99", want: ErrNewer},
	} {
		dir := t.TempDir()
		path := writeFile(t, filepath.Join(dir, FileName), string(c.content))
		if c.statements != "" {
			alter(t, dir, c.statements)
		}
		before := must(os.ReadFile(path))
		for _, open := range []func(string) (*DB, error){Open, OpenReadOnly} {
			if _, err := open(dir); !errors.Is(err, c.want) || !strings.Contains(err.Error(), path) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		if !bytes.Equal(must(os.ReadFile(path)), before) || len(names(dir)) != 1 {
			t.Errorf("%s: the folder was changed, and holds %v", name, names(dir))
		}
	}
}

func TestANewerDatabaseKeepsItsLog(t *testing.T) {
	newer, dir := filledFolder(t, t.TempDir()), t.TempDir()
	c := must(connect(fileURI(filepath.Join(newer, FileName), "")))
	check(t, c.script("PRAGMA user_version = 99"))
	files := map[string]string{}
	for _, name := range []string{FileName, FileName + "-wal"} {
		files[name] = string(must(os.ReadFile(filepath.Join(newer, name))))
		writeFile(t, filepath.Join(dir, name), files[name])
	}
	check(t, c.close())
	if _, err := Open(dir); !errors.Is(err, ErrNewer) {
		t.Fatalf("got %v", err)
	}
	for name, content := range files {
		if string(must(os.ReadFile(filepath.Join(dir, name)))) != content {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestNothingIsWrittenOnceDamageWasSeen(t *testing.T) {
	dir := filledFolder(t, t.TempDir())
	alter(t, dir, "UPDATE runs SET packed = x'ff'")
	db := must(Open(dir))
	defer db.Close()
	_, read := db.Latest()
	if write := db.Begin(reportAt(5).Run); !errors.Is(read, ErrDamaged) || !errors.Is(write, ErrDamaged) {
		t.Errorf("got %v and %v", read, write)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	empty, filled := t.TempDir(), filledFolder(t, t.TempDir())
	for dir, runs := range map[string]int{empty: 0, filepath.Join(empty, "none"): 0, filled: 2} {
		db := must(OpenReadOnly(dir))
		equal(t, len(must(db.Trends(TrendQuery{}))), runs)
		if db.Begin(reportAt(9).Run) == nil {
			t.Error("a reader wrote")
		}
		check(t, db.Close())
	}
	equal(t, [][]string{names(empty), names(filled)}, "[[] [history.db]]")

	check(t, os.Chmod(filepath.Join(filled, FileName), 0o444))
	db := must(OpenReadOnly(filled))
	equal(t, must(db.Runs(Page{})).Total, 2)
	check(t, db.Close())
	equal(t, names(filled), "[history.db]")
}

func TestOddCharactersInThePath(t *testing.T) {
	name := "a b#c%41&é's;=日本"
	if runtime.GOOS != "windows" {
		name += `?mode=ro:\"`
	}
	dir := filledFolder(t, filepath.Join(t.TempDir(), name))
	db := must(OpenReadOnly(dir))
	equal(t, must(db.Runs(Page{})).Total, 2)
	check(t, db.Close())
	equal(t, [][]string{names(filepath.Dir(dir)), names(dir)}, [][]string{{name}, {FileName}})
}

func TestMigrationsApplyOnceAndWhole(t *testing.T) {
	dir := filledFolder(t, t.TempDir())
	next := append(slices.Clone(migrations), "ALTER TABLE runs ADD note TEXT")
	if _, err := open(dir, append(slices.Clone(next), "NOT SQL")); err == nil {
		t.Fatal("a bad step was accepted")
	}
	check(t, must(Open(dir)).Close())
	for range 2 {
		db := must(open(dir, next))
		equal(t, must(db.Runs(Page{})).Total, 2)
		check(t, db.Close())
	}
	if _, err := Open(dir); !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
}

// The fixture was written by the first release, and is never made again. It holds one test for each verdict in run-0,
// and run-1, which was killed.
func TestVersion1StillOpens(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, FileName), sample("version1.db"))
	for _, open := range []func(string) (*DB, error){OpenReadOnly, Open} {
		db := must(open(dir))
		tests := must(db.Tests(TestQuery{})).Tests
		equal(t, len(tests), 14)
		for _, row := range tests {
			equal(t, row.Strip[0].Verdict, row.Name)
		}
		equal(t, summarise(must(db.Changes("run-1"))), "[regressed:SECURE]")
		equal(t, must(db.Timeline("shop.spec.yaml › FLAKY", "chromium", "desktop", Page{})).Entries, []Entry{{
			RunRef:       RunRef{"run-0", monday, "c0", "main"},
			StoredResult: StoredResult{0, "FLAKY", 1, 0, true, 1000, "5160a7e", "the total is wrong", ""}}})
		check(t, db.Close())
	}
}

func TestTheLogDoesNotGrowWithARunsLength(t *testing.T) {
	dir := t.TempDir()
	db := must(Open(dir))
	defer db.Close()
	report := benchReport(0, 4*checkpointEvery)
	check(t, db.Begin(report.Run))
	var sizes []int64
	for part := range slices.Chunk(report.Results, checkpointEvery) {
		for _, r := range part {
			check(t, db.Save(report.Run.ID, r))
		}
		sizes = append(sizes, must(os.Stat(db.path()+"-wal")).Size())
	}
	if sizes[3] > 2*sizes[0] {
		t.Errorf("the log's sizes were %v", sizes)
	}
	reader := must(OpenReadOnly(dir))
	defer reader.Close()
	equal(t, len(must(reader.Latest())), len(report.Results))
}
