package evidence

import (
	"regexp"
	"slices"
	"strings"

	"retrial/classify"
)

// Records are masked field by field, never as encoded JSON, so that a password such as "passed" leaves keys,
// statuses, test names and paths alone. Each function returns a copy, because observers may hold the original.

func each[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = change(item)
	}
	return list
}

func changed[T any](pointer *T, change func(T) T) *T {
	if pointer == nil {
		return nil
	}
	return new(change(*pointer))
}

func (r *Redactor) fields(fields ...*string) {
	for _, field := range fields {
		*field = r.Mask(*field)
	}
}

var quotationStart = regexp.MustCompile(`: |"| '|\S*[/=]`)

// sentence masks one of retrial's own sentences. A password that is a common word is masked only from where the
// sentence starts to quote; a gap in a fixed phrase would give it away.
func (r *Redactor) sentence(text string) string {
	text = r.mask(text, false)
	if at := quotationStart.FindStringIndex(text); at != nil {
		return text[:at[0]] + r.Mask(text[at[0]:])
	}
	return text
}

func (r *Redactor) result(result Result) Result {
	result.Reason = r.sentence(result.Reason)
	result.Note = r.Mask(result.Note)
	result.Reproduce = r.mask(result.Reproduce, false)
	if result.Heals = each(result.Heals, r.heal); result.Heals == nil {
		result.Heals = []Heal{}
	}
	if result.AttemptList = each(result.AttemptList, r.attempt); result.AttemptList == nil {
		result.AttemptList = []Attempt{}
	}
	return result
}

func (r *Redactor) attempt(a Attempt) Attempt {
	saw := func(cause classify.Cause, matched bool, text string) string {
		if cause == classify.Harness && matched {
			return r.Mask(text) // a tool's own message
		}
		return r.sentence(text)
	}
	a.Event = saw(a.Cause, true, a.Event)
	a.Checks = each(a.Checks, func(c classify.Check) classify.Check {
		c.Saw = saw(c.Cause, c.Matched, c.Saw)
		return c
	})
	a.Awaited, a.LeftPending = each(a.Awaited, r.Mask), each(a.LeftPending, r.Mask)
	a.Failure = changed(a.Failure, r.failure)
	a.Heals = each(a.Heals, r.heal)
	a.Warnings = each(a.Warnings, r.Mask)
	a.Files = slices.Clone(a.Files)
	a.Missing = each(a.Missing, func(m Missing) Missing { return Missing{m.File, r.sentence(m.Reason)} })
	return a
}

func (r *Redactor) failure(f Failure) Failure {
	r.fields(&f.Step, &f.Locator, &f.Expected, &f.Received, &f.Message, &f.Detail)
	f.JustBefore = each(f.JustBefore, r.Mask)
	f.Refusal = changed(f.Refusal, func(refusal Refusal) Refusal {
		return Refusal{r.sentence(refusal.Reason), each(refusal.Closest, r.candidate)}
	})
	return f
}

func (r *Redactor) heal(h Heal) Heal {
	r.fields(&h.Step, &h.From, &h.To, &h.Element, &h.OldName, &h.NewName)
	h.RunnerUp = changed(h.RunnerUp, r.candidate)
	return h
}

func (r *Redactor) candidate(c Candidate) Candidate {
	r.fields(&c.Element, &c.Locator)
	return c
}

func (r *Redactor) runError(e RunError) RunError {
	r.fields(&e.Message, &e.Detail)
	return e
}

func (r *Redactor) rawData(raw RawData) RawData {
	raw.Steps = each(append([]Step{}, raw.Steps...), func(s Step) Step {
		r.fields(&s.Title, &s.Value, &s.Error)
		return s
	})
	for _, messages := range []*[]Message{&raw.Console, &raw.PageErrors, &raw.Events} {
		*messages = each(append([]Message{}, *messages...), func(m Message) Message {
			r.fields(&m.Text, &m.Source)
			return m
		})
	}
	raw.Requests = each(append([]Request{}, raw.Requests...), func(q Request) Request {
		r.fields(&q.URL, &q.Error)
		q.RequestBody, q.ResponseBody = changed(q.RequestBody, r.body), changed(q.ResponseBody, r.body)
		q.Frames = each(q.Frames, func(f SocketFrame) SocketFrame { return SocketFrame{f.AtMS, f.Sent, r.body(f.Body)} })
		q.RequestHeaders, q.ResponseHeaders = r.headers(q.RequestHeaders), r.headers(q.ResponseHeaders)
		return q
	})
	return raw
}

func (r *Redactor) body(b Body) Body {
	r.fields(&b.Text, &b.SHA256, &b.Note)
	return b
}

func (r *Redactor) headers(headers map[string]string) map[string]string {
	masked := make(map[string]string, len(headers))
	for name, value := range headers {
		if secretHeader.MatchString(name) {
			value = Masked
		}
		masked[strings.ToLower(name)] = r.Mask(value)
	}
	return masked
}
