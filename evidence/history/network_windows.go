package history

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// onNetwork reports whether a folder is on a file system that several machines may mount.
func onNetwork(dir string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + string(filepath.Separator))
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
