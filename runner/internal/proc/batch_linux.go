package proc

import (
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// timeSlice is how long a thread may run while others wait. Most of a browser's tasks fit in it, and do not in the usual
// 1 to 3 ms; each switch costs a new renderer its caches. Linux before 6.12 ignores it.
const timeSlice = 6 * time.Millisecond

// PreferThroughput puts this process, and all that it starts from now on, under Linux's batch policy. A browser's threads
// wake each other over a thousand times in a short test. Under that policy they get the same share of the CPU, but one
// that wakes lets the running one finish first, which saves much switching when every core is in use.
func PreferThroughput() {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if policy, err := unix.SchedGetAttr(id, 0); err == nil && policy.Policy == unix.SCHED_NORMAL {
			policy.Policy, policy.Runtime = unix.SCHED_BATCH, uint64(timeSlice)
			_ = unix.SchedSetAttr(id, policy, 0) // a refusal costs only time
		}
	}
}
