package compare

import (
	"flag"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the same cases each time, unless the command line names another seed
	os.Exit(m.Run())
}
