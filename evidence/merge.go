package evidence

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retrial/classify"
)

// Merge joins runs into one report; a single whole run stays itself. Shards that are missing are returned, and are an
// error in the report, so that what the others found is not lost. Parts that do not belong together are an error.
func Merge(parts []Part) (report Report, missing []int, err error) {
	parts, refusals := withoutRefused(parts)
	parts, outdated := withoutOutdated(parts)
	if parts, err = distinct(parts); err != nil {
		return Report{}, nil, err
	}
	if missing = missingShards(parts); len(parts) == 1 && len(missing)+len(refusals) == 0 {
		return parts[0].Report, nil, nil
	}
	report = Report{Run: mergedRun(parts), Errors: append(refusals, outdated...)}
	if report.Results, err = joinResults(parts); err != nil {
		return Report{}, nil, err
	}
	for _, p := range parts {
		report.Errors = append(report.Errors, p.runErrors()...)
		for _, notice := range p.Notices {
			if !slices.Contains(report.Notices, notice) {
				report.Notices = append(report.Notices, notice)
			}
		}
	}
	if len(missing) > 0 {
		report.Errors = append(report.Errors, missingError(missing, parts[0].Run.Shard.Count))
	}
	report.Tally()
	return report, missing, nil
}

// withoutRefused sets apart the errors of runs that were refused, as for an invalid spec, among runs that began. Such a
// run does not know which shard it was to be.
func withoutRefused(parts []Part) (begun []Part, refusals []RunError) {
	for _, p := range parts {
		if !p.Refused() || p.Run.Shard != nil {
			begun = append(begun, p)
			continue
		}
		for _, e := range p.Errors {
			e.Message, e.ExitCode = p.Path+" ran no test: "+e.Message, classify.ExitEnvironment
			refusals = append(refusals, e)
		}
	}
	if len(begun) == 0 {
		return parts, nil
	}
	return begun, refusals
}

// maxShards is far above any CI service's limit. It keeps a damaged report from asking for billions.
const maxShards = 100_000

// distinct checks that the parts belong together, and sorts them. A run may be given as both its file and its folder.
func distinct(parts []Part) ([]Part, error) {
	var kept []Part
	for _, p := range parts {
		if s := p.Run.Shard; s != nil && (s.Index < 1 || s.Index > s.Count || s.Count > maxShards) {
			return nil, fmt.Errorf("%s is damaged: it calls itself shard %d of %d", p.Path, s.Index, s.Count)
		}
		if difference := mismatch(parts[0].Run, p.Run); difference != "" {
			return nil, fmt.Errorf("%s and %s are not parts of one run: %s", parts[0].Path, p.Path, difference)
		}
		twin := slices.IndexFunc(kept, func(k Part) bool { return k.Run.ID == p.Run.ID || k.index() > 0 && k.index() == p.index() })
		switch {
		case twin < 0:
			kept = append(kept, p)
		case kept[twin].Run.ID != p.Run.ID || kept[twin].isFile == p.isFile:
			return nil, fmt.Errorf("%s is given twice, as %s and as %s: leave one out", p.Label(), kept[twin].Path, p.Path)
		case !p.isFile:
			kept[twin] = p
		}
	}
	if len(kept) == 0 {
		return nil, ErrNoRun
	}
	slices.SortFunc(kept, func(a, b Part) int { return cmp.Or(a.index()-b.index(), cmp.Compare(a.Run.ID, b.Run.ID)) })
	return kept, nil
}

// mismatch says why two runs cannot be parts of one, or is empty.
func mismatch(a, b Run) string {
	differ := func(x, y string) bool { return x != "" && y != "" && x != y }
	switch {
	case (a.Shard == nil) != (b.Shard == nil):
		return "only one of them is a shard"
	case differ(a.Commit, b.Commit):
		return fmt.Sprintf("they ran on different commits, %.12s and %.12s", a.Commit, b.Commit)
	case a.Shard == nil:
		return ""
	case a.Shard.Count != b.Shard.Count:
		return fmt.Sprintf("one is of %d shards and the other of %d", a.Shard.Count, b.Shard.Count)
	case a.Kind != b.Kind, differ(a.Shard.Suite, b.Shard.Suite):
		return "they are shards of different suites; give every shard the same tests, filters, browsers and --durations file"
	}
	return ""
}

func (p Part) index() int {
	if p.Run.Shard == nil {
		return 0
	}
	return p.Run.Shard.Index
}

// Label names the part: "shard 2 of 4".
func (p Part) Label() string {
	if s := p.Run.Shard; s != nil {
		return fmt.Sprintf("shard %d of %d", s.Index, s.Count)
	}
	return "run " + p.Run.ID
}

// runErrors are a part's errors under its name. A part that ended badly with nothing to show for it gets one.
func (p Part) runErrors() []RunError {
	errors := each(p.Errors, func(e RunError) RunError {
		e.Message = p.Label() + ": " + e.Message
		return e
	})
	shown := p.Report
	if shown.Tally(); shown.ExitCode == classify.ExitOK && p.ExitCode != classify.ExitOK {
		errors = append(errors, RunError{Message: fmt.Sprintf("%s ended with exit code %d", p.Label(), p.ExitCode),
			ExitCode: classify.ExitEnvironment})
	}
	for i, e := range errors {
		if e.ExitCode == classify.ExitSignal {
			errors[i].ExitCode = classify.ExitEnvironment // the signal was the shard's, not the merge's
		}
	}
	return errors
}

