package trial

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"retrial/evidence"
)

// withDigests notes the state of each file that holds a healed locator.
func withDigests(root string, heals []evidence.Heal) []evidence.Heal {
	heals = slices.Clone(heals)
	for i, heal := range heals {
		if source, err := os.ReadFile(filepath.Join(root, heal.File)); err == nil {
			heals[i].FileDigest = fmt.Sprintf("%x", sha256.Sum256(source))
		}
	}
	return heals
}
