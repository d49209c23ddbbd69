package mask

import (
	"fmt"
	"strings"
	"testing"
)

func TestADelayedLogMasksWhatAnAttemptLearnsLater(t *testing.T) {
	var out strings.Builder
	var r Redactor
	w := &LogWriter{Out: &out, Delay: true}
	fmt.Fprintln(w, `{"message":"launched"}`)
	w.Use(&r)
	w.AttemptBegan("first")
	w.AttemptBegan("second")
	fmt.Fprintln(w, `{"message":"send {\"text\":\"open sesame\"}"}`)
	w.AttemptEnded("first")
	if got := out.String(); got != "{\"message\":\"launched\"}\n" {
		t.Fatalf("while an attempt is under way, the log is %q", got)
	}
	r.Add("open sesame")
	w.AttemptEnded("second")
	if got := out.String(); !strings.HasSuffix(got, `{"message":"send {\"text\":\"***\"}"}`+"\n") {
		t.Errorf("the log is %q", got)
	}
}
