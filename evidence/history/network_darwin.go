package history

import "golang.org/x/sys/unix"

// onNetwork reports whether a folder is on a file system that several machines may mount.
func onNetwork(dir string) bool {
	var info unix.Statfs_t
	return unix.Statfs(dir, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
