//go:build unix

package proc

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// handle is the watchdog of a tied group.
type handle struct{ watchdog *exec.Cmd }

// Shell returns a command that runs a line as the user's terminal would.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

func (g *Group) start(tied bool) error {
	g.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := g.cmd.Start(); err != nil || !tied {
		return err
	}
	// The watchdog's input is a pipe that only this process holds, so the read ends when this process does.
	watchdog := exec.Command("/bin/sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(g.cmd.Process.Pid))
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		g.handle.watchdog = watchdog
	}
	return nil
}

func (g *Group) signal(s syscall.Signal) bool { return syscall.Kill(-g.cmd.Process.Pid, s) == nil }

// running reports whether any process of the group has not ended.
func (g *Group) running() bool {
	if !g.signal(0) {
		return false
	}
	// In a container with no init, nobody collects an orphan that has ended, and it still takes signals.
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	return len(files) == 0 || slices.ContainsFunc(files, func(file string) bool {
		stat, _ := os.ReadFile(file)
		var state string
		var parent, group int
		_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group)
		return group == g.cmd.Process.Pid && state != "Z"
	})
}

func (g *Group) kill() {
	_ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGKILL)
	if watchdog := g.handle.watchdog; watchdog != nil {
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
	}
}
