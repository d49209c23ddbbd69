package runner

import (
	"testing"
	"testing/fstest"
)

func TestWorkersRespectEveryCgroupAboveThem(t *testing.T) {
	const gib2 = "2147483648\n"
	for _, c := range []struct {
		cgroup, file, limit string
		want                int
	}{
		{"0::/\n", "memory.max", "max\n", 8},
		{"0::/\n", "memory.max", gib2, 4},
		{"0::/\n", "memory.max", "1000", 1},
		{"0::/jobs/7\n", "jobs/7/memory.max", gib2, 4},
		{"0::/jobs/7\n", "jobs/memory.max", gib2, 4},
		{"0::/jobs/7\n", "jobs/8/memory.max", gib2, 8},
		{"0::/jobs/7\n", "jobs/cpu.max", "250000 100000\n", 3},
		{"0::/jobs/7\n", "jobs/cpu.max", "max 100000\n", 8},
		{"5:cpu,cpuacct:/a\n4:memory:/docker/abc\n", "memory/memory.limit_in_bytes", gib2, 4},
		{"4:memory:/docker/abc\n", "memory/docker/memory.limit_in_bytes", "9223372036854771712", 8},
		{"5:cpu,cpuacct:/a\n", "cpu,cpuacct/cpu.cfs_quota_us", "-1\n", 8},
	} {
		system := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.cgroup)}, "sys/fs/cgroup/" + c.file: {Data: []byte(c.limit)}}
		if got := workersWithin(system, 8); got != c.want {
			t.Errorf("%+v: %d workers", c, got)
		}
	}
}
