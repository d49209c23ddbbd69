package evidence

import (
	"fmt"
	"os"
	"slices"
	"time"

	"retrial/classify"
)

// This file keeps an earlier run from standing in for one that was refused or never started.

// Refused reports whether the run never began, as for a bad flag or an invalid spec.
func (r Report) Refused() bool {
	return r.ExitCode == classify.ExitUsage && len(r.Results) == 0 && len(r.Errors) > 0
}

// RecordRefusal makes a refused run the last of its state folder. It creates no state folder, since without one
// there is no earlier run.
func RecordRefusal(stateDir string, refusal Report) {
	if exists(runsDir(stateDir)) {
		Open(stateDir, refusal.Run, Settings{}, nil, nil).writeResults(refusal)
	}
}

// Announce makes a run the last of its state folder before it knows its tests. Should it be killed meanwhile, as
// during a suite's global setup, it is found as a run that finished nothing. Call end when the run has ended.
func Announce(stateDir string, run Run) (end func()) {
	if !exists(runsDir(stateDir)) {
		return func() {}
	}
	s := Open(stateDir, run, Settings{}, nil, nil)
	if s.journal != nil {
		_ = s.journal.Close()
	}
	return func() {
		_ = s.lock.Close()
		_ = os.Remove(s.lock.Path())
	}
}

// withoutOutdated sets apart the shards whose last run belongs to an earlier run of the suite than another shard's.
func withoutOutdated(parts []Part) (current []Part, outdated []RunError) {
	for _, p := range parts {
		newer := slices.IndexFunc(parts, p.outdatedBy)
		if newer < 0 {
			current = append(current, p)
			continue
		}
		outdated = append(outdated, RunError{
			Message:  fmt.Sprintf("%s was left out: its last run is from before %s ran again", p.Label(), parts[newer].Label()),
			Detail:   "Run it again too. To merge the old run all the same, name the runs' folders or their JSON reports:\n" + p.Path,
			ExitCode: classify.ExitEnvironment,
		})
	}
	return current, outdated
}

// outdatedBy reports whether p goes with the run that another shard had before its last one. Shards run side by
// side, or one after another from the first.
func (p Part) outdatedBy(other Part) bool {
	if !p.isLatest || p.Run.Shard == nil || len(other.earlier) == 0 || mismatch(p.Run, other.Run) != "" ||
		!p.Run.endedAt().Before(other.Run.StartedAt) {
		return false
	}
	ranWithPrevious := p.Run.StartedAt.Before(other.earlier[0].endedAt())
	followedPrevious := p.index() > other.index() && len(p.earlier) < len(other.earlier)
	return ranWithPrevious || followedPrevious
}

func (r Run) endedAt() time.Time {
	return r.StartedAt.Add(time.Duration(r.DurationMS) * time.Millisecond)
}

// noteEarlier tells a shard among the parts that it had this finished run before.
func noteEarlier(parts []Part, run Run) {
	for i, p := range parts {
		if run.Shard != nil && p.index() == run.Shard.Index && mismatch(p.Run, run) == "" {
			parts[i].earlier = append(parts[i].earlier, run)
		}
	}
}
