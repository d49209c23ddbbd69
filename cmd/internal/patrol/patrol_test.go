package patrol

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
)

func TestAnUnreachableWebhookKeepsItsAddressSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	hook, err := newWebhook(server.URL + "/s3cr3t?token=s3cr3t")
	if err != nil {
		t.Fatal(err)
	}
	if err := hook.send(t.Context(), "news"); err == nil || strings.Contains(err.Error(), "s3cr3t") || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("got %v", err)
	}
}

func TestPatrolNews(t *testing.T) {
	test := evidence.Test{ID: "a", Name: "a"}
	m := &memory{Tests: map[string]testState{}}
	for n, step := range []struct {
		verdict  classify.Verdict
		change   history.Kind // what the history says
		unstable bool
		want     string
	}{
		{classify.Breached, history.StillBroken, false, "Still broken: a"},
		{classify.Skipped, "", false, ""},
		{classify.Flaky, history.Recovered, false, "Recovered: a"},
		{classify.Flaky, "", true, "Newly unstable: a"},
		{classify.Flaky, "", true, ""},
		{classify.Crashed, "", true, "Rounds cannot run: CRASHED: "},
		{classify.TimedOut, "", true, ""},
		{classify.Breached, history.StillBroken, true, "Rounds run again|Regressed: a"}, // another run saw it first
		{classify.BreachedFlaky, history.StillBroken, true, ""},
	} {
		round := roundResult{Report: evidence.Report{Results: []evidence.Result{{Test: test, Verdict: step.verdict}}}}
		rank := history.Ranked{Test: history.Test{ID: "a"}}
		rank.Runs, rank.Unstable = n+1, step.unstable
		news := m.learn(round, []history.Change{{Kind: step.change, Test: rank.Test}}, history.Ranking{Tests: []history.Ranked{rank}})
		if got := strings.Join(news.lines(0), "|"); got != step.want {
			t.Errorf("round %d: got %q, want %q", n, got, step.want)
		}
	}
	if m.learn(roundResult{}, nil, history.Ranking{}); len(m.Tests) > 0 {
		t.Error("a test that left the suite is remembered")
	}
}

func TestTheOutboxIsBounded(t *testing.T) {
	var m memory
	for n := range maxOutbox + 3 {
		m.post(fmt.Sprint(n))
	}
	if next := m.nextMessage(); len(m.Outbox) != maxOutbox || !strings.HasPrefix(next, "3\nThe 3 messages before this one") {
		t.Errorf("%d messages wait, and the next is %q", len(m.Outbox), next)
	}
}