func missingShards(parts []Part) []int {
	if parts[0].Run.Shard == nil {
		return nil
	}
	var missing []int
	for index := 1; index <= parts[0].Run.Shard.Count; index++ {
		if !slices.ContainsFunc(parts, func(p Part) bool { return p.index() == index }) {
			missing = append(missing, index)
		}
	}
	return missing
}

func missingError(missing []int, count int) RunError {
	message := fmt.Sprintf("shard %d of %d is missing", missing[0], count)
	if len(missing) > 1 {
		message = fmt.Sprintf("shards %s of %d are missing", strings.ReplaceAll(strings.Trim(fmt.Sprint(missing), "[]"), " ", ", "), count)
	}
	return RunError{Message: message, ExitCode: classify.ExitEnvironment,
		Detail: "Check that every shard ran, and that its report or state folder is among the paths."}
}

// mergedRun takes its id from the parts, so that merging them again adds nothing to the history.
func mergedRun(parts []Part) Run {
	run := parts[0].Run
	run.Kind, run.Shard, run.Killed, run.MergedFrom = "merge", nil, false, nil
	var end time.Time
	for _, p := range parts {
		run.MergedFrom = append(append(run.MergedFrom, p.Run.ID), p.Run.MergedFrom...)
		run.DurationMS = max(run.DurationMS, p.Run.DurationMS)
		if p.Run.StartedAt.Before(run.StartedAt) {
			run.StartedAt = p.Run.StartedAt
		}
		if after := p.Run.endedAt().Add(time.Millisecond); after.After(end) {
			end = after
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(run.MergedFrom, "\x00")))
	run.ID = runID(end, binary.BigEndian.Uint16(sum[:]))
	return run
}

func joinResults(parts []Part) ([]Result, error) {
	type origin struct{ place, part int }
	var results []Result
	origins := map[string]origin{}
	for i, p := range parts {
		for _, r := range p.Results {
			first, seen := origins[r.Key()]
			switch {
			case !seen || first.part == i:
				origins[r.Key()] = origin{len(results), i}
				results = append(results, r)
			case !p.Run.Shard.mayOverlap():
				return nil, fmt.Errorf("%s and %s both ran %q on %s: merge joins runs that share no test; "+
					"`retrial history import` adds separate runs to the history", parts[first.part].Path, p.Path, r.Title(), r.Browser)
			case worse(r, results[first.place]):
				// Playwright runs a set-up project in every shard.
				results[first.place] = r
			}
		}
	}
	slices.SortStableFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.ID, b.ID),
			cmp.Compare(a.Browser, b.Browser), cmp.Compare(a.Device, b.Device), a.Repeat-b.Repeat)
	})
	return results, nil
}

// mayOverlap reports whether the tests were dealt by a suite's own runner, which may give one to several shards.
func (s *Shard) mayOverlap() bool { return s != nil && s.Suite == "" }

func worse(a, b Result) bool {
	if a.ExitCode != b.ExitCode {
		return classify.Worst(a.ExitCode, b.ExitCode) == a.ExitCode
	}
	return classify.WorstFirst(a.Verdict, b.Verdict) < 0 || a.Verdict == b.Verdict && a.Latency
}

// Gather is Open for a report that exists already. It brings the results' evidence into the run's own folder, finishes
// what a killed run left undone, and updates the results in place. Folders of other runs are only read.
func Gather(stateDir string, report *Report, settings Settings, notice func(string)) *Store {
	s := newStore(RunDir(stateDir, report.Run.ID), settings, nil, notice)
	var tests []Test
	for _, r := range report.Results {
		tests = append(tests, r.Test)
	}
	s.begin(report.Run, tests)
	for i := range report.Results {
		if report.Results[i].Evidence != "" {
			s.adopt(&report.Results[i])
		}
	}
	return s
}

func (s *Store) adopt(r *Result) {
	name := filepath.Base(r.Evidence)
	f := &testFolder{stem: name[:max(0, strings.LastIndex(name, " ["))], attempts: slices.Clone(r.AttemptList)}
	label := string(r.Verdict)
	if strings.HasSuffix(name, "["+unfinished+"]") {
		label = unfinished
	}
	if !sameFile(filepath.Dir(r.Evidence), s.dir) {
		f.stem = s.names.take(folderStem(r.Test), "")
		_ = os.RemoveAll(s.folder(f, string(r.Verdict))) // from an earlier merge of the same parts
		if !s.check(linkTree(r.Evidence, s.folder(f, label))) {
			return
		}
	}
	if r.Evidence = s.folder(f, label); label == unfinished {
		s.finish(r, f, keepAll)
	}
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// linkTree follows no symbolic link, so an artifact cannot draw other files into a report.
func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		case entry.Type().IsRegular() && !strings.HasSuffix(name, partial):
			return link(filepath.Join(from, name), filepath.Join(to, name))
		}
		return nil
	})
}
