package runner

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"strings"
)

// memoryPerWorker is room for a test's page, the next one being made ready, and a share of the browser.
const memoryPerWorker = 512 << 20

// workers is by default one for each CPU, within the CPU and memory limits of a container.
func (o *Options) workers() int {
	return cmp.Or(o.Workers, workersWithin(os.DirFS("/"), runtime.GOMAXPROCS(0)))
}

// workersWithin applies the limits of this process's cgroup, and of every cgroup above it.
func workersWithin(system fs.FS, cpus int) int {
	most := float64(cpus)
	for _, dir := range cgroupFolders(system) {
		memory := min(readLimit(system, dir, "memory.max"), readLimit(system, dir, "memory.limit_in_bytes"))
		cpu := min(readLimit(system, dir, "cpu.max"), readLimit(system, dir, "cpu.cfs_quota_us", "cpu.cfs_period_us"))
		// As in Go's own count of CPUs, a small quota still leaves two.
		most = min(most, memory/memoryPerWorker, max(2, math.Ceil(cpu)))
	}
	return max(1, int(most))
}

// readLimit is the first number in some files, divided by the second if there is one. It is infinite where a file
// is missing, or says "max" or -1.
func readLimit(system fs.FS, dir string, files ...string) float64 {
	var text string
	for _, file := range files {
		data, _ := fs.ReadFile(system, path.Join(dir, file))
		text += string(data) + " "
	}
	limit, period := 0.0, 1.0
	if _, _ = fmt.Sscan(text, &limit, &period); limit <= 0 {
		return math.Inf(1)
	}
	return limit / period
}

// cgroupFolders lists where limits may stand, under cgroup v2 and v1. A container may see only some of the folders.
func cgroupFolders(system fs.FS) (dirs []string) {
	membership, _ := fs.ReadFile(system, "proc/self/cgroup")
	for line := range strings.Lines(string(membership)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // an id, the controllers (none in v2) and the path
		if len(fields) < 3 {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			dirs = append(dirs, path.Join("sys/fs/cgroup", fields[1], group))
			if group == "/" {
				break
			}
		}
	}
	return dirs
}
