package history

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASecretThatTheRunLearntLateLeavesTheFile(t *testing.T) {
	const secret = "s3cr3t-4711-pin"
	db := newDB(t)
	report := reportAt(0)
	check(t, db.Begin(report.Run))
	for i := range checkpointEvery + 50 {
		r := result(fmt.Sprint("test ", i), 'B')
		r.Reason = "the page showed " + secret
		check(t, db.Save(report.Run.ID, r))
		r.Reason = strings.ReplaceAll(r.Reason, secret, "***")
		report.Results = append(report.Results, r)
	}
	check(t, db.End(report))
	var stored []byte
	for _, path := range must(filepath.Glob(db.path() + "*")) {
		stored = append(stored, must(os.ReadFile(path))...)
	}
	equal(t, bytes.Count(stored, []byte(secret)), 0)
	equal(t, bytes.Count(stored, []byte("the page showed ***")) >= len(report.Results), true)
}
