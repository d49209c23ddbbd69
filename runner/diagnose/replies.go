package diagnose

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/compare"
	"retrial/specs"
)

// answer is what a request got, without the ids and times that differ in every attempt.
func answer(r evidence.Request) string {
	switch {
	case r.Status == 0:
		return "no answer"
	case r.WentWrong() || !r.ResponseBody.Known():
		return strconv.Itoa(r.Status)
	}
	return fmt.Sprint(r.Status, " ", r.ResponseBody.SHA256, classify.WithoutIDs(r.ResponseBody.Text))
}

// usualReply returns what a request got in a pass, and reports whether no pass had what it got in the failure.
func (s *search) usualReply(f *attempt, e *event, name specs.Event) (usual evidence.Request, differs bool) {
	got := f.Requests[e.index]
	if got.Pending || got.Cancelled() || e.end > f.failedAt() {
		return usual, false
	}
	for _, pass := range slices.Backward(s.passes) {
		x := pass.find(name)
		if x == nil || x.open || pass.Requests[x.index].Cancelled() {
			continue
		}
		r := pass.Requests[x.index]
		if r.Status == got.Status && r.ResponseBody.Known() != got.ResponseBody.Known() {
			continue // one of the two was not read
		}
		if usual, differs = r, answer(r) != answer(got); !differs {
			break
		}
	}
	return usual, differs
}

// oddReply is a reply that only a failure got.
type oddReply struct {
	*event
	name       specs.Event
	got, usual evidence.Request
}

func (r oddReply) isServerError() bool {
	return r.got.Status == 0 || classify.IsServerError(r.got.Status)
}

// oddReplies puts first those whose text the failure showed, and then the latest.
func (s *search) oddReplies(f *attempt) []oddReply {
	n := newNamer(f, s.passes)
	var found []oddReply
	for _, e := range slices.Backward(f.filter(func(e *event) bool { return e.kind == specs.RequestEvent })) {
		if usual, differs := s.usualReply(f, e, n.name(e)); differs {
			found = append(found, oddReply{e, n.name(e), f.Requests[e.index], usual})
		}
	}
	rank := func(r oddReply) int {
		shown := strings.Trim(f.Failure.Received, `"`)
		switch {
		case shown != "" && strings.Contains(bodyOf(r.got), shown):
			return 0
		case r.got.Background || !slices.Contains(drivingTypes, r.got.Type) && r.got.Type != "document":
			return 3
		case s.variesInPasses(r.name):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b oddReply) int { return cmp.Compare(rank(a), rank(b)) })
	return found
}

func (s *search) variesInPasses(name specs.Event) bool {
	answers := map[string]bool{}
	for _, pass := range s.passes {
		if e := pass.find(name); e != nil && !e.open {
			answers[answer(pass.Requests[e.index])] = true
		}
	}
	return len(answers) > 1
}

func bodyOf(r evidence.Request) string {
	if r.ResponseBody == nil || r.ResponseBody.Note != "" {
		return ""
	}
	return r.ResponseBody.Text
}

func (s *search) serverErrors(f *attempt) bool {
	return s.tryReplies(f, filter(s.oddReplies(f), oddReply.isServerError))
}

// otherReplies tries the odd replies of the latest failure. Those that may be mere symptoms are tried only as a last resort.
func (s *search) otherReplies(lastResort bool) bool {
	f := s.failures[len(s.failures)-1]
	return s.tryReplies(f, filter(s.oddReplies(f), func(r oddReply) bool { return lastResort || s.symptom(f, r) == "" }))
}

func (s *search) tryReplies(f *attempt, replies []oddReply) bool {
	const enough = 5
	for _, r := range firstOf(replies, enough) {
		var h *hypothesis
		ruling := fmt.Sprintf("what %s answered", mention(r.name))
		switch {
		case slices.Contains(s.ruledOut, ruling):
			continue
		case r.got.WentWrong():
			h = s.errorReply(r)
		case isReplayable(r.got) && isReplayable(r.usual):
			h = s.varyingReply(r)
		default:
			continue
		}
		h.culprit, h.culpritEvent, h.failure = culprit(r.name), r.name, f
		if !r.isServerError() {
			h.doubt = s.symptom(f, r)
		}
		if s.test(h) {
			return true
		}
		s.ruleOut("%s", ruling)
	}
	return false
}

// isReplayable reports whether all of a successful reply was kept.
func isReplayable(r evidence.Request) bool {
	whole := r.ResponseBody != nil && r.ResponseBody.Note == "" || r.Status == http.StatusNoContent
	return whole && classify.IsSuccess(r.Status)
}

