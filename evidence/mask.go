package evidence

import (
	"strings"

	"retrial/classify"
	"retrial/evidence/mask"
)

// Every string of a record is masked unless its field has a `mask` tag: see mask.Record. A new field needs nothing.

// MaskEvent returns an event as observers may see it.
func MaskEvent(r *mask.Redactor, event Event) Event {
	switch e := mask.Record(r, event).(type) {
	case AttemptEnded:
		maskToolMessage(r, &e.Attempt)
		return e
	case TestEnded:
		return TestEnded{maskResult(r, e.Result)}
	default:
		return e
	}
}

func maskResult(r *mask.Redactor, result Result) Result {
	result = mask.Record(r, result)
	for i := range result.AttemptList {
		before := result.AttemptList[i].Event
		maskToolMessage(r, &result.AttemptList[i])
		if after := result.AttemptList[i].Event; after != before {
			result.Reason = strings.ReplaceAll(result.Reason, before, after)
		}
	}
	result.Heals, result.AttemptList = orEmpty(result.Heals), orEmpty(result.AttemptList)
	return result
}

// maskToolMessage masks the event of a harness error in full. Unlike other events it is not one of retrial's sentences.
func maskToolMessage(r *mask.Redactor, a *Attempt) {
	if a.Cause != classify.Harness {
		return
	}
	a.Event = r.Mask(a.Event)
	for i, c := range a.Checks {
		if c.Matched {
			a.Checks[i].Saw = r.Mask(c.Saw)
		}
	}
}

func maskRawData(r *mask.Redactor, raw RawData) RawData {
	raw = mask.Record(r, raw)
	raw.Steps, raw.Requests = orEmpty(raw.Steps), orEmpty(raw.Requests)
	raw.Console, raw.PageErrors, raw.Events = orEmpty(raw.Console), orEmpty(raw.PageErrors), orEmpty(raw.Events)
	return raw
}

// orEmpty has JSON show [] for a nil list.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
