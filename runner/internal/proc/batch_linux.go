package proc

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// PreferThroughput puts this process, and all that it starts from now on, under Linux's batch policy. A browser's threads
// wake each other over a thousand times in a short test. Under that policy they get the same share of the CPU, but one
// that wakes lets the running one finish first, which saves much switching when every core is in use.
func PreferThroughput() {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if policy, err := unix.SchedGetAttr(id, 0); err == nil && policy.Policy == unix.SCHED_NORMAL {
			policy.Policy = unix.SCHED_BATCH
			_ = unix.SchedSetAttr(id, policy, 0) // a refusal costs only time
		}
	}
}
