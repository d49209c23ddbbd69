package proc

import (
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAProgramStartedLaterHasTheBatchPolicy(t *testing.T) {
	PreferThroughput()
	cmd := exec.Command("sleep", "600")
	group, err := Start(cmd, false)
	if err != nil {
		t.Fatal(err)
	}
	defer group.Stop(0)
	policy, err := unix.SchedGetAttr(cmd.Process.Pid, 0)
	if err != nil {
		t.Fatal(err)
	}
	// A kernel that has no slices to choose from reports 0.
	if policy.Policy != unix.SCHED_BATCH || policy.Runtime != 0 && policy.Runtime != uint64(timeSlice) {
		t.Errorf("got %+v", policy)
	}
}
