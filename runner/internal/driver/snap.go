package driver

import (
	"io"
	"os"
	"path/filepath"
	"regexp"

	"retrial/runner/internal/tempdir"
)

var snapCommand = regexp.MustCompile(`/snap/bin/([a-z0-9-]+)`)

// SnapFolder returns a folder that both this process and a browser that is a snap can use, or "" for any other
// browser. A snap has a temporary folder of its own, so it would not find a profile there, nor we its downloads.
func SnapFolder(executable string) string {
	file, err := os.Open(executable)
	if err != nil {
		return ""
	}
	defer file.Close()
	// Ubuntu's /usr/bin/firefox and /usr/bin/chromium-browser are short scripts that start the snap.
	start, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	snap := snapCommand.FindStringSubmatch(executable + "\n" + string(start))
	home, err := os.UserHomeDir()
	if snap == nil || err != nil {
		return ""
	}
	return filepath.Join(home, "snap", snap[1], "common")
}

// MakeTempFolder makes a temporary folder that the browser with this executable can use. Give it to
// tempdir.Remove afterwards.
func MakeTempFolder(executable, purpose string) (string, error) {
	parent := SnapFolder(executable)
	if parent != "" {
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return "", err
		}
	}
	return tempdir.Make(parent, purpose)
}
