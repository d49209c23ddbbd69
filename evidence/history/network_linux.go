package history

import "golang.org/x/sys/unix"

// onNetwork reports whether a folder is on a file system that several machines may mount.
func onNetwork(dir string) bool {
	const lustre, gfs2, gpfs = 0x0bd00bd0, 0x01161970, 0x47504653
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.AFS_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC, lustre, gfs2, gpfs:
		return true
	}
	return false
}