func (s *search) replying(name specs.Event, r evidence.Request, words string) condition {
	c := condition{s.base, words}
	reply := specs.Reply{Request: name, Status: r.Status, ContentType: r.ResponseHeaders["content-type"], Body: bodyOf(r)}
	// A server that refused a request has not carried it out.
	reply.BeforeSending = r.WentWrong()
	if r.Status == 0 || r.Error != "" && !classify.IsErrorStatus(r.Status) {
		reply = specs.Reply{Request: name, Abort: true, BeforeSending: r.Status == 0}
	}
	c.Replies = []specs.Reply{reply}
	return c
}

func (s *search) errorReply(r oddReply) *hypothesis {
	what := "answered " + strconv.Itoa(r.got.Status)
	if !classify.IsErrorStatus(r.got.Status) {
		what = "cut off"
	}
	goesWrong := func(a *attempt) bool {
		e := a.find(r.name)
		return e != nil && !e.open && a.Requests[e.index].WentWrong() && a.Requests[e.index].Status == r.got.Status
	}
	return &hypothesis{
		cause: evidence.ErrorReply, fault: evidence.AppFault,
		explanation: fmt.Sprintf("%s is sometimes %s, and the page does not recover.", mention(r.name), what),
		forced:      s.replying(r.name, r.got, fmt.Sprintf("with %s %s", mention(r.name), what)),
		control:     condition{s.base, "with the usual reply"}, spoils: goesWrong,
	}
}

func (s *search) varyingReply(r oddReply) *hypothesis {
	got, usual := contrast(bodyOf(r.got), bodyOf(r.usual))
	return &hypothesis{
		cause: evidence.VaryingReply, fault: evidence.EitherFault,
		explanation: fmt.Sprintf("%s sometimes answers %s where it usually answers %s.", mention(r.name), got, usual),
		forced:      s.replying(r.name, r.got, fmt.Sprintf("with the failure's reply to %s", mention(r.name))),
		control:     s.replying(r.name, r.usual, "with the usual reply"),
	}
}

// contrast quotes two texts from just before their first difference.
func contrast(a, b string) (string, string) {
	const lead, length = 20, 60
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	quote := func(text []rune) string {
		from := max(0, same-lead)
		shown := string(text[from:min(len(text), from+length)])
		if from > 0 {
			shown = "…" + shown
		}
		if from+length < len(text) {
			shown += "…"
		}
		return cmp.Or(strings.Join(strings.Fields(shown), " "), "nothing")
	}
	return quote(x), quote(y)
}

// sent is what a request told the server beyond its path, without generated ids.
func sent(r evidence.Request) string {
	_, text, _ := strings.Cut(r.URL, "?")
	if r.RequestBody != nil {
		text += " " + r.RequestBody.Text
	}
	return withoutGenerated(classify.WithoutIDs(text))
}

// symptom says why an odd reply may only follow from something else, or returns "". Replaying a reply brings the failure
// back either way, so the experiment cannot tell.
func (s *search) symptom(f *attempt, r oddReply) string {
	switch {
	case sent(r.got) != sent(r.usual):
		return "the page had asked for something else, so the reply may only follow from that"
	case s.writeWasMissing(f, r):
		return "a write that passes finish first was missing, unfinished or different, so the reply may only follow from that"
	case len(s.before) > 0 && len(s.tracedFailures()) == 0:
		return "the server never gave that reply while the test ran by itself, so another test may have caused it"
	}
	return ""
}

// writeWasMissing reports whether every pass had finished more writes of some kind before the request than the failure.
func (s *search) writeWasMissing(f *attempt, r oddReply) bool {
	finished := func(a *attempt, before *event) map[string]int {
		counts := map[string]int{}
		for _, e := range a.filter(func(e *event) bool { return isWrite(a, e) && !e.open && e.end <= before.start }) {
			counts[compare.Endpoint(a.Requests[e.index])+sent(a.Requests[e.index])]++
		}
		for _, socket := range a.Requests {
			for _, frame := range socket.Frames {
				if frame.Sent && frame.AtMS <= before.start {
					counts[withoutGenerated(frame.Text)]++
				}
			}
		}
		return counts
	}
	inFailure, lacking, compared := finished(f, r.event), map[string]int{}, 0
	for _, pass := range s.passes {
		if e := pass.find(r.name); e != nil {
			compared++
			for endpoint, count := range finished(pass, e) {
				if count > inFailure[endpoint] {
					lacking[endpoint]++
				}
			}
		}
	}
	for _, passes := range lacking {
		if passes == compared {
			return true
		}
	}
	return false
}
