package trial

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"retrial/evidence"
)

// digestOf is the state of a file, by which `retrial heal` knows that it is still the same. It is "" if it cannot be read.
func digestOf(root, file string) string {
	source, err := os.ReadFile(filepath.Join(root, file))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(source))
}

// withDigests notes the state of each file that holds a healed locator.
func withDigests(root string, heals []evidence.Heal) []evidence.Heal {
	heals = slices.Clone(heals)
	for i, heal := range heals {
		heals[i].FileDigest = digestOf(root, heal.File)
	}
	return heals
}

// withLocatorDigest notes the state of the file that holds a failure's broken locator.
func withLocatorDigest(root string, f *evidence.Failure) *evidence.Failure {
	if f != nil && f.LocatorAt != nil {
		f.LocatorAt.FileDigest = digestOf(root, f.LocatorAt.File)
	}
	if f != nil && f.Refusal != nil && f.Refusal.Offer != nil {
		f.Refusal.Offer.FileDigest = digestOf(root, f.Refusal.Offer.File)
	}
	return f
}
