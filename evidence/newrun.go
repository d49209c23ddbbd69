package evidence

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// NewRun describes a run that starts now, of the project in root.
func NewRun(kind, version, root string) Run {
	now := time.Now().UTC()
	commit, branch := gitHead(root)
	return Run{
		ID: runID(now, uint16(rand.Uint32())), Kind: kind, Version: version, Root: root, StartedAt: now,
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
		// CI services check out a detached head, and say in the environment where it came from.
		Commit:   cmp.Or(commit, os.Getenv("GITHUB_SHA"), os.Getenv("CI_COMMIT_SHA")),
		Branch:   cmp.Or(branch, os.Getenv("GITHUB_HEAD_REF"), os.Getenv("GITHUB_REF_NAME"), os.Getenv("CI_COMMIT_REF_NAME")),
		Build:    cmp.Or(os.Getenv("GITHUB_RUN_NUMBER"), os.Getenv("CI_PIPELINE_IID"), os.Getenv("BUILD_NUMBER")),
		TimeZone: zoneName(now.Local()),
	}
}

func zoneName(t time.Time) string {
	if name, _ := t.Zone(); name == "UTC" {
		return name
	}
	return t.Format("MST (UTC-07:00)")
}

func runID(at time.Time, salt uint16) string {
	return fmt.Sprintf("%s-%03d%04x", at.UTC().Format("20060102-150405"), at.Nanosecond()/1e6, salt)
}

func gitHead(root string) (commit, branch string) {
	if !inRepository(root) {
		return "", ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "rev-parse", "HEAD", "--abbrev-ref", "HEAD")
	git.Dir = root
	out, err := git.Output()
	if err != nil {
		return "", ""
	}
	commit, branch, _ = strings.Cut(strings.TrimSpace(string(out)), "\n")
	if branch == "HEAD" {
		branch = ""
	}
	return commit, branch
}

func inRepository(dir string) bool {
	dir = absolute(dir)
	for !exists(filepath.Join(dir, ".git")) {
		if filepath.Dir(dir) == dir {
			return false
		}
		dir = filepath.Dir(dir)
	}
	return true
}
