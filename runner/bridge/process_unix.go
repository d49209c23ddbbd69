//go:build unix

package bridge

import "syscall"

func killGroup(leader int) {
	if leader > 1 {
		_ = syscall.Kill(-leader, syscall.SIGKILL)
	}
}
